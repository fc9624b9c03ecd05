from dataclasses import replace

import numpy as np
import pytest

from gridarena._viewer.paint import BLUE, ORANGE, pygame
from gym_microrts._drawing import draw
from gym_microrts._drawing.layout import Layout
from gym_microrts._drawing.sprites import unit_sprite
from gym_microrts._game.caption import Caption
from gym_microrts._game.unit_types import STANDARD, UnitType
from processes import run_python
from scenarios import RIGHT, Scenario, attack, drawn, harvest, make_vec, move, produce

SETTING = Caption(STANDARD, ("one", "other"), 2000)


def board(game, setting=SETTING):
    position = game.position()
    area = Layout.fit((640, 640), position.width, position.height).board
    return draw(position, setting)[area.top : area.bottom, area.left : area.right]


def columns_of(colour, picture):
    return np.nonzero((np.abs(picture.astype(int) - colour) < 6).all(axis=2))[1]


def test_every_type_has_an_outline_of_its_own():
    kinds = [*STANDARD.types, UnitType("Scout", can_move=True), UnitType("Tower")]
    shapes = [pygame.surfarray.array_alpha(unit_sprite(kind, 0, 35)) > 200 for kind in kinds]
    for index, shape in enumerate(shapes):
        for other in shapes[:index]:
            assert (shape & other).sum() / (shape | other).sum() < 0.9


@pytest.mark.parametrize("detail", ["unit 0,0 hp=2", "unit 1,0 load=1", "unit 2,0 load=7"])
def test_hit_points_and_loads_show(detail):
    assert (board(Scenario("LW$w", detail)) != board(Scenario("LW$w"))).any()


@pytest.mark.parametrize(
    "order", [produce(0, 0, RIGHT, "Worker"), harvest(0, 1, RIGHT), attack(0, 2, 2, 2)]
)
def test_an_action_shows_how_far_it_has_come(order):
    game = Scenario("B..\nW$.\nR.b")
    pictures = [board(game)]
    game.order(order)
    for _ in range(2):
        game.tick(2)
        pictures.append(board(game))
    assert len({picture.tobytes() for picture in pictures}) == 3


def test_a_unit_glides_from_cell_to_cell():
    game = Scenario("W..b")
    game.order(move(0, 0, RIGHT))
    places = []
    for _ in range(11):
        places.append(columns_of(BLUE, board(game)).mean())
        game.tick()
    cell = board(game).shape[0]
    np.testing.assert_allclose(np.diff(places), cell / 10, atol=1.5)


def test_each_player_sees_its_own_fog():
    game = Scenario("W......w")
    shown = {
        viewer: [
            len(columns_of(c, board(game, replace(SETTING, viewer=viewer)))) > 0
            for c in (BLUE, ORANGE)
        ]
        for viewer in (None, 0, 1)
    }
    assert shown == {None: [True, True], 0: [True, False], 1: [False, True]}
    envs = make_vec(map=drawn("W......w"), render_mode="ansi", render_view=1)
    assert envs.render()[0].endswith(". . . . . . . w\n")


def test_the_fog_of_pictures_is_that_of_observations():
    envs = make_vec(map="canyons24x24", partial_obs=True, render_view=0, opponent="POWorkerRush")
    for _ in range(200):
        observations, *_ = envs.step(envs.sample_actions())
    batch = envs.unwrapped._batch
    position = batch.setting(0).seen(batch.position(0))
    empty = observations[0, :, :, envs.unwrapped.feature_names.index("type_none")]
    assert {(unit.y, unit.x) for unit in position.units} == set(
        zip(*np.nonzero(1 - empty), strict=True)
    )


def test_the_panel_has_names_stocks_time_and_result():
    game = Scenario("Lw")
    start = game.position()
    panels = [
        draw(position, setting)[:58].tobytes()
        for position, setting in [
            (start, SETTING),
            (start, replace(SETTING, names=("\0\ud800" + "long " * 999, "other"))),
            (replace(start, stock=(5, 6)), SETTING),
            (replace(start, time=1), SETTING),
            (replace(start, time=1), replace(SETTING, time_limit=1)),
        ]
    ]
    assert len(set(panels)) == 5
    game.order(attack(0, 0, 1, 0))
    game.tick(5)
    assert SETTING.outcome(game.position()) == "one wins"


@pytest.mark.parametrize("name", ["basesWorkers4x4", "random128x128", "random512x6"])
def test_both_players_show_on_a_map_of_any_size(name):
    (frame,) = make_vec(map=name, render_mode="rgb_array").render()
    assert len(columns_of(BLUE, frame[60:])) > 15
    assert len(columns_of(ORANGE, frame[60:])) > 15


@pytest.mark.slow
def test_frames_need_no_display_and_a_window_says_that_it_does():
    script = """
        import os, gymnasium as gym, gridarena, pygame
        for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SDL_VIDEODRIVER"):
            os.environ.pop(name, None)
        env = gym.make("gym_microrts:MicroRTS-v0", render_mode="rgb_array")
        for _ in range(2):
            env.reset()
            env.step(env.unwrapped.sample_actions())
            print(env.render().shape)
            pygame.quit()
        try:
            gym.make("MicroRTS-v0", render_mode="human").reset()
        except gridarena.Error as error:
            print(error)
    """
    assert run_python(script).splitlines()[-3:] == [
        *["(640, 640, 3)"] * 2,
        "No window can be opened: there is no display. Without a display, use "
        'render_mode="rgb_array" or "ansi".',
    ]
