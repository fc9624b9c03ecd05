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


@inline
def ordered_heap_pop(heap: Span[Ticket], size: int) -> int:
    """The same, where no key has changed in the heap, without a branch that depends on the keys.

    Keys never fall on the way down, so the last ticket belongs where they first exceed its own.
    """
    first, last = heap[0].item, size - 1
    key, item = heap[last].key, heap[last].item
    hole = node = 0
    full = 3  # the size of a heap whose next level is full
    while full <= last:
        right = 2 * node + 2
        node = right - int(heap[right].key > heap[right - 1].key)
        heap[hole] = heap[node]
        hole = node if heap[node].key <= key else hole
        full = 2 * full + 1
    left, right = min(2 * node + 1, last), min(2 * node + 2, last)
    node = left if (right == last) | (heap[right].key > heap[left].key) else right
    heap[hole] = heap[node]
    hole = node if (node < last) & (heap[node].key <= key) else hole
    heap[hole].key, heap[hole].item = key, item
    return first
