"""What stays the same through a game: floor and walls. And the fog over them."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from gridarena._viewer.paint import BACKGROUND, PANEL, RAISED, mix, pygame
from gym_microrts._drawing.layout import Layout

FLOOR = (39, 49, 66)
_OTHER_FLOOR = (43, 54, 72)
_WALL_TOP, _WALL_EDGE, _WALL_FACE = (104, 118, 143), (136, 150, 175), (66, 77, 99)
_FOG = (16, 10, 7, 150)  # blue first: in the order of a surface, blending is ten times faster


@lru_cache(maxsize=16)
def backdrop(layout: Layout, walls: frozenset[tuple[int, int]]) -> pygame.Surface:
    """The whole picture, with an empty board and an empty panel."""
    picture = pygame.Surface(layout.size)
    picture.fill(BACKGROUND)
    picture.fill(PANEL, (0, 0, layout.size[0], layout.panel))
    rim = max(2, layout.panel // 20)
    pygame.draw.rect(picture, RAISED, layout.board.inflate(2 * rim, 2 * rim), border_radius=2 * rim)
    picture.fill(FLOOR, layout.board)
    for y in range(layout.rows if layout.cell >= 6 else 0):
        for x in range(y % 2, layout.columns, 2):
            picture.fill(_OTHER_FLOOR, layout.square(x, y))
    for x, y in walls:
        _paint_wall(picture, layout, walls, x, y)
    return picture


def paint_fog(surface: pygame.Surface, layout: Layout, visible: NDArray[np.bool_]) -> None:
    cells = np.where(visible[..., np.newaxis], 0, _FOG).astype(np.uint8)
    film = pygame.image.frombytes(cells.tobytes(), (layout.columns, layout.rows), "BGRA")
    surface.blit(pygame.transform.scale(film, layout.board.size), layout.board)


def _paint_wall(
    picture: pygame.Surface, layout: Layout, walls: frozenset[tuple[int, int]], x: int, y: int
) -> None:
    """A block seen a little from the front. Neighbours join into one."""
    block, side = layout.square(x, y), layout.cell
    picture.fill(_WALL_TOP, block)
    if side < 4:
        return
    line, face = max(1, side // 18), max(1, side // 4)
    if side >= 16:
        joint = mix(_WALL_TOP, _WALL_FACE, 0.3)
        picture.fill(joint, (block.x, block.bottom - face, side, 1))
        picture.fill(joint, (block.x + side // 2 * (y % 2), block.y, 1, side - face))
        picture.fill(joint, (block.x + side // 2 * (1 - y % 2), block.bottom - face, 1, face))
    if (x, y - 1) not in walls:
        picture.fill(_WALL_EDGE, (block.x, block.y, side, line))
    if (x, y + 1) not in walls:
        picture.fill(_WALL_FACE, (block.x, block.bottom - face, side, face))
        if y + 1 < layout.rows:
            picture.fill(mix(FLOOR, BACKGROUND, 0.45), (block.x, block.bottom, side, face // 2))
