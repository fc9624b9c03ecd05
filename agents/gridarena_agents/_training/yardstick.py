"""Measures self-play against `random`, since an agent wins half of its games with itself."""

import gymnasium as gym
import torch

from gridarena_agents._config.grid import GridConfig
from gridarena_agents._config.training import RANDOM, TrainConfig
from gridarena_agents._learning.acting import Agent
from gridarena_agents._learning.masking import new_transform
from gridarena_agents._networks.base import Network
from gridarena_agents._policies.first_episodes import first_episodes

_GAMES = 64
# Training takes at least this many steps of its batch for each step of the measured games.
_STEPS_BETWEEN = 4


class Yardstick:
    """It has random streams of its own, so that the run goes as it would without."""

    def __init__(self, config: TrainConfig, network: Network, seed: int) -> None:
        self._config, self._network, self._seed = config, network, seed
        self._latest: dict[str, float] = {}
        self._envs = None
        self._updates_left = 0
        if isinstance(config, GridConfig) and config.meets_only_itself:
            options = config.env_kwargs()
            options.update(opponent=RANDOM, seat=config.seat)
            self._envs = gym.make_vec(config.env_id, _GAMES, threads=1, copy=False, **options)

    def metrics(self, updates: int) -> dict[str, float]:
        """After each update. Between two measurements it repeats the last."""
        self._updates_left -= 1
        if self._envs is not None and self._updates_left <= 0:
            config, network, seed = self._config, self._network, self._seed + updates * _GAMES
            generator = torch.Generator(network.scale.device).manual_seed(seed)
            agent = Agent(
                network, new_transform(config.masks, network.spec, config.options), generator
            )
            games = [episode.totals for episode, _ in first_episodes(self._envs, agent, seed)]
            wins = sum(one["win_rate"] for one in games) / _GAMES
            self._latest = {"win_rate": wins, f"win_rate/{RANDOM}": wins}
            longest = int(max(one["episode_steps"] for one in games))
            self._updates_left = max(
                _STEPS_BETWEEN, _STEPS_BETWEEN * longest // config.rollout_steps
            )
        return self._latest

    def close(self) -> None:
        if self._envs is not None:
            self._envs.close()
