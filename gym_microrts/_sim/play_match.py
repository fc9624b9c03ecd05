"""One game between any two bots or policies."""

import hashlib
import os
import time
import traceback
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from gridarena._base.errors import InputError, one_of, real_number, whole_number
from gridarena._core.batch import Array, Batch, Policy, name_of
from gridarena._core.recorder import Record, driver_of
from gym_microrts._game.catalogue import MapLike
from gym_microrts._game.position import Position
from gym_microrts._game.unit_tables import UnitTableLike
from gym_microrts._java.jvm import java_calls
from gym_microrts._play.bots import BotLike, checked_bot, plain_player
from gym_microrts._play.failure import AFTER_THE_GAME, BotError, Failure
from gym_microrts._play.jar_bot import COMPETITION, Bot
from gym_microrts._scripting.bot import ScriptedBot
from gym_microrts._sim.batch import MicroRTSBatch
from gym_microrts._sim.option_table import Player
from gym_microrts._sim.options import resolve_options


@dataclass(frozen=True)
class MatchResult:
    """The outcome of `play_match`. Two results are equal if their winners and ticks are."""

    winner: int
    """The player that won, 0 or 1; or −1 if time ran out or both sides fell together."""
    ticks: int
    """The length of the game."""
    ending: Literal["win", "timeout", "both fell", "crash", "overrun"] = field(
        default="win", compare=False
    )
    """Why the game ended. `"crash"` and `"overrun"` occur only with `on_error="lose"`."""
    error: str = field(default="", compare=False)
    """After a crash or an overrun, what the player threw or how long it took."""
    digest: str = field(default="", compare=False, repr=False)
    """A hash that is equal for games with the same start, orders and end, whatever their seeds."""


def play_match(
    bot0: Player,
    bot1: Player,
    map: MapLike | Sequence[MapLike] = "basesWorkers16x16",
    *,
    max_steps: int | Literal["auto", "competition"] | None = "auto",
    seed: int | None = None,
    partial_obs: bool = False,
    unit_types: UnitTableLike = 1,
    conflict_strategy: int | None = None,
    record: str | os.PathLike[str] | None = None,
    on_error: Literal["raise", "lose"] = "raise",
    overrun_ms: float | None = None,
) -> MatchResult:
    """Play one game between two bots or policies, and return its result.

    The options are those of `MicroRTS-v0`, except that the default time limit grows with the map.

    With `on_error="lose"`, a player that throws, hangs in Java or gives malformed actions loses at
    once, as in µRTS's tournaments. Mistakes in the arguments are still raised. If you also give
    `overrun_ms`, a policy or a bot from a jar loses when a decision takes longer than that in wall
    time. Its first decision is not timed, since tournaments allow a warm-up.
    """
    forfeits = one_of("on_error", on_error, ("raise", "lose")) == "lose"
    if overrun_ms is not None and not forfeits:
        raise InputError('overrun_ms has an effect only with on_error="lose".')
    limit = 0.0 if overrun_ms is None else real_number("overrun_ms", overrun_ms, 0.001, 1e9)
    seed = seed if seed is None else whole_number("seed", seed, 0)
    given: dict[str, object] = {"map": map, "max_steps": max_steps, "partial_obs": partial_obs}
    given |= {"unit_types": unit_types, "conflict_strategy": conflict_strategy}
    players = []
    for seat, entry in enumerate((bot0, bot1)):
        try:
            player = plain_player(entry)
        except (Exception, SystemExit) as error:
            if not forfeits:
                raise
            return _forfeit(_failure(entry, seat, 0, error), [])
        if forfeits and callable(player):
            player = _Guarded(player, seat, limit)
        elif limit and (isinstance(player, Bot) or player in tuple(COMPETITION)):
            player = replace(Bot(player) if isinstance(player, str) else player, _overrun_ms=limit)
        players.append(player)
    return _Game(players, given, forfeits).play(seed, record)


class _PolicyError(Exception):
    def __init__(self, guarded: "_Guarded", error: BaseException) -> None:
        self.guarded, self.error = guarded, error


class _OverrunError(Exception):
    pass


class _Guarded:
    """A policy whose exceptions can be told from the engine's."""

    def __init__(self, policy: Policy, seat: int, overrun_ms: float) -> None:
        self.policy, self.seat, self._overrun_ms = policy, seat, overrun_ms
        self.name = name_of(policy)
        self.env_kwargs = getattr(policy, "env_kwargs", None)
        self.answer: ArrayLike = ()

    def __call__(self, observations: Array, info: dict[str, Any]) -> ArrayLike:
        start = time.perf_counter()
        try:
            self.answer = self.policy(observations, info)
        except (Exception, SystemExit) as error:
            raise _PolicyError(self, error) from None
        millis = 1000 * (time.perf_counter() - start)
        if 0 < self._overrun_ms < millis and not info["episode_start"][0]:
            raise _PolicyError(self, _OverrunError(f"took {millis:.0f} ms"))
        return self.answer

    def __repr__(self) -> str:
        return self.name


