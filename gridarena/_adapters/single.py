"""A batch of one slot as a `gymnasium.Env`."""

from abc import ABC, abstractmethod
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import ArrayLike

from gridarena._adapters.base import (
    VECTOR_OPTIONS,
    BatchAdapter,
    GameStates,
    ResetNeededError,
    changes_games,
)
from gridarena._adapters.forking import Games
from gridarena._base.errors import InputError, whole_number
from gridarena._core.batch import Array, Batch
from gridarena._core.recorder import Record


class SingleEnv(BatchAdapter, gym.Env[Array, ArrayLike], ABC):
    def __init__(
        self, *, render_mode: str | None = None, record: Record = None, **options: Any
    ) -> None:
        for name in ("num_envs", *VECTOR_OPTIONS):
            if name in options:
                raise InputError(f"{name} is an option of vector environments: use gym.make_vec.")
        batch = self._batch_of_one(options)
        super().__init__(batch, render_mode, record)
        self.observation_space = batch.observation_space
        self.action_space = batch.action_space

    @staticmethod
    @abstractmethod
    def _batch_of_one(options: dict[str, Any]) -> Batch: ...

    @property
    def game_state(self) -> Any:
        """The game as it stands, in readable form, as this player may see it."""
        with self._batch.lock:
            return GameStates(self)[0]

    @changes_games
    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        if seed is not None:
            seed = whole_number("seed", seed, 0)
        self._driver.reset(None, [seed], self._reset_options(options))
        super().reset(seed=seed)
        return self._observe()

    def step(self, action: ArrayLike) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        return self._alone(self._step, action)

    def _step(self, action: ArrayLike) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        batch = self._running_batch("step")
        if batch.terminated[0] or batch.truncated[0]:
            raise ResetNeededError(f"{batch.env_id}: the episode has ended. Call reset().")
        try:
            actions = np.asarray(action)[np.newaxis]
        except (TypeError, ValueError, RuntimeError) as error:
            raise InputError(f"{batch.env_id}: the action is not an array: {error}") from None
        self._driver.step(actions)
        observation, info = self._observe()
        ends = bool(batch.terminated[0]), bool(batch.truncated[0])
        return observation, float(batch.rewards[0]), *ends, info

    def action_masks(self) -> Array:
        """The mask that came with the last observation."""
        with self._batch.lock:
            return np.array(self._running_batch("action_masks").infos["action_mask"][0])

    def sample_actions(self) -> Array:
        """A random legal action."""
        with self._batch.lock:
            return np.asarray(self._running_batch("sample_actions").sample_actions(copy=True)[0])

    @changes_games
    def set_state(
        self, state: bytes, games: Games = None, seed: int | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Go to a snapshot from `get_state`, and return its observation and info.

        With `seed`, the game goes on from there with fresh random streams.
        """
        self._load(state, games, seed)
        return self._observe()

    def render(self) -> Any:
        if self.render_mode == "human":
            return self._update_window()
        return None if self.render_mode is None else self._render_game(0)

    def close(self) -> None:
        self._release()

    def _observe(self) -> tuple[Array, dict[str, Any]]:
        if self.render_mode == "human":
            self._update_window()
        # A scalar needs no copy, which would be slow.
        infos = self._batch.infos
        info = {key: one[0].copy() if one.ndim > 1 else one[0] for key, one in infos.items()}
        # Gymnasium's vector environments would gather NumPy's bools in an array of objects.
        info["episode_start"] = bool(info["episode_start"])
        return self._batch.observations[0].copy(), info
