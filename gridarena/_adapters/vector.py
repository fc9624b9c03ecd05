"""A batch as a `gymnasium.vector.VectorEnv`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from copy import copy as copied
from functools import cached_property
from itertools import pairwise
from typing import Any, Generic, Self

import numpy as np
from gymnasium import Space
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from gridarena._adapters.base import (
    BatchAdapter,
    ResetNeededError,
    State,
    changes_games,
    game_states_of,
)
from gridarena._adapters.forking import Games, chosen_games, copy_game
from gridarena._adapters.step_limit import StepLimit
from gridarena._base.errors import InputError, one_of, whole_number
from gridarena._core.batch import Array, Batch, read_only
from gridarena._core.options import COMMON_OPTIONS, VECTOR_OPTIONS, split_off

Info = dict[str, Any]

# Looking a member up on its enum is slow enough to show in a step.
_SAME_STEP, _DISABLED = AutoresetMode.SAME_STEP, AutoresetMode.DISABLED


class _InfoTemplate:
    """A batch's infos with Gymnasium's `_key` masks. Building them on each step is slow."""

    def __init__(self, infos: dict[str, Array], slots: NDArray[np.bool_]) -> None:
        self.infos = infos
        self.views: Info = infos | dict.fromkeys(["_" + key for key in infos], read_only(slots))

    def copies(self) -> Info:
        # Filling a dict that has its keys already is the fastest way.
        info = self.views.copy()
        for key, values in self.views.items():
            info[key] = values.copy()
        return info


class BatchVectorEnv(BatchAdapter, VectorEnv[Array, ArrayLike, Array], ABC, Generic[State]):
    num_envs: int
    """The number of slots."""
    autoreset_mode: AutoresetMode
    """When a game that has ended restarts."""

    def __init__(self, num_envs: int, given: Mapping[str, Any]) -> None:
        own, options = split_off(COMMON_OPTIONS | VECTOR_OPTIONS, given)
        self._adopt(self._batch_of_slots(num_envs, own["threads"], options), own)

    @classmethod
    def _of_games(cls, games: int, given: Mapping[str, Any]) -> Self:
        """An environment sized in games instead of slots, for PettingZoo."""
        own, options = split_off(COMMON_OPTIONS | VECTOR_OPTIONS, given)
        envs = cls.__new__(cls)
        envs._adopt(cls._batch_of_games(games, own["threads"], options), own)
        return envs

    @staticmethod
    @abstractmethod
    def _batch_of_slots(slots: int, threads: int | None, options: Info) -> Batch: ...

    @staticmethod
    @abstractmethod
    def _batch_of_games(games: int, threads: int | None, options: Info) -> Batch:
        """Unless the options name an opponent, every player has a slot."""

    def _adopt(self, batch: Batch, own: Mapping[str, Any]) -> None:
        super().__init__(batch, own)
        self.autoreset_mode = _parse_mode(own["autoreset_mode"])
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        self.num_envs = batch.num_slots
        self.single_observation_space = batch.observation_space
        self.single_action_space = batch.action_space
        self._copy = own["copy"]
        self._template: _InfoTemplate | None = None
        self._limit: StepLimit | None = None
        if own["max_episode_steps"] is not None:
            self._limit = StepLimit(batch, self._driver, own["max_episode_steps"])

    # The batched spaces take several times the memory of the games, so they are made on demand.
    @cached_property
    def observation_space(self) -> Space[Any]:  # type: ignore[override]
        """The space of all the slots' observations. `single_observation_space` is one slot's."""
        return batch_space(self.single_observation_space, self.num_envs)

    @cached_property
    def action_space(self) -> Space[Any]:  # type: ignore[override]
        """The space of all the slots' actions. `single_action_space` is one slot's."""
        return batch_space(self.single_action_space, self.num_envs)

    @property
    def game_states(self) -> Sequence[State]:
        """Each slot's current game as named units or objects, whatever the observation is.

        A state is computed when you index it, and indexing after the next step is an error. To keep
        the states, make a list of them first.
        """
        return game_states_of(self)

    @changes_games
    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Array, Info]:
        """Start an episode in every game, and return the first observations and the info.

        Game g gets the seed `seed + g`. From a list with a seed for each slot, a game gets that of
        its first slot. `options` may choose this one episode's `"map"` in µRTS or `"level"` in a
        grid game, and a boolean `"reset_mask"` resets only some slots.
        """
        seeds, given = self._game_seeds(seed), self._reset_options(options, "reset_mask")
        games = None
        if "reset_mask" in given:
            games = self._games_of(self._checked_reset_mask(given.pop("reset_mask")))
            if not games.all():
                self._running_batch("a partial reset")
        self._driver.reset(games, seeds, given)
        super().reset(seed=seeds[0] if seeds else None)
        self._count_from_zero(games)
        return self._observe(None if games is None else games[self._batch.game_of_slot])

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, Info]:
        """Play every slot's action. Return observations, rewards, terminated, truncated and info.

        `info["action_mask"]` has the next legal actions. An action that the mask forbids is no
        error. One outside the action space raises `InputError` before any game changes. By default,
        a game that has ended restarts on the next step, which ignores its action.
        """
        return self._alone(self._step, actions)

    def _step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, Info]:
        batch = self._running_batch("step")
        if self.autoreset_mode is _DISABLED:
            self._refuse_ended_games()
        (self._limit or self._driver).step(actions)
        truncated = batch.truncated if self._limit is None else self._limit.truncated
        if self.autoreset_mode is _SAME_STEP:
            ended = batch.terminated | truncated
            if ended.any():
                return self._restart_within_step(ended)
        observations, info = self._observe()
        if self._copy:
            return (
                observations,
                batch.rewards.copy(),
                batch.terminated.copy(),
                truncated.copy(),
                info,
            )
        return observations, batch.rewards, batch.terminated, truncated, info

    def limit_threads(self, count: int | None) -> None:
        """Use at most `count` of the threads from the next step on, or all again with None.

        The results do not change. It is safe to call while another thread steps the games.
        """
        self._batch.thread_limit = None if count is None else whole_number("count", count, 1)

    def action_masks(self) -> Array:
        """Return the masks of legal actions that came with the last observations."""
        with self._batch.lock:
            masks = self._running_batch("action_masks").infos["action_mask"]
            return masks.copy() if self._copy else masks

    def sample_actions(self) -> Array:
        """Return a random legal action for every slot."""
        with self._batch.lock:
            return self._running_batch("sample_actions").sample_actions(self._copy)

    @changes_games
    def set_state(
        self, state: bytes, games: Games = None, seed: int | None = None
    ) -> tuple[Array, Info]:
        """Load a snapshot from `get_state`, and return all the observations and the info.

        A snapshot of one game is copied into each of `games`: a list of game numbers, a flag for
        each game, or by default all. With `seed`, game g goes on with fresh random streams from
        `seed + g`. Without it, all the copies draw the same random numbers.
        """
        self._count_from_zero(self._load(state, games, seed))
        return self._observe()

    @changes_games
    def copy_game(
        self, source: int, games: Games = None, seed: int | None = None
    ) -> tuple[Array, Info]:
        """Copy the game numbered `source` over `games`, and return the observations and the info.

        This is a faster `set_state(get_state(game=source), games, seed)`.
        """
        batch = self._running_batch("copy_game")
        chosen = chosen_games(games, batch.num_games)
        self._count_from_zero(copy_game(batch, self._driver, source, chosen, seed))
        return self._observe()

    def render(self) -> tuple[Array | str, ...] | None:
        """Return a picture or text for each slot, or show the first game in the window."""
        if self.render_mode == "human":
            self._update_window()
        if self.render_mode in (None, "human"):
            return None
        frames: list[Array | str] = []
        with self._batch.lock:
            for before, game in pairwise([-1, *self._batch.game_of_slot.tolist()]):
                frames.append(copied(frames[-1]) if game == before else self._render_game(game))
        return tuple(frames)

    def close(self, **kwargs: Any) -> None:
        """Free the games and their threads. A later `reset` opens the environment again."""
        # A reset reopens the batch, so Gymnasium's note that it was closed before means nothing.
        self.closed = False
        super().close(**kwargs)

    def close_extras(self, **kwargs: Any) -> None:
        """Gymnasium's hook, which `close` calls."""
        if hasattr(self, "_changes"):
            self._release()
            self._template = None

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_template": None}

    def _truncated(self) -> NDArray[np.bool_]:
        return self._batch.truncated if self._limit is None else self._limit.truncated

    def _count_from_zero(self, games: NDArray[np.bool_] | None) -> None:
        if self._limit is not None:
            self._limit.restart(games)

    def _observe(self, slots: NDArray[np.bool_] | None = None) -> tuple[Array, Info]:
        """`slots` are those that the info's `_key` masks mark. By default that is all."""
        if self.render_mode == "human":
            self._update_window()
        batch, template = self._batch, self._template
        if slots is not None:
            template = _InfoTemplate(batch.infos, slots)
        elif template is None or template.infos is not batch.infos:
            template = self._template = _InfoTemplate(batch.infos, np.ones(self.num_envs, bool))
        if self._copy:
            return batch.observations.copy(), template.copies()
        return batch.observations, template.views.copy()

    def _restart_within_step(
        self, ended: NDArray[np.bool_]
    ) -> tuple[Array, Array, Array, Array, Info]:
        batch = self._batch
        outcome = batch.rewards.copy(), batch.terminated.copy(), self._truncated().copy()
        final_observations = np.full(self.num_envs, None, object)
        for slot in np.flatnonzero(ended):
            final_observations[slot] = batch.observations[slot].copy()
        final_info = {}
        for key, values in batch.infos.items():
            final_info[key] = np.zeros(values.shape, values.dtype)
            final_info[key][ended] = values[ended]
            final_info["_" + key] = ended.copy()
        games = self._games_of(ended)
        self._driver.reset(games)
        self._count_from_zero(games)
        observations, info = self._observe()
        info.update(final_obs=final_observations, _final_obs=ended)
        info.update(final_info=final_info, _final_info=ended.copy())
        return observations, *outcome, info

    def _refuse_ended_games(self) -> None:
        ended = np.flatnonzero(self._batch.terminated | self._truncated())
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
        return [seeds[slot] for slot in self._batch.first_slots]


def _parse_mode(mode: object) -> AutoresetMode:
    if isinstance(mode, AutoresetMode):
        return mode
    modes = {name: known for known in AutoresetMode for name in (known.value, known.name)}
    return modes[one_of("autoreset_mode", mode, modes)]
