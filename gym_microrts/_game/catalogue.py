"""Finds the map that a name, a path or a text stands for."""

import os
import re
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from gridarena._base.errors import InputError, brief, unknown_name
from gridarena._base.files import read_text, user_path
from gym_microrts._game.map import GeneratedMaps, Map, check_types
from gym_microrts._game.map_text import parse_map
from gym_microrts._game.map_xml import map_from_xml
from gym_microrts._game.release import RELEASE
from gym_microrts._game.unit_types import UnitTable
from gym_microrts._game.xml import parse_xml

MapLike: TypeAlias = str | os.PathLike[str] | Map
MapChoice: TypeAlias = Map | GeneratedMaps

_MAX_FILE_BYTES = 64 << 20
_GENERATOR = re.compile("(random|varied)([0-9]{1,9})x([0-9]{1,9})")
# The originals call these two layouts by both names, or by the longer one only.
_ALIASES = {"basesWorkers16x16A": "basesWorkers16x16", "basesWorkers32x32A": "basesWorkers32x32"}


def load_map(map: MapLike) -> Map:
    """Return the map with this name, or read a text or XML map from a path or a string.

    A built-in name wins over a file of the same name; write `./name` for the file.
    """
    if isinstance(map, Map):
        return map
    if not isinstance(map, str | os.PathLike):
        raise InputError(f"A map is a name, a path or the text of a map, not {brief(map)}.")
    if isinstance(map, str):
        if "\n" in map or map.lstrip().startswith("<"):
            return parse_any_map(map.removeprefix("\ufeff"), "<map text>")
        if _ALIASES.get(map, map) in _bundled_paths():
            return _bundled_map(_ALIASES.get(map, map))
        if map in _installed_paths():
            return load_map(_installed_paths()[map])
        if _GENERATOR.fullmatch(map):
            raise InputError(f"{map} stands for many maps. To get one of them, use generate_map.")
        if re.fullmatch(r"[^./\\]*|\(\d\)\w+\.sc[mx][A-Z]", map) and not os.path.isfile(map):  # noqa: PTH113 (never raises)
            raise _unknown_map(map)
    path = user_path(map)
    # A file's map must not go by a built-in one's name.
    name = f"./{path}" if is_map_name(str(path)) else str(path)
    return parse_any_map(read_text(path, _MAX_FILE_BYTES), name)


def parse_any_map(text: str, source: str) -> Map:
    if text.lstrip().startswith("<"):
        return map_from_xml(parse_xml(text, source), source)
    return parse_map(text, source)


def resolve_maps(maps: Any, table: UnitTable) -> tuple[MapChoice, ...]:
    """The `map` option: one map or a list of them, where "random16x16" names the generator."""
    entries = maps if isinstance(maps, list | tuple) else [maps]
    if not entries:
        raise InputError("The list of maps is empty. Give at least one map.")
    return tuple(_resolve(entry, table) for entry in entries)


def load_original_path(path: str | os.PathLike[str]) -> Map:
    """A path as Gym-µRTS's scripts write it, such as "maps/16x16/basesWorkers16x16.xml"."""
    if not isinstance(path, str | os.PathLike) or os.path.isfile(path):  # noqa: PTH113 (never raises)
        return load_map(path)
    given = Path(path)
    in_maps = given.parts[:1] == ("maps",) or given.is_relative_to(maps_root() / "maps")
    return load_map(given.stem if in_maps and given.suffix == ".xml" else path)


def maps_root() -> Path:
    """A folder that holds `maps/`: the release's if it is installed, otherwise ours."""
    return RELEASE.folder if RELEASE.is_installed else _bundled_folder().parent


def map_names() -> list[str]:
    """Return the names of the bundled and installed maps.

    `"random16x16"` and `"varied16x16"` stand for the generators, which take other sizes too.
    """
    names = [*_bundled_paths(), *_ALIASES, "random16x16", "varied16x16", *_installed_paths()]
    return list(dict.fromkeys(names))


def is_map_name(name: str) -> bool:
    """Return whether this names a built-in map, or a generator at any size, rather than a file."""
    return name in map_names() or _GENERATOR.fullmatch(name) is not None


def catalogue() -> list[dict[str, object]]:
    layouts = {name: load_map(name) for name in [*_bundled_paths(), *_installed_paths()]}
    return [
        {"map": name, "width": it.width, "height": it.height, "walls": len(it.walls)}
        for name, it in sorted(layouts.items(), key=lambda item: item[1].width * item[1].height)
    ]


def _resolve(entry: MapLike, table: UnitTable) -> MapChoice:
    if isinstance(entry, str) and (parts := _GENERATOR.fullmatch(entry)):
        maps = GeneratedMaps(int(parts[2]), int(parts[3]), varied=parts[1] == "varied")
        table.require(maps.type_names, "The map generator")
        return maps
    layout = load_map(entry)
    check_types(layout, table)
    return layout


def _unknown_map(name: str) -> InputError:
    error = unknown_name("map", name, map_names())
    if RELEASE.is_installed:
        return error
    return InputError(f"{error} If it is one of the original maps, it {RELEASE.how_to_install}")


def _installed_paths() -> dict[str, Path]:
    return _maps_in(RELEASE.folder) if RELEASE.is_installed else {}


@cache
def _maps_in(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.rglob("*.xml"))}


@cache
def _bundled_paths() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_bundled_folder().glob("*.map"))}


def _bundled_folder() -> Path:
    in_wheel = Path(__file__).parent.with_name("maps")
    return in_wheel if in_wheel.is_dir() else in_wheel.parent.with_name("maps")


@cache
def _bundled_map(name: str) -> Map:
    return parse_map(read_text(_bundled_paths()[name], _MAX_FILE_BYTES), name)
