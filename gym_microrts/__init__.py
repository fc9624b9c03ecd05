"""µRTS, a small real-time strategy game, as Gymnasium environments.

Importing this package registers `MicroRTS-v0` and the papers' tasks. Make one with `gym.make` or
`gym.make_vec`, or call `MicroRTSEnv` or `MicroRTSVectorEnv`, whose options an editor completes.
`play_match` plays one game between bots, and `ScriptedBot` is the base of your own.
"""

from gridarena import InputError, __version__
from gym_microrts import actions, competition
from gym_microrts._env import MicroRTSEnv, MicroRTSVectorEnv
from gym_microrts._game.catalogue import is_map_name, load_map, map_names
from gym_microrts._game.map import Map
from gym_microrts._game.state import GameState, UnitState
from gym_microrts._game.unit_tables import load_unit_table
from gym_microrts._game.unit_types import UnitTable, UnitType
from gym_microrts._play.bots import bot_edition, bot_names
from gym_microrts._play.failure import BotWarning
from gym_microrts._play.jar_bot import Bot
from gym_microrts._play.match import generate_map
from gym_microrts._registration import register_all as _register_all
from gym_microrts._scripting.bot import ScriptedBot
from gym_microrts._sim.option_table import MicroRTSOptions, MicroRTSVectorOptions
from gym_microrts._sim.play_match import MatchResult, play_match
from gym_microrts._tasks.envs import TaskEnv, TaskVectorEnv
from gym_microrts._tasks.option_table import TaskOptions, TaskVectorOptions

__all__ = [
    "Bot",
    "BotWarning",
    "GameState",
    "InputError",
    "Map",
    "MatchResult",
    "MicroRTSEnv",
    "MicroRTSOptions",
    "MicroRTSVectorEnv",
    "MicroRTSVectorOptions",
    "ScriptedBot",
    "TaskEnv",
    "TaskOptions",
    "TaskVectorEnv",
    "TaskVectorOptions",
    "UnitState",
    "UnitTable",
    "UnitType",
    "__version__",
    "actions",
    "bot_edition",
    "bot_names",
    "competition",
    "generate_map",
    "is_map_name",
    "load_map",
    "load_unit_table",
    "map_names",
    "play_match",
]

_register_all()
