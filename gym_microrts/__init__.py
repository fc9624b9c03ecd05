"""µRTS for Gymnasium. Importing this package registers `MicroRTS-v0` and the papers' tasks."""

from gridarena import InputError, __version__
from gym_microrts import actions, competition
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
from gym_microrts._sim.play_match import MatchResult, play_match

__all__ = [
    "Bot",
    "BotWarning",
    "GameState",
    "InputError",
    "Map",
    "MatchResult",
    "ScriptedBot",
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
