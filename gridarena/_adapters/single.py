"""A batch of one slot as a `gymnasium.Env`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Generic

import gymnasium as gym
import numpy as np
from numpy.typing import ArrayLike

from gridarena._adapters.base import (
    BatchAdapter,
    ResetNeededError,
    State,
    changes_games,
    game_states_of,
)
from gridarena._adapters.forking import Games
from gridarena._base.errors import InputError, whole_number
from gridarena._core.batch import Array, Batch
from gridarena._core.options import COMMON_OPTIONS, VECTOR_OPTIONS, split_off


class SingleEnv(BatchAdapter, gym.Env[Array, ArrayLike], ABC, Generic[State]):
    def __init__(self, given: Mapping[str, Any]) -> None:
        for name in ("num_envs", *VECTOR_OPTIONS):
            if name in given:
                raise InputError(f"{name} is an option of vector environments: use gym.make_vec.")
        common, options = split_off(COMMON_OPTIONS, given)
        batch = self._batch_of_one(options)
        super().__init__(batch, common)
        self.observation_space = batch.observation_space
        """The space of an observation."""
        self.action_space = batch.action_space
        """The space of an action. `action_space.sample(mask)` draws one under a mask."""

    @staticmethod
    @abstractmethod
    def _batch_of_one(options: dict[str, Any]) -> Batch: ...

    @property
    def game_state(self) -> State:
        """The current game as named units or objects, whatever the observation is."""
        with self._batch.lock:
            state: State = game_states_of(self)[0]
        return state

    @changes_games
    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Start an episode, and return its first observation and info.

        A `seed` fixes all chance, including the opponents' and that of `sample_actions`. `options`
        may choose this one episode's `"map"` in µRTS, or its `"level"` in a grid game.
        """
        if seed is not None:
            seed = whole_number("seed", seed, 0)
        self._driver.reset(None, [seed], self._reset_options(options))
        super().reset(seed=seed)
        return self._observe()

    def step(self, action: ArrayLike) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Play an action, and return the observation, reward, terminated, truncated and info.

        `info["action_mask"]` has the next legal actions. An action that the mask forbids is no
        error. One outside the action space raises `InputError` before anything changes.
        """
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
        """Return the mask of legal actions that came with the last observation."""
        with self._batch.lock:
            return np.array(self._running_batch("action_masks").infos["action_mask"][0])

    def sample_actions(self) -> Array:
        """Return a random legal action."""
        with self._batch.lock:
            return np.asarray(self._running_batch("sample_actions").sample_actions(copy=True)[0])

    @changes_games
    def set_state(
        self, state: bytes, games: Games = None, seed: int | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Load a snapshot from `get_state`, and return its observation and info.

        With `seed`, the game goes on from there with fresh random streams. Without it, the game
        draws the same random numbers as the original.
        """
        self._load(state, games, seed)
        return self._observe()

    def render(self) -> Array | str | None:
        """Return a picture or text of the game, or update the window, as `render_mode` says."""
        if self.render_mode == "human":
            self._update_window()
        return None if self.render_mode in (None, "human") else self._render_game(0)

    def close(self) -> None:
        """Free the game and close its window. A later `reset` opens it again."""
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
