"""Structs and spans laid out in flat int32 arrays.

A span is stored as an offset from its own field and a length, so a block holds no addresses and
can be copied anywhere. This module is what runs with the JIT off; `lowering` teaches Numba the
same operations, as bare loads and stores through one pointer.
"""

from collections.abc import Iterator
from typing import Any, ClassVar, Generic, TypeVar, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

Item = TypeVar("Item")
Layout = TypeVar("Layout", bound="Struct")


def _to_int32(value: int) -> int:
    return (int(value) + 0x80000000 & 0xFFFFFFFF) - 0x80000000


def words_of(kind: Any) -> int:
    """How many int32 words a field or an item of this kind takes."""
    if get_origin(kind) is Span:
        return 2
    return 1 if kind in (int, float) else int(kind.WORDS)


def _load(memory: Any, at: int, kind: Any) -> Any:
    if kind is int:
        return memory[at]
    if kind is float:
        return memory.cast("B").cast("f")[at]
    if get_origin(kind) is Span:
        return Span(memory, at + memory[at], memory[at + 1], get_args(kind)[0])
    return kind(memory, at)


def _store(memory: Any, at: int, kind: Any, value: Any) -> None:
    if kind is int:
        memory[at] = _to_int32(value) if memory.itemsize > 1 else int(value) & 0xFF
    elif kind is float:
        memory.cast("B").cast("f")[at] = value
    else:
        memory[at : at + kind.WORDS] = value.memory[value.at : value.at + kind.WORDS]


class Span(Generic[Item]):
    """Adjacent items. Stores wrap round, and a negative index is out of bounds."""

    __slots__ = ("at", "kind", "length", "memory")

    def __init__(self, memory: Any, at: int, length: int, kind: Any) -> None:
        self.memory, self.at, self.length, self.kind = memory, at, length, kind

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[Item]:
        return (self[index] for index in range(self.length))

    def __getitem__(self, index: int) -> Item:
        item: Item = _load(self.memory, self._locate(index), self.kind)
        return item

    def __setitem__(self, index: int, value: Item) -> None:
        _store(self.memory, self._locate(index), self.kind, value)

    def _locate(self, index: int) -> int:
        if not 0 <= index < self.length:
            raise IndexError(f"index {index} is outside a span of {self.length}")
        return self.at + index * words_of(self.kind)


class Struct:
    """Subclasses annotate their fields as `int`, `float`, a struct, or a `Span` of one of these."""

    WORDS: ClassVar[int]
    FIELDS: ClassVar[dict[str, tuple[int, Any]]]

    def __init__(self, memory: Any, at: int = 0) -> None:
        self.memory, self.at = memory, at

    def __init_subclass__(cls) -> None:
        cls.WORDS, cls.FIELDS = 0, {}
        for name, kind in cls.__annotations__.items():
            cls.FIELDS[name] = cls.WORDS, kind
            setattr(cls, name, _field(cls.WORDS, kind))
            cls.WORDS += words_of(kind)


def _field(offset: int, kind: Any) -> property:
    return property(
        lambda self: _load(self.memory, self.at + offset, kind),
        lambda self, value: _store(self.memory, self.at + offset, kind, value),
    )


def row_of(array: NDArray[Any], row: int) -> Span[int]:
    """A row of a two-dimensional array of uint8, int32 or int64."""
    return Span(memoryview(array[row]), 0, array.shape[1], int)


def struct_in(layout: type[Layout], array: NDArray[np.int32], row: int) -> Layout:
    """The struct that a row of `array` starts with."""
    return layout(memoryview(array[row]))


def part_of(span: Span[Item], start: int, length: int) -> Span[Item]:
    if not 0 <= start <= start + length <= len(span):
        raise IndexError(f"{length} items from {start} are outside a span of {len(span)}")
    return Span(span.memory, span.at + start * words_of(span.kind), length, span.kind)


def clear(span: Span[Any]) -> None:
    """Set every byte to zero."""
    np.asarray(span.memory)[span.at : span.at + len(span) * words_of(span.kind)] = 0


def copy(to: Span[Item], source: Span[Item]) -> None:
    """As many items as `to` has. The two may overlap."""
    words = len(to) * words_of(to.kind)
    to.memory[to.at : to.at + words] = source.memory[source.at : source.at + words]


def prefetch(span: Span[Any], index: int) -> None:
    """Tell the processor that the item is needed soon.

    Nothing is read, so any index will do. A struct may straddle two cache lines.
    """


# For int32 words that threads share. With the JIT off there is only one thread.


def atomic_load(span: Span[int], index: int) -> int:
    return span[index]


def atomic_store(span: Span[int], index: int, value: int) -> None:
    span[index] = value


def atomic_add(span: Span[int], index: int, amount: int) -> int:
    """Returns the value before."""
    span[index] += amount
    return span[index] - amount
