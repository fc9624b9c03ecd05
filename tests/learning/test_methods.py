"""The mathematics of the masking regimes, A2C, action guidance and curiosity."""

import copy
import math
from dataclasses import replace

import numpy as np
import pytest
import torch

from gridarena import Error
from gridarena_agents._config.grid import GridConfig
from gridarena_agents._config.microrts import MicroRTSConfig, TaskConfig
from gridarena_agents._config.recipes import load_recipe
from gridarena_agents._learning.ppo import Minibatch, ppo_loss
from gridarena_agents._methods.guidance import guide_share
from gridarena_agents._networks.moments import RunningMoments
from gridarena_agents._policies.checkpoint import load_checkpoint
from gridarena_agents._training.environments import Games
from gridarena_agents._training.trainer import Trainer
from learners import agent_of, collector_of, weights

TINY = {"steps": 10**6, "num_envs": 4, "rollout_steps": 8, "width": 16, "threads": 1, "seed": 1}
MINING = TaskConfig(task="Mining4x4", **TINY)
GUIDED = replace(MINING, reward_weight=(1,) + (0,) * 7, guide_reward_weight=(0,) * 6 + (1, 1))
UAS = TaskConfig(task="UAS", map=("basesWorkers8x8",), **TINY)
GRIDNET = MicroRTSConfig(
    observation="planes27", network="encoder-decoder", ratio_per="step", **TINY
)
CURIOUS = GridConfig(game="maze", curiosity=0.5, **TINY)


def first_decision(config, regime):
    network, envs = Trainer(config).network, Games(config).envs
    observations, info = envs.reset(seed=0)
    return network, agent_of(network, regime).decide(observations, info), info


def rollout_of(trainer, actor, steps=8):
    return collector_of(trainer.network, trainer.config).collect(actor, steps)[0]


@pytest.mark.parametrize(("regime", "choices"), [("full", 2), ("naive", 16), ("none", 16)])
def test_the_gradient_of_each_regime_is_that_of_its_own_softmax(regime, choices):
    """The policy starts uniform, and 2 of the 16 cells hold a unit of the agent's."""
    network, decision, _ = first_decision(replace(MINING, num_envs=32), regime)
    cell, legal = decision.actions[0, 0], decision.inputs.legal[0, :16]
    drawn_legally = decision.inputs.legal.gather(1, decision.actions[:, :1]).all()
    assert (legal.sum(), drawn_legally) == (2, regime != "none")
    decision.distribution.log_prob(decision.actions)[0].backward()
    expected = torch.eye(16)[cell] - (legal if regime == "full" else torch.ones(16)) / choices
    torch.testing.assert_close(network.actor.bias.grad[:16], expected, atol=0.01, rtol=0)
    assert network.actor.bias.grad[:16][~legal].any() == (regime != "full")


def test_unit_action_simulation_masks_for_the_unit_that_it_has_drawn():
    config = replace(UAS, num_envs=16)
    masks = {}
    for regime in ("full", "partial", "none"):
        _, decision, info = first_decision(config, regime)
        cells = decision.actions[:, 0].numpy()
        assert len(set(cells)) == 2
        assert info["unit_masks"][np.arange(16), cells, 0].all()
        masks[regime] = decision.inputs.masks[:, 64:].numpy()
    of_unit = info["unit_masks"][np.arange(16), cells] != 0
    np.testing.assert_array_equal(masks["full"], of_unit)
    np.testing.assert_array_equal(masks["partial"][:, :6], of_unit[:, :6])
    assert masks["partial"][:, 6:].all()
    assert masks["none"].all()


@pytest.mark.parametrize(("regime", "actors"), [("full", 2), ("partial", 64), ("none", 64)])
def test_gridnet_without_full_masks_orders_every_cell(regime, actors):
    _, decision, _ = first_decision(GRIDNET, regime)
    assert decision.inputs.counts.tolist() == [actors] * 4
    assert decision.inputs.masks[:, :6].any(1).sum() == 4 * (64 if regime == "none" else 2)


@pytest.mark.parametrize(
    "config",
    [
        MINING,
        UAS,
        GRIDNET,
        MicroRTSConfig(**TINY),
        GridConfig(game="vault", **TINY),
        load_recipe("local"),
    ],
    ids=["one unit", "uas", "gridnet", "per unit", "grid game", "local"],
)
def test_invalid_orders_are_penalised_in_any_environment_but_not_in_the_metrics(config):
    config = replace(config, **TINY, masks="none", max_steps=6)
    plain, penalised = (Trainer(replace(config, invalid_penalty=one)) for one in (0.0, 100.0))
    first, second = (rollout_of(one, lambda one=one: one.network, 6) for one in (plain, penalised))
    orders = ((first.rewards - second.rewards) / 100).round()
    assert (orders >= 0).all()
    assert orders.sum() > 0
    metrics = [one.train_once() for one in (plain, penalised)]
    assert metrics[0]["episode_reward"] == metrics[1]["episode_reward"]
    assert sum(value for name, value in metrics[0].items() if name.startswith("invalid/")) > 0


