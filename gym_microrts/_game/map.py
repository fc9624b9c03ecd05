"""A map: the first position of a game, checked when it is made."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import partial
from operator import index
from urllib.parse import quote

from gridarena._base.errors import InputError, brief, unknown_name, whole_number
from gym_microrts._game.map_symbols import (
    DEFAULT_PILE,
    FLOOR,
    FULL_HP,
    HEADER,
    PILE,
    SYMBOLS,
    VERSION,
    WALL,
    symbol,
)
from gym_microrts._game.unit_types import MAX_AMOUNT, NEUTRAL, UnitTable

MAX_SIDE = 512
MAX_ID = 1_000_000_000


@dataclass(frozen=True)
class MapUnit:
    """A unit as a map places it. Its fields mean the same as those of `UnitState`."""

    id: int
    type: str
    owner: int
    x: int
    y: int
    hp: int
    load: int
    place: str = field(default="", compare=False, repr=False)

    def __str__(self) -> str:
        return f"{self.type} {self.id} at ({self.x}, {self.y})"


@dataclass(frozen=True)
class Map:
    """The starting position of a game. Get one from `load_map` or `generate_map`.

    `str(map)` gives its text form, which you can edit and load again.
    """

    width: int
    """The number of columns."""
    height: int
    """The number of rows."""
    stock: tuple[int, int]
    """The resources that players 0 and 1 start with."""
    walls: frozenset[tuple[int, int]] = field(repr=False)
    """The `(x, y)` of every wall."""
    units: tuple[MapUnit, ...] = field(repr=False)
    """The units and piles. Each has `id`, `type`, `owner`, `x`, `y`, `hp` and `load`, as a
    `UnitState` does."""
    name: str = field(default="map", compare=False)
    """Its name or path, for messages. Two maps can be equal with different names."""

    def __post_init__(self) -> None:
        if not isinstance(self.stock, tuple | list) or len(self.stock) != 2:
            raise InputError(f"{self.name}: stock must be two numbers, not {brief(self.stock)}.")
        # Stored as plain integers, which NumPy's are not.
        store = partial(object.__setattr__, self)
        store("width", whole_number(f"{self.name}: the width", self.width, 1, MAX_SIDE))
        store("height", whole_number(f"{self.name}: the height", self.height, 1, MAX_SIDE))
        a_stock = f"{self.name}: a player's stock"
        store("stock", tuple(whole_number(a_stock, one, 0, MAX_AMOUNT) for one in self.stock))
        try:
            store("walls", frozenset((index(x), index(y)) for x, y in self.walls))
            store("units", tuple(map(_with_plain_numbers, self.units)))
        except (AttributeError, TypeError, ValueError):
            raise InputError(
                f"{self.name}: walls must be pairs of whole numbers, and units those of a map."
            ) from None
        for x, y in self.walls:
            if not (0 <= x < self.width and 0 <= y < self.height):
                raise InputError(f"{self.name}: the wall at ({x}, {y}) is off the map. Remove it.")
        by_id: dict[int, MapUnit] = {}
        by_cell: dict[tuple[int, int], MapUnit] = {}
        for unit in self.units:
            self._check_unit(unit, by_id.get(unit.id), by_cell.get((unit.x, unit.y)))
            by_id[unit.id] = by_cell[unit.x, unit.y] = unit

    def __str__(self) -> str:
        return _format_map(self)

    def _check_unit(self, unit: MapUnit, namesake: MapUnit | None, rival: MapUnit | None) -> None:
        subject = f"{unit.place or self.name}: {unit}"
        whole_number(f"{subject}: the ID", unit.id, 0, MAX_ID)
        whole_number(f"{subject}: the player", unit.owner, NEUTRAL, 1)
        whole_number(f"{subject}: the hit points", unit.hp, 1, MAX_AMOUNT)
        whole_number(f"{subject}: the resources", unit.load, 0, MAX_AMOUNT)
        if not (0 <= unit.x < self.width and 0 <= unit.y < self.height):
            raise InputError(f"{subject} is off the {self.width}×{self.height} map. Move it.")
        if (unit.x, unit.y) in self.walls:
            raise InputError(f"{subject} stands on a wall. Move it, or remove the wall.")
        if rival is not None:
            raise InputError(f"{subject} is on the same cell as {rival}. Move one of them.")
        if namesake is not None:
            raise InputError(f"{subject} has the same ID as {namesake}. Change one of them.")


def plain_unit(character: str, x: int, y: int, pile: int, place: str) -> MapUnit:
    """Its ID is −1 until the order of the units is known."""
    name, owner = SYMBOLS[character]
    return MapUnit(-1, name, owner, x, y, FULL_HP[name], pile if character == PILE else 0, place)


def _format_map(layout: Map) -> str:
    grid = [[FLOOR] * layout.width for _ in range(layout.height)]
    for x, y in layout.walls:
        grid[y][x] = WALL
    for unit in layout.units:
        grid[unit.y][unit.x] = symbol(unit.type, unit.owner)
    loads = Counter(unit.load for unit in layout.units if grid[unit.y][unit.x] == PILE)
    pile = loads.most_common(1)[0][0] if loads else DEFAULT_PILE
    lines = [f"{HEADER} {VERSION}", "stock {} {}".format(*layout.stock), f"piles {pile}", ""]
    lines += [" ".join(row) for row in grid] + [""]
    next_id = 0
    for unit in layout.units:
        plain = plain_unit(grid[unit.y][unit.x], unit.x, unit.y, pile, "")
        usual = replace(plain, id=next_id, hp=FULL_HP.get(unit.type, 1))
        extras = [
            f"{key}={quote(str(getattr(unit, key)), safe='')}"
            for key in ("type", "id", "hp", "load", "owner")
            if getattr(unit, key) != getattr(usual, key)
        ]
        lines.append(" ".join([f"unit {unit.x},{unit.y}", *extras]))
        next_id = max(next_id, unit.id + 1)
    return "\n".join(lines).rstrip() + "\n"


def _with_plain_numbers(unit: MapUnit) -> MapUnit:
    owner, x, y, hp, load = map(index, (unit.owner, unit.x, unit.y, unit.hp, unit.load))
    return MapUnit(index(unit.id), unit.type, owner, x, y, hp, load, unit.place)


def check_types(layout: Map, table: UnitTable) -> None:
    names = table.names
    for unit in layout.units:
        if unit.type not in names:
            place = f"{unit.place or layout.name}: unit {unit.id} at ({unit.x}, {unit.y})"
            raise unknown_name("unit type", unit.type, names, place=place)


@dataclass(frozen=True)
class GeneratedMaps:
    """Stands for a new map from the engine's generator in every episode."""

    width: int
    height: int
    varied: bool = False

    def __post_init__(self) -> None:
        whole_number("The width of a generated map", self.width, 6, MAX_SIDE)
        whole_number("The height of a generated map", self.height, 6, MAX_SIDE)

    @property
    def name(self) -> str:
        return f"{'varied' if self.varied else 'random'}{self.width}x{self.height}"

    @property
    def type_names(self) -> tuple[str, ...]:
        """The unit types that the generator takes."""
        return "Resource", "Base", "Worker", *["Barracks"] * self.varied
