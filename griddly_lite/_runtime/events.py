"""What the kernel logs as it plays: for histories, traces and the `print` command."""

import sys
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from griddly_lite._compiler.plan import Plan
from griddly_lite._kernel.codes import Happening
from griddly_lite._kernel.memory import part_of, struct_in
from griddly_lite._kernel.program import Event, Program, Tally


class EventLog:
    """The events of the latest step on the first thread. `programs` has a row for each thread."""

    def __init__(self, plan: Plan, programs: NDArray[np.int32]) -> None:
        self._plan, self._programs = plan, programs
        self._first = struct_in(Program, programs, 0)

    def __iter__(self) -> Iterator[Event]:
        return iter(part_of(self._first.events, 0, self._first.event_count))

    def start_tracing(self) -> None:
        """Before the first step: have the events say why, and behaviours be counted."""
        for thread in range(len(self._programs)):
            program = struct_in(Program, self._programs, thread)
            program.keeps_history = program.traces = 1

    def rows(self) -> NDArray[np.int32]:
        """A copy, with a row for each event."""
        words = self._programs[0, self._first.events.at :][: self._first.event_count * Event.WORDS]
        return words.reshape(-1, Event.WORDS).copy()

    def take_tallies(self) -> NDArray[np.int64]:
        """For each behaviour, the fields of its `Tally` since the last call, from all threads."""
        tallies = self._first.tallies
        words = self._programs[:, tallies.at : tallies.at + len(tallies) * Tally.WORDS]
        totals: NDArray[np.int64] = words.sum(axis=0, dtype=np.int64).reshape(-1, Tally.WORDS)
        words[:] = 0
        return totals

    def write_prints(self) -> None:
        for event in self:
            if event.happening == Happening.PRINTED:
                part = self._plan.tables.printed[event.player]
                shown = str(event.value if part.word is None else part.word)
                encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
                shown = shown.encode(encoding, "backslashreplace").decode(encoding)
                print(shown, end="\n" if part.ends_line else " ")
        if self._first.event_count == self._plan.limits.history:
            print(f'(the rest is cut; pass limits={{"history": {4 * self._plan.limits.history}}})')
