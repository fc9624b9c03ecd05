"""Pictures for people to look at."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from gridarena._base.errors import InputError, brief, whole_number
from griddly_lite._compiler.views import View, compile_view
from griddly_lite._drawing.canvas import Canvas
from griddly_lite._drawing.looks import Style
from griddly_lite._drawing.observers import picture_observer
from griddly_lite._drawing.projection import Point, Projection
from griddly_lite._drawing.sight import with_sight_marked
from griddly_lite._kernel.board import turned
from griddly_lite._kernel.codes import UP
from griddly_lite._runtime.games import Games

_USUAL_BOX, _USUAL_TILE = (640, 640), 64
_LARGEST_TILE = 256


@dataclass(frozen=True)
class Frame:
    pixels: NDArray[np.uint8]
    """[height, width, 3], and the caller's own."""
    turns: int
    """In a view that turns with its avatar: how many quarter turns clockwise from up that faces."""
    _projection: Projection
    _corner: tuple[int, int]
    _cells: tuple[int, int]
    _level: tuple[int, int]

    def cell_at(self, x: float, y: float) -> tuple[int, int] | None:
        """The cell of the level whose floor is at this pixel."""
        column, row = map(math.floor, self._projection.from_pixel(x + 0.5, y + 0.5, self._cells[1]))
        dx, dy = turned(UP + self.turns, column, row)
        cell = self._corner[0] + dx, self._corner[1] + dy
        return cell if _is_within((column, row), self._cells) and self._has(cell) else None

    def outline(self, x: int, y: int) -> list[Point] | None:
        """The corners of a cell's floor in pixels, clockwise; None if it is out of sight."""
        column, row = turned(UP + -self.turns % 4, x - self._corner[0], y - self._corner[1])
        if not (_is_within((column, row), self._cells) and self._has((x, y))):
            return None
        corners = (column, row), (column + 1, row), (column + 1, row + 1), (column, row + 1)
        return [self._projection.to_pixel(i, j, self._cells[1]) for i, j in corners]

    def _has(self, cell: tuple[int, int]) -> bool:
        return _is_within(cell, self._level)


class Framer:
    """Frames of one engine's games. It keeps its latest canvas, for the next frame of that kind."""

    def __init__(self, engine: Games, strict: bool) -> None:
        self._engine, self._strict = engine, strict
        self._styles: dict[tuple[str, bool], Style] = {}
        self._latest: tuple[object, View, Canvas] | None = None

    def frame(self, game: int, observer: str | None, player: int, size: object) -> Frame:
        engine = self._engine
        game = whole_number("game", game, 0, engine.games - 1)
        player = whole_number("The player, or 0 for the global view,", player, 0, engine.players)
        kind = observer, player > 0, _checked_size(size)
        if self._latest is None or self._latest[0] != kind:
            self._latest = kind, *self._prepare(*kind)
        _, view, canvas = self._latest
        world = engine.world(game)
        level = world.width, world.height
        canvas.view, canvas.seats[0] = view if player else _centred(view, level), (game, player)
        canvas.update()
        stage = canvas.stage
        corner, cells = (stage.corner_x, stage.corner_y), (stage.columns, stage.rows)
        pixels = as_rows(with_sight_marked(canvas, engine))
        return Frame(pixels, stage.facing - UP, canvas.projection, corner, cells, level)

    def _prepare(
        self, observer: str | None, for_player: bool, size: tuple[int, int] | None
    ) -> tuple[View, Canvas]:
        plan = self._engine.plan
        options = picture_observer(plan.game.rules, observer, for_player)
        if (options.name, for_player) not in self._styles:
            self._styles[options.name, for_player] = Style.read(plan.game, options, self._strict)
        style, symbols = self._styles[options.name, for_player], plan.tables.symbols
        view = compile_view(options, symbols, plan.width, plan.height)
        if not for_player:
            whole = {**view.fields, "width": plan.width, "height": plan.height}
            view = replace(view, fields=whole, shape=(1, plan.width, plan.height))
            if not options.get("padding_tile"):
                style = replace(style, padding=None)  # or the level would seem to go on
        projection = _fitted(style.projection, view, size)
        return view, Canvas(self._engine, style, projection, view, [(0, 0)])


def as_rows(picture: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """[3, x, y] as a new [y, x, 3]. A channel at a time is several times as fast."""
    rows = np.empty(picture.shape[::-1], np.uint8)
    for number, channel in enumerate(picture):
        rows[..., number] = channel.T
    return rows


def _centred(view: View, level: tuple[int, int]) -> View:
    x, y = ((own - room) // 2 for own, room in zip(level, view.shape[1:], strict=True))
    if (x, y) == (view.fields["offset_x"], view.fields["offset_y"]):
        return view
    return replace(view, fields={**view.fields, "offset_x": x, "offset_y": y})


def _fitted(projection: Projection, view: View, size: tuple[int, int] | None) -> Projection:
    """The largest that fits, or else the smallest. Even widths suit videos and diamonds."""
    largest, box = (_LARGEST_TILE, size) if size else (_USUAL_TILE, _USUAL_BOX)
    widths = range(largest, 0, -4) if projection.is_isometric else [*range(largest, 0, -2), 1]
    for width in widths:
        scaled = projection.with_tile_width(width)
        needed = scaled.size(*view.shape[1:])
        if needed[0] <= box[0] and needed[1] <= box[1]:
            break
    return scaled


def _checked_size(size: object) -> tuple[int, int] | None:
    if size is None:
        return None
    if not isinstance(size, list | tuple) or len(size) != 2:
        raise InputError(f"The size of a frame is (width, height), not {brief(size)}.")
    width, height = (whole_number("A side of a frame", side, 1, 8192) for side in size)
    return width, height


def _is_within(cell: tuple[int, int], size: tuple[int, int]) -> bool:
    return 0 <= cell[0] < size[0] and 0 <= cell[1] < size[1]
