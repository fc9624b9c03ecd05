"""An update of each paper's learner, beside a plain dense one that reads the same games."""

import copy
from dataclasses import replace

import gymnasium as gym
import numpy as np
import pytest
import torch
from torch import nn
from torch.distributions import Categorical

from gridarena import Error
from gridarena_agents._config.recipes import load_recipe
from gridarena_agents._training.environments import Games
from gridarena_agents._training.trainer import Trainer
from learners import collector_of, weights
from scenarios import drawn

ORDER = (6, 4, 4, 4, 4, 7, 49)
# One blow wins, and the time is short, so a rollout has both kinds of ending.
SKIRMISH = str(drawn("\n".join(["$W.B....", "........", "..Ww....", *["........"] * 5])))
SMALL = {"num_envs": 6, "rollout_steps": 24, "width": 16, "threads": 1, "seed": 1}
SMALL |= {"epochs": 4, "minibatch_steps": 10**6, "learning_rate": 3e-3, "opponent": ("passiveAI",)}


class Taped(gym.vector.VectorWrapper):
    """Keeps all that passes between the trainer and the games."""

    def reset(self, **arguments):
        observations, info = self.env.reset(**arguments)
        self.rows = [copy.deepcopy(info | {"planes": observations})]
        return observations, info

    def step(self, actions):
        observations, reward, won, timed_out, info = outcome = self.env.step(actions)
        after = {"action": actions, "reward": reward, "won": won, "timed_out": timed_out}
        self.rows.append(copy.deepcopy(info | after | {"planes": observations}))
        return outcome

    def before(self, name):
        """[steps, slots, ...]"""
        return torch.from_numpy(np.stack([row[name] for row in self.rows[:-1]]))

    def after(self, name):
        return torch.from_numpy(np.stack([row[name] for row in self.rows[1:]]))


def taped_update(config):
    """The network before an update and after it, the games, and the update's metrics."""
    trainer, tape = Trainer(config), Taped(Games(config).envs)
    network = trainer.network
    before = copy.deepcopy(network).double()
    rollout, _ = collector_of(network, config, tape).collect(lambda: network, config.rollout_steps)
    return before, network, tape, trainer.method.learn(rollout, 0.0)


def planes_first(planes):
    return planes.flatten(0, 1).double().permute(0, 3, 1, 2)


def heads(logits, masks, actions, sizes):
    """Log-probabilities and entropies, with a last axis for the components."""
    parts = torch.where(masks.flatten(0, 1) != 0, logits, -1e8).split(sizes, -1)
    each = [Categorical(logits=part) for part in parts]
    chosen = actions.reshape(*logits.shape[:-1], -1).unbind(-1)
    log_probs = [one.log_prob(action) for one, action in zip(each, chosen, strict=True)]
    return torch.stack(log_probs, -1), torch.stack([one.entropy() for one in each], -1)


def targets(tape, values, next_values, ticks, discount, gae_lambda, ends_the_game):
    """For the steps that were played: their indices, advantages, values and returns."""
    ended, rewards = tape.after("won") | tape.after("timed_out"), tape.after("reward")
    values, next_values = values.view_as(rewards), next_values.view_as(rewards)
    estimates, later = torch.zeros_like(values), 0
    for t in reversed(range(len(rewards))):
        error = rewards[t] + discount ** ticks[t] * next_values[t] * ~ends_the_game[t] - values[t]
        later = estimates[t] = error + (discount * gae_lambda) ** ticks[t] * ~ended[t] * later
    played = ~torch.cat([torch.zeros_like(ended[:1]), ended[:-1]]).flatten()
    estimates, values = estimates.flatten()[played], values.flatten()[played]
    normalized = (estimates - estimates.mean()) / estimates.std(correction=0)
    return played, normalized, values, estimates + values


def surrogate(log_ratio, advantage, clip):
    ratio = log_ratio.exp()
    return torch.max(-advantage * ratio, -advantage * ratio.clamp(1 - clip, 1 + clip)).mean()


def value_loss(values, old, returns, clip):
    held_back = old + (values - old).clamp(-clip, clip)
    return 0.5 * torch.max((values - returns) ** 2, (held_back - returns) ** 2).mean()


def descend(optimizer, module, loss):
    optimizer.zero_grad()
    loss.backward()
    nn.utils.clip_grad_norm_(module.parameters(), 0.5)
    optimizer.step()


def gridnet(network, planes):
    """Logits for every cell, whether or not a unit stands there."""
    for stage, layer in enumerate(network.encoder):
        planes = nn.MaxPool2d(3, 2, 1)(layer(planes.relu() if stage else planes))
    values = network.critic[1](network.critic[0](planes.flatten(1)).relu())
    for stage, layer in enumerate(network.decoder):
        planes = layer(planes.relu() if stage else planes)
    return planes.permute(0, 2, 3, 1).flatten(1, 2), values[:, 0]


