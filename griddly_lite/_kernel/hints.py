"""Advice to the specialiser. To Python and to Numba, these only return their first argument."""

from griddly_lite._kernel.jit import inline
from griddly_lite._kernel.memory import Span


@inline
def cases(value: int) -> int:
    """Have the code written for each number that the rules can make of `value`.

    After `name = cases(...)` that is the rest of the block; with `cases(name)` in the condition of
    a `while`, it is the loop's body.
    """
    return value


@inline
def one_of(value: int, listed: Span[int]) -> int:
    """Promise that `value`, which was read from working memory, is in a list of the rules."""
    return value
