"""The compiled part of drawing. It is loaded only when a picture is asked for.

A picture is uint8 [3, x, y]. Beside it is kept which sprite it shows on each layer of each cell,
so that painting it again touches only the pixels of the sprites that came or went.
"""

from typing import Any, TypeAlias

import numba
from numpy.typing import NDArray

from griddly_lite._kernel.board import inside, place_at, turned
from griddly_lite._kernel.codes import DOWN, LEFT, NONE, RIGHT, UP
from griddly_lite._kernel.jit import entry_point, inline, kernel
from griddly_lite._kernel.memory import Span, Struct, part_of, row_of, struct_in
from griddly_lite._kernel.program import Program, View
from griddly_lite._kernel.views import egocentric, view_facing, visible_box
from griddly_lite._kernel.world import Object, World

Array: TypeAlias = NDArray[Any]

# A mark is (image × TURNS + quarter turns) × owners + owner. These images belong to no object.
BACKGROUND, PADDING, FIRST_IMAGE = range(3)
TURNS = 4
# Sprite 0 has no pixels, and stands for an empty layer.
NO_SPRITE, UNPAINTED = 0, -1


class Look(Struct):
    first_image: int
    images: int  # 1, or 2 or 16 to choose from by the neighbours
    turns: int
    shows_owner: int
    is_floor: int  # it takes the place of the background


class Wardrobe(Struct):
    looks: Span[Look]  # by the object's tile


class Sprite(Struct):
    start: int  # in the atlas, of [4, x, y] bytes whose colours are multiplied by their alpha
    left: int  # from the corner of its tile
    top: int
    width: int
    height: int
    is_opaque: int
    is_raised: int  # isometric: it is no floor. Flat: it is larger than its tile


class Box(Struct):
    left: int
    top: int
    right: int
    bottom: int


class Stage(Struct):
    """What all the pictures of a canvas have in common, and the painter's working memory."""

    width: int
    height: int
    columns: int
    rows: int
    layers: int  # the game's, and one beneath them for the background
    owners: int
    is_isometric: int
    x: int
    x_by_column: int
    x_by_row: int
    y_by_column: int
    y_by_row: int
    reach: int
    backdrop: Span[int]
    wardrobes: Span[Wardrobe]  # by type
    sprite_of_mark: Span[int]  # NO_SPRITE until it has been made

    missing_mark: int
    facing: int  # this and the cell at the top left describe the latest picture
    corner_x: int
    corner_y: int
    clip: Box
    cells: Box  # those that may reach into `clip`
    wanted: Span[int]  # by row, column, layer


# Inlined loops are vectorised, but with bounds checks they take a minute to compile.
_hot = kernel if numba.config.BOUNDSCHECK else inline
_WORDS, _BYTES = "int32[:, ::1]", "uint8[:, ::1]"


@entry_point(
    f"int64({_WORDS}, {_WORDS}, {_WORDS}, {_WORDS}, {_WORDS}, {_BYTES}, {_WORDS}, {_WORDS},"
    f" {_BYTES}, int64)"
)
def paint(
    programs: Array,
    worlds: Array,
    views: Array,
    stages: Array,
    sprites: Array,
    atlas: Array,
    seats: Array,
    shown: Array,
    pictures: Array,
    first: int,
) -> int:
    """Bring the pictures from `first` on up to date. A row of `seats` is a game and a player.

    Returns NONE, or the picture that needs a sprite for the stage's `missing_mark`.
    """
    program, view = struct_in(Program, programs, 0), struct_in(View, views, 0)
    stage = struct_in(Stage, stages, 0)
    for index in range(first, pictures.shape[0]):
        seat = row_of(seats, index)
        stage.missing_mark = NONE
        _survey(program, view, struct_in(World, worlds, seat[0]), seat[1], stage)
        if stage.missing_mark != NONE:
            return index
        _update(stage, sprites, row_of(atlas, 0), row_of(shown, index), row_of(pictures, index))
    return NONE


