"""Floors, and the walls and waters that join up with their neighbours."""

from collections.abc import Callable
from functools import partial

from PIL import Image

from art.palette import SKY, YELLOW, Colour, darker, lighter
from art.pen import TILE, Mask, Pen

GRASS = (146, 196, 112)


def _floor(colour: Colour, details: Callable[[Pen, Colour], None]) -> Image.Image:
    pen = Pen()
    pen.fill(pen.box(-1, -1, 101, 101), darker(colour, 0.08))
    pen.fill(pen.box(1.2, 1.2, 98.6, 98.6, 7), colour)
    details(pen, colour)
    return pen.picture()


def tufts(pen: Pen, colour: Colour) -> None:
    for x, y in (24, 30), (72, 74):
        blades = pen.line(2.5, (x - 5, y - 5), (x - 2, y)) | pen.line(
            2.5, (x + 5, y - 5), (x + 2, y)
        )
        pen.fill(blades, darker(colour, 0.1))
    pen.fill(pen.oval(76, 24, 1.8) | pen.oval(30, 78, 1.8), lighter(colour))


def _pebbles(pen: Pen, colour: Colour) -> None:
    pen.fill(pen.oval(24, 28, 3.5, 2.2) | pen.oval(74, 70, 2.6, 1.8), darker(colour, 0.07))
    pen.fill(pen.oval(66, 24, 2, 1.5) | pen.oval(32, 76, 2.6, 1.8), lighter(colour, 0.15))


def _glints(pen: Pen, colour: Colour) -> None:
    pen.fill(pen.line(4, (16, 34), (34, 16)) | pen.line(2.5, (24, 40), (33, 31)), lighter(colour))


def _rivets(pen: Pen, colour: Colour) -> None:
    for x, y in (12, 12), (88, 12), (12, 88), (88, 88):
        pen.fill(pen.oval(x, y, 2.2), lighter(colour, 0.14))


def _strip(draw: Callable[..., None]) -> Image.Image:
    """The 16 tiles of WALL_16. Where a neighbour joins, the shape runs on over the edge."""
    strip = Image.new("RGBA", (16 * TILE, TILE))
    for number in range(16):
        left, right, up, down = (30 * (number >> bit & 1) for bit in range(4))
        pen = Pen()
        draw(pen, -left, -up, 100 + right, 100 + down)
        strip.paste(pen.picture(), (number * TILE, 0))
    return strip


def _wall(
    colour: Colour,
    pattern: Callable[[Pen, Colour, Mask], None],
    pen: Pen,
    left: float,
    top: float,
    right: float,
    bottom: float,
) -> None:
    # A bend is square, or the floor would show at the corners of a level.
    is_bend = right - left > 100 and bottom - top > 100
    outer, inner = (0, 4) if is_bend else (13, 10)
    pen.fill(pen.box(left, top, right, bottom, outer), darker(colour, 0.72))
    pen.fill(pen.box(left + 3, top + 3, right - 3, bottom - 3, inner), darker(colour, 0.36))
    if bottom == 100:
        for x in 25, 75:
            pen.fill(pen.box(x - 1, 78, x + 1, 97), darker(colour, 0.5))
    face = pen.box(left + 3, top + 3, right - 3, bottom - 24, inner)
    pen.fill(face, colour)
    pattern(pen, colour, pen.box(left + 8, top + 9, right - 8, bottom - 29, 6))
    pen.fill(face & ~pen.box(left + 3, top + 7, right - 3, bottom, inner), lighter(colour, 0.35))


def _bricks(pen: Pen, colour: Colour, within: Mask) -> None:
    for row, (y, shade) in enumerate([(12, 0.1), (42, 0.07), (74, 0.1)]):
        for x in range(-25 * (row % 2) - 50, 100, 50):
            brick = pen.box(x + 4, y, x + 46, y + 22, 4)
            if (x // 50 + row) % 2 and not (brick & ~within).any():
                pen.fill(brick, darker(colour, shade))
    pen.fill(pen.box(58, 14, 84, 30, 4) & within, lighter(colour, 0.13))


def _leaves(pen: Pen, colour: Colour, within: Mask) -> None:
    for x, y in (26, 22), (70, 28), (46, 52), (80, 60), (18, 58), (28, 86), (66, 86):
        pen.fill(pen.oval(x, y, 10, 8) & ~pen.oval(x, y + 5, 11, 8) & within, lighter(colour, 0.2))


def _drifts(pen: Pen, colour: Colour, within: Mask) -> None:
    for x, y in (32, 32), (66, 54), (36, 84):
        pen.fill(pen.oval(x, y, 15, 7) & ~pen.oval(x, y - 4, 17, 7) & within, (204, 222, 242))


def _panels(pen: Pen, colour: Colour, within: Mask) -> None:
    pen.fill(pen.box(22, 20, 78, 58, 7) & within, darker(colour, 0.12))
    pen.fill(pen.box(34, 35, 66, 43, 4), lighter(SKY, 0.4))


def _pool(
    colour: Colour, crest: Colour, pen: Pen, left: float, top: float, right: float, bottom: float
) -> None:
    pen.fill(pen.box(left + 2, top + 2, right - 2, bottom - 2, 22), darker(colour, 0.55))
    pen.fill(pen.box(left + 5, top + 5, right - 5, bottom - 5, 19), darker(colour, 0.25))
    pen.fill(pen.box(left + 5, top + 15, right - 5, bottom - 5, 19), colour)
    for x, y in (20, 40), (50, 70):
        pen.fill(pen.line(4, *[(x + 7 * n, y + 4 * (n % 2)) for n in range(5)]), crest)


SPRITES = {
    "grass": partial(_floor, GRASS, tufts),
    "sand": partial(_floor, (234, 212, 164), _pebbles),
    "flagstones": partial(_floor, (72, 78, 106), _pebbles),
    "ice": partial(_floor, (158, 208, 236), _glints),
    "deck": partial(_floor, (62, 76, 104), _rivets),
    "stone_wall": partial(_strip, partial(_wall, (158, 168, 194), _bricks)),
    "brick_wall": partial(_strip, partial(_wall, (196, 112, 88), _bricks)),
    "hedge": partial(_strip, partial(_wall, (52, 134, 92), _leaves)),
    "snowbank": partial(_strip, partial(_wall, (236, 244, 255), _drifts)),
    "hull": partial(_strip, partial(_wall, (176, 190, 212), _panels)),
    "water": partial(_strip, partial(_pool, (56, 142, 212), lighter(SKY, 0.5))),
    "lava": partial(_strip, partial(_pool, (236, 96, 32), YELLOW)),
}
