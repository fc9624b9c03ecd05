"""The methods. Each decides who acts and what is learned from; all learn with the one PPO."""

from collections.abc import Callable

import torch

from gridarena_agents._config import GridConfig, GuidanceConfig, MicroRTSConfig, TrainConfig
from gridarena_agents._methods.cloning import Cloning
from gridarena_agents._methods.curiosity import Curiosity
from gridarena_agents._methods.guidance import Guidance
from gridarena_agents._methods.plain import Method
from gridarena_agents._networks import Network

__all__ = ["Method", "new_method"]


def new_method(
    config: TrainConfig, new_network: Callable[[], Network], generator: torch.Generator
) -> Method:
    if isinstance(config, MicroRTSConfig) and config.teacher is not None:
        return Cloning(config, new_network, generator)
    if isinstance(config, GuidanceConfig) and config.guide_reward_weight:
        return Guidance(config, new_network, generator)
    if isinstance(config, GridConfig) and config.curiosity:
        return Curiosity(config, new_network, generator)
    return Method(config, new_network, generator)
