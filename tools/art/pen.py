"""Shapes are boolean masks, to be combined with `|`, `&` and `~`. A tile is 100 units wide."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from art.palette import INK, Colour, darker, lighter

Mask = NDArray[np.bool_]
Point = tuple[float, float]

TILE = 128
_FINE = 3  # samples for each pixel, each way
_UNIT = TILE * _FINE / 100


class Pen:
    def __init__(self, width: float = 100, height: float = 100) -> None:
        self._size = round(width * _UNIT), round(height * _UNIT)
        self._image = Image.new("RGBA", self._size)
        self._shadows = Image.new("RGBA", self._size)
        self.place(0, 0)

    def place(self, x: float, y: float, zoom: float = 1) -> None:
        """From now on the origin is here, and units are this large."""
        self._x, self._y, self._zoom = x * _UNIT, y * _UNIT, zoom * _UNIT

    def oval(self, x: float, y: float, rx: float, ry: float | None = None) -> Mask:
        ry = ry or rx
        return self._mask("ellipse", [(x - rx, y - ry), (x + rx, y + ry)])

    def box(self, left: float, top: float, right: float, bottom: float, radius: float = 0) -> Mask:
        corners = [(left, top), (right, bottom)]
        return self._mask("rounded_rectangle", corners, radius=radius * self._zoom)

    def polygon(self, *points: Point) -> Mask:
        return self._mask("polygon", points)

    def line(self, width: float, *points: Point) -> Mask:
        mask = self._mask("line", points, width=round(width * self._zoom), joint="curve")
        return mask | self.oval(*points[0], width / 2) | self.oval(*points[-1], width / 2)

    def blob(self, *points: Point) -> Mask:
        """The polygon with its corners cut off until it is smooth."""
        corners = np.array(points, float)
        for _ in range(4):
            following = np.roll(corners, -1, axis=0)
            cuts = [3 * corners + following, corners + 3 * following]
            corners = np.stack(cuts, 1).reshape(-1, 2) / 4
        return self.polygon(*corners)

    def ring(self, x: float, y: float, radius: float, width: float) -> Mask:
        return self.oval(x, y, radius) & ~self.oval(x, y, radius - width)

    def star(self, x: float, y: float, radius: float, points: int = 4, inner: float = 0.3) -> Mask:
        corners = [
            (math.pi * n / points, radius * (inner if n % 2 else 1)) for n in range(2 * points)
        ]
        return self.polygon(*[(x + r * math.sin(a), y - r * math.cos(a)) for a, r in corners])

    def fill(self, mask: Mask, colour: Colour, opacity: float = 1) -> None:
        _paint(self._image, mask, colour, opacity)

    def solid(self, mask: Mask, colour: Colour, depth: float = 4) -> None:
        """Lit from above."""
        self.fill(mask, colour)
        self.fill(mask & ~self.moved(mask, -depth / 2, -depth), darker(colour, 0.2))
        self.fill(mask & ~self.moved(mask, 0, depth / 2), lighter(colour, 0.3))

    def shadow(self, mask: Mask, colour: Colour = INK, opacity: float = 0.25) -> None:
        """Beneath everything else, and not outlined."""
        _paint(self._shadows, mask, colour, opacity)

    def moved(self, mask: Mask, dx: float, dy: float) -> Mask:
        dx, dy = round(dx * self._zoom), round(dy * self._zoom)
        padded = np.pad(mask, [(abs(dy),) * 2, (abs(dx),) * 2], mode="edge")
        return padded[abs(dy) - dy :, abs(dx) - dx :][: mask.shape[0], : mask.shape[1]]

    def grown(self, mask: Mask, width: float) -> Mask:
        grown = mask.copy()
        for angle in np.linspace(0, 2 * math.pi, 24, endpoint=False):
            grown |= self.moved(mask, width * math.cos(angle), width * math.sin(angle))
        return grown

    def outline(self, width: float = 3) -> None:
        """Round all that has been drawn."""
        ink = Image.new("RGBA", self._size)
        _paint(ink, self.grown(np.asarray(self._image)[..., 3] > 200, width), INK, 1)
        self._image = Image.alpha_composite(ink, self._image)

    def picture(self) -> Image.Image:
        return Image.alpha_composite(self._shadows, self._image).reduce(_FINE)

    def _mask(self, method: str, points: Iterable[Point], **options: Any) -> Mask:
        image = Image.new("1", self._size)
        placed = [(self._x + x * self._zoom, self._y + y * self._zoom) for x, y in points]
        getattr(ImageDraw.Draw(image), method)(placed, fill=1, **options)
        return np.asarray(image.convert("L")) > 0


def _paint(image: Image.Image, mask: Mask, colour: Colour, opacity: float) -> None:
    layer = Image.new("RGBA", image.size, colour)
    layer.putalpha(Image.fromarray(mask * np.uint8(255 * opacity)))
    image.alpha_composite(layer)
