"""Cloning, the pool of past selves, redealt opponents and reward schedules."""

from collections import Counter
from dataclasses import replace

import gymnasium as gym
import numpy as np
import pytest
import torch

import gridarena_agents
from gridarena import Error
from gridarena_agents._config.microrts import MicroRTSConfig, TaskConfig
from gridarena_agents._learning.rollout import Teaching
from gridarena_agents._methods.cloning import cloning_loss
from gridarena_agents._policies.checkpoint import load_checkpoint
from gridarena_agents._training.opponents import PastSelves, redealt
from gridarena_agents._training.trainer import Trainer
from learners import agent_of, weights

TINY = MicroRTSConfig(steps=10_000, num_envs=8, rollout_steps=8, width=16, threads=1, seed=1)


def test_cloning_a_rush_bot_learns_to_win_before_ppo_begins():
    config = MicroRTSConfig(
        steps=80_000,
        cloning_share=1.0,
        teacher="workerRushAI",
        opponent=("passiveAI",),
        max_steps=600,
        num_envs=32,
        minibatch_steps=128,
        recent_episodes=50,
        threads=1,
        seed=1,
    )
    trainer = Trainer(config)
    while not trainer.finished:
        metrics = trainer.train_once()
    assert "policy_loss" not in metrics
    assert metrics["agreement"] > 0.75
    assert metrics["win_rate"] > 0.9


def test_the_teacher_hands_over_its_games_and_then_ppo_starts_at_its_own_rate():
    config = replace(TINY, teacher="marshal", cloning_share=0.5, steps=4 * 64)
    trainer = Trainer(config)
    shares = [trainer.method.teaching(progress) for progress in (0, 0.125, 0.25, 0.49, 0.5)]
    assert shares == [*map(Teaching, (1, 0.5, 0, 0)), None]
    rows = [trainer.train_once() for _ in range(4)]
    assert ["agreement" in row for row in rows] == [True, True, False, False]
    assert [row["learning_rate"] for row in rows] == pytest.approx([2e-3, 1.1e-3, 1e-3, 5.5e-4])


def test_teacher_weight_keeps_ppo_near_the_teacher():
    def surprise(weight):
        config = replace(TINY, teacher="workerRushAI", cloning_share=0.0, teacher_weight=weight)
        trainer = Trainer(replace(config, num_envs=16, minibatch_steps=32, learning_rate=3e-3))
        rows = [trainer.train_once() for _ in range(20)]
        assert all("policy_loss" in row for row in rows)
        return np.mean([row["cloning_loss"] for row in rows[-5:]])

    assert surprise(5.0) < 0.85 * surprise(1e-6)
    with pytest.raises(Error, match="teacher_weight needs a teacher"):
        Trainer(replace(TINY, teacher_weight=0.1))


def test_cloning_teaches_nothing_about_the_components_that_an_order_leaves_unused():
    trainer = Trainer(replace(TINY, observation="planes", teacher="workerRushAI"))
    network = trainer.network
    rollout, _ = trainer.games.play(lambda: network, Teaching(1.0))
    inputs, actors = rollout.inputs.select(torch.arange(8))
    labels = rollout.advice[actors]
    assert set(labels[:, 0].tolist()) == {1, 4}  # the Worker moves, and the Base produces
    labels[labels[:, 0] == 1] = 0
    assert inputs.masks[:, 6:10].sum(1).max() > 1
    cloning_loss(network, inputs, labels, torch.zeros(8), 0.5)[0].backward()
    gradient = network.actor[-1].bias.grad
    assert not gradient[6:10].any()
    assert gradient[18:22].any()


def test_bots_whose_results_are_in_doubt_get_most_slots_and_none_is_dropped():
    listed = ("self", "past", "easy", "even", "hopeless", "twice", "twice")
    by_slot = ["self", *listed] * 30
    win_rates = {"easy": 1.0, "even": 0.5, "hopeless": 0.0, "twice": 1.0}
    games = Counter(redealt(by_slot, listed, win_rates, np.random.default_rng(0)))
    # One each, and the other 146 by 4 : 29 : 4 : 8.
    assert games == {"self": 30, "past": 30, "easy": 14, "even": 95, "hopeless": 14, "twice": 27}
    few = redealt(["easy", "even"], listed, win_rates, np.random.default_rng(0))
    assert sorted(few) == ["easy", "even"]


def test_a_run_redeals_its_games_by_their_results():
    """On the time limit nothing is won, and a bot without a result counts as even."""
    opponents = ("passiveAI", "randomAI")
    trainer = Trainer(replace(TINY, opponent=opponents, max_steps=5, redeal_steps=100, num_envs=10))
    trainer.train_once()
    del trainer.games._recent["randomAI"]
    trainer.games.prepare(99, 0.0)
    assert Counter(trainer.games._games.opponents) == {"passiveAI": 5, "randomAI": 5}
    trainer.games.prepare(100, 0.0)
    assert Counter(trainer.games._games.opponents) == {"passiveAI": 2, "randomAI": 8}


