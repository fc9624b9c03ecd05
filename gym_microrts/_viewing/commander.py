"""Turns a person's standing orders, such as "harvest there", into the game's, tick by tick."""

import heapq
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, ClassVar

import numpy as np

from gridarena._core.batch import Array
from gridarena._viewer.live import HUMAN
from gym_microrts._game.caption import Caption
from gym_microrts._game.position import (
    ATTACK,
    HARVEST,
    IDLE,
    MOVE,
    PRODUCE,
    RETURN,
    STEPS,
    Order,
    Position,
    Unit,
    target_of,
)
from gym_microrts._game.unit_types import UnitTable, UnitType
from gym_microrts.actions import encode_grid

Cell = tuple[int, int]
_NEARBY, _FAILURES_TO_GIVE_UP = 4, 3
# A search that fails has covered all that the unit can reach, which takes long on a large map.
_TICKS_BETWEEN_FAILED_SEARCHES = 5


class JobKind(Enum):
    GO = auto()
    ADVANCE = auto()
    """Go, and fight whatever is met on the way."""
    HARVEST = auto()
    ATTACK = auto()
    PRODUCE = auto()


@dataclass
class Job:
    aim: JobKind
    cell: Cell | None = None
    """None for a product that may come out on any side."""
    enemy: int | None = None
    product: UnitType | None = None
    ordered_at: int | None = None
    blocked_until: int = 0
    failures: int = 0
    """Searches in a row that found no way nearer, with no one around who might make room."""

    def has_begun(self, maker: Unit) -> bool:
        """An order to produce can be cancelled by a clash, and is then given again."""
        if self.product is None or self.ordered_at is None:
            return False
        is_over_already = self.product.produce_time <= 1
        return is_over_already or (maker.action == PRODUCE and maker.issued_at == self.ordered_at)


class Commander:
    """A policy for one player. Each unit works through a list of jobs, and defends itself."""

    name = HUMAN
    env_kwargs: ClassVar[dict[str, Any]] = {}
    """As an opponent, this gets it the usual grid actions, whatever the other player uses."""

    def __init__(self, player: int, look: Callable[[], tuple[Position, Caption]]) -> None:
        """`look` gives the game as this player sees it."""
        self.player, self.look = player, look
        self.forget()

    def forget(self) -> None:
        self.jobs: dict[int, list[Job]] = {}
        self.rally_points: dict[int, Cell] = {}
        self._rally_of_birthplace: dict[Cell, Cell] = {}
        self._known: set[int] = set()

    def give(self, unit: Unit, job: Job, queued: bool = False) -> None:
        self.jobs[unit.id] = [*(self.jobs.get(unit.id, []) if queued else []), job]

    def send(self, unit: Unit, cell: Cell, queued: bool = False) -> None:
        """Does what suits whatever is on the cell. For a building it sets the rally point."""
        position, caption = self.look()
        kinds, other = caption.table.by_name, position.on_cell.get(cell)
        kind = kinds[unit.type]
        if other is not None and other.owner == 1 - self.player and kind.can_attack:
            self.give(unit, Job(JobKind.ATTACK, cell, other.id), queued)
        elif not kind.can_move:
            self.rally_points[unit.id] = cell
        elif (
            other is not None
            and kind.can_harvest
            and (kinds[other.type].is_resource or (unit.load and kinds[other.type].is_stockpile))
        ):
            self.give(unit, Job(JobKind.HARVEST, cell), queued)
        else:
            self.give(unit, Job(JobKind.GO, cell), queued)

    def __call__(self, observations: Array, info: dict[str, Any]) -> Array:
        return encode_grid(self.orders(), info["game_states"][0])[np.newaxis]

    def orders(self) -> list[Order]:
        position, caption = self.look()
        own = [unit for unit in position.units if unit.owner == self.player]
        self._take_stock(own)
        turn = _TickPlanner(position, caption.table, self.player)
        orders = (turn.order_for(unit, self.jobs[unit.id]) for unit in own if unit.action == IDLE)
        return [order for order in orders if order is not None]

    def _take_stock(self, own: list[Unit]) -> None:
        """Forgets the dead, sends off the newborn, and ticks off what production has begun."""
        self.jobs = {unit.id: self.jobs.get(unit.id, []) for unit in own}
        for unit in own:
            jobs, rally = self.jobs[unit.id], self._rally_of_birthplace.pop((unit.x, unit.y), None)
            if unit.id not in self._known and rally is not None:
                self.send(unit, rally)
            if jobs and jobs[0].has_begun(unit):
                del jobs[0]
            if unit.action == PRODUCE and unit.target and unit.id in self.rally_points:
                self._rally_of_birthplace[unit.target] = self.rally_points[unit.id]
        self._known = set(self.jobs)


