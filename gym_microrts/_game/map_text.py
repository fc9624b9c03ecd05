"""Reads and writes our text maps. docs/maps.md describes the format."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from urllib.parse import quote, unquote

from gridarena._base.errors import InputError, brief, unknown_name, whole_number
from gym_microrts._game.map import MAX_ID, MAX_SIDE, NEUTRAL, Map, MapUnit
from gym_microrts._game.unit_types import MAX_AMOUNT, STANDARD

_HEADER = "microrts-map"
_VERSION = 1
_FLOOR, _WALL, _PILE = ".", "#", "$"
_LETTERS = {"Base": "B", "Barracks": "K", "Worker": "W", "Light": "L", "Heavy": "H", "Ranged": "R"}
_SYMBOLS = {_PILE: ("Resource", NEUTRAL)} | {
    symbol: (name, owner)
    for name, letter in _LETTERS.items()
    for owner, symbol in enumerate((letter, letter.lower()))
}
_SYMBOL_OF = {unit: symbol for symbol, unit in _SYMBOLS.items()}
_FULL_HP = {unit_type.name: unit_type.hp for unit_type in STANDARD.types}
_LEGEND = ". floor, # wall, $ pile, " + ", ".join(f"{s} {name}" for name, s in _LETTERS.items())
_DEFAULT_STOCK, _DEFAULT_PILE = 5, 20
_KEYWORDS = ("stock", "piles", "unit")
_NUMBER_RANGES = {
    "id": (0, MAX_ID),
    "hp": (1, MAX_AMOUNT),
    "load": (0, MAX_AMOUNT),
    "owner": (NEUTRAL, 1),
}


def symbol(type_name: str, owner: int) -> str:
    """A unit that has no symbol of its own borrows that of its owner's Worker, or of a pile."""
    return _SYMBOL_OF.get((type_name, owner)) or _SYMBOL_OF.get(("Worker", owner), _PILE)


@dataclass
class _Draft:
    stock: tuple[int, int] = (_DEFAULT_STOCK, _DEFAULT_STOCK)
    pile: int = _DEFAULT_PILE
    rows: list[tuple[str, str]] = field(default_factory=list)
    unit_lines: list[tuple[str, list[str]]] = field(default_factory=list)


def parse_map(text: str, source: str) -> Map:
    lines = [
        (f"{source}:{number}", words)
        for number, line in enumerate(re.split(r"\r\n?|\n", text), start=1)
        if (words := line.partition("//")[0].split())
    ]
    _check_header(*(lines[0] if lines else (f"{source}:1", [""])))
    draft = _Draft()
    for place, words in lines[1:]:
        _read_line(draft, place, words)
    if not draft.rows:
        raise InputError(f"{source}: the map has no rows. Draw some with: {_LEGEND}.")
    walls = frozenset(
        (x, y) for y, (_, row) in enumerate(draft.rows) for x, s in enumerate(row) if s == _WALL
    )
    return Map(len(draft.rows[0][1]), len(draft.rows), draft.stock, walls, _units(draft), source)


def format_map(layout: Map) -> str:
    grid = [[_FLOOR] * layout.width for _ in range(layout.height)]
    for x, y in layout.walls:
        grid[y][x] = _WALL
    for unit in layout.units:
        grid[unit.y][unit.x] = symbol(unit.type, unit.owner)
    loads = Counter(unit.load for unit in layout.units if grid[unit.y][unit.x] == _PILE)
    pile = loads.most_common(1)[0][0] if loads else _DEFAULT_PILE
    lines = [f"{_HEADER} {_VERSION}", "stock {} {}".format(*layout.stock), f"piles {pile}", ""]
    lines += [" ".join(row) for row in grid] + [""]
    next_id = 0
    for unit in layout.units:
        plain = _plain_unit(grid[unit.y][unit.x], unit.x, unit.y, pile, "")
        usual = replace(plain, id=next_id, hp=_FULL_HP.get(unit.type, 1))
        extras = [
            f"{key}={quote(str(getattr(unit, key)), safe='')}"
            for key in ("type", *_NUMBER_RANGES)
            if getattr(unit, key) != getattr(usual, key)
        ]
        lines.append(" ".join([f"unit {unit.x},{unit.y}", *extras]))
        next_id = max(next_id, unit.id + 1)
    return "\n".join(lines).rstrip() + "\n"


def _check_header(place: str, words: list[str]) -> None:
    if words[0] != _HEADER or len(words) != 2:
        raise InputError(
            f"{place}: a map begins with the line '{_HEADER} {_VERSION}', or is µRTS XML. "
            f"This one begins with {brief(' '.join(words))}."
        )
    if _number(words[1], f"{place}: the format version", 1, None) > _VERSION:
        raise InputError(f"{place}: this map has format version {words[1]}. Upgrade gridarena.")


