"""Proximal policy optimisation (Schulman et al. 2017) with invalid-action masks."""

from dataclasses import dataclass

import torch
from torch import Tensor

from gridarena_agents._config import Training
from gridarena_agents._inputs import Inputs
from gridarena_agents._networks import Network
from gridarena_agents._rollout import Rollout


@dataclass(frozen=True)
class Minibatch:
    inputs: Inputs
    actions: Tensor  # [actors, components]
    log_probs: Tensor  # [actors]
    advantages: Tensor  # [states]
    value_targets: Tensor  # [states]


def advantages(rollout: Rollout, discount: float, gae_lambda: float) -> Tensor:
    """Generalised advantage estimates, [steps, slots], with both factors applied once a tick.

    The state after an ending is the episode's last, so a time limit bootstraps from its value.
    """
    discounts = discount**rollout.elapsed_ticks * ~rollout.terminated
    errors = rollout.rewards + discounts * rollout.values[1:] - rollout.values[:-1]
    carried = discounts * gae_lambda**rollout.elapsed_ticks * ~rollout.truncated
    estimates = errors.clone()
    for step in reversed(range(len(errors) - 1)):
        estimates[step] += carried[step] * estimates[step + 1]
    return estimates


def ppo_loss(
    network: Network, batch: Minibatch, config: Training, entropy_weight: float
) -> tuple[Tensor, dict[str, Tensor]]:
    """Each unit has a ratio of its own, clipped on its own, and shares its state's advantage."""
    distribution, values = network(batch.inputs)
    acted = batch.inputs.masks[:, 0]
    weights = acted / acted.sum().clamp(min=1)
    centred = batch.advantages - batch.advantages.mean()
    advantage = (centred / (centred.square().mean().sqrt() + 1e-8))[batch.inputs.states]

    log_ratio = distribution.log_prob(batch.actions) - batch.log_probs
    ratio = log_ratio.exp()
    clipped = ratio.clamp(1 - config.clip, 1 + config.clip)
    policy_loss = -torch.minimum(ratio * advantage, clipped * advantage) @ weights
    value_loss = 0.5 * (values - batch.value_targets).square().mean()
    entropy = distribution.entropy() @ weights
    loss = policy_loss + config.value_weight * value_loss - entropy_weight * entropy
    # Statistics stay tensors: reading one would stall a GPU on every minibatch.
    with torch.no_grad():
        return loss, {
            "policy_loss": policy_loss.detach(),
            "value_loss": value_loss.detach(),
            "entropy": entropy.detach(),
            "approx_kl": (ratio - 1 - log_ratio) @ weights,
            "clip_fraction": (ratio != clipped).float() @ weights,
        }


def update(
    network: Network,
    optimizer: torch.optim.Optimizer,
    rollout: Rollout,
    config: Training,
    progress: float,
    generator: torch.Generator,
) -> dict[str, float]:
    """Learn from one rollout, at a point from 0 to 1 of the schedules. Returns mean statistics."""
    decay = 1 - progress * (1 - config.final_fraction)
    for group in optimizer.param_groups:
        group["lr"] = config.learning_rate * decay
    estimates = advantages(rollout, config.discount, config.gae_lambda).flatten()
    targets = estimates + rollout.values[:-1].flatten()
    played = rollout.played.flatten().nonzero().squeeze(1)

    history = []
    for _ in range(config.epochs):
        shuffled = played[torch.randperm(len(played), generator=generator, device=played.device)]
        for states in shuffled.tensor_split(max(1, round(len(played) / config.minibatch_steps))):
            inputs, actors = rollout.inputs.select(states)
            actions, log_probs = rollout.actions[actors], rollout.log_probs[actors]
            batch = Minibatch(inputs, actions, log_probs, estimates[states], targets[states])
            loss, statistics = ppo_loss(network, batch, config, config.entropy_weight * decay)
            optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), config.max_grad_norm, foreach=True)
            optimizer.step()
            history.append(statistics)
    means = {key: torch.stack([one[key] for one in history]).mean().item() for key in history[0]}
    return {**means, "learning_rate": config.learning_rate * decay}
