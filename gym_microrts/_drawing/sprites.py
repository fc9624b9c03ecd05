"""A picture for each type of unit. Each has its own outline, so that colour only tells the owner.

Coordinates are hundredths of a cell, from its top left corner.
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise

from gridarena._viewer.paint import BLUE, GREEN, INK, ORANGE, Colour, Point, label, mix, pygame
from gym_microrts._game.unit_types import UnitType

COLOURS = (BLUE, ORANGE, GREEN)
"""By owner; the last is the neutral one."""
DARK = (13, 17, 25)
RING_STEPS = 32
_SMALLEST_DETAILED = 14


class _Pen:
    """Draws large and shrinks the result, which smooths every edge."""

    def __init__(self, side: int, colour: Colour) -> None:
        self.colour = colour
        self.light, self.shade = mix(colour, INK, 0.5), mix(colour, DARK, 0.35)
        self.detailed = side >= _SMALLEST_DETAILED
        self._side = side
        large = side * (4 if side < 128 else 2)
        self._unit = large / 100
        self._canvas = pygame.Surface((large, large), pygame.SRCALPHA)
        self._canvas.fill((*DARK, 0))

    def fill(self, colour: Colour, corners: Sequence[Point]) -> None:
        scaled = [(x * self._unit, y * self._unit) for x, y in corners]
        pygame.draw.polygon(self._canvas, colour, scaled)

    def disc(self, colour: Colour, x: float, y: float, radius: float) -> None:
        self.fill(colour, _arc(x, y, radius, radius))

    def line(self, colour: Colour, points: Sequence[Point], width: float) -> None:
        for start, end in pairwise(points):
            if along := pygame.Vector2(end) - start:
                x, y = along.normalize().rotate(90) * width / 2
                sides = ((start, 1), (end, 1), (end, -1), (start, -1))
                self.fill(colour, [(px + x * sign, py + y * sign) for (px, py), sign in sides])
        for point in points:
            self.disc(colour, *point, width / 2)

    def body(self, corners: Sequence[Point], colour: Colour | None = None) -> None:
        """A shape with a dark outline and soft corners."""
        closed = [*corners, corners[0]]
        self.line(DARK, closed, 11)
        self.line(colour or self.colour, closed, 4)
        self.fill(colour or self.colour, corners)

    def shadow(self, y: float, radius: float) -> None:
        self.fill((*DARK, 110), _arc(50, y, radius, radius / 3.6))

    def eyes(self, y: float, apart: float) -> None:
        for x in (50 - apart, 50 + apart):
            self.line(DARK, [(x, y - 2.5), (x, y + 2.5)], 7)

    def letter(self, text: str) -> None:
        glyph = label(text, round(36 * self._unit), DARK)
        self._canvas.blit(glyph, glyph.get_rect(center=(50 * self._unit, 53 * self._unit)))

    def picture(self) -> pygame.Surface:
        return pygame.transform.smoothscale(self._canvas, (self._side, self._side))


@lru_cache(maxsize=512)
def unit_sprite(kind: UnitType, owner: int, side: int) -> pygame.Surface:
    pen = _Pen(side, COLOURS[owner])
    if kind.is_resource:
        _pile(pen)
    elif kind.name in _ARTISTS:
        _ARTISTS[kind.name](pen)
    else:
        pen.shadow(86, 34)
        pen.body(_arc(50, 52, 37, 37, -90, 270, 5) if kind.can_move else _box(14, 14, 86, 86))
        pen.letter(kind.name[:1].upper())
    return pen.picture()


@lru_cache(maxsize=128)
def ghost_sprite(kind: UnitType, owner: int, side: int) -> pygame.Surface:
    """Of a unit that does not exist yet."""
    ghost = unit_sprite(kind, owner, side).copy()
    ghost.fill((255, 255, 255, 130), special_flags=pygame.BLEND_RGBA_MULT)
    return ghost


@lru_cache(maxsize=64)
def gem_sprite(side: int) -> pygame.Surface:
    """One resource."""
    pen = _Pen(side, GREEN)
    pen.body([(50, 8), (84, 42), (50, 92), (16, 42)])
    pen.fill(pen.light, [(50, 8), (50, 50), (16, 42)])
    pen.fill(pen.shade, [(84, 42), (50, 92), (50, 50)])
    return pen.picture()


@lru_cache(maxsize=512)
def ring_sprite(colour: Colour, side: int, steps: int) -> pygame.Surface:
    """A ring that is filled clockwise, to so many of RING_STEPS."""
    pen = _Pen(side, colour)
    for ink, end in (((*colour, 60), 270), (colour, 360 * steps / RING_STEPS - 90)):
        pen.fill(ink, _arc(50, 50, 46, 46, -90, end) + _arc(50, 50, 38, 38, end, -90))
    return pen.picture()


@lru_cache(maxsize=64)
def burst_sprite(colour: Colour, side: int) -> pygame.Surface:
    """A blow on its way."""
    pen = _Pen(side, colour)
    for ink, size in ((colour, 49), (INK, 24)):
        tips, notches = (
            _arc(50, 50, size, size, -90, 270, 6),
            _arc(50, 50, size / 2, size / 2, -60, 300, 6),
        )
        pen.fill(ink, [point for pair in zip(tips, notches, strict=True) for point in pair])
    return pen.picture()


@lru_cache(maxsize=512)
def badge_sprite(text: str, size: int) -> pygame.Surface:
    """A number on a dark pill."""
    number = label(text, size)
    height = round(size * 1.3)
    badge = pygame.Surface(
        (max(height, number.get_width() + size * 2 // 3), height), pygame.SRCALPHA
    )
    pygame.draw.rect(badge, (*DARK, 225), badge.get_rect(), border_radius=height // 2)
    badge.blit(number, number.get_rect(center=(badge.get_width() / 2, height / 2 + size / 14)))
    return badge


def _pile(pen: _Pen) -> None:
    pen.shadow(85, 42)
    for foot, height, width, lean in ((36, 50, 12, -24), (64, 55, 12, 22), (50, 76, 15, 0)):
        outline = [(0, 0), (-width * 0.7, 0), (-width, 18 - height), (0, -height)]
        left, right = (
            [_turned((x * sign, y), lean, (foot, 83)) for x, y in outline] for sign in (1, -1)
        )
        pen.body(left + right[::-1])
        pen.fill(pen.light, [left[2], left[3], _turned((0, 24 - height), lean, (foot, 83))])
        pen.fill(pen.shade, [*right[:3], _turned((0, 24 - height), lean, (foot, 83))])


def _base(pen: _Pen) -> None:
    """A castle."""
    pen.shadow(88, 49)
    left = [(9, 88), (9, 13), (24, 13), (24, 29), (42, 29), (42, 13)]
    pen.body(left + _mirrored(left))
    if pen.detailed:
        for x in (9, 42, 76):
            pen.line(pen.light, [(x + 1, 14), (x + 14, 14)], 6)
        pen.fill(pen.shade, _box(7, 78, 93, 90))
        pen.fill(DARK, [(37, 91), *_arc(50, 66, 13, 13, 180, 360), (63, 91)])
        for x in (22, 78):
            pen.line(DARK, [(x, 48), (x, 58)], 7)


def _barracks(pen: _Pen) -> None:
    """A house with crossed swords."""
    pen.shadow(88, 46)
    pen.body(_box(17, 42, 83, 88))
    if pen.detailed:
        pen.fill(pen.shade, _box(15, 80, 85, 90))
        for sign in (1, -1):
            pen.line(DARK, [(50 - 13 * sign, 56), (50 + 13 * sign, 80)], 6)
            pen.line(DARK, [(50 + 3 * sign, 80), (50 + 14 * sign, 69)], 4)
    pen.body([(7, 43), (50, 9), (93, 43)], pen.light if pen.detailed else None)


def _worker(pen: _Pen) -> None:
    """A small ball in a hard hat."""
    pen.shadow(79, 26)
    pen.body(_arc(50, 53, 24, 24))
    if pen.detailed:
        pen.fill(pen.light, _arc(50, 53, 26, 26, 195, 345))
        pen.line(DARK, [(23, 46), (77, 46)], 10)
        pen.line(pen.light, [(23, 46), (77, 46)], 5)
        pen.eyes(61, 9)


def _light(pen: _Pen) -> None:
    """An arrowhead."""
    pen.shadow(85, 34)
    pen.body([(50, 11), (85, 82), (50, 72), (15, 82)])
    if pen.detailed:
        pen.fill(pen.light, [(50, 8), (64, 38), (50, 33), (36, 38)])
        pen.eyes(55, 9)


def _heavy(pen: _Pen) -> None:
    """A shield with a visor."""
    pen.shadow(88, 34)
    left = [(50, 89), (30, 79), (18, 63), (14, 45), (14, 19), (50, 11)]
    pen.body(left + _mirrored(left))
    if pen.detailed:
        pen.fill(pen.shade, [(50, 91), (71, 81), (84, 64), (88, 45), (88, 18), (50, 9)])
        pen.fill(pen.light, [(12, 18), (50, 9), (88, 18), (88, 27), (50, 19), (12, 27)])
        pen.line(DARK, [(30, 43), (70, 43)], 10)
        pen.line(DARK, [(50, 43), (50, 65)], 10)


def _ranged(pen: _Pen) -> None:
    """A four-pointed star with one eye."""
    pen.shadow(88, 24)
    left = [(50, 91), (35, 65), (9, 50), (35, 35), (50, 9)]
    pen.body(left + _mirrored(left))
    if pen.detailed:
        pen.disc(DARK, 50, 50, 15)
        pen.disc(INK, 50, 50, 7.5)


_ARTISTS: dict[str, Callable[[_Pen], None]] = {
    "Base": _base,
    "Barracks": _barracks,
    "Worker": _worker,
    "Light": _light,
    "Heavy": _heavy,
    "Ranged": _ranged,
}


def _arc(
    x: float,
    y: float,
    across: float,
    down: float,
    start: float = 0,
    end: float = 360,
    sides: int = 32,
) -> list[Point]:
    angles = (math.radians(start + (end - start) * i / sides) for i in range(sides + 1))
    return [(x + across * math.cos(angle), y + down * math.sin(angle)) for angle in angles]


def _box(left: float, top: float, right: float, bottom: float) -> list[Point]:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def _mirrored(points: Sequence[Point]) -> list[Point]:
    return [(100 - x, y) for x, y in reversed(points)]


def _turned(point: Point, degrees: float, origin: Point) -> Point:
    x, y = pygame.Vector2(point).rotate(degrees) + origin
    return x, y