@kernel
def _survey(program: Program, view: View, world: World, player: int, stage: Stage) -> None:
    """Note the sprites that are wanted. The cells lie as they do in a Vector observation."""
    left, top, width, height = visible_box(view, world, player)
    stage.facing = facing = max(view_facing(view, world, player), UP)
    last_column, last_row = view.width - 1, view.height - 1
    stage.corner_x = left + last_row * int(facing == RIGHT) + last_column * int(facing == DOWN)
    stage.corner_y = top + last_row * int(facing == DOWN) + last_column * int(facing == LEFT)
    floor = _sprite_for(stage, BACKGROUND * TURNS * stage.owners)
    padding = _sprite_for(stage, PADDING * TURNS * stage.owners)
    right_x, right_y = turned(facing, 1, 0)
    wanted, layers, at = stage.wanted, stage.layers, 0
    right, bottom = min(left + width, world.width), min(top + height, world.height)
    left, top = max(left, 0), max(top, 0)
    for row in range(view.height):
        x, y = stage.corner_x - row * right_y, stage.corner_y + row * right_x
        for _ in range(view.width):
            is_seen = (x >= left) & (x < right) & (y >= top) & (y < bottom)
            wanted[at] = floor if is_seen else padding
            for layer in range(1, layers):
                index = place_at(program, world, x, y, layer - 1).object if is_seen else 0
                wanted[at + layer] = NO_SPRITE
                if index:
                    thing = world.objects[index]
                    looks = stage.wardrobes[thing.type].looks
                    look = looks[min(max(thing.tile, 0), len(looks) - 1)]
                    mark = _mark_of(program, world, player, stage, thing, look)
                    wanted[at + layer] = _sprite_for(stage, mark)
                    wanted[at] = NO_SPRITE if look.is_floor else wanted[at]
            x, y, at = x + right_x, y + right_y, at + layers


@inline
def _sprite_for(stage: Stage, mark: int) -> int:
    sprite = stage.sprite_of_mark[mark]
    if sprite == NO_SPRITE:
        stage.missing_mark = mark
    return sprite


@_hot
def _mark_of(
    program: Program, world: World, player: int, stage: Stage, thing: Object, look: Look
) -> int:
    image, turns = look.first_image, 0
    if look.images > 1:
        x, y = turned(stage.facing, 0, 1)
        below = _is_joined(program, world, thing, x, y)
        if look.images == 2:
            image += below
        else:
            image += _is_joined(program, world, thing, -y, x) + 8 * below
            image += 2 * _is_joined(program, world, thing, y, -x)
            image += 4 * _is_joined(program, world, thing, -x, -y)
    elif look.turns:
        turns = max(thing.facing, UP) - stage.facing & 3
    owner = egocentric(thing.owner, player) if look.shows_owner else 0
    return (image * TURNS + turns) * stage.owners + owner


@_hot
def _is_joined(program: Program, world: World, thing: Object, dx: int, dy: int) -> int:
    x, y, layer = thing.x + dx, thing.y + dy, program.types[thing.type].layer
    return int(inside(world, x, y) and place_at(program, world, x, y, layer).type == thing.type)


