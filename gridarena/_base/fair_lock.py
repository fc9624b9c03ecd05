"""A re-entrant lock that lets a waiting thread go first."""

import _thread
import threading


class FairLock(_thread.RLock):  # type: ignore[misc]
    """For `with`. A thread that steps in a loop takes a plain lock again before a waiter wakes."""

    def __init__(self) -> None:
        self._next_in_line = threading.Lock()
        self.has_waiter = False

    def __enter__(self) -> None:  # type: ignore[override]
        if self.has_waiter or not self.acquire(False):
            self.wait()

    def wait(self) -> None:
        """Acquire it after any thread that is waiting already."""
        if self._is_owned():  # type: ignore[attr-defined]
            self.acquire()
            return
        with self._next_in_line:
            try:
                self.has_waiter = True
                self.acquire()
            finally:
                self.has_waiter = False
