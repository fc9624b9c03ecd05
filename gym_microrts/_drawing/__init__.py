"""Draws a position. It needs no display. Importing this package imports pygame."""

import numpy as np
from numpy.typing import NDArray

from gridarena._viewer.paint import pixels_of, pygame
from gym_microrts._drawing.board import paint_board
from gym_microrts._drawing.layout import Layout
from gym_microrts._drawing.panel import paint_panel
from gym_microrts._drawing.terrain import backdrop
from gym_microrts._game.caption import Caption
from gym_microrts._game.position import Position

_SIZE = 640


def draw(position: Position, setting: Caption) -> NDArray[np.uint8]:
    """A 640×640 RGB picture."""
    picture = pygame.Surface((_SIZE, _SIZE))
    paint(picture, position, setting)
    return pixels_of(picture)


def paint(
    surface: pygame.Surface, position: Position, setting: Caption, fraction: float = 0.0
) -> Layout:
    """Fills a surface of any size. `fraction` is the part of the next tick that has gone by."""
    layout = Layout.fit(surface.get_size(), position.width, position.height)
    surface.blit(backdrop(layout, position.walls), (0, 0))
    seen = setting.seen(position)
    paint_board(surface, layout, seen, setting, position.time + fraction)
    paint_panel(surface, layout, seen, setting, setting.outcome(position))
    return layout
