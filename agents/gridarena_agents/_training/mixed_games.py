"""Several µRTS environments as one, since each has only one unit table and one list of maps."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from gymnasium.vector import VectorEnv
from gymnasium.vector.utils import batch_space

from gridarena._core.batch import Array


class MixedGames(VectorEnv[Array, Array, Array]):
    """Their slots lie end to end. They must have the same spaces, and the same rewards."""

    def __init__(self, parts: Sequence[Any]) -> None:
        self._parts, first = parts, parts[0]
        *self._starts, self.num_envs = accumulate((one.num_envs for one in parts), initial=0)
        self.metadata = first.metadata
        self.single_observation_space = first.single_observation_space
        self.single_action_space = first.single_action_space
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.feature_names, self.reward_parts = first.feature_names, first.reward_parts

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        seeds = [None if seed is None else seed + start for start in self._starts]
        parts = zip(self._parts, seeds, strict=True)
        return _joined([one.reset(seed=own, options=options) for one, own in parts])

    def step(self, actions: Array) -> Any:
        parts = zip(self._parts, np.split(actions, self._starts[1:]), strict=True)
        return _joined([one.step(own) for one, own in parts])

    def teacher_actions(self) -> Array:
        return np.concatenate([one.teacher_actions() for one in self._parts])

    @property
    def game_states(self) -> list[Any]:
        return [state for one in self._parts for state in one.game_states]

    @property
    def reward_weight(self) -> Any:
        return self._parts[0].reward_weight

    @reward_weight.setter
    def reward_weight(self, weights: Any) -> None:
        for one in self._parts:
            one.reward_weight = weights

    @property
    def material_weight(self) -> Any:
        return self._parts[0].material_weight

    @material_weight.setter
    def material_weight(self, weight: float) -> None:
        for one in self._parts:
            one.material_weight = weight

    def limit_threads(self, count: int | None) -> None:
        for one in self._parts:
            one.limit_threads(count)

    def close_extras(self, **options: Any) -> None:
        for one in self._parts:
            one.close()


def _joined(results: Sequence[tuple[Any, ...]]) -> tuple[Any, ...]:
    *columns, infos = zip(*results, strict=True)
    info = {key: np.concatenate([one[key] for one in infos]) for key in infos[0]}
    return *map(np.concatenate, columns), info
