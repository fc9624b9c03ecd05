"""A game as one player sees it, in names and coordinates."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gym_microrts._game.position import IDLE, KINDS, PRODUCE, Position, Unit
from gym_microrts._game.rules import Rules
from gym_microrts._game.unit_types import UnitTable


class UnitState(NamedTuple):
    id: int
    type: str
    owner: int
    """0, 1, or −1 for nobody."""
    x: int
    y: int
    hp: int
    load: int
    """The resources that it carries, or that are left in a pile."""
    action: str | None
    """The kind of the action under way, such as "move"; None if the unit is idle."""
    target: tuple[int, int] | None
    """The cell that the action is aimed at."""
    product: str | None
    """The type being produced."""
    ticks_left: int

    @property
    def cell(self) -> tuple[int, int]:
        return self.x, self.y

    @property
    def is_idle(self) -> bool:
        return self.action is None


@dataclass(frozen=True)
class GameState:
    """One moment of a µRTS game. Under fog it holds only what `player` sees."""

    player: int
    tick: int
    width: int
    height: int
    """Of the map being played."""
    stock: tuple[int, int]
    """By player."""
    units: tuple[UnitState, ...]
    """In the order of the rows of the `table` observation."""
    walls: frozenset[tuple[int, int]] = field(repr=False)
    unit_table: UnitTable = field(repr=False)
    board_size: tuple[int, int] = field(repr=False)
    """The width and height of observations and grid actions, to which a smaller map is padded."""
    fog: bool
    _ids_by_age: tuple[int, ...] = field(repr=False, compare=False)

    @classmethod
    def from_java(cls, description: Any, player: int, rules: Rules) -> "GameState":
        """From what the engine's `Slot.describe` writes."""
        numbers, table = np.asarray(description), rules.table
        ids, position = np.split(numbers[1:], numbers[:1])
        seen = Position.from_java(position, table.names)
        return cls(
            player=player,
            tick=seen.time,
            width=seen.width,
            height=seen.height,
            stock=seen.stock,
            units=tuple(_unit_state(unit, seen.time, table) for unit in seen.units),
            walls=seen.walls,
            unit_table=table,
            board_size=(rules.width, rules.height),
            fog=rules.fog,
            _ids_by_age=tuple(ids.tolist()),
        )

    @cached_property
    def own_units(self) -> tuple[UnitState, ...]:
        return tuple(unit for unit in self.units if unit.owner == self.player)

    @cached_property
    def enemy_units(self) -> tuple[UnitState, ...]:
        return tuple(unit for unit in self.units if unit.owner == 1 - self.player)

    def unit_at(self, x: int, y: int) -> UnitState | None:
        return self._on_cell.get((x, y))

    def nearest_enemies(self, x: int, y: int) -> list[UnitState]:
        """By straight-line distance from a cell, in the order of the per-unit attack choices."""
        age = {unit_id: rank for rank, unit_id in enumerate(self._ids_by_age)}
        return sorted(self.enemy_units, key=lambda u: ((u.x - x) ** 2 + (u.y - y) ** 2, age[u.id]))

    def sees(self, x: int, y: int) -> bool:
        """Whether the player would see a unit on this cell."""
        types = self.unit_table.by_name
        return not self.fog or any(
            (x - unit.x) ** 2 + (y - unit.y) ** 2 <= types[unit.type].sight_radius ** 2
            for unit in self.own_units
        )

    @cached_property
    def _on_cell(self) -> dict[tuple[int, int], UnitState]:
        return {unit.cell: unit for unit in self.units}


def _unit_state(unit: Unit, tick: int, table: UnitTable) -> UnitState:
    if unit.action == IDLE:
        return UnitState(*unit[:7], None, None, None, 0)
    product = table.types[unit.arguments[1]].name if unit.action == PRODUCE else None
    ticks_left = max(0, unit.due_at - tick)
    return UnitState(*unit[:7], KINDS[unit.action], unit.target, product, ticks_left)
