"""The Java batch, together with every array that it points into."""

import weakref
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridarena._base.errors import InputError
from gridarena._core.batch import Array, name_of, read_only
from gym_microrts._game.catalogue import MapChoice
from gym_microrts._java import jvm
from gym_microrts._java.jvm import (
    WINDOW_SPACING,
    engine_class,
    int_array,
    java_calls,
    share,
    window,
)
from gym_microrts._play.bots import BotLike, java_factory
from gym_microrts._play.failure import BotError, Failure
from gym_microrts._play.match import to_int64
from gym_microrts._sim.buffers import SlotGroup
from gym_microrts._sim.encoding import Encoding
from gym_microrts._sim.options import Options

NO_SIDE = -1
_KEEP, _RESTART, _RESEED = range(3)
_DONE, _OUT_OF_RANGE, _UNDER_WAY, _BOT_FAILED = range(4)
_ANY_MAP = -1
_NO_LIMIT = 2**31 - 1
_POLL_MILLIS, _GRACE_MILLIS = 100, 1000
_SUBMITTED = -1
# The last byte of a place, by NumPy's name for a native integer type.
_TYPE_CODES = {
    np.dtype(f"{kind}{size}").str: sign * size % 256
    for kind, sign in [("u", 1), ("i", -1)]
    for size in (1, 2, 4, 8)
}


