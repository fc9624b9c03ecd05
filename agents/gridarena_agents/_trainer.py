"""Alternates between playing and learning, and knows how far a run has come."""

import math
import time
from collections import defaultdict, deque
from contextlib import closing
from dataclasses import asdict
from typing import Any

import gymnasium as gym
import numpy as np
import torch
from torch import Tensor
from torch.optim import Optimizer

import griddly_lite  # noqa: F401 (these two register the environments)
import gym_microrts  # noqa: F401
from gridarena._errors import Error, InputError
from gridarena._machine import reuse_freed_memory
from gridarena_agents import _ranks
from gridarena_agents._checkpoint import Checkpoint, Progress, members, prefixed
from gridarena_agents._config import Guided, Training
from gridarena_agents._episodes import Episode, episode_metrics
from gridarena_agents._masking import check_regime
from gridarena_agents._methods import new_method
from gridarena_agents._methods.guidance import check_weights
from gridarena_agents._networks import checked_device, new_network
from gridarena_agents._rollout import Collector


class Trainer:
    def __init__(self, config: Training, resumed: Checkpoint | None = None) -> None:
        self.config = config.checked().self_contained()
        device = checked_device(config.device)
        self.progress = Progress() if resumed is None else resumed.progress
        # A resumed run starts new games, from seeds that it has not used yet.
        seeds = np.random.SeedSequence([config.seed, self.progress.updates]).generate_state(3)
        network_seed, sampling_seed, game_seed = seeds.tolist()
        # The ranks start from the same weights, and play different games.
        sampling_seed += _ranks.index()
        self._game_seed = game_seed + _ranks.index() * config.slots
        self._generator = torch.Generator(device).manual_seed(sampling_seed)
        torch.set_num_threads(1)
        reuse_freed_memory()
        # Made even if a warm-up comes before them, so that their settings are checked at once.
        with closing(make_envs(self.config)) as envs, torch.random.fork_rng(devices=[]):
            if isinstance(config, Guided):
                check_weights(config, len(envs.reward_weight))
            torch.manual_seed(network_seed)
            self.method = new_method(
                self.config, lambda: new_network(envs, config).to(device), self._generator
            )
        self.network = self.method.main.network
        check_regime(self.network.controls, config.masks)
        if resumed is not None:
            self._restore(resumed)
        self._begin_stage(self.config.stage(self.progress.steps))
        self._longest_update = 0.0
        if _ranks.largest(self.progress.steps) != -_ranks.largest(-self.progress.steps):
            raise InputError(
                "The ranks have resumed from different checkpoints. Give every node the same one."
            )

    @property
    def fraction_done(self) -> float:
        """Of the steps or of the time, whichever runs out first."""
        return max(self._fraction_of_steps(), self._fraction_of_time())

    @property
    def finished(self) -> bool:
        """The time limit is a promise, so no update starts that might run past it."""
        return self._fraction_of_steps() >= 1 or self._fraction_of_time(self._longest_update) >= 1

    def train_once(self) -> dict[str, float]:
        """Play one rollout and learn from it. Returns the metrics."""
        config, start, cpu_start = self.config, time.perf_counter(), time.process_time()
        if (stage := config.stage(self.progress.steps)) != self._stage:
            self._envs.close()
            self._begin_stage(stage)
        schedule = self._fraction_of_steps() if config.steps else self._fraction_of_time()
        # While games are played, torch's idle threads would only spin on the engine's cores.
        torch.set_num_threads(1 if self.network.per_actor else config.thread_count)
        ticks_before = self._collector.ticks
        rollout, episodes = self._collector.collect(
            lambda: self.method.actor(schedule), config.rollout_steps
        )
        played = time.perf_counter()
        torch.set_num_threads(config.thread_count)
        losses = self.method.learn(rollout, schedule)
        if not all(map(math.isfinite, losses.values())):
            raise Error(
                f"Training diverged in update {self.progress.updates + 1}; the last checkpoint is "
                "untouched. Lower the learning rate or the reward weights."
            )
        seconds = _ranks.largest(time.perf_counter() - start)
        steps = rollout.played.numel() * _ranks.count()

        self._longest_update = max(self._longest_update, seconds)
        self.progress.updates += 1
        self.progress.steps += steps
        self.progress.ticks += int(_ranks.total(self._collector.ticks - ticks_before))
        self.progress.seconds += seconds
        self.progress.cpu_seconds += _ranks.total(time.process_time() - cpu_start)
        speeds = {
            "steps_per_second": steps / seconds,
            "share_playing": (played - start) / seconds,
        }
        for episode in episodes:
            self._recent[self._opponents[episode.slot]].append(episode)
        return {**asdict(self.progress), **speeds, **losses, **episode_metrics(self._recent)}

    def checkpoint(self) -> Checkpoint:
        helpers: dict[str, Tensor] = {}
        for name, (module, optimizer) in self.method.helpers.items():
            helpers |= prefixed(f"{name}.network", module.state_dict())
            helpers |= prefixed(f"{name}.optimizer", _moments(optimizer))
        # The policy plays either seat, so the one that it was trained in is not passed on.
        env_kwargs = {
            key: value for key, value in self.config.env_kwargs().items() if key != "seat"
        }
        return Checkpoint(
            self.config.env_id,
            env_kwargs,
            asdict(self.config),
            self.progress,
            self.network,
            _moments(self.method.main.optimizer),
            helpers,
        )

    def close(self) -> None:
        self._envs.close()

    def _begin_stage(self, stage: Training) -> None:
        self._stage, self._envs = stage, make_envs(stage)
        self._collector = Collector(self._envs, stage, self._game_seed, self._generator)
        self._opponents = opponents_by_slot(self._envs, stage)
        self._recent: dict[str, deque[Episode]] = defaultdict(
            lambda: deque(maxlen=stage.recent_episodes)
        )

    def _fraction_of_steps(self) -> float:
        return self.progress.steps / (self.config.steps or math.inf)

    def _fraction_of_time(self, ahead: float = 0.0) -> float:
        return (self.progress.seconds + ahead) / (60 * (self.config.minutes or math.inf))

    def _restore(self, resumed: Checkpoint) -> None:
        if resumed.network.architecture != self.network.architecture:
            raise InputError(
                f"The run has the network {resumed.network.architecture}, but these settings need "
                f"{self.network.architecture}. Resume without changing its width or observation."
            )
        self.network.load_state_dict(resumed.network.state_dict())
        if resumed.config.get("optimizer", "adam") != self.config.optimizer:
            raise InputError("A run cannot change its optimizer. Resume without that flag.")
        _restore_moments(self.method.main.optimizer, resumed.optimizer)
        for name, (module, optimizer) in self.method.helpers.items():
            # A helper that the run did not have before starts afresh.
            if weights := members(f"{name}.network", resumed.helpers):
                module.load_state_dict(weights)
                _restore_moments(optimizer, members(f"{name}.optimizer", resumed.helpers))


def make_envs(config: Training) -> Any:
    options = config.env_kwargs()
    threads = config.thread_count if _ranks.count() > 1 else config.threads
    return gym.make_vec(config.env_id, config.slots, threads=threads, copy=False, **options)


def opponents_by_slot(envs: Any, config: Training) -> list[str]:
    if hasattr(envs, "opponents"):
        return list(envs.opponents)
    names = getattr(config, "opponent", ()) or ("self",)
    return [names[slot % len(names)] for slot in range(envs.num_envs)]


def _moments(optimizer: Optimizer) -> dict[str, Tensor]:
    return {
        f"{index}.{name}": tensor
        for index, state in optimizer.state_dict()["state"].items()
        for name, tensor in state.items()
    }


def _restore_moments(optimizer: Optimizer, moments: dict[str, Tensor]) -> None:
    state: dict[int, dict[str, Tensor]] = defaultdict(dict)
    for key, tensor in moments.items():
        index, name = key.split(".")
        state[int(index)][name] = tensor
    optimizer.load_state_dict({**optimizer.state_dict(), "state": state})
