"""A replay's pictures as distinct tiles and the changes between frames. This imports pygame."""

import math
from array import array
from collections.abc import Callable

import numpy as np
from PIL import Image

from gridarena._viewer.paint import pygame
from gridarena._viewer.scene import Scene

# The first bounds the time, and the others bound the memory, here and in the browser.
_MOST_FRAMES, _USUAL_PIXELS = 5000, 640 * 640
_MOST_ATLAS_PIXELS, _MOST_CHANGES = 24_000_000, 4_000_000
_USUAL_SIDE, _SIDES = 16, range(8, 49)


class TiledFrames:
    """Frames of one size, cut into square tiles whose grid begins `shift` pixels up and left."""

    def __init__(self, size: tuple[int, int], side: int, shift: tuple[int, int]) -> None:
        self.size, self.side, self.shift = size, side, shift
        self.columns, self.rows = (-(-(size[axis] + shift[axis]) // side) for axis in (0, 1))
        self.times: list[int] = []
        self._tiles: dict[bytes, int] = {}
        self._counts, self._gaps, self._numbers = array("i"), array("i"), array("i")
        self._pixels = np.zeros((self.rows * side, self.columns * side), np.uint32)
        self._before = self._pixels + 1

    @property
    def is_full(self) -> bool:
        pixels = len(self._tiles) * self.side**2
        return pixels > _MOST_ATLAS_PIXELS or len(self._numbers) > _MOST_CHANGES

    def add(self, time: int, surface: pygame.Surface) -> None:
        """The surface is from `_blank`, whose pixels are numbers 0xRRGGBB."""
        (left, top), (width, height), side = self.shift, self.size, self.side
        pixels, tiles = self._pixels, self._tiles
        pixels[top : top + height, left : left + width] = pygame.surfarray.pixels2d(surface).T
        by_row = (pixels != self._before).reshape(self.rows, side, -1).any(axis=1)
        changed = by_row.reshape(self.rows, self.columns, side).any(axis=2) | (not self.times)
        cut = pixels.reshape(self.rows, side, self.columns, side).swapaxes(1, 2)[changed]
        self._counts.append(len(cut))
        self._gaps.extend(np.diff(np.flatnonzero(changed), prepend=0).tolist())
        self._numbers.extend(tiles.setdefault(tile.tobytes(), len(tiles)) for tile in cut)
        self._before[:] = pixels
        self.times.append(time)

    def changes(self) -> bytes:
        """Three runs of little-endian int32: each frame's number of changes; for each change, how
        many places on from the frame's last it is; and for each, the number of its new tile."""
        return np.array(self._counts + self._gaps + self._numbers, "<i4").tobytes()

    def atlas(self) -> Image.Image:
        """The tiles in the order of their numbers, row by row."""
        side, across = self.side, math.isqrt(len(self._tiles))
        atlas = Image.new("RGB", (across * side, -(-len(self._tiles) // across) * side))
        for tile, number in self._tiles.items():
            row, column = divmod(number, across)
            picture = Image.frombytes("RGB", (side, side), tile, "raw", "BGRX")
            atlas.paste(picture, (column * side, row * side))
        return atlas


def tiled_frames(
    scene: Scene, seek: Callable[[int], None], start: int, stop: int, longest_side: int
) -> TiledFrames:
    """A frame for every step if that fits the limits; otherwise evenly spaced ones and the last."""
    seek(start)
    surface = _blank(scene.shape(longest_side))
    scene.paint(surface, 0)
    size, grid = surface.get_size(), _grid_of_cells(scene, surface)
    most = _MOST_FRAMES * _USUAL_PIXELS // max(_USUAL_PIXELS, size[0] * size[1])
    stride = max(1, -(-(stop - start) // most))
    while True:
        frames, times = TiledFrames(size, *grid), [*range(start, stop, stride), stop]
        for time in times:
            if frames.is_full and len(times) > 2:
                break
            seek(time)
            scene.paint(surface, 0)
            frames.add(time, surface)
        else:
            return frames
        stride *= -(-len(times) // len(frames.times))


def _blank(size: tuple[int, int]) -> pygame.Surface:
    return pygame.Surface(size, 0, 32, (0xFF0000, 0xFF00, 0xFF, 0))


def _grid_of_cells(scene: Scene, painted: pygame.Surface) -> tuple[int, tuple[int, int]]:
    """Tiles that lie on the game's cells repeat most often. Large cells would waste the atlas."""
    cell = scene.cell_at(painted.get_rect().center)
    if corners := cell and scene.outline(cell):
        xs, ys = zip(*corners, strict=True)
        if (side := round(max(xs) - min(xs))) in _SIDES:
            return side, (-round(min(xs)) % side, -round(min(ys)) % side)
    return _USUAL_SIDE, (0, 0)
