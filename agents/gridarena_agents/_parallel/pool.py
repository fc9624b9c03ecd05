"""Runs jobs on several processes."""

import itertools
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from typing import Any, TypeAlias, TypeVar

import cloudpickle
import loky
import psutil

from gridarena._base.errors import Error
from gridarena_agents._config.parts import parts
from gridarena_agents._config.players import allowed_code

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")
Work: TypeAlias = Callable[[Job, Callable[[], bool]], Outcome]
"""Gets a job, and a function that tells whether it has been asked to stop."""

_SECONDS_BETWEEN_CHECKS = 0.2
_MOST_WORKERS = 61 if os.name == "nt" else 1000  # Windows can wait for no more.
_stop_of_worker: Any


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
