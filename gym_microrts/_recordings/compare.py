"""What the replays of all kinds of recording share."""

from collections.abc import Sequence
from itertools import zip_longest

from gridarena._base.errors import Error, InputError, brief
from gym_microrts._game.position import (
    ATTACK,
    HARVEST,
    MOVE,
    PRODUCE,
    RETURN,
    WAIT,
    Order,
    Position,
)
from gym_microrts._game.unit_types import MAX_AMOUNT, UnitTable

MAX_BYTES = 1 << 30
"""Of a recording, packed or unpacked."""


class DifferenceError(Error):
    """The engine and the recording disagree."""


def expect_equal(place: str, what: str, ours: object, recorded: object) -> None:
    if ours != recorded:
        raise DifferenceError(
            f"{place}: {what} is {brief(ours)} in the engine "
            f"and {brief(recorded)} in the recording."
        )


def expect_same_lists(
    place: str, what: str, ours: Sequence[object], recorded: Sequence[object]
) -> None:
    for index, (one, other) in enumerate(zip_longest(ours, recorded)):
        expect_equal(place, what.format(index), one, other)


def expect_position(
    place: str, position: Position, stock: Sequence[int], units: Sequence[Sequence[object]]
) -> None:
    """IDs are left out: the original's depend on everything else that its process has done."""
    expect_equal(place, "the stock", position.stock, tuple(stock))
    ours = [(u.type, u.owner, u.x, u.y, u.hp, u.load) for u in position.units]
    what = "unit {} (type, owner, x, y, hp, load)"
    expect_same_lists(place, what, ours, [tuple(unit) for unit in units])


def checked_order(place: str, order: Order, table: UnitTable) -> Order:
    """The engine trusts that an order is well formed, though not that it is legal."""
    well_formed = all(type(value) is int and abs(value) <= MAX_AMOUNT for value in order) and (
        order.kind in (WAIT, ATTACK)
        or (order.kind in (MOVE, HARVEST, RETURN) and 0 <= order.first < 4)
        or (order.kind == PRODUCE and 0 <= order.first < 4 and 0 <= order.second < len(table.types))
    )
    if not well_formed:
        raise InputError(f"{place}: {brief(list(order))} is not an action. The file is damaged.")
    return order
