"""A µRTS game on the screen, live or replayed."""

import math
from collections.abc import Mapping, Sequence
from typing import Protocol

from gridarena._viewer.paint import GREEN, INK, MUTED, PINK, RED, Point, pygame
from gridarena._viewer.scene import GLOBAL_VIEW, Cell, Fact, LegalAction, Scene, UnitReport
from gridarena._viewer.widgets import corners_of
from gym_microrts._drawing import paint
from gym_microrts._drawing.board import place_of
from gym_microrts._drawing.layout import Layout
from gym_microrts._game.caption import Caption
from gym_microrts._game.position import (
    ATTACK,
    DIRECTIONS,
    HARVEST,
    IDLE,
    KINDS,
    MOVE,
    PRODUCE,
    RETURN,
    WAIT,
    Order,
    Position,
    Unit,
    target_of,
)
from gym_microrts._viewing.explained import ExplainedPolicy

_COLOURS = {WAIT: MUTED, MOVE: INK, HARVEST: GREEN, RETURN: GREEN, PRODUCE: PINK, ATTACK: RED}


class BoardSource(Protocol):
    caption: Caption

    def position(self) -> Position: ...

    def legal_actions(self, x: int, y: int) -> list[Order]: ...


class BoardScene(Scene):
    def __init__(
        self,
        source: BoardSource,
        policies: Mapping[int, ExplainedPolicy] | None = None,
        views: Sequence[str] = (GLOBAL_VIEW, "0", "1"),
    ) -> None:
        """`policies` are by player."""
        self._source, self._policies = source, policies or {}
        self.views, self.view = views, views[0]
        self._position = position = source.position()
        self.layout = Layout.fit((640, 640), position.width, position.height)
        self.now = float(position.time)

    @property
    def caption(self) -> Caption:
        return self._source.caption.seen_by(None if self.view == GLOBAL_VIEW else int(self.view))

    def shape(self, longest_side: int) -> tuple[int, int]:
        ratio = min(1.0, self._position.height / self._position.width + 0.12)
        return longest_side, round(longest_side * max(ratio, 0.5))

    def paint(self, surface: pygame.Surface, fraction: float) -> None:
        position, caption = self._source.position(), self.caption
        self.layout = paint(surface, position, caption, fraction)
        self._position, self.now = caption.seen(position), position.time + fraction

    def centre_of(self, unit: Unit) -> Point:
        return self.layout.centre(*place_of(unit, self.now))

    def unit_at(self, point: Point) -> Unit | None:
        """As it is drawn, which may be between two cells."""
        distances = {unit: math.dist(self.centre_of(unit), point) for unit in self._position.units}
        nearest = min(distances, key=distances.__getitem__, default=None)
        if nearest is not None and distances[nearest] <= max(6, self.layout.cell / 2):
            return nearest
        unit = self._position.on_cell.get(self.layout.cell_at(point) or (-1, -1))
        return None if unit is None or unit.action == MOVE else unit

    def cell_at(self, point: Point) -> Cell | None:
        unit = self.unit_at(point)
        return self.layout.cell_at(point) if unit is None else (unit.x, unit.y)

    def outline(self, cell: Cell) -> Sequence[Point] | None:
        square = self.layout.square(*cell)
        return corners_of(square) if self.layout.board.contains(square) else None

    def report(self, cell: Cell | None) -> UnitReport | None:
        if cell is None or (unit := self._position.on_cell.get(cell)) is None:
            return None
        caption, time = self._source.caption, self._position.time
        title, kind = f"{unit.type} at {unit.x}, {unit.y}", caption.table.by_name[unit.type]
        facts = [("Resources", str(unit.load))] * bool(unit.load)
        if unit.owner < 0:
            return UnitReport(title, cell, facts)
        facts += [("Player", caption.names[unit.owner]), ("Hit points", f"{unit.hp} of {kind.hp}")]
        heading = "Legal actions:"
        if unit.action != IDLE:
            doing = self._choice(Order(*cell, unit.action, *unit.arguments)).label
            facts += [("Doing", doing), ("Ticks left", str(max(1, unit.due_at - time)))]
            heading = "While it is busy its mask is empty. Otherwise it could:"
        policy = self._policies.get(unit.owner)
        if policy is not None and (weighed := policy.weighed_orders(unit.id)) is not None:
            tick, orders = weighed
            heading = f"What the policy made of its legal actions on tick {tick}:"
            return UnitReport(title, cell, facts, heading, [self._choice(*one) for one in orders])
        legal = [*self._source.legal_actions(*cell), Order(*cell, WAIT)]
        legal.sort(key=lambda order: (order.kind, order.second))
        return UnitReport(title, cell, facts, heading, [self._choice(order) for order in legal])

    def facts(self) -> Sequence[Fact]:
        values = {player: policy.value for player, policy in self._policies.items()}
        return [(f"Value to player {p}", f"{v:+.2f}") for p, v in values.items() if v is not None]

    def summary(self) -> str:
        position = self._source.position()
        return self._source.caption.outcome(position) or "stock {} and {}".format(*position.stock)

    def _choice(self, order: Order, probability: float | None = None) -> LegalAction:
        label = KINDS[order.kind].capitalize()
        if order.kind == PRODUCE:
            label += " " + self._source.caption.table.types[order.second].name
        if order.kind == ATTACK:
            label += f" {order.first}, {order.second}"
        elif order.kind != WAIT:
            label += " " + DIRECTIONS[order.first]
        return LegalAction(label, _COLOURS[order.kind], target_of(*order), probability)
