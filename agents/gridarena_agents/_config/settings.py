"""Settings as a dict, which is how recipes, flags, keywords and checkpoints give them."""

import os
from collections.abc import Callable, Mapping
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, get_origin

import griddly_lite
import gym_microrts
from gridarena._base.errors import errors_in, unknown_name
from gridarena._base.files import user_path
from gridarena_agents._config.fields import plain
from gridarena_agents._config.grid import GridConfig
from gridarena_agents._config.levels import SEEDS, embedded_levels, levels_beside, name_of_levels
from gridarena_agents._config.microrts import GROUP_SETTINGS, MicroRTSConfig, TaskConfig
from gridarena_agents._config.parts import MASKS, METHOD, NETWORK, WRAPPER, name_of_part
from gridarena_agents._config.players import name_of_player, player_beside
from gridarena_agents._config.training import TrainConfig
from gym_microrts import competition

Settings: TypeAlias = dict[str, Any]
AnyConfig = TypeVar("AnyConfig", bound=TrainConfig)

CONFIGS = (GridConfig, TaskConfig, MicroRTSConfig)
PLAYER_SETTINGS = ("opponent", "warmup_opponent", "teacher")
PART_SETTINGS = {"network": NETWORK, "method": METHOD, "masks": MASKS, "wrappers": WRAPPER}
_LISTS = {one.name for kind in CONFIGS for one in fields(kind) if get_origin(one.type) is tuple}
_BUDGETS = ("steps", "minutes")


def normalized(settings: Mapping[str, Any]) -> Settings:
    """With underscores in the names, plain values, and a tuple wherever a list is taken."""
    named = {str(key).replace("-", "_"): plain(value) for key, value in settings.items()}
    listed = {
        name: (value,) if name in _LISTS and not isinstance(value, tuple) else value
        for name, value in named.items()
    }
    _change_groups(listed, normalized)
    if listed.get("map") and listed.get("max_steps") == competition.RULES["max_steps"]:
        listed["map"] = tuple(competition.maps(listed["map"]))
    return listed


def from_caller(keywords: Mapping[str, Any]) -> Settings:
    """Flags or keywords. Unlike a file, a caller may give classes and name code to import."""
    settings = normalized(keywords)
    for name, kind in PART_SETTINGS.items():
        _change(settings, name, lambda part: name_of_part(kind, part))  # noqa: B023 (called at once)
    for name in PLAYER_SETTINGS:
        _change(settings, name, name_of_player)
    for name in SEEDS:
        _change(settings, name, name_of_levels)
    _change_groups(settings, from_caller)
    return settings


def overridden(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Settings:
    """One new budget stands in for both old ones, and new options are added to the old.

    A new map, opponent and so on also stands in for those of the groups in the old mix.
    """
    no_budget = dict.fromkeys(_BUDGETS) if any(changes.get(name) for name in _BUDGETS) else {}
    settings = dict(base)
    _change_groups(settings, lambda group: {k: v for k, v in group.items() if k not in changes})
    settings |= {**no_budget, **changes}
    for name in ("options", "env_options"):
        if isinstance(base.get(name), dict) and isinstance(changes.get(name), dict):
            settings[name] = base[name] | changes[name]
    return settings


def config_from(settings: Mapping[str, Any], source: object = "") -> TrainConfig:
    """Their values are not checked yet."""
    values = normalized(settings)
    kind = GridConfig if "game" in values else TaskConfig if "task" in values else MicroRTSConfig
    names = [one.name for one in fields(kind)]
    for name in values:
        if name not in names:
            raise unknown_name("setting", name, names, place=str(source))
    return kind(**_usual_game(values.get("mix")) | values)


def relative_to(folder: Path, settings: Mapping[str, Any]) -> Settings:
    """For the settings of a file in that folder. A built-in name is never taken for a path."""

    def beside(entry: object, is_built_in: Callable[[str], bool] = lambda name: False) -> object:
        if not isinstance(entry, str) or "\n" in entry:
            return entry
        path = folder / user_path(entry)
        return plain(path) if os.path.exists(path) and not is_built_in(entry) else entry  # noqa: PTH110 (never raises)

    moved = normalized(settings)
    for name in ("map", "warmup_map"):
        _change(moved, name, lambda entry: beside(entry, gym_microrts.is_map_name))
    _change(moved, "game", lambda entry: beside(entry, griddly_lite.game_names().__contains__))
    _change(moved, "unit_types", beside)
    for name in (*PLAYER_SETTINGS, "start_from"):
        _change(moved, name, lambda entry: player_beside(folder, entry))
    for name in SEEDS:
        _change(moved, name, lambda entry: levels_beside(folder, entry))
    _change_groups(moved, lambda group: relative_to(folder, group))
    return moved


def embedded(settings: Mapping[str, Any]) -> Settings:
    """With the text of files in place of their paths, so that no edit or move changes a run."""
    whole = {**settings, **embedded_levels(settings)}
    _change_groups(whole, embedded)  # First, for the other settings may be copies of a group's.
    for name in ("map", "warmup_map"):
        _change(whole, name, embedded_map)
    _change(whole, "game", _embedded_game)
    _change(whole, "unit_types", embedded_unit_table)
    return whole


def self_contained(config: AnyConfig) -> AnyConfig:
    return type(config)(**embedded(asdict(config)))


def embedded_map(name: str) -> str:
    is_file = Path(name).suffix or os.path.isfile(user_path(name))  # noqa: PTH113 (never raises)
    is_named = "\n" in name or gym_microrts.is_map_name(name)
    return str(gym_microrts.load_map(name)) if is_file and not is_named else name


def embedded_unit_table(table: int | str) -> int | str:
    return str(gym_microrts.load_unit_table(table)) if isinstance(table, str) else table


def _embedded_game(name: str) -> str:
    is_file = os.path.isfile(user_path(name))  # noqa: PTH113 (never raises)
    return (
        str(griddly_lite.load_game(name))
        if is_file and name not in griddly_lite.game_names()
        else name
    )


def _usual_game(mix: object) -> Settings:
    """Where every group replaces a default, the run is evaluated with the first one's value."""
    groups = [*mix.values()] if isinstance(mix, dict) else []
    return {
        name: groups[0][name]
        for name in GROUP_SETTINGS
        if groups and all(isinstance(group, dict) and name in group for group in groups)
    }


def _change(settings: Settings, name: str, change: Callable[[Any], object]) -> None:
    """A setting's value if it has one, or each entry of a list."""
    if (value := settings.get(name)) is not None:
        settings[name] = tuple(map(change, value)) if isinstance(value, tuple) else change(value)


def _change_groups(settings: Settings, change: Callable[[Settings], Settings]) -> None:
    """The tables of a mix. What is not a table is left for the checks."""
    if isinstance(mix := settings.get("mix"), dict):
        changed = settings["mix"] = dict(mix)
        for name, group in mix.items():
            with errors_in(f"mix.{name}"):
                changed[name] = change(group) if isinstance(group, dict) else group
