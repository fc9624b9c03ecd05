"""Unit tables by version, and in JSON or XML files."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from gridarena._base.errors import InputError, brief, flag, unknown_name, whole_number
from gridarena._base.files import parse_json, read_text, user_path
from gym_microrts._game.unit_types import (
    FLAG_KEYS,
    NUMBER_KEYS,
    STRATEGY_KEY,
    UnitTable,
    UnitType,
    standard_table,
)
from gym_microrts._game.xml import Element, parse_xml

UnitTableLike: TypeAlias = int | str | os.PathLike[str] | UnitTable

_MAX_TYPES = 32
_MAX_FILE_BYTES = 1 << 20
# No rule reads returnTime or producedBy.
_KEYS = ["ID", "name", *NUMBER_KEYS, *FLAG_KEYS, "produces", "returnTime", "producedBy"]


def load_unit_table(source: UnitTableLike, conflict_strategy: int | None = None) -> UnitTable:
    """Return standard unit table 1, 2 or 3, or read a JSON or XML table from a path or a string.

    `conflict_strategy`, if given, replaces the table's own.
    """
    if isinstance(source, UnitTable):
        table = _parse_table(str(source), "<unit table>")
    elif isinstance(source, str) and source.lstrip("\ufeff \t\r\n").startswith(("{", "<")):
        table = _parse_table(source.removeprefix("\ufeff"), "<unit table text>")
    elif isinstance(source, str | os.PathLike):
        path = user_path(source)
        table = _parse_table(read_text(path, _MAX_FILE_BYTES), str(path))
    else:
        table = standard_table(whole_number("unit_types, unless it is a path,", source, 1, 3))
    if conflict_strategy is None:
        return table
    strategy = whole_number("conflict_strategy", conflict_strategy, 1, 3)
    return replace(table, conflict_strategy=strategy)


def table_from_xml(root: Element) -> UnitTable:
    rows = []
    for element in root.expect("rts.units.UnitTypeTable").children:
        row: dict[str, object] = {"name": element.string("name"), "ID": element.integer("ID")}
        row |= {key: element.integer(key) for key in NUMBER_KEYS}
        for key in FLAG_KEYS:
            row[key] = {"true": True, "false": False}.get(element.string(key), element.string(key))
        row["produces"] = [one.string("type") for one in element.children if one.tag == "produces"]
        rows.append((element.place, row))
    strategy = root.integer(STRATEGY_KEY) if STRATEGY_KEY in root.attributes else 1
    return _checked_table(rows, strategy, root.place)


def table_from_json(document: object, source: str) -> UnitTable:
    if not isinstance(document, dict) or not isinstance(document.get("unitTypes"), list):
        raise InputError(f'{source}: a unit table is a JSON object with a list "unitTypes".')
    rows = [(f"{source}: unitTypes[{i}]", row) for i, row in enumerate(document["unitTypes"])]
    return _checked_table(rows, document.get(STRATEGY_KEY, 1), source)


def _parse_table(text: str, source: str) -> UnitTable:
    if text.lstrip().startswith("<"):
        return table_from_xml(parse_xml(text, source))
    return table_from_json(parse_json(text, source), source)


def _checked_table(rows: Sequence[tuple[str, object]], strategy: object, place: str) -> UnitTable:
    whole_number(f"{place}: the number of unit types", len(rows), 1, _MAX_TYPES)
    listed = [(at, *_checked_type(row, i, len(rows), at)) for i, (at, row) in enumerate(rows)]
    names = [unit_type.name for _, _, unit_type in listed]
    by_id: dict[int, UnitType] = {}
    for index, (at, type_id, unit_type) in enumerate(listed):
        if type_id in by_id:
            raise InputError(
                f"{at} ({unit_type.name}): {by_id[type_id].name} has the ID {type_id} too. "
                f"Give each type its own, from 0 to {len(rows) - 1}."
            )
        by_id[type_id] = unit_type
        if unit_type.name in names[:index]:
            raise InputError(f"{at}: a second type is named {unit_type.name!r}. Rename one.")
        for product in unit_type.produces:
            if product not in names:
                raise unknown_name("unit type", product, names, place=f"{at}: produces")
    # µRTS plays any strategy that it does not know as the first.
    number = whole_number(f"{place}: {STRATEGY_KEY}", strategy, -(2**31), 2**31 - 1)
    types = tuple(by_id[type_id] for type_id in range(len(rows)))
    return UnitTable(types, number if number in (2, 3) else 1)


def _checked_type(row: object, index: int, count: int, place: str) -> tuple[int, UnitType]:
    """The type and its ID, which defaults to its place in the list."""
    if not isinstance(row, Mapping) or not isinstance(row.get("name"), str):
        raise InputError(f'{place}: a unit type is an object with a "name", not {brief(row)}.')
    if not row["name"].isprintable():
        raise InputError(f"{place}: the name {brief(row['name'])} is not printable. Change it.")
    place = f"{place} ({row['name']})"
    for key in row:
        if key not in _KEYS:
            raise unknown_name("key", key, _KEYS, place=place)
    # Spreadsheets and some JSON writers give 6 as 6.0.
    row = {k: int(v) if isinstance(v, float) and v.is_integer() else v for k, v in row.items()}
    type_id = whole_number(f"{place}: the ID", row.get("ID", index), 0, count - 1)
    fields: dict[str, Any] = {
        name: whole_number(f"{place}: {key}", row.get(key, default), least, most)
        for key, (name, default, least, most) in NUMBER_KEYS.items()
    }
    fields |= {
        name: flag(f"{place}: {key}", row.get(key, False)) for key, name in FLAG_KEYS.items()
    }
    if fields["min_damage"] > fields["max_damage"]:
        raise InputError(f"{place}: minDamage is above maxDamage. Lower it.")
    produces = row.get("produces", [])
    if not isinstance(produces, list):
        raise InputError(f"{place}: produces must be a list of names, not {brief(produces)}.")
    return type_id, UnitType(str(row["name"]), produces=tuple(produces), **fields)
