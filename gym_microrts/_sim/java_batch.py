"""The Java batch, together with every array that it points into."""

import weakref
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarena._core.batch import Array
from gym_microrts._java import jvm
from gym_microrts._java.jvm import engine_class, java_calls, share
from gym_microrts._play.bots import BotLike, java_factory
from gym_microrts._play.failure import BotError, Failure
from gym_microrts._play.match import to_int64
from gym_microrts._sim.buffers import SlotGroup
from gym_microrts._sim.options import Options

NO_SIDE = -1
_KEEP, _RESTART, _RESEED = range(3)
_DONE, _OUT_OF_RANGE, _UNDER_WAY = range(3)
_ANY_MAP = -1
_POLL_MILLIS, _GRACE_MILLIS = 100, 1000


class JavaBatch:
    """`against` has the side of each game's opponent, or NO_SIDE where that is a bot."""

    def __init__(
        self, options: Options, sides: list[SlotGroup], against: list[int], weights: Array
    ):
        self.sides = sides
        self.is_open = True
        self.on_failure: Callable[[Failure], None] = Failure.raise_or_warn
        """Called after a step for each bot that threw in it."""
        self._options = options
        self._weights = weights
        games = len(against)
        self._modes, self._seeds = np.zeros(games, np.int8), np.zeros(games, np.int64)
        self._maps = np.zeros(games, np.int32)
        with java_calls:
            settings = engine_class("env.Settings")(
                *options.rules.to_java(),
                options.seat,
                options.rules.max_ticks,
                options.skip_ticks,
                options.frame_skip,
                options.simulation,
                share(weights),
            )
            self._reset_buffers = share(self._modes), share(self._seeds), share(self._maps)
            self.java = engine_class("env.Batch")(
                settings,
                [side.to_java() for side in sides],
                _lineups(options, against),
                options.threads,
            )
        weakref.finalize(self, _stop_threads, self.java).atexit = False

    def reset(
        self,
        games: NDArray[np.bool_] | None,
        seeds: Sequence[int | None] | None,
        maps: Array | None,
    ) -> None:
        self._modes[:] = _RESTART
        self._maps[:] = _ANY_MAP if maps is None else maps
        for game, seed in enumerate(seeds or ()):
            if seed is not None:
                self._modes[game], self._seeds[game] = _RESEED, to_int64(seed)
        if games is not None:
            self._modes[~games] = _KEEP
        with java_calls:
            self.java.reset(*self._reset_buffers)

    def step(self) -> None:
        """Play the submitted actions."""
        if self._run_with_bots(self.java.step) == _OUT_OF_RANGE:
            for side in self.sides:
                side.check_ranges()

    def advise(self) -> None:
        self._run_with_bots(self.java.advise)

    def close(self) -> None:
        self.is_open = False
        _stop_threads(self.java)

    def _run_with_bots(self, begin: Callable[[], int]) -> int:
        """If a bot fails, or a slow step is interrupted, it closes."""
        with java_calls:
            try:
                status = begin()
                if status == _UNDER_WAY:
                    self._wait_for_bots()
            except BaseException as error:
                # A second Ctrl-C can arrive meanwhile, and must not leave the step under way.
                finished = False
                try:
                    if isinstance(error, KeyboardInterrupt):
                        finished = self.java.finish(_GRACE_MILLIS)
                finally:
                    if not finished:
                        self.close()
                raise
        return status

    def _wait_for_bots(self) -> None:
        watchdog = self.java.watchdog
        while not self.java.finish(_POLL_MILLIS):
            if (report := watchdog.overdue(_POLL_MILLIS)) is not None:
                failure = Failure.from_java(report)
                raise BotError(
                    f"{failure.message}. The games have been stopped: call reset(). If it is "
                    "merely slow, give it a longer timeout with gym_microrts.Bot.",
                    failure,
                )
        while (report := watchdog.takeFailure()) is not None:
            self.on_failure(Failure.from_java(report))


def _lineups(options: Options, against: list[int]) -> list[Any]:
    made: dict[tuple[BotLike | None, BotLike | None, int], Any] = {}
    lineups = []
    for game, (opponent, side) in enumerate(zip(options.opponents, against, strict=True)):
        pilot = options.pilots[game] if options.pilots else None
        bot = opponent if side == NO_SIDE and not callable(opponent) else None
        if (pilot, bot, side) not in made:
            factories = [one and java_factory(one) for one in (pilot, options.teacher, bot)]
            made[pilot, bot, side] = engine_class("env.Lineup")(*factories, side)
        lineups.append(made[pilot, bot, side])
    return lineups


def _stop_threads(java_batch: Any) -> None:
    if jvm.is_usable():
        with java_calls:
            java_batch.close()
