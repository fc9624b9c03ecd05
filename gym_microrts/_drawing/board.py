"""The units, and what they are doing."""

import math

from gridarena._viewer.paint import INK, RED, YELLOW, Colour, Point, mix, pygame, stroke
from gym_microrts._drawing import sprites
from gym_microrts._drawing.layout import Layout
from gym_microrts._drawing.sprites import COLOURS, DARK
from gym_microrts._drawing.terrain import FLOOR, paint_fog
from gym_microrts._game.caption import Caption
from gym_microrts._game.position import ATTACK, HARVEST, MOVE, PRODUCE, RETURN, Position, Unit

# On a large map units outgrow their cells, rather than shrink to specks.
_SMALLEST_UNIT, _SMALLEST_WITH_NUMBERS = 13, 17
_FAINT = [mix(FLOOR, colour, 0.45) for colour in COLOURS]


def paint_board(
    surface: pygame.Surface, layout: Layout, position: Position, setting: Caption, now: float
) -> None:
    if setting.viewer is not None:
        paint_fog(surface, layout, setting.sight(position))
    painter = _Painter(surface, layout, setting, now)
    placed = [(unit, layout.centre(*place_of(unit, now))) for unit in position.units]
    for layer in (painter.intention, painter.body, painter.effort, painter.condition):
        for unit, here in placed:
            layer(unit, here)


def place_of(unit: Unit, now: float) -> Point:
    """In cells. A unit glides through a move, and leans into a blow or a harvest."""
    if (target := unit.target) is None:
        return unit.x, unit.y
    dx, dy, done = target[0] - unit.x, target[1] - unit.y, _progress(unit, now)
    if unit.action == MOVE:
        return unit.x + dx * done, unit.y + dy * done
    lean = 0.14 * math.sin(math.pi * done) * (unit.action != PRODUCE and abs(dx) + abs(dy) == 1)
    return unit.x + dx * lean, unit.y + dy * lean


def _progress(unit: Unit, now: float) -> float:
    return min(1.0, max(0.0, (now - unit.issued_at) / max(1, unit.due_at - unit.issued_at)))


class _Painter:
    def __init__(
        self, surface: pygame.Surface, layout: Layout, setting: Caption, now: float
    ) -> None:
        self._surface, self._layout, self._table, self._now = surface, layout, setting.table, now
        self._side = max(layout.cell, _SMALLEST_UNIT)

    def intention(self, unit: Unit, here: Point) -> None:
        """The cell that a move or a production has claimed."""
        if unit.action not in (MOVE, PRODUCE) or unit.target is None:
            return
        side, colour, there = self._side, COLOURS[unit.owner], self._layout.centre(*unit.target)
        faint = _FAINT[unit.owner]
        if unit.action == MOVE:
            self._bar(faint, here, there, side // 14)
            pygame.draw.aacircle(self._surface, faint, there, max(1, side // 11))
            return
        self._bar(faint, here, _between(here, there, 0.58), side // 8)
        product = self._table.types[unit.arguments[1]]
        self._stamp(sprites.ghost_sprite(product, unit.owner, round(side * 0.68)), there)
        steps = round(sprites.RING_STEPS * _progress(unit, self._now))
        self._stamp(sprites.ring_sprite(colour, side, steps), there)

    def body(self, unit: Unit, here: Point) -> None:
        kind = self._table.by_name[unit.type]
        self._stamp(sprites.unit_sprite(kind, unit.owner, self._side), here)

    def effort(self, unit: Unit, here: Point) -> None:
        """A blow or a resource on its way."""
        if unit.action not in (ATTACK, HARVEST, RETURN) or unit.target is None:
            return
        there = self._layout.centre(*unit.target)
        side, done = self._side, _progress(unit, self._now)
        if unit.action == ATTACK:
            tip = _between(here, there, 0.45 + 0.55 * done)
            if math.dist(here, there) > 1.2 * self._layout.cell:
                stroke(self._surface, RED, _between(here, there, 0.15), tip, side / 14)
            self._stamp(sprites.burst_sprite(RED, round(side * 0.55)), tip)
            return
        hand = self._hand(here)
        ends = (there, hand) if unit.action == HARVEST else (hand, there)
        self._stamp(sprites.gem_sprite(round(side * 0.42)), _between(*ends, done))

    def condition(self, unit: Unit, here: Point) -> None:
        """Load and hit points."""
        kind, side = self._table.by_name[unit.type], self._side
        x, y = here
        if unit.load and not kind.is_resource and unit.action != RETURN:
            self._stamp(sprites.gem_sprite(round(side * 0.42)), self._hand(here))
        if (kind.is_resource or unit.load > 1) and side >= _SMALLEST_WITH_NUMBERS:
            badge = sprites.badge_sprite(str(unit.load), min(18, max(9, round(side * 0.28))))
            self._surface.blit(badge, badge.get_rect(midbottom=(x, y + side * 0.5)))
        if unit.hp < kind.hp:
            bar = pygame.Rect(0, 0, round(side * 0.8), max(2, side // 11))
            bar.midtop = round(x), round(y - side * 0.52)
            self._surface.fill(DARK, bar.inflate(2, 2))
            share = unit.hp / kind.hp
            colour = INK if share > 0.5 else YELLOW if share > 0.25 else RED
            self._surface.fill(colour, (bar.x, bar.y, max(1, bar.width * share), bar.height))
            for point in range(1, kind.hp if bar.width >= 4 * kind.hp else 0):
                self._surface.fill(
                    DARK, (bar.x + bar.width * point // kind.hp, bar.y, 1, bar.height)
                )

    def _hand(self, centre: Point) -> Point:
        return centre[0] + self._side * 0.25, centre[1] + self._side * 0.2

    def _bar(self, colour: Colour, start: Point, end: Point, width: int) -> None:
        """A level or upright line, which needs no smoothing."""
        pygame.draw.line(self._surface, colour, start, end, max(1, width))

    def _stamp(self, sprite: pygame.Surface, centre: Point) -> None:
        half = sprite.get_width() / 2
        self._surface.blit(sprite, (round(centre[0] - half), round(centre[1] - half)))


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
