"""One game's state as Python values. The order of the fields is that of the kernel's codec."""

import math
from dataclasses import astuple, dataclass, fields
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from griddly_lite._compiler.symbols import Symbols
from griddly_lite._kernel.codes import RANDOM_WORDS
from griddly_lite._language.rules import Rules, height_of

Numbers: TypeAlias = NDArray[np.int32]


@dataclass
class Header:
    width: int
    height: int
    ending: int
    tick: int
    serial: int
    key: int
    episodes: int
    samples: int
    random_index: int


@dataclass
class Seat:
    avatar: int  # here and below: a place in the list of objects, from 1; or 0
    newest_avatar: int
    reward: int
    score: int
    result: int


@dataclass
class Thing:
    type: int  # its Vector channel
    owner: int
    x: int
    y: int
    facing: int
    dx: int
    dy: int
    tile: int
    first_owner: int
    serial: int  # 0 for a removed avatar
    variables: list[int]


@dataclass
class Delayed:
    due: int
    action: int
    source: int
    dx: int
    dy: int
    facing_x: int
    facing_y: int
    delay: int
    originator: int
    metadata: list[int]


def _columns_of(record: type) -> dict[str, int]:
    """Where each field is in a row. A list, which comes last, starts there."""
    return {field.name: number for number, field in enumerate(fields(record))}


HEADER, SEAT, THING, DELAYED = map(_columns_of, (Header, Seat, Thing, Delayed))


class Sections(NamedTuple):
    """A position's numbers, cut up but not yet made into records. Tables have a row for each."""

    header: Header
    random: Numbers
    globals: Numbers
    contenders: Numbers
    seats: Numbers
    things: Numbers
    delayed: Numbers

    @classmethod
    def of(cls, numbers: Numbers, symbols: Symbols) -> "Sections":
        """Raises a `ValueError` or an `IndexError` if there are too few."""
        end = 0

        def take(*shape: int) -> Numbers:
            nonlocal end
            start, end = end, end + math.prod(shape)
            return numbers[start:end].reshape(shape)

        players = symbols.rules.players
        return cls(
            Header(*take(len(HEADER)).tolist()),
            take(RANDOM_WORDS),
            take(len(symbols.initial_globals)),
            take(len(symbols.types) * (players + 1)),
            take(players, len(SEAT)),
            take(take(1).item(), THING["variables"] + len(symbols.variables)),
            take(take(1).item(), DELAYED["metadata"] + len(symbols.metadata)),
        )


def _records(record: Any, table: Numbers) -> list[Any]:
    fixed = len(fields(record)) - 1
    return [record(*row[:fixed], row[fixed:]) for row in table.tolist()]


@dataclass
class Position:
    header: Header
    random: list[int]
    globals: list[int]
    contenders: list[int]
    seats: list[Seat]
    things: list[Thing]
    delayed: list[Delayed]
    """In heap order."""

    @classmethod
    def decode(cls, numbers: Numbers, symbols: Symbols) -> "Position":
        parts = Sections.of(numbers, symbols)
        return cls(
            parts.header,
            parts.random.tolist(),
            parts.globals.tolist(),
            parts.contenders.tolist(),
            [Seat(*row) for row in parts.seats.tolist()],
            _records(Thing, parts.things),
            _records(Delayed, parts.delayed),
        )

    def encode(self) -> list[int]:
        numbers = [*astuple(self.header), *self.random, *self.globals, *self.contenders]
        for seat in self.seats:
            numbers += astuple(seat)
        for records in (self.things, self.delayed):
            numbers.append(len(records))
            for *fixed, tail in (vars(record).values() for record in records):
                numbers += fixed + tail
        return numbers

    @property
    def on_grid(self) -> list[Thing]:
        return [thing for thing in self.things if thing.serial]

    def as_level(self, rules: Rules) -> str:
        """The grid as a level string, with the lowest object of a cell first."""
        types = list(rules.types.values())
        cells: dict[tuple[int, int], list[str]] = {}
        for thing in sorted(self.on_grid, key=lambda one: height_of(types[one.type].z)):
            kind = types[thing.type]
            is_implied = rules.players == 1 and kind.name == rules.avatar
            owner = str(thing.owner) if thing.owner and not is_implied else ""
            facing = f"[{' URDL'[thing.facing]}]" if thing.facing else ""
            cells.setdefault((thing.x, thing.y), []).append(
                (kind.character or "?") + owner + facing
            )
        columns = [
            ["/".join(cells.get((x, y), ".")) for y in range(self.header.height)]
            for x in range(self.header.width)
        ]
        padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
        return "".join(" ".join(row).rstrip() + "\n" for row in zip(*padded, strict=True))
