"""Behaviour cloning of a bot, and then PPO.

The teacher labels the states as they are played. It plays all the games at first, and none from
half way through the cloning, so that the pupil learns to recover from its own mistakes (DAgger;
Ross et al. 2011). The value is fitted alongside, and so PPO starts with a critic that fits.
"""

from collections.abc import Callable
from dataclasses import replace

import torch
from torch import Tensor

from gridarena_agents._config import MicroRTSConfig
from gridarena_agents._learning import ppo
from gridarena_agents._learning.rollout import Rollout
from gridarena_agents._methods.plain import Method
from gridarena_agents._networks import Network
from gridarena_agents._networks.action_formats import Rows
from gridarena_agents._networks.inputs import Inputs
from gridarena_agents._parallel import distributed


def cloning_loss(
    network: Network, inputs: Inputs, labels: Tensor, value_targets: Tensor, value_weight: float
) -> tuple[Tensor, dict[str, Tensor]]:
    """The components that an order does not use have no label, and are masked out."""
    assert isinstance(network.controls, Rows)
    masks = inputs.masks & network.controls.entries_read(labels)
    distribution, values = network.distribution_and_values(replace(inputs, masks=masks))
    weights = ppo.shares_of_actors(inputs)
    surprise = -distribution.log_prob(labels) @ weights
    value_loss = 0.5 * distributed.share(len(values)) * (values - value_targets).square().mean()
    with torch.no_grad():
        agreement = (distribution.mode() == labels).all(1).float() @ weights
    statistics = {"cloning_loss": surprise, "value_loss": value_loss, "agreement": agreement}
    return surprise + value_weight * value_loss, {k: v.detach() for k, v in statistics.items()}


class Cloning(Method):
    def __init__(
        self, config: MicroRTSConfig, new_network: Callable[[], Network], generator: torch.Generator
    ) -> None:
        super().__init__(config, new_network, generator)
        self._config = replace(config, learning_rate=config.cloning_rate)
        self._end = config.cloning_share

    def teacher_share(self, progress: float) -> float | None:
        return max(0.0, 1 - 2 * progress / self._end) if progress < self._end else None

    def learn(self, rollout: Rollout, progress: float) -> dict[str, float]:
        """Each phase has the whole of the schedules to itself."""
        if progress >= self._end:
            return super().learn(rollout, (progress - self._end) / (1 - self._end))
        config, network, optimizer = self._config, self.main.network, self.main.optimizer
        rate = ppo.set_learning_rate(optimizer, config, progress / self._end)
        estimates = ppo.advantages(rollout, config.discount, config.gae_lambda)
        targets = (estimates + rollout.values[:-1]).flatten()
        history = []
        for states in ppo.minibatches(rollout.played_states(), config, self._generator):
            inputs, actors = rollout.inputs.select(states)
            loss, statistics = cloning_loss(
                network, inputs, rollout.actions[actors], targets[states], config.value_weight
            )
            ppo.descend(network, optimizer, loss, config)
            history.append(statistics)
        network.after_update(rollout.inputs)
        return ppo.mean_statistics(history) | {"learning_rate": rate}
