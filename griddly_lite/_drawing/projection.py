"""Where the cells of a view lie in its picture."""

import math
from dataclasses import dataclass, replace
from typing import Any

Point = tuple[float, float]


@dataclass(frozen=True)
class Projection:
    """In pixels. A view's cell (i, j) is i to the right and j down, or diagonally so."""

    tile_width: int
    tile_height: int
    rise: int = 0
    """Half the height of an isometric cell's diamond; 0 in the flat views."""
    depth: int = 0
    """How far an isometric floor is above the bottom of its tile."""

    @property
    def is_isometric(self) -> bool:
        return self.rise > 0

    def with_tile_width(self, width: int) -> "Projection":
        zoom = width / self.tile_width
        return replace(
            self,
            tile_width=width,
            tile_height=max(1, round(self.tile_height * zoom)),
            rise=max(int(self.is_isometric), round(self.rise * zoom)),
            depth=round(self.depth * zoom),
        )

    def size(self, columns: int, rows: int) -> tuple[int, int]:
        if not self.is_isometric:
            return columns * self.tile_width, rows * self.tile_height
        diagonals = columns + rows
        return diagonals * self.tile_width // 2, diagonals * self.rise + self.tile_height

    def steps(self, rows: int) -> dict[str, int]:
        """The top left corner of the first tile, and the way to the next; x is in half pixels."""
        width, rise = self.tile_width, self.rise
        if not self.is_isometric:
            return {"x_by_column": 2 * width, "y_by_row": self.tile_height}
        return {
            "x": (rows - 1) * width,
            "x_by_column": width,
            "x_by_row": -width,
            "y_by_column": rise,
            "y_by_row": rise,
        }

    def reach(self, width: int, height: int) -> int:
        """How many cells apart two sprites can overlap, if all lie within a box of this size."""
        if self.is_isometric:
            return math.ceil(width / self.tile_width + height / (2 * self.rise))
        return max(math.ceil(width / self.tile_width), math.ceil(height / self.tile_height)) - 1

    def to_pixel(self, i: float, j: float, rows: int) -> Point:
        """Of a point on the floor. Whole numbers are the corners of cells."""
        if not self.is_isometric:
            return i * self.tile_width, j * self.tile_height
        return (rows + i - j) * self.tile_width / 2, self._floor_top + (i + j) * self.rise

    def from_pixel(self, x: Any, y: Any, rows: int) -> tuple[Any, Any]:
        """For numbers, or arrays of them."""
        if not self.is_isometric:
            return x / self.tile_width, y / self.tile_height
        across, down = 2 * x / self.tile_width - rows, (y - self._floor_top) / self.rise
        return (down + across) / 2, (down - across) / 2

    @property
    def _floor_top(self) -> int:
        return self.tile_height - self.depth - 2 * self.rise
