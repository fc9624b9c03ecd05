"""Facts about the machine, and the one setting that we change."""

import contextlib
import ctypes
import os
import platform
from functools import cache
from pathlib import Path

import psutil

from gridarena._base.errors import InputError

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # glibc's names for them


def usable_cores() -> int:
    """Those that this process may run on, which can be fewer than the machine has."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@cache
def total_memory() -> int:
    """In bytes. A container can have less than its machine."""
    limits = [int(psutil.virtual_memory().total)]
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        with contextlib.suppress(OSError, ValueError):
            limits.append(int(Path("/sys/fs/cgroup", name).read_bytes()))
    return min(limits)


def require_memory(size: int, what: str, advice: str) -> None:
    """The system would promise the memory, and kill the process when it came to use it."""
    if size > total_memory():
        raise InputError(
            f"{what} would need {size / 2**30:,.1f} GiB, and this machine has "
            f"{total_memory() / 2**30:.1f}. {advice}"
        )


def reuse_freed_memory() -> None:
    """By default glibc gives large blocks back, and each new tensor then faults its pages in."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_TRIM_THRESHOLD, 256 << 20)
        libc.mallopt(_MMAP_THRESHOLD, 32 << 20)