@pytest.mark.parametrize("config", [UAS, GRIDNET, MicroRTSConfig(**TINY), GridConfig(**TINY)])
def test_orders_drawn_under_full_masks_are_never_invalid(config):
    network, decision, info = first_decision(replace(config, num_envs=32), "full")
    assert decision.actions.any()
    assert not network.action_format.invalid(decision.inputs.legal, decision.actions, info).any()


def test_a_step_has_one_ratio_and_the_value_can_be_clipped():
    network, decision, _ = first_decision(replace(GRIDNET, num_envs=3), "full")
    ratios = torch.tensor([2.0, 0.5, 1.0, 0.5, 3.0, 1.0])
    old = decision.distribution.log_prob(decision.actions).detach() - ratios.log()
    values = decision.values.detach()
    batch = Minibatch(decision.inputs, decision.actions, old, torch.ones(3), values - 1, values + 1)
    config = replace(GRIDNET, normalize_advantages=False, clip_value=True, clip=0.25)
    _, statistics = ppo_loss(network, batch, config, 0.0)
    assert statistics["policy_loss"].item() == pytest.approx(-(1 + 0.5 + 1.25) / 3, abs=1e-4)
    assert statistics["value_loss"].item() == pytest.approx(0.5 * 1.75**2)
    assert statistics["last_kl"].item() == pytest.approx(-math.log(1.5) / 3, abs=1e-4)


@pytest.mark.parametrize(
    ("recipe", "new_optimizer"),
    [
        ("a2c", lambda parameters: torch.optim.RMSprop(parameters, 7e-4, alpha=0.99, eps=1e-5)),
        ("local", lambda parameters: torch.optim.Adam(parameters, 7e-4, eps=1e-5)),
    ],
)
def test_the_a2c_recipes_make_the_update_of_a_plain_a2c(recipe, new_optimizer):
    config = replace(load_recipe(recipe), seed=1, num_envs=6, threads=1)
    trainer = Trainer(config)
    plain, before = copy.deepcopy(trainer.network), weights(trainer.network)
    optimizer = new_optimizer(plain.parameters())
    for _ in range(2):
        rollout = rollout_of(trainer, lambda: trainer.network, 5)
        rollout = replace(rollout, rewards=torch.arange(30.0).view(5, 6).sin())
        trainer.method.learn(rollout, 0.5)

        returns = [plain(rollout.last_inputs)[1].detach()]
        for rewards in rollout.rewards.flip(0):
            returns.insert(0, rewards + 0.99 * returns[0])
        distribution, values = plain.distribution_and_values(rollout.inputs)
        errors = torch.cat(returns[:-1]) - values
        loss = (
            -distribution.log_prob(rollout.actions) * errors.detach()
            + {"a2c": 0.5, "local": 0.25}[recipe] * errors.square()
            - {"a2c": 0.0, "local": 0.01}[recipe] * distribution.entropy()
        )
        optimizer.zero_grad()
        loss.mean().backward()
        torch.nn.utils.clip_grad_norm_(plain.parameters(), 0.5)
        optimizer.step()
    assert (weights(plain) - before).abs().max() > 1e-3
    torch.testing.assert_close(weights(trainer.network), weights(plain), atol=2e-5, rtol=0)


@pytest.mark.parametrize(
    ("schedule", "shares"),
    [
        ((0.2, 0.7, 0.0), {0: 0.95, 0.2: 0.95, 0.55: 0.475, 0.9: 0, 1: 0}),
        ((0.2, 0.2, 0.5), {0.1: 0.95, 0.3: 0.725, 0.8: 0.5}),
        ((0.5, 0.0, 0.1), {0.49: 0.95, 0.5: 0.1}),
    ],
)
def test_the_guide_acts_as_often_as_its_schedule_says(schedule, shares):
    names = "guide_shift", "guide_adaptation", "guide_end"
    config = replace(GUIDED, **dict(zip(names, schedule, strict=True)))
    method = Trainer(config).method
    for progress, share in shares.items():
        assert guide_share(config, progress) == pytest.approx(share)
        draws = [method.actor(progress) is method.guide.network for _ in range(1000)]
        assert np.mean(draws) == pytest.approx(share, abs=0.05)


