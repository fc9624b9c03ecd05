"""Checks each setting against its field, whose type says what it takes."""

import json
import numbers
import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import NoneType
from typing import Annotated, Any, TypeAlias, get_args, get_origin

import numpy as np
from tyro.constructors import PrimitiveConstructorSpec

import griddly_lite
import gym_microrts
from gridarena._base.annotations import kinds_in, words_in
from gridarena._base.errors import (
    InputError,
    brief,
    flag,
    real_number,
    unknown_name,
    whole_number,
)


@dataclass(frozen=True)
class Range:
    least: float
    most: float | None = None


def _parse_options(words: list[str]) -> dict[str, Any]:
    options = {}
    for word in words:
        name, equals, text = word.partition("=")
        if not equals:
            raise ValueError(f"write NAME=VALUE, not {word!r}")
        try:
            # Python's spelling of True would otherwise be text, and so would False.
            toml = text.lower() if text in ("True", "False") else text
            options[name.replace("-", "_")] = tomllib.loads(f"value = {toml}")["value"]
        except tomllib.TOMLDecodeError:
            options[name.replace("-", "_")] = text
    return options


Count: TypeAlias = Annotated[int, Range(1, 10**18)]
Share: TypeAlias = Annotated[float, Range(0, 1)]
Weight: TypeAlias = Annotated[float, Range(0)]
Positive: TypeAlias = Annotated[float, Range(1e-6)]
Options: TypeAlias = Annotated[
    dict[str, Any],
    PrimitiveConstructorSpec(
        nargs="*",
        metavar="NAME=VALUE ...",
        instance_from_str=_parse_options,
        is_instance=lambda value: isinstance(value, dict),
        str_from_instance=lambda value: [f"{key}={json.dumps(one)}" for key, one in value.items()],
    ),
]


@cache
def field_types(kind: type) -> dict[str, Any]:
    """As first declared: a subclass that changes a default keeps the bounds."""
    types: dict[str, Any] = {}
    for base in kind.__mro__:
        types |= vars(base).get("__annotations__", {})
    return types


def plain(value: Any) -> Any:
    """A value from Python as a file would give it back, with tuples for lists."""
    if isinstance(value, os.PathLike):
        # A path always means a file, also where a built-in name is spelled the same.
        path = Path(value)
        return f"./{path}" if path.name == str(path) and not path.suffix else str(path)
    if isinstance(value, gym_microrts.Map):
        return str(value)
    if isinstance(value, griddly_lite.NamedLevel):
        return value.level
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, list | tuple | range):
        return tuple(map(plain, value))
    if isinstance(value, Mapping):
        return {key: plain(one) for key, one in value.items()}
    return value


def check_field(name: str, value: object, hint: Any) -> None:
    bounds = None
    if get_origin(hint) is Annotated:
        hint, *notes = get_args(hint)
        bounds = next((note for note in notes if isinstance(note, Range)), None)
    kinds, words = kinds_in(hint), words_in(hint)
    if value is None and NoneType in kinds:
        return
    if isinstance(value, str) and (str in kinds or value in words):
        return
    if words and len(kinds) > 1:
        name += f', unless it is "{words[0]}",'
    if int in kinds:
        least, most = (bounds.least, bounds.most) if bounds else (0, None)
        whole_number(name, value, int(least), None if most is None else int(most))
    elif float in kinds:
        real_number(name, value, *([bounds.least, bounds.most or 1e30] if bounds else []))
    elif bool in kinds:
        flag(name, value)
    elif words:
        raise unknown_name(name, value, words)
    elif get_origin(hint) is tuple and isinstance(value, tuple):
        for one in value:
            check_field(f"Each {name}", one, get_args(hint)[0])
    elif get_origin(hint) is dict:
        if not isinstance(value, dict) or not _is_plain(value):
            raise InputError(
                f"{name} must be a dict of numbers, text, or lists of them, because the run "
                f"stores it. It is {brief(value)}."
            )
    else:
        raise InputError(f"{name} must be a name or a path, not {brief(value)}.")


def _is_plain(value: object) -> bool:
    if isinstance(value, dict):
        return all(isinstance(key, str) and _is_plain(one) for key, one in value.items())
    if isinstance(value, tuple | list):
        return all(map(_is_plain, value))
    return value is None or isinstance(value, str | numbers.Real)