def _read_line(draft: _Draft, place: str, words: list[str]) -> None:
    keyword, *values = words
    if keyword == "unit":
        draft.unit_lines.append((place, values))
    elif keyword in _KEYWORDS:
        amounts = [_number(value, f"{place}: {keyword}", 0, MAX_AMOUNT) for value in values]
        if keyword == "piles" and len(amounts) == 1:
            draft.pile = amounts[0]
        elif keyword == "stock" and len(amounts) in (1, 2):
            draft.stock = (amounts[0], amounts[-1])
        else:
            raise InputError(f"{place}: write this like 'piles 20', 'stock 5' or 'stock 5 10'.")
    elif re.fullmatch("[A-Za-z]{3,}", keyword) and not set(keyword) <= set(_SYMBOLS):
        raise unknown_name("keyword", keyword, _KEYWORDS, place=place)
    else:
        _read_row(draft, place, "".join(words))


def _read_row(draft: _Draft, place: str, row: str) -> None:
    whole_number(f"{place}: the width", len(row), 1, MAX_SIDE)
    whole_number(f"{place}: the height", len(draft.rows) + 1, 1, MAX_SIDE)
    for x, character in enumerate(row):
        if character not in _SYMBOLS and character not in (_FLOOR, _WALL):
            raise InputError(
                f"{place}: unknown symbol {character!r} at ({x}, {len(draft.rows)}). "
                f"Use {_LEGEND}; capitals are player 0's and small letters player 1's. "
                "Comments begin with //."
            )
    if draft.rows and len(row) != len(draft.rows[0][1]):
        raise InputError(
            f"{place}: this row has {len(row)} cells, but the first has {len(draft.rows[0][1])}. "
            "Make all rows equally long."
        )
    draft.rows.append((place, row))


def _units(draft: _Draft) -> tuple[MapUnit, ...]:
    """Those with a `unit` line come first, in that order; the others follow in reading order."""
    drawn = {
        (x, y): _plain_unit(character, x, y, draft.pile, place)
        for y, (place, row) in enumerate(draft.rows)
        for x, character in enumerate(row)
        if character in _SYMBOLS
    }
    units = [_detailed_unit(drawn, place, words) for place, words in draft.unit_lines]
    units += drawn.values()
    next_id = 0
    for index, unit in enumerate(units):
        if unit.id < 0:
            units[index] = replace(unit, id=next_id)
        next_id = max(next_id, units[index].id + 1)
    return tuple(units)


def _plain_unit(character: str, x: int, y: int, pile: int, place: str) -> MapUnit:
    """Its ID is −1 until the order of the units is known."""
    name, owner = _SYMBOLS[character]
    return MapUnit(-1, name, owner, x, y, _FULL_HP[name], pile if character == _PILE else 0, place)


def _detailed_unit(drawn: dict[tuple[int, int], MapUnit], place: str, words: list[str]) -> MapUnit:
    """Takes the unit that a line names out of `drawn`."""
    cell = re.fullmatch(r"([0-9]{1,9}) ?, ?([0-9]{1,9})( .*)?", " ".join(words))
    if cell is None:
        raise InputError(f"{place}: write a unit line like 'unit 2,1 hp=4 load=1'.")
    unit = drawn.pop((int(cell[1]), int(cell[2])), None)
    if unit is None:
        raise InputError(
            f"{place}: no unit is drawn at ({cell[1]}, {cell[2]}), or another line names it. "
            "Count x from 0 at the left and y from 0 at the top."
        )
    details = dict(word.partition("=")[::2] for word in re.sub(" ?= ?", "=", cell[3] or "").split())
    name = unquote(details.pop("type", unit.type))
    unit = replace(unit, type=name, hp=_FULL_HP.get(name, 1), place=place)
    subject = f"{place}: {name} at ({unit.x}, {unit.y})"
    for key, value in details.items():
        if key not in _NUMBER_RANGES:
            raise unknown_name("detail", key, [*_NUMBER_RANGES, "type"], place=subject)
        number = _number(value, f"{subject}: {key}", *_NUMBER_RANGES[key])
        unit = replace(unit, **{key: number})  # type: ignore[arg-type]
    return unit


def _number(text: str, what: str, least: int, most: int | None) -> int:
    value = int(text) if re.fullmatch("-?[0-9]{1,18}", text) else text
    return whole_number(what, value, least, most)
