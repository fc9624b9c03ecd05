"""The colours, text and smooth shapes of every picture. Importing this module imports pygame."""

import os
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridarena._base.installation import overwritten

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
import pygame as pygame

if not getattr(pygame, "IS_CE", False):
    raise overwritten("pygame")

Colour: TypeAlias = tuple[int, ...]
Point: TypeAlias = tuple[float, float]

BACKGROUND, PANEL, RAISED = (15, 19, 27), (23, 29, 40), (44, 54, 72)
INK, MUTED = (240, 243, 248), (143, 155, 176)
# After Okabe and Ito, whose colours colour-blind people can tell apart.
BLUE, ORANGE, GREEN = (86, 180, 233), (240, 162, 28), (38, 201, 154)
YELLOW, RED, PINK = (240, 228, 66), (255, 98, 70), (214, 135, 180)

_LONGEST_LABEL = 400
# Text is drawn large and shrunk, because small letters are spaced unevenly.
_ZOOM = 3


def mix(colour: Colour, other: Colour, share: float) -> Colour:
    return tuple(round(a + (b - a) * share) for a, b in zip(colour, other, strict=True))


@lru_cache(maxsize=2048)
def label(text: str, size: int, colour: Colour = INK) -> pygame.Surface:
    """One line. `size` is the height of the letters' body in pixels."""
    font, text = _font(size), printable(text)
    large = font.render(text if font.size(text)[0] else " ", True, colour)
    return pygame.transform.smoothscale(large, [-(-side // _ZOOM) for side in large.get_size()])


def write(
    surface: pygame.Surface, text: str, size: int, colour: Colour = INK, **anchor: Point
) -> pygame.Rect:
    """The anchor is an attribute of a `Rect`, such as `midleft=(x, y)`."""
    picture = label(text, size, colour)
    place = picture.get_rect(**anchor)
    surface.blit(picture, place)
    return place


@lru_cache(maxsize=256)
def shortened(text: str, size: int, width: int) -> str:
    """The text, cut to so many pixels."""
    font, text = _font(size), printable(text)
    if font.size(text)[0] <= width * _ZOOM:
        return text
    while text and font.size(text + "…")[0] > width * _ZOOM:
        text = text[:-1]
    return text + "…"


@lru_cache(maxsize=256)
def wrapped(text: str, size: int, width: int) -> tuple[str, ...]:
    """The text in lines of at most so many pixels."""
    font, lines = _font(size), [""]
    for word in text[:2000].split():
        if lines[-1] and font.size(printable(f"{lines[-1]} {word}"))[0] > width * _ZOOM:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".lstrip()
    return tuple(shortened(line, size, width) for line in lines)


def stroke(surface: pygame.Surface, colour: Colour, start: Point, end: Point, width: float) -> None:
    """A line with smooth edges."""
    along = pygame.Vector2(end) - start
    if width < 2 or not along:
        pygame.draw.aaline(surface, colour, start, end)
        return
    across = along.normalize().rotate(90) * (width - 1) / 2
    corners = [start + across, end + across, end - across, start - across]
    pygame.draw.aalines(surface, colour, True, corners)
    pygame.draw.polygon(surface, colour, [(round(x), round(y)) for x, y in corners])


def tint(surface: pygame.Surface, colour: Colour, alpha: int, corners: Sequence[Point]) -> None:
    """Lays a see-through polygon over the picture."""
    xs, ys = zip(*corners, strict=True)
    left, top = int(min(xs)), int(min(ys))
    film = pygame.Surface((int(max(xs)) - left + 1, int(max(ys)) - top + 1), pygame.SRCALPHA)
    pygame.draw.polygon(film, (*colour, alpha), [(x - left, y - top) for x, y in corners])
    surface.blit(film, (left, top))


def pixels_of(surface: pygame.Surface) -> NDArray[np.uint8]:
    """A new RGB array, [height, width, 3]."""
    width, height = surface.get_size()
    pixels = np.empty((height, width, 3), np.uint8)
    pygame.image.frombuffer(pixels.data, (width, height), "RGB").blit(surface, (0, 0))
    return pixels


def surface_of(pixels: NDArray[np.uint8]) -> pygame.Surface:
    height, width, _ = pixels.shape
    return pygame.image.frombytes(pixels.tobytes(), (width, height), "RGB")


def printable(text: str) -> str:
    return "".join(one if one.isprintable() else " " for one in text[:_LONGEST_LABEL])


def _font(size: int) -> pygame.font.Font:
    """A kept font has its letters drawn already."""
    try:
        _kept_font(size).size("")
    except pygame.error:  # The caller has quit pygame since, which ends every font.
        _kept_font.cache_clear()
    return _kept_font(size)


@lru_cache(maxsize=32)
def _kept_font(size: int) -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(None, round(size * 1.42 * _ZOOM))
