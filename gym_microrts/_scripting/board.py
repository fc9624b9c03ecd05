"""One tick's board as jobs see it: what is free, what is claimed, and the ways between cells."""

from collections import deque
from collections.abc import Callable
from itertools import pairwise
from typing import TypeAlias

from gym_microrts._game.position import STEPS
from gym_microrts._game.state import GameState, UnitState

Cell: TypeAlias = tuple[int, int]
Goal: TypeAlias = Callable[[Cell], bool]

# Clockwise from above, so the even ones share a side with the centre.
_RING = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))


def manhattan(a: Cell, b: Cell) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def direction_of(cell: Cell, neighbour: Cell) -> int:
    return STEPS.index((neighbour[0] - cell[0], neighbour[1] - cell[1]))


def uncommitted_stock(state: GameState) -> int:
    """Production is paid for when it completes."""
    types = state.unit_table.by_name
    under_way = sum(types[unit.product].cost for unit in state.own_units if unit.product)
    return state.stock[state.player] - under_way


class Board:
    """Orders given on this tick take their cells from `free`, and their costs from `stock`."""

    def __init__(self, state: GameState, floor: frozenset[Cell]) -> None:
        self.state = state
        self.types = state.unit_table.by_name
        self.stock = uncommitted_stock(state)
        self.fixtures = {unit.cell for unit in state.units if not self.types[unit.type].can_move}
        """Buildings, also unfinished ones, and piles."""
        claimed = set()
        for unit in state.units:
            if unit.target and unit.action in ("move", "produce"):
                claimed.add(unit.target)
                if unit.product and not self.types[unit.product].can_move:
                    self.fixtures.add(unit.target)
        self.passable = set(floor - self.fixtures)
        self.free = self.passable - claimed - {unit.cell for unit in state.units}
        # Turned for player 1, so that ties fall alike in both seats of a symmetric map.
        self._steps = STEPS[2 * state.player :] + STEPS[: 2 * state.player]

    def neighbours(self, cell: Cell) -> list[Cell]:
        return [(cell[0] + dx, cell[1] + dy) for dx, dy in self._steps]

    def first_step(self, unit: UnitState, goal: Goal) -> Cell | None:
        """On the shortest way to a goal: round other units if it can, else through their cells."""
        return self._search(unit.cell, goal, self.free) or self._search(
            unit.cell, goal, self.passable
        )

    def is_roomy(self, site: Cell) -> bool:
        """Whether a building here would touch no other, and stand in no gatherer's way."""
        return not any((site[0] + dx, site[1] + dy) in self.fixtures for dx, dy in _RING)

    def can_walk_round(self, site: Cell) -> bool:
        """Whether a building here would have two exits and close no passage."""
        ring = [(site[0] + dx, site[1] + dy) in self.passable for dx, dy in _RING]
        # A corner links nothing unless the sides next to it are open.
        linked = [ring[i] and (i % 2 == 0 or (ring[i - 1] and ring[i - 7])) for i in range(8)]
        stretches = sum(b and not a for a, b in pairwise([linked[-1], *linked]))
        return stretches <= 1 and sum(ring[::2]) >= 2

    def _search(self, start: Cell, goal: Goal, cells: set[Cell]) -> Cell | None:
        first_steps = {cell: cell for cell in self.neighbours(start) if cell in cells}
        queue = deque(first_steps)
        while queue:
            cell = queue.popleft()
            if goal(cell):
                return first_steps[cell]
            for dx, dy in self._steps:
                onward = cell[0] + dx, cell[1] + dy
                if onward in cells and onward not in first_steps and onward != start:
                    first_steps[onward] = first_steps[cell]
                    queue.append(onward)
        return None
