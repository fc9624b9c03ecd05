"""The jobs of one player in one episode: checked when given, and turned into orders."""

from collections.abc import Collection
from typing import Any

import numpy as np

from gridarena._base.errors import InputError, brief
from gym_microrts._game.position import PRODUCE, WAIT, Order
from gym_microrts._game.state import GameState, UnitState
from gym_microrts._scripting.board import Board, Cell, uncommitted_stock
from gym_microrts._scripting.jobs import Build, Job, Train
from gym_microrts._scripting.map_memory import MapMemory


class JobList:
    def __init__(self, state: GameState) -> None:
        self.state = state
        self.by_unit: dict[int, Job] = {}
        self._types = state.unit_table.by_name
        self._memory = MapMemory(state)
        self.advance(state)

    def advance(self, state: GameState) -> bool:
        """Move on to a later state. False if it cannot be one of this episode."""
        before = self.state
        if state.tick < before.tick or (state.player, state.walls) != (before.player, before.walls):
            return False
        self.state = state
        self._units = {unit.id: unit for unit in state.units}
        alive = {unit.id for unit in state.own_units}
        self.by_unit = {key: job for key, job in self.by_unit.items() if key in alive}
        self._memory.update(state)
        return True

    def give(self, unit: UnitState, job: Job) -> None:
        self.by_unit[unit.id] = job

    def planned(self) -> list[str]:
        """The types that jobs have yet to start making."""
        return [job.product for job in self.by_unit.values() if isinstance(job, Build | Train)]

    def spare_stock(self) -> int:
        return uncommitted_stock(self.state) - sum(self._types[one].cost for one in self.planned())

    def orders(self, asked: Collection[int]) -> list[Order]:
        """For the units on the cells with these numbers. Builders have the first claim on stock."""
        board, orders = Board(self.state, self._memory.floor), []
        units = [unit for unit in self.state.own_units if unit.id in self.by_unit]
        for unit in sorted(units, key=lambda one: not isinstance(self.by_unit[one.id], Build)):
            job = self.by_unit[unit.id]
            if unit.y * self.state.board_size[0] + unit.x in asked:
                order = job.order(unit, board, self._memory)
                if order is not None and order.kind != WAIT:
                    orders.append(order)
                if order is None or order.kind == PRODUCE:
                    del self.by_unit[unit.id]
                    continue
            if isinstance(job, Build):
                board.stock -= self._types[job.product].cost
        return orders

    def own(self, unit: object, job: str, ability: str | None = None) -> UnitState:
        """The unit as it is now. It may have been kept from an earlier state."""
        state, given = self.state, _checked_unit(unit, job)
        if given.owner != state.player:
            owner = "nobody" if given.owner < 0 else f"player {given.owner}"
            raise InputError(
                f"{job}: {_named(given)} belongs to {owner}, and this bot is player "
                f"{state.player}. Give jobs to state.own_units."
            )
        now = self._units.get(given.id)
        if now is None or now.owner != state.player:
            raise InputError(
                f"{job}: {_named(given)} is dead on tick {state.tick}. Give jobs to the units in "
                "state.own_units."
            )
        if ability and not getattr(self._types[now.type], ability):
            raise InputError(f"{job}: {_named(now)} cannot {job}. Choose a unit of another type.")
        return now

    def maker(self, unit: object, job: str, product: object) -> UnitState:
        own = self.own(unit, job)
        products = self._types[own.type].produces
        if product not in products:
            raise InputError(
                f"{job}: {_named(own)} cannot make {brief(product)}. It makes "
                f"{', '.join(products) or 'nothing'}."
            )
        if job == "build" and not self._types[own.type].can_move:
            raise InputError(f"build: {_named(own)} cannot walk to a site. Use train().")
        return own

    def enemy(self, target: object) -> UnitState:
        given = _checked_unit(target, "attack")
        if given.owner != 1 - self.state.player:
            raise InputError(f"attack: {_named(given)} is not an enemy. Aim at state.enemy_units.")
        if given.id not in self._units:
            raise InputError(
                f"attack: {_named(given)} is dead{' or unseen' * self.state.fog} on tick "
                f"{self.state.tick}. Aim at one of state.enemy_units."
            )
        return given

    def pile(self, pile: object) -> UnitState:
        given = _checked_unit(pile, "harvest")
        if given.cell not in self._memory.piles or not self._types[given.type].is_resource:
            raise InputError(
                f"harvest: {_named(given)} is not a pile on tick {self.state.tick}. Choose a "
                "Resource from state.units, or leave it out."
            )
        return given

    def on_map(self, cell: Any, job: str) -> Cell:
        width, height = self.state.width, self.state.height
        is_pair = isinstance(cell, tuple | list) and len(cell) == 2
        if not (
            is_pair
            and all(isinstance(number, int | np.integer) for number in cell)
            and 0 <= cell[0] < width
            and 0 <= cell[1] < height
        ):
            raise InputError(
                f"{job}: {brief(cell)} is not a cell. Give (x, y), from (0, 0) to "
                f"({width - 1}, {height - 1}), such as another unit's .cell."
            )
        return int(cell[0]), int(cell[1])


def _checked_unit(unit: object, job: str) -> UnitState:
    if not isinstance(unit, UnitState):
        raise InputError(f"{job}: {brief(unit)} is not a unit. Give one of state.units.")
    return unit


def _named(unit: UnitState) -> str:
    return f"{unit.type} {unit.id} at {unit.cell}"
