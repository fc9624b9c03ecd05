"""A trained policy whose decisions can be looked into afterwards."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gridarena._core.batch import Array, name_of
from gym_microrts._game.caption import Caption
from gym_microrts._game.position import (
    ATTACK,
    HARVEST,
    MOVE,
    PRODUCE,
    RETURN,
    STEPS,
    WAIT,
    Order,
    Position,
    Unit,
)

Weighed = tuple[Order, float]
_FIRST_DIRECTION, _FIRST_PRODUCT = 6, 22
_HARVEST_CHOICE, _FIRST_PRODUCE_CHOICE, _FIRST_ATTACK_CHOICE = 5, 7, 31


@dataclass
class _Decision:
    policy: Any
    observations: Array
    info: dict[str, Array]
    position: Position

    @cached_property
    def explanation(self) -> tuple[Array, float]:
        """It costs as much as the decision did, so it waits until someone looks."""
        probabilities, values = self.policy.explain(self.observations, self.info)
        return probabilities[0], float(values[0])


class StudiedPolicy:
    """It plays one slot. A unit is busy on most ticks, so each one's latest decision is kept."""

    def __init__(self, policy: Any, look: Callable[[], tuple[Position, Caption]]) -> None:
        """`look` gives the game as this player sees it."""
        self.env_kwargs, self.name = policy.env_kwargs, name_of(policy)
        self._policy, self._look = policy, look
        self.forget()

    def forget(self) -> None:
        self._latest: _Decision | None = None
        self._by_unit: dict[int, tuple[_Decision, Unit, int]] = {}

    def __call__(self, observations: Array, info: dict[str, Array]) -> Array:
        masks = info["action_mask"][0]
        if masks.any():
            position, _ = self._look()
            copies = {key: values.copy() for key, values in info.items()}
            self._latest = decision = _Decision(self._policy, observations.copy(), copies, position)
            alive = {unit.id for unit in position.units}
            self._by_unit = {key: kept for key, kept in self._by_unit.items() if key in alive}
            # The papers' tasks have one flat mask, with no row for a unit.
            for row in np.flatnonzero(masks[:, 0]).tolist() if masks.ndim == 2 else ():
                cell = int(info["unit_cells"][0, row]) if "unit_cells" in info else row
                y, x = divmod(cell, position.width)
                self._by_unit[position.on_cell[x, y].id] = decision, position.on_cell[x, y], row
        return np.asarray(self._policy(observations, info))

    def value(self) -> float | None:
        return None if self._latest is None else self._latest.explanation[1]

    def weighed_orders(self, unit_id: int) -> tuple[int, list[Weighed]] | None:
        """The tick on which a unit was last asked, and the probability of each legal order."""
        if unit_id not in self._by_unit:
            return None
        decision, unit, row = self._by_unit[unit_id]
        mask, chances = decision.info["action_mask"][0, row], decision.explanation[0][row]
        _, setting = self._look()
        if "unit_cells" in decision.info:
            orders = [
                (_order_of_choice(choice, unit, decision.position, setting), float(chances[choice]))
                for choice in np.flatnonzero(mask).tolist()
            ]
        else:
            orders = list(_grid_orders(mask, chances, unit, setting))
        return decision.position.time, orders


def _grid_orders(mask: Array, chances: Array, unit: Unit, setting: Caption) -> Iterator[Weighed]:
    """The components are drawn independently, so an order's probability is a product."""

    def legal(first: int, count: int) -> list[tuple[int, float]]:
        return [(i, float(chances[first + i])) for i in range(count) if mask[first + i]]

    types, window = len(setting.table.types), setting.table.attack_window
    for kind, chance in legal(0, ATTACK + 1):
        if kind == WAIT:
            yield Order(unit.x, unit.y, WAIT), chance
        elif kind == ATTACK:
            for offset, share in legal(_FIRST_PRODUCT + types, window**2):
                dy, dx = (part - window // 2 for part in divmod(offset, window))
                yield Order(unit.x, unit.y, ATTACK, unit.x + dx, unit.y + dy), chance * share
        else:
            products = legal(_FIRST_PRODUCT, types) if kind == PRODUCE else [(0, 1.0)]
            for direction, share in legal(_FIRST_DIRECTION + 4 * (kind - MOVE), 4):
                for product, part in products:
                    yield Order(unit.x, unit.y, kind, direction, product), chance * share * part


def _order_of_choice(choice: int, unit: Unit, position: Position, setting: Caption) -> Order:
    """A legal per-unit action, as the engine's `UnitControls` reads it."""
    x, y, directions = unit.x, unit.y, [direction ^ 2 * unit.owner for direction in range(4)]
    if choice >= _FIRST_ATTACK_CHOICE:
        enemies = [other for other in position.units if other.owner == 1 - unit.owner]
        enemies.sort(key=lambda other: (other.x - x) ** 2 + (other.y - y) ** 2)
        enemy = enemies[choice - _FIRST_ATTACK_CHOICE]
        return Order(x, y, ATTACK, enemy.x, enemy.y)
    if choice >= _FIRST_PRODUCE_CHOICE:
        product, direction = divmod(choice - _FIRST_PRODUCE_CHOICE, 4)
        return Order(x, y, PRODUCE, directions[direction], product + 1)
    if choice < _HARVEST_CHOICE:
        return Order(x, y, MOVE, directions[choice - 1]) if choice else Order(x, y, WAIT)

    def suits(direction: int) -> bool:
        other = position.on_cell.get((x + STEPS[direction][0], y + STEPS[direction][1]))
        if other is None:
            return False
        kind = setting.table.by_name[other.type]
        is_depot = kind.is_stockpile and other.owner == unit.owner
        return kind.is_resource if choice == _HARVEST_CHOICE else is_depot

    kind = HARVEST if choice == _HARVEST_CHOICE else RETURN
    return Order(x, y, kind, next(filter(suits, directions)))
