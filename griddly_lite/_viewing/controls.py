"""Keys for a game with an avatar, and the mouse as well for one in which units are selected."""

from collections.abc import Sequence
from functools import partial

from gridarena._viewer.overlay import paint_choices, paint_outline
from gridarena._viewer.paint import INK, Point, pygame
from gridarena._viewer.scene import GLOBAL_VIEW, Button, Cell, Controls
from griddly_lite._kernel.board import turned
from griddly_lite._kernel.codes import UP
from griddly_lite._runtime.position import Thing
from griddly_lite._viewing.moves import Move, avatar_of, moves_of
from griddly_lite._viewing.scene import GridScene

_ARROWS = {"left": (-1, 0), "up": (0, -1), "right": (1, 0), "down": (0, 1)}
_LETTERS = dict(zip("awds", _ARROWS.values(), strict=True))
_OTHER_KEYS = "eqrfcxzg"


class GridControls(Controls):
    """Arrows give the chosen action type. Inputs that no arrow stands for get letters."""

    def __init__(
        self, scene: GridScene, seats: Sequence[int], orders: dict[int, tuple[int, ...]]
    ) -> None:
        """The game takes each seat's action out of `orders` as it steps."""
        self._scene, self._seats, self._orders = scene, list(seats), orders
        self._rules = rules = scene.rules
        self._kind = rules.external_actions.index("move") if "move" in rules.external_actions else 0
        self._selected: int | None = None
        """A unit's serial number."""
        self.takes_turns = rules.avatar is not None
        self.help = [
            ("Arrows or W A S D", "Act in that direction; with Shift, by the next type"),
            ("1 to 9", "Choose the type of action"),
            ("E, Q, R…", "The actions that the side panel lists"),
            ("Enter", "Let a step pass"),
            *[("Click", "Select a unit")] * (rules.avatar is None),
            ("Click a marked cell", "Act on it"),
            *[("Tab", "Swap the people's seats. W A S D are the second's")] * (len(seats) > 1),
        ]

    @property
    def has_order(self) -> bool:  # type: ignore[override]
        return bool(self._orders)

    def status(self) -> str:
        who = f"You are player {self._seats[0]}. " if self._rules.players > 1 else ""
        if self._rules.avatar:
            return who + "Use the arrows. While it is paused, the game waits for you."
        unit = self._unit(self._seats[0])
        if unit is None:
            return who + "Click one of your units."
        return f"{who}Click a marked cell, or use the arrows, for the {self._scene.name_of(unit)}."

    def buttons(self) -> Sequence[Button]:
        seat, names = self._seats[0], self._rules.external_actions
        moves = self._moves(seat)
        steered = self._steered_kinds(moves)
        buttons = [
            Button(str(number), names[kind], partial(self._choose, kind), chosen=kind == self._kind)
            for number, kind in enumerate(steered[:9] if len(steered) > 1 else [], start=1)
        ]
        others = [move for move in moves if not self._is_steered(move, moves)]
        for number, move in enumerate(others[:12]):
            key, legal = _OTHER_KEYS[number : number + 1], self._scene.is_legal(seat, move)
            buttons.append(Button(key, move.label, partial(self._order, seat, move), legal))
        return buttons

    def press(self, key: str, shift: bool) -> None:
        if key in _ARROWS:
            self._steer(self._seats[0], _ARROWS[key], shift)
        elif key in _LETTERS:
            self._steer(self._seats[:2][-1], _LETTERS[key], shift)
        elif key in ("return", "enter"):
            self._orders[self._seats[0]] = ()
        elif key == "escape":
            self._selected = None
        elif key == "tab":
            self._seats.append(self._seats.pop(0))

    def click(self, point: Point, right: bool, shift: bool) -> None:
        seat, cell = self._seats[0], self._scene.cell_at(point)
        own = [one for one in self._scene.things_at(cell) if one.owner - 1 in self._seats]
        if own and not right and not self._rules.avatar and own[0].serial != self._selected:
            self._selected = own[0].serial
            self._seats.sort(key=lambda one: one != own[0].owner - 1)
            return
        aimed = [m for m in self._moves(seat) if m.target == cell and self._scene.is_legal(seat, m)]
        if aimed:
            self._order(seat, min(aimed, key=lambda move: move.kind != self._kind))
        elif not right:
            self._selected = None

    def paint(self, surface: pygame.Surface, pointer: Point | None) -> None:
        unit = None if self._rules.avatar else self._unit(self._seats[0])
        if unit is not None and (corners := self._scene.outline((unit.x, unit.y))):
            if report := self._scene.report((unit.x, unit.y)):
                paint_choices(surface, self._scene, report)
            paint_outline(surface, corners, INK)

    def _unit(self, seat: int) -> Thing | None:
        position = self._scene.position
        if self._rules.avatar:
            return avatar_of(position, seat)
        chosen = (one for one in position.on_grid if one.serial == self._selected)
        return next((one for one in chosen if one.owner == seat + 1), None)

    def _moves(self, seat: int) -> list[Move]:
        unit = self._unit(seat)
        return [] if unit is None else list(moves_of(self._rules, unit))

    def _is_steered(self, move: Move, moves: Sequence[Move]) -> bool:
        """Whether an arrow stands for it: it is the first of its type's in that direction."""
        siblings = [one for one in moves if one.kind == move.kind]
        first = next(one for one in siblings if one.direction == move.direction)
        is_lone_extra = len(siblings) == 1 and move.kind > 0
        return move is first and move.direction in _ARROWS.values() and not is_lone_extra

    def _steered_kinds(self, moves: Sequence[Move]) -> list[int]:
        return list(dict.fromkeys(move.kind for move in moves if self._is_steered(move, moves)))

    def _choose(self, kind: int) -> None:
        self._kind = kind

    def _steer(self, seat: int, arrow: Cell, shift: bool) -> None:
        """A selected unit that cannot act that way by the chosen type does so by another."""
        moves, scene = self._moves(seat), self._scene
        kinds = self._steered_kinds(moves)
        first = (kinds.index(self._kind) if self._kind in kinds else 0) + shift
        kinds = kinds[first:] + kinds[:first]
        turns = scene.frame.turns if scene.frame and scene.view != GLOBAL_VIEW else 0
        fitting = [
            move
            for kind in kinds
            for move in moves
            if move.kind == kind
            and move.direction == turned(UP if move.is_relative else UP + turns, *arrow)
        ]
        if not self._rules.avatar:
            fitting.sort(key=lambda move: not scene.is_legal(seat, move))
        if fitting:
            self._order(seat, fitting[0])

    def _order(self, seat: int, move: Move) -> None:
        self._orders[seat] = move.action
