"""Helper threads for the kernel's `work`."""

import os
import threading
import weakref
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

import numba
import numpy as np

from griddly_lite._kernel.sharing import BOARD_WIDTH, CHUNK, END, FIRST, NEXT, PATIENCE, PRESENT

Call = Callable[[], int]

_CHUNKS_PER_THREAD = 32
_PATIENCE = 20_000
"""How often a helper looks for a job before it leaves: for some tenths of a millisecond."""


class ThreadPool:
    """The caller and its helpers, which start on first use, and again after a fork.

    Waking a thread takes as long as stepping hundreds of games. So after a job a helper waits in
    the kernel for a moment, with the arrays that it was given, in case another comes.
    """

    def __init__(self, threads: int, games: int) -> None:
        self._size = self._in_use = 1 if numba.config.DISABLE_JIT else threads
        self._games = games
        self._process = 0
        self._inboxes: list[SimpleQueue[Any]] = []
        self.board = np.zeros((1, BOARD_WIDTH), np.int32)
        self.close = weakref.finalize(self, _dismiss, self._inboxes)

    def bind(self, bind_work: Callable[..., Call], *arguments: Any) -> None:
        """`bind_work` makes a call of `work` out of its arguments, of which these are the last."""
        self._bind_work, self._arguments = bind_work, arguments
        self._share_out(self._in_use)

    def limit(self, threads: int | None) -> None:
        """Use at most so many from now on."""
        wanted = min(threads or self._size, self._size)
        if wanted != self._in_use:
            self._share_out(wanted)

    def run(self, job: int) -> int:
        """Returns, once every game is done, the thread on which one failed, or NONE."""
        if self._in_use > 1:
            if self._process != os.getpid():
                self._start()
            for thread in range(1, self._in_use):
                if not self.board[thread, PRESENT]:
                    call = self._calls.get((thread, 0)) or self._make_call(thread, 0)
                    self.board[thread, PRESENT] = 1
                    self._inboxes[thread - 1].put(call)
        return (self._calls.get((0, job)) or self._make_call(0, job))()

    def _make_call(self, thread: int, job: int) -> Call:
        call = self._calls[thread, job] = self._bind_work(self.board, thread, job, *self._arguments)
        return call

    def _share_out(self, threads: int) -> None:
        """Helpers that wait at the old board leave at once, and never see the new one."""
        bounds = np.arange(threads + 1) * self._games // threads
        board = np.zeros((threads, BOARD_WIDTH), np.int32)
        board[:, FIRST], board[:, NEXT], board[:, END] = bounds[:-1], bounds[1:], bounds[1:]
        share = self._games // threads
        board[:, CHUNK] = share if threads == 1 else max(1, share // _CHUNKS_PER_THREAD)
        board[:, PATIENCE], self.board[:, PATIENCE] = _PATIENCE, 0
        self._calls: dict[tuple[int, int], Call] = {}
        self.board, self._in_use = board, threads

    def _start(self) -> None:
        self._process = os.getpid()
        self._share_out(self._in_use)
        self._inboxes[:] = [SimpleQueue() for _ in range(1, self._size)]
        for inbox in self._inboxes:
            threading.Thread(target=_help, args=[inbox], name="griddly_lite", daemon=True).start()


def _help(inbox: "SimpleQueue[Any]") -> None:
    while (call := inbox.get()) is not None:
        call()
        del call  # or it would keep the games alive


def _dismiss(inboxes: list["SimpleQueue[Any]"]) -> None:
    for inbox in inboxes:
        inbox.put(None)
