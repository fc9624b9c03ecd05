"""µRTS for Gymnasium. Importing this package registers `MicroRTS-v0` and the papers' tasks."""

from gym_microrts._game.catalogue import load_map
from gym_microrts._game.map import Map
from gym_microrts._play.bots import bot_names
from gym_microrts._play.jar_bot import Bot
from gym_microrts._play.match import generate_map
from gym_microrts._registration import register_all as _register_all
from gym_microrts._sim.play_match import MatchResult, play_match

__all__ = ["Bot", "Map", "MatchResult", "bot_names", "generate_map", "load_map", "play_match"]

_register_all()
