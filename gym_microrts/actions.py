"""The layout of µRTS's two forms of action, and functions that write orders in each.

A *grid* action has a row of seven components for each cell. A *per-unit* action has one choice for
each unit that can act.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridarena._base.errors import InputError, brief
from gym_microrts._game import position
from gym_microrts._game.position import Order
from gym_microrts._game.state import GameState
from gym_microrts._game.unit_types import STANDARD, UnitTable

__all__ = [
    "ATTACK",
    "ATTACK_OFFSET",
    "COMPONENTS_READ",
    "DIRECTIONS",
    "DOWN",
    "GRID",
    "HARVEST",
    "KIND",
    "KINDS",
    "LEFT",
    "MOVE",
    "NEAREST_ENEMIES",
    "PRODUCE",
    "PRODUCT",
    "RETURN",
    "RIGHT",
    "STEPS",
    "UNIT_CHOICES",
    "UP",
    "WAIT",
    "Choice",
    "GridLayout",
    "Order",
    "encode_grid",
    "encode_units",
]

KINDS = position.KINDS
"""The name of each kind of action, by its number."""
WAIT, MOVE, HARVEST, RETURN, PRODUCE, ATTACK = range(len(KINDS))
"""The number of a kind of action."""
DIRECTIONS = position.DIRECTIONS
"""The name of each direction, by its number."""
UP, RIGHT, DOWN, LEFT = range(len(DIRECTIONS))
"""The number of a direction."""
STEPS = position.STEPS
"""The `(dx, dy)` of each direction."""

KIND, PRODUCT, ATTACK_OFFSET = 0, 5, 6
"""The index of a component of a grid action. A kind's direction is at the kind's own number."""

COMPONENTS_READ: tuple[tuple[int, ...], ...] = (
    (KIND,),
    (KIND, MOVE),
    (KIND, HARVEST),
    (KIND, RETURN),
    (KIND, PRODUCE, PRODUCT),
    (KIND, ATTACK_OFFSET),
)
"""For each kind of action, the components of a grid action that have an effect."""


@dataclass(frozen=True)
class GridLayout:
    """The components of a grid action, and their places in a row of the mask."""

    types: int
    """The number of unit types."""
    window: int
    """The side of the square of cells around a unit that an attack can target."""

    @classmethod
    def of(cls, table: UnitTable) -> "GridLayout":
        """Return the layout of grid actions under a unit table."""
        return cls(len(table.types), table.attack_window)

    @cached_property
    def components(self) -> dict[str, int]:
        """The name of each component, and the number of its values."""
        return {
            "action type": len(KINDS),
            **{f"{kind} direction": len(DIRECTIONS) for kind in KINDS[MOVE : PRODUCE + 1]},
            "produce type": self.types,
            "attack offset": self.window**2,
        }

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of values of each component."""
        return tuple(self.components.values())

    @property
    def starts(self) -> tuple[int, ...]:
        """Where each component's entries begin in a row of the mask."""
        return (0, *accumulate(self.sizes[:-1]))

    @property
    def mask_width(self) -> int:
        """The length of a row of the mask: the sum of `sizes`."""
        return sum(self.sizes)

    def attack_offset(self, dx: ArrayLike, dy: ArrayLike) -> NDArray[np.int64]:
        """Return the attack component for a target at `(dx, dy)` from the unit.

        For a target outside the window it is 0, which is never legal.
        """
        reach, across, down = self.window // 2, np.asarray(dx), np.asarray(dy)
        near = (abs(across) <= reach) & (abs(down) <= reach)
        return np.asarray(near * (self.window * (down + reach) + across + reach))

    def attack_step(self, offset: ArrayLike) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Return the `(dx, dy)` that an attack component stands for."""
        down, across = np.divmod(offset, self.window)
        return across - self.window // 2, down - self.window // 2

    def allowed(self, actions: ArrayLike, masks: ArrayLike) -> NDArray[np.bool_]:
        """Return, for each row of components, whether its row of the mask permits it."""
        rows = np.asarray(actions)
        permitted = np.take_along_axis(np.asarray(masks), rows + np.array(self.starts), axis=-1)
        return np.asarray(((permitted != 0) | ~_IS_READ[rows[..., KIND]]).all(axis=-1))


GRID = GridLayout.of(STANDARD)
"""The layout under the standard unit tables."""

_IS_READ = np.array([[i in read for i in range(len(GRID.sizes))] for read in COMPONENTS_READ])


class Choice(NamedTuple):
    """What one value of a per-unit action means."""

    kind: int
    """The kind of action, such as `MOVE`."""
    direction: int | None = None
    """For a move or a produce, the direction. Player 1's directions are turned by 180°."""
    product: int | None = None
    """For a produce, the ID of the type to make."""
    enemy: int | None = None
    """For an attack, the target: 0 is the nearest enemy, 1 the second nearest, and so on."""


