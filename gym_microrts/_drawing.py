"""Draws a position. It needs no display. Importing this module imports pygame."""

import math
import os
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from gym_microrts._position import ATTACK, IDLE, MOVE, PRODUCE, STEPS, WAIT, Position, Unit
from gym_microrts._unit_types import UnitTable, UnitType

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
import pygame

_SIZE = 640
_PANEL = 32
_BACKGROUND, _FLOOR, _WALL, _INK = "#14171c", "#242a33", "#6b7480", "#f2f4f7"
# By owner, with neutral last: Okabe and Ito's colours, which colour-blind people can tell apart.
_COLOURS = ("#56b4e9", "#e69f00", "#009e73")
# By type: the corners of a regular polygon, and its radius in cells.
_SHAPES = {"Worker": (24, 0.26), "Light": (3, 0.42), "Heavy": (6, 0.42), "Ranged": (4, 0.38)}


def draw(position: Position, table: UnitTable) -> NDArray[np.uint8]:
    """A 640×640 RGB picture of the whole game."""
    picture = pygame.Surface((_SIZE, _SIZE))
    picture.fill(_BACKGROUND)
    scale = max(1, min(_SIZE // position.width, (_SIZE - _PANEL) // position.height))
    area = pygame.Rect(0, 0, scale * position.width, scale * position.height)
    area.center = (_SIZE // 2, (_SIZE + _PANEL) // 2)
    board = picture.subsurface(area)
    _draw_terrain(board, position, scale)
    types = {unit_type.name: unit_type for unit_type in table.types}
    for unit in position.units:
        _draw_action(board, unit, position.time, scale)
    for unit in position.units:
        _draw_unit(board, unit, types[unit.type], position.time, scale)
    for player, x in enumerate((_SIZE // 5, 4 * _SIZE // 5)):
        label = f"Player {player}: stock {position.stock[player]}"
        _write(picture, label, (x, _PANEL / 2), 24, _COLOURS[player])
    _write(picture, f"tick {position.time}", (_SIZE / 2, _PANEL / 2), 24, _INK)
    pixels = np.frombuffer(bytearray(pygame.image.tobytes(picture, "RGB")), np.uint8)
    return pixels.reshape(_SIZE, _SIZE, 3)


def _draw_terrain(board: pygame.Surface, position: Position, scale: int) -> None:
    board.fill(_FLOOR)
    if scale >= 8:
        for x in range(position.width):
            board.fill(_BACKGROUND, (x * scale, 0, 1, board.get_height()))
        for y in range(position.height):
            board.fill(_BACKGROUND, (0, y * scale, board.get_width(), 1))
    for x, y in position.walls:
        board.fill(_WALL, (x * scale, y * scale, scale, scale))


def _draw_action(board: pygame.Surface, unit: Unit, time: int, scale: int) -> None:
    if unit.action in (IDLE, WAIT, MOVE):
        return
    here = pygame.Vector2(unit.x + 0.5, unit.y + 0.5)
    if unit.action == ATTACK:
        there = pygame.Vector2(unit.arguments) + pygame.Vector2(0.5, 0.5)
    else:
        there = here + STEPS[unit.arguments[0]]
    colour = _INK if unit.action == ATTACK else _COLOURS[unit.owner]
    pygame.draw.line(board, colour, here * scale, there * scale, max(1, scale // 16))
    if unit.action == PRODUCE:
        pygame.draw.circle(board, colour, there * scale, 0.3 * scale, max(1, scale // 24))
        pygame.draw.circle(board, colour, there * scale, 0.3 * scale * _progress(unit, time))


def _draw_unit(board: pygame.Surface, unit: Unit, kind: UnitType, time: int, scale: int) -> None:
    centre = pygame.Vector2(unit.x + 0.5, unit.y + 0.5)
    if unit.action == MOVE:
        centre += pygame.Vector2(STEPS[unit.arguments[0]]) * _progress(unit, time)
    centre *= scale
    colour = _COLOURS[unit.owner]
    if kind.can_move:
        corners, radius = _SHAPES.get(unit.type, (5, 0.4))
        tip = pygame.Vector2(0, -max(1.0, radius * scale))
        outline = [centre + tip.rotate(360 * corner / corners) for corner in range(corners)]
        pygame.draw.polygon(board, colour, outline)
    else:
        body = pygame.Rect(0, 0, math.ceil(0.84 * scale), math.ceil(0.84 * scale))
        body.center = (round(centre.x), round(centre.y))
        hollow = not (kind.is_stockpile or kind.is_resource)
        pygame.draw.rect(board, colour, body, max(1, scale // 6) * hollow, border_radius=scale // 8)
    if unit.load and scale >= 16:
        _write(board, str(unit.load), (centre.x, centre.y), scale // 2, _BACKGROUND)
    if unit.hp < kind.hp:
        corner = centre + pygame.Vector2(-0.4, 0.42) * scale
        board.fill(_INK, (corner, (0.8 * scale * unit.hp / kind.hp, max(1, scale // 14))))


def _progress(unit: Unit, time: int) -> float:
    return (time - unit.issued_at) / max(1, unit.due_at - unit.issued_at)


def _write(
    surface: pygame.Surface, text: str, centre: tuple[float, float], size: int, colour: str
) -> None:
    label = _label(text, size, colour)
    surface.blit(label, label.get_rect(center=centre))


@lru_cache(maxsize=1024)
def _label(text: str, size: int, colour: str) -> pygame.Surface:
    # A font kept across a caller's pygame.quit() would crash, so none is kept.
    pygame.font.init()
    return pygame.font.Font(None, size).render(text, True, colour)
