"""Action guidance (Huang and Ontañón 2020).

The main agent learns from the sparse reward and the guide from the shaped one, both from the whole
of the same rollout. The importance correction needs no code: the rollout holds the log-probability
under whichever agent acted, and that is the denominator of both agents' PPO ratios.
"""

from dataclasses import replace

import torch
from torch import Tensor

from gridarena._base.errors import InputError
from gridarena_agents._config.microrts import GuidanceConfig
from gridarena_agents._config.parts import register
from gridarena_agents._learning.rollout import Rollout
from gridarena_agents._methods.base import Method, MethodSetup
from gridarena_agents._networks.base import Network

_FIRST_SHARE = 0.95


def guide_share(config: GuidanceConfig, progress: float) -> float:
    """The paper's ε: the chance that the guide takes a step."""
    past_shift = progress - config.guide_shift
    if past_shift < 0:
        return _FIRST_SHARE
    if past_shift >= config.guide_adaptation:
        return config.guide_end
    return _FIRST_SHARE + past_shift / config.guide_adaptation * (config.guide_end - _FIRST_SHARE)


@register("guidance")
class Guidance(Method):
    def __init__(self, setup: MethodSetup) -> None:
        super().__init__(setup)
        if not setup.reward_parts:
            raise InputError(
                "Action guidance needs a reward in parts, which only µRTS has. Leave out "
                "guide_reward_weight."
            )
        if len(self.config.guide_reward_weight) != len(setup.reward_parts):
            raise InputError(
                f"guide_reward_weight has {len(self.config.guide_reward_weight)} numbers. Give "
                f"{len(setup.reward_parts)}: {', '.join(setup.reward_parts)}."
            )
        self.guide = self.new_learner(setup.new_network())
        self.helpers["guide"] = self.guide.network, self.guide.optimizer

    def actor(self, progress: float) -> Network:
        """One draw decides for all slots."""
        draw = torch.rand((), generator=self.generator, device=self.generator.device)
        return (self.guide if draw < guide_share(self.config, progress) else self.main).network

    def learn(self, rollout: Rollout, progress: float) -> dict[str, float]:
        parts = rollout.reward_parts
        assert parts is not None
        shaped = parts @ parts.new_tensor(self.config.guide_reward_weight)
        for_main = replace(rollout, values=self._values(self.main.network, rollout))
        metrics = self.teach(self.main, for_main, progress)
        # A guide that will never act again has nothing to learn for.
        if share := guide_share(self.config, progress):
            values = self._values(self.guide.network, rollout)
            of_guide = self.teach(
                self.guide, replace(rollout, rewards=shaped, values=values), progress
            )
            metrics |= {f"guide/{name}": value for name, value in of_guide.items()}
        return metrics | {"guide/share": share}

    @torch.no_grad()
    def _values(self, network: Network, rollout: Rollout) -> Tensor:
        # A minibatch at a time: a whole rollout's planes as floats would not fit in the cache.
        states = torch.arange(rollout.played.numel(), device=rollout.played.device)
        groups = rollout.inputs.select_each(states.split(self.config.minibatch_steps))
        parts = [network.outputs(inputs)[1] for inputs, _ in groups]
        return torch.cat([*parts, network.outputs(rollout.last_inputs)[1]]).view_as(rollout.values)
