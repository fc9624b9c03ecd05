"""A person at the viewer."""

import gymnasium as gym
import numpy as np
import pytest
from person import Person
from PIL import Image

import gridarena_agents
from gridarena._viewer import playing
from gridarena._viewer.live import GameRequest
from gridarena._viewer.paint import pixels_of, pygame
from gridarena._viewer.playback import open_replay
from griddly_lite._language.catalogue import bundled
from griddly_lite._viewing.live import open_game
from gym_microrts._game.position import ATTACK, WAIT
from gym_microrts._viewing.explained import ExplainedPolicy
from scenarios import drawn, make_vec


@pytest.fixture
def commanding(tmp_path):
    def start(picture, *lines, players=("human", "passiveAI")):
        path = tmp_path / "test.map"
        path.write_text(str(drawn(picture.replace("/", "\n"), *lines)))
        return Person(path, *players)

    return start


def test_units_in_a_box_find_their_way_round_walls_and_gather(commanding):
    person = commanding("LL#...#b/BH#.#.##/....#...")
    person.clicks((0, 0), drag_to=(1, 1))
    person.clicks((6, 2), button=3)
    person.waits(300)
    assert person.board.upper().replace("H", "L") == "..#...#B/B.#.#L##/....#LL."


def test_a_worker_empties_one_pile_after_another(commanding):
    person = commanding("$..$#/.W..#/...B#/####b", "piles 2", "stock 0")
    person.clicks((1, 1))
    person.clicks((0, 0), button=3)
    person.waits(600)
    assert (person.stock, "$" in person.board) == (4, False)


def test_training_waits_for_resources_and_new_units_go_to_the_rally_point(commanding):
    person = commanding("$W..#/.B..#/....#/####b", "stock 0")
    person.clicks((1, 1))
    person.clicks((3, 2), button=3)
    person.types("w", "w")
    person.waits(100)
    assert person.board.count("W") == 1
    person.clicks((1, 0))
    person.clicks((0, 0), button=3)
    person.waits(300)
    assert (person.board.count("W"), person.board.split("/")[2][3]) == (3, "W")


def test_a_builder_goes_back_to_harvesting_until_it_is_stopped(commanding):
    person = commanding("$W..#/.B..#/####b")
    person.clicks((1, 0))
    person.clicks((0, 0), button=3)
    person.types("k")
    person.clicks((1, 1))  # The Base stands there, so it asks again.
    person.clicks((3, 1))
    person.waits(330)
    assert person.board.split("/")[1] == ".B.K#"
    person.types("s")
    person.waits(30)
    stock = person.stock
    person.waits(100)
    assert person.stock == stock > 0


@pytest.mark.parametrize(("keys", "button", "met"), [(["a"], 1, "."), ([], 3, "w")])
def test_an_advance_fights_on_the_way_and_a_move_does_not(keys, button, met, commanding):
    person = commanding("b#........w.../##...........R")
    person.types("f", *keys)
    person.clicks((6, 1), button)
    person.waits(250)
    assert person.board == f"b#........{met}.../##....R......."


def test_two_people_share_the_screen_and_fog_follows_whoever_commands(commanding):
    person = commanding("L........l", players=("human", "human", "--fog"))
    assert person.viewer.scene.report((9, 0)) is None
    person.clicks((0, 0))
    person.clicks((1, 0), button=3)
    person.types("tab")
    assert person.viewer.scene.report((0, 0)) is None
    person.clicks((9, 0))
    person.clicks((7, 0), button=3)
    person.waits(30)
    assert person.board == ".L.....l.."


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


