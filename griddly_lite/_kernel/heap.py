"""A binary heap whose ties come out as they do in Griddly."""

from griddly_lite._kernel.jit import inline
from griddly_lite._kernel.memory import Span
from griddly_lite._kernel.world import Ticket


@inline
def heap_push(heap: Span[Ticket], hole: int, key: int, item: int) -> None:
    """Add to a heap of `hole` tickets."""
    while hole > 0 and heap[hole - 1 >> 1].key > key:
        heap[hole] = heap[hole - 1 >> 1]
        hole = hole - 1 >> 1
    heap[hole].key, heap[hole].item = key, item


@inline
def heap_pop(heap: Span[Ticket], size: int) -> int:
    """Take the first item out of a heap of `size` tickets."""
    first = heap[0].item
    size -= 1
    hole, right = 0, 2
    while right < size:
        child = right - int(heap[right].key > heap[right - 1].key)
        heap[hole] = heap[child]
        hole, right = child, 2 * child + 2
    if right == size:
        heap[hole] = heap[right - 1]
        hole = right - 1
    heap_push(heap, hole, heap[size].key, heap[size].item)
    return first
