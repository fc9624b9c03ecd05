"""Behaviour cloning of a player, and then PPO.

The teacher labels the states as they are played. It plays all the games at first, and none from
half way through the cloning, so that the pupil learns to recover from its own mistakes (DAgger;
Ross et al. 2011). The value is fitted alongside, and so PPO starts with a critic that fits. With
`teacher_weight`, PPO goes on imitating a little (kickstarting; Schmitt et al. 2018).
"""

from dataclasses import replace

import torch
from torch import Tensor

from gridarena._base.errors import InputError
from gridarena_agents._config.parts import register
from gridarena_agents._learning import ppo
from gridarena_agents._learning.rollout import NO_ADVICE, Rollout, Teaching
from gridarena_agents._methods.base import Method, MethodSetup
from gridarena_agents._networks.base import Network
from gridarena_agents._networks.inputs import Inputs
from gridarena_agents._parallel import distributed

# Asking marshal on every step would take over a quarter of the time spent playing.
_REMINDER_PERIOD = 8


def cloning_loss(
    network: Network, inputs: Inputs, labels: Tensor, value_targets: Tensor, value_weight: float
) -> tuple[Tensor, dict[str, Tensor]]:
    """The components that an order does not use have no label, and are masked out."""
    masks = network.action_format.entries_read(inputs.masks, labels)
    distribution, values = network.distribution_and_values(replace(inputs, masks=masks))
    weights = ppo.shares_of_actors(inputs)
    surprise = -distribution.log_prob(labels) @ weights
    value_loss = 0.5 * distributed.share(len(values)) * (values - value_targets).square().mean()
    with torch.no_grad():
        agreement = (distribution.mode() == labels).all(1).float() @ weights
    statistics = {"cloning_loss": surprise, "value_loss": value_loss, "agreement": agreement}
    return surprise + value_weight * value_loss, {k: v.detach() for k, v in statistics.items()}


@register("cloning")
class Cloning(Method):
    def __init__(self, setup: MethodSetup) -> None:
        super().__init__(setup)
        if self.config.teacher is None:
            raise InputError("The method 'cloning' needs a teacher. Give one, such as marshal.")
        config = replace(self.config, learning_rate=self.config.cloning_rate)
        self._pupil = ppo.Learner(self.network, self._imitation_loss, config, self.generator)
        self._pupil.optimizer = self.main.optimizer
        self._cloning_end: float = config.cloning_share
        self._first_weight = self._weight = getattr(config, "teacher_weight", 0.0)

    def teaching(self, progress: float) -> Teaching | None:
        end = self._cloning_end
        if progress < end:
            return Teaching(max(0.0, 1 - 2 * progress / end))
        return Teaching(0.0, _REMINDER_PERIOD) if self._first_weight else None

    def learn(self, rollout: Rollout, progress: float) -> dict[str, float]:
        """Each phase has the whole of the schedules to itself."""
        end = self._cloning_end
        if progress < end:
            return self._pupil.learn(rollout, progress / end)
        progress = (progress - end) / (1 - end)
        self._weight = self._first_weight * ppo.falling(progress, self.config.final_fraction)
        return super().learn(rollout, progress)

    def loss(
        self, network: Network, batch: ppo.Minibatch, entropy_weight: float
    ) -> tuple[Tensor, dict[str, Tensor]]:
        if batch.advice is None:
            return super().loss(network, batch, entropy_weight)
        distribution, values = network.distribution_and_values(batch.inputs)
        loss, statistics = ppo.ppo_loss_of(distribution, values, batch, self.config, entropy_weight)
        advised = (batch.advice[:, :1] != NO_ADVICE) & batch.inputs.masks
        weights = ppo.shares_of_actors(replace(batch.inputs, masks=advised))
        surprise = -distribution.log_prob(batch.advice.clamp(min=0)) @ weights
        return loss + self._weight * surprise, statistics | {"cloning_loss": surprise.detach()}

    def _imitation_loss(
        self, network: Network, batch: ppo.Minibatch, entropy_weight: float
    ) -> tuple[Tensor, dict[str, Tensor]]:
        weight = self.config.value_weight
        assert batch.advice is not None
        return cloning_loss(network, batch.inputs, batch.advice, batch.value_targets, weight)
