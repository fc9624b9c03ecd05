"""Where the panel and the cells lie in a picture."""

from typing import NamedTuple

from gridarena._viewer.paint import Point, pygame


class Layout(NamedTuple):
    size: tuple[int, int]
    columns: int
    rows: int
    panel: int
    """Its height. It lies along the top."""
    cell: int
    left: int
    top: int

    @classmethod
    def fit(cls, size: tuple[int, int], columns: int, rows: int) -> "Layout":
        width, height = size
        panel = min(96, max(36, min(width, height) // 11))
        margin = panel // 8
        room = (width - 2 * margin) // columns, (height - panel - 2 * margin) // rows
        cell = max(1, min(room))
        left, top = (width - cell * columns) // 2, (height + panel - cell * rows) // 2
        return cls(size, columns, rows, panel, cell, left, top)

    @property
    def board(self) -> pygame.Rect:
        return pygame.Rect(self.left, self.top, self.cell * self.columns, self.cell * self.rows)

    def square(self, x: int, y: int) -> pygame.Rect:
        side = self.cell
        return pygame.Rect(self.left + x * side, self.top + y * side, side, side)

    def centre(self, x: float, y: float) -> Point:
        return self.left + (x + 0.5) * self.cell, self.top + (y + 0.5) * self.cell

    def cell_at(self, point: Point) -> tuple[int, int] | None:
        x, y = int((point[0] - self.left) // self.cell), int((point[1] - self.top) // self.cell)
        return (x, y) if 0 <= x < self.columns and 0 <= y < self.rows else None
