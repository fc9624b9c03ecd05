"""What stands or lies on the floor."""

from art.palette import (
    BARK,
    BLUE,
    CHARCOAL,
    GOLD,
    GREEN,
    INK,
    LEAF,
    PAPER,
    PLUM,
    PURPLE,
    SKY,
    STEEL,
    STONE,
    VERMILION,
    WHITE,
    WOOD,
    YELLOW,
    Colour,
    darker,
    lighter,
)
from art.pen import Mask, Pen


def coin(pen: Pen) -> None:
    pen.shadow(pen.oval(50, 80, 20, 6))
    pen.solid(pen.oval(50, 47, 24, 26), GOLD)
    pen.fill(pen.oval(50, 47, 16, 18), darker(GOLD, 0.14))
    pen.fill(pen.star(50, 48, 14, 5, 0.48), lighter(YELLOW, 0.4))


def crate(pen: Pen, colour: Colour = WOOD) -> None:
    pen.shadow(pen.box(10, 20, 94, 96, 10))
    pen.solid(pen.box(12, 11, 88, 89, 7), colour, 6)
    pen.fill(pen.box(23, 22, 77, 74, 2), darker(colour, 0.3))
    for x in 39, 59:
        pen.fill(pen.box(x, 22, x + 2, 74), darker(colour, 0.45))
    pen.fill(pen.line(11, (24, 73), (76, 23)), colour)
    for x, y in (18, 18), (82, 18), (18, 78), (82, 78):
        pen.fill(pen.oval(x, y, 2), darker(colour, 0.55))


def stowed_crate(pen: Pen) -> None:
    crate(pen, (40, 176, 132))
    pen.fill(pen.oval(50, 48, 19), WHITE)
    pen.fill(pen.line(6, (41, 49), (48, 56), (60, 41)), GREEN)


def pad(pen: Pen) -> None:
    gaps = pen.box(38, 0, 62, 100) | pen.box(0, 38, 100, 62)
    corners = pen.box(14, 14, 86, 86, 12) & ~pen.box(22, 22, 78, 78, 5) & ~gaps
    pen.shadow(pen.box(14, 14, 86, 86, 12), GREEN, 0.18)
    pen.shadow(corners | pen.oval(50, 50, 10), GREEN, 1)


def _emblem(pen: Pen, x: float, y: float, radius: float, is_round: bool) -> Mask:
    return pen.oval(x, y, radius) if is_round else pen.star(x, y, radius * 1.25, inner=0.7)


def key(pen: Pen, colour: Colour, is_round: bool) -> None:
    pen.shadow(pen.oval(52, 78, 28, 5))
    bow = _emblem(pen, 31, 48, 17, is_round) & ~_emblem(pen, 31, 48, 8, is_round)
    teeth = pen.box(64, 48, 71, 64, 2) | pen.box(77, 48, 85, 67, 2)
    pen.solid(bow | pen.box(44, 43, 86, 53, 3) | teeth, colour, 3)


def door(pen: Pen, colour: Colour, is_round: bool) -> None:
    pen.solid(pen.box(4, 4, 96, 96, 10), STONE)
    leaf = pen.box(14, 12, 86, 140, 32) & pen.box(0, 0, 100, 96)
    pen.fill(pen.grown(leaf, 2.5) & pen.box(0, 0, 100, 96), INK)
    pen.solid(leaf, colour)
    for x in 31, 49, 67:
        pen.fill(pen.box(x, 0, x + 2, 100) & leaf, darker(colour))
    pen.fill(_emblem(pen, 50, 55, 18, is_round), WHITE)
    pen.fill(pen.oval(50, 51, 5.5) | pen.polygon((50, 50), (55, 65), (45, 65)), INK)


def gem(pen: Pen) -> None:
    pen.shadow(pen.oval(50, 86, 20, 5))
    pen.fill(pen.polygon((31, 21), (69, 21), (85, 42), (50, 83), (15, 42)), GOLD)
    pen.fill(pen.polygon((31, 21), (69, 21), (85, 42), (15, 42)), YELLOW)
    pen.fill(pen.polygon((50, 21), (66, 42), (34, 42)), lighter(YELLOW, 0.7))
    pen.fill(pen.polygon((34, 42), (66, 42), (50, 83)), YELLOW)
    pen.fill(pen.polygon((66, 42), (85, 42), (50, 83)), darker(GOLD, 0.2))
    pen.fill(pen.star(72, 24, 13), WHITE)


def flag(pen: Pen) -> None:
    pen.shadow(pen.oval(50, 50, 44), YELLOW, 0.5)
    pen.solid(pen.oval(36, 82, 15, 6), STONE, 2)
    pen.solid(pen.blob(*[(37, 14)] * 2, *[(86, 34)] * 2, *[(37, 54)] * 2), VERMILION)
    pen.fill(pen.line(6, (36, 14), (36, 81)), WHITE)


