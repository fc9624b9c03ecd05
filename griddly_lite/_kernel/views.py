"""The Vector and ASCII observers. A picture is uint8 [channel, x, y]."""

from griddly_lite._kernel.board import inside, lowest_object, place_at, turned
from griddly_lite._kernel.codes import DOWN, FIRST_TYPE, LEFT, NOBODY, NONE, RIGHT, UP, Look
from griddly_lite._kernel.jit import inline, kernel
from griddly_lite._kernel.memory import Span, clear, part_of, prefetch
from griddly_lite._kernel.operands import global_value
from griddly_lite._kernel.program import Program, View
from griddly_lite._kernel.world import World

_SPACE, _DOT, _ZERO = b" .0"
_SMALL_WINDOW = 128
_LINE_BYTES = 64


@inline
def view_facing(view: View, world: World, player: int) -> int:
    return world.objects[world.players[player].avatar].facing if view.rotates else UP


@inline
def visible_box(view: View, world: World, player: int) -> tuple[int, int, int, int]:
    """Left, top, width and height. `OffsetX` is mirrored when facing sideways, as in Griddly."""
    if not view.tracks:
        return view.offset_x, view.offset_y, view.width, view.height
    avatar, facing = world.objects[world.players[player].avatar], view_facing(view, world, player)
    across, along = view.width - 1 >> 1, view.height - 1 >> 1
    sign = 2 * int((facing == RIGHT) | (facing == DOWN)) - 1
    shift_across, shift_along = sign * view.offset_x - across, sign * view.offset_y - along
    sideways = (facing == RIGHT) | (facing == LEFT)
    shift_x, shift_y = _swapped_if(sideways, shift_across, shift_along)
    width, height = _swapped_if(sideways, 2 * across + 1, 2 * along + 1)
    return avatar.x + shift_x, avatar.y + shift_y, width, height


@inline
def _swapped_if(condition: int, one: int, other: int) -> tuple[int, int]:
    return other if condition else one, one if condition else other


@inline
def _pixel_steps(view: View, world: World, player: int) -> tuple[int, int, int]:
    """Where cell (0, 0) would be in a channel, and how far a step in x and in y moves from it."""
    left, top, _, _ = visible_box(view, world, player)
    # Arithmetic, since no branch on the facing could be predicted.
    facing = view_facing(view, world, player)
    rightwards, downwards, leftwards = (
        int(facing == RIGHT),
        int(facing == DOWN),
        int(facing == LEFT),
    )
    corner = (rightwards + downwards) * (view.height - 1) + (downwards + leftwards) * (
        view.width - 1
    ) * view.height
    x_step, y_step = turned(facing, view.height, 1)
    return corner - left * x_step - top * y_step, x_step, y_step


@inline
def _from_pixel(picture: Span[int], pixel: int) -> Span[int]:
    """A cell: its channels lie a plane apart in this."""
    return part_of(picture, pixel, len(picture) - pixel)


@inline
def egocentric(owner: int, player: int) -> int:
    """The observer is player 1 to itself. Player 0, the global observer, sees true owners."""
    moved = owner + int((owner > 0) & (owner < player))
    return 1 if (owner > 0) & (owner == player) else moved


@inline
def _is_blind(view: View, world: World, player: int) -> bool:
    """A Vector view goes blank with its avatar, even if it does not track it."""
    avatar = world.players[player].avatar
    needs_avatar = avatar != 0 or view.tracks != 0
    return view.look == Look.VECTOR and needs_avatar and not world.objects[avatar].serial


@inline
def _must_redraw_all(program: Program, view: View, world: World, player: int) -> bool:
    """A tracking view must when its avatar may have moved or turned."""
    if world.dirty_count > len(program.dirty):
        return True
    stirred = False
    if view.tracks:
        avatar = world.objects[world.players[player].avatar]
        for change in part_of(program.dirty, 0, world.dirty_count):
            stirred |= (change.x == avatar.x) & (change.y == avatar.y)
    return stirred


@kernel
def update_pictures(program: Program, world: World, pictures: Span[int], size: int) -> None:
    """Of all the players. Redraws as little as the world's dirty cells call for."""
    view = program.observer
    for player in range(1, program.players + 1):
        picture = part_of(pictures, (player - 1) * size, size)
        if view.tracks and view.width * view.height <= _SMALL_WINDOW:
            for pixel in range(0, size, _LINE_BYTES):  # the next player's, or the next game's
                prefetch(pictures, player * size + pixel)
        if _must_redraw_all(program, view, world, player):
            draw_picture(program, view, world, player, picture)
        elif not _is_blind(view, world, player):
            _draw_changes(program, world, player, picture)


