"""Plain PPO, which the other methods extend."""

from collections.abc import Callable

import torch
from torch import nn
from torch.optim import Optimizer

from gridarena_agents._config import GuidanceConfig, TrainConfig
from gridarena_agents._learning.ppo import Learner
from gridarena_agents._learning.rollout import Rollout
from gridarena_agents._networks import Network
from gridarena_agents._parallel import distributed


class Method:
    """`progress` is a point from 0 to 1 of the schedules."""

    def __init__(
        self, config: TrainConfig, new_network: Callable[[], Network], generator: torch.Generator
    ) -> None:
        self.main = Learner(new_network(), config, generator)
        """The agent that the run makes."""
        self.helpers: dict[str, tuple[nn.Module, Optimizer]] = {}
        """Whatever else a checkpoint must hold for training to go on."""
        self._generator = generator
        self._positive_learning = isinstance(config, GuidanceConfig) and config.positive_learning

    def actor(self, progress: float) -> Network:
        return self.main.network

    def teacher_share(self, progress: float) -> float | None:
        """Of the slots, those that a teacher plays. None if no teacher is asked."""
        return None

    def learn(self, rollout: Rollout, progress: float) -> dict[str, float]:
        return self.teach(self.main, rollout, progress)

    def teach(self, learner: Learner, rollout: Rollout, progress: float) -> dict[str, float]:
        """With positive learning optimisation, a rollout without reward teaches nothing."""
        if self._positive_learning and distributed.mean(rollout.rewards.sum()) == 0:
            return {}
        return learner.learn(rollout, progress)
