"""Long work on several processes, which stops in good order and has its folder to itself."""

import itertools
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.synchronize import Event
from pathlib import Path
from typing import TypeAlias, TypeVar

import filelock

from gridarena._base.errors import Error, InputError
from gridarena._base.files import remove_partial_files

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")
Work: TypeAlias = Callable[[Job, Callable[[], bool]], Outcome]
"""Gets a job, and a function that tells whether it has been asked to stop."""

_SECONDS_BETWEEN_CHECKS = 0.2
_MOST_WORKERS = 61 if os.name == "nt" else 1000  # Windows can wait for no more.
_stop_of_worker: Event


def outcomes(
    work: Work[Job, Outcome], jobs: Sequence[Job], workers: int, stop: threading.Event
) -> Iterator[tuple[Job, Outcome]]:
    """In the order in which they end. Once `stop` is set, no job starts."""
    workers = min(workers, len(jobs), _MOST_WORKERS)
    waiting = (job for job in jobs if not stop.is_set())
    if workers <= 1:
        yield from ((job, work(job, stop.is_set)) for job in waiting)
        return
    # Java does not survive a fork.
    context = multiprocessing.get_context("spawn")
    shared_stop = context.Event()
    running: dict[Future[Outcome], Job] = {}
    with ProcessPoolExecutor(workers, context, _start_worker, (shared_stop,)) as pool:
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
        except BrokenProcessPool:
            raise Error(
                "A worker process died, perhaps for lack of memory. Nothing saved is lost: run the "
                "command again, with fewer --workers."
            ) from None
        finally:
            shared_stop.set()


def _start_worker(stop: Event) -> None:
    global _stop_of_worker
    _stop_of_worker = stop
    # Ctrl-C reaches every process of a terminal. The parent passes it on in good order.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """An orphan would go on writing to a folder that is no longer locked."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _work(work: Work[Job, Outcome], job: Job) -> Outcome:
    return work(job, _stop_of_worker.is_set)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    lock = filelock.FileLock(folder / ".lock")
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
    previous = {number: signal.signal(number, request) for number in signals}
    try:
        yield stop
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
