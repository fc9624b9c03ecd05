"""The Entity observer, as an int32 table with a row for each visible object.

The rows of a fixed window go by age, so a step rewrites only those of the objects that changed. In
a tracking window every position changes with the avatar's, so it is listed afresh, cell by cell.
"""

from griddly_lite._kernel.board import place_at
from griddly_lite._kernel.codes import DOWN, ENTITY_COLUMNS, FIRST_TYPE, LEFT, RIGHT, Source
from griddly_lite._kernel.heap import heap_pop, heap_push
from griddly_lite._kernel.jit import inline, kernel
from griddly_lite._kernel.memory import Span, clear, copy, part_of
from griddly_lite._kernel.operands import global_value, value_on
from griddly_lite._kernel.program import Program, View
from griddly_lite._kernel.views import egocentric, view_facing, visible_box
from griddly_lite._kernel.world import Object, World

_FIXED = len(ENTITY_COLUMNS)
_TYPE, _ID, _X, _Y, _Z = range(_FIXED)


@kernel
def update_entities(program: Program, world: World, tables: Span[int]) -> None:
    """Bring the tables of all the players up to date."""
    view, size, rows = program.observer, len(tables) // program.players, 0
    for player in range(1, program.players + 1):
        table = part_of(tables, (player - 1) * size, size)
        if view.tracks or world.dirty_count > len(program.dirty):
            rows = list_entities(program, view, world, player, table)
        else:
            rows = _apply_changes(program, world, player, table)
    world.entity_rows = rows


@kernel
def list_entities(program: Program, view: View, world: World, player: int, table: Span[int]) -> int:
    """Write every row, and count them."""
    room, rows = len(table) // view.channels, 0
    left, top, right, bottom = _clamped_box(view, world, player)
    for y in range(top, min(bottom + 1, world.height)):
        for x in range(left, min(right + 1, world.width)):
            for layer in range(program.layers):
                index = place_at(program, world, x, y, layer).object
                if index and rows < room:
                    if view.tracks:
                        _describe(program, view, world, player, index, _row(view, table, rows))
                    else:
                        heap_push(program.by_age, rows, world.objects[index].serial, index)
                    rows += 1
    for number in range(0 if view.tracks else rows):
        index = heap_pop(program.by_age, rows - number)
        _describe(program, view, world, player, index, _row(view, table, number))
    for number in range(rows, room):
        if not _row(view, table, number)[_TYPE]:
            break
        clear(_row(view, table, number))
    return rows


@inline
def _apply_changes(program: Program, world: World, player: int, table: Span[int]) -> int:
    """For a fixed window. Returns the number of rows."""
    view, rows = program.observer, world.entity_rows
    is_stale = view.reads_globals != 0 or _globals_differ(view, world, player, table)
    for change in part_of(program.dirty, 0, world.dirty_count):
        thing = world.objects[change.object]
        is_seen = thing.serial == change.serial and _is_in_window(view, world, player, thing)
        number = _first_row_from(view, table, rows, change.serial)
        is_listed = number < rows and _row(view, table, number)[_ID] == change.serial
        if is_listed and not is_seen:
            rows -= 1
            _shift(view, table, number + 1, rows - number, -1)
            clear(_row(view, table, rows))
        elif is_seen and not is_listed:
            if (rows + 1) * view.channels > len(table):
                # Some that have left are still listed, further on among the changes.
                return list_entities(program, view, world, player, table)
            _shift(view, table, number, rows - number, 1)
            rows += 1
        if is_seen:
            _describe(program, view, world, player, change.object, _row(view, table, number))
    left, top, _, _ = _clamped_box(view, world, player)
    for number in range(rows if is_stale else 0):
        row = _row(view, table, number)
        layer = program.types[row[_TYPE] - 1 + FIRST_TYPE].layer
        index = place_at(program, world, left + row[_X], top + row[_Y], layer).object
        _describe(program, view, world, player, index, row)
    return rows


@inline
def _row(view: View, table: Span[int], number: int) -> Span[int]:
    return part_of(table, number * view.channels, view.channels)


@inline
def _first_row_from(view: View, table: Span[int], rows: int, serial: int) -> int:
    """The first whose id is `serial` or more. Until objects are removed, that is `serial` - 1."""
    high, reach = min(serial - 1, rows), 1
    while high >= reach and _row(view, table, high - reach)[_ID] >= serial:
        high -= reach
        reach *= 2
    low = max(high - reach + 1, 0)
    while low < high:
        middle = low + high >> 1
        if _row(view, table, middle)[_ID] >= serial:
            high = middle
        else:
            low = middle + 1
    return high


@inline
def _shift(view: View, table: Span[int], first: int, count: int, by: int) -> None:
    start, length = first * view.channels, count * view.channels
    copy(part_of(table, start + by * view.channels, length), part_of(table, start, length))


@inline
def _globals_differ(view: View, world: World, player: int, table: Span[int]) -> bool:
    first, differ = view.channels - len(view.globals), False
    for number in range(len(view.globals)):
        differ |= table[first + number] != global_value(world, view.globals[number], player)
    return differ


@inline
def _is_in_window(view: View, world: World, player: int, thing: Object) -> bool:
    left, top, right, bottom = _clamped_box(view, world, player)
    return left <= thing.x <= right and top <= thing.y <= bottom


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


@kernel
def _describe(
    program: Program, view: View, world: World, player: int, index: int, row: Span[int]
) -> None:
    thing, optional = world.objects[index], len(view.entity_columns)
    left, top, _, _ = _clamped_box(view, world, player)
    row[_TYPE], row[_ID] = thing.type - FIRST_TYPE + 1, thing.serial
    row[_X], row[_Y] = _rotated(view, world, player, thing.x - left, thing.y - top)
    row[_Z] = program.types[thing.type].z
    for column in range(optional):
        operand, value = view.entity_columns[column], 0
        if view.has_column[thing.type * optional + column]:
            value = value_on(program, world, index, operand)
        row[_FIXED + column] = (
            egocentric(value, player) if operand.source == Source.OWNER else value
        )
    for number in range(len(view.globals)):
        row[_FIXED + optional + number] = global_value(world, view.globals[number], player)
