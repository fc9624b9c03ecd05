import math
from dataclasses import replace

import numpy as np
import pytest
import torch

from gridarena_agents._config.microrts import MicroRTSConfig
from gridarena_agents._learning.ppo import Minibatch, advantages, ppo_loss
from gridarena_agents._learning.rollout import Rollout
from gridarena_agents._networks.distribution import MaskedCategoricals
from gridarena_agents._networks.inputs import Inputs
from gridarena_agents._training.trainer import Trainer
from learners import collector_of, weights
from scenarios import make_vec

SMALL = MicroRTSConfig(steps=10**6, num_envs=8, rollout_steps=8, width=16, threads=1, seed=1)


def test_a_masked_entry_is_never_drawn_and_gets_no_gradient():
    logits = torch.tensor([[0.0, 50.0, math.log(3)]], requires_grad=True)
    mask = torch.tensor([[True, False, True]])
    many = MaskedCategoricals(logits.expand(4000, 3), mask.expand(4000, 3), [3])
    draws = many.sample(torch.Generator().manual_seed(0))
    assert draws.flatten().bincount().tolist() == pytest.approx([1000, 0, 3000], abs=100)
    assert many.entropy()[0].item() == pytest.approx(-0.25 * math.log(0.25) - 0.75 * math.log(0.75))
    many.log_prob(torch.full((4000, 1), 2))[0].backward()
    assert logits.grad[0].tolist() == pytest.approx([-0.25, 0, 0.25])


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
def test_an_empty_component_adds_nothing_in_any_precision(dtype):
    logits = torch.tensor([[6e4, -6e4, 1, 1], [1, 2, 3, 4]], dtype=dtype, requires_grad=True)
    mask = torch.tensor([[0, 0, 1, 1], [0, 0, 0, 0]], dtype=torch.bool)
    distribution = MaskedCategoricals(logits, mask, [2, 2])
    actions = distribution.sample(torch.Generator().manual_seed(0))
    assert actions[:, 0].tolist() == [0, 0]
    assert distribution.log_prob(actions).tolist() == pytest.approx([-math.log(2), 0])
    assert distribution.entropy().tolist() == pytest.approx([math.log(2), 0])
    (distribution.log_prob(actions) + distribution.entropy()).sum().backward()
    assert logits.grad.isfinite().all()
    assert not logits.grad[~mask].any()


@pytest.mark.parametrize(
    ("ending", "last_error"), [("truncated", 2 + 0.5 * 8 - 4), ("terminated", 2 - 4)]
)
def test_advantages_discount_by_ticks_and_bootstrap_only_at_a_time_limit(ending, last_error):
    def column(*values):
        return torch.tensor(values).unsqueeze(1)

    flags = dict.fromkeys(["terminated", "truncated"], column(False, False, False, False))
    flags[ending] = column(False, True, False, False)
    rollout = Rollout(
        *[None] * 4,
        values=column(1.0, 4.0, 8.0, 3.0, 6.0),
        rewards=column(1.0, 2.0, 0.0, 5.0),
        durations=column(2.0, 1.0, 0.0, 1.0),
        played=column(True, True, False, True),
        **flags,
    )
    estimates = advantages(rollout, discount=0.5, gae_lambda=0.8).flatten()
    first = (1 + 0.25 * 4 - 1) + 0.25 * 0.64 * last_error
    assert estimates[[0, 1, 3]].tolist() == pytest.approx([first, last_error, 5 + 0.5 * 6 - 3])


def test_inputs_hold_only_acting_units_and_one_stand_in_for_a_state_with_none():
    masks = np.zeros((3, 4, 2), np.int8)
    masks[0, [1, 3], 0] = masks[2, 2, 0] = 1
    inputs = Inputs.pack(np.arange(12).reshape(3, 4, 1), masks)
    assert inputs.features.flatten().tolist() == [1, 3, 4, 10]
    assert inputs.masks[:, 0].tolist() == [True, True, False, True]
    chosen, actors = inputs.select(torch.tensor([2, 0]))
    assert (chosen.features.flatten().tolist(), chosen.states.tolist()) == ([10, 1, 3], [0, 1, 1])
    assert actors.tolist() == [3, 0, 1]
    assert chosen.unpack(torch.tensor([[7], [8], [9]]), 4).tolist() == [[0, 0, 7, 0], [0, 8, 0, 9]]


