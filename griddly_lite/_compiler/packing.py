"""Lays out the kernel's structs in flat arrays."""

import mmap
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from griddly_lite._kernel.memory import Struct, words_of


@dataclass(frozen=True)
class Room:
    """In place of a span's items: this many, all zero."""

    length: int


@dataclass(frozen=True)
class Block:
    """A packed struct: its first words, which are followed by zeros up to `size`."""

    words: NDArray[np.int32]
    size: int

    def rows(self, count: int) -> NDArray[np.int32]:
        """Each starts a cache line."""
        words = np.zeros(count * self._row_length + 16, np.int32)
        start = -words.ctypes.data % 64 // 4
        return self._filled(words[start:][: len(words) - 16].reshape(count, self._row_length))

    def sparse_rows(self, count: int) -> NDArray[np.int32]:
        """For rooms that mostly stay unused. `np.zeros` may clear, or use huge pages for, all."""
        pages = mmap.mmap(-1, 4 * count * self._row_length, access=mmap.ACCESS_COPY)
        return self._filled(np.frombuffer(pages, np.int32).reshape(count, -1))

    @property
    def _row_length(self) -> int:
        # An odd number of cache lines a row keeps the rows from competing for the same cache sets.
        return (self.size // 16 + 1 | 1) * 16

    def _filled(self, rows: NDArray[np.int32]) -> NDArray[np.int32]:
        rows[:, : len(self.words)] = self.words
        return rows


def pack(layout: type[Struct], values: Mapping[str, Any]) -> Block:
    """Lay out a struct, given as a mapping. Spans are lists or `Room`s; what is left out is 0."""
    words = [0] * layout.WORDS
    rooms: list[tuple[int, int]] = []

    def write(at: int, kind: Any, value: Any) -> None:
        if kind is int:
            words[at] = int(value)
        elif kind is float:
            words[at] = int(np.float32(value).view(np.int32))
        elif isinstance(value, Mapping):
            for name, item in value.items():
                write(at + kind.FIELDS[name][0], kind.FIELDS[name][1], item)
        elif isinstance(value, Room):
            words[at + 1] = value.length
            rooms.append((at, value.length * words_of(get_args(kind)[0])))
        else:
            item_kind, start = get_args(kind)[0], len(words)
            words[at : at + 2] = start - at, len(value)
            if item_kind is int:
                words.extend(value)
                return
            words.extend([0] * (len(value) * words_of(item_kind)))
            for index, item in enumerate(value):
                write(start + index * words_of(item_kind), item_kind, item)

    write(0, layout, values)
    size = len(words)
    for at, room in rooms:
        words[at] = size - at
        size += room
    if size >= 1 << 31:
        raise MemoryError(f"a {layout.__name__} of {size * 4 >> 30} GiB")
    return Block(np.array(words, np.int32), size)
