"""A game at one moment, as the engine describes it for drawing and for checks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gym_microrts._game.map import Map, MapUnit
from gym_microrts._game.map_symbols import symbol
from gym_microrts._game.unit_types import MAX_AMOUNT

WAIT, MOVE, HARVEST, RETURN, PRODUCE, ATTACK = range(6)
IDLE = -1
KINDS = ("wait", "move", "harvest", "return", "produce", "attack")
DIRECTIONS = ("up", "right", "down", "left")
UNIT_NUMBERS = 12
STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))


class Unit(NamedTuple):
    id: int
    type: str
    owner: int
    x: int
    y: int
    hp: int
    load: int
    action: int
    arguments: tuple[int, int]
    """Of a wait, its length; of an attack, x and y; otherwise the direction and any product."""
    issued_at: int
    due_at: int

    @property
    def target(self) -> tuple[int, int] | None:
        return target_of(self.x, self.y, self.action, *self.arguments)


class Order(NamedTuple):
    """An order to one unit, for `encode_grid` and `encode_units`."""

    x: int
    """The column of the unit that gets the order."""
    y: int
    """The row of that unit."""
    kind: int
    """What to do: `WAIT`, `MOVE`, `HARVEST`, `RETURN`, `PRODUCE` or `ATTACK`."""
    first: int = 0
    """The direction; or for an attack the target's x, and for a wait its length in ticks."""
    second: int = 0
    """For an attack, the target's y. For a produce, the ID of the type to make."""

    def is_well_formed(self, types: int) -> bool:
        """Return whether its numbers are in range for a table of `types` unit types.

        A well-formed order may still be illegal.
        """
        if not all(isinstance(one, int | np.integer) and abs(one) <= MAX_AMOUNT for one in self):
            return False
        return self.kind in (WAIT, ATTACK) or (
            MOVE <= self.kind <= PRODUCE
            and 0 <= self.first < len(DIRECTIONS)
            and (self.kind != PRODUCE or 0 <= self.second < types)
        )


def target_of(x: int, y: int, kind: int, first: int, second: int) -> tuple[int, int] | None:
    """The cell that an action is aimed at."""
    if kind in (IDLE, WAIT):
        return None
    return (first, second) if kind == ATTACK else (x + STEPS[first][0], y + STEPS[first][1])


@dataclass(frozen=True)
class Position:
    width: int
    height: int
    time: int
    stock: tuple[int, int]
    walls: frozenset[tuple[int, int]]
    units: tuple[Unit, ...]

    @classmethod
    def from_java(cls, description: Any, type_names: Sequence[str]) -> "Position":
        values = np.asarray(description)
        width, height, time, first_stock, second_stock, wall_count = values[:6].tolist()
        end_of_walls = 6 + 2 * wall_count
        walls = frozenset((x, y) for x, y in values[6:end_of_walls].reshape(-1, 2).tolist())
        rows = values[end_of_walls + 1 :][: UNIT_NUMBERS * values[end_of_walls]]
        units = tuple(
            Unit(row[0], type_names[row[1]], *row[2:8], (row[8], row[9]), *row[10:])  # type: ignore[call-arg]
            for row in rows.reshape(-1, UNIT_NUMBERS).tolist()
        )
        return cls(width, height, time, (first_stock, second_stock), walls, units)

    @cached_property
    def on_cell(self) -> dict[tuple[int, int], Unit]:
        return {(unit.x, unit.y): unit for unit in self.units}

    def as_map(self, name: str) -> Map:
        """Without the time and the actions under way."""
        units = tuple(MapUnit(*unit[:7]) for unit in self.units)
        return Map(self.width, self.height, self.stock, self.walls, units, name)

    def __str__(self) -> str:
        cells = dict.fromkeys(self.walls, "#")
        cells |= {(unit.x, unit.y): symbol(unit.type, unit.owner) for unit in self.units}
        rows = (
            " ".join(cells.get((x, y), ".") for x in range(self.width)) for y in range(self.height)
        )
        return "\n".join([f"tick {self.time}, stock {self.stock[0]} {self.stock[1]}", *rows]) + "\n"
