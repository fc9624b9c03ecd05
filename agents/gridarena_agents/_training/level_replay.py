"""Prioritised level replay (Jiang, Grefenstette and Rocktäschel 2021).

A level's score is the mean size of the advantages in its last steps. Levels are replayed by the
rank of that score, mixed with how long ago they were played. The chance of trying a new level is
the fraction of the levels that are still unseen.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from gymnasium.vector import VectorWrapper

from gridarena._core.batch import Array
from gridarena_agents._config.training import TrainConfig
from gridarena_agents._learning.ppo import advantages
from gridarena_agents._learning.rollout import Rollout

# The paper's temperature is 0.1, for 64 games. That would give one level to nearly all of ours.
_TEMPERATURE = 1.0
_STALENESS = 0.3


class LevelReplay:
    def __init__(self, config: TrainConfig, seed: int) -> None:
        self._config = config
        self._random = np.random.default_rng(seed)
        levels = len(config.env_kwargs()["level"])
        self._scores, self._last_played = np.zeros(levels), np.full(levels, -1)
        self._rollouts = 0
        self._totals = np.cumsum(self.probabilities())
        self.played: list[Array] = []
        """For each step since the last rollout, each slot's level."""

    def wrap(self, envs: Any) -> Any:
        return _Replaying(envs, self)

    def score(self, rollout: Rollout) -> None:
        values = rollout.values if rollout.values.ndim == 2 else rollout.values[..., 0]
        own = replace(rollout, values=values)
        sizes = advantages(own, self._config.discount, self._config.gae_lambda).abs().cpu().numpy()
        played, count = rollout.played.cpu().numpy(), len(self._scores)
        levels, self.played = np.stack(self.played)[played], []
        steps = np.bincount(levels, minlength=count)
        seen = steps > 0
        self._scores[seen] = np.bincount(levels, sizes[played], count)[seen] / steps[seen]
        self._last_played[seen] = self._rollouts
        self._rollouts += 1
        self._totals = np.cumsum(self.probabilities())

    def probabilities(self) -> Array:
        seen = self._last_played >= 0
        chances = ~seen / len(seen)
        if seen.any():
            ranks = 1 + np.argsort(np.argsort(-self._scores[seen], kind="stable"))
            by_score, ages = ranks ** (-1 / _TEMPERATURE), self._rollouts - self._last_played[seen]
            mixed = (1 - _STALENESS) * by_score / by_score.sum() + _STALENESS * ages / ages.sum()
            chances[seen] = seen.mean() * mixed
        return np.asarray(chances)

    def draw(self, count: int) -> Array:
        return np.asarray(self._totals.searchsorted(self._random.random(count) * self._totals[-1]))


class _Replaying(VectorWrapper):
    def __init__(self, envs: Any, replay: LevelReplay) -> None:
        super().__init__(envs)
        self._replay = replay

    def step(self, actions: Any) -> Any:
        envs: Any = self.unwrapped
        envs.choose_levels(self._replay.draw(envs.num_games))
        *outcome, info = self.env.step(actions)
        self._replay.played.append(info["level"].copy())
        return *outcome, info
