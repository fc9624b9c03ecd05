"""Plain pictures: a coloured shape for each object, after its Block2D appearance if it has one."""

import colorsys
import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from griddly_lite._language.rules import Rules
from griddly_lite._language.spec import ObjectType
from griddly_lite._position import Position

Picture = NDArray[np.uint8]
Mark = tuple[int, int, int, int, int]
"""x, y, the type's Vector channel, owner, facing."""

_BACKGROUND = (24, 26, 32)
_LONGEST_SIDE = 768
_CORNERS = {"triangle": 3, "square": 4, "pentagon": 5, "hexagon": 6, "circle": 24}


def draw_position(position: Position, rules: Rules, size: tuple[int, int]) -> Picture:
    tile = min(32, max(2, _LONGEST_SIDE // max(size) // 2 * 2))
    return draw_marks(marks_of(position), rules, size, (tile, tile))


def marks_of(position: Position) -> list[Mark]:
    return [(one.x, one.y, one.type, one.owner, one.facing) for one in position.on_grid]


def draw_marks(
    marks: Iterable[Mark], rules: Rules, size: tuple[int, int], tile: tuple[int, int]
) -> Picture:
    """[height, width, 3]. With several players, an outline shows the owner."""
    picture = np.full((size[1], tile[1], size[0], tile[0], 3), _BACKGROUND, np.uint8)
    types = list(rules.types.values())
    looks = [_look_of(kind, number, kind.name == rules.avatar) for number, kind in enumerate(types)]
    for x, y, number, owner, facing in sorted(marks, key=lambda mark: types[mark[2]].z):
        (corners, scale, colour), cell = looks[number], picture[y, :, x]
        outline = distinct_colour(owner - 1, saturation=0.85)
        if owner and rules.players > 1:
            cell[_polygon(corners, scale, facing, tile)] = outline
            scale *= 0.65
        cell[_polygon(corners, scale, facing, tile)] = colour or outline
    return picture.reshape(size[1] * tile[1], size[0] * tile[0], 3)


def distinct_colour(number: int, saturation: float = 0.55) -> tuple[int, ...]:
    rgb = colorsys.hsv_to_rgb((0.58 + number * 0.382) % 1, saturation, 0.92)
    return tuple(round(255 * part) for part in rgb)


def _look_of(
    kind: ObjectType, number: int, is_avatar: bool
) -> tuple[int, float, tuple[int, ...] | None]:
    """Corners, scale and colour; None stands for the owner's colour."""
    given = next((one for name, one in kind.appearances.items() if name == "Block2D"), ())
    if not given:
        return 3 if is_avatar else 4, 0.9, distinct_colour(number)
    look = given[0]
    colour = None if look.colour == "PLAYER" else tuple(round(255 * part) for part in look.colour)
    return _CORNERS[look.shape], min(look.scale, 1.0), colour


@lru_cache(maxsize=1024)
def _polygon(corners: int, scale: float, facing: int, tile: tuple[int, int]) -> NDArray[np.bool_]:
    """A regular polygon with a flat side behind it, as a mask over one tile."""
    x, y = np.meshgrid(*((np.arange(side) + 0.5) / side - 0.5 for side in tile))
    apothem = 0.5 * scale * (1 if corners == 4 else math.cos(math.pi / corners))
    normals = math.pi / 2 * max(facing, 1) + 2 * math.pi * np.arange(corners) / corners
    reach = x[..., np.newaxis] * np.cos(normals) + y[..., np.newaxis] * np.sin(normals)
    return np.asarray(reach.max(axis=-1) <= apothem + 1e-9)
