"""The actions of a grid game, as a person thinks of them: who does what, in which direction."""

from collections.abc import Iterator
from typing import NamedTuple

from gridarena._viewer.scene import Cell
from griddly_lite._kernel.board import turned
from griddly_lite._kernel.codes import UP
from griddly_lite._language.rules import Rules
from griddly_lite._runtime.position import Position, Thing


class Move(NamedTuple):
    kind: int
    """The index of its action type."""
    label: str
    action: tuple[int, ...]
    """Also its index in the joint mask."""
    direction: Cell
    """As the game writes it, which for a relative action is for a unit that faces up."""
    is_relative: bool
    target: Cell


def avatar_of(position: Position, seat: int) -> Thing | None:
    number = position.seats[seat].avatar
    return position.things[number - 1] if number and position.things[number - 1].serial else None


def moves_of(rules: Rules, unit: Thing) -> Iterator[Move]:
    """Every action that can be given to a unit, whether it is legal or not."""
    names = rules.external_actions
    for kind, name in enumerate(names):
        action = rules.actions[name]
        relative = action.relative and rules.avatar is not None
        prefix = (*(() if rules.avatar else (unit.x, unit.y)), *[kind] * (len(names) > 1))
        for number, one in sorted(action.inputs.items()):
            if number > 0:
                dx, dy = turned(unit.facing if relative else UP, *one.vector)
                detail = one.description or str(number)
                plain = len(names) == 1 or name.casefold() in detail.casefold()
                label = detail if plain else f"{name}: {detail}"
                direction = one.vector if any(one.vector) else one.orientation
                target = unit.x + dx, unit.y + dy
                yield Move(kind, label, (*prefix, number), direction, relative, target)
