"""Plain shapes as sprites. A layer is [x, y, 4] in 0..1, its colours multiplied by alpha."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from griddly_lite._drawing.colours import BLACK, WHITE, Colour
from griddly_lite._drawing.projection import Point, Projection

Layer = NDArray[np.floating[Any]]
Mask = NDArray[np.floating[Any]]

_SMALLEST_LABELLED = 12


def _regular(corners: int) -> list[Point]:
    angles = [2 * math.pi * corner / corners for corner in range(corners)]
    return [(math.sin(angle) / 2, -math.cos(angle) / 2) for angle in angles]


# Clockwise, pointing up, within a square of side 1 round the origin.
OUTLINES: dict[str, list[Point]] = {
    "square": [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)],
    "triangle": [(0, -0.5), (0.5, 0.5), (-0.5, 0.5)],
    "circle": _regular(32),
    "pentagon": _regular(5),
    "hexagon": _regular(6),
}


def filled(mask: Mask, colour: Colour, brightness: float = 1) -> Layer:
    paint = np.array([*(part / 255 * brightness for part in colour), 1], np.float32)
    return mask[..., np.newaxis] * paint


def over(upper: Layer, lower: Layer) -> Layer:
    return upper + lower * (1 - upper[..., 3:])


def flat_shape(shape: str, scale: float, colour: Colour, size: tuple[int, int]) -> Layer:
    """In the middle of `size`, which `scale` is a share of."""
    width, height = size
    corners = [((0.5 + x * scale) * width, (0.5 + y * scale) * height) for x, y in OUTLINES[shape]]
    return filled(_convex(corners, size), colour)


def prism(
    shape: str, scale: float, colour: Colour, turns: int, height: float, projection: Projection
) -> Layer:
    """The shape as a block of this height on the isometric diamond at the bottom of a tile."""
    size = projection.tile_width, projection.tile_height
    outline = OUTLINES[shape]
    for _ in range(turns):
        outline = [(-y, x) for x, y in outline]
    middle = size[0] / 2, size[1] - projection.rise
    base = [
        (middle[0] + (x - y) * scale * middle[0], middle[1] + (x + y) * scale * projection.rise)
        for x, y in outline
    ]
    layer = np.zeros((*size, 4), np.float32)
    for (x, y), (next_x, next_y) in zip(base, [*base[1:], base[0]], strict=True):
        if next_x < x and height:
            side = [(x, y), (next_x, next_y), (next_x, next_y - height), (x, y - height)]
            light = 0.65 + 0.25 * (y - next_y) / math.hypot(x - next_x, y - next_y)
            layer += filled(_convex(side, size), colour, light)
    layer += filled(_convex([(x, y - height) for x, y in base], size), colour)
    # Faces are added up, since laying one over another would leave a seam between them.
    return layer / np.maximum(layer[..., 3:], 1)


def labelled(layer: Layer, text: str, centre: Point, height: float, ground: Colour) -> Layer:
    if not text or 2 * height < _SMALLEST_LABELLED:
        return layer
    mask = Image.new("L", layer.shape[:2])
    ImageDraw.Draw(mask).text(centre, text, 255, ImageFont.load_default(height), anchor="mm")
    ink = BLACK if sum(ground) > 270 else WHITE
    return over(filled(np.asarray(mask, np.float32).T / 300, ink), layer)


def outlined(layer: Layer, colour: Colour, width: int) -> Layer:
    """The line runs round what is solid, and inside it where that leaves no room."""
    solid = np.clip((layer[..., 3] - 0.4) / 0.6, 0, 1)
    padded, grown = np.pad(solid, width), solid.copy()
    columns, rows = solid.shape
    for x, y in {(round(2 * width * x), round(2 * width * y)) for x, y in OUTLINES["circle"]}:
        np.maximum(grown, padded[width + x :, width + y :][:columns, :rows], out=grown)
    inner = np.zeros_like(solid)
    inner[width:-width, width:-width] = solid[width:-width, width:-width]
    return over(filled(grown - inner, colour), layer)


def _convex(corners: Sequence[Point], size: tuple[int, int]) -> Mask:
    """How much of each pixel a clockwise polygon covers, near enough."""
    x, y = np.ogrid[: size[0], : size[1]]
    inside = np.full(size, np.inf)
    for (from_x, from_y), (to_x, to_y) in zip(corners, [*corners[1:], corners[0]], strict=True):
        if length := math.hypot(to_x - from_x, to_y - from_y):
            depth = (to_x - from_x) * (y + 0.5 - from_y) - (to_y - from_y) * (x + 0.5 - from_x)
            inside = np.minimum(inside, depth / length)
    return np.where(np.isinf(inside), 0, np.clip(inside + 0.5, 0, 1)).astype(np.float32)
