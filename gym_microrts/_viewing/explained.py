"""A Python policy in the window: when it is asked, and what it made of each unit's orders."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gridarena._core.batch import Array, name_of
from gridarena._viewer.live import blaming
from gym_microrts._game.caption import Caption
from gym_microrts._game.position import Position, Unit
from gym_microrts.actions import (
    ATTACK,
    ATTACK_OFFSET,
    HARVEST,
    KIND,
    PRODUCE,
    PRODUCT,
    STEPS,
    UNIT_CHOICES,
    WAIT,
    GridLayout,
    Order,
)

WeighedOrder = tuple[Order, float]


class _Decision(NamedTuple):
    position: Position
    unit: Unit
    mask: Array
    probabilities: Array
    is_per_unit: bool


class ExplainedPolicy:
    """It plays one slot. A unit is busy on most ticks, so each one's latest decision is kept.

    The window's game steps tick by tick. A policy whose `env_kwargs` skip ticks is asked only when
    that environment would ask it, so that its memory advances as it did in training.
    """

    def __init__(
        self, policy: Any, look: Callable[[], tuple[Position, Caption]], paced: bool = True
    ) -> None:
        """`look` gives the game as this player sees it. Unless `paced`, every call is passed on."""
        given = getattr(policy, "env_kwargs", None)
        self.env_kwargs, self.name = given if isinstance(given, Mapping) else {}, name_of(policy)
        self._policy, self._look = policy, look
        self._skips_ticks = paced and self.env_kwargs.get("skip_ticks", False)
        self._period = 1 + self.env_kwargs.get("frame_skip", 0) if paced else 1
        self.forget()

    def forget(self) -> None:
        self.value: float | None = None
        self._by_unit: dict[int, _Decision] = {}
        self._waiting: Array | None = None

    def __call__(self, observations: Array, info: dict[str, Any]) -> ArrayLike:
        position, masks = self._look()[0], info["action_mask"][0]
        if self._waiting is not None and (
            position.time % self._period or (self._skips_ticks and not masks[:, 1:].any())
        ):
            return self._waiting
        with blaming(self._policy):
            # Acting may change its memory, so it cannot explain itself afterwards.
            if masks.any() and hasattr(self._policy, "explain"):
                self._note(position, info, *self._policy.explain(observations, info))
            actions: ArrayLike = self._policy(observations, info)
            if self._waiting is None:
                self._waiting = np.zeros(np.shape(actions), np.int8)
        return actions

    def __repr__(self) -> str:
        return self.name

    def weighed_orders(self, unit_id: int) -> tuple[int, list[WeighedOrder]] | None:
        """The tick on which a unit was last asked, and the probability of each legal order."""
        if (decision := self._by_unit.get(unit_id)) is None:
            return None
        orders = _per_unit_orders if decision.is_per_unit else _grid_orders
        return decision.position.time, list(orders(decision, self._look()[1]))

    def _note(
        self, position: Position, info: dict[str, Any], chances: Array, values: Array
    ) -> None:
        self.value, masks = float(values[0]), info["action_mask"][0]
        alive, is_per_unit = {unit.id for unit in position.units}, "unit_cells" in info
        self._by_unit = {key: kept for key, kept in self._by_unit.items() if key in alive}
        # The papers' tasks have one flat mask, with no row for a unit.
        for row in np.flatnonzero(masks.any(axis=1)).tolist() if masks.ndim == 2 else ():
            y, x = divmod(int(info["unit_cells"][0, row]) if is_per_unit else row, position.width)
            unit, copies = position.on_cell[x, y], (masks[row].copy(), chances[0][row].copy())
            self._by_unit[unit.id] = _Decision(position, unit, *copies, is_per_unit)


def _grid_orders(decision: _Decision, caption: Caption) -> Iterator[WeighedOrder]:
    """The components are drawn independently, so an order's probability is a product."""
    layout, (x, y) = GridLayout.of(caption.table), (decision.unit.x, decision.unit.y)

    def legal(component: int) -> list[tuple[int, float]]:
        first = layout.starts[component]
        values = np.flatnonzero(decision.mask[first : first + layout.sizes[component]]).tolist()
        return [(value, float(decision.probabilities[first + value])) for value in values]

    for kind, chance in legal(KIND):
        if kind == WAIT:
            yield Order(x, y, WAIT), chance
        elif kind == ATTACK:
            for offset, share in legal(ATTACK_OFFSET):
                dx, dy = map(int, layout.attack_step(offset))
                yield Order(x, y, ATTACK, x + dx, y + dy), chance * share
        else:
            for direction, share in legal(kind):
                for product, part in legal(PRODUCT) if kind == PRODUCE else [(0, 1.0)]:
                    yield Order(x, y, kind, direction, product), chance * share * part


def _per_unit_orders(decision: _Decision, caption: Caption) -> Iterator[WeighedOrder]:
    """As the engine reads each legal choice."""
    position, unit = decision.position, decision.unit
    x, y, directions = unit.x, unit.y, [direction ^ 2 * unit.owner for direction in range(4)]
    enemies = [other for other in position.units if other.owner == 1 - unit.owner]
    enemies.sort(key=lambda other: (other.x - x) ** 2 + (other.y - y) ** 2)

    def suits(kind: int, direction: int) -> bool:
        other = position.on_cell.get((x + STEPS[direction][0], y + STEPS[direction][1]))
        if other is None:
            return False
        row = caption.table.by_name[other.type]
        return (
            row.is_resource if kind == HARVEST else row.is_stockpile and other.owner == unit.owner
        )

    for value in np.flatnonzero(decision.mask).tolist():
        kind, direction, product, enemy = UNIT_CHOICES[value]
        if enemy is not None:
            order = Order(x, y, kind, enemies[enemy].x, enemies[enemy].y)
        elif direction is not None:
            order = Order(x, y, kind, directions[direction], product or 0)
        elif kind != WAIT:
            order = Order(x, y, kind, next(one for one in directions if suits(kind, one)))
        else:
            order = Order(x, y, WAIT)
        yield order, float(decision.probabilities[value])
