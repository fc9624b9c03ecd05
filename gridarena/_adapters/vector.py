"""A batch as a `gymnasium.vector.VectorEnv`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from copy import copy as copied
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from gymnasium import Space
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from gridarena._adapters.base import BatchAdapter, ResetNeededError
from gridarena._base.errors import InputError, brief, flag, one_of, whole_number
from gridarena._core.batch import Array, Batch, read_only
from gridarena._core.recorder import Record

Info = dict[str, Any]


class BatchVectorEnv(BatchAdapter, VectorEnv[Array, ArrayLike, Array], ABC):
    def __init__(
        self,
        num_envs: int = 1,
        *,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int | None = None,
        copy: bool = True,
        record: Record = None,
        **options: Any,
    ) -> None:
        batch = self._batch_of_slots(num_envs, threads, options)
        self._adopt(batch, render_mode, autoreset_mode, copy, record)

    @staticmethod
    @abstractmethod
    def _batch_of_slots(slots: int, threads: int | None, options: Info) -> Batch: ...

    @staticmethod
    @abstractmethod
    def _batch_of_games(games: int, threads: int | None, options: Info) -> Batch:
        """Unless the options name an opponent, every player has a slot."""

    def _adopt(
        self,
        batch: Batch,
        render_mode: str | None,
        autoreset_mode: AutoresetMode | str,
        copy: bool,
        record: Record,
    ) -> None:
        super().__init__(batch, render_mode, record)
        self.autoreset_mode = _parse_mode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        self.num_envs = batch.num_slots
        self.single_observation_space = batch.observation_space
        self.single_action_space = batch.action_space
        self._copy = flag("copy", copy)
        self._all_slots = read_only(np.ones(self.num_envs, bool))

    # The batched spaces take several times the memory of the games, so they are made on demand.
    @cached_property
    def observation_space(self) -> Space[Any]:  # type: ignore[override]
        return batch_space(self.single_observation_space, self.num_envs)

    @cached_property
    def action_space(self) -> Space[Any]:  # type: ignore[override]
        return batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Array, Info]:
        """Game g gets `seed + g`. From a list of one seed for each slot, its first slot's."""
        seeds = self._game_seeds(seed)
        games = None
        if not isinstance(options, Mapping | None):
            raise InputError(f"The options of reset must be a dict, not {brief(options)}.")
        if options and options.get("reset_mask") is not None:
            games = self._games_of(self._checked_reset_mask(options["reset_mask"]))
            if not games.all():
                self._running_batch("a partial reset")
        super().reset(seed=seeds[0] if seeds else None)
        self._driver.reset(games, seeds)
        return self._observe()

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, Info]:
        batch = self._running_batch("step")
        if self.autoreset_mode is AutoresetMode.DISABLED:
            self._refuse_ended_games()
        self._driver.step(actions)
        if self.autoreset_mode is AutoresetMode.SAME_STEP:
            ended = batch.terminated | batch.truncated
            if ended.any():
                return self._restart_within_step(ended)
        observations, info = self._observe()
        out = self._hand_out
        return observations, out(batch.rewards), out(batch.terminated), out(batch.truncated), info

    def action_masks(self) -> Array:
        """The masks that came with the last observations."""
        return self._hand_out(self._running_batch("action_masks").infos["action_mask"])

    def sample_actions(self) -> Array:
        """Random legal actions for every slot."""
        return self._running_batch("sample_actions").sample_actions(self._copy)

    def set_state(self, state: bytes) -> tuple[Array, Info]:
        """Go back to a snapshot from `get_state`, and return its observations and info."""
        self._driver.set_state(state)
        return self._observe()

    def render(self) -> tuple[Any, ...] | None:
        """One frame or text for each slot. The window shows the first game."""
        if self.render_mode == "human":
            self._update_window()
        if self.render_mode in (None, "human"):
            return None
        frames: list[Array | str] = []
        for before, game in pairwise([-1, *self._batch.game_of_slot.tolist()]):
            frames.append(copied(frames[-1]) if game == before else self._render_game(game))
        return tuple(frames)

    def close(self, **kwargs: Any) -> None:
        # A reset reopens the batch, so Gymnasium's note that it was closed before means nothing.
        self.closed = False
        super().close(**kwargs)

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "_batch"):
            self._release()

    def _hand_out(self, array: Array) -> Array:
        return array.copy() if self._copy else array

    def _observe(self) -> tuple[Array, Info]:
        if self.render_mode == "human":
            self._update_window()
        info = {}
        for key, values in self._batch.infos.items():
            info[key] = self._hand_out(values)
            info["_" + key] = self._hand_out(self._all_slots)
        return self._hand_out(self._batch.observations), info

    def _restart_within_step(
        self, ended: NDArray[np.bool_]
    ) -> tuple[Array, Array, Array, Array, Info]:
        batch = self._batch
        outcome = batch.rewards.copy(), batch.terminated.copy(), batch.truncated.copy()
        final_observations = np.full(self.num_envs, None, object)
        for slot in np.flatnonzero(ended):
            final_observations[slot] = batch.observations[slot].copy()
        final_info = {}
        for key, values in batch.infos.items():
            final_info[key] = np.zeros(values.shape, values.dtype)
            final_info[key][ended] = values[ended]
            final_info["_" + key] = ended.copy()
        self._driver.reset(self._games_of(ended))
        observations, info = self._observe()
        info.update(final_obs=final_observations, _final_obs=ended)
        info.update(final_info=final_info, _final_info=ended.copy())
        return observations, *outcome, info

    def _refuse_ended_games(self) -> None:
        ended = np.flatnonzero(self._batch.terminated | self._batch.truncated)
        if len(ended):
            raise ResetNeededError(
                f"{self._batch.env_id}: the episode of env {ended[0]} has ended and autoreset is "
                'disabled. Call reset(options={"reset_mask": terminated | truncated}).'
            )

    def _games_of(self, slots: NDArray[np.bool_]) -> NDArray[np.bool_]:
        games = np.zeros(self._batch.num_games, bool)
        games[self._batch.game_of_slot[slots]] = True
        return games

    def _checked_reset_mask(self, mask: object) -> NDArray[np.bool_]:
        if not isinstance(mask, np.ndarray) or mask.dtype != bool or mask.shape != (self.num_envs,):
            raise InputError(f"reset_mask must be a boolean array of shape ({self.num_envs},).")
        return mask

    def _game_seeds(self, seed: object) -> list[int | None] | None:
        if seed is None:
            return None
        if not isinstance(seed, list | tuple) and np.ndim(seed) == 0:  # type: ignore[arg-type]
            first = whole_number("seed", seed, 0)
            return list(range(first, first + self._batch.num_games))
        seeds = [one if one is None else whole_number("seed", one, 0) for one in seed]  # type: ignore[attr-defined]
        if len(seeds) != self.num_envs:
            raise InputError(f"Give one seed, or {self.num_envs} seeds; not {len(seeds)}.")
        _, first_slots = np.unique(self._batch.game_of_slot, return_index=True)
        return [seeds[slot] for slot in first_slots]


def _parse_mode(mode: object) -> AutoresetMode:
    if isinstance(mode, AutoresetMode):
        return mode
    modes = {name: known for known in AutoresetMode for name in (known.value, known.name)}
    return modes[one_of("autoreset_mode", mode, modes)]
