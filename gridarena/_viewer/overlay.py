"""A unit's legal actions, on the cells that they are aimed at."""

from collections.abc import Sequence

from gridarena._viewer.paint import BACKGROUND, INK, Colour, Point, label, pygame, stroke, tint
from gridarena._viewer.scene import Cell, LegalAction, Scene, UnitReport
from gridarena._viewer.widgets import percent


def paint_choices(stage: pygame.Surface, scene: Scene, report: UnitReport) -> None:
    """A cell gets a mark for each kind of action, with the sum of their probabilities if known."""
    by_cell: dict[Cell, dict[Colour, list[LegalAction]]] = {}
    for choice in report.choices:
        if choice.cell is not None:
            by_cell.setdefault(choice.cell, {}).setdefault(choice.colour, []).append(choice)
    for cell, kinds in by_cell.items():
        if corners := scene.outline(cell):
            _paint_cell(stage, corners, kinds)
    if corners := scene.outline(report.cell):
        paint_outline(stage, corners, INK)


def paint_outline(stage: pygame.Surface, corners: Sequence[Point], colour: Colour) -> None:
    for start, end in zip(corners, [*corners[1:], corners[0]], strict=True):
        stroke(stage, colour, start, end, 2)


def _paint_cell(
    stage: pygame.Surface, corners: Sequence[Point], kinds: dict[Colour, list[LegalAction]]
) -> None:
    totals = {colour: sum(one.probability or 0 for one in kinds[colour]) for colour in kinds}
    likeliest = max(totals, key=totals.__getitem__)
    tint(stage, likeliest, 45 + round(90 * min(1, totals[likeliest])), corners)
    xs, ys = zip(*corners, strict=True)
    x, y, width = sum(xs) / len(xs), sum(ys) / len(ys), max(xs) - min(xs)
    size = round(min(14, width / 3.4))
    for number, (colour, choices) in enumerate(kinds.items()):
        offset = number - (len(kinds) - 1) / 2
        if choices[0].probability is None or size < 9:
            radius = max(2, min(6, width / 9))
            pygame.draw.aacircle(stage, BACKGROUND, (x + offset * radius * 2.8, y), radius + 2)
            pygame.draw.aacircle(stage, colour, (x + offset * radius * 2.8, y), radius)
            continue
        text = label(percent(totals[colour]), size, BACKGROUND)
        place = text.get_rect(center=(x, y + offset * (size + 5)))
        pygame.draw.rect(stage, colour, place.inflate(6, 2).move(0, -1), border_radius=4)
        stage.blit(text, place)