def test_the_pool_keeps_earlier_selves_and_survives_a_resume(tmp_path):
    config = replace(TINY, opponent=("past", "self"), num_envs=9, pool_size=3, pool_steps=72)
    trainer, history = Trainer(replace(config, max_steps=5)), []
    for _ in range(4):
        history.append(weights(trainer.network))
        metrics = trainer.train_once()
    expected = torch.stack([history[3], history[1], history[2]])
    assert torch.equal(torch.stack(list(map(weights, trainer.games.past.networks))), expected)
    assert {"win_rate/past", "win_rate/self"} <= set(metrics)

    trainer.checkpoint().save(tmp_path / "checkpoint.safetensors")
    resumed = Trainer(config, load_checkpoint(tmp_path))
    assert torch.equal(torch.stack(list(map(weights, resumed.games.past.networks))), expected)
    policy = gridarena_agents.load(tmp_path)
    assert gym.make_vec(policy.env_id, 2, **policy.env_kwargs).opponents == ("self", "self")


def test_a_past_self_plays_a_whole_episode_and_a_beaten_one_is_drawn_less():
    config, network = replace(TINY, pool_size=2, opponent=("past",)), Trainer(TINY).network
    past = PastSelves(
        network, agent_of(network).transform, config, torch.Generator().manual_seed(0)
    )
    observations, info = gym.make_vec("MicroRTS-v0", 400, **TINY.env_kwargs()).reset(seed=0)
    past(observations, info)
    first = past._playing.copy()
    assert 150 < first.sum() < 250
    results = np.where(first == 0, -1, 1 - 2 * (np.arange(400) % 2))
    past(observations, {**info, "episode_start": np.zeros(400, bool), "result": results})
    assert (past._playing == first).all()
    past(observations, info)
    assert past._playing.sum() > 300


def test_the_reward_weights_move_to_their_final_values():
    final = {"final_reward_weight": (3.0, 1.0, 0, 0, 0, 0), "final_material_weight": 0.01}
    games = Trainer(replace(TINY, **final)).games
    games.prepare(0, 0.25)
    assert games._games.envs.reward_weight.tolist() == [1.5, 0.25, 0, 0, 0, 0]
    assert games._games.envs.material_weight == pytest.approx(0.04)


def test_the_warm_up_has_its_own_opponents():
    bots = {"warmup_opponent": ("passiveAI",), "opponent": ("past", "randomAI")}
    trainer = Trainer(replace(TINY, **bots, warmup_steps=1, max_steps=2))
    met = [{key for key in trainer.train_once() if "win_rate/" in key} for _ in range(2)]
    assert met == [{"win_rate/passiveAI"}, {"win_rate/past", "win_rate/randomAI"}]


def test_a_game_against_a_tasks_own_opponent_is_not_logged_as_self_play():
    config = TaskConfig(task="DefeatRandomEnemy", steps=99, rollout_steps=4, max_steps=2, threads=1)
    assert [key for key in Trainer(config).train_once() if "win_rate" in key] == ["win_rate"]


def test_the_agent_makes_a_withheld_type_only_after_the_warm_up():
    trainer = Trainer(replace(TINY, warmup_without=("Worker",), warmup_steps=1))
    offered = []
    for steps in (0, 1):
        trainer.games.prepare(steps, 0.0)
        rollout, _ = trainer.games.play(lambda: trainer.network, None)
        by_product = rollout.inputs.masks[:, 7:31].reshape(-1, 6, 4)
        offered.append(by_product.any(2).any(0).tolist())
    # A Base costs more than the stock, and there is no Barracks yet to make soldiers.
    assert offered == [[False, True] + [False] * 4, [False, True, True] + [False] * 3]


def test_a_seed_repeats_a_run_that_uses_all_of_these():
    config = replace(
        TINY,
        map=("varied8x8",),
        opponent=("past", "marshal", "self", "randomAI"),
        num_envs=10,
        teacher="marshal",
        pool_steps=100,
        redeal_steps=200,
        final_material_weight=0.0,
        steps=640,
    )
    runs = [Trainer(config), Trainer(config)]
    for trainer in runs:
        while not trainer.finished:
            trainer.train_once()
    assert torch.equal(*(weights(trainer.network) for trainer in runs))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"teacher": "marshall"}, "Did you mean 'marshal'"),
        ({"teacher": "marshal", "guide_reward_weight": (1,) * 6}, "cannot be combined"),
        ({"final_reward_weight": (1.0,)}, "as many numbers"),
        ({"final_material_weight": "none"}, "final_material_weight must be"),
        ({"warmup_opponent": ("past",)}, "takes bots"),
        ({"warmup_without": ("light",)}, "Did you mean 'Light'"),
        ({"warmup_without": ("Light",), "observation": "planes"}, "needs the observation"),
        ({"warmup_without": ("Light",), "masks": "none"}, "masks and no teacher"),
        ({"pool_size": 0}, "pool_size"),
        ({"cloning_share": 2}, "cloning_share"),
    ],
)
def test_bad_settings_are_named(changes, message):
    with pytest.raises(Error, match=message):
        Trainer(replace(TINY, **changes))
