"""`griddly_lite.solve`."""

import contextlib
import io
import math
import os
import time
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from gridarena._base.errors import Error, InputError, real_number, whole_number
from gridarena._base.machine import total_memory, usable_cores
from gridarena._core.recorder import Record, driver_of
from griddly_lite._search.archive import Archive, as_actions
from griddly_lite._search.traits import is_competitive
from griddly_lite._sim.batch import GridBatch
from griddly_lite._sim.options import Options, resolve_options

Status = Literal["won", "no win exists", "none found"]
DEFAULT_MEMORY_MB = 1024


@dataclass(frozen=True, eq=False)
class Solution:
    """What `solve` found out about one level."""

    status: Status
    """`"won"`; `"no win exists"`, which is proven; or `"none found"` before the search ended."""
    actions: NDArray[np.int64] | None = field(repr=False)
    """The actions that win after `reset(seed=seed)`, one for each step; or None. With several
    players, each step has a row for each."""
    reward: float | None
    """The first player's total reward over those actions; or None."""
    shortest: bool
    """Whether it is proven that no win is shorter."""
    seed: int
    """The seed that the search used."""
    seconds: float
    """How long the search took."""
    steps_searched: int
    """How many steps of the game the search played."""
    archive: Archive = field(repr=False)
    """States that the search reached, even if it found no win."""


def solve(
    game: str | os.PathLike[str],
    level: int | str = 0,
    *,
    seconds: float = 10.0,
    seed: int = 0,
    shorten: bool | int = True,
    max_steps: int | None = None,
    threads: int | None = None,
    memory_mb: int = DEFAULT_MEMORY_MB,
    limits: dict[str, int] | None = None,
    record: Record = None,
) -> Solution:
    """Search for actions that win a level of a single-player or cooperative game.

    `game`, `level` (a number or a level string), `max_steps`, `limits` and `record` are as for
    `GridGame-v0`. In a game of chance, the actions win only with this `seed`.

    The search ends after `seconds`, or once its answer cannot improve. With `shorten=False` it ends
    at the first win. With a number as `shorten`, it searches about that many more steps after the
    first win, which on one thread always gives the same answer.
    """
    seconds, seed = real_number("seconds", seconds, 0, 1e7), whole_number("seed", seed, 0)
    threads = usable_cores() if threads is None else whole_number("threads", threads, 1, 1024)
    memory = min(whole_number("memory_mb", memory_mb, 1) << 20, total_memory() // 2)
    if not isinstance(level, str):
        level = whole_number("The level to solve, unless it is a level string,", level, 0)
    given = {"game": game, "level": level, "max_steps": max_steps, "limits": limits}
    options = resolve_options(given | {"observer": "None"})
    if is_competitive(options.game.rules, options.levels[0]):
        raise InputError(
            f"The players of {options.game.file_name} compete with each other, and solve is for "
            "single-player and cooperative games. Train and evaluate players for it instead."
        )
    if isinstance(shorten, bool | np.bool_):
        effort = math.inf if shorten else 0
    else:
        effort = whole_number("shorten, unless it is True or False,", shorten, 0)
    # A game that prints would print every line that is played here.
    prints = options.plan().tables.printed
    with contextlib.redirect_stdout(io.StringIO()) if prints else contextlib.nullcontext():
        return _solve(options, seconds, seed, effort, threads, memory, record)


def _solve(
    options: Options,
    seconds: float,
    seed: int,
    shorten: float,
    threads: int,
    memory: int,
    record: Record,
) -> Solution:
    from griddly_lite._search.portfolio import FEWEST_NODES, Portfolio
    from griddly_lite._search.run import Start

    start = Start.of(options, seed)
    began = time.monotonic()
    # A thread with little memory can try only small runs.
    while threads > 1 and start.nodes_in(memory // threads) < 64 * FEWEST_NODES:
        threads -= 1
    if start.nodes_in(memory // threads) < FEWEST_NODES:
        raise InputError(f"{memory >> 20} MB is too little to search this level. Raise memory_mb.")
    portfolio = Portfolio(start, memory // threads, shorten)
    can_be_won = bool(options.game.rules.win_rules)
    if can_be_won:
        portfolio.search(seconds, threads)
    status: Status = "no win exists" if portfolio.is_proven or not can_be_won else "none found"
    actions = reward = None
    if portfolio.line is not None:
        moves = start.actions(portfolio.line)
        status, actions, reward = "won", as_actions(moves), _play(options, seed, moves, record)
    archive = portfolio.archive or Archive(
        np.array([-1]), start.actions(np.zeros(start.players, np.int32)), np.zeros(1, np.int32)
    )
    shortest, spent = status == "won" and portfolio.is_proven, time.monotonic() - began
    return Solution(status, actions, reward, shortest, seed, spent, portfolio.steps, archive)


def _play(options: Options, seed: int, moves: NDArray[np.int64], record: Record) -> float:
    """The line's reward in a fresh environment, where it must win with its last step."""
    batch, reward = GridBatch(options, 1, 1), 0.0
    with contextlib.closing(driver_of(batch, record, ["solve"] * batch.num_slots)) as driver:
        driver.reset(seeds=[seed])
        for left, actions in zip(range(len(moves) - 1, -1, -1), moves, strict=True):
            driver.step(actions)
            reward += float(batch.rewards[0])
            if (batch.infos["result"] == 1).all() != (left == 0) or (left and batch.terminated[0]):
                raise Error("The line that the search found does not win. Please report this bug.")
    return reward
