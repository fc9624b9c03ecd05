"""`gridarena play`: its arguments, its clock, and a grid game's keys and picture."""

import gymnasium as gym
import numpy as np
import pytest
from door import DOOR
from person import Person

from gridarena._viewer.live import GameRequest
from gridarena._viewer.paint import pixels_of, pygame
from gridarena._viewer.playback import open_replay
from griddly_lite._language.catalogue import bundled
from griddly_lite._viewing.live import open_game


def test_the_clock_pauses_steps_and_changes_speed():
    person = Person("basesWorkers8x8", "passiveAI", "passiveAI")
    times = []
    for keys in (["-"] * 3, ["space"], ["."], ["space", "+"], ["f1"], ["escape", "f5"]):
        person.types(*keys)
        for _ in range(8):
            person.does(seconds=1 / 15)
        times.append(person.viewer.game.time)
    assert times == [4, 4, 5, 13, 13, 8]


def test_a_window_below_the_least_size_shows_a_corner():
    person = Person("basesWorkers8x8", "--paused")
    person.types("f1")
    pictures = []
    for size in ((560, 400), (90, 40)):
        person.screen = pygame.Surface(size)
        person.does()
        pictures.append(pixels_of(person.screen))
    np.testing.assert_array_equal(pictures[0][:40, :90], pictures[1])


@pytest.mark.parametrize("game", [(), ("pillars8x8",)])
def test_the_champion_plays_by_name(game):
    person = Person(*game, "champion", "human")
    person.waits(1)
    assert person.viewer.game.caption.names == ("champion", "human")


@pytest.mark.parametrize("name", bundled())
def test_every_legal_action_of_a_bundled_game_has_a_key(name):
    person = Person(name, "human", "--paused")
    controls, scene = person.viewer.controls, person.viewer.scene
    mask = person.viewer.game._batch.infos["joint_action_mask"][0]
    legal = {tuple(action) for action in np.argwhere(mask).tolist() if action[-1]}
    given, orders = set(), person.viewer.game._orders
    for cell in [None] if scene.rules.avatar else {action[:2] for action in legal}:
        if cell is not None:
            controls.click(person.place(cell), False, False)
        for button in controls.buttons() or [None]:
            if button is not None:
                button.press()
            for arrow in ("left", "up", "right", "down"):
                given.add(orders.pop(0, None))
                controls.press(arrow, False)
            given.add(orders.pop(0, None))
    assert given >= legal != set()


class Leaning:
    """A policy that goes one way, and remembers what it was shown."""

    env_id = "GridGame-v0"

    def __init__(self, observer, action):
        self.env_kwargs, self.action = {"game": "coin_rush", "observer": observer}, action

    def __call__(self, observations, info):
        return np.array([self.action])

    def explain(self, observations, info):
        self.seen = observations[0].copy()
        return np.eye(5)[[self.action]], np.array([self.action])


def test_policies_that_observe_differently_share_a_grid_game():
    policies = [Leaning("Vector", 4), Leaning("Entity", 2)]
    game = open_game(GameRequest(None, policies, seed=5), None)
    game.step()
    scene = game.make_scene()
    assert scene.facts()[-2:] == [("Value to player 0", "+4.00"), ("Value to player 1", "+2.00")]
    for seat, policy in enumerate(policies):
        envs = gym.make_vec(policy.env_id, 2, **policy.env_kwargs)
        envs.reset(seed=5)
        np.testing.assert_array_equal(policy.seen, envs.step(np.array([4, 2]))[0][seat])
    game.restart()
    assert [one.label for one in scene.report(None).choices if one.probability] == ["Down"]


def test_a_click_on_a_marked_cell_acts_on_it():
    person = Person("skirmish", "human", "idle", "--level", 1, "--paused")
    person.clicks((1, 1))
    person.clicks((1, 0))
    assert ("stock", "3, 2") in person.viewer.scene.facts()
    person.clicks((1, 2), button=3)
    assert person.viewer.scene.report((1, 2)).title == "miner at 1, 2"
    person.types("]")
    assert person.viewer.title.startswith("Skirmish, level 2 | step 0")


