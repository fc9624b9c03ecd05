"""A binary heap of items, ordered by `keys[item]`. Ties come out as they do in Griddly."""

from typing import TypeVar

from griddly_lite._kernel.jit import inline
from griddly_lite._kernel.memory import Span

Key = TypeVar("Key", int, float)


@inline
def heap_push(heap: Span[int], keys: Span[Key], hole: int, item: int) -> None:
    """Add `item` to a heap of `hole` items."""
    while hole > 0 and keys[heap[hole - 1 >> 1]] > keys[item]:
        heap[hole] = heap[hole - 1 >> 1]
        hole = hole - 1 >> 1
    heap[hole] = item


@inline
def heap_pop(heap: Span[int], keys: Span[Key], size: int) -> int:
    """Take the first item out of a heap of `size` items."""
    first = heap[0]
    size -= 1
    hole = 0
    while 2 * hole + 1 < size:
        child = 2 * hole + 1
        if child + 1 < size:
            child += int(keys[heap[child + 1]] <= keys[heap[child]])
        heap[hole] = heap[child]
        hole = child
    heap_push(heap, keys, hole, heap[size])
    return first
