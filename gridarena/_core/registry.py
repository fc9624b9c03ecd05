"""Finds the engine of an id, a game or a replay, importing it if that has not happened yet."""

import importlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from gridarena._base.errors import InputError, unknown_name
from gridarena._base.installation import overwritten
from gridarena._core.engine import Engine

if TYPE_CHECKING:
    from gymnasium.envs.registration import EnvSpec

CHAMPION = "champion"
"""The name of the agent that gridarena_agents ships."""


class _Home(NamedTuple):
    package: str
    id_prefix: str


# The one place that names the engines. In this order they are asked to claim a file.
_HOMES = {"grid": _Home("griddly_lite", "GridGame"), "microrts": _Home("gym_microrts", "MicroRTS")}
ENGINE_NAMES = tuple(_HOMES)


def engine_named(name: str) -> Engine:
    package = _HOMES[name].package
    if not hasattr(importlib.import_module(package), "__all__"):
        raise overwritten(package)
    engine: Engine = importlib.import_module(f"{package}._engine").ENGINE
    return engine


def engines() -> list[Engine]:
    return [engine_named(name) for name in _HOMES]


def engine_of_id(env_id: str) -> Engine:
    for name, home in _HOMES.items():
        if env_id.rpartition(":")[2].startswith(home.id_prefix):
            return engine_named(name)
    raise InputError(f"{env_id} is not one of gridarena's environments.")


def engine_of_game(name: str) -> Engine:
    """Of a map's or a grid game's name or path."""
    known = game_names()
    if name in known:
        return known[name]
    for engine in engines():
        if engine.claims_game(name):
            return engine
    raise unknown_name("map or game", name, known)


def game_names() -> dict[str, Engine]:
    return {name: engine for engine in engines() for name in engine.game_names()}


def vector_class(env_id: str, options: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The id's vector environment class, and the options laid over those registered with it."""
    from gymnasium.envs.registration import load_env_creator

    spec = _spec(str(env_id))
    entry_point = spec.vector_entry_point
    env_class = load_env_creator(entry_point) if isinstance(entry_point, str) else entry_point
    if not hasattr(env_class, "_batch_of_games"):
        raise InputError(f"{env_id} is not one of gridarena's batched environments.")
    limit = {"max_episode_steps": spec.max_episode_steps} if spec.max_episode_steps else {}
    return env_class, {**limit, **spec.kwargs, **options}


def _spec(env_id: str) -> "EnvSpec":
    from gymnasium import registry

    module, _, name = env_id.rpartition(":")
    if module:
        try:
            importlib.import_module(module)
        except (ModuleNotFoundError, TypeError):
            packages = [home.package for home in _HOMES.values()]
            raise unknown_name("module", module, packages, place=env_id) from None
    likely = [engine for engine, home in _HOMES.items() if name.startswith(home.id_prefix)]
    for engine in likely or _HOMES:
        if name not in registry:
            engine_named(engine)
    if name not in registry:
        prefixes = tuple(home.id_prefix for home in _HOMES.values())
        raise unknown_name(
            "environment", name, [one for one in registry if one.startswith(prefixes)]
        )
    return registry[name]
