"""What the replays of all kinds of recording share."""

from collections.abc import Sequence
from itertools import zip_longest

from gridarena._base.errors import Error, brief
from gym_microrts._game.position import (
    Position,
)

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
