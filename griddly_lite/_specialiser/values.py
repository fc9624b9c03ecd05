"""What the kernel's variables hold while it is evaluated, and how ways through it join.

What is known now is a plain Python value. Everything else is an `Unknown`, or a tuple with some.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from llvmlite import ir

BYTE, WORD, LONG = ir.IntType(8), ir.IntType(32), ir.IntType(64)
FLOAT, DOUBLE, POINTER = ir.FloatType(), ir.DoubleType(), BYTE.as_pointer()
RULES = "rules"
"""The path of everything in the rules. Its addresses are offsets in them, in words."""

Value: TypeAlias = Any
Options: TypeAlias = frozenset[int] | None


class Unknown:
    """A number or an address that only the running game has.

    `options`, if there are any, include every value that it can take.
    """

    __slots__ = ("code", "options", "truth")

    def __init__(self, code: Any, options: Options = None, truth: Any = None) -> None:
        self.code, self.options, self.truth = code, options, truth


class Record(NamedTuple):
    """A struct. Its path, such as `World.objects`, tells it from memory that it cannot overlap."""

    layout: Any
    path: str
    address: Value


class Items(NamedTuple):
    """A span, or an array of one dimension."""

    kind: Any
    path: str
    address: Value
    length: Value
    extents: frozenset[tuple[int, int]] | None = None
    """In the rules: the address and length of each span that this can be."""


class Table(NamedTuple):
    """An array of two dimensions."""

    kind: Any
    path: str
    address: Value
    shape: tuple[Value, Value]


class MismatchError(TypeError):
    """A variable holds things of different kinds where two ways join."""


def options_of(value: Value) -> Options:
    if isinstance(value, Unknown):
        return value.options
    return frozenset([int(value)]) if isinstance(value, int) else None


def code_of(value: Value) -> Any:
    if isinstance(value, Unknown):
        return value.code
    return DOUBLE(value) if isinstance(value, float) else LONG(int(value))


def known_or(options: Options, emit: Callable[[], Any]) -> Value:
    """The only option, or else the code that `emit` writes."""
    if options is not None and len(options) == 1:
        return min(options)
    return Unknown(emit(), options or None)


def _rebuilt(like: tuple[Any, ...], parts: Sequence[Value]) -> Value:
    return tuple(parts) if type(like) is tuple else type(like)(*parts)


def unknowns_in(value: Value) -> Iterator[Unknown]:
    if isinstance(value, Unknown):
        yield value
    elif isinstance(value, tuple):
        for part in value:
            yield from unknowns_in(part)


def with_unknowns(value: Value, replace: Callable[[Unknown], Value]) -> Value:
    if isinstance(value, tuple):
        return _rebuilt(value, [with_unknowns(part, replace) for part in value])
    return replace(value) if isinstance(value, Unknown) else value


def merged(builder: Any, blocks: Sequence[Any], values: Sequence[Value]) -> Value:
    """One value for those that come from each of the blocks."""
    first = values[0]
    if all(one is first or one == first for one in values):
        return first
    if all(isinstance(one, frozenset) for one in values):
        return frozenset().union(*values)
    if isinstance(first, tuple) and all(type(one) is type(first) for one in values):
        return _rebuilt(first, [merged(builder, blocks, one) for one in zip(*values, strict=True)])
    if not all(isinstance(one, int | float | Unknown) for one in values):
        raise MismatchError(values)
    codes, options = [code_of(one) for one in values], [options_of(one) for one in values]
    if any(one.type != codes[0].type for one in codes):
        raise MismatchError(values)
    phi = builder.phi(codes[0].type)
    phi.incomings.extend(zip(codes, blocks, strict=True))
    return Unknown(phi, None if None in options else frozenset().union(*filter(None, options)))


def widened(builder: Any, value: Value) -> Value:
    """For a variable that a loop changes: one of the same kind, of which nothing is known."""
    if isinstance(value, tuple):
        return _rebuilt(value, [widened(builder, part) for part in value])
    if isinstance(value, int | float | Unknown):
        return Unknown(builder.phi(code_of(value).type))
    return None if isinstance(value, frozenset) else value


def feed(target: Value, block: Any, value: Value) -> None:
    """Have `target`, which was `widened`, take `value` when it is reached from `block`."""
    if isinstance(target, tuple):
        for pair in zip(target, value, strict=True):
            feed(pair[0], block, pair[1])
    elif isinstance(target, Unknown):
        target.code.add_incoming(code_of(value), block)
    elif target is not None and target != value:
        raise MismatchError(target, value)
