"""Things that must be told apart differ in shape, and use Okabe and Ito's colours."""

Colour = tuple[int, ...]

INK = (30, 32, 48)
WHITE = (246, 247, 250)
SKY = (86, 180, 233)
BLUE = (24, 124, 190)
GREEN = (0, 158, 115)
YELLOW = (250, 222, 80)
GOLD = (244, 180, 40)
VERMILION = (220, 90, 30)
PURPLE = (204, 121, 167)
PLUM = (112, 72, 140)
SKIN = (250, 206, 168)
DARK_SKIN = (186, 128, 90)
WOOD = (206, 148, 84)
BARK = (124, 82, 54)
PAPER = (250, 236, 200)
STEEL = (190, 200, 216)
STONE = (140, 150, 174)
CHARCOAL = (66, 70, 94)
LEAF = (58, 150, 92)


def lighter(colour: Colour, amount: float = 0.25) -> Colour:
    return _mixed(colour, (255, 252, 235), amount)


def darker(colour: Colour, amount: float = 0.25) -> Colour:
    return _mixed(colour, (24, 22, 60), amount)


def _mixed(colour: Colour, other: Colour, amount: float) -> Colour:
    return tuple(round(a + (b - a) * amount) for a, b in zip(colour, other, strict=True))
