"""A game at one moment, as the engine describes it for drawing and for checks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gym_microrts._map_text import symbol

WAIT, MOVE, HARVEST, RETURN, PRODUCE, ATTACK = range(6)
IDLE = -1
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
        """The cell that its action is aimed at."""
        if self.action in (IDLE, WAIT):
            return None
        if self.action == ATTACK:
            return self.arguments
        dx, dy = STEPS[self.arguments[0]]
        return self.x + dx, self.y + dy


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
        units = tuple(
            Unit(row[0], type_names[row[1]], *row[2:8], (row[8], row[9]), *row[10:])  # type: ignore[call-arg]
            for row in values[end_of_walls + 1 :].reshape(-1, 12).tolist()
        )
        return cls(width, height, time, (first_stock, second_stock), walls, units)

    def __str__(self) -> str:
        cells = dict.fromkeys(self.walls, "#")
        cells |= {(unit.x, unit.y): symbol(unit.type, unit.owner) for unit in self.units}
        rows = (
            " ".join(cells.get((x, y), ".") for x in range(self.width)) for y in range(self.height)
        )
        return "\n".join([f"tick {self.time}, stock {self.stock[0]} {self.stock[1]}", *rows]) + "\n"
