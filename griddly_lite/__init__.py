"""Grid games written in Griddly's YAML language, as Gymnasium environments.

Importing this package registers `GridGame-v0`. Make it with `gym.make` or `gym.make_vec`, or call
`GridEnv` or `GridVectorEnv`, whose options an editor completes. `load_game` reads a game without
playing it, and `solve` searches a level for a win.

`GymWrapper`, `GymWrapperFactory`, `GriddlyLoader`, `gd` and the `GDY-…-v0` ids are for scripts that
were written for Griddly.
"""

import importlib
from typing import TYPE_CHECKING, Any

import gymnasium

from gridarena import InputError, __version__
from griddly_lite._language.problems import GameFileError, GameFileWarning, GameRuleError
from griddly_lite._legacy.registry import register_originals as _register_originals

if TYPE_CHECKING:
    from griddly_lite import gd, generators
    from griddly_lite._catalogue import GridGame, Layout, load_game
    from griddly_lite._env import GridEnv, GridVectorEnv
    from griddly_lite._language.catalogue import game_names
    from griddly_lite._legacy.loader import GriddlyLoader
    from griddly_lite._legacy.registry import GymWrapperFactory
    from griddly_lite._legacy.wrapper import GymWrapper
    from griddly_lite._search.archive import Archive
    from griddly_lite._search.solve import Solution, solve
    from griddly_lite._sim.option_table import GridOptions, GridVectorOptions
    from griddly_lite._sim.state import GameObject, GameState
    from griddly_lite._sim.trace import Trace
    from griddly_lite._tools.level_specs import NamedLevel, read_levels

__all__ = [
    "Archive",
    "GameFileError",
    "GameFileWarning",
    "GameObject",
    "GameRuleError",
    "GameState",
    "GridEnv",
    "GridGame",
    "GridOptions",
    "GridVectorEnv",
    "GridVectorOptions",
    "GriddlyLoader",
    "GymWrapper",
    "GymWrapperFactory",
    "InputError",
    "Layout",
    "NamedLevel",
    "Solution",
    "Trace",
    "__version__",
    "game_names",
    "gd",
    "generators",
    "load_game",
    "read_levels",
    "solve",
]

_MODULE_OF = {
    "Archive": "_search.archive",
    "GameObject": "_sim.state",
    "GameState": "_sim.state",
    "GridEnv": "_env",
    "GridGame": "_catalogue",
    "GridOptions": "_sim.option_table",
    "GridVectorEnv": "_env",
    "GridVectorOptions": "_sim.option_table",
    "GriddlyLoader": "_legacy.loader",
    "GymWrapper": "_legacy.wrapper",
    "GymWrapperFactory": "_legacy.registry",
    "Layout": "_catalogue",
    "NamedLevel": "_tools.level_specs",
    "Solution": "_search.solve",
    "Trace": "_sim.trace",
    "game_names": "_language.catalogue",
    "load_game": "_catalogue",
    "read_levels": "_tools.level_specs",
    "solve": "_search.solve",
}

gymnasium.register(
    "GridGame-v0",
    entry_point="griddly_lite._env:GridEnv",
    vector_entry_point="griddly_lite._env:GridVectorEnv",
)
_register_originals()


def __getattr__(name: str) -> Any:
    """Some names load Numba or Pillow, so they are imported only when asked for."""
    if name in ("gd", "generators"):
        return importlib.import_module(f"griddly_lite.{name}")
    if name in _MODULE_OF:
        return getattr(importlib.import_module(f"griddly_lite.{_MODULE_OF[name]}"), name)
    raise AttributeError(f"module 'griddly_lite' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
