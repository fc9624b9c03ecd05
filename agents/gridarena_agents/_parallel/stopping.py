"""Lets long work stop in good order on Ctrl-C or SIGTERM."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class Interrupted(KeyboardInterrupt):
    """Raised by `train`, `league` and `study` after Ctrl-C or SIGTERM, once the work is saved."""

    def __init__(self, message: str, result: Any) -> None:
        super().__init__(message)
        self.result = result
        """What the function would have returned, for the work done so far."""


@contextmanager
def stop_requests() -> Iterator[threading.Event]:
    """The first signal lets the update under way finish. A second one interrupts it."""
    stop = threading.Event()

    def request(number: int, frame: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()

    in_main_thread = threading.current_thread() is threading.main_thread()
    signals = (signal.SIGINT, signal.SIGTERM) if in_main_thread else ()
    # A handler that was set outside Python reads as None, and could not be put back.
    known = [number for number in signals if signal.getsignal(number) is not None]
    previous = {number: signal.signal(number, request) for number in known}
    try:
        yield stop
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