@inline
def _draw_changes(program: Program, world: World, player: int, picture: Span[int]) -> None:
    view = program.observer
    left, top, width, height = visible_box(view, world, player)
    origin, x_step, y_step = _pixel_steps(view, world, player)
    plane = view.width * view.height
    for change in part_of(program.dirty, 0, world.dirty_count):
        x, y, kind = change.x, change.y, change.type
        if (x >= left) & (x < left + width) & (y >= top) & (y < top + height):
            cell = _from_pixel(picture, origin + x * x_step + y * y_step)
            if view.look == Look.ASCII:
                _write_cell(program, view, world, player, lowest_object(program, world, x, y), cell)
                continue
            there = place_at(program, world, x, y, program.types[kind].layer).type
            cell[(kind - FIRST_TYPE) * plane] = int(there == kind)
            if view.detailed:
                for channel in range(len(program.types) - FIRST_TYPE, view.global_channel):
                    cell[channel * plane] = 0
                index = lowest_object(program, world, x, y)
                _draw_details(program, view, world, player, index, cell)
    if len(view.globals):
        _draw_globals(view, world, player, picture)


@kernel
def draw_picture(
    program: Program, view: View, world: World, player: int, picture: Span[int]
) -> None:
    if view.look == Look.ASCII:
        _draw_text(program, view, world, player, picture)
        return
    clear(picture)
    if _is_blind(view, world, player):
        return
    left, top, width, height = visible_box(view, world, player)
    origin, x_step, y_step = _pixel_steps(view, world, player)
    plane = view.width * view.height
    first, end, count = max(left, 0), min(left + width, world.width), 0
    # No branch, as none could be predicted: an empty place writes 0 for some type of its layer.
    for y in range(max(top, 0), min(top + height, world.height) if first < end else 0):
        pixel = origin + first * x_step + y * y_step
        for cell in range(y * world.width + first, y * world.width + end):
            lowest = NOBODY
            for layer in range(program.layers):
                place, absent = (
                    world.places[cell * program.layers + layer],
                    program.type_of_layer[layer],
                )
                kind, here = place.type, place.object
                picture[((kind if kind else absent) - FIRST_TYPE) * plane + pixel] = int(kind != 0)
                lowest = lowest if lowest else here
            if view.detailed:
                program.shown[count].object, program.shown[count].pixel = lowest, pixel
                count += int(lowest != NOBODY)
            pixel += x_step
    for one in part_of(program.shown, 0, count):
        _draw_details(program, view, world, player, one.object, _from_pixel(picture, one.pixel))
    if len(view.globals):
        _draw_globals(view, world, player, picture)


@inline
def _draw_details(
    program: Program, view: View, world: World, player: int, index: int, cell: Span[int]
) -> None:
    """Owner, facing and variables are those of the cell's lowest object, as in Griddly."""
    if not index:
        return
    thing, plane = world.objects[index], view.width * view.height
    if view.owner_channel != NONE:
        cell[(view.owner_channel + egocentric(thing.owner, player)) * plane] = 1
    if view.facing_channel != NONE:
        cell[(view.facing_channel + max(thing.facing - UP, 0)) * plane] = 1
    if view.variable_channel != NONE:
        for variable in range(program.variables):
            value = world.variables[index * program.variables + variable]
            cell[(view.variable_channel + variable) * plane] = value
        for shared in view.shared_names:
            if not program.types[thing.type].has_variable[shared.value]:
                value = global_value(world, shared, thing.first_owner)
                cell[(view.variable_channel + shared.value) * plane] = value


@kernel
def _draw_globals(view: View, world: World, player: int, picture: Span[int]) -> None:
    plane = view.width * view.height
    for number in range(len(view.globals)):
        value = global_value(world, view.globals[number], player) & 0xFF
        channel = part_of(picture, (view.global_channel + number) * plane, plane)
        if channel[0] != value:
            for pixel in range(plane):
                channel[pixel] = value


@kernel
def _draw_text(program: Program, view: View, world: World, player: int, picture: Span[int]) -> None:
    for pixel in range(len(picture)):
        picture[pixel] = _SPACE
    left, top, width, height = visible_box(view, world, player)
    origin, x_step, y_step = _pixel_steps(view, world, player)
    for y in range(top, top + height):
        for x in range(left, left + width):
            cell = _from_pixel(picture, origin + x * x_step + y * y_step)
            if inside(world, x, y):
                _write_cell(program, view, world, player, lowest_object(program, world, x, y), cell)
            elif view.rotates or not view.tracks:
                cell[0] = _DOT


@kernel
def _write_cell(
    program: Program, view: View, world: World, player: int, index: int, cell: Span[int]
) -> None:
    thing, plane = world.objects[index], view.width * view.height
    cell[0] = program.types[thing.type].character if index else _DOT
    if view.owner_channel == NONE:
        return
    owner, unit = egocentric(thing.owner, player), 1
    while unit * 10 <= owner:
        unit *= 10
    for channel in range(1, view.channels):
        cell[channel * plane] = _ZERO + owner // unit % 10 if owner and unit else _SPACE
        unit //= 10