def test_the_overlay_has_what_the_mask_has():
    person = Person("basesWorkers4x4", "randomBiasedAI", "randomBiasedAI")
    envs, compared = make_vec(2, map="basesWorkers4x4", opponent="self"), set()
    person.viewer.scene._source.position = lambda: envs._batch.position(0)
    person.viewer.scene._source.legal_actions = lambda x, y: envs._batch.legal_actions(0, x, y)
    for _ in range(40):
        for _ in range(5):
            *_, info = envs.step(envs.sample_actions())
        person.does()
        for _, cell in zip(*np.nonzero(info["action_mask"][:, :, 0]), strict=True):
            row = info["action_mask"][:, cell].sum(axis=0)
            counts = [
                1,
                *row[6:18].reshape(3, 4).sum(axis=1),
                row[18:22].sum() * row[22:29].sum(),
                row[29:].sum(),
            ]
            verbs = [
                one.label.split()[0]
                for one in person.viewer.scene.report((cell % 4, cell // 4)).choices
            ]
            assert [
                verbs.count(verb)
                for verb in ("Wait", "Move", "Harvest", "Return", "Produce", "Attack")
            ] == counts
            compared.update(verbs)
    assert len(compared) >= 5


def test_the_overlay_marks_cells_until_it_is_switched_off():
    person = Person("basesWorkers8x8", "passiveAI", "passiveAI", "--paused")
    x, y = person.place((1, 2))
    plain = pixels_of(person.screen)[y, x].tolist()
    person.points_at((1, 1))
    assert pixels_of(person.screen)[y, x].tolist() != plain
    person.types("m")
    assert pixels_of(person.screen)[y, x].tolist() == plain


class Certain:
    """A policy that is sure of whatever the environment's sampler draws."""

    def __init__(self, envs, sizes):
        self.envs, self.starts, self.env_kwargs = envs, np.cumsum([0, *sizes[:-1]]), {}

    def __call__(self, observations, info):
        return self.actions

    def explain(self, observations, info):
        self.actions = self.envs.sample_actions()
        chances = np.zeros(info["action_mask"].shape)
        np.put_along_axis(chances, self.actions.reshape(*chances.shape[:2], -1) + self.starts, 1, 2)
        return chances, np.array([0.25])


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize(("actions", "sizes"), [("grid", [6, 4, 4, 4, 4, 7, 49]), ("units", [35])])
def test_probabilities_go_to_the_orders_that_the_engine_carries_out(actions, sizes, seat):
    layout = drawn("$W.r$\nBW.wb\n$R.w$", "stock 30", "unit 1,1 load=1", "unit 3,1 load=1")
    envs = make_vec(map=layout, actions=actions, seat=seat, strict_masks=True, max_steps=2)
    batch, kinds = envs._batch, set()
    policy = ExplainedPolicy(Certain(envs, sizes), lambda: (batch.position(0), batch.setting(0)))
    for _ in range(300):
        tick = batch.position(0).time
        chosen = policy(batch.observations, dict(batch.infos))
        envs.step(chosen)
        for unit in batch.position(0).units:
            if unit.owner == seat and unit.issued_at == tick and unit.action > WAIT:
                asked_at, orders = policy.weighed_orders(unit.id)
                assert asked_at == tick
                assert [order[2:] for order, chance in orders if chance] == [
                    (unit.action, *unit.arguments)
                ]
                kinds.add(unit.action)
    assert kinds == set(range(WAIT + 1, ATTACK + 1))


def test_a_run_plays_its_own_map_against_a_person_and_shows_its_mind(samples):
    person = Person(samples / "run-v1", "human")
    person.waits(1)
    assert person.viewer.game.caption.names == ("run-v1", "human")
    worker = next(
        u for u in person.viewer.game.position().units if (u.type, u.owner) == ("Worker", 0)
    )
    choices = person.viewer.scene.report((worker.x, worker.y)).choices
    assert sum(choice.probability for choice in choices) == pytest.approx(1, abs=1e-4)

    policy = gridarena_agents.load(samples / "run-v1")
    envs = make_vec(**{**policy.env_kwargs, "opponent": "passiveAI", "seat": 0, "max_steps": None})
    _, values = policy.explain(*envs.reset(seed=0))
    assert person.viewer.scene.facts() == [("Value to player 0", f"{values[0]:+.2f}")]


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


def test_a_reload_keeps_an_observer_only_if_it_was_chosen(tmp_path):
    path, text = tmp_path / "game.yaml", bundled()["crates"].read_text()
    path.write_text(
        "Environment: {Levels: [a]}\nObjects: [{Name: a, MapCharacter: a}]\nActions: [{Name: move}]"
    )
    person = Person(path, "--watch")
    styles = [person.viewer.scene.style]
    path.write_text(text)
    for keys in ([], ["o"]):
        person.types(*keys)
        chosen = person.viewer.scene.style
        person.viewer.reload()
        styles.append(person.viewer.scene.style)
    assert styles == ["Block2D", "Sprite2D", chosen]
    assert chosen != "Sprite2D"


def test_watching_can_begin_with_a_broken_file(tmp_path):
    path = tmp_path / "game.yaml"
    path.write_text("Objects: [")
    person = Person(path, "--watch")
    person.types("f5", "]", "v", "f1", "right")
    assert (person.viewer.game, "game.yaml:2" in person.viewer.message.text) == (None, True)
    path.write_text(bundled()["crates"].read_text())
    person.viewer.reload()
    assert (person.viewer.message, person.viewer.game.levels) == (None, 5)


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


def test_a_reload_moves_on_from_a_level_that_is_gone(tmp_path):
    path = tmp_path / "game.yaml"
    rest = "Objects: [{Name: a, MapCharacter: a}]\nActions: [{Name: move}]"
    path.write_text(f"Environment: {{Levels: [a, a, a]}}\n{rest}")
    person = Person(path, "--watch", "--level", 2)
    path.write_text(f"Environment: {{Levels: [a, a]}}\n{rest}")
    person.viewer.reload()
    assert (person.viewer.game.level, person.viewer.game.levels) == (1, 2)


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


DOOR = """\
Environment: {Player: {AvatarObject: hero}, Levels: [h . d]}
Objects:
  - {Name: hero, MapCharacter: h, Variables: [{Name: keys}]}
  - {Name: door, MapCharacter: d, Observers: {Sprite2D: {Image: door.png}}}
Actions:
  - Name: move
    Behaviours:
      - {Src: {Object: hero, Commands: [mov: _dest]}, Dst: {Object: _empty}}
      - Src:
          Object: hero
          Preconditions: [gt: [src.keys, 0]]
        Dst: {Object: door}
"""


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


def test_watching_notices_images_that_appear_or_change(tmp_path, monkeypatch):
    monkeypatch.setattr(playing, "_POLL_SECONDS", 0)
    (path := tmp_path / "door.yaml").write_text(DOOR)
    person = Person(path, "--watch", "--observer", "Sprite2D")
    assert not person.viewer.poll()
    for side, colour in [(8, (255, 0, 0)), (64, (0, 0, 255))]:
        Image.new("RGB", (side, side), colour).save(tmp_path / "door.png")
        person.does()
        assert person.screen.get_at(person.place((2, 0)))[:3] == colour


def after_the_search(person):
    while person.does() or person.viewer._search is not None:
        person.viewer._search[1].exception()
    return person.viewer.message


def test_solving_shows_each_levels_win_until_the_person_takes_over(tmp_path):
    person = Person("crates", "--solve", "--record", tmp_path)
    for key in ("]", "f2"):
        assert (after_the_search(person), person.viewer.paused) == (None, False)
        person.waits(200)
        assert "| Won |" in person.viewer.title
        person.types(key)
    person.types("right")
    assert person.viewer.title.startswith("Crates, level 1 | step 1 | score 0 | paused")
    assert [open_replay(path).names for path in tmp_path.glob("*win*")] == [["solve"]] * 2


def test_a_search_is_for_the_file_as_it_was_last_saved(tmp_path):
    head, _, rest = bundled()["crates"].read_text().partition("  Levels:\n")
    path = tmp_path / "game.yaml"
    path.write_text(f"{head}  Levels:\n    - A c o\n{rest}")
    person = Person(path, "--watch")
    person.types("f2")
    path.write_text(f"{head}  Levels:\n    - c A o\n{rest}")
    person.viewer.reload()
    assert "No win exists" in after_the_search(person).text
    assert person.viewer.controls is not None


def test_a_generated_level_is_solved_as_it_was_dealt():
    def generator(random):
        return "A " + ". " * random.integers(20) + "c o"

    game = open_game(GameRequest("crates", [], generator), None)
    solved = game.find_win()()
    assert solved._batch.describe(0) == game._batch.describe(0)
    while not solved.ended:
        solved.step()
    assert solved.make_scene().summary() == "Won"
