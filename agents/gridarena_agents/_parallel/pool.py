"""Long work on several processes, which stops in good order and has its folder to itself."""

import itertools
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import cloudpickle
import filelock
import loky
import psutil

from gridarena._base.errors import Error, InputError
from gridarena._base.files import remove_partial_files
from gridarena_agents._config.parts import parts
from gridarena_agents._config.players import allowed_code

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")
Work: TypeAlias = Callable[[Job, Callable[[], bool]], Outcome]
"""Gets a job, and a function that tells whether it has been asked to stop."""

_SECONDS_BETWEEN_CHECKS = 0.2
_MOST_WORKERS = 61 if os.name == "nt" else 1000  # Windows can wait for no more.
LOCK = ".lock"
_stop_of_worker: Any


class Interrupted(KeyboardInterrupt):
    """Raised by `train`, `league` and `study` after Ctrl-C or SIGTERM, once the work is saved."""

    def __init__(self, message: str, result: Any) -> None:
        super().__init__(message)
        self.result = result
        """What the function would have returned, for the work done so far."""


def outcomes(
    work: Work[Job, Outcome], jobs: Sequence[Job], workers: int, stop: threading.Event
) -> Iterator[tuple[Job, Outcome]]:
    """In the order in which they end. Once `stop` is set, no job starts."""
    workers = min(workers, len(jobs), _MOST_WORKERS)
    waiting = (job for job in jobs if not stop.is_set())
    if workers <= 1:
        yield from ((job, work(job, stop.is_set)) for job in waiting)
        return
    # Java does not survive a fork, and unlike a spawn, loky does not run the user's script again.
    context = loky.backend.get_context("loky")
    shared_stop = context.Event()
    code = cloudpickle.dumps(({key: one for key, one in parts.items() if one.file}, allowed_code))
    start = shared_stop, os.getpid(), code
    running: dict[Future[Outcome], Job] = {}
    with loky.ProcessPoolExecutor(
        workers, context=context, initializer=_start_worker, initargs=start
    ) as pool:
        try:
            while True:
                for job in itertools.islice(waiting, workers - len(running)):
                    running[pool.submit(_work, work, job)] = job
                if not running:
                    return
                if stop.is_set():
                    shared_stop.set()
                for future in wait(running, _SECONDS_BETWEEN_CHECKS, FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()
        except loky.BrokenProcessPool:
            raise Error(
                "A worker process died, perhaps for lack of memory. Nothing saved is lost: run the "
                "command again, with fewer --workers."
            ) from None
        finally:
            shared_stop.set()


def _start_worker(stop: Any, parent: int, code: bytes) -> None:
    global _stop_of_worker
    _stop_of_worker = stop
    # Ctrl-C reaches every process of a terminal. The parent passes it on in good order.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with, args=[parent], daemon=True).start()
    users_parts, users_players = cloudpickle.loads(code)
    parts.update(users_parts)
    allowed_code.update(users_players)


def _exit_with(parent: int) -> None:
    """An orphan would go on writing to a folder that is no longer locked."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_SECONDS_BETWEEN_CHECKS)
    os._exit(1)


def _work(work: Work[Job, Outcome], job: Job) -> Outcome:
    return work(job, _stop_of_worker.is_set)


def require_no_others_files(folder: Path, marker: str, written: Iterable[str]) -> None:
    """In a folder that lacks the marker of our own work, those names belong to someone else."""
    if not os.path.lexists(folder / marker):
        for path in (folder / name for name in written):
            if os.path.lexists(path):
                raise InputError(f"{path} would be overwritten. Move it, or choose another --out.")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    lock = filelock.FileLock(folder / LOCK)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(
            f"{folder}: another process is working here. Wait, or choose another --out."
        ) from None
    except OSError as error:
        raise Error(
            f"{folder}: cannot be written: {error.strerror}. Choose another --out."
        ) from None
    try:
        remove_partial_files(folder)
        yield
    finally:
        lock.release()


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
