"""Threads that share out a call which releases the GIL."""

import os
import threading
import weakref
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, TypeVar

Result = TypeVar("Result")


class Crew:
    """The caller and `size - 1` helpers. They start on first use, and again after a fork."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._process = 0
        self._inboxes: list[SimpleQueue[Any]] = []
        self.close = weakref.finalize(self, _dismiss, self._inboxes)

    def run(self, job: Callable[[int], Result]) -> list[Result]:
        """`job(member)` for every member at once. No helper is still at work when this returns."""
        if self._size == 1:
            return [job(0)]
        if self._process != os.getpid():
            self._start()
        outbox: SimpleQueue[tuple[int, Any]] = SimpleQueue()
        for inbox in self._inboxes:
            inbox.put((job, outbox))
        results = {}
        try:
            results[0] = job(0)
        finally:
            results.update(outbox.get() for _ in self._inboxes)
        for result in results.values():
            if isinstance(result, Exception):
                raise result
        return [results[member] for member in range(self._size)]

    def _start(self) -> None:
        self._process = os.getpid()
        self._inboxes[:] = [SimpleQueue() for _ in range(1, self._size)]
        for member, inbox in enumerate(self._inboxes, start=1):
            threading.Thread(
                None, _help, f"griddly_lite-{member}", (member, inbox), daemon=True
            ).start()


def _help(member: int, inbox: "SimpleQueue[Any]") -> None:
    while (task := inbox.get()) is not None:
        try:
            task[1].put((member, task[0](member)))
        except Exception as error:
            task[1].put((member, error))
        del task  # or it would keep the games alive


def _dismiss(inboxes: list["SimpleQueue[Any]"]) -> None:
    for inbox in inboxes:
        inbox.put(None)