def test_the_step_that_only_resets_is_not_played_and_the_final_state_is_valued():
    network = Trainer(SMALL).network
    envs = make_vec(1, **{**SMALL.env_kwargs(), "max_steps": 3, "skip_ticks": False}, copy=False)
    rollout, episodes = collector_of(network, SMALL, envs).collect(lambda: network, 8)
    assert rollout.played.flatten().tolist() == [1, 1, 1, 0] * 2
    assert rollout.truncated.flatten().tolist() == [0, 0, 1, 0] * 2
    assert [episode.totals["episode_ticks"] for episode in episodes] == [3, 3]
    distribution, values = network.distribution_and_values(rollout.inputs)
    torch.testing.assert_close(values, rollout.values[:-1].flatten())
    torch.testing.assert_close(distribution.log_prob(rollout.actions), rollout.log_probs)


def test_the_ratio_is_clipped_for_each_unit():
    network = Trainer(SMALL).network
    observations, info = make_vec(2, **SMALL.env_kwargs()).reset()
    inputs = network.read(observations, info)
    distribution, values = network.distribution_and_values(inputs)
    actions = distribution.mode()
    ratios = torch.tensor([2.0, 0.5, 2.0, 0.5])
    old = (distribution.log_prob(actions) - ratios.log()).detach()
    batch = Minibatch(inputs, actions, old, torch.tensor([1.0, -1.0]), values, values + 2)
    _, statistics = ppo_loss(network, batch, SMALL, 0.0)
    assert statistics["policy_loss"].item() == pytest.approx(-(1.2 + 0.5 - 2.0 - 0.8) / 4, abs=1e-5)
    assert statistics["value_loss"].item() == pytest.approx(2.0)


DEVICES = [
    "cpu",
    pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")),
]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("half_precision", [False, True])
@pytest.mark.parametrize("observation", ["units", "planes", "rich"])
def test_training_stays_finite_when_most_masks_are_empty(observation, half_precision, device):
    changes = {"observation": observation, "half_precision": half_precision, "device": device}
    trainer = Trainer(
        replace(SMALL, skip_ticks=False, wait_ticks=50, opponent=("self",), **changes)
    )
    for _ in range(4):
        assert all(map(math.isfinite, trainer.train_once().values()))
    assert all(parameter.isfinite().all() for parameter in trainer.network.parameters())


def test_a_seed_repeats_its_run():
    def trained(seed):
        trainer = Trainer(replace(SMALL, seed=seed, threads=2))
        for _ in range(3):
            trainer.train_once()
        return weights(trainer.network)

    assert torch.equal(trained(1), trained(1))
    assert not torch.equal(trained(1), trained(2))


def test_ppo_learns_to_beat_a_bot_that_random_play_does_not():
    config = MicroRTSConfig(
        map=("basesWorkers4x4",), opponent=("workerRushAI",), steps=120_000, threads=1, seed=1
    )
    trainer = Trainer(
        replace(config, num_envs=128, rollout_steps=16, width=64, minibatch_steps=256)
    )
    rates = []
    while not trainer.finished:
        rates.append(trainer.train_once().get("win_rate"))
    assert next(rate for rate in rates[3:] if rate is not None) < 0.4
    assert rates[-1] > 0.8


def test_a_warm_up_plays_its_own_maps_first_and_the_policy_keeps_the_main_ones():
    walkover, stalemate = "microrts-map 1\nW.", "microrts-map 1\nW#w"
    changes = {"map": (stalemate,), "warmup_map": (walkover,), "warmup_steps": 128, "seat": 0}
    trainer = Trainer(replace(SMALL, max_steps=2, **changes))
    assert [trainer.train_once()["win_rate"] for _ in range(4)] == [1, 1, 0, 0]
    assert trainer.checkpoint().env_kwargs["map"] == (stalemate,)
