"""A game as one player sees it, in names and coordinates."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gym_microrts._game.position import IDLE, KINDS, PRODUCE, Position, Unit
from gym_microrts._game.rules import Rules
from gym_microrts._game.unit_types import UnitTable


class UnitState(NamedTuple):
    """One unit at one moment: a building, a worker, a soldier or a pile of resources."""

    id: int
    """A number that stays with the unit for the whole game. Under fog, each player numbers new
    units for itself."""
    type: str
    """The name of its type, such as `"Worker"`."""
    owner: int
    """Its player, 0 or 1; or −1 for a pile."""
    x: int
    """Its column, from 0 at the left."""
    y: int
    """Its row, from 0 at the top."""
    hp: int
    """The hit points that it has left."""
    load: int
    """The resources that it carries, or that are left in a pile."""
    action: str | None
    """The kind of the action under way, such as `"move"`; or None if the unit is idle."""
    target: tuple[int, int] | None
    """The cell that the action is aimed at, if any."""
    product: str | None
    """The name of the type that it is producing, if any."""
    ticks_left: int
    """The ticks until the action completes; 0 if the unit is idle."""

    @property
    def cell(self) -> tuple[int, int]:
        """Its `(x, y)`."""
        return self.x, self.y

    @property
    def is_idle(self) -> bool:
        """Whether it has no action under way, and so can take an order."""
        return self.action is None


@dataclass(frozen=True)
class GameState:
    """One moment of a µRTS game, as named units. Under fog it holds only what `player` sees."""

    player: int
    """The player whose view this is, 0 or 1."""
    tick: int
    """The game's clock, which starts at 0."""
    width: int
    """The width of the map being played, in cells."""
    height: int
    """The height of the map being played, in cells."""
    stock: tuple[int, int]
    """The resources that players 0 and 1 can spend. Fog does not hide them."""
    units: tuple[UnitState, ...]
    """All the units in view, piles included, in the order of the `table` observation's rows."""
    walls: frozenset[tuple[int, int]] = field(repr=False)
    """The `(x, y)` of every wall."""
    unit_table: UnitTable = field(repr=False)
    """The unit types of this game, as in `unit_table.by_name["Light"].cost`."""
    board_size: tuple[int, int] = field(repr=False)
    """The width and height of observations and grid actions, to which a smaller map is padded."""
    fog: bool
    """Whether the game is played under fog of war."""
    _ids_by_age: tuple[int, ...] = field(repr=False, compare=False)

    @classmethod
    def from_java(cls, description: Any, player: int, rules: Rules) -> "GameState":
        """Read what the engine's `Slot.describe` writes.

        :meta private:
        """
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
        """The player's own units."""
        return tuple(unit for unit in self.units if unit.owner == self.player)

    @cached_property
    def enemy_units(self) -> tuple[UnitState, ...]:
        """The enemy's units that are in view."""
        return tuple(unit for unit in self.units if unit.owner == 1 - self.player)

    def unit_at(self, x: int, y: int) -> UnitState | None:
        """Return the unit on a cell, or None if the player sees none there."""
        return self._on_cell.get((x, y))

    def nearest_enemies(self, x: int, y: int) -> list[UnitState]:
        """Return the enemies in view, nearest to a cell first, by straight-line distance.

        This is the order of the attack choices of per-unit actions.
        """
        age = {unit_id: rank for rank, unit_id in enumerate(self._ids_by_age)}
        return sorted(self.enemy_units, key=lambda u: ((u.x - x) ** 2 + (u.y - y) ** 2, age[u.id]))

    def sees(self, x: int, y: int) -> bool:
        """Return whether the player would see a unit on this cell."""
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
