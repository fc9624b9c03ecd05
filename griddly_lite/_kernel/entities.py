"""The Entity observer, as an int32 table with a row for each visible object."""

from griddly_lite._kernel.board import place_at
from griddly_lite._kernel.jit import inline, kernel
from griddly_lite._kernel.layout import (
    DOWN,
    ENTITY_COLUMNS,
    FIRST_TYPE,
    LEFT,
    RIGHT,
    Program,
    Source,
    View,
    World,
)
from griddly_lite._kernel.memory import Span, clear, part_of
from griddly_lite._kernel.operands import global_value, value_on
from griddly_lite._kernel.views import egocentric, view_facing, visible_box

_FIXED = len(ENTITY_COLUMNS)


@kernel
def list_entities(
    program: Program, view: View, world: World, player: int, table: Span[int]
) -> None:
    columns = view.channels
    start = 0
    left, top, right, bottom = _clamped_box(view, world, player)
    for y in range(top, min(bottom + 1, world.height)):
        for x in range(left, min(right + 1, world.width)):
            for layer in range(program.layers):
                index = place_at(program, world, x, y, layer).object
                if index and start < len(table):
                    row = part_of(table, start, columns)
                    _describe(program, view, world, player, index, row)
                    row[2], row[3] = _rotated(view, world, player, x - left, y - top)
                    start += columns
    while start < len(table) and table[start]:
        clear(part_of(table, start, columns))
        start += columns


@inline
def _clamped_box(view: View, world: World, player: int) -> tuple[int, int, int, int]:
    """Griddly measures from the clamped corner, so near the top left the avatar is off centre."""
    left, top, width, height = visible_box(view, world, player)
    right, bottom = left + width - 1, top + height - 1
    if not view.tracks:
        left, top, bottom = -view.offset_x, -view.offset_y, height - view.offset_y - 1
    return max(left, 0), max(top, 0), max(right, 0), max(bottom, 0)


@inline
def _rotated(view: View, world: World, player: int, x: int, y: int) -> tuple[int, int]:
    facing = view_facing(view, world, player)
    if facing == RIGHT:
        return y, view.height - 1 - x
    if facing == DOWN:
        return view.width - 1 - x, view.height - 1 - y
    if facing == LEFT:
        return view.width - 1 - y, x
    return x, y


@inline
def _describe(
    program: Program, view: View, world: World, player: int, index: int, row: Span[int]
) -> None:
    thing, optional = world.objects[index], len(view.entity_columns)
    row[0], row[1], row[4] = thing.type - FIRST_TYPE + 1, thing.serial, program.types[thing.type].z
    for column in range(optional):
        operand, value = view.entity_columns[column], 0
        if view.has_column[thing.type * optional + column]:
            value = value_on(program, world, index, operand)
        row[_FIXED + column] = (
            egocentric(value, player) if operand.source == Source.OWNER else value
        )
    for number in range(len(view.globals)):
        row[_FIXED + optional + number] = global_value(world, view.globals[number], player)
