"""Torch's thread count, which belongs to the whole process."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    """Afterwards it is as it was, whatever was set meanwhile."""
    # A league of bots needs no torch, and is spared the seconds that it takes to import.
    if (torch := sys.modules.get("torch")) is None:
        yield
        return
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
