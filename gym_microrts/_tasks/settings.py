"""Resolves a task's options: its own, and those that it passes on to the games."""

from collections.abc import Mapping
from typing import Any

from gridarena._base.errors import InputError, unknown_option
from gym_microrts._sim.options import Options, is_self, listed_opponents, resolve_options


def with_defaults(given: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    for name in given:
        if name not in defaults:
            raise unknown_option(name, defaults, place="This task")
    return {**defaults, **given}


def games_for(num_envs: object, threads: object, **options: Any) -> Options:
    if any(callable(one) or is_self(one) for one in listed_opponents(options.get("opponent"))):
        raise InputError("This task is played against bots. For other opponents use MicroRTS-v0.")
    return resolve_options(num_envs, threads, options)
