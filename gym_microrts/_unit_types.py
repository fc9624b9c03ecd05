"""Unit tables: the three standard ones, and those in JSON or XML files."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from gridarena._errors import InputError, brief, flag, unknown_name, whole_number
from gridarena._files import parse_json, read_text, user_path
from gym_microrts._xml import Element, parse_xml

MAX_AMOUNT = 1_000_000
_MAX_TYPES = 32
_MAX_FILE_BYTES = 1 << 20


@dataclass(frozen=True)
class UnitType:
    """The fields are in the order of the engine's `UnitType`."""

    name: str
    cost: int = 1
    hp: int = 1
    min_damage: int = 1
    max_damage: int = 1
    attack_range: int = 1
    produce_time: int = 10
    move_time: int = 10
    attack_time: int = 10
    harvest_time: int = 10
    harvest_amount: int = 1
    sight_radius: int = 0
    is_resource: bool = False
    is_stockpile: bool = False
    can_harvest: bool = False
    can_move: bool = False
    can_attack: bool = False
    produces: tuple[str, ...] = ()


@dataclass(frozen=True)
class UnitTable:
    types: tuple[UnitType, ...]
    conflict_strategy: int = 1

    @property
    def names(self) -> list[str]:
        return [unit_type.name for unit_type in self.types]

    @cached_property
    def by_name(self) -> dict[str, UnitType]:
        return {unit_type.name: unit_type for unit_type in self.types}

    @property
    def attack_window(self) -> int:
        """The side of the square of cells that a grid action can name as a target."""
        return 2 * max(3, *(unit_type.attack_range for unit_type in self.types)) + 1

    def require(self, names: Sequence[str], user: str) -> None:
        missing = [name for name in names if name not in self.names]
        if missing:
            raise InputError(
                f"{user} needs a unit type named {missing[0]!r}, and the unit table has only "
                f"{', '.join(self.names)}. Add it to the table."
            )


def _fighter(name: str, damage: int, **others: Any) -> UnitType:
    armed = UnitType(name, attack_time=5, can_move=True, can_attack=True, **others)
    return replace(armed, min_damage=damage, max_damage=damage)


_VERSION_1 = (
    UnitType("Resource", is_resource=True),
    UnitType(
        "Base", 10, 10, produce_time=250, sight_radius=5, is_stockpile=True, produces=("Worker",)
    ),
    UnitType(
        "Barracks", 5, 4, produce_time=200, sight_radius=3, produces=("Light", "Heavy", "Ranged")
    ),
    _fighter(
        "Worker",
        damage=1,
        produce_time=50,
        harvest_time=20,
        sight_radius=3,
        can_harvest=True,
        produces=("Base", "Barracks"),
    ),
    _fighter("Light", damage=2, cost=2, hp=4, produce_time=80, move_time=8, sight_radius=2),
    _fighter("Heavy", damage=4, cost=2, hp=4, produce_time=120, move_time=12, sight_radius=2),
    _fighter("Ranged", damage=1, cost=2, attack_range=3, produce_time=100, sight_radius=3),
)
_TOUGH_HEAVY = {"cost": 3, "hp": 8, "move_time": 10}
_CHANGES: dict[int, dict[str, dict[str, Any]]] = {
    1: {},
    2: {"Base": {"produce_time": 200}, "Barracks": {"produce_time": 100}, "Heavy": _TOUGH_HEAVY},
    3: {
        "Base": {"produce_time": 10},
        "Barracks": {"produce_time": 100},
        "Worker": {"min_damage": 0, "max_damage": 2},
        "Light": {"min_damage": 1, "max_damage": 3},
        "Heavy": {**_TOUGH_HEAVY, "min_damage": 0, "max_damage": 6},
        "Ranged": {"min_damage": 1, "max_damage": 2},
    },
}
STANDARD = UnitTable(_VERSION_1)

# By key in a file: our field, the default, the least and the most.
_NUMBERS = {
    "cost": ("cost", 1, 0, MAX_AMOUNT),
    "hp": ("hp", 1, 1, MAX_AMOUNT),
    "minDamage": ("min_damage", 1, 0, MAX_AMOUNT),
    "maxDamage": ("max_damage", 1, 0, MAX_AMOUNT),
    "attackRange": ("attack_range", 1, 0, 31),
    "produceTime": ("produce_time", 10, 0, MAX_AMOUNT),
    "moveTime": ("move_time", 10, 0, MAX_AMOUNT),
    "attackTime": ("attack_time", 10, 0, MAX_AMOUNT),
    "harvestTime": ("harvest_time", 10, 0, MAX_AMOUNT),
    "harvestAmount": ("harvest_amount", 10, 0, MAX_AMOUNT),
    "sightRadius": ("sight_radius", 10, 0, 1024),
}
_FLAGS = {
    "isResource": "is_resource",
    "isStockpile": "is_stockpile",
    "canHarvest": "can_harvest",
    "canMove": "can_move",
    "canAttack": "can_attack",
}
# No rule reads returnTime or producedBy.
_KEYS = ["ID", "name", *_NUMBERS, *_FLAGS, "produces", "returnTime", "producedBy"]
_STRATEGY = "moveConflictResolutionStrategy"


