"""Grid games written in YAML. Importing this package registers `GridGame-v0`.

`GymWrapper`, `GymWrapperFactory` and `gd` are Griddly's old API, and `GDY-…-v0` its ids.
"""

import importlib
from typing import TYPE_CHECKING, Any

import gymnasium

from griddly_lite._language.problems import GameFileError, GameFileWarning, GameRuleError
from griddly_lite._legacy.registry import register_originals as _register_originals

if TYPE_CHECKING:
    from griddly_lite import gd
    from griddly_lite._legacy.loader import GriddlyLoader
    from griddly_lite._legacy.registry import GymWrapperFactory
    from griddly_lite._legacy.wrapper import GymWrapper

__all__ = [
    "GameFileError",
    "GameFileWarning",
    "GameRuleError",
    "GriddlyLoader",
    "GymWrapper",
    "GymWrapperFactory",
    "gd",
]

_OLD_API = {"GriddlyLoader": "loader", "GymWrapper": "wrapper", "GymWrapperFactory": "registry"}

gymnasium.register(
    "GridGame-v0",
    entry_point="griddly_lite._env:GridEnv",
    vector_entry_point="griddly_lite._env:GridVectorEnv",
)
_register_originals()


def __getattr__(name: str) -> Any:
    """The old API loads Numba, so it is imported only when asked for."""
    if name == "gd":
        return importlib.import_module("griddly_lite.gd")
    if name in _OLD_API:
        return getattr(importlib.import_module(f"griddly_lite._legacy.{_OLD_API[name]}"), name)
    raise AttributeError(f"module 'griddly_lite' has no attribute {name!r}")