def test_a_rule_that_runs_away_stops_the_game_and_not_the_window(tmp_path):
    path = tmp_path / "loop.yaml"
    path.write_text(
        """
        Environment: {Player: {AvatarObject: a}, Levels: [a .]}
        Objects: [{Name: a, MapCharacter: a, Observers: {Block2D: {Shape: circle}}}]
        Actions:
          - Name: move
            Behaviours: [{Src: {Object: a, Commands: [exec: {Action: move}]}}]
        """
    )
    person = Person(path)
    person.types("right", "right", "v")
    assert "loop.yaml:6" in person.viewer.message.text
    person.types("f5", "left")
    assert (person.viewer.message, person.viewer.game.time) == (None, 1)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["crate"], "Did you mean 'crates'"),
        (["basesWorker8x8"], "Did you mean 'basesWorkers8x8'"),
        (["missing.yaml"], "missing.yaml: cannot be read"),
        (["basesWorkers8x8", "human", "lightRush"], "Did you mean 'lightRushAI'"),
        (["basesWorkers8x8", "human", "runs/missing"], "runs/missing"),
        (["basesWorkers8x8", "human", "human", "human"], "two players"),
        (["basesWorkers8x8", "--level", "1"], "Leave out --level"),
        (["crates", "human", "random"], "seats for 1"),
        (["crates", "--level", "9"], "from 0 to 4"),
        (["crates", "--watch"], "gridarena new"),
        (["basesWorkers8x8", "--solve"], "for grid games"),
        (["crates", "--fog"], "--view"),
        (["crates", "--observer", "Vector"], "makes no pictures"),
    ],
)
def test_bad_arguments_are_named(arguments, expected, cli):
    status, _, errors = cli("play", *arguments)
    assert (status, expected in errors) == (2, True), errors


@pytest.mark.parametrize("count", [2, 5, 17, 100])
def test_every_players_score_is_in_the_picture(count, tmp_path):
    path, level = tmp_path / "crowd.yaml", " ".join(f"h{n + 1}" for n in range(count))
    path.write_text(
        f"Environment: {{Player: {{Count: {count}, AvatarObject: h}}, Levels: [{level}]}}\n"
        "Objects: [{Name: h, MapCharacter: h}]\nActions: [{Name: move}]"
    )
    scene = Person(path).viewer.scene
    assert scene.summary() == "score " + ", ".join(["0"] * count)
    pictures = set()
    for scorer in range(count + 1):
        scene._scores = lambda scorer=scorer: [int(seat == scorer) for seat in range(count)]
        scene.paint(surface := pygame.Surface(scene.shape(400)), 0)
        pictures.add(pixels_of(surface).tobytes())
    assert len(pictures) == count + 1


def test_the_pointer_shows_every_layer_of_a_cell(tmp_path):
    path = tmp_path / "layers.yaml"
    path.write_text(
        """
        Environment: {Player: {AvatarObject: hero}, Levels: [f/h/c f]}
        Objects:
          - {Name: floor, MapCharacter: f, Z: 0, Variables: [{Name: dirt, InitialValue: 4}]}
          - {Name: hero, MapCharacter: h, Z: 1}
          - {Name: cloud, MapCharacter: c, Z: 5}
        Actions: [{Name: move}]
        """
    )
    person = Person(path)
    report = person.viewer.scene.report((0, 0))
    assert report.title == "hero at 0, 0"
    assert report.layers == [
        ("Also here: cloud", [("Layer (Z)", "5")]),
        ("Also here: floor", [("Layer (Z)", "0"), ("dirt", "4")]),
    ]
    assert person.viewer.scene.report((1, 0)).layers == []


def test_a_key_shows_which_precondition_stopped_an_action_live_and_in_the_replay(tmp_path):
    (path := tmp_path / "door.yaml").write_text(DOOR)
    person, traces = Person(path, "--record", tmp_path), []
    person.types("t", "escape")
    for key in ["right", *["return"] * 48, "right"]:
        person.viewer.controls.press(key, False)
        person.viewer.game.step()
        traces.append(person.viewer.game.trace())
    assert "line 8 ran" in traces[0]
    assert "at line 11 compared 0 with 0" in traces[-1]
    pictures = []
    for _ in range(2):
        person.types("right" if pictures else "left")
        pictures.append(pixels_of(person.screen)[450:690, :700])
    assert (pictures[0] != pictures[1]).any()

    person.viewer.close()
    playback = open_replay(next(tmp_path.glob("*.replay")))
    for time in (50, 1):  # The first is a keyframe.
        playback.seek(time)
        assert (playback.trace(), playback.time) == (traces[time - 1], time)