def berry(pen: Pen) -> None:
    pen.shadow(pen.oval(50, 77, 21, 5))
    pen.solid(pen.blob((48, 42), (52, 20), (76, 20), (68, 40)), LEAF, 2)
    for x, y in (48, 44), (38, 61), (61, 60):
        pen.fill(pen.oval(x, y, 14.5), INK)
        pen.solid(pen.oval(x, y, 13), (176, 72, 170), 3)
        pen.fill(pen.oval(x - 4, y - 4, 3), lighter(PURPLE, 0.7))


def arrow(pen: Pen) -> None:
    pen.fill(pen.line(5, (50, 28), (50, 84)), WOOD)
    pen.solid(pen.polygon((50, 10), (61, 34), (39, 34)), WHITE, 2)
    feathers = (50, 62), (61, 73), (61, 89), (50, 80), (39, 89), (39, 73)
    pen.solid(pen.polygon(*feathers), YELLOW, 2)


def target(pen: Pen) -> None:
    pen.shadow(pen.oval(50, 89, 30, 6))
    pen.fill(pen.line(7, (29, 88), (50, 30), (71, 88)), BARK)
    pen.solid(pen.oval(50, 44, 33), VERMILION)
    for radius, colour in (25, WHITE), (16, VERMILION), (7, YELLOW):
        pen.fill(pen.oval(50, 44, radius), colour)


def hay(pen: Pen) -> None:
    straw = (238, 200, 96)
    pen.shadow(pen.oval(50, 82, 43, 9))
    pen.solid(pen.box(12, 24, 88, 82, 13), straw, 12)
    for x, y in (18, 40), (44, 35), (42, 52), (72, 44), (20, 58), (71, 60):
        pen.fill(pen.line(2, (x, y), (x + 10, y)), darker(straw, 0.22))
    pen.fill(pen.box(31, 24, 36, 82) | pen.box(62, 24, 67, 82), BARK)


def tree(pen: Pen) -> None:
    pen.shadow(pen.oval(50, 88, 30, 7))
    pen.solid(pen.box(42, 56, 58, 90, 4), BARK)
    crown = pen.oval(50, 29, 23, 22) | pen.oval(31, 49, 20, 19) | pen.oval(69, 49, 20, 19)
    pen.solid(crown | pen.oval(50, 54, 20, 17), LEAF, 8)
    for x, y in (44, 24), (29, 46), (64, 44):
        pen.fill(pen.oval(x, y, 8, 6) & ~pen.oval(x, y + 4, 9, 6), lighter(LEAF, 0.35))


def rock(pen: Pen) -> None:
    pen.shadow(pen.oval(50, 82, 41, 9))
    pen.solid(
        pen.polygon((13, 74), (20, 40), (44, 20), (72, 28), (88, 62), (80, 83), (26, 84)), STONE, 9
    )
    pen.fill(pen.polygon((20, 40), (44, 20), (72, 28), (56, 45)), lighter(STONE))
    for x, y, size in (37, 58, 10), (63, 62, 7), (62, 38, 6):
        pen.solid(pen.star(x, y, size, inner=0.7), GOLD, 2)


def bench(pen: Pen) -> None:
    pen.shadow(pen.oval(50, 86, 42, 8))
    pen.solid(
        pen.box(17, 60, 28, 88, 2) | pen.box(72, 60, 83, 88, 2) | pen.box(20, 74, 80, 80), BARK
    )
    pen.solid(pen.box(9, 44, 91, 68, 5), WOOD, 8)
    horn = pen.polygon((18, 19), (74, 19), (74, 31), (36, 33))
    pen.solid(horn | pen.box(44, 28, 62, 48) | pen.box(35, 44, 71, 53, 3), CHARCOAL, 3)
    pen.fill(pen.box(24, 19, 74, 22), STEEL)


def beacon(pen: Pen) -> None:
    pen.shadow(pen.oval(50, 89, 31, 7))
    tower = pen.polygon((36, 42), (64, 42), (72, 90), (28, 90))
    pen.solid(tower, WHITE)
    pen.solid(tower & pen.box(0, 56, 100, 70), VERMILION, 2)
    pen.fill(pen.box(44, 76, 56, 99, 6) & tower, CHARCOAL)
    pen.solid(pen.box(38, 22, 62, 42), lighter(SKY, 0.4))
    pen.fill(pen.box(49, 22, 51, 42) | pen.box(30, 39, 70, 45, 3), CHARCOAL)
    pen.solid(pen.polygon((31, 23), (50, 7), (69, 23)), VERMILION, 2)


def fish(pen: Pen) -> None:
    pen.shadow(pen.oval(50, 74, 27, 5))
    fins = pen.polygon((62, 48), (86, 32), (81, 48), (86, 64)) | pen.polygon(
        (34, 36), (54, 24), (56, 40)
    )
    pen.solid(fins, VERMILION, 2)
    pen.solid(pen.oval(42, 49, 27, 17), GOLD, 6)
    pen.fill(pen.oval(29, 45, 3.2), INK)
    pen.fill(pen.line(2.5, (39, 41), (42, 48), (39, 55)), darker(GOLD))


