"""Networks with memory, and attention over entities."""

from dataclasses import replace

import gymnasium as gym
import numpy as np
import pytest
import torch
from torch import nn

import gridarena_agents as agents
from gridarena import InputError
from gridarena_agents._config.grid import GridConfig
from gridarena_agents._config.microrts import MicroRTSConfig
from gridarena_agents._learning.ppo import epochs
from gridarena_agents._training.trainer import Trainer
from gym_microrts import play_match
from learners import TINY

pytestmark = pytest.mark.usefixtures("sandbox")
SMALL = {"steps": 10**6, "num_envs": 6, "rollout_steps": 9, "width": 16, "threads": 1, "seed": 1}


@pytest.mark.parametrize(
    "config",
    [
        GridConfig(game="recall", max_steps=5, **SMALL),
        MicroRTSConfig(
            partial_obs=True,
            max_steps=25,
            opponent=("self", "past", "randomAI"),
            **SMALL | {"num_envs": 8},
        ),
    ],
    ids=["grid", "fog"],
)
def test_a_minibatch_gives_the_probabilities_and_values_that_were_played(config):
    trainer = Trainer(replace(config, network="recurrent", minibatch_steps=16))
    network = trainer.network
    for parameter in network.parameters():
        nn.init.normal_(parameter, std=0.3, generator=torch.Generator().manual_seed(0))
    for _ in range(2):  # The second begins in mid-episode.
        rollout, _ = trainer.games.play(lambda: network, None)
    assert rollout.inputs.history.memory.any()
    assert not rollout.played.all()
    by_epoch = epochs(rollout.played_states(), trainer.config, torch.Generator(), config.slots)
    batches = [states for groups in by_epoch for states in groups]
    assert len(batches) > 2 * config.epochs
    assert len(torch.cat(batches)) == config.epochs * rollout.played.sum()
    for states in batches:
        inputs, actors = rollout.inputs.select(states)
        distribution, values = network.distribution_and_values(inputs)
        torch.testing.assert_close(values, rollout.values.flatten()[states], atol=1e-4, rtol=1e-4)
        log_probs = distribution.log_prob(rollout.actions[actors])
        torch.testing.assert_close(log_probs, rollout.log_probs[actors], atol=1e-4, rtol=1e-4)


class Counting(agents.Network):
    """Its memory counts the steps of the episode, and it notes each count beside the true one."""

    per_actor = True
    memory_size = 1
    info_keys = ("episode_start",)
    counts = []  # noqa: RUF012

    def __init__(self, spec):
        super().__init__(spec)
        self.logits = nn.Parameter(torch.zeros(sum(spec.choices)))

    def forward(self, inputs):
        memory = inputs.unroll(
            lambda step, memory: memory + step, torch.ones(len(inputs.counts), 1)
        )
        self.counts.append((memory[:, 0].tolist(), inputs.info["episode_start"].tolist()))
        return self.logits.expand(len(inputs.rows), -1), memory[:, 0], memory


def counts_during(play):
    Counting.counts.clear()
    play()
    assert all(
        (count == 1) == start for one in Counting.counts for count, start in zip(*one, strict=True)
    )
    return [counts[0] for counts, _ in Counting.counts]


def test_memory_is_carried_and_cleared_for_callers_opponents_matches_and_evaluation():
    run = agents.train(network=Counting, skip_ticks=False, max_steps=3, **TINY)
    policy = agents.load(run)
    envs = gym.make_vec("MicroRTS-v0", 2, opponent=policy, max_steps=3)
    envs.reset(seed=0)
    assert counts_during(lambda: [envs.step(envs.sample_actions()) for _ in range(6)]) == [
        1,
        2,
        3,
        4,
        1,
        2,
    ]
    assert counts_during(lambda: play_match(policy, policy, max_steps=3)) == [1, 1, 2, 2, 3, 3]
    assert counts_during(lambda: agents.evaluate(run, "passiveAI", games=4))[-6:] == [1, 2, 3] * 2

    env = gym.make(policy.env_id, **policy.env_kwargs | {"opponent": "passiveAI"})
    policy(*env.reset())
    observation, *_, info = env.step(env.unwrapped.sample_actions())
    assert [policy.explain(observation, info)[1] for _ in range(2)] == [2, 2]
    several = gym.make_vec(policy.env_id, 4, **policy.env_kwargs)
    several.reset()
    observations, *_, info = several.step(several.sample_actions())
    with pytest.raises(InputError, match="once for each environment"):
        policy(observations, info)


def test_memory_is_carried_in_the_window():
    from gridarena._cli.play import make_viewer

    run = agents.train(network=Counting, skip_ticks=False, **TINY)
    viewer = make_viewer([str(run.folder), "passiveAI", "--paused"])
    try:
        counts = counts_during(lambda: [viewer.game.step() for _ in range(3)])
    finally:
        viewer.close()
    assert sorted(set(counts)) == [1, 2, 3]


def test_memory_wins_a_game_that_is_chance_without_it():
    settings = {"seed": 1, "threads": 1, "num_envs": 64, "rollout_steps": 16, "width": 32}
    settings |= {"steps": 80_000, "minibatch_steps": 256, "learning_rate": 4e-3, "quiet": True}
    with_memory, without = (
        agents.train("recall", network=network, **settings).evaluation[0]["win_rate"]
        for network in ("recurrent", "auto")
    )
    assert with_memory > 0.95
    assert without < 0.65


def test_two_agents_cannot_take_turns_with_one_memory():
    with pytest.raises(InputError, match="has memory"):
        agents.train(network="recurrent", guide_reward_weight=[1] * 6, **TINY)


@pytest.mark.parametrize("actions", ["grid", "units"])
def test_attention_sees_the_same_game_on_a_board_of_any_size(actions):
    run = agents.train(observation="table", env_options={"actions": actions}, **TINY)
    policy, explained = agents.load(run), []
    for parameter in policy.network.parameters():
        nn.init.normal_(parameter, std=0.2)
    for rows in (["B..", ".W.", "..w"], ["B..##", ".W.##", "..w##", "#####"]):
        game = {"map": "\n".join(["microrts-map 1", *rows]), "opponent": "passiveAI"}
        probabilities, values = policy.explain(
            *gym.make_vec(policy.env_id, 1, **policy.env_kwargs | game).reset(seed=0)
        )
        explained.append(np.append(probabilities[probabilities > 0], values))
    assert len(explained[0]) > 4
    np.testing.assert_allclose(*explained, atol=1e-5)


@pytest.mark.parametrize("game", ["crates", "maze", "skirmish"])
def test_attention_trains_on_entities_and_ignores_the_padding(game):
    policy = agents.load(agents.train(game, observer="Entity", **TINY))
    observations, info = gym.make_vec(policy.env_id, 2, **policy.env_kwargs).reset(seed=0)
    beside_a_fuller = observations.copy()
    beside_a_fuller[1] = observations[1, 0]
    values = [policy.explain(one, info)[1] for one in (observations, beside_a_fuller)]
    assert values[0][0] == pytest.approx(values[1][0], abs=1e-5)
    assert values[0][1] != values[1][1]
