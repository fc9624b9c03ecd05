"""Proximal policy optimisation (Schulman et al. 2017) with invalid-action masks."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from gridarena_agents._config.training import TrainConfig
from gridarena_agents._learning.rollout import Rollout
from gridarena_agents._networks.base import Network
from gridarena_agents._networks.distribution import MaskedCategoricals
from gridarena_agents._networks.inputs import Inputs
from gridarena_agents._parallel import distributed

_LARGEST_LOG_RATIO = 20.0


@dataclass(frozen=True)
class Minibatch:
    """Some states of a rollout, with what PPO needs to compute their loss."""

    inputs: Inputs
    """The states, as the network reads them."""
    actions: Tensor
    """The actions that were taken: [actors, components]."""
    log_probs: Tensor
    """Their log-probabilities under the network that acted: [actors]."""
    advantages: Tensor
    """The advantage estimates, not yet normalized: [states]."""
    values: Tensor
    """The values under the network that acted: [states], or [states, heads]."""
    value_targets: Tensor
    """What the values should learn to be, in the same shape."""
    states: Tensor | None = None
    """The states' indices in the rollout: [states]."""
    advice: Tensor | None = None
    """The teacher's actions, as in `Rollout.advice`."""


Loss: TypeAlias = Callable[[Network, Minibatch, float], tuple[Tensor, dict[str, Tensor]]]


def advantages(rollout: Rollout, discount: float, gae_lambda: float) -> Tensor:
    """Return a rollout's generalised advantage estimates, [steps, slots].

    The discount and lambda are raised to the power of each step's duration. An episode that runs
    out of time bootstraps from the value of its last state.
    """
    discounts = discount**rollout.durations * ~rollout.terminated
    errors = rollout.rewards + discounts * rollout.values[1:] - rollout.values[:-1]
    carried = discounts * gae_lambda**rollout.durations * ~rollout.truncated
    estimates = errors.clone()
    by_step = estimates.unbind()
    for step, factor in reversed(list(enumerate(carried[:-1].unbind()))):
        by_step[step].add_(factor * by_step[step + 1])
    return estimates


def ppo_loss(
    network: Network, batch: Minibatch, config: TrainConfig, entropy_weight: float
) -> tuple[Tensor, dict[str, Tensor]]:
    """Over several ranks, the mean of their losses is the loss of all their minibatches as one."""
    return ppo_loss_of(
        *network.distribution_and_values(batch.inputs), batch, config, entropy_weight
    )


def ppo_loss_of(
    distribution: MaskedCategoricals,
    values: Tensor,
    batch: Minibatch,
    config: TrainConfig,
    entropy_weight: float,
) -> tuple[Tensor, dict[str, Tensor]]:
    log_ratio = distribution.log_prob(batch.actions) - batch.log_probs
    entropies = distribution.entropy()
    advantage = batch.advantages
    share = distributed.share(len(advantage))
    if config.normalize_advantages:
        centred = advantage - distributed.mean(share * advantage.mean())
        advantage = centred / (distributed.mean(share * centred.square().mean()).sqrt() + 1e-8)
    if config.ratio_per == "unit":
        # Each unit's ratio is clipped on its own, and shares its state's advantage.
        weights = shares_of_actors(batch.inputs)
        if not batch.inputs.one_actor_each:
            advantage = advantage.index_select(0, batch.inputs.states)
    else:
        weights = torch.full_like(advantage, share / len(advantage))
        log_ratio = batch.inputs.sum_over_actors(log_ratio)
        entropies = batch.inputs.sum_over_actors(entropies)

    # A ratio over thousands of components can overflow.
    ratio = log_ratio.clamp(max=_LARGEST_LOG_RATIO).exp()
    clipped = ratio.clamp(1 - config.clip, 1 + config.clip)
    policy_loss = -torch.minimum(ratio * advantage, clipped * advantage) @ weights
    value_loss = 0.5 * share * value_errors(values, batch, config).mean(0).sum()
    entropy = entropies @ weights
    loss = policy_loss + config.value_weight * value_loss - entropy_weight * entropy
    # Statistics stay tensors: reading one would stall a GPU on every minibatch.
    with torch.no_grad():
        return loss, {
            "policy_loss": policy_loss.detach(),
            "value_loss": value_loss.detach(),
            "entropy": entropy.detach(),
            "approx_kl": (ratio - 1 - log_ratio) @ weights,
            "last_kl": -log_ratio @ weights,
            "clip_fraction": (ratio != clipped).float() @ weights,
        }


def value_errors(values: Tensor, batch: Minibatch, config: TrainConfig) -> Tensor:
    """Squared. With `clip_value`, moving far from the old value does not lower them."""
    errors = (values - batch.value_targets).square()
    if config.clip_value:
        held_back = batch.values + (values - batch.values).clamp(-config.clip, config.clip)
        errors = torch.maximum(errors, (held_back - batch.value_targets).square())
    return errors


