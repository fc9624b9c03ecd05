"""µRTS for Gymnasium. Importing this package registers `MicroRTS-v0` and the papers' tasks."""

from gym_microrts._jar_bot import Bot
from gym_microrts._map import Map
from gym_microrts._maps import load_map
from gym_microrts._match import generate_map
from gym_microrts._play_match import MatchResult, play_match
from gym_microrts._registration import register_all as _register_all

__all__ = ["Bot", "Map", "MatchResult", "generate_map", "load_map", "play_match"]

_register_all()