def hole(pen: Pen) -> None:
    edge = (7, 46), (22, 18), (48, 15), (74, 14), (93, 42), (86, 72), (56, 87), (20, 79)
    mask = pen.polygon(*edge)
    pen.shadow(pen.grown(mask, 3.5), WHITE, 1)
    pen.shadow(mask, BLUE, 1)
    pen.shadow(mask & pen.moved(mask, 0, 12), (20, 52, 104), 1)
    pen.shadow(pen.line(3, (36, 56), (43, 60), (50, 56), (57, 60), (64, 56)), BLUE, 1)


def scroll(pen: Pen) -> None:
    pen.shadow(pen.oval(50, 85, 28, 6))
    pen.solid(pen.box(28, 24, 72, 72), PAPER)
    pen.solid(pen.box(21, 17, 79, 29, 6) | pen.box(21, 67, 79, 79, 6), darker(PAPER, 0.1), 3)
    for y, right in (38, 63), (46, 63), (54, 48):
        pen.fill(pen.line(2.5, (36, y), (right, y)), BARK)
    pen.solid(pen.oval(62, 62, 8), VERMILION, 2)


def plate(pen: Pen) -> None:
    pen.solid(pen.oval(50, 52, 38, 35), CHARCOAL)
    pen.solid(pen.oval(50, 48, 29, 26), GREEN, 7)
    pen.fill(pen.oval(50, 46, 14, 12) & ~pen.oval(50, 46, 9, 7.5), lighter(GREEN, 0.7))


def gate(pen: Pen) -> None:
    frame = pen.box(6, 6, 94, 94, 9)
    pen.solid(frame, CHARCOAL)
    within = pen.box(14, 14, 86, 86, 4)
    pen.fill(within, GOLD)
    for x in range(-70, 90, 34):
        pen.fill(pen.polygon((x, 90), (x + 17, 90), (x + 97, 10), (x + 80, 10)) & within, INK)
    pen.fill(pen.oval(50, 50, 19), INK)
    pen.solid(pen.oval(50, 50, 15), GREEN)
    pen.fill(pen.ring(50, 50, 8, 3), lighter(GREEN, 0.7))


def cell(pen: Pen) -> None:
    pen.shadow(pen.oval(50, 50, 40), YELLOW, 0.16)
    pen.solid(pen.box(42, 16, 58, 28, 3), STEEL, 2)
    pen.solid(pen.box(31, 24, 69, 82, 7), YELLOW)
    pen.fill(pen.polygon((54, 32), (39, 56), (49, 56), (46, 73), (61, 48), (51, 48)), INK)


def ore(pen: Pen, is_low: bool = False) -> None:
    pen.shadow(pen.oval(50, 84, 39, 9))
    crystals = [(30, 44, -9), (70, 40, 9), (50, 14, 0)]
    for x, top, lean in [(40, 54, -5), (58, 48, 4)] if is_low else crystals:
        left = (x - 9, 80), (x - 12 + lean, top + 13), (x + lean, top)
        right = (x + lean, top), (x + 12 + lean, top + 13), (x + 9, 80)
        pen.fill(pen.grown(pen.polygon(*left, *right), 1.5), darker(PLUM))
        pen.fill(pen.polygon(*left, (x, 80)), lighter(PURPLE, 0.45))
        pen.fill(pen.polygon(*right, (x, 80)), PURPLE)
    pen.solid(pen.oval(30, 80, 14, 8) | pen.oval(52, 82, 16, 8) | pen.oval(72, 80, 12, 7), STONE)


def keep(pen: Pen, is_busy: bool = False) -> None:
    stone = lighter(STONE, 0.5)
    pen.shadow(pen.oval(50, 88, 44, 8))
    notches = pen.box(29, 0, 41, 30) | pen.box(59, 0, 71, 30)
    pen.solid(pen.box(19, 36, 81, 90, 3), stone, 6)
    pen.solid(pen.box(13, 17, 87, 44, 3) & ~notches, stone, 6)
    doorway = pen.box(37, 56, 63, 120, 13) & pen.box(0, 0, 100, 90)
    pen.fill(pen.grown(doorway, 2.5) & pen.box(0, 0, 100, 90), CHARCOAL)
    pen.fill(doorway, YELLOW if is_busy else BARK)
    if is_busy:
        flame(pen, 50, 26)


def flame(pen: Pen, x: float, y: float) -> None:
    pen.fill(pen.blob(*[(x + 2, y - 22)] * 2, (x + 17, y + 8), (x - 17, y + 8)), VERMILION)
    pen.fill(pen.blob(*[(x, y - 10)] * 2, (x + 9, y + 7), (x - 9, y + 7)), YELLOW)
