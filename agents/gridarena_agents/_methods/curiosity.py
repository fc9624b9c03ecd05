"""Random network distillation (Burda et al. 2018), as the Griddly paper uses it.

A predictor learns to imitate a fixed random network. Its error is large in states that it has
seldom seen, and is paid as a second reward, which has a value head of its own.
"""

import math
from dataclasses import replace
from itertools import chain

import torch
from torch import Tensor, nn

from gridarena._base.errors import InputError
from gridarena_agents._config.parts import register
from gridarena_agents._learning import ppo
from gridarena_agents._learning.rollout import Rollout
from gridarena_agents._methods.base import Method, MethodSetup
from gridarena_agents._networks.base import NetworkSpec, head
from gridarena_agents._networks.grid import PooledTrunk
from gridarena_agents._networks.inputs import Inputs
from gridarena_agents._networks.moments import RunningMoments

_DISCOUNT = 0.99
_SHARE_TRAINED_ON = 0.25


class Distillation(nn.Module):
    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__()
        self.target = _embedding(spec).requires_grad_(False)
        self.predictor = _embedding(spec)
        self.observations = RunningMoments(spec.shape)
        self.returns = RunningMoments(())

    def forward(self, observations: Tensor) -> Tensor:
        """The squared errors, [states, outputs]."""
        planes = self.observations.standardized(observations, limit=5)
        errors: Tensor = self.predictor(planes) - self.target(planes)
        return errors.square()


@register("curiosity")
class Curiosity(Method):
    def __init__(self, setup: MethodSetup) -> None:
        super().__init__(setup)
        config, network, spec = self.config, self.network, self.network.spec
        if not config.curiosity:
            raise InputError("The method 'curiosity' needs a weight. Set curiosity, say to 0.5.")
        if network.per_actor:
            spec = replace(spec, shape=(spec.features,))
        elif getattr(config, "warmup_map", ()):
            raise InputError(
                "With a network that reads whole maps, curiosity needs every map to have the "
                "same size. Leave out warmup_map."
            )
        self.distillation = Distillation(spec).to(network.scale.device)
        self._optimizer = ppo.new_optimizer(self.distillation.predictor, config)
        self.helpers["distillation"] = self.distillation, self._optimizer
        self._running_returns = torch.zeros(config.slots, device=network.scale.device)

    def learn(self, rollout: Rollout, progress: float) -> dict[str, float]:
        config, slots = self.config, rollout.played.shape[1]
        reached = torch.cat([_by_state(rollout.inputs)[slots:], _by_state(rollout.last_inputs)])
        novelty = self.novelty(reached, rollout.played)
        extrinsic = replace(rollout, values=rollout.values[..., 0])
        # The intrinsic return runs on across the ends of episodes, so that dying is not feared.
        never = torch.zeros_like(rollout.played)
        intrinsic = replace(
            rollout,
            rewards=novelty,
            values=rollout.values[..., 1],
            terminated=never,
            truncated=never,
        )
        estimates = torch.stack(
            [
                ppo.advantages(extrinsic, config.discount, config.gae_lambda),
                ppo.advantages(intrinsic, _DISCOUNT, config.gae_lambda),
            ],
            dim=-1,
        )
        combined = estimates[..., 0] + config.curiosity * estimates[..., 1]
        metrics = self.main.update(rollout, combined, estimates + rollout.values[:-1], progress)
        self._distil(reached, progress)
        return metrics | {"novelty": novelty.mean().item()}

    @torch.no_grad()
    def novelty(self, reached: Tensor, played: Tensor) -> Tensor:
        """The intrinsic rewards, in units of the deviation of their discounted sum."""
        self.distillation.observations.add(reached)
        rewards: Tensor = 0.5 * self.distillation(reached).sum(1).view(played.shape) * played
        sums = []
        for step in rewards:
            self._running_returns = _DISCOUNT * self._running_returns + step
            sums.append(self._running_returns)
        self.distillation.returns.add(torch.cat(sums))
        return rewards * (self.distillation.returns.variance + 1e-8).rsqrt()

    def _distil(self, reached: Tensor, progress: float) -> None:
        ppo.set_learning_rate(self._optimizer, self.config, progress)
        everything = torch.arange(len(reached), device=reached.device)
        for states in chain.from_iterable(ppo.epochs(everything, self.config, self.generator)):
            chosen = reached[states[: math.ceil(_SHARE_TRAINED_ON * len(states))]]
            loss = self.distillation(chosen).mean()
            ppo.descend(self._optimizer, loss, self.config)


def _by_state(inputs: Inputs) -> Tensor:
    return inputs.mean_over_actors(inputs.features) if inputs.per_actor else inputs.features


def _embedding(spec: NetworkSpec) -> nn.Module:
    if spec.name == "pooled":
        return PooledTrunk(spec)
    size, width = math.prod(spec.shape), spec.width
    return nn.Sequential(nn.Flatten(), head(size, width, width, gain=2**0.5))