class JavaBatch:
    """`against` has the side of each game's opponent, or NO_SIDE where that is a bot."""

    def __init__(
        self,
        options: Options,
        sides: list[SlotGroup],
        against: list[int],
        weights: Array,
        capacity: int,
    ):
        self.capacity = capacity
        self.sides = sides
        self.is_open = True
        self.on_failure: Callable[[Failure], None] = Failure.raise_or_warn
        """Called after a step for each bot that threw in it."""
        self.thread_limit: int | None = None
        self._options = options
        self._weights = weights
        self._whole_view: tuple[SlotGroup, Any] | None = None
        self._sampled: Array | None = None
        self._actions: Array | None = None
        self._window_indices: dict[int, int] = {}
        games = len(against)
        self._modes, self._seeds = np.zeros(games, np.int8), np.zeros(games, np.int64)
        self._maps = np.zeros(games, np.int32)
        with java_calls:
            settings = engine_class("env.Settings")(
                *options.rules.to_java(capacity),
                options.seat,
                options.rules.max_ticks,
                int_array(options.rules.limits_by_size),
                options.skip_ticks,
                options.frame_skip,
                options.simulation,
                options.counts_trials,
                share(weights),
            )
            self._reset_buffers = share(self._modes), share(self._seeds), share(self._maps)
            self.java = engine_class("env.Batch")(
                settings,
                [side.to_java() for side in sides],
                _lineups(options, against),
                options.threads,
            )
            self._step = self.java.step  # JPype takes a while to bind a method.
        weakref.finalize(self, _stop_threads, self.java).atexit = False

    def reset(
        self,
        games: NDArray[np.bool_] | None,
        seeds: Sequence[int | None] | None,
        maps: Array | int | None = None,
        other: MapChoice | None = None,
    ) -> None:
        """`maps` are indices in the list, and `other` is a map to play that is not in it."""
        self._modes[:] = _RESTART
        self._maps[:] = _ANY_MAP if maps is None else maps
        for game, seed in enumerate(seeds or ()):
            if seed is not None:
                self._modes[game], self._seeds[game] = _RESEED, to_int64(seed)
        if games is not None:
            self._modes[~games] = _KEEP
        with java_calls:
            source = other and replace(self._options.rules, maps=(other,)).to_java()[1][0]
            self.java.reset(*self._reset_buffers, source)

    def load_game(self, saved: Array, map_index: int, games: Array) -> bool:
        """Tells whether the numbers describe a possible game. If not, nothing changes."""
        with java_calls:
            return bool(self.java.loadGame(int_array(saved), map_index, self._choose(games)))

    def copy_game(self, source: int, games: Array) -> None:
        with java_calls:
            self.java.copyGame(source, self._choose(games[games != source]))

    def reseed(self, games: Array, seeds: Sequence[int]) -> None:
        self._seeds[games] = list(map(to_int64, map(int, seeds)))
        with java_calls:
            self.java.reseed(self._choose(games, _RESEED), self._reset_buffers[1])

    def limit_threads(self, count: int | None) -> None:
        with java_calls:
            self.java.limitThreads(min(count or _NO_LIMIT, _NO_LIMIT))
        self.thread_limit = count

    def submit(self, side: int, actions: ArrayLike) -> None:
        """Take a side's actions for the next step. Afterwards their array is free to change."""
        array = self.sides[side].readable(actions)
        with java_calls:
            is_in_range = self.java.submit(side, self._lend(array))
        if not is_in_range:
            self._refuse(side, array)

    def step(self, actions: ArrayLike) -> None:
        """`submit` and `play` in one call to Java, for a batch with one side."""
        array = self.sides[0].readable(actions)
        if self._run_with_bots(self._step, self._lend(array)) == _OUT_OF_RANGE:
            self._refuse(0, array)

    def play(self) -> None:
        """Play the actions that every side has submitted."""
        self._run_with_bots(self._step, _SUBMITTED)

    def advise(self) -> Array:
        actions = self.sides[0].no_actions()
        self._run_with_bots(self.java.advise, self._lend(actions))
        return actions

    def sample(self, copy: bool) -> Array:
        actions = self.sides[0].no_actions() if copy or self._sampled is None else self._sampled
        if not copy:
            self._sampled = actions
        with java_calls:
            self.java.sample(self._lend(actions), not copy)
        return actions if copy else read_only(actions)

    def observe_whole(self, game: int, encoding: Encoding) -> Array:
        """`encoding` is the same in every call."""
        with java_calls:
            if self._whole_view is None:
                side = SlotGroup(encoding, 1, "state")
                self._whole_view = side, side.to_java()
            self.java.observeWhole(game, self._whole_view[1])
        return np.array(self._whole_view[0].views["observations"][0])

    def replace(self, other: "JavaBatch") -> None:
        """Go on with the recordings of a batch with the same games, and close that."""
        self.on_failure = other.on_failure
        with java_calls:
            self.java.takeJournals(other.java)
        other.close()

    def close(self) -> None:
        self.is_open = False
        _stop_threads(self.java)

    def _choose(self, games: Array, mode: int = _RESTART) -> Any:
        self._modes[:] = _KEEP
        self._modes[games] = mode
        return self._reset_buffers[0]

    def _lend(self, actions: Array) -> int:
        """The place by which Java finds an array. It is kept, as work may stay under way."""
        self._actions = actions
        layout = actions.__array_interface__
        number, offset = divmod(layout["data"][0] - 1, WINDOW_SPACING)
        if (index := self._window_indices.get(number)) is None:
            with java_calls:
                index = self._window_indices[number] = int(self.java.addWindow(window(number)))
        place: int = index << 40 | offset << 8 | _TYPE_CODES[layout["typestr"]]
        return place

    def _refuse(self, side: int, actions: Array) -> NoReturn:
        self.sides[side].check_ranges(actions)
        raise InputError("Another thread changed the actions during the step. Give it a copy.")

    def _run_with_bots(self, begin: Callable[[int], int], place: int) -> int:
        """If a bot fails, or a slow step is interrupted, it closes."""
        with java_calls:
            try:
                status = begin(place)
                if status >= _UNDER_WAY:
                    self._wait_for_bots(status)
            except BaseException as error:
                # A second Ctrl-C can arrive meanwhile, and must not leave the step under way.
                finished = False
                try:
                    if isinstance(error, KeyboardInterrupt):
                        finished = self.java.finish(_GRACE_MILLIS) != _UNDER_WAY
                finally:
                    if not finished:
                        self.close()
                raise
        return status

    def _wait_for_bots(self, status: int) -> None:
        watchdog = self.java.watchdog
        while status == _UNDER_WAY:
            if (report := watchdog.overdue(_POLL_MILLIS)) is not None:
                failure = Failure.from_java(report)
                raise BotError(
                    f"{failure.message}. The games have been stopped: call reset(). If it is "
                    "merely slow, give it a longer timeout with gym_microrts.Bot.",
                    failure,
                )
            status = self.java.finish(_POLL_MILLIS)
        while (report := watchdog.takeFailure()) is not None:
            self.on_failure(Failure.from_java(report))


def _lineups(options: Options, against: list[int]) -> list[Any]:
    made: dict[tuple[BotLike | None, BotLike | None, int], Any] = {}
    lineups = []
    teacher = None if callable(options.teacher) else options.teacher
    for game, (opponent, side) in enumerate(zip(options.opponents, against, strict=True)):
        pilot = options.pilots[game] if options.pilots else None
        bot = opponent if side == NO_SIDE and not callable(opponent) else None
        if (pilot, bot, side) not in made:
            factories = [one and java_factory(one) for one in (pilot, teacher, bot)]
            made[pilot, bot, side] = engine_class("env.Lineup")(
                *factories, side, name_of(bot or "")
            )
        lineups.append(made[pilot, bot, side])
    return lineups


def _stop_threads(java_batch: Any) -> None:
    if jvm.is_usable():
        with java_calls:
            java_batch.close()
