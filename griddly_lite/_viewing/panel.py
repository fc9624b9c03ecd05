"""The panel above a grid game: its name, the time and the result, and every player's score."""

import math
from collections.abc import Sequence

from gridarena._viewer.paint import MUTED, PANEL, YELLOW, Colour, pygame, shortened, write

_SCORES_IN_A_ROW, _MOST_ROWS = 4, 4


class ScorePanel:
    def __init__(self, title: str, names: Sequence[str], colours: Sequence[Colour]) -> None:
        self._title, count = title, len(names)
        self._colours = colours if count > 1 else [MUTED]
        # Past so many rows the letters shrink, and numbers stand for the names.
        self._scale = min(1.0, math.sqrt(2 * _SCORES_IN_A_ROW * _MOST_ROWS / count))
        is_crowd = count > _SCORES_IN_A_ROW * _MOST_ROWS
        most = math.ceil(2 * _SCORES_IN_A_ROW / self._scale) if is_crowd else _SCORES_IN_A_ROW
        self._rows = math.ceil(count / most)
        self._columns = math.ceil(count / self._rows)
        self._names = names
        if self._rows > 1:
            self._names = [
                f"{seat}:" + f" {name}" * (not is_crowd) for seat, name in enumerate(names)
            ]

    def height(self, longest_side: int) -> int:
        """From the longer side, so that it is the same in a picture cut down to fit the level."""
        unit = _unit(longest_side)
        return unit + round((self._rows - 1) * self._row_height(unit))

    def paint(
        self, surface: pygame.Surface, step: int, outcome: str | None, scores: Sequence[int]
    ) -> None:
        unit = _unit(max(surface.get_size()))
        panel = pygame.Rect(0, 0, surface.get_width(), self.height(max(surface.get_size())))
        surface.fill(PANEL, panel)
        area, large, small = panel.inflate(-unit // 2, 0), round(unit * 0.3), round(unit * 0.25)
        upper = unit * 0.3
        title = shortened(self._title, large, area.width // 2)
        write(surface, title, large, midleft=(area.left, upper))
        taken = write(surface, f"step {step}", small, MUTED, midright=(area.right, upper))
        if outcome:
            result = shortened(outcome, large, area.width // 3)
            write(surface, result, large, YELLOW, midright=(taken.left - large, upper))
        size, room = max(4, round(small * self._scale)), area.width // self._columns
        x = area.left
        for seat, score in enumerate(scores):
            row, column = divmod(seat, self._columns)
            y = unit * 0.72 + row * self._row_height(unit)
            x = area.left + column * room if self._rows > 1 else x
            name = shortened(self._names[seat], size, max(3 * size, room - 4 * size))
            x = write(surface, name, size, self._colours[seat], midleft=(x, y)).right + size // 2
            x = write(surface, str(score), size, midleft=(x, y)).right + 2 * size

    def _row_height(self, unit: int) -> float:
        return unit * 0.36 * self._scale


def _unit(longest_side: int) -> int:
    return min(96, max(36, longest_side // 12))
