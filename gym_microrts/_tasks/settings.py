"""Resolves a task's options: its own, and those that it passes on to the games."""

from collections.abc import Mapping
from typing import Any

from gridarena._errors import InputError, unknown_name
from gym_microrts._options import SELF, Options, resolve_options


def with_defaults(given: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    for name in given:
        if name not in defaults:
            raise unknown_name("option", name, defaults)
    return {**defaults, **given}


def games_for(num_envs: object, threads: object, **options: Any) -> Options:
    opponent = options.get("opponent")
    for entry in opponent if isinstance(opponent, list | tuple) else [opponent]:
        if callable(entry) or (isinstance(entry, str) and entry == SELF):
            raise InputError(
                "This task is played against bots. For other opponents use MicroRTS-v0."
            )
    return resolve_options(num_envs, threads, options)