@_hot
def _update(
    stage: Stage, sprites: Array, atlas: Span[int], shown: Span[int], picture: Span[int]
) -> None:
    wanted, changes, at = stage.wanted, 0, 0
    for place in range(len(wanted)):
        changes += int(wanted[place] != shown[place])
    # Where sprites overlap, a few changes cost as much as painting everything once.
    is_whole = shown[0] == UNPAINTED or changes * stage.reach**2 > stage.columns * stage.rows
    while changes:
        if is_whole:
            _aim_at_all(stage, shown)
            changes = 0
        else:
            while wanted[at] == shown[at]:
                at += 1
            row, column = divmod(at // stage.layers, stage.columns)
            changes -= _aim_at(stage, sprites, shown, column, row)
        _repaint(stage, sprites, atlas, picture)


@inline
def _set(box: Box, left: int, top: int, right: int, bottom: int) -> None:
    box.left, box.top, box.right, box.bottom = left, top, right, bottom


@inline
def _tile_corner(stage: Stage, column: int, row: int) -> tuple[int, int]:
    x = stage.x + column * stage.x_by_column + row * stage.x_by_row >> 1
    return x, column * stage.y_by_column + row * stage.y_by_row


@inline
def _aim_at_all(stage: Stage, shown: Span[int]) -> None:
    _set(stage.clip, 0, 0, stage.width, stage.height)
    _set(stage.cells, 0, 0, stage.columns, stage.rows)
    for at in range(len(shown)):
        shown[at] = stage.wanted[at]


@_hot
def _aim_at(stage: Stage, sprites: Array, shown: Span[int], column: int, row: int) -> int:
    """Clip to the sprites that come to a cell or leave it. Notes them as shown, and counts them."""
    x, y = _tile_corner(stage, column, row)
    left, top, right, bottom = stage.width, stage.height, 0, 0
    first, changes = (row * stage.columns + column) * stage.layers, 0
    for at in range(first, first + stage.layers):
        changes += int(shown[at] != stage.wanted[at])
        for side in range(2 * int(shown[at] != stage.wanted[at])):
            sprite = struct_in(Sprite, sprites, shown[at] if side else stage.wanted[at])
            if sprite.width:
                left, top = min(left, x + sprite.left), min(top, y + sprite.top)
                right = max(right, x + sprite.left + sprite.width)
                bottom = max(bottom, y + sprite.top + sprite.height)
        shown[at] = stage.wanted[at]
    _set(stage.clip, max(left, 0), max(top, 0), min(right, stage.width), min(bottom, stage.height))
    reach = stage.reach
    end_column, end_row = min(column + reach + 1, stage.columns), min(row + reach + 1, stage.rows)
    _set(stage.cells, max(column - reach, 0), max(row - reach, 0), end_column, end_row)
    return changes


@_hot
def _repaint(stage: Stage, sprites: Array, atlas: Span[int], picture: Span[int]) -> None:
    """Flat views go layer by layer. Isometric ones lay the floor, then go from back to front."""
    clip, cells = stage.clip, stage.cells
    for channel in range(3 if clip.top < clip.bottom else 0):
        value = stage.backdrop[channel]
        for x in range(clip.left, clip.right):
            start = (channel * stage.width + x) * stage.height + clip.top
            line = part_of(picture, start, clip.bottom - clip.top)
            for y in range(len(line)):
                line[y] = value
    # Sprites that overlap nothing need no second sweep.
    sweeps = 2 if stage.reach else 1
    for sweep in range(2 if stage.is_isometric else sweeps * stage.layers):
        layer, is_raised = divmod(sweep, sweeps)
        low, high = (0, stage.layers) if stage.is_isometric else (layer, layer + 1)
        for row in range(cells.top, cells.bottom):
            for column in range(cells.left, cells.right):
                first = (row * stage.columns + column) * stage.layers
                x, y = _tile_corner(stage, column, row)
                for at in range(first + low, first + high):
                    sprite = struct_in(Sprite, sprites, stage.wanted[at])
                    if sprite.width and (sweeps == 1 or sprite.is_raised == is_raised):
                        _blend(stage, sprite, x + sprite.left, y + sprite.top, atlas, picture)


@_hot
def _blend(
    stage: Stage, sprite: Sprite, left: int, top: int, atlas: Span[int], picture: Span[int]
) -> None:
    clip, plane = stage.clip, sprite.width * sprite.height
    first_y = max(top, clip.top)
    length = min(top + sprite.height, clip.bottom) - first_y
    for x in range(max(left, clip.left), min(left + sprite.width, clip.right) if length > 0 else 0):
        start = sprite.start + (x - left) * sprite.height + first_y - top
        alpha = part_of(atlas, start + 3 * plane, length)
        for channel in range(3):
            source = part_of(atlas, start + channel * plane, length)
            line = part_of(picture, (channel * stage.width + x) * stage.height + first_y, length)
            if sprite.is_opaque:
                for y in range(length):
                    line[y] = source[y]
            else:
                for y in range(length):
                    kept = line[y] * (255 - alpha[y]) + 128
                    line[y] = source[y] + (kept + (kept >> 8) >> 8)
