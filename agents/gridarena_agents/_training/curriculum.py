"""The games of a run: which are played at each point, against whom, and how they have gone."""

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import replace
from statistics import fmean
from typing import Any

import gymnasium as gym
import numpy as np
import torch

import griddly_lite  # noqa: F401 (these two register the environments)
import gym_microrts  # noqa: F401
from gridarena_agents._config import PAST, SELF, MicroRTSConfig, TrainConfig
from gridarena_agents._learning.episodes import Episode, episode_metrics
from gridarena_agents._learning.rollout import Collector, Rollout
from gridarena_agents._networks import Network
from gridarena_agents._parallel import distributed
from gridarena_agents._training.opponents import PastSelves, redealt


class Curriculum:
    def __init__(
        self,
        config: TrainConfig,
        network: Network,
        steps: int,
        seed: int,
        generator: torch.Generator,
    ) -> None:
        self.past = None
        if isinstance(config, MicroRTSConfig) and PAST in config.opponent:
            self.past = PastSelves(network, config, generator)
        self._config = config
        self._generator = generator
        # The ranks play different games.
        self._seed = seed + distributed.index() * config.slots
        self._steps = steps
        self._recent: dict[str, deque[Episode]] = defaultdict(
            lambda: deque(maxlen=config.recent_episodes)
        )
        self._stage = config.stage(steps)
        self._begin(self._stage)

    def prepare(self, steps: int, progress: float) -> None:
        """For the rollout after so many steps, at a point from 0 to 1 of the schedules."""
        config, before, self._steps = self._config, self._steps, steps
        if (stage := config.stage(steps)) != self._stage:
            self._stage = stage
            self._recent.clear()
            self._replace(stage)
        elif isinstance(stage, MicroRTSConfig) and stage.redeals_between(before, steps):
            win_rates = {
                name: fmean(episode.totals["win_rate"] for episode in episodes)
                for name, episodes in self._recent.items()
            }
            random = np.random.default_rng(self._seed)
            dealt = redealt(self._opponents, stage.opponent, win_rates, random)
            self._replace(replace(stage, opponent=dealt))
        if isinstance(config, MicroRTSConfig):
            self._envs.reward_weight, self._envs.material_weight = config.weights_at(progress)
        if self.past:
            self.past.add_if_due(before, steps)

    def play(
        self, actor: Callable[[], Network], teacher_share: float | None
    ) -> tuple[Rollout, int]:
        """A rollout, and the ticks that it took."""
        collector, before = self._collector, self._collector.ticks
        rollout, episodes = collector.collect(actor, self._config.rollout_steps, teacher_share)
        for episode in episodes:
            self._recent[self._opponents[episode.slot]].append(episode)
        return rollout, collector.ticks - before

    def metrics(self) -> dict[str, float]:
        return episode_metrics(self._recent)

    def close(self) -> None:
        self._envs.close()

    def _replace(self, stage: TrainConfig) -> None:
        self.close()
        self._seed += distributed.count() * stage.slots
        self._begin(stage)

    def _begin(self, stage: TrainConfig) -> None:
        self._envs = make_envs(stage, self.past)
        self._collector = Collector(self._envs, stage, self._seed, self._generator)
        self._opponents = opponents_by_slot(self._envs, stage)


def make_envs(config: TrainConfig, past: PastSelves | None = None) -> Any:
    options = config.env_kwargs()
    if isinstance(config, MicroRTSConfig):
        options["teacher"] = config.teacher
        # Without a pool the games are only made to check the settings, and any bot will do.
        stand_in = past or "passiveAI"
        options["opponent"] = [stand_in if one == PAST else one for one in config.opponent]
    threads = config.thread_count if distributed.count() > 1 else config.threads
    return gym.make_vec(config.env_id, config.slots, threads=threads, copy=False, **options)


def opponents_by_slot(envs: Any, config: TrainConfig) -> list[str]:
    if hasattr(envs, "opponents"):
        return [PAST if callable(one) else one for one in envs.opponents]
    names = getattr(config, "opponent", ()) or (SELF,)
    return [names[slot % len(names)] for slot in range(envs.num_envs)]