def test_both_agents_ratios_are_over_the_probability_of_the_one_that_acted():
    trainer = Trainer(replace(GUIDED, epochs=1))
    main, guide = trainer.network, trainer.method.guide.network
    guide.actor.bias.data[16] = 3.0
    turns = iter([guide, main] * 4)
    rollout = rollout_of(trainer, lambda: next(turns))
    of_main, of_guide = (
        one.distribution_and_values(rollout.inputs)[0].log_prob(rollout.actions).detach()
        for one in (main, guide)
    )
    acted = torch.where(torch.arange(32) // 4 % 2 == 0, of_guide, of_main)
    metrics = trainer.method.learn(rollout, 0.0)
    for name, own in (("last_kl", of_main), ("guide/last_kl", of_guide)):
        assert abs(metrics[name]) > 0.1
        assert metrics[name] == pytest.approx((acted - own).mean().item(), abs=1e-5)


@pytest.mark.parametrize("positive_learning", [False, True])
def test_each_agent_learns_from_its_own_reward_and_with_plo_only_if_it_has_any(positive_learning):
    trainer = Trainer(replace(GUIDED, positive_learning=positive_learning, masks="none"))
    networks = trainer.network, trainer.method.guide.network
    before = [weights(one) for one in networks]
    trainer.train_once()  # No game is won, but the guide is paid for each invalid order.
    changed = [
        not torch.equal(weights(one), old) for one, old in zip(networks, before, strict=True)
    ]
    assert changed == [not positive_learning, True]


def test_running_moments_equal_those_of_all_the_samples():
    samples, moments = torch.arange(60.0).view(20, 3).square(), RunningMoments((3,))
    for part in samples.split([3, 16, 1]):
        moments.add(part)
    torch.testing.assert_close(moments.mean, samples.mean(0), rtol=1e-3, atol=0)
    torch.testing.assert_close(moments.variance, samples.var(0, correction=0), rtol=1e-3, atol=0)


def test_curiosity_fades_for_the_states_that_it_has_seen():
    trainer = Trainer(replace(CURIOUS, game="crates", learning_rate=0.01, epochs=8))
    distillation, target = trainer.method.distillation, weights(trainer.method.distillation.target)
    rollout = rollout_of(trainer, lambda: trainer.network)
    for _ in range(8):
        trainer.method.learn(rollout, 0.0)
    seen = rollout.inputs.features[4:]
    assert distillation(seen).mean() * 10 < distillation(seen.flip(2)).mean()
    assert torch.equal(weights(distillation.target), target)


def test_curiosity_alone_moves_the_policy_and_runs_on_across_endings():
    trainer = Trainer(replace(CURIOUS, max_steps=3))
    rollout = rollout_of(trainer, lambda: trainer.network)
    rollout = replace(rollout, values=rollout.values * 0, terminated=rollout.truncated)
    trainer.method.novelty = lambda reached, played: torch.eye(8)[4, :, None].expand(8, 4)
    trainer.method.main.update = lambda rollout, *given: {"given": given}
    estimates, targets, _ = trainer.method.learn(rollout, 0.0)["given"]
    carried = 0.99 * CURIOUS.gae_lambda  # Step 2 ends an episode, and step 3 takes no time.
    intrinsic = [carried**3, carried**2, carried, 1, 1, 0, 0, 0]
    assert targets[:, 0, 1].tolist() == pytest.approx(intrinsic)
    assert not targets[..., 0].any()
    torch.testing.assert_close(estimates, 0.5 * targets[..., 1])


@pytest.mark.parametrize(
    "config",
    [GUIDED, CURIOUS, replace(MINING, network="mining", masks="naive"), UAS, GRIDNET],
    ids=["guidance", "curiosity", "naive", "uas", "gridnet"],
)
def test_a_seed_repeats_each_method_and_a_checkpoint_holds_all_of_it(config, tmp_path):
    def tensors(trainer):
        saved = trainer.checkpoint()
        return {**saved.network.state_dict(), **saved.optimizer, **saved.helpers}

    first, second, other = (Trainer(replace(config, seed=seed)) for seed in (1, 1, 2))
    for trainer in (first, second, other) * 2:
        trainer.train_once()
    torch.testing.assert_close(tensors(first), tensors(second), rtol=0, atol=0)
    assert not torch.equal(weights(first.network), weights(other.network))
    first.checkpoint().save(tmp_path / "file")
    resumed = Trainer(config, load_checkpoint(tmp_path / "file"))
    torch.testing.assert_close(tensors(resumed), tensors(first), rtol=0, atol=0)
    assert resumed.train_once()["updates"] == 3


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (replace(MINING, task="Minig4x4"), "Did you mean 'Mining4x4'"),
        (replace(MINING, task="FullGameGridNet"), "unknown task"),
        (replace(MINING, masks="partial"), "use full, naive or none"),
        (replace(MINING, masks="some"), "unknown mask transform"),
        (replace(MINING, guide_reward_weight=(1, 2)), "Give 8"),
        (replace(MINING, network="pooled"), "Choose from: small"),
        (replace(MINING, window=2), "keyword argument 'window'"),
        (replace(GRIDNET, network="small", map=("microrts-map 1\nW.w",)), "too small"),
        (replace(GRIDNET, warmup_map=("basesWorkers4x4",)), "one map size"),
    ],
)
def test_settings_that_do_not_fit_are_refused(config, message):
    with pytest.raises(Error, match=message):
        Trainer(config)
