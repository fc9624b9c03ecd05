"""Tiles of 100×125 units, whose floor is a diamond 50 high on a slab 12.5 thick."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PIL import Image

from art import creatures, things
from art.ground import GRASS
from art.palette import BARK, CHARCOAL, STONE, YELLOW, Colour, darker, lighter
from art.pen import Pen, Point


def _at(x: float, y: float, z: float) -> Point:
    """x and y run from -1 to 1 across the cell, and z up from its floor."""
    return 50 + 25 * (x - y), 87.5 + 12.5 * (x + y) - z


def _block(
    pen: Pen,
    colour: Colour,
    size: float,
    low: float,
    high: float,
    x: float = 0,
    y: float = 0,
    sides: Colour | None = None,
) -> None:
    back, right, front, left = (
        (x + dx * size, y + dy * size) for dx, dy in [(-1, -1), (1, -1), (1, 1), (-1, 1)]
    )
    for end, shade in (left, 0.2), (right, 0.4):
        face = _at(*end, high), _at(*end, low), _at(*front, low), _at(*front, high)
        pen.fill(pen.polygon(*face), darker(sides or colour, shade))
    pen.fill(pen.polygon(*(_at(*corner, high) for corner in (back, right, front, left))), colour)


def _floor(colour: Colour, soil: Colour) -> Image.Image:
    pen = Pen(100, 125)
    # A little larger than its cell, so that no seam shows between two tiles.
    _block(pen, darker(colour, 0.1), 1.03, -12.5, 0, sides=soil)
    _block(pen, colour, 0.95, 0, 0, sides=colour)
    pen.fill(pen.oval(36, 85, 3, 1.4) | pen.oval(62, 94, 2.4, 1.2), darker(colour, 0.08))
    return pen.picture()


def _wall() -> Image.Image:
    pen, stone = Pen(100, 125), (158, 168, 194)
    _block(pen, darker(stone, 0.12), 1.02, 0, 17, sides=stone)
    _block(pen, lighter(stone, 0.12), 0.9, 17, 17, sides=stone)
    return pen.picture()


def _keep(is_busy: bool) -> Image.Image:
    pen, stone = Pen(100, 125), lighter(STONE, 0.65)
    _block(pen, stone, 0.62, 0, 27)
    _block(pen, stone, 0.74, 27, 34)
    _block(pen, darker(stone, 0.25), 0.5, 34, 34)
    for x, y in (-1, -1), (1, -1), (-1, 1):
        _block(pen, stone, 0.19, 34, 43, 0.55 * x, 0.55 * y)
    if is_busy:
        things.flame(pen, 50, 45.5)
    _block(pen, stone, 0.19, 34, 43, 0.55, 0.55)
    arch = [(-0.27, 0), (-0.27, 14), (-0.15, 19), (0.15, 19), (0.27, 14), (0.27, 0)]
    pen.fill(pen.polygon(*(_at(x, 0.62, z) for x, z in arch)), YELLOW if is_busy else BARK)
    slit = [(-0.09, 9), (-0.09, 19), (0.09, 19), (0.09, 9)]
    pen.fill(pen.polygon(*(_at(0.62, y, z) for y, z in slit)), YELLOW if is_busy else CHARCOAL)
    pen.outline(2.2)
    return pen.picture()


def _standing(draw: Callable[..., None], zoom: float = 0.72, **options: Any) -> Image.Image:
    """A picture from the front, with its feet in the middle of the cell."""
    pen = Pen(100, 125)
    pen.place(50 - 50 * zoom, 91.5 - 86 * zoom, zoom)
    draw(pen, **options)
    pen.outline()
    return pen.picture()


SPRITES = {
    "grass": partial(_floor, GRASS, (176, 126, 84)),
    "sand": partial(_floor, (234, 212, 164), (176, 126, 84)),
    "wall": _wall,
    "keep": partial(_keep, False),
    "keep_busy": partial(_keep, True),
    "miner": partial(_standing, creatures.miner),
    "soldier": partial(_standing, creatures.soldier),
    "ore": partial(_standing, things.ore),
    "ore_low": partial(_standing, things.ore, is_low=True),
    "coin": partial(_standing, things.coin),
    **{f"runner_{n}": partial(_standing, creatures.standing_runner, coins=n) for n in range(4)},
}
