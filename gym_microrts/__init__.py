"""µRTS for Gymnasium. Importing this package registers `MicroRTS-v0`."""

import gymnasium

from gym_microrts._jar_bot import Bot
from gym_microrts._map import Map
from gym_microrts._maps import load_map
from gym_microrts._match import generate_map
from gym_microrts._play_match import MatchResult, play_match

__all__ = ["Bot", "Map", "MatchResult", "generate_map", "load_map", "play_match"]

gymnasium.register(
    "MicroRTS-v0",
    entry_point="gym_microrts._env:MicroRTSEnv",
    vector_entry_point="gym_microrts._env:MicroRTSVectorEnv",
)
