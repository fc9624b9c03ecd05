"""The types of what callers may give to the public functions."""

import os
from collections.abc import Callable, Sequence
from typing import Literal, TypeAlias, TypedDict, TypeVar

import numpy as np

import griddly_lite
import gym_microrts
from gridarena._core.batch import Policy

_One = TypeVar("_One")
OneOrMany: TypeAlias = _One | Sequence[_One]

PathLike: TypeAlias = str | os.PathLike[str]
Map: TypeAlias = PathLike | gym_microrts.Map
Level: TypeAlias = int | PathLike | griddly_lite.NamedLevel | Callable[[np.random.Generator], str]
Part: TypeAlias = str | Callable[..., object]
PlayerLike: TypeAlias = PathLike | gym_microrts.Bot | Policy | Callable[[], Policy]


class EvaluationOptions(TypedDict, total=False):
    """The keywords with which `evaluate` chooses its games."""

    map: OneOrMany[Map]
    game: PathLike
    level: OneOrMany[Level]
    eval_level: OneOrMany[Level]
    seat: int | Literal["random"]
    variable: OneOrMany[str]
    max_steps: int | Literal["auto", "competition"]
    partial_obs: bool
    unit_types: int | PathLike
    conflict_strategy: int
