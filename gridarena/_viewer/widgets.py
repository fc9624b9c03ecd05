"""The parts of the window round the scene: side panel, time bar, help, messages, trace."""

import textwrap
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeAlias

from gridarena._viewer.paint import (
    BACKGROUND,
    BLUE,
    INK,
    MUTED,
    PANEL,
    RAISED,
    Colour,
    Point,
    label,
    mix,
    printable,
    pygame,
    shortened,
    tint,
    wrapped,
    write,
)
from gridarena._viewer.scene import Button, Fact, LegalAction, UnitReport

ClickTarget: TypeAlias = tuple[pygame.Rect, Callable[[], object]]
"""A place to click, and what that does."""

_MARGIN, _TEXT, _LINE, _CODE_LINE = 16, 14, 21, 18
_MONOSPACED = "dejavusansmono,menlo,consolas,liberationmono,couriernew"


class SidePanel:
    """Fills itself from the top down."""

    def __init__(self, screen: pygame.Surface, area: pygame.Rect, pointer: Point | None) -> None:
        screen.fill(PANEL, area)
        screen.fill(RAISED, (area.x, area.y, 1, area.height))
        self._screen, self._pointer = screen, pointer
        self._area = area.inflate(-2 * _MARGIN, -2 * _MARGIN)
        self._y = self._area.top
        self.targets: list[ClickTarget] = []

    def title(self, text: str) -> None:
        self._write(shortened(text, 17, self._area.width), 17, INK, self._row(26))

    def note(self, text: str, colour: Colour = MUTED) -> None:
        for line in wrapped(text, 13, self._area.width):
            self._write(line, 13, colour, self._row(19))

    def rule(self) -> None:
        row = self._row(21)
        self._screen.fill(RAISED, (row.x, row.centery, row.width, 1))

    def facts(self, facts: Sequence[Fact]) -> None:
        for name, value in facts:
            row = self._row(_LINE)
            shown = shortened(value, _TEXT, row.width * 2 // 3)
            taken = write(self._screen, shown, _TEXT, midright=row.midright)
            self._write(shortened(name, _TEXT, row.width - taken.width - 8), _TEXT, MUTED, row)

    def buttons(self, buttons: Sequence[Button]) -> None:
        for button in buttons:
            self._y += 5
            row = self._row(32)
            if row.bottom > self._area.bottom + _MARGIN:
                break
            colour = mix(PANEL, RAISED, 1 if button.enabled else 0.4)
            if button.enabled:
                self.targets.append((row, button.press))
                if self._pointer is not None and row.collidepoint(self._pointer):
                    colour = mix(RAISED, INK, 0.12)
            pygame.draw.rect(self._screen, colour, row, border_radius=6)
            if button.chosen:
                pygame.draw.rect(self._screen, BLUE, row, 2, border_radius=6)
            text = row.inflate(-20, 0)
            if button.icon is not None:
                place = button.icon.get_rect(midleft=(row.x + 5, row.centery))
                self._screen.blit(button.icon, place)
                text = text.move(place.width, 0).clip(text)
            cap = _keycap(self._screen, button.key, (row.right - 6, row.centery))
            shown = shortened(button.label, _TEXT, cap.left - text.left - 6)
            self._write(shown, _TEXT, INK if button.enabled else MUTED, text)

    def report(self, report: UnitReport) -> None:
        self.title(report.title)
        self.facts(report.facts)
        if report.heading:
            self._y += 8
            self.note(report.heading)
        choices = sorted(report.choices, key=lambda choice: -(choice.probability or 0))
        layers = sum(2 + len(facts) for _, facts in report.layers)
        room = max(1, (self._area.bottom - self._y) // _LINE - layers)
        for choice in choices if len(choices) <= room else choices[: room - 1]:
            self._choice(choice)
        if len(choices) > room:
            self.note(f"and {len(choices) - room + 1} more")
        for title, facts in report.layers:
            self.rule()
            self.note(title, INK)
            self.facts(facts)

    def _choice(self, choice: LegalAction) -> None:
        row = self._row(_LINE)
        bar = row.inflate(0, -3)
        if choice.probability is not None:
            filled = (bar.x, bar.y, round(bar.width * choice.probability), bar.height)
            self._screen.fill(mix(PANEL, choice.colour, 0.3), filled)
            write(self._screen, percent(choice.probability), 13, midright=row.move(-3, 1).midright)
        self._screen.fill(choice.colour, (bar.x, bar.y, 3, bar.height))
        self._write(shortened(choice.label, 13, row.width - 55), 13, INK, row.move(10, 0))

    def _row(self, height: int) -> pygame.Rect:
        self._y += height
        return pygame.Rect(self._area.x, self._y - height, self._area.width, height)

    def _write(self, text: str, size: int, colour: Colour, row: pygame.Rect) -> None:
        write(self._screen, text, size, colour, midleft=(row.x, row.centery + 1))


def percent(probability: float) -> str:
    return "<1%" if 0 < probability < 0.005 else f"{probability:.0%}"


def seek_track(bar: pygame.Rect) -> pygame.Rect:
    """Where in the time bar a click seeks."""
    return pygame.Rect(bar.x + 120, bar.y, max(1, bar.width - 120 - 270), bar.height)


def paint_time_bar(
    screen: pygame.Surface,
    bar: pygame.Rect,
    running: bool,
    speed: float,
    clock: str,
    progress: float | None,
) -> tuple[pygame.Rect, pygame.Rect]:
    """Returns the places of the pause and the help buttons."""
    screen.fill(PANEL, bar)
    screen.fill(RAISED, (bar.x, bar.y, bar.width, 1))
    pause = pygame.Rect(bar.x + 8, bar.y, bar.height, bar.height)
    x, y = pause.center
    if running:
        for left in (x - 7, x + 2):
            pygame.draw.rect(screen, INK, (left, y - 8, 5, 16), border_radius=1)
    else:
        corners = [(x - 6, y - 8), (x + 8, y), (x - 6, y + 8)]
        pygame.draw.polygon(screen, INK, corners)
        pygame.draw.aalines(screen, INK, True, corners)
    write(screen, f"{speed:g}×", _TEXT, MUTED, midleft=(pause.right + 6, y + 1))
    track = seek_track(bar)
    if progress is not None:
        rail = track.inflate(0, 6 - track.height)
        pygame.draw.rect(screen, RAISED, rail, border_radius=3)
        rail.width = round(rail.width * progress)
        pygame.draw.rect(screen, BLUE, rail, border_radius=3)
        pygame.draw.aacircle(screen, INK, rail.midright, 7)
    left = track.left if progress is None else track.right + 20
    write(screen, clock, _TEXT, midleft=(left, y + 1))
    cap = _keycap(screen, "F1", (bar.right - _MARGIN, y))
    return pause, cap.union(write(screen, "Help", _TEXT, MUTED, midright=(cap.left - 7, y + 1)))


def paint_help(screen: pygame.Surface, sections: Sequence[tuple[str, Sequence[Fact]]]) -> None:
    whole = screen.get_rect()
    tint(screen, BACKGROUND, 200, corners_of(whole))
    rows = sum(len(lines) + 2 for _, lines in sections)
    line = min(24, (whole.height - 30) // rows)
    size = min(_TEXT, line * 2 // 3)
    card = pygame.Rect(0, 0, min(640, whole.width - 16), rows * line + 16)
    card.center = whole.center
    pygame.draw.rect(screen, PANEL, card, border_radius=10)
    pygame.draw.rect(screen, RAISED, card, 1, border_radius=10)
    y = card.y + 8
    for title, lines in sections:
        write(screen, title, size + 3, midleft=(card.x + 28, y + line * 0.9))
        y += 2 * line
        for keys, meaning in lines:
            write(screen, keys, size, BLUE, midleft=(card.x + 28, y))
            write(screen, meaning, size, midleft=(card.x + 200, y))
            y += line


def paint_message(stage: pygame.Surface, title: str, text: str, colour: Colour) -> None:
    """Along the bottom."""
    width, height = stage.get_size()
    lines, most = _code_lines(text, width - 60), max(1, (height * 2 // 3 - 60) // _CODE_LINE)
    if len(lines) > most:
        lines = (*lines[: most - 1], "… The terminal has the rest.")
    card = pygame.Rect(12, 0, width - 24, 48 + _CODE_LINE * len(lines))
    card.bottom = height - 12
    pygame.draw.rect(stage, mix(BACKGROUND, colour, 0.1), card, border_radius=8)
    pygame.draw.rect(stage, colour, card, 2, border_radius=8)
    _paint_code(stage, card, title, colour, lines)


def paint_trace(screen: pygame.Surface, area: pygame.Rect, title: str, text: str, top: int) -> int:
    """From the line `top`, or the nearest that fills the area. Returns that line."""
    screen.fill(PANEL, area)
    screen.fill(RAISED, (area.x, area.y, area.width, 1))
    lines, most = _code_lines(text, area.width - 36), max(1, (area.height - 40) // _CODE_LINE)
    top = max(0, min(top, len(lines) - most))
    if len(lines) > most:
        title += f" (lines {top + 1} to {top + most} of {len(lines)}; the wheel scrolls)"
    _paint_code(screen, area, title, BLUE, lines[top : top + most])
    return top


def corners_of(box: pygame.Rect) -> list[Point]:
    return [box.topleft, box.topright, box.bottomright, box.bottomleft]


def _paint_code(
    screen: pygame.Surface, card: pygame.Rect, title: str, colour: Colour, lines: Sequence[str]
) -> None:
    """In letters of one width, because errors point at columns."""
    left = card.x + _MARGIN
    write(screen, shortened(title, 15, card.width - 32), 15, colour, topleft=(left, card.y + 13))
    for number, line in enumerate(_code_pictures(tuple(lines))):
        screen.blit(line, (left, card.y + 37 + _CODE_LINE * number))


@lru_cache(maxsize=2)
def _code_lines(text: str, width: int) -> tuple[str, ...]:
    columns, lines = max(20, width // _code_font().size("n")[0]), []
    for line in text.splitlines():
        indent = " " * min(columns // 2, len(line) - len(line.lstrip()) + 4)
        lines += textwrap.wrap(line[:2000], columns, subsequent_indent=indent) or [""]
    return tuple(lines)


@lru_cache(maxsize=2)
def _code_pictures(lines: tuple[str, ...]) -> list[pygame.Surface]:
    font = _code_font()
    return [font.render(printable(line), True, INK) for line in lines]


def _code_font() -> pygame.font.Font:
    pygame.font.init()
    path = pygame.font.match_font(_MONOSPACED)
    return pygame.font.Font(path, 13 if path else 19)


def _keycap(screen: pygame.Surface, key: str, midright: Point) -> pygame.Rect:
    letters = label(key.capitalize(), 12, MUTED)
    cap = pygame.Rect(0, 0, max(20, letters.get_width() + 10) if key else 0, 20)
    cap.midright = round(midright[0]), round(midright[1])
    if key:
        pygame.draw.rect(screen, BACKGROUND, cap, border_radius=4)
        screen.blit(letters, letters.get_rect(center=(cap.centerx, cap.centery + 1)))
    return cap
