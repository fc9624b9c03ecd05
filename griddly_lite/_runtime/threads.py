"""Helper threads for the kernel's `work`."""

import os
import threading
import weakref
from queue import SimpleQueue
from typing import Any

import numba
import numpy as np

from griddly_lite._kernel import entry
from griddly_lite._kernel.sharing import BOARD_WIDTH, CHUNK, END, FIRST, NEXT, PRESENT

_CHUNKS_PER_THREAD = 32


class ThreadPool:
    """The caller and its helpers, which start on first use, and again after a fork.

    Waking a thread takes as long as stepping hundreds of games. So after a job a helper waits in
    the kernel for a moment, with the arrays that it was given, in case another comes.
    """

    def __init__(self, threads: int, games: int) -> None:
        self._size = 1 if numba.config.DISABLE_JIT else threads
        self._games = games
        self._process = 0
        self._inboxes: list[SimpleQueue[Any]] = []
        self.close = weakref.finalize(self, _dismiss, self._inboxes)

    def bind(self, *arguments: Any) -> None:
        """What `work` is called with. Helpers that hold older arrays never see the new board."""
        bounds = np.arange(self._size + 1) * self._games // self._size
        self._board = board = np.zeros((self._size, BOARD_WIDTH), np.int32)
        board[:, FIRST], board[:, NEXT], board[:, END] = bounds[:-1], bounds[1:], bounds[1:]
        share = self._games // self._size
        board[:, CHUNK] = share if self._size == 1 else max(1, share // _CHUNKS_PER_THREAD)
        self._arguments = arguments

    def run(self, job: int) -> int:
        """Returns, once every game is done, the thread on which one failed, or NONE."""
        if self._size > 1:
            if self._process != os.getpid():
                self._start()
            for thread, inbox in enumerate(self._inboxes, start=1):
                if not self._board[thread, PRESENT]:
                    self._board[thread, PRESENT] = 1
                    inbox.put((self._board, thread, job, *self._arguments))
        return entry.work(self._board, 0, job, *self._arguments)

    def _start(self) -> None:
        self._process = os.getpid()
        self.bind(*self._arguments)
        self._inboxes[:] = [SimpleQueue() for _ in range(1, self._size)]
        for inbox in self._inboxes:
            threading.Thread(target=_help, args=[inbox], name="griddly_lite", daemon=True).start()


def _help(inbox: "SimpleQueue[Any]") -> None:
    while (arguments := inbox.get()) is not None:
        entry.work(*arguments)
        del arguments  # or it would keep the games alive


def _dismiss(inboxes: list["SimpleQueue[Any]"]) -> None:
    for inbox in inboxes:
        inbox.put(None)
