"""Reads our text maps. docs/microrts.md describes the format."""

import re
from dataclasses import dataclass, field, replace
from urllib.parse import unquote

from gridarena._base.errors import InputError, brief, unknown_name, whole_number
from gym_microrts._game.map import MAX_ID, MAX_SIDE, Map, MapUnit, plain_unit
from gym_microrts._game.map_symbols import (
    DEFAULT_PILE,
    DEFAULT_STOCK,
    FLOOR,
    FULL_HP,
    HEADER,
    LEGEND,
    SYMBOLS,
    VERSION,
    WALL,
)
from gym_microrts._game.unit_types import MAX_AMOUNT, NEUTRAL

_KEYWORDS = ("stock", "piles", "unit")
_NUMBER_RANGES = {
    "id": (0, MAX_ID),
    "hp": (1, MAX_AMOUNT),
    "load": (0, MAX_AMOUNT),
    "owner": (NEUTRAL, 1),
}


@dataclass
class _Draft:
    stock: tuple[int, int] = (DEFAULT_STOCK, DEFAULT_STOCK)
    pile: int = DEFAULT_PILE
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
        raise InputError(f"{source}: the map has no rows. Draw some with: {LEGEND}.")
    walls = frozenset(
        (x, y) for y, (_, row) in enumerate(draft.rows) for x, s in enumerate(row) if s == WALL
    )
    return Map(len(draft.rows[0][1]), len(draft.rows), draft.stock, walls, _units(draft), source)


def _check_header(place: str, words: list[str]) -> None:
    if words[0] != HEADER or len(words) != 2:
        raise InputError(
            f"{place}: a map begins with the line '{HEADER} {VERSION}', or is µRTS XML. "
            f"This one begins with {brief(' '.join(words))}."
        )
    if _number(words[1], f"{place}: the format version", 1, None) > VERSION:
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
    elif re.fullmatch("[A-Za-z]{3,}", keyword) and not set(keyword) <= set(SYMBOLS):
        raise unknown_name("keyword", keyword, _KEYWORDS, place=place)
    else:
        _read_row(draft, place, "".join(words))


def _read_row(draft: _Draft, place: str, row: str) -> None:
    whole_number(f"{place}: the width", len(row), 1, MAX_SIDE)
    whole_number(f"{place}: the height", len(draft.rows) + 1, 1, MAX_SIDE)
    for x, character in enumerate(row):
        if character not in SYMBOLS and character not in (FLOOR, WALL):
            raise InputError(
                f"{place}: unknown symbol {character!r} at ({x}, {len(draft.rows)}). "
                f"Use {LEGEND}; capitals are player 0's and small letters player 1's. "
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
        (x, y): plain_unit(character, x, y, draft.pile, place)
        for y, (place, row) in enumerate(draft.rows)
        for x, character in enumerate(row)
        if character in SYMBOLS
    }
    units = [_detailed_unit(drawn, place, words) for place, words in draft.unit_lines]
    units += drawn.values()
    next_id = 0
    for index, unit in enumerate(units):
        if unit.id < 0:
            units[index] = replace(unit, id=next_id)
        next_id = max(next_id, units[index].id + 1)
    return tuple(units)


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
    unit = replace(unit, type=name, hp=FULL_HP.get(name, 1), place=place)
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
