"""Those who move. The ones that turn are seen from above, and face up."""

from art.palette import (
    BARK,
    BLUE,
    CHARCOAL,
    DARK_SKIN,
    GOLD,
    GREEN,
    INK,
    PAPER,
    PLUM,
    PURPLE,
    SKIN,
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
from art.pen import Pen


def _person(pen: Pen, clothes: Colour, skin: Colour = SKIN, hair: Colour = BARK) -> None:
    pen.shadow(pen.oval(50, 90, 27, 7))
    pen.fill(pen.box(36, 78, 48, 91, 5) | pen.box(52, 78, 64, 91, 5), CHARCOAL)
    pen.solid(pen.oval(28, 69, 6.5) | pen.oval(72, 69, 6.5), skin, 2)
    pen.solid(pen.box(31, 52, 69, 84, 12), clothes)
    pen.fill(pen.box(31, 52, 69, 84, 12) & pen.oval(50, 43, 24, 19), darker(clothes, 0.35))
    head = pen.box(27, 17, 73, 58, 19)
    pen.solid(head, skin, 3)
    pen.fill(head & ~pen.oval(50, 46, 25, 17) & pen.box(0, 0, 100, 42), hair)
    _eyes(pen, 50, 43, 9)
    pen.fill(pen.oval(50, 50, 4, 3) & ~pen.oval(50, 48, 5, 3), darker(skin, 0.6))


def _eyes(pen: Pen, x: float, y: float, apart: float, colour: Colour = INK) -> None:
    for side in x - apart, x + apart:
        pen.fill(pen.oval(side, y, 3, 4), colour)
        pen.fill(pen.oval(side - 0.8, y - 1.5, 1.1), WHITE)


def _dome(pen: Pen, colour: Colour, bottom: float = 33) -> None:
    pen.solid(pen.oval(50, 33, 25, 23) & pen.box(0, 0, 100, bottom), colour)


def _pick(pen: Pen) -> None:
    pen.fill(pen.line(5, (73, 78), (81, 36)), BARK)
    pen.solid(pen.blob((62, 37), (62, 35), (82, 25), (96, 44), (95, 45), (81, 38)), STEEL, 2)


def hero(pen: Pen) -> None:
    pen.solid(pen.blob((32, 50), (68, 50), (82, 92), (18, 92)), VERMILION)
    _person(pen, SKY)
    pen.solid(pen.blob((26, 34), (26, 12), (50, 11), (62, 4), (76, 18), (74, 34), (52, 28)), BARK)
    pen.fill(pen.box(32, 72, 68, 77), BARK)
    pen.fill(pen.box(46, 70.5, 54, 78.5, 2), YELLOW)


def porter(pen: Pen) -> None:
    _person(pen, WHITE, DARK_SKIN, INK)
    straps = pen.box(38, 59, 43, 70) | pen.box(57, 59, 62, 70)
    pen.solid((pen.box(31, 52, 69, 84, 12) & pen.box(0, 68, 100, 90)) | straps, BLUE, 2)
    _dome(pen, BLUE, 31)
    pen.solid(pen.box(27, 28, 84, 35, 3.5), SKY, 2)


def thief(pen: Pen) -> None:
    pen.solid(pen.blob((66, 44), (96, 46), (96, 84), (62, 84)), WOOD)
    _person(pen, WHITE)
    for y in 64, 74:
        pen.fill(pen.box(31, 52, 69, 84, 12) & pen.box(0, y, 100, y + 5), CHARCOAL)
    _dome(pen, GREEN)
    pen.solid(pen.box(25, 27, 75, 35, 4) | pen.oval(50, 10, 5), lighter(GREEN), 2)
    pen.fill(pen.box(27, 38, 73, 48, 4), INK)
    pen.fill(pen.oval(41, 43, 3.5, 2.8) | pen.oval(59, 43, 3.5, 2.8), WHITE)


def spy(pen: Pen) -> None:
    _person(pen, SKY)
    pen.fill(pen.line(2, (42, 61), (50, 70), (58, 61)) | pen.box(32, 73, 68, 77), BLUE)
    pen.solid(pen.box(31, 9, 69, 32, 9), SKY)
    pen.fill(pen.box(31, 23, 69, 29), INK)
    pen.solid(pen.box(17, 28, 83, 35, 3.5), SKY, 2)
    pen.fill(pen.box(33, 38, 48, 48, 4) | pen.box(52, 38, 67, 48, 4) | pen.box(28, 39, 72, 42), INK)


def archer(pen: Pen) -> None:
    _person(pen, PLUM)
    pen.solid(pen.polygon((21, 35), (44, 8), (58, 10), (78, 35)), PLUM)
    pen.solid(pen.blob((56, 28), (60, 10), (76, 3), (72, 20)), YELLOW, 2)
    pen.fill(pen.line(4, (36, 61), (64, 79)), WOOD)
    pen.fill(pen.line(1.5, (78, 44), (78, 88)), WHITE)
    pen.solid(
        pen.oval(76, 66, 16, 24) & ~pen.oval(72, 66, 14, 23) & pen.box(76, 0, 99, 99), WOOD, 1
    )


def smith(pen: Pen) -> None:
    _person(pen, VERMILION, hair=BARK)
    pen.solid(pen.box(38, 62, 62, 84, 5), BARK, 2)
    pen.solid(pen.blob((27, 44), (50, 52), (73, 44), (70, 62), (50, 72), (30, 62)), WHITE, 2)
    _dome(pen, VERMILION)


def smith_with_pick(pen: Pen) -> None:
    smith(pen)
    _pick(pen)


def smith_with_lamp(pen: Pen) -> None:
    smith_with_pick(pen)
    pen.shadow(pen.oval(19, 72, 19), YELLOW, 0.4)
    pen.solid(pen.box(10, 62, 28, 84, 5), YELLOW)
    pen.fill(pen.box(11, 58, 27, 64, 2) | pen.box(10, 82, 28, 86, 2), CHARCOAL)


def crew(pen: Pen) -> None:
    _person(pen, WHITE, WHITE)
    pen.solid(pen.oval(50, 35, 27, 25), WHITE)
    pen.fill(pen.box(31, 24, 69, 50, 13), INK)
    pen.fill(pen.line(3.5, (38, 36), (41, 31), (47, 30)), SKY)
    pen.fill(pen.box(41, 66, 59, 76, 3), STONE)
    pen.fill(pen.oval(46, 71, 2.2), YELLOW)


def miner(pen: Pen) -> None:
    _person(pen, STONE)
    _dome(pen, WHITE)
    pen.solid(pen.box(22, 29, 78, 35, 3), WHITE, 2)
    pen.fill(pen.oval(50, 21, 7), CHARCOAL)
    pen.fill(pen.oval(50, 21, 4.8), YELLOW)
    _pick(pen)


def soldier(pen: Pen) -> None:
    _person(pen, STEEL, DARK_SKIN)
    pen.solid(pen.oval(50, 36, 26, 26) & ~pen.box(34, 36, 66, 70, 5) & pen.box(0, 0, 99, 54), STEEL)
    pen.fill(pen.box(47.5, 12, 52.5, 45, 2), WHITE)
    pen.solid(pen.polygon((78, 64), (78, 26), (82, 18), (86, 26), (86, 64)), WHITE, 2)
    pen.fill(pen.line(4, (75, 65), (89, 65)) | pen.line(5, (82, 66), (82, 76)), GOLD)
    pen.solid(pen.blob(*[(11, 54)] * 2, *[(41, 54)] * 2, (41, 80), (26, 92), (11, 80)), CHARCOAL)
    pen.fill(pen.star(26, 68, 10, inner=0.4), WHITE)


def penguin(pen: Pen) -> None:
    pen.shadow(pen.oval(50, 89, 30, 7))
    wings = pen.blob((32, 42), (8, 72), (32, 72)) | pen.blob((68, 42), (92, 72), (68, 72))
    pen.solid(wings | pen.blob((30, 10), (70, 10), (84, 88), (16, 88)), CHARCOAL)
    pen.solid(pen.oval(50, 66, 20, 20) | pen.oval(42, 35, 11, 13) | pen.oval(58, 35, 11, 13), WHITE)
    pen.solid(pen.oval(38, 87, 10, 5) | pen.oval(62, 87, 10, 5), GOLD, 2)
    pen.solid(pen.box(25, 47, 75, 56, 4) | pen.box(58, 50, 68, 70, 3), VERMILION, 2)
    _eyes(pen, 50, 34, 8)
    pen.solid(pen.polygon((43, 40), (57, 40), (50, 49)), GOLD, 1)


def hare(pen: Pen) -> None:
    pen.shadow(pen.oval(50, 90, 27, 7))
    pen.solid(pen.oval(50, 74, 20, 16) | pen.oval(35, 87, 9, 5) | pen.oval(65, 87, 9, 5), WHITE)
    for x in 39, 61:
        pen.solid(pen.oval(x, 26, 8, 21), WHITE, 2)
        pen.fill(pen.oval(x, 26, 3.5, 14), PURPLE)
    pen.solid(pen.oval(50, 54, 24, 19), WHITE)
    _eyes(pen, 50, 52, 10)
    pen.fill(pen.blob((44, 57), (56, 57), (50, 66)), PURPLE)


def hound(pen: Pen) -> None:
    fur = (158, 88, 52)
    pen.shadow(pen.oval(50, 90, 30, 7))
    pen.fill(pen.line(7, (68, 80), (82, 74), (86, 62)), fur)
    pen.solid(pen.box(29, 54, 71, 88, 14) | pen.oval(36, 87, 9, 5) | pen.oval(64, 87, 9, 5), fur)
    pen.fill(pen.box(30, 60, 70, 72, 6), YELLOW)
    pen.solid(pen.polygon((23, 38), (21, 9), (44, 22)), darker(fur))
    pen.solid(pen.polygon((77, 38), (79, 9), (56, 22)), darker(fur))
    pen.solid(pen.oval(50, 42, 28, 24), fur)
    pen.solid(pen.oval(50, 54, 16, 12), PAPER, 2)
    pen.fill(pen.oval(50, 48, 6, 4) | pen.box(40, 56, 60, 62, 3), INK)
    for side in -1, 1:
        pen.fill(pen.polygon(*[(50 + side * x, y) for x, y in [(3, 56), (9, 56), (6, 63)]]), WHITE)
        pen.fill(pen.oval(50 + side * 12, 37, 5), YELLOW)
        pen.fill(pen.oval(50 + side * 11, 38, 2.4), INK)
        pen.fill(pen.line(4, (50 + side * 5, 35), (50 + side * 18, 29)), INK)


def mouse(pen: Pen) -> None:
    fur = lighter(STONE, 0.3)
    pen.shadow(pen.oval(50, 54, 29, 32), opacity=0.15)
    pen.fill(pen.line(4.5, (50, 76), (50, 86), (56, 91), (66, 91), (73, 86)), PURPLE)
    pen.solid(pen.oval(50, 58, 21, 23), fur)
    pen.solid(pen.blob(*[(50, 8)] * 2, (72, 38), (50, 52), (28, 38)), fur, 2)
    for x in 28, 72:
        pen.solid(pen.oval(x, 39, 12), fur, 2)
        pen.fill(pen.oval(x, 38, 7.5), PURPLE)
    _eyes(pen, 50, 27, 6.5)
    pen.fill(pen.oval(50, 11, 4.5), darker(PURPLE))


def runner(pen: Pen, coins: int = 0) -> None:
    pen.solid(pen.box(14, 34, 28, 84, 6) | pen.box(72, 34, 86, 84, 6), CHARCOAL)
    for y in range(43, 80, 11):
        pen.fill(pen.box(14, y, 86, y + 3), STONE)
    pen.solid(pen.oval(50, 40, 27, 28) | pen.box(23, 38, 77, 86, 12), WHITE)
    pen.fill(pen.box(32, 21, 68, 39, 9), INK)
    pen.fill(pen.oval(42, 30, 3.5, 4.5) | pen.oval(58, 30, 3.5, 4.5), lighter(SKY))
    pen.fill(pen.box(30, 47, 70, 79, 7), STONE)
    for x, y in [(41, 68), (59, 68), (50, 55)][:coins]:
        pen.fill(pen.oval(x, y, 11), INK)
        pen.solid(pen.oval(x, y, 9), GOLD, 3)


def standing_runner(pen: Pen, coins: int = 0) -> None:
    pen.shadow(pen.oval(50, 88, 34, 10))
    pen.solid(pen.box(18, 68, 34, 91, 6) | pen.box(66, 68, 82, 91, 6), CHARCOAL)
    pen.solid(pen.box(23, 32, 77, 84, 17), WHITE)
    pen.fill(pen.box(31, 44, 69, 64, 10), INK)
    pen.fill(pen.oval(42, 54, 3.5, 5) | pen.oval(58, 54, 3.5, 5), lighter(SKY))
    pen.fill(pen.box(42, 70, 58, 74, 2), STONE)
    for y in [30, 21, 12][:coins]:
        pen.fill(pen.oval(50, y, 18, 9), INK)
        pen.solid(pen.oval(50, y, 16, 7), GOLD, 3)


def sentry(pen: Pen) -> None:
    """In the middle of 7×7 tiles, with light on the 3×3 that it watches."""
    pen.place(300, 300)
    watched = pen.box(-96, -296, 196, -4, 16)
    pen.shadow(watched, YELLOW, 0.2)
    pen.shadow(watched & ~pen.box(-92, -292, 192, -8, 12), YELLOW, 0.45)
    pen.shadow(pen.polygon((36, 20), (14, -4), (86, -4), (64, 20)), YELLOW, 0.4)
    pen.solid(pen.star(50, 56, 42, 8, 0.72), CHARCOAL)
    pen.solid(pen.oval(50, 56, 27) | pen.polygon((36, 50), (28, 16), (72, 16), (64, 50)), VERMILION)
    pen.fill(pen.box(27, 12, 73, 21, 4), YELLOW)
    pen.fill(pen.oval(50, 56, 16), WHITE)
    pen.fill(pen.oval(50, 49, 8), INK)
