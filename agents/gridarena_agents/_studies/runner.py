"""Runs a study's jobs on several processes, and keeps each result as it comes."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.synchronize import Event
from pathlib import Path

import filelock

from gridarena._errors import Error, InputError
from gridarena_agents._studies.job import Job
from gridarena_agents._studies.results import FILE_NAME, Result, read_results, write_results
from gridarena_agents._training import stop_requests

_SECONDS_BETWEEN_CHECKS = 0.2
_stop_of_worker: Event


def run_jobs(jobs: Sequence[Job], folder: Path, workers: int) -> bool:
    """Those that have no result yet. Returns whether all have one now."""
    with _locked(folder), stop_requests() as stop:
        results = read_results(folder)
        stored = {(one.task, one.method, one.seed): one for one in results}
        left = []
        for job in jobs:
            if done := stored.get((job.setting.task, job.setting.method, job.seed)):
                job.require_same_settings(done.config, folder / FILE_NAME)
            else:
                left.append(job)
        finished = len(jobs) - len(left)
        print(f"{folder}: {len(left)} of {len(jobs)} runs to go.", file=sys.stderr, flush=True)
        for job, made in _outcomes(left, folder, min(workers, len(left)), stop):
            if made:
                stored |= {(one.task, one.method, one.seed): one for one in made}
                write_results(folder, stored.values())
                finished += 1
                took = f"{made[0].curves['seconds'][-1]:.0f} s"
                print(f"{finished}/{len(jobs)} {job.name}, {took}", file=sys.stderr, flush=True)
    return finished == len(jobs)


def _outcomes(
    jobs: Sequence[Job], folder: Path, workers: int, stop: threading.Event
) -> Iterator[tuple[Job, list[Result]]]:
    if workers <= 1:
        for job in jobs:
            yield job, [] if stop.is_set() else job.run(folder, stop.is_set)
        return
    # Java does not survive a fork.
    context = multiprocessing.get_context("spawn")
    shared_stop = context.Event()
    with ProcessPoolExecutor(workers, context, _start_worker, (shared_stop,)) as pool:
        running = {pool.submit(_work, job, folder): job for job in jobs}
        try:
            while running:
                if stop.is_set():
                    shared_stop.set()
                for future in wait(running, _SECONDS_BETWEEN_CHECKS, FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()
        except BrokenProcessPool:
            raise Error(
                f"{folder}: a worker process died, perhaps for lack of memory. Nothing saved is "
                "lost: run the command again, with fewer --workers."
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


def _work(job: Job, folder: Path) -> list[Result]:
    return [] if _stop_of_worker.is_set() else job.run(folder, _stop_of_worker.is_set)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    lock = filelock.FileLock(folder / "runs" / ".lock")
    try:
        (folder / "runs").mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(
            f"{folder}: another process is running this study. Wait, or choose another --out."
        ) from None
    except OSError as error:
        raise Error(
            f"{folder}: cannot be written: {error.strerror}. Choose another --out."
        ) from None
    try:
        yield
    finally:
        lock.release()
