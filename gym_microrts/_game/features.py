"""The name, bounds and meaning of every entry of every observation.

The engine's observers write them in this order. The tables in docs/observations.md are made from
these definitions.
"""

from collections.abc import Iterable
from typing import NamedTuple

from gym_microrts._game.position import DIRECTIONS, KINDS
from gym_microrts._game.unit_types import STANDARD, UnitTable

_INT32 = 2**31 - 1


class Feature(NamedTuple):
    name: str
    low: int
    high: int
    meaning: str


class Group(NamedTuple):
    """The same features once for each prefix."""

    title: str
    prefixes: tuple[str, ...]
    features: tuple[Feature, ...]


def flatten(groups: Iterable[Group]) -> list[Feature]:
    return [
        feature._replace(name=prefix + feature.name)
        for group in groups
        for prefix in group.prefixes
        for feature in group.features
    ]


def flag(name: str, meaning: str) -> Feature:
    return Feature(name, 0, 1, meaning)


def flags(stem: str, endings: Iterable[object], meaning: str) -> list[Feature]:
    return [flag(f"{stem}_{str(ending).lower()}", meaning) for ending in endings]


def _offset(stem: str, most: int, meaning: str) -> list[Feature]:
    return [Feature(stem + axis, -most, most, meaning) for axis in ("dx", "dy")]


def once(title: str, *features: Feature) -> Group:
    return Group(title, ("",), features)


def plane_groups(table: UnitTable, fog: bool) -> list[Group]:
    planes = once(
        "Planes",
        *flags("hp", range(5), "hit points, up to 4; 0 on an empty cell"),
        *flags("load", range(5), "resources carried or left in a pile, up to 4"),
        *flags("owner", ("none", "own", "enemy"), "the owner, as the observer sees it"),
        *flags("type", ("none", *table.names), "the unit's type"),
        *flags("action", KINDS, "the action under way; wait if idle or empty"),
        *flags("terrain", ("floor", "wall"), "the terrain; padding is wall"),
    )
    sight = once(
        "With `partial_obs`",
        flag("visible", "the observer sees the cell"),
        flag("visible_to_enemy", "an enemy that the observer sees has the cell in sight"),
    )
    return [planes, sight] if fog else [planes]


def rich_group(table: UnitTable) -> Group:
    aim = "of an attack, the target's offset + 4 (+ range + 1 if a range exceeds 3); otherwise 0"
    return once(
        "After the planes",
        Feature("own_stock", 0, 255, "the observer's stock, on every cell"),
        Feature("enemy_stock", 0, 255, "the opponent's stock, on every cell"),
        Feature("time", 0, 255, "ticks ÷ 16, on every cell"),
        Feature("hp", 0, 255, "hit points"),
        Feature("load", 0, 255, "resources carried or left in a pile"),
        Feature("ticks_left", 0, 255, "ticks until the action under way takes effect"),
        *flags("claimed_by", ("own", "enemy"), "a move or a produce under way ends here"),
        Feature("incoming_damage", 0, 255, "the most damage that attacks under way can deal here"),
        Feature("target_x", 0, table.attack_window, aim),
        Feature("target_y", 0, table.attack_window, aim),
        *flags("direction", DIRECTIONS, "of a move, harvest, return or produce under way"),
        *flags("product", table.names, "the type being produced"),
    )


TABLE_GROUP = once(
    "Columns",
    flag("present", "1 in a unit's row; the rows after the last unit are all 0"),
    Feature("id", 0, _INT32, "the unit's ID; under fog, the observer's own number for it"),
    Feature("type", 0, 31, "the type's ID"),
    Feature("owner", 0, 2, "0 nobody, 1 the observer, 2 the opponent"),
    Feature("x", 0, 511, "the unit's cell"),
    Feature("y", 0, 511, "the unit's cell"),
    Feature("hp", 0, _INT32, "hit points"),
    Feature("load", 0, _INT32, "resources carried or left in a pile"),
    Feature("action", -1, 5, "the kind of the action under way; −1 if idle"),
    Feature("direction", -1, 3, "its direction, or −1"),
    Feature("product", -1, 31, "the type being produced, or −1"),
    Feature("target_x", -1, 511, "the cell under attack, or −1"),
    Feature("target_y", -1, 511, "the cell under attack, or −1"),
    Feature("ticks_left", 0, _INT32, "ticks until the action takes effect"),
    Feature("own_stock", 0, _INT32, "the observer's stock"),
    Feature("enemy_stock", 0, _INT32, "the opponent's stock"),
    Feature("time", 0, _INT32, "the tick"),
)

TYPE_NAMES = [name.lower() for name in STANDARD.names[1:]]
_MOST_COUNTED = dict(zip(TYPE_NAMES, (2, 2, 10, 6, 6, 6), strict=True))
_NEIGHBOUR = (
    Feature("nearness", 0, 15, "16 − the Manhattan distance; all is 0 if there is no such unit"),
    *_offset("", 5, "its offset"),
    *flags("is", TYPE_NAMES, "its type"),
    Feature("hp", 0, 10, "its hit points"),
    flag("moving", "it is moving"),
    flag("attacking", "it is attacking"),
    flag("gathering", "it is harvesting or returning"),
    flag("producing", "it is producing"),
    Feature("ticks_left", 0, 12, "ticks until its action takes effect"),
    *_offset("heading_", 1, "the step that it is taking"),
)
_WINDOW = range(-2, 3)