@dataclass
class _TickPlanner:
    """One tick's orders. Each takes its cell and its cost away from those after it."""

    position: Position
    table: UnitTable
    player: int
    taken: set[Cell] = field(init=False)
    funds: int = field(init=False)

    def __post_init__(self) -> None:
        busy = [unit for unit in self.position.units if unit.action in (MOVE, PRODUCE)]
        self.taken = {*self.position.on_cell, *(unit.target for unit in busy if unit.target)}
        producing = (unit for unit in busy if unit.action == PRODUCE and unit.owner == self.player)
        committed = sum(self.table.types[unit.arguments[1]].cost for unit in producing)
        self.funds = self.position.stock[self.player] - committed
        self._enemies = [unit for unit in self.position.units if unit.owner == 1 - self.player]

    def order_for(self, unit: Unit, jobs: list[Job]) -> Order | None:
        """Takes finished jobs off the list."""
        while jobs and self._is_done(unit, jobs[0]):
            del jobs[0]
        order = (self._work(unit, jobs[0]) if jobs else None) or self._strike(unit, self._enemies)
        if order is not None and order.kind in (MOVE, PRODUCE):
            self.taken.add(target_of(*order) or (unit.x, unit.y))
            self.funds -= self.table.types[order.second].cost if order.kind == PRODUCE else 0
        return order

    def _is_done(self, unit: Unit, job: Job) -> bool:
        if job.cell is None:
            return False
        there, kind = self.position.on_cell.get(job.cell), self.table.by_name[unit.type]
        if job.aim is JobKind.ATTACK:
            if enemy := next((one for one in self._enemies if one.id == job.enemy), None):
                job.cell = enemy.x, enemy.y
                return False
            job.aim = JobKind.ADVANCE  # It is dead, or lost in the fog.
        if job.aim is JobKind.HARVEST:
            in_sight = _squared_distance(unit, job.cell) <= max(1, kind.sight_radius) ** 2
            if (in_sight or there is not None) and not self._is_pile(there):
                pile = _nearest(unit, filter(self._is_pile, self.position.units))
                job.cell = job.cell if pile is None else (pile.x, pile.y)
                return pile is None and not unit.load
            return False
        if job.aim is JobKind.PRODUCE:
            return there is not None and not self.table.by_name[there.type].can_move
        if job.aim is JobKind.ADVANCE and self._prey(unit) is not None:
            return False
        settled = job.cell in self.position.walls or (there is not None and there.action != MOVE)
        return there is unit or (settled and job.failures >= _FAILURES_TO_GIVE_UP)

    def _work(self, unit: Unit, job: Job) -> Order | None:
        if job.aim is JobKind.PRODUCE:
            return self._produce(unit, job)
        assert job.cell is not None
        if job.aim is JobKind.HARVEST:
            return self._harvest(unit, job, job.cell)
        prey = self._prey(unit) if job.aim is JobKind.ADVANCE else None
        if job.aim is JobKind.ATTACK or prey is not None:
            prey = prey or self.position.on_cell[job.cell]
            reach = self.table.by_name[unit.type].attack_range
            return self._strike(unit, [prey]) or self._walk(unit, job, (prey.x, prey.y), reach)
        return self._walk(unit, job, job.cell, 0)

    def _harvest(self, unit: Unit, job: Job, pile: Cell) -> Order | None:
        goal = pile
        if unit.load:
            own = (one for one in self.position.units if one.owner == self.player)
            depot = _nearest(unit, (o for o in own if self.table.by_name[o.type].is_stockpile))
            if depot is None:
                return None
            goal = depot.x, depot.y
        if _squared_distance(unit, goal) == 1:
            return _toward(unit, RETURN if unit.load else HARVEST, goal)
        return self._walk(unit, job, goal, 1)

    def _produce(self, unit: Unit, job: Job) -> Order | None:
        assert job.product is not None
        if job.cell is not None and _squared_distance(unit, job.cell) > 1:
            return self._walk(unit, job, job.cell, 1)
        sites = self._free_beside((unit.x, unit.y))
        if job.cell == (unit.x, unit.y):
            return _toward(unit, MOVE, sites[0]) if sites else None
        middle = self.position.width / 2, self.position.height / 2
        sites.sort(key=lambda site: abs(site[0] - middle[0]) + abs(site[1] - middle[1]))
        site = next((one for one in sites if job.cell in (None, one)), None)
        if site is None or job.product.cost > self.funds:
            return None
        job.ordered_at = self.position.time
        return _toward(unit, PRODUCE, site)._replace(second=self.table.types.index(job.product))

    def _strike(self, unit: Unit, enemies: list[Unit]) -> Order | None:
        kind, enemy = self.table.by_name[unit.type], _nearest(unit, enemies)
        if enemy is None or _squared_distance(unit, (enemy.x, enemy.y)) > kind.attack_range**2:
            return None
        return Order(unit.x, unit.y, ATTACK, enemy.x, enemy.y) if kind.can_attack else None

    def _prey(self, unit: Unit) -> Unit | None:
        enemy = _nearest(unit, self._enemies)
        near = enemy and _squared_distance(unit, (enemy.x, enemy.y)) <= _NEARBY**2
        return enemy if near and self.table.by_name[unit.type].can_attack else None

    def _walk(self, unit: Unit, job: Job, goal: Cell, reach: int) -> Order | None:
        """A step on a shortest way to within reach of the goal, or else to as near as it gets."""
        if self.position.time < job.blocked_until or not self.table.by_name[unit.type].can_move:
            return None
        start = nearest = unit.x, unit.y

        def left(cell: Cell) -> int:
            return abs(cell[0] - goal[0]) + abs(cell[1] - goal[1])

        first_step, frontier = {start: start}, [(left(start), 0, start)]
        while frontier:
            _, negated_steps, cell = heapq.heappop(frontier)
            arrived = (cell[0] - goal[0]) ** 2 + (cell[1] - goal[1]) ** 2 <= reach**2
            nearest = cell if arrived or left(cell) < left(nearest) else nearest
            if arrived or (left(cell) == 1 and not self._is_free(goal)):
                break
            for beside in self._free_beside(cell):
                if beside not in first_step:
                    first_step[beside] = beside if cell == start else first_step[cell]
                    steps = 1 - negated_steps
                    heapq.heappush(frontier, (steps + left(beside), -steps, beside))
        if nearest == start:
            job.blocked_until = self.position.time + _TICKS_BETWEEN_FAILED_SEARCHES
            movers = (one for one in self.position.units if one.action == MOVE)
            crowded = any(_squared_distance(one, start) <= _NEARBY**2 for one in movers)
            job.failures = 0 if crowded else job.failures + 1
            return None
        job.failures = 0
        return _toward(unit, MOVE, first_step[nearest])

    def _free_beside(self, cell: Cell) -> list[Cell]:
        return list(filter(self._is_free, ((cell[0] + dx, cell[1] + dy) for dx, dy in STEPS)))

    def _is_free(self, cell: Cell) -> bool:
        inside = 0 <= cell[0] < self.position.width and 0 <= cell[1] < self.position.height
        return inside and cell not in self.taken and cell not in self.position.walls

    def _is_pile(self, unit: Unit | None) -> bool:
        return unit is not None and self.table.by_name[unit.type].is_resource


def _toward(unit: Unit, kind: int, cell: Cell) -> Order:
    return Order(unit.x, unit.y, kind, STEPS.index((cell[0] - unit.x, cell[1] - unit.y)))


def _squared_distance(unit: Unit, cell: Cell) -> int:
    return (unit.x - cell[0]) ** 2 + (unit.y - cell[1]) ** 2


def _nearest(unit: Unit, others: Iterable[Unit]) -> Unit | None:
    return min(others, key=lambda one: _squared_distance(unit, (one.x, one.y)), default=None)
