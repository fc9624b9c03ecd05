"""Finds the environment that an id names, importing its engine if that has not happened yet."""

import importlib
from typing import Any

import gymnasium as gym
from gymnasium.envs.registration import EnvSpec, load_env_creator

from gridarena._errors import InputError, unknown_name

_ENGINE_OF_PREFIX = {"MicroRTS": "gym_microrts", "GridGame": "griddly_lite"}


def vector_class(env_id: str, options: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The id's vector environment class, and the options laid over those registered with it."""
    spec = _spec(str(env_id))
    entry_point = spec.vector_entry_point
    env_class = load_env_creator(entry_point) if isinstance(entry_point, str) else entry_point
    if not hasattr(env_class, "multiplayer_batch"):
        raise InputError(f"{env_id} is not one of gridarena's batched environments.")
    return env_class, spec.kwargs | options


def _spec(env_id: str) -> EnvSpec:
    module, _, name = env_id.rpartition(":")
    if module:
        importlib.import_module(module)
    engines = [engine for prefix, engine in _ENGINE_OF_PREFIX.items() if name.startswith(prefix)]
    for engine in engines or _ENGINE_OF_PREFIX.values():
        if name not in gym.registry:
            importlib.import_module(engine)
    if name not in gym.registry:
        ours = [known for known in gym.registry if known.startswith(tuple(_ENGINE_OF_PREFIX))]
        raise unknown_name("environment", name, ours)
    return gym.registry[name]