def shares_of_actors(inputs: Inputs) -> Tensor:
    """The weights of a mean over the units that act, on all ranks."""
    acted = inputs.masks.view(torch.uint8).amax(1)  # Several times faster than `any`.
    return acted / distributed.mean(acted.sum()).clamp(min=1 / distributed.count())


class Learner:
    """A network with its optimiser and its loss. `Method.new_learner` makes one."""

    def __init__(
        self, network: Network, loss: Loss, config: TrainConfig, generator: torch.Generator
    ) -> None:
        self.network = network
        """The network that it trains."""
        self.optimizer = new_optimizer(network, config)
        """The network's optimiser."""
        self._loss = loss
        self._config = config
        self._generator = generator

    def learn(self, rollout: Rollout, progress: float) -> dict[str, float]:
        """Estimate the advantages from a rollout's rewards and values, and `update` with them."""
        estimates = advantages(rollout, self._config.discount, self._config.gae_lambda)
        return self.update(rollout, estimates, estimates + rollout.values[:-1], progress)

    def update(
        self, rollout: Rollout, estimates: Tensor, value_targets: Tensor, progress: float
    ) -> dict[str, float]:
        """Run PPO's epochs over a rollout with these advantages and targets, each [steps, slots].

        Returns the means of the loss's statistics; `last_kl` is that of the last minibatch alone.
        """
        config = self._config
        rate = set_learning_rate(self.optimizer, config, progress)
        entropy_weight = config.entropy_weight * falling(progress, config.final_entropy_fraction)
        by_state = [one.flatten(0, 1) for one in (estimates, rollout.values[:-1], value_targets)]
        by_actor = rollout.actions, rollout.log_probs
        sequences = rollout.played.shape[1] if self.network.memory_size else 0

        history = []
        self.network.train()
        for groups in epochs(rollout.played_states(), config, self._generator, sequences):
            selected = rollout.inputs.select_each(groups)
            for states, (inputs, actors) in zip(groups, selected, strict=True):
                actions, log_probs = (one.index_select(0, actors) for one in by_actor)
                estimate, values, targets = (one.index_select(0, states) for one in by_state)
                advice = None if rollout.advice is None else rollout.advice.index_select(0, actors)
                batch = Minibatch(
                    inputs, actions, log_probs, estimate, values, targets, states, advice
                )
                loss, statistics = self._loss(self.network, batch, entropy_weight)
                descend(self.optimizer, loss, config)
                history.append(statistics)
        self.network.eval()
        self.network.after_update(rollout.inputs)
        metrics = mean_statistics(history) | {"learning_rate": rate}
        if "last_kl" in metrics:
            metrics["last_kl"] = mean_statistics(history[-1:])["last_kl"]
        return metrics


def mean_statistics(history: Sequence[Mapping[str, Tensor]]) -> dict[str, float]:
    """Over the ranks, and over the minibatches that report each."""
    names = list(dict.fromkeys(name for one in history for name in one))
    means = [torch.stack([one[name] for one in history if name in one]).mean() for name in names]
    return dict(
        zip(names, distributed.mean(torch.stack(means)).tolist() if means else (), strict=True)
    )


def epochs(
    states: Tensor, config: TrainConfig, generator: torch.Generator, sequences: int = 0
) -> Iterator[Sequence[Tensor]]:
    """For each epoch, shuffled minibatches of state indices.

    Given the number of slots as `sequences`, it keeps each slot's states together. Every rank
    yields the same number of minibatches, or their gradient exchanges would deadlock.
    """
    fewest = -distributed.largest(-len(states))
    parts = max(1, round(fewest / config.minibatch_steps))
    for _ in range(config.epochs):
        order = torch.randperm(sequences or len(states), generator=generator, device=states.device)
        if sequences:
            groups = (order % min(parts, sequences))[states % sequences]
            sizes = groups.bincount(minlength=min(parts, sequences)).tolist()
            yield states[groups.argsort(stable=True)].split(sizes)
        else:
            yield states[order].tensor_split(parts)


def new_optimizer(module: nn.Module, config: TrainConfig) -> Optimizer:
    if config.optimizer == "rmsprop":
        return torch.optim.RMSprop(module.parameters(), alpha=0.99, eps=1e-5)
    return torch.optim.Adam(module.parameters(), eps=1e-5, fused=True)


def set_learning_rate(optimizer: Optimizer, config: TrainConfig, progress: float) -> float:
    rate = config.learning_rate * falling(progress, config.final_fraction)
    for group in optimizer.param_groups:
        group["lr"] = rate
    return rate


def descend(optimizer: Optimizer, loss: Tensor, config: TrainConfig) -> None:
    parameters = [one for group in optimizer.param_groups for one in group["params"]]
    optimizer.zero_grad()
    loss.backward()
    distributed.average_gradients(parameters)
    nn.utils.clip_grad_norm_(parameters, config.max_grad_norm, foreach=True)
    optimizer.step()


def falling(progress: float, final_fraction: float) -> float:
    return 1 - progress * (1 - final_fraction)
