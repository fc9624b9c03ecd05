"""Reads the XML maps of µRTS."""

import re

from gridarena._base.errors import InputError
from gym_microrts._game.map import MAX_SIDE, Map, MapUnit
from gym_microrts._game.xml import Element


def map_from_xml(root: Element, name: str) -> Map:
    root.expect("rts.PhysicalGameState")
    width, height = root.integer("width", 1, MAX_SIDE), root.integer("height", 1, MAX_SIDE)
    terrain = _terrain(root.child("terrain"), width, height)
    walls = frozenset((at.start() % width, at.start() // width) for at in re.finditer("1", terrain))
    return Map(width, height, read_stocks(root), walls, read_units(root), name)


def read_units(root: Element) -> tuple[MapUnit, ...]:
    return tuple(_unit(element) for element in root.child("units").children)


def read_stocks(root: Element) -> tuple[int, int]:
    players = root.child("players")
    if [player.integer("ID") for player in players.children] != [0, 1]:
        raise InputError(f"{players.place}: <players> must hold player 0 and then player 1.")
    first, second = (player.integer("resources", 0) for player in players.children)
    return first, second


def _unit(element: Element) -> MapUnit:
    owner, x, y, hp, load = map(element.integer, ("player", "x", "y", "hitpoints", "resources"))
    # The oldest files give the type in the tag: <rts.units.Light>.
    in_tag = re.fullmatch(r"rts\.units\.(?!Unit$)(\w+)", element.tag)
    name = in_tag[1] if in_tag and "type" not in element.attributes else element.string("type")
    return MapUnit(element.integer("ID"), name, owner, x, y, hp, load, element.place)


def _terrain(element: Element, width: int, height: int) -> str:
    cells = width * height
    text = "".join(element.text.split())
    if "A" in text or "B" in text:
        terrain = _expand_runs(text, cells, element.place)
    else:
        terrain = text[:cells]
    if stray := re.search("[^01]", terrain):
        y, x = divmod(stray.start(), width)
        raise InputError(
            f"{element.place}: the terrain has {stray[0]!r} at ({x}, {y}). "
            "Use 0 for floor and 1 for wall."
        )
    if len(terrain) < cells:
        raise InputError(
            f"{element.place}: the terrain has {len(terrain)} cells, but a {width}×{height} map "
            f"needs {cells}. Add the missing cells, or correct the size."
        )
    return terrain


def _expand_runs(text: str, cells: int, place: str) -> str:
    runs = []
    missing = cells
    for run in re.finditer(r"([AB])([0-9]{0,9})|(.)", text):
        if run[3]:
            raise InputError(
                f"{place}: the terrain has {run[3]!r} where a run should begin. "
                "Use A for floor and B for wall, each with an optional length."
            )
        runs.append("01"[run[1] == "B"] * min(missing, int(run[2] or 1)))
        missing -= len(runs[-1])
    terrain = "".join(runs)
    if missing == 1 and terrain:
        # µRTS's writer drops a last run of one cell.
        terrain += "10"[int(terrain[-1])]
    return terrain