NEAREST_ENEMIES = 4
"""How many of the nearest enemies a per-unit action can attack."""
UNIT_CHOICES = (
    Choice(WAIT),
    *(Choice(MOVE, direction) for direction in range(len(DIRECTIONS))),
    Choice(HARVEST),
    Choice(RETURN),
    *(
        Choice(PRODUCE, direction, product)
        for product in range(1, len(STANDARD.types))
        for direction in range(len(DIRECTIONS))
    ),
    *(Choice(ATTACK, enemy=rank) for rank in range(NEAREST_ENEMIES)),
)
"""The meaning of each per-unit action. A harvest or a return takes the first legal direction."""

_VALUE_OF_CHOICE = {choice: value for value, choice in enumerate(UNIT_CHOICES)}


def encode_grid(orders: Iterable[Order], state: GameState) -> NDArray[np.int32]:
    """Turn orders into one slot's grid action, of shape [H·W, 7]. Other units wait."""
    layout, (width, height) = GridLayout.of(state.unit_table), state.board_size
    action = np.zeros((height, width, len(layout.sizes)), np.int32)
    for x, y, kind, first, second in _by_cell(orders, state).values():
        row = action[y, x]
        row[KIND] = kind
        if kind == ATTACK:
            row[ATTACK_OFFSET] = layout.attack_offset(first - x, second - y)
        elif kind != WAIT:
            row[kind] = first
            row[PRODUCT] = second if kind == PRODUCE else 0
    return action.reshape(height * width, -1)


def encode_units(
    orders: Iterable[Order], state: GameState, unit_cells: ArrayLike
) -> NDArray[np.int32]:
    """Turn orders into one slot's per-unit action. `unit_cells` is its row of that info entry.

    An order that no choice expresses becomes a wait. An order to a unit that cannot act in this
    step is left out.
    """
    by_cell, cells = _by_cell(orders, state), np.asarray(unit_cells).tolist()
    action = np.zeros(len(cells), np.int32)
    for row, cell in enumerate(cells):
        y, x = divmod(cell, state.board_size[0])
        if (x, y) in by_cell:
            action[row] = _VALUE_OF_CHOICE.get(_choice(by_cell[x, y], state), WAIT)
    return action


def _choice(order: Order, state: GameState) -> Choice:
    x, y, kind, first, second = order
    if kind == ATTACK:
        cells = [unit.cell for unit in state.nearest_enemies(x, y)]
        # An attack on no enemy is illegal, and so is the choice of an enemy past the last.
        return Choice(kind, enemy=[*cells, (first, second)].index((first, second)))
    if kind in (MOVE, PRODUCE):
        return Choice(kind, first ^ 2 * state.player, second if kind == PRODUCE else None)
    return Choice(kind)


def _by_cell(orders: Iterable[Order], state: GameState) -> dict[tuple[int, int], Order]:
    """Checked. Of two orders for one unit, the last holds."""
    by_cell = {}
    for order in orders:
        if not isinstance(order, Order) or not order.is_well_formed(len(state.unit_table.types)):
            raise InputError(
                f"{brief(order)} is not an order. Give Order(x, y, kind, first, second), with a "
                "kind from 0 to 5, any direction from 0 to 3, and any product as its type's ID."
            )
        unit = state.unit_at(order.x, order.y)
        if unit is None or unit.owner != state.player:
            raise InputError(
                f"{order}: player {state.player} has no unit at ({order.x}, {order.y}) on tick "
                f"{state.tick}. Order one of state.own_units."
            )
        by_cell[unit.cell] = order
    return by_cell
