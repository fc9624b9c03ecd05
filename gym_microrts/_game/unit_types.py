"""Unit types, and the three standard tables of them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from gridarena._base.errors import InputError

MAX_AMOUNT = 1_000_000
NEUTRAL = -1
# By key in a file: our field, the default, the least and the most.
NUMBER_KEYS = {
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
FLAG_KEYS = {
    "isResource": "is_resource",
    "isStockpile": "is_stockpile",
    "canHarvest": "can_harvest",
    "canMove": "can_move",
    "canAttack": "can_attack",
}
STRATEGY_KEY = "moveConflictResolutionStrategy"


@dataclass(frozen=True)
class UnitType:
    """The cost, strength, speed and abilities of one type of unit."""

    # The fields are in the order of the engine's UnitType.
    name: str
    """Its name, such as `"Worker"`."""
    cost: int = 1
    """The resources that it takes to make one."""
    hp: int = 1
    """The hit points of a new unit."""
    min_damage: int = 1
    """The least damage of an attack."""
    max_damage: int = 1
    """The most damage of an attack. The damage is random if this is above `min_damage`."""
    attack_range: int = 1
    """How far it can attack, as a straight-line distance in cells."""
    produce_time: int = 10
    """The ticks that it takes to make one."""
    move_time: int = 10
    """The ticks that a move takes, and a return of resources too."""
    attack_time: int = 10
    """The ticks that an attack takes."""
    harvest_time: int = 10
    """The ticks that a harvest takes."""
    harvest_amount: int = 1
    """The resources that one harvest picks up."""
    sight_radius: int = 0
    """How far it sees under fog, as a straight-line distance in cells."""
    is_resource: bool = False
    """Whether it is a pile that can be harvested."""
    is_stockpile: bool = False
    """Whether resources can be returned to it."""
    can_harvest: bool = False
    """Whether it can harvest and return resources."""
    can_move: bool = False
    """Whether it can move."""
    can_attack: bool = False
    """Whether it can attack."""
    produces: tuple[str, ...] = ()
    """The names of the types that it can make."""


@dataclass(frozen=True)
class UnitTable:
    """The unit types of a game. Get one from `load_unit_table`.

    `str(table)` gives it as JSON text, which the option `unit_types` takes too.
    """

    types: tuple[UnitType, ...]
    """The types, in the order of their IDs."""
    conflict_strategy: int = 1
    """What happens when two orders clash; see the option `conflict_strategy`."""

    def __str__(self) -> str:
        return json.dumps(table_to_json(self))

    @property
    def names(self) -> list[str]:
        """The types' names, in the order of their IDs."""
        return [unit_type.name for unit_type in self.types]

    @cached_property
    def by_name(self) -> dict[str, UnitType]:
        """Each type, by its name."""
        return {unit_type.name: unit_type for unit_type in self.types}

    @property
    def attack_window(self) -> int:
        """The side of the square of cells that a grid action can name as a target."""
        return 2 * max(3, *(unit_type.attack_range for unit_type in self.types)) + 1

    def require(self, names: Sequence[str], user: str) -> None:
        """Raise an error that names `user` if one of these types is missing.

        :meta private:
        """
        missing = [name for name in names if name not in self.names]
        if missing:
            raise InputError(
                f"{user} needs a unit type named {missing[0]!r}, and the unit table has only "
                f"{', '.join(self.names)}. Add it to the table."
            )


def table_to_json(table: UnitTable) -> dict[str, Any]:
    """In the form of a table file."""
    rows = [
        {
            "ID": index,
            "name": row.name,
            **{key: getattr(row, name) for key, (name, *_) in NUMBER_KEYS.items()},
            "returnTime": 10,
            **{key: getattr(row, name) for key, name in FLAG_KEYS.items()},
            "produces": list(row.produces),
            "producedBy": [maker.name for maker in table.types if row.name in maker.produces],
        }
        for index, row in enumerate(table.types)
    ]
    return {STRATEGY_KEY: table.conflict_strategy, "unitTypes": rows}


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


def standard_table(version: int) -> UnitTable:
    changes = _CHANGES[version]
    return UnitTable(tuple(replace(row, **changes.get(row.name, {})) for row in _VERSION_1))
