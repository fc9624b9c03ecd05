"""Colours that stay apart for colour-blind eyes. The first ones are Okabe and Ito's."""

import colorsys
from collections.abc import Iterable

from griddly_lite._language.rules import Rules

Colour = tuple[int, int, int]

BLACK, WHITE = (0, 0, 0), (255, 255, 255)
NEUTRAL = (150, 156, 170)
SLATE = (96, 104, 124)
DUSK = (38, 42, 54)
_DISTINCT = (
    (86, 180, 233),
    (230, 159, 0),
    (0, 158, 115),
    (204, 121, 167),
    (240, 228, 66),
    (213, 94, 0),
    (0, 114, 178),
)


def distinct_colour(number: int) -> Colour:
    if number < len(_DISTINCT):
        return _DISTINCT[number]
    return from_fractions(colorsys.hsv_to_rgb(number * 0.382 % 1, 0.4 + number % 3 / 4, 0.92))


def owner_colours(rules: Rules) -> tuple[Colour, ...]:
    """From owner 0, which is neutral."""
    player = rules.document.environment.player
    given = [*map(from_fractions, player.colours[: rules.players] if player else ())]
    return NEUTRAL, *given, *map(distinct_colour, range(len(given), rules.players))


def from_fractions(parts: Iterable[float]) -> Colour:
    red, green, blue = (round(255 * min(1.0, max(0.0, part))) for part in parts)
    return red, green, blue
