"""Jobs: each turns into its unit's next order, whenever the unit is idle."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from typing import ClassVar

from gym_microrts._game.position import ATTACK, HARVEST, MOVE, PRODUCE, RETURN, WAIT, Order
from gym_microrts._game.state import UnitState
from gym_microrts._scripting.board import Board, Cell, Goal, direction_of, manhattan
from gym_microrts._scripting.map_memory import MapMemory
from gym_microrts.actions import NEAREST_ENEMIES


class Job(ABC):
    name: ClassVar[str]

    @abstractmethod
    def order(self, unit: UnitState, board: Board, memory: MapMemory) -> Order | None:
        """None if the job is done, or cannot be."""


@dataclass
class Move(Job):
    name = "move"
    cell: Cell

    def order(self, unit: UnitState, board: Board, memory: MapMemory) -> Order | None:
        near_enough = 0 if self.cell in board.passable else 1

        def arrived(cell: Cell) -> bool:
            return manhattan(cell, self.cell) <= near_enough

        return None if arrived(unit.cell) else _walk(unit, board, arrived)


@dataclass
class Harvest(Job):
    name = "harvest"
    pile: Cell | None = None

    def order(self, unit: UnitState, board: Board, memory: MapMemory) -> Order | None:
        if unit.load:
            own = board.state.own_units
            depots = {one.cell for one in own if board.types[one.type].is_stockpile}
            return _work_at(unit, board, depots, RETURN)
        piles = memory.piles if self.pile is None else memory.piles & {self.pile}
        return _work_at(unit, board, piles, HARVEST)


@dataclass
class Train(Job):
    name = "train"
    product: str

    def order(self, unit: UnitState, board: Board, memory: MapMemory) -> Order | None:
        exits = [cell for cell in board.neighbours(unit.cell) if cell in board.free]
        if not exits or board.stock < board.types[self.product].cost:
            return _wait(unit)
        gathers = board.types[self.product].can_harvest
        aims = memory.piles if gathers else {enemy.cell for enemy in board.state.enemy_units}

        def badness(cell: Cell) -> tuple[bool, int]:
            is_dead_end = board.passable.isdisjoint(board.neighbours(cell))
            return is_dead_end, min((manhattan(cell, aim) for aim in aims), default=0)

        return _produce(unit, board, min(exits, key=badness), self.product)


@dataclass
class Build(Job):
    """Its cost is set aside from the start, so that training cannot starve it."""

    name = "build"
    product: str
    site: Cell | None = None

    def order(self, unit: UnitState, board: Board, memory: MapMemory) -> Order | None:
        if board.stock < board.types[self.product].cost:
            gathers = board.types[unit.type].can_harvest
            return (Harvest().order(unit, board, memory) if gathers else None) or _wait(unit)
        for suits in self._standards(board):

            def sites_at(cell: Cell, suits: Goal = suits) -> list[Cell]:
                return [one for one in board.neighbours(cell) if one in board.free and suits(one)]

            if sites := sites_at(unit.cell):
                return _produce(unit, board, sites[0], self.product)
            if order := _walk(unit, board, lambda cell: bool(sites_at(cell))):
                return order
        if self.site == unit.cell:
            return _walk(unit, board, lambda cell: True)
        # Another unit may be standing on the site.
        return _wait(unit) if self.site in board.passable - board.free else None

    def _standards(self, board: Board) -> list[Goal]:
        """What makes a site, best first."""
        if self.site is not None:
            return [lambda cell: cell == self.site]
        return [
            lambda cell: board.is_roomy(cell) and board.can_walk_round(cell),
            board.can_walk_round,
            lambda cell: True,
        ]


@dataclass
class Attack(Job):
    name = "attack"
    target: int | None = None
    """An enemy's ID."""

    def order(self, unit: UnitState, board: Board, memory: MapMemory) -> Order | None:
        state, kind = board.state, board.types[unit.type]
        targets = [enemy for enemy in state.enemy_units if self.target in (None, enemy.id)]
        if not targets:
            return _explore(unit, board, memory) if self.target is None and state.fog else None
        reach = kind.attack_range**2
        # Per-unit actions can name only the nearest enemies.
        nearest = sorted(state.enemy_units, key=lambda enemy: _squared(unit.cell, enemy.cell))
        in_range = [one for one in nearest if _squared(unit.cell, one.cell) <= reach]
        wanted = [one for one in in_range[:NEAREST_ENEMIES] if one in targets]
        if not wanted and kind.can_move and not any(one in targets for one in in_range):
            cells = [one.cell for one in targets]
            walk = _walk(unit, board, lambda c: any(_squared(c, one) <= reach for one in cells))
            if (walk and walk.kind == MOVE) or not in_range:
                return walk or self._breach(unit, board, memory)
        if not in_range:
            return _wait(unit)

        def badness(enemy: UnitState) -> tuple[bool, bool, int]:
            leaves = enemy.action == "move" and enemy.ticks_left < kind.attack_time
            return leaves, not board.types[enemy.type].can_attack, enemy.hp

        victim = min(wanted or in_range[:NEAREST_ENEMIES], key=badness)
        return Order(unit.x, unit.y, ATTACK, victim.x, victim.y)

    def _breach(self, unit: UnitState, board: Board, memory: MapMemory) -> Order:
        """There is no way to the target, but other enemies may be what blocks it."""
        order = None if self.target is None else Attack().order(unit, board, memory)
        return order or _wait(unit)


def _explore(unit: UnitState, board: Board, memory: MapMemory) -> Order:
    if not board.types[unit.type].can_move:
        return _wait(unit)
    order = _walk(unit, board, memory.unexplored.__contains__)
    if order is None and not any(
        board.types[one.type].can_move and board.first_step(one, memory.unexplored.__contains__)
        for one in board.state.own_units
    ):
        memory.explore_again()
    return order or _wait(unit)


def _work_at(unit: UnitState, board: Board, places: Collection[Cell], kind: int) -> Order | None:
    for cell in board.neighbours(unit.cell):
        if cell in places:
            return Order(unit.x, unit.y, kind, direction_of(unit.cell, cell))
    beside = {cell for place in places for cell in board.neighbours(place)}
    moves = beside and board.types[unit.type].can_move
    return _walk(unit, board, beside.__contains__) if moves else None


def _walk(unit: UnitState, board: Board, goal: Goal) -> Order | None:
    """A wait if a unit is in the way, and None if there is no way."""
    step = board.first_step(unit, goal)
    if step is None:
        return None
    if step not in board.free:
        return _wait(unit)
    board.free.remove(step)
    return Order(unit.x, unit.y, MOVE, direction_of(unit.cell, step))


def _produce(unit: UnitState, board: Board, cell: Cell, product: str) -> Order:
    board.free.remove(cell)
    board.stock -= board.types[product].cost
    if not board.types[product].can_move:
        board.fixtures.add(cell)
        board.passable.remove(cell)
    type_id = board.state.unit_table.names.index(product)
    return Order(unit.x, unit.y, PRODUCE, direction_of(unit.cell, cell), type_id)


def _wait(unit: UnitState) -> Order:
    return Order(unit.x, unit.y, WAIT)


def _squared(a: Cell, b: Cell) -> int:
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2
