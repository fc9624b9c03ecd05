"""Replays across refusals and forks, and replays as data."""

import tempfile
from contextlib import closing
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridarena
from engines import GRID, GRID_DUEL, MICRORTS, MICRORTS_DUEL, each_batch, each_engine, play, started
from gridarena._viewer.playback import open_replay
from gym_microrts.actions import COMPONENTS_READ


def spans(folder):
    """Opening a replay also checks that it leads to its recorded end."""
    found = {}
    for path in folder.glob("*.replay"):
        with closing(open_replay(path)) as playback:
            found[path.stem.removesuffix("-unfinished")] = playback.start, playback.stop
    return found


@each_engine
@pytest.mark.parametrize(
    "refused",
    [
        lambda envs: envs.set_state(b"no state"),
        lambda envs: envs.set_state(envs.get_state()[:-1]),
        lambda envs: envs.set_state(envs.get_state(game=0)[:-1]),
        lambda envs: envs.reset(options=dict.fromkeys(envs._batch.reset_options, 99)),
    ],
)
def test_a_refusal_does_not_split_a_replay(game, refused, tmp_path):
    with closing(started(game, 1, record=tmp_path)) as envs:
        play(envs, 5)
        with pytest.raises(gridarena.InputError):
            refused(envs)
        play(envs, 6)
    assert spans(tmp_path) == {"game0-episode0": (0, 11)}


@each_engine
def test_a_fork_ends_only_the_replays_of_the_games_that_it_changes(game, tmp_path):
    with closing(started(game, 3, record=tmp_path)) as envs:
        play(envs, 2)
        early = envs.get_state(game=0)
        play(envs, 3)
        envs.set_state(early, games=[1], seed=7)
        envs.copy_game(0, games=[0, 2])
        play(envs, 4)
    assert spans(tmp_path) == {
        "game0-episode0": (0, 9),
        "game1-episode0": (0, 5),
        "game1-episode1": (2, 6),
        "game2-episode0": (0, 5),
        "game2-episode1": (5, 9),
    }


@pytest.mark.parametrize("way", ["reset", "set_state"])
def test_a_richer_map_in_one_game_leaves_the_others_replay_whole(way, tmp_path):
    small = MICRORTS[0], {"map": "baseTwoWorkers4x4"}
    rich = "baseTwoWorkersMaxResources4x4"
    with closing(started(small, 2, record=tmp_path)) as envs:
        play(envs, 5)
        if way == "reset":
            envs.reset(options={"map": rich, "reset_mask": np.array([False, True])})
        else:
            envs.set_state(started(small, 1, map=rich).get_state(game=0), games=[1])
        play(envs, 3)
    assert spans(tmp_path) == {
        "game0-episode0": (0, 8),
        "game1-episode0": (0, 5),
        "game1-episode1": (0, 3),
    }


@each_batch
def test_a_replay_stops_at_max_episode_steps(game, tmp_path):
    with closing(started(game, 1, record=tmp_path, max_episode_steps=3)) as envs:
        play(envs, 3 + 1 + 3 + 1)
    first, second = spans(tmp_path).values()
    assert first == second
    assert first[1] % 3 == 0


@pytest.mark.parametrize(
    ("game", "seen_as"),
    [
        (MICRORTS, {}),
        (MICRORTS_DUEL, {"observation": "table"}),
        (GRID, {}),
        (GRID_DUEL, {"observer": "Entity"}),
    ],
)
@settings(max_examples=5)
@given(seed=st.integers(0, 2**32), steps=st.integers(1, 80), data=st.data())
def test_transitions_are_what_the_environment_gave(game, seen_as, seed, steps, data):
    slots = 2 if game in (MICRORTS_DUEL, GRID_DUEL) else 1
    slot, given_steps = data.draw(st.integers(0, slots - 1)), []
    with tempfile.TemporaryDirectory() as folder:
        envs = gym.make_vec(game[0], slots, record=folder, max_steps=60, **game[1], **seen_as)
        seen, info = envs.reset(seed=seed)
        player = int(info.get("seat", range(slots))[slot])
        while len(given_steps) < steps and not (given_steps and any(given_steps[-1][-2:])):
            before = seen, info["action_mask"], envs.sample_actions()
            seen, reward, *ends, info = envs.step(before[-1])
            given_steps.append([values[slot] for values in (*before, reward, seen, *ends)])
        envs.close()
        (replay,) = Path(folder).iterdir()
        read = list(gridarena.transitions(replay, player, **seen_as))
    if game in (MICRORTS, MICRORTS_DUEL):  # A replay keeps only the components that have an effect.
        for step in given_steps:
            for order in step[2].reshape(-1, 7):
                order[np.setdiff1d(range(7), COMPONENTS_READ[order[0]])] = 0
    np.testing.assert_equal([list(step[:-1]) for step in read], given_steps)


@pytest.mark.parametrize("name", ["microrts-v1.replay", "grid-v1.replay"])
def test_transitions_refuse_bad_arguments_at_once(name, samples):
    with pytest.raises(gridarena.InputError, match="player"):
        gridarena.transitions(samples / name, player=7)
    with pytest.raises(TypeError, match="unexpected keyword argument 'observ'"):
        gridarena.transitions(samples / name, observ="table")
    with pytest.raises(gridarena.InputError, match="not a replay"):
        gridarena.transitions(samples / f"{name}.txt")
