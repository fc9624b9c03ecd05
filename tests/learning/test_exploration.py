"""Exploration, level replay and the centred network, in grid games."""

from dataclasses import replace

import gymnasium as gym
import numpy as np
import pytest
import torch

import gridarena_agents as agents
import griddly_lite
from gridarena import InputError
from gridarena_agents._config.grid import GridConfig
from gridarena_agents._training.exploration import Exploration
from gridarena_agents._training.level_replay import LevelReplay
from gridarena_agents._training.trainer import Trainer
from learners import TINY, agent_of, weights

pytestmark = pytest.mark.usefixtures("sandbox")
SMALL = GridConfig(steps=10**5, num_envs=16, rollout_steps=16, width=8, threads=1, seed=1)


def exploration_of(config):
    return Exploration(config, agent_of(Trainer(replace(config, exploration="none")).network))


def test_a_search_wins_a_level_on_which_plain_ppo_sees_no_win():
    settings = {
        "level": 3,
        "steps": 40_000,
        "num_envs": 64,
        "max_steps": 40,
        "minibatch_steps": 256,
    }
    settings |= {"seed": 1, "threads": 1, "quiet": True}
    run, plain = (
        agents.train("crates", **settings, **more) for more in ({}, {"exploration": "none"})
    )
    assert (run.settings["exploration"], plain.settings["exploration"]) == ("search", "none")
    assert run.evaluation[0]["win_rate"] > 0.8
    assert plain.evaluation[0]["win_rate"] < 0.1


@pytest.mark.parametrize("game", ["vault", "airlock"])
def test_most_games_start_along_the_line_and_only_the_others_are_logged(game):
    config = replace(SMALL, game=game, level=(1,), exploration="search", max_steps=40)
    exploration = exploration_of(config)
    envs = exploration.wrap(gym.make_vec(config.env_id, 16, **config.env_kwargs()))
    envs.reset(seed=0)
    ticks = [[] for _ in range(16)]
    for _ in range(300):
        info = envs.step(envs.unwrapped.sample_actions())[-1]
        for slot in np.flatnonzero(info["episode_start"]):
            ticks[slot].append(envs.unwrapped.game_states[slot].tick)
    assert [max(one) > 0 for one in ticks] == [False] * 4 + [True] * 12
    trainer = Trainer(config)
    for _ in range(6):
        trainer.train_once()
    (logged,) = trainer.games._recent.values()
    assert {episode.slot for episode in logged} == {0, 1, 2, 3}


@pytest.mark.parametrize(
    ("game", "is_rehearsed"),
    [("crates", True), ("sentries", False), ("recall", False)],
    ids=["no chance", "chance in its steps", "chance in its reset"],
)
def test_a_line_is_rehearsed_unless_it_won_by_luck(game, is_rehearsed):
    assert ("line_loss" in agents.train(game, level=3, **TINY).metrics[-1]) == is_rehearsed


def test_wins_and_rare_states_are_rewarded_and_the_log_has_the_games_own_return():
    config = replace(SMALL, game="maze", num_envs=1, exploration="counts")
    envs = exploration_of(config).wrap(gym.make_vec(config.env_id, 1, **config.env_kwargs()))
    envs.reset(seed=0)
    waiting = [envs.step([0])[1][0] for _ in range(4)]
    assert waiting == pytest.approx(0.05 / np.sqrt([1, 2, 3, 4]))
    assert [envs.step([action])[1][0] for action in griddly_lite.solve("maze", 0).actions][-1] > 6
    last = agents.train("maze", **TINY | {"max_steps": 3, "exploration": "counts"}).metrics[-1]
    assert last["episode_reward"] == 0 < last["wrapped_reward"]


def test_a_run_keeps_its_network_when_it_goes_on_with_more_levels():
    run = agents.train("crates", max_level_size=(12, 12), **TINY)
    agents.train(run, resume=True, level=[0, 1], steps=96)
    assert agents.load(run).network.spec.name == "flat"


def test_a_seed_repeats_a_run_that_searches():
    first, second = (agents.load(agents.train("hounds", **TINY | {"steps": 640})) for _ in range(2))
    assert torch.equal(weights(first.network), weights(second.network))


def test_a_stored_run_goes_on_without_the_exploration_that_it_never_had(samples):
    run = agents.train(samples / "run-v1-grid", resume=True, out="a", steps=96)
    assert run.settings["exploration"] == "none"


def test_the_levels_with_the_largest_errors_are_replayed_most_and_none_is_forgotten():
    config = replace(SMALL, level=(0, 1, 2), max_steps=3, level_replay=True)
    trainer = Trainer(config)
    rollout, _ = trainer.games.play(lambda: trainer.network, None)
    replay, levels = LevelReplay(config, 0), np.tile(np.arange(16) % 2, (16, 1))
    replay.played = list(levels)
    replay.score(replace(rollout, values=rollout.values * 0, rewards=torch.tensor(levels).float()))
    low, high, unseen = replay.probabilities()
    assert (0 < low < high, unseen) == (True, pytest.approx(1 / 3))
    assert np.bincount(replay.draw(9000)) / 9000 == pytest.approx([low, high, unseen], abs=0.02)


def test_an_environment_plays_the_levels_that_are_chosen_for_it():
    envs = gym.make_vec("GridGame-v0", 3, game="maze", level=[0, 2, 4], max_steps=1)
    envs.reset(seed=0)
    envs.choose_levels([2, 0, 2])
    for _ in range(2):
        info = [envs.step([0, 0, 0]) for _ in range(2)][-1][-1]
        assert info["level"].tolist() == [2, 0, 2]
    with pytest.raises(InputError, match="from 0 to 2"):
        envs.choose_levels([0, 1, 3])


def test_with_several_levels_the_network_sees_a_level_the_same_wherever_it_lies():
    policy = agents.load(agents.train("crates", level=[0, 1], **TINY))
    assert policy.network.spec.name == "centred"
    values = []
    for level in ("A c o\n. . .", ". . . . .\n. . A c o\n. . . . .", "A . c o\n. . . ."):
        values.append(
            policy.explain(*gym.make("GridGame-v0", game="crates", level=level).reset())[1]
        )
    assert values[0] == pytest.approx(values[1], abs=1e-6) != values[2]


def test_an_avatar_is_followed_through_its_changes():
    assert griddly_lite.load_game("workshop").avatar_types[0] == "smith"
    assert griddly_lite.load_game("skirmish").avatar_types == ()
    assert [griddly_lite.load_game(name).tracks_avatar("Vector") for name in ("maze", "vault")] == [
        True,
        False,
    ]