class _Game:
    def __init__(
        self, players: Sequence[BotLike | Policy], given: Mapping[str, Any], forfeits: bool
    ) -> None:
        self._batch, self._home = batch_for(players, given, all(map(may_skip, players)))
        self._forfeits = forfeits
        self._failures: list[Failure] = []

    def play(self, seed: int | None, record: Record) -> MatchResult:
        batch, home = self._batch, self._home
        with closing(driver_of(batch, record, [name_of(home)])) as driver:
            driver.reset(seeds=[seed])
            engine = batch._running_engine()
            engine.on_failure = self._note
            history: list[object] = [_contents(batch.position(0))]
            try:
                while not (batch.terminated[0] or batch.truncated[0] or self._is_forfeit()):
                    driver.step(actions_of(home, batch))
            except BotError as error:
                if not self._forfeits or error.failure is None:
                    raise
                # It has hung, and the game has gone with it.
                hung = replace(error.failure, tick=max(0, error.failure.tick))
                return _forfeit(hung, history)
            except (_PolicyError, InputError) as error:
                threw = error if isinstance(error, _PolicyError) else self._malformed_answer()
                if threw is None:
                    raise
                culprit, tick = threw.guarded, batch.position(0).time
                self._failures.append(_failure(culprit, culprit.seat, tick, threw.error))
            end = batch.position(0)
            with java_calls:
                history += int(engine.java.ordersHash(0)), _contents(end)
            if self._is_forfeit():
                return _forfeit(min(self._failures, key=_precedence), history)
            return self._result(end.time, history)

    def _note(self, failure: Failure) -> None:
        if not self._forfeits:
            failure.raise_or_warn()
        self._failures.append(failure)

    def _is_forfeit(self) -> bool:
        return self._forfeits and any(one.tick != AFTER_THE_GAME for one in self._failures)

    def _malformed_answer(self) -> _PolicyError | None:
        """Finds the policy whose actions the engine has refused."""
        players = self._home, self._batch.options.opponents[0]
        for player, side in zip(players, self._batch._running_engine().sides, strict=False):
            if isinstance(player, _Guarded):
                try:
                    side.check_ranges(player.answer)
                except InputError as error:
                    return _PolicyError(player, error.with_traceback(None))
        return None

    def _result(self, ticks: int, history: list[object]) -> MatchResult:
        batch = self._batch
        error, digest = " ".join(one.message for one in self._failures), _digest(history)
        if result := int(batch.infos["result"][0]):
            seat = batch.options.seat
            return MatchResult(seat if result > 0 else 1 - seat, ticks, "win", error, digest)
        ending: Any = "both fell" if batch.terminated[0] else "timeout"
        return MatchResult(-1, ticks, ending, error, digest)


def batch_for(
    players: Sequence[BotLike | Policy], given: Mapping[str, Any], skip_ticks: bool
) -> tuple[MicroRTSBatch, BotLike | Policy]:
    """One game between two players, and the one that has its slot."""
    options = resolve_options(1, 1, given)
    for player in players:
        if not callable(player):
            checked_bot(player, options.rules)
    # A policy takes the batch's slot if there is one; otherwise player 0's bot is its pilot.
    seat = int(callable(players[1]) and not callable(players[0]))
    home = players[seat]
    options = replace(
        options,
        encoding=options.encoding_for(home) if callable(home) else options.encoding,
        pilots=() if callable(home) else (home,),
        opponents=(players[1 - seat],),
        seat=seat,
        skip_ticks=skip_ticks,
    )
    return MicroRTSBatch(options), home


def actions_of(player: BotLike | Policy, batch: Batch) -> ArrayLike:
    """For the slot of a batch of one game. A bot plays in the engine, which reads no actions."""
    if callable(player):
        return player(batch.observations, batch.policy_infos())
    return np.zeros((1, *batch.action_space.shape), np.int8)  # type: ignore[misc]


def may_skip(player: object) -> bool:
    """A plain function is asked on every tick."""
    if isinstance(player.policy if isinstance(player, _Guarded) else player, ScriptedBot):
        return True
    trained_with = getattr(player, "env_kwargs", None)
    skipped = isinstance(trained_with, Mapping) and trained_with.get("skip_ticks")
    return not callable(player) or bool(skipped)


def _failure(player: object, seat: int, tick: int, error: BaseException) -> Failure:
    if isinstance(error, _OverrunError):
        message = f"The bot {name_of(player)} {error} on tick {tick}"
        return Failure(seat, tick, message, overran=True)
    # The player's own line, and not ours that refused its order.
    ours, stack = str(Path(__file__).parents[1]), traceback.extract_tb(error.__traceback__)
    frames = [frame for frame in stack if not frame.filename.startswith(ours)][-1:]
    place = "".join(f" at {frame.filename}:{frame.lineno}" for frame in frames)
    problem = f"failed on tick {tick}: {type(error).__name__}: {error}{place}"
    return Failure(seat, tick, f"The bot {name_of(player)} {problem}")


def _precedence(failure: Failure) -> tuple[bool, int]:
    """Of two that fail on one tick, player 0 was asked first."""
    return failure.tick == AFTER_THE_GAME, failure.player


def _forfeit(failure: Failure, history: list[object]) -> MatchResult:
    digest = _digest([*history, failure.player, failure.tick])
    ending: Any = "overrun" if failure.overran else "crash"
    return MatchResult(1 - failure.player, failure.tick, ending, failure.message, digest)


def _contents(position: Position) -> object:
    units = [(u.type, u.owner, u.x, u.y, u.hp, u.load) for u in position.units]
    size = position.width, position.height
    return size, position.time, position.stock, sorted(position.walls), units


def _digest(history: list[object]) -> str:
    return hashlib.sha256(ascii(history).encode()).hexdigest()[:16]
