"""Games of several players in which the caller has one seat, and opponents have the others."""

import itertools
import secrets
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import ArrayLike, NDArray

from gridarena._base import splitmix
from gridarena._base.errors import InputError, whole_number
from gridarena._core.batch import AGENT, Array, Batch, Journal, name_of, read_only
from gridarena._core.game_states import GameStates, require_same_step
from griddly_lite._language.problems import GameRuleError
from griddly_lite._sim.actions import ActionBuffer
from griddly_lite._sim.batch import GridBatch
from griddly_lite._sim.options import ENV_ID, RANDOM, SELF, Options
from griddly_lite._sim.snapshots import SEATING, split_seating, with_seating

if TYPE_CHECKING:
    from griddly_lite._sim.state import GameState

_RESULTS = ("observations", "rewards", "terminated", "truncated")
# What a game's stream is asked for in a step. The random players' actions come after these.
_FOR_SEAT, _FOR_ACTIONS = 0, 1


def dealt(options: Options, num_envs: object) -> list[Any]:
    """An opponent for each game, so that the games have this many slots."""
    wanted, slots, opponents = whole_number("num_envs", num_envs, 1, 1 << 24), 0, []
    for opponent in itertools.cycle(options.opponents):
        opponents.append(opponent)
        if (slots := slots + (options.game.rules.players if opponent == SELF else 1)) >= wanted:
            break
    if slots > wanted:
        raise InputError(
            f"A self-play game of {options.game.file_name} takes {options.game.rules.players} "
            f"slots, and num_envs={wanted} ends in the middle of one. Use {slots}."
        )
    met = set(map(id, opponents))
    if unmet := [name_of(one) for one in options.opponents[len(opponents) :] if id(one) not in met]:
        warnings.warn(
            f"Opponents are assigned to the games in turn, and with num_envs={wanted} there is no "
            f"game for {unmet}. Use a vector environment with more slots.",
            stacklevel=2,
        )
    return opponents


