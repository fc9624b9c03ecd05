"""Which runs to try, and what their outcomes prove.

No order of search suits every game, and one bad early choice can doom a long run. So the
strategies take turns, each from scratch, with more nodes in every round.
"""

import itertools
import math
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from griddly_lite._kernel.codes import LARGEST
from griddly_lite._search.archive import Archive
from griddly_lite._search.kernel.structs import EXHAUSTED, PRIORITIES, RUNNING, WON
from griddly_lite._search.run import SearchRun, Start
from griddly_lite._search.strategies import BREADTH_FIRST, STRATEGIES
from griddly_lite._search.traits import traits_of

FEWEST_NODES = 4000
_GROWTH = 4
_RADII = (LARGEST, 0, 1, 2, 4, 8)
_ARCHIVED = 4096


class _Job(NamedTuple):
    nodes: int
    strategy: dict[str, int]
    radius: int = LARGEST
    ignores_roamers: bool = False


def _orders() -> Iterator[tuple[dict[str, int], bool]]:
    """Objects that move by themselves make every state novel, so every other run ignores them."""
    for turn in itertools.count():
        for number, strategy in enumerate(STRATEGIES):
            yield strategy, (turn + number) % 2 == 0


class Portfolio:
    def __init__(self, start: Start, memory: int, shorten: float) -> None:
        """`memory` is in bytes, for each thread. `shorten` is how many steps it may search on."""
        self._start, self._memory, self._shorten = start, memory, shorten
        self._traits = traits_of(start.plan.game)
        self.line: NDArray[np.int32] | None = None
        self.archive: Archive | None = None
        self.is_proven = False
        """That the line is a shortest one or, without a line, that no win exists."""
        self.steps, self._last_step = 0, math.inf
        self._is_over = self._is_exact = False
        self._horizon = self._traits.horizon if self._traits.needs_waiting else 0
        self._archived_nodes = self._runs = 0
        self._tried: set[tuple[int, ...]] = set()
        self._jobs, self._lock = self._finding(), threading.Lock()

    def search(self, seconds: float, threads: int) -> None:
        self._deadline = time.monotonic() + seconds
        # The first round takes milliseconds. On one thread, it always goes the same way.
        self._work(until_run=1 + len(STRATEGIES))
        with ThreadPoolExecutor(threads, "griddly_lite.solve") as pool:
            try:
                for worker in [pool.submit(self._work) for _ in range(threads * self._goes_on)]:
                    worker.result()
            finally:
                self._is_over = True

    @property
    def _goes_on(self) -> bool:
        return (
            not self._is_over and self.steps < self._last_step and time.monotonic() < self._deadline
        )

    def _work(self, until_run: int = LARGEST) -> None:
        try:
            while self._goes_on and self._runs < until_run:
                self._try_next()
        except BaseException:
            self._is_over = True
            raise

    def _rounds(self) -> Iterator[int]:
        nodes = FEWEST_NODES
        while True:
            yield nodes
            nodes = min(nodes * _GROWTH, self._start.nodes_in(self._memory))

    def _finding(self) -> Iterator[_Job]:
        yield _Job(FEWEST_NODES, BREADTH_FIRST)
        orders = _orders()
        for nodes in self._rounds():
            for strategy, ignores_roamers in itertools.islice(orders, len(STRATEGIES)):
                yield _Job(nodes, strategy, ignores_roamers=ignores_roamers)

    def _shortening(self) -> Iterator[_Job]:
        """Breadth first near the line (Nakhost and Müller), and the others for a shorter one."""
        orders = _orders()
        for nodes in self._rounds():
            for radius in _RADII:
                while (job := self._untried(nodes, radius)) is not None:
                    yield job
                strategy, ignores_roamers = next(orders)
                yield _Job(max(FEWEST_NODES, nodes // _GROWTH), strategy, LARGEST, ignores_roamers)

    def _untried(self, nodes: int, radius: int) -> _Job | None:
        assert self.line is not None
        around = radius, 0 if radius == LARGEST else len(self.line)
        if around in self._tried or (*around, nodes) in self._tried:
            return None
        self._tried.add((*around, nodes))
        return _Job(nodes, BREADTH_FIRST, radius)

    def _try_next(self) -> None:
        with self._lock:
            job, line = next(self._jobs), self.line
            self._runs += 1
            fields: dict[str, Any] = {
                "strategy": job.strategy,
                "random": self._runs * 15_485_863 & LARGEST,
                "exact": self._is_exact,
                "horizon": self._horizon,
                "radius": job.radius,
                "bound": LARGEST if line is None else len(line),
                "line": [] if line is None or job.radius == LARGEST else line.ravel().tolist(),
            }
        fields |= self._traits.without_roamers if job.ignores_roamers else {}
        run, outcome, steps = SearchRun(self._start, job.nodes, self._memory, fields), RUNNING, 0
        while outcome == RUNNING and self._goes_on and (line is None) == (self.line is None):
            outcome = run.advance()
            steps += run.state.steps
        with self._lock:
            self.steps += steps
            self._learn(job, run, outcome)

    def _learn(self, job: _Job, run: SearchRun, outcome: int) -> None:
        state, is_first = run.state, self.line is None
        if is_first and (outcome == WON or state.count > 2 * self._archived_nodes):
            self.archive, self._archived_nodes = run.archive(_ARCHIVED), state.count
        if outcome == WON:
            line = run.line()
            if self.line is None or len(line) < len(self.line):
                self.line = line
            if is_first:
                self._jobs, self._last_step = self._shortening(), self.steps + self._shorten
            is_whole = job.strategy is BREADTH_FIRST and len(line) < PRIORITIES
        else:
            is_whole = outcome == EXHAUSTED and (self.line is None or state.bound == len(self.line))
            # Another order can reach a state late, and so miss a line that is within the bound.
            is_whole &= is_first or (job.strategy is BREADTH_FIRST and state.bound < PRIORITIES)
        if outcome == EXHAUSTED and job.strategy is BREADTH_FIRST:
            self._tried.add((job.radius, state.bound))
        if is_whole and not state.skipped:
            self._conclude(run)

    def _conclude(self, run: SearchRun) -> None:
        """A run has left nothing out, but its keys may have merged states that differ."""
        state, traits = run.state, self._traits
        horizon = LARGEST if state.cut else traits.horizon
        tells_apart = state.horizon >= horizon and (
            state.exact or not (traits.has_order or state.drew)
        )
        if tells_apart or self.line is not None:
            self._is_over = True
            self.is_proven |= bool(tells_apart and not state.drew and not self._start.drew)
        else:
            self._is_exact, self._horizon = True, max(self._horizon, horizon)
