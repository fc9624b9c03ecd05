"""Choosing levels, forking games, and reading their state."""

import numpy as np
import pytest
from tiny_games import RIGHT, game_text, hero_does, make_vec

import gridarena
import griddly_lite
from gridarena import Error
from griddly_lite._language.catalogue import bundled
from griddly_lite._sim.batch import GridBatch
from griddly_lite._sim.options import resolve_options


def started(games, seed=0, steps=0, **options):
    batch = GridBatch(resolve_options(options), games, 1)
    batch.reset(seeds=list(range(seed, seed + games)))
    for _ in range(steps):
        batch.step(batch.sample_actions(copy=False))
    return batch


def results_of(batch, game):
    slots = batch.game_of_slot == game
    arrays = batch.observations, batch.rewards, batch.terminated, batch.truncated
    return [array[slots].tolist() for array in (*arrays, *batch.infos.values())]


@pytest.mark.parametrize("observer", ["Vector", "Entity", "Block2D"])
@pytest.mark.parametrize("game", list(bundled()))
def test_copied_and_loaded_games_go_on_as_their_source_does(game, observer):
    options = {"game": game, "level": [0, 4], "observer": observer, "max_steps": 25}
    options |= {"tile_size": 2} if observer == "Block2D" else {}
    batch, other = started(3, steps=12, **options), started(2, seed=7, steps=18, **options)
    untouched = results_of(batch, 1), results_of(other, 0)
    batch.copy_game(0, np.array([0, 2]))
    other.load_game(batch.get_game(0), np.array([1]))
    assert (results_of(batch, 1), results_of(other, 0)) == untouched
    for _ in range(20):
        assert results_of(batch, 0) == results_of(batch, 2) == results_of(other, 1)
        for one in (batch, other):
            one.step(one.sample_actions(copy=False))
    assert batch.get_game(0) == batch.get_game(2) == other.get_game(1)


def test_reseeded_forks_differ_from_each_other_and_repeat_with_their_seed():
    batch = started(33, steps=2, game="sentries", level=4)
    batch.copy_game(0, np.arange(33))
    batch.reseed(np.arange(33), [*range(32), 0])
    draws = [tuple(batch.position(game).random) for game in range(33)]
    assert len(set(draws)) == 32
    assert draws[0] == draws[32]
    sampled = np.array([batch.sample_actions(copy=True) for _ in range(30)]).T
    assert len({tuple(row) for row in sampled}) == 32


def test_a_reseeded_game_draws_chances_fairly():
    coin = "{Probability: 0.25, Src: {Object: hero, Commands: [reward: 1]}, Dst: {Object: _empty}}"
    batch = started(2000, game=game_text(coin))
    batch.reseed(np.arange(2000), range(2000))
    for _ in range(3):
        batch.step(np.full(2000, RIGHT))
        assert batch.rewards.mean() == pytest.approx(0.25, abs=0.04)


def test_a_game_fits_a_batch_with_another_observer_and_other_levels():
    source = started(2, steps=5, game="vault", level=[3])
    target = started(5, game="vault", level=[0, 3], observer="ASCII", max_steps=99)
    target.load_game(source.get_game(1), np.array([4]))
    assert target.describe(4) == source.describe(1)
    assert target.infos["level"][4] == 1
    assert not target.infos["episode_start"][4]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"game": "maze"}, "game differs"), ({"level": 4}, "max_level_size=")],
)
def test_a_game_of_other_rules_or_another_size_is_refused(options, message):
    target = started(2, steps=3)
    before = target.get_state()
    with pytest.raises(Error, match=message):
        target.load_game(started(1, **options).get_game(0), np.arange(2))
    assert target.get_state() == before


def test_an_impossible_game_is_refused_and_changes_nothing():
    batch = started(2, steps=3)
    before = batch.get_state()
    cut = batch._snapshots.pack_game(batch.state_of(0)[:-9], 0)
    with pytest.raises(Error, match="no possible game"):
        batch.load_game(cut, np.arange(2))
    assert batch.get_state() == before


def test_the_stored_formats_still_load(samples):
    options = {"game": (samples / "grid-v1.yaml").read_text()}
    batch = started(1, **options)
    batch.set_state((samples / "grid-v1.state").read_bytes())
    board = batch.describe(0)
    assert board != started(1, **options).describe(0)
    batch = started(1, **options)
    batch.load_game((samples / "grid-game-v1.state").read_bytes(), np.array([0]))
    assert batch.describe(0) == board
    batch = started(1, **options)
    batch.set_state((samples / "grid-v2.state").read_bytes())
    assert (batch.describe(0), batch.infos["level"].tolist()) == (board, [0])


def test_info_names_the_level_and_the_start_of_each_episode():
    envs = make_vec(16, game=game_text(), level=["A . .", "A . b"], max_steps=2, render_mode="ansi")
    _, info = envs.reset(seed=0)
    starts = []
    for _ in range(7):
        assert info["level"].tolist() == [int("b" in text) for text in envs.render()]
        assert set(info["level"]) == {0, 1}
        starts.append(set(info["episode_start"]))
        *_, info = envs.step(np.zeros(16, int))
    assert starts == [{step % 3 == 0} for step in range(7)]
    state, levels = envs.get_state(), info["level"].tolist()
    envs.reset(seed=99)
    assert envs.set_state(state)[1]["level"].tolist() == levels


