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
        results: dict[int, Any] = {}
        bell: SimpleQueue[None] = SimpleQueue()
        for inbox in self._inboxes:
            inbox.put((job, results, bell))
        try:
            results[0] = job(0)
            self._wait(results, bell)
        except BaseException:  # such as Ctrl-C
            results[0] = None
            self._wait(results, bell)
            raise
        for result in results.values():
            if isinstance(result, Exception):
                raise result
        return [results[member] for member in range(self._size)]

    def _wait(self, results: dict[int, Any], bell: "SimpleQueue[None]") -> None:
        while len(results) < self._size:
            bell.get()

    def _start(self) -> None:
        self._process = os.getpid()
        self._inboxes[:] = [SimpleQueue() for _ in range(1, self._size)]
        for member, inbox in enumerate(self._inboxes, start=1):
            threading.Thread(
                None, _help, f"griddly_lite-{member}", (member, inbox), daemon=True
            ).start()


def _help(member: int, inbox: "SimpleQueue[Any]") -> None:
    while (task := inbox.get()) is not None:
        job, results, bell = task
        try:
            results[member] = job(member)
        except Exception as error:
            results[member] = error
        bell.put(None)
        del task, job  # or they would keep the games alive


def _dismiss(inboxes: list["SimpleQueue[Any]"]) -> None:
    for inbox in inboxes:
        inbox.put(None)
