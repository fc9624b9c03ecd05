"""Finds the engine of an id or a game, importing it if that has not happened yet."""

import importlib
import os
import re
from typing import Any

import gymnasium as gym
from gymnasium.envs.registration import EnvSpec, load_env_creator

from gridarena._base.errors import InputError, unknown_name
from gridarena._base.files import user_path

CHAMPION = "champion"
"""The name of the agent that gridarena_agents ships."""
_MICRORTS, _GRID = "gym_microrts", "griddly_lite"
_ENGINE_OF_PREFIX = {"MicroRTS": _MICRORTS, "GridGame": _GRID}


def vector_class(env_id: str, options: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The id's vector environment class, and the options laid over those registered with it."""
    spec = _spec(str(env_id))
    entry_point = spec.vector_entry_point
    env_class = load_env_creator(entry_point) if isinstance(entry_point, str) else entry_point
    if not hasattr(env_class, "_batch_of_games"):
        raise InputError(f"{env_id} is not one of gridarena's batched environments.")
    return env_class, spec.kwargs | options


def engine_of_id(env_id: str) -> str:
    return _GRID if env_id.startswith("GridGame") else _MICRORTS


def engine_of_game(name: str) -> str:
    """Of a map's or a grid game's name or path. Any file that is not YAML is taken for a map."""
    path, known = user_path(name), game_names()
    if path.suffix.lower() in (".yaml", ".yml"):
        return _GRID
    if name in known:
        return known[name]
    is_file = path.suffix or path.name != name or os.path.exists(path)  # noqa: PTH110 (never raises)
    if is_file or re.fullmatch(r"(random|varied)[0-9]+x[0-9]+", name):
        return _MICRORTS
    raise unknown_name("map or game", name, known)


def game_names() -> dict[str, str]:
    """Each with its engine."""
    grid = importlib.import_module(f"{_GRID}._language.catalogue").game_names()
    maps = importlib.import_module(f"{_MICRORTS}._game.catalogue").map_names()
    return dict.fromkeys(grid, _GRID) | dict.fromkeys(maps, _MICRORTS)


def _spec(env_id: str) -> EnvSpec:
    module, _, name = env_id.rpartition(":")
    if module:
        try:
            importlib.import_module(module)
        except (ModuleNotFoundError, TypeError):
            raise unknown_name("module", module, [_MICRORTS, _GRID], place=env_id) from None
    engines = [engine for prefix, engine in _ENGINE_OF_PREFIX.items() if name.startswith(prefix)]
    for engine in engines or _ENGINE_OF_PREFIX.values():
        if name not in gym.registry:
            importlib.import_module(engine)
    if name not in gym.registry:
        ours = [known for known in gym.registry if known.startswith(tuple(_ENGINE_OF_PREFIX))]
        raise unknown_name("environment", name, ours)
    return gym.registry[name]