def test_a_reset_plays_the_level_it_is_given_once():
    batch = started(8, game="crates", level=[4, 2], max_steps=1)
    batch.reset(options={"level": 2})
    assert batch.infos["level"].tolist() == [1] * 8
    batch.reset(np.arange(8) == 3, options={"level": 0})
    assert batch.infos["level"].tolist() == [1, 1, 1, -1, 1, 1, 1, 1]
    assert batch.describe(3) == started(1, game="crates", level=0).describe(0)
    batch.reset()
    assert set(batch.infos["level"]) == {0, 1}


def test_a_reset_can_replace_a_generated_level():
    batch = started(2, game=game_text(), level=lambda random: "A . .")
    batch.reset(options={"level": "b A"})
    assert (batch.describe(1), batch.infos["level"].tolist()) == ("b A\n", [-1, -1])
    batch.reset()
    assert batch.describe(1) == "A . .\n"


@pytest.mark.parametrize(
    ("level", "message"),
    [
        (4, "max_level_size"),
        (9, "from 0 to 4"),
        ([0], "one for each of 2 games"),
        (0.5, "number or a level"),
    ],
)
def test_a_reset_refuses_a_bad_level_before_anything_changes(level, message):
    batch = started(2, steps=3, game="crates")
    before = batch.get_state()
    with pytest.raises(Error, match=message):
        batch.reset(seeds=[5, 6], options={"level": level})
    assert batch.get_state() == before


def duel():
    commands = "mov: _dest, add: [n, 300], decr: mine, incr: g, reward: 2, rot: _dir"
    text = game_text(
        hero_does(commands, "mat"), "A1 m . | A2 b .", Player="{Count: 2, AvatarObject: hero}"
    )
    batch = started(2, game=text)
    batch.step([0, 0, RIGHT, 0])
    return batch


def test_a_games_state_has_names_owners_places_and_variables():
    batch = duel()
    state = batch.game_state(2)
    assert isinstance(state, griddly_lite.GameState)
    hero, mat = state.at(1, 0)
    assert hero == state.avatar == state.avatars[1]
    assert (hero.name, hero.owner, hero.facing, hero.variables) == ("hero", 1, "right", {"n": 300})
    assert (mat.name, mat.owner, mat.facing) == ("mat", 0, None)
    assert [(one.x, one.y) for one in state.named("box")] == [(1, 1)]
    assert (state.tick, state.scores) == (1, {1: 2, 2: 0})
    assert state.variables == {"g": 1, "mine": -1}
    assert batch.game_state(3).variables == {"g": 1, "mine": 0}
    assert batch.game_state(0).scores == {1: 0, 2: 0}


def test_the_global_state_shows_every_layer_and_exact_values():
    batch = duel()
    planes = batch.global_state(1)
    assert planes in batch.global_state_space
    cell = dict(zip(batch.global_state_names, planes[:, 1, 0].tolist(), strict=True))
    assert {name: value for name, value in cell.items() if value} == {
        **dict.fromkeys(["hero", "mat", "owner 1", "facing right", "global g", "tick"], 1),
        "n": 300,
        "global mine of player 1": -1,
    }


def test_a_loaded_game_says_what_it_is():
    game = griddly_lite.load_game("skirmish")
    assert (game.players, game.levels, game.has_avatar) == (2, 5, False)
    assert game.observer_kind("block2d") == "Block2D"
    assert griddly_lite.load_game(str(game)).name == game.name
    assert {"skirmish", "sokoban"} <= set(griddly_lite.game_names())


@pytest.mark.parametrize("game", list(bundled()))
def test_a_replays_transitions_are_what_the_environment_gave(game, tmp_path):
    random = np.random.default_rng(list(game.encode()))
    players = griddly_lite.load_game(game).players
    sight = {"observer": str(random.choice(["Vector", "Entity", "ASCII"]))}
    rules = {"level": [1, 3], "actions_per_step": int(random.integers(1, 3)), "max_steps": 25}
    envs = make_vec(players, game=game, record=tmp_path, **sight, **rules)
    seen, info = envs.reset(seed=int(random.integers(99)))
    given, ended = [], False
    while not ended:
        actions, before, masks = envs.sample_actions(), seen, info["action_mask"]
        seen, rewards, terminated, truncated, info = envs.step(actions)
        given.append((before, masks, actions, rewards, seen, terminated, truncated))
        ended = terminated[0] or truncated[0]
    (replay,) = tmp_path.glob("*.replay")
    for player in range(players):
        for ours, step in zip(gridarena.transitions(replay, player, **sight), given, strict=True):
            np.testing.assert_equal(list(ours[: len(step)]), [array[player] for array in step])