def simulation(network, planes):
    hidden = network.trunk(planes)
    return network.actor(hidden), network.critic(hidden)[:, 0]


@pytest.mark.parametrize(
    ("recipe", "changes", "forward"),
    [
        ("gridnet", {"max_steps": 14}, gridnet),
        ("gridnet", {"max_steps": 14, "skip_ticks": True, "wait_ticks": 3}, gridnet),
        ("uas", {"env_options": {"max_ticks": 9}, "network": "small"}, simulation),
    ],
    ids=["gridnet", "gridnet that skips ticks", "uas"],
)
def test_an_update_is_that_of_a_dense_ppo(recipe, changes, forward):
    config = replace(load_recipe(recipe), map=(SKIRMISH,), **SMALL, **changes)
    dense, trained, tape, metrics = taped_update(config)
    actions, masks, sizes = tape.after("action"), tape.before("action_mask"), ORDER
    if recipe == "uas":
        cells = actions[:, :, :1, None].expand(-1, -1, 1, 78)
        of_unit = tape.before("unit_masks").gather(2, cells)[:, :, 0]
        masks, sizes = torch.cat([masks[:, :, :64], of_unit], 2), (64, *ORDER)

    def outputs():
        logits, values = forward(dense, planes_first(tape.before("planes")))
        return *(one.flatten(1).sum(1) for one in heads(logits, masks, actions, sizes)), values

    with torch.no_grad():
        old_log_probs, _, values = outputs()
        next_values = forward(dense, planes_first(tape.after("planes")))[1]
    ticks = tape.after("elapsed_ticks").double()
    played, advantage, old_values, returns = targets(
        tape, values, next_values, ticks, 0.99, 0.95, tape.after("won")
    )
    start, optimizer = weights(dense), torch.optim.Adam(dense.parameters(), 3e-3, eps=1e-5)
    for _ in range(4):
        log_probs, entropies, values = outputs()
        loss = surrogate((log_probs - old_log_probs)[played], advantage, 0.1)
        loss += 0.5 * value_loss(values[played], old_values, returns, 0.1)
        descend(optimizer, dense, loss - 0.01 * entropies[played].mean())

    assert tape.after("won").any()
    assert tape.after("timed_out").any()
    assert metrics["clip_fraction"] > 0
    assert_same_change(start, dense, trained)


def assert_same_change(start, dense, trained):
    difference = weights(trained) - weights(dense)
    assert difference.norm() < 1e-3 * (weights(dense) - start).norm()


def test_the_masking_papers_method_makes_its_authors_update():
    changes = {"task": "Mining4x4", "method": "masking-paper", "max_steps": 10, "value_weight": 1}
    changes |= {"reward_weight": (9,) * 8, "clip": 0.05}
    config = replace(load_recipe("masking"), **SMALL, **changes)
    dense, trained, tape, metrics = taped_update(config)
    assert dense.actor[-1].bias.any()  # An orthogonal start has none.

    def outputs():
        planes = planes_first(tape.before("planes"))
        masks, sizes = tape.before("action_mask"), (16, *ORDER[:-1], 16)
        log_probs, _ = heads(dense.actor(planes), masks, tape.after("action"), sizes)
        return log_probs, dense.critic(planes)[:, 0]

    with torch.no_grad():
        old_log_probs, values = outputs()
        next_values = dense.critic(planes_first(tape.after("planes")))
    played, advantage, old_values, returns = targets(
        tape, values, next_values, [1] * 24, 0.99, 0.97, tape.after("timed_out")
    )
    start = weights(dense)
    of_actor, of_critic = (
        torch.optim.Adam(one.parameters(), 3e-3, eps=1e-5) for one in (dense.actor, dense.critic)
    )
    for _ in range(4):
        log_probs, values = outputs()
        loss = surrogate((log_probs - old_log_probs)[played], advantage[:, None], 0.05)
        descend(of_actor, dense.actor, loss + 0.01 * (-log_probs.exp() * log_probs)[played].mean())
        descend(of_critic, dense.critic, value_loss(values[played], old_values, returns, 0.05))

    assert tape.after("reward").any()
    assert metrics["clip_fraction"] > 0
    assert_same_change(start, dense, trained)


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"network": "small"}, "separate networks"), ({"curiosity": 1}, "played alone")],
)
def test_the_masking_papers_method_refuses_what_it_would_get_wrong(changes, message):
    with pytest.raises(Error, match=message):
        Trainer(replace(load_recipe("masking"), method="masking-paper", **SMALL, **changes))