UNIT_GROUPS = (
    once(
        "The game",
        Feature("time", 0, 125, "ticks ÷ 32"),
        flag("seat", "the observer is player 1"),
        Feature("width", 0, 32, "the map's width ÷ 2"),
        Feature("height", 0, 32, "the map's height ÷ 2"),
        Feature("resources_left", 0, 32, "resources in all piles ÷ 4"),
        Feature("material_balance", -24, 24, "own material less the enemy's"),
    ),
    Group(
        "Each side",
        ("own_", "enemy_"),
        (
            Feature("stock", 0, 32, "the stock"),
            Feature("funds", 0, 10, "the stock less the cost of production under way"),
            Feature("carried", 0, 4, "resources being carried"),
            Feature("material", 0, 32, "material ÷ 2"),
            Feature("base_hp", 0, 10, "the hit points of all Bases"),
            Feature("barracks_ticks", 0, 13, "ticks ÷ 16, rounded up, to its last new Barracks"),
            *(Feature(f"count_{t}", 0, most, "units owned") for t, most in _MOST_COUNTED.items()),
            *(Feature(f"making_{name}", 0, 2, "units in production") for name in TYPE_NAMES),
            Feature("base_alarm", 0, 16, "16 − the distance from a Base to the nearest attacker"),
            Feature("base_siege", 0, 8, "strength of the attackers within 5 cells of a Base"),
            *(
                Feature(f"zone_{zone}", 0, 8, "its strength in each of 4×4 zones, row by row")
                for zone in range(16)
            ),
        ),
    ),
    once(
        "The unit",
        *flags("is", TYPE_NAMES, "its type"),
        Feature("hp", 0, 10, "its hit points"),
        flag("loaded", "it carries resources"),
        Feature("x", 0, 16, "its place, in sixteenths of the map"),
        Feature("y", 0, 16, "its place, in sixteenths of the map"),
        Feature("age_rank", 0, 8, "own units of its type that are older"),
        *flags("age", ("first", "second"), "that number is 0, or 1"),
        Feature("pile_rank", 0, 8, "own units of its type with a shorter walk to a pile"),
        *flags("pile", ("first", "second"), "that number is 0, or 1"),
        Feature("incoming_damage", 0, 4, "the least damage of the attacks under way on its cell"),
    ),
    Group(
        "Landmarks",
        ("pile_", "own_base_", "enemy_base_", "own_barracks_", "enemy_barracks_", "army_"),
        tuple(
            _offset("", 12, "offset to the nearest, or to the army's centre; 0 if there is none")
        ),
    ),
    Group(
        "Routes round walls, piles and buildings",
        ("to_pile_", "to_own_base_", "to_enemy_building_", "to_enemy_"),
        (
            Feature("steps", 0, 32, "steps to the nearest; 32 if there is no route"),
            Feature("nearness", 0, 5, "6 − those steps"),
            *(
                Feature(way, -1, 1, "their change after this step; 0 if blocked")
                for way in DIRECTIONS
            ),
        ),
    ),
    Group(
        "Danger if the unit stays or takes a step",
        tuple(f"{way}_" for way in ("stay", *DIRECTIONS)),
        (
            Feature("threats_before", 0, 2, "enemies in range that can act before it is there"),
            Feature("threats_as", 0, 2, "enemies in range that can act as it gets there"),
            Feature("threats_after", 0, 2, "enemies in range that can act only later"),
            Feature("threats_near", 0, 2, "enemies one cell out of range"),
            flag("lethal", "the first two kinds together can kill it"),
            Feature("targets", 0, 2, "armed enemies that it would have in range"),
        ),
    ),
    Group(
        "The four nearest enemies",
        tuple(f"enemy{rank}_" for rank in range(4)),
        (
            *_NEIGHBOUR,
            flag("in_range", "the unit can attack it"),
            flag("blow_lands", "and it will not have left by then"),
            flag("blow_kills", "one blow is sure to kill it"),
            flag("doomed", "attacks under way on its cell are enough to kill it"),
            flag("aims_here", "it is attacking the unit's cell"),
        ),
    ),
    Group("The three nearest allies", tuple(f"ally{rank}_" for rank in range(3)), _NEIGHBOUR),
    Group(
        "The 5×5 cells round the unit, row by row",
        tuple(f"cell{dx:+}{dy:+}_" for dy in _WINDOW for dx in _WINDOW if dx or dy),
        (
            flag("wall", "a wall, or off the map"),
            flag("pile", "a pile"),
            flag("own", "an own unit"),
            flag("enemy", "an enemy"),
            flag("claimed", "a move or a produce under way ends there"),
        ),
    ),
)
