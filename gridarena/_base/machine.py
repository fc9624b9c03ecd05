"""Facts about the machine, and the one setting that we change."""

import contextlib
import ctypes
import os
import platform
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import psutil

from gridarena._base.errors import InputError

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # glibc's names for them
_CGROUPS, _OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
_CPU_INFO = Path("/proc/cpuinfo")


def usable_cores() -> int:
    """Those that this process may run on, and no more than its container's CPU quota pays for."""
    pinned = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    limits = [len(pinned) or os.cpu_count() or 1]
    for folder in _cgroup_folders("cpu"):
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            # With no quota, version 2 says "max" and version 1 says -1.
            with contextlib.suppress(OSError, ValueError):
                words = [word for name in names for word in (folder / name).read_bytes().split()]
                quota, period = map(int, words)
                # Rounded down: threads that outrun the quota are all stopped until the next period.
                limits += [max(1, quota // period)] if quota > 0 else []
    return min(limits)


def processor_name() -> str:
    with contextlib.suppress(OSError):
        for line in _CPU_INFO.read_text("utf-8", "replace").splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()


@cache
def total_memory() -> int:
    """In bytes. A container or a cluster's job can have less than its machine."""
    limits = [int(psutil.virtual_memory().total)]
    for folder in _cgroup_folders("memory"):
        for name in ("memory.max", "memory.limit_in_bytes"):
            with contextlib.suppress(OSError, ValueError):
                limits.append(int((folder / name).read_bytes()))
    return min(limits)


def _cgroup_folders(controller: str) -> Iterator[Path]:
    """Of this process's control group and of those above it, whose limits all apply."""
    try:
        lines = os.fsdecode(_OWN_CGROUPS.read_bytes()).splitlines()
    except OSError:
        return
    for line in lines:
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            mount = _CGROUPS / controller if controllers else _CGROUPS
            group = Path(path.lstrip("/"))
            # A container may see its own group at the mount, under a path that does not exist.
            yield from (mount / one for one in (group, *group.parents))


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
