"""The games of a run: which are played at each point, against whom, and how they have gone."""

from collections import defaultdict, deque
from collections.abc import Callable
from statistics import fmean

import numpy as np
import torch

from gridarena_agents._config.training import TrainConfig
from gridarena_agents._learning.acting import Agent
from gridarena_agents._learning.episodes import Episode, episode_metrics
from gridarena_agents._learning.masking import new_transform
from gridarena_agents._learning.ppo import Learner
from gridarena_agents._learning.rollout import Collector, Rollout, Teaching
from gridarena_agents._networks.base import Network
from gridarena_agents._parallel import distributed
from gridarena_agents._policies.roster import Roster
from gridarena_agents._training.environments import Games
from gridarena_agents._training.exploration import Exploration
from gridarena_agents._training.level_replay import LevelReplay
from gridarena_agents._training.opponents import PastSelves, redealt


class Curriculum:
    def __init__(
        self,
        config: TrainConfig,
        network: Network,
        roster: Roster,
        steps: int,
        seed: int,
        generator: torch.Generator,
    ) -> None:
        self._transform = new_transform(config.masks, network.spec, config.options)
        self.past = None
        if config.past_selves[0]:
            self.past = PastSelves(network, self._transform, config, generator)
        self.roster = roster
        self._config = config
        self._network = network
        self._generator = generator
        # The ranks play different games.
        self._seed = seed + distributed.index() * config.slots
        self._steps = steps
        self._recent: dict[str, deque[Episode]] = defaultdict(
            lambda: deque(maxlen=config.recent_episodes)
        )
        self.exploration = None
        if config.explores_by != "none":
            self.exploration = Exploration(config, Agent(network, self._transform, generator))
        self.level_replay = LevelReplay(config, self._seed) if config.replays_levels else None
        self._stage = config.stage(steps)
        self._begin(self._stage)

    def prepare(self, steps: int, progress: float) -> None:
        """For the rollout after so many steps, at a point from 0 to 1 of the schedules."""
        config, before, self._steps = self._config, self._steps, steps
        if (stage := config.stage(steps)) != self._stage:
            self._stage = stage
            self._recent.clear()
            self._replace(stage)
        elif stage.redeals_between(before, steps):
            win_rates = {
                name: fmean(episode.totals["win_rate"] for episode in episodes)
                for name, episodes in self._recent.items()
            }
            random = np.random.default_rng(self._seed)
            dealt = redealt(self._games.opponents, stage.opponents, win_rates, random)
            self._replace(stage.against(dealt))
        # Set on a wrapper, the weights would never reach the game.
        config.schedule_rewards(self._games.envs.unwrapped, progress)
        self._transform.progress = progress
        if self.exploration:
            self.exploration.progress = progress
        if self.past:
            self.past.add_if_due(before, steps)

    def play(self, actor: Callable[[], Network], teaching: Teaching | None) -> tuple[Rollout, int]:
        """A rollout, and the ticks that it took."""
        collector, before = self._collector, self._collector.ticks
        rollout, episodes = collector.collect(actor, self._config.rollout_steps, teaching)
        # An episode that began half way says nothing of how well the level is played.
        fair_slots = self.exploration.fair_slots if self.exploration else self._config.slots
        for episode in episodes:
            if episode.slot < fair_slots:
                self._recent[self._games.opponents[episode.slot]].append(episode)
        if self.level_replay:
            self.level_replay.score(rollout)
        return rollout, collector.ticks - before

    def limit_threads(self, count: int | None) -> None:
        self._games.envs.unwrapped.limit_threads(count)

    def rehearse(self, learner: Learner) -> dict[str, float]:
        """After an update, whatever else there is to learn from."""
        return self.exploration.rehearse(learner) if self.exploration else {}

    def metrics(self) -> dict[str, float]:
        invalid = {"invalid_probability": self._collector.invalid_probability}
        return invalid | episode_metrics(self._recent)

    def close(self) -> None:
        self._games.close()

    def _replace(self, stage: TrainConfig) -> None:
        self.close()
        self._seed += distributed.count() * stage.slots
        self._begin(stage)

    def _begin(self, stage: TrainConfig) -> None:
        inner = [one.wrap for one in (self.level_replay, self.exploration) if one]
        self._games = games = Games(stage, self.roster, self._seed, self.past, inner)
        agent = Agent(self._network, self._transform, self._generator)
        self._collector = Collector(games.envs, agent, stage, self._seed, games.teacher)