def load_unit_table(source: object, conflict_strategy: object = None) -> UnitTable:
    """A standard table by its version, or the one in a file. The strategy defaults to its own."""
    if isinstance(source, str | os.PathLike):
        path = user_path(source)
        text = read_text(path, _MAX_FILE_BYTES)
        if text.lstrip().startswith("<"):
            table = table_from_xml(parse_xml(text, str(path)))
        else:
            table = table_from_json(parse_json(text, path), str(path))
    else:
        changes = _CHANGES[whole_number("unit_types, unless it is a path,", source, 1, 3)]
        table = UnitTable(tuple(replace(row, **changes.get(row.name, {})) for row in _VERSION_1))
    if conflict_strategy is None:
        return table
    strategy = whole_number("conflict_strategy", conflict_strategy, 1, 3)
    return replace(table, conflict_strategy=strategy)


def table_to_json(table: UnitTable) -> dict[str, Any]:
    """In the form of a table file."""
    rows = [
        {
            "ID": index,
            "name": row.name,
            **{key: getattr(row, name) for key, (name, *_) in _NUMBERS.items()},
            "returnTime": 10,
            **{key: getattr(row, name) for key, name in _FLAGS.items()},
            "produces": list(row.produces),
            "producedBy": [maker.name for maker in table.types if row.name in maker.produces],
        }
        for index, row in enumerate(table.types)
    ]
    return {_STRATEGY: table.conflict_strategy, "unitTypes": rows}


def table_from_xml(root: Element) -> UnitTable:
    rows = []
    for element in root.expect("rts.units.UnitTypeTable").children:
        row: dict[str, object] = {"name": element.string("name"), "ID": element.integer("ID")}
        row |= {key: element.integer(key) for key in _NUMBERS}
        for key in _FLAGS:
            row[key] = {"true": True, "false": False}.get(element.string(key), element.string(key))
        row["produces"] = [one.string("type") for one in element.children if one.tag == "produces"]
        rows.append((element.place, row))
    strategy = root.integer(_STRATEGY) if _STRATEGY in root.attributes else 1
    return _checked_table(rows, strategy, root.place)


def table_from_json(document: object, source: str) -> UnitTable:
    if not isinstance(document, dict) or not isinstance(document.get("unitTypes"), list):
        raise InputError(f'{source}: a unit table is a JSON object with a list "unitTypes".')
    rows = [(f"{source}: unitTypes[{i}]", row) for i, row in enumerate(document["unitTypes"])]
    return _checked_table(rows, document.get(_STRATEGY, 1), source)


def _checked_table(rows: Sequence[tuple[str, object]], strategy: object, place: str) -> UnitTable:
    whole_number(f"{place}: the number of unit types", len(rows), 1, _MAX_TYPES)
    types = tuple(_checked_type(row, index, at) for index, (at, row) in enumerate(rows))
    names = [unit_type.name for unit_type in types]
    for index, ((at, _), unit_type) in enumerate(zip(rows, types, strict=True)):
        if unit_type.name in names[:index]:
            raise InputError(f"{at}: a second type is named {unit_type.name!r}. Rename one.")
        for product in unit_type.produces:
            if product not in names:
                raise unknown_name("unit type", product, names, place=f"{at}: produces")
    # µRTS plays any strategy that it does not know as the first.
    number = whole_number(f"{place}: {_STRATEGY}", strategy, -(2**31), 2**31 - 1)
    return UnitTable(types, number if number in (2, 3) else 1)


def _checked_type(row: object, index: int, place: str) -> UnitType:
    if not isinstance(row, Mapping) or not isinstance(row.get("name"), str):
        raise InputError(f'{place}: a unit type is an object with a "name", not {brief(row)}.')
    place = f"{place} ({row['name']})"
    for key in row:
        if key not in _KEYS:
            raise unknown_name("key", key, _KEYS, place=place)
    # Spreadsheets and some JSON writers give 6 as 6.0.
    row = {k: int(v) if isinstance(v, float) and v.is_integer() else v for k, v in row.items()}
    if row.get("ID", index) != index:
        raise InputError(f"{place}: the ID must be the type's position, {index}.")
    fields: dict[str, Any] = {
        name: whole_number(f"{place}: {key}", row.get(key, default), least, most)
        for key, (name, default, least, most) in _NUMBERS.items()
    }
    fields |= {name: flag(f"{place}: {key}", row.get(key, False)) for key, name in _FLAGS.items()}
    if fields["min_damage"] > fields["max_damage"]:
        raise InputError(f"{place}: minDamage is above maxDamage. Lower it.")
    produces = row.get("produces", [])
    if not isinstance(produces, list):
        raise InputError(f"{place}: produces must be a list of names, not {brief(produces)}.")
    return UnitType(str(row["name"]), produces=tuple(produces), **fields)
