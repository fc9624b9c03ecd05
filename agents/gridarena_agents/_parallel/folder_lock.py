"""Keeps an output folder to one process, and other people's files in it safe."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from gridarena._base.errors import Error, InputError
from gridarena._base.files import remove_partial_files

LOCK = ".lock"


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
