"""Whole games as pictures: ours, and Griddly's where they are installed."""

import copy
import subprocess
import sys
import warnings
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from tiny_games import make_vec

import griddly_lite
from griddly_lite._language.catalogue import bundled
from griddly_lite._language.originals import GAME_PATHS, RELEASE
from griddly_lite._sim.batch import GridBatch
from griddly_lite._sim.options import resolve_options

BOX = 320, 320
STARTER = Path(griddly_lite.__file__).with_name("starter.yaml")


def started(game, games=1, **options):
    batch = GridBatch(resolve_options({"game": game, **options}), games, 1)
    batch.reset(seeds=range(games))
    return batch


def check_every_observer(game):
    """Taking away any one type that is in the level changes the picture, within its cells."""
    batch = started(game)
    engine, whole = batch._engine, batch._engine.position()
    seen = {}
    for name in batch.picture_observers:
        engine.load(np.array(whole.encode(), np.int32))
        frame = batch.frame(observer=name, size=BOX)
        for kind in {thing.type for thing in whole.on_grid}:
            without = copy.copy(whole)
            without.things, without.delayed = [t for t in whole.things if t.type != kind], []
            without.seats = [type(seat)(0, 0, 0, 0, 0) for seat in whole.seats]
            engine.load(np.array(without.encode(), np.int32))
            changed = (batch.frame(observer=name, size=BOX).pixels != frame.pixels).any(2)
            cells = [(thing.x, thing.y) for thing in whole.on_grid if thing.type == kind]
            corners = [np.array(frame.outline(*cell), int) for cell in cells]
            boxes = [(*one.min(axis=0), *one.max(axis=0)) for one in corners]
            seen[name, kind] = any(
                changed[y:bottom, x:right].any() for x, y, right, bottom in boxes
            )
        players = started(game, observer=name, tile_size=8)
        assert all(one in players.observation_space for one in players.observations)
        assert all(len(np.unique(one)) > 1 for one in players.observations)
    types = list(batch.options.game.rules.types)
    return batch.picture_observers, {(n, types[kind]) for (n, kind), on in seen.items() if not on}


def test_the_check_notices_a_type_that_does_not_show():
    text = bundled()["crates"].read_text().replace("Scale: 0.5", "Scale: 0")
    assert check_every_observer(text)[1] == {("Block2D", "pad")}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("game", [*bundled(), STARTER], ids=lambda game: Path(game).stem)
def test_a_bundled_game_has_art_that_shows_in_each_of_its_observers(game):
    observers, invisible = check_every_observer(game)
    assert {"Sprite2D", "Block2D"} <= set(observers)
    assert observers[0] == ("Isometric" if game == "skirmish" else "Sprite2D")
    assert invisible == set()


@pytest.mark.slow
@pytest.mark.parametrize("path", GAME_PATHS.values(), ids=lambda path: Path(path).stem)
def test_one_of_griddlys_games_shows_in_each_of_its_observers(path, installed):
    text = (installed(RELEASE) / "games" / path).read_text()
    with warnings.catch_warnings(record=True, action="always") as caught:
        observers, invisible = check_every_observer(path)
    assert set(observers) == {n for n in ("Sprite2D", "Isometric", "Block2D") if f"{n}:" in text}
    assert [str(one.message) for one in caught if "the image" in str(one.message)] == []
    assert invisible == set()


@pytest.mark.parametrize(
    ("game", "observer"),
    [
        ("archery", "Block2D"),
        ("coin_rush", "Sprite2D"),
        ("maze", "Sprite2D"),
        ("sentries", "Sprite2D"),
        ("skirmish", "Isometric"),
        ("workshop", "Sprite2D"),
    ],
)
def test_repainting_what_changed_gives_the_picture_that_painting_afresh_does(game, observer):
    batch = started(game, 6, observer=observer, tile_size=10, level=range(5), max_steps=25)
    for _ in range(3):
        for _ in range(19):
            batch.step(batch.sample_actions(copy=False))
        assert np.array_equal(copy.deepcopy(batch).observations, batch.observations)


@pytest.mark.parametrize(("game", "observer"), [("hounds", "Block2D"), ("skirmish", "Isometric")])
def test_a_step_leaves_the_pixels_of_quiet_cells_unwritten(game, observer):
    batch = started(game, level=4, observer=observer)
    batch._canvas.pixels[:] = 1
    batch.step(batch.sample_actions(copy=False))
    assert 0 < (batch.observations != 1).mean() < 0.1


def test_set_state_repaints():
    envs = make_vec(game="hounds", observer="Block2D", tile_size=4)
    first, state = envs.reset(seed=0)[0], envs.get_state()
    assert not np.array_equal(envs.step([3, 4])[0], first)
    assert np.array_equal(envs.set_state(state)[0], first)


def test_render_view_shows_a_players_window():
    options = {"game": "maze", "render_mode": "rgb_array", "observer": "Block2D", "tile_size": 64}
    envs = make_vec(1, render_view=0, **options)
    assert np.array_equal(envs.reset(seed=0)[0][0].T, envs.render()[0])


def test_gymnasiums_checker_accepts_image_observations():
    env = gym.make("GridGame-v0", observer="Sprite2D", tile_size=8)
    check_env(env.unwrapped, skip_render_check=True)


@pytest.mark.slow
def test_stepping_loads_no_painter_and_pictures_need_no_pygame():
    program = """
import sys, gymnasium as gym, griddly_lite
for observer in "Vector", "Sprite2D":
    envs = gym.make_vec("GridGame-v0", 2, observer=observer, render_mode="rgb_array")
    envs.reset()
    envs.step([1, 1])
    print("griddly_lite._drawing.painter" in sys.modules, "PIL.Image" in sys.modules)
print(envs.render()[0].any(), "pygame" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.splitlines() == ["False False", "True True", "True False"], done.stderr