class SeatedBatch(Batch):
    """A view of a batch in which every seat is a slot. That one's slots are called rows here.

    A policy that observes otherwise than the caller has a twin of the games, which steps along.
    """

    env_id = ENV_ID
    reset_options = GridBatch.reset_options

    def __init__(self, options: Options, opponents: Sequence[Any], threads: object) -> None:
        self.options, self.opponents, self._threads = options, list(opponents), threads
        self.whole = GridBatch(options, len(opponents), threads)
        self.observation_space = self.whole.observation_space
        self.action_space = self.whole.action_space
        self._players = options.game.rules.players
        self._is_self = np.array([one == SELF for one in opponents])
        slots = np.where(self._is_self, self._players, 1)
        self.game_of_slot = np.repeat(np.arange(len(opponents)), slots)
        self._seating = np.zeros(len(opponents), SEATING)
        self._is_new = np.zeros(len(opponents), bool)
        """Whether a game has been loaded since the policies last saw it."""
        self._against_random = np.array([one == RANDOM for one in opponents])
        self._twins = {options.sight: self.whole}
        self._policies = []
        for policy in {id(one): one for one in opponents if callable(one)}.values():
            sight = options.sight_of(policy)
            if sight not in self._twins:
                seen = replace(options, observer=sight[0], tile_size=sight[1], trace=False)
                self._twins[sight] = GridBatch(seen, len(opponents), threads)
            games = np.array([one is policy for one in opponents])
            self._policies.append((policy, games, self._twins[sight]))
        self._moment = 0
        """Changes whenever the games do."""
        self._arrays: dict[str, Array] = {}

    @property
    def running(self) -> bool:
        return bool(self._arrays) and self.whole.running

    def reset(
        self,
        games: NDArray[np.bool_] | None = None,
        seeds: Sequence[int | None] | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        if not self.running:
            given = seeds or [None] * self.num_games
            games, seeds = None, [secrets.randbits(63) if one is None else one for one in given]
        self._on_all(lambda batch: batch.reset(games, seeds, options))
        chosen = np.ones(self.num_games, bool) if games is None else games
        for game, seed in enumerate(seeds or ()):
            if seed is not None and chosen[game]:
                self._seating["stream"][game] = _stream_from(seed)
        self._draw_seats(chosen)
        self._seating["stream"][chosen] += splitmix.GAMMA
        self._show()

    def step(self, actions: ArrayLike) -> None:
        own = self._buffers[0].checked(actions)
        self._limit_threads()
        self.whole_actions = joined = np.zeros((self.whole.num_slots, own.shape[1]), np.int64)
        joined[self._rows] = own
        if self._against_random.any():
            rows = self._other_rows(self._against_random)
            joined[rows] = self._random_actions(rows)
        for (policy, games, twin), buffer in zip(self._policies, self._buffers[1:], strict=True):
            rows = self._other_rows(games)
            joined[rows] = buffer.checked(policy(twin.observations[rows], self._info(twin, rows)))
        restarting = (self.whole.terminated | self.whole.truncated)[:: self._players]
        self._on_all(lambda batch: batch.step(joined))
        self._is_new[:] = False
        reseated = self.options.seat is None and bool(restarting.any())
        if reseated:
            self._draw_seats(restarting)
        self._seating["stream"] += splitmix.GAMMA
        self._show(reseated)

    def choose_levels(self, levels: ArrayLike) -> None:
        for batch in self._twins.values():
            batch.choose_levels(levels)

    def _limit_threads(self) -> None:
        limit = self.thread_limit
        for batch in self._twins.values():
            batch.thread_limit = limit

    def sample_actions(self, copy: bool) -> Array:
        self._limit_threads()
        return np.asarray(self.whole.sample_actions(copy=False)[self._rows])

    def get_state(self) -> bytes:
        return with_seating(self.whole.get_state(), self._seating)

    def set_state(self, state: bytes) -> None:
        seating = split_seating(state, self.num_games, self._players)[1]
        self._on_all(lambda batch: batch.set_state(state))
        self._take_seats(slice(None), seating)

    def get_game(self, game: int) -> bytes:
        return with_seating(self.whole.get_game(game), self._seating[game : game + 1])

    def load_game(self, state: bytes, games: NDArray[np.intp]) -> None:
        seating = split_seating(state, 1, self._players)[1]
        self._on_all(lambda batch: batch.load_game(state, games))
        self._take_seats(games, seating)

    def copy_game(self, source: int, games: NDArray[np.intp]) -> None:
        self._on_all(lambda batch: batch.copy_game(source, games))
        self._take_seats(games, self._seating[source : source + 1].copy())

    def reseed(self, games: NDArray[np.intp], seeds: Sequence[int]) -> None:
        self._on_all(lambda batch: batch.reseed(games, seeds))
        self._seating["stream"][games] = np.array(list(map(_stream_from, seeds)), np.uint64)

    def game_state(self, slot: int) -> "GameState":
        return self.whole.game_state(int(self._rows[slot]))

    def global_state(self, game: int) -> Array:
        return self.whole.global_state(game)

    @property
    def global_state_space(self) -> Box:
        return self.whole.global_state_space

    def journal(self) -> Journal:
        return _SeatedJournal(self)

    def names_by_seat(self, game: int, callers: Sequence[str]) -> list[str]:
        """`callers` names whoever plays the game's slots."""
        own = callers[0] if callers else AGENT
        names = [own if self._is_self[game] else name_of(self.opponents[game])] * self._players
        names[self._seating["seat"][game]] = own
        return names

    def draw(self, game: int) -> NDArray[np.uint8]:
        return self.whole.draw(game)

    def describe(self, game: int) -> str:
        return self.whole.describe(game)

    def close(self) -> None:
        for batch in self._twins.values():
            batch.close()
        if self._arrays:
            self._arrays = {}
            del self.observations, self.rewards, self.terminated, self.truncated, self.infos

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = self.options, self.opponents, self._threads
        return SeatedBatch, arguments, (self.get_state(), self._is_new) if self.running else None

    def __setstate__(self, state: tuple[bytes, Array]) -> None:
        self.set_state(state[0])
        self._is_new[:] = state[1]  # The policies have been copied too, with their memory.

    def _on_all(self, change: Callable[[GridBatch], None]) -> None:
        self._moment += 1
        try:
            for batch in self._twins.values():
                change(batch)
        except GameRuleError:
            self.close()
            raise

    def _draw_seats(self, games: NDArray[np.bool_]) -> None:
        drawn = _draws(self._seating["stream"][games], _FOR_SEAT, self._players)
        self._seating["seat"][games] = drawn if self.options.seat is None else self.options.seat
        self._seating["seat"][self._is_self] = 0

    def _take_seats(self, games: Any, seating: Array) -> None:
        self._seating[games], self._is_new[games] = seating, True
        if self.options.seat is not None:
            self._seating["seat"] = self.options.seat
        self._seating["seat"][self._is_self] = 0
        self._show()

    def _other_rows(self, games: NDArray[np.bool_]) -> NDArray[np.intp]:
        return np.flatnonzero(games[:, np.newaxis] & ~self._is_own)

    def _random_actions(self, rows: NDArray[np.intp]) -> Array:
        """Uniform over the joint mask. `sample_actions` has another stream, and changes none."""
        masks = self.whole.infos["joint_action_mask"][rows]
        legal, size = np.flatnonzero(masks.view(bool)), masks[0].size
        bounds = legal.searchsorted(np.arange(len(rows) + 1) * size)[:, np.newaxis]
        games, seats = np.divmod(rows[:, np.newaxis], self._players)
        repeats = self.options.actions_per_step
        purposes = _FOR_ACTIONS + seats * repeats + np.arange(repeats)
        drawn = _draws(self._seating["stream"][games], purposes, bounds[1:] - bounds[:-1])
        parts = np.unravel_index(legal[bounds[:-1] + drawn] % size, masks.shape[1:])
        return np.stack(parts, axis=2).reshape(len(rows), -1)

    def _info(self, twin: GridBatch, rows: NDArray[np.intp]) -> dict[str, Any]:
        info: dict[str, Any] = {key: values[rows] for key, values in twin.infos.items()}
        info["episode_start"] |= self._is_new[rows // self._players]
        moment = self._moment

        def read(slot: int) -> "GameState":
            require_same_step(moment, self._moment)
            return self.whole.game_state(int(rows[slot]))

        return info | {"game_states": GameStates(len(rows), read)}

    def _show(self, reseated: bool = True) -> None:
        """Copies the caller's rows into the result arrays."""
        if reseated:
            is_seat = self._seating["seat"][:, np.newaxis] == np.arange(self._players)
            self._is_own = is_seat | self._is_self[:, np.newaxis]
            self._rows = np.flatnonzero(self._is_own)
        sources = {name: getattr(self.whole, name) for name in _RESULTS} | self.whole.infos
        if self._arrays:
            for name, array in self._arrays.items():
                sources[name].take(self._rows, axis=0, out=array, mode="clip")
            return
        self._arrays = {name: values[self._rows] for name, values in sources.items()}
        self.infos = {name: read_only(array) for name, array in self._arrays.items()}
        self.observations, self.rewards, self.terminated, self.truncated = (
            self.infos.pop(name) for name in _RESULTS
        )
        actors = [(self.num_slots, ENV_ID)] + [
            (len(self._other_rows(games)), f"The opponent {name_of(policy)}")
            for policy, games, _ in self._policies
        ]
        self._buffers = [
            ActionBuffer(self.whole.plan, slots, 1, self.options.actions_per_step, label)
            for slots, label in actors
        ]


class _SeatedJournal(Journal):
    """A replay has the actions of all the seats."""

    def __init__(self, batch: SeatedBatch) -> None:
        self._batch, self._whole = batch, batch.whole.journal()
        self.engine = self._whole.engine

    def begin(self, game: int) -> None:
        self._whole.begin(game)

    def note_step(self, actions: ArrayLike) -> None:
        self._whole.note_step(self._batch.whole_actions)

    def read(self, game: int, callers: Sequence[str]) -> dict[str, Any]:
        return self._whole.read(game, self._batch.names_by_seat(game, callers))

    def end(self, game: int) -> None:
        self._whole.end(game)


def _stream_from(seed: int) -> int:
    return seed * 0xD1342543DE82EF95 % 2**64


def _draws(streams: Array, purposes: Array | int, counts: Array | int) -> Array:
    """Numbers below `counts`, by SplitMix64."""
    mixed = splitmix.mixed(splitmix.mixed(streams) + np.asarray(purposes, np.uint64))
    return np.asarray((mixed >> np.uint64(1)).astype(np.int64) % counts)
