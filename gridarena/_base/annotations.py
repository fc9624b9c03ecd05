"""Reads the type annotations that declare options, settings and flags."""

from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin


def kinds_in(hint: Any) -> tuple[Any, ...]:
    """The members of a union, or else the type itself."""
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def words_in(hint: Any) -> tuple[str, ...]:
    """The strings that its literals list."""
    literals = (kind for kind in kinds_in(hint) if get_origin(kind) is Literal)
    return tuple(word for kind in literals for word in get_args(kind))
