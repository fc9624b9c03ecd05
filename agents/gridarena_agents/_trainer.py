"""Alternates between playing and learning, and knows how far a run has come."""

import math
import time
from collections import defaultdict, deque
from dataclasses import asdict
from typing import Any

import gymnasium as gym
import numpy as np
import torch

import griddly_lite  # noqa: F401 (these two register the environments)
import gym_microrts  # noqa: F401
from gridarena._errors import Error, InputError
from gridarena_agents import _ppo
from gridarena_agents._checkpoint import Checkpoint, Progress
from gridarena_agents._config import Config, Training
from gridarena_agents._networks import Architecture, Network, checked_device
from gridarena_agents._rollout import Collector, Episode

_RECENT_GAMES = 200
# The rich planes hold counts up to 255, which are mostly far smaller.
_LARGEST_GRID_SCALE = 32
_LARGEST_VARIABLE_SCALE = 4


class Trainer:
    def __init__(self, config: Training, resumed: Checkpoint | None = None) -> None:
        self.config = config.checked().self_contained()
        device = checked_device(config.device)
        # Made first even if a warm-up comes before it, so that its settings are checked at once.
        self._envs = _make_envs(self.config)
        self.progress = Progress() if resumed is None else resumed.progress
        # A resumed run starts new games, from seeds that it has not used yet.
        seeds = np.random.SeedSequence([config.seed, self.progress.updates]).generate_state(3)
        network_seed, sampling_seed, game_seed = seeds.tolist()
        torch.set_num_threads(1)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(network_seed)
            self.network = _new_network(self._envs, config).to(device)
        self._optimizer = torch.optim.Adam(self.network.parameters(), eps=1e-5, fused=True)
        if resumed is not None:
            self._restore(resumed)
        self._generator = torch.Generator(device).manual_seed(sampling_seed)
        self._game_seed = game_seed
        self._begin_stage(self.config.stage(self.progress.steps))
        self._longest_update = 0.0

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
        config, start = self.config, time.perf_counter()
        if (stage := config.stage(self.progress.steps)) != self._stage:
            self._begin_stage(stage)
        # While games are played, torch's idle threads would only spin on the engine's cores.
        torch.set_num_threads(1 if self.network.per_actor else config.thread_count)
        rollout, episodes = self._collector.collect(self.network, config.rollout_steps)
        played = time.perf_counter()
        torch.set_num_threads(config.thread_count)
        schedule = self._fraction_of_steps() if config.steps else self._fraction_of_time()
        losses = _ppo.update(
            self.network, self._optimizer, rollout, config, schedule, self._generator
        )
        if not all(map(math.isfinite, losses.values())):
            raise Error(
                f"Training diverged in update {self.progress.updates + 1}; the last checkpoint is "
                "untouched. Lower the learning rate or the reward weights."
            )
        seconds = time.perf_counter() - start

        self._longest_update = max(self._longest_update, seconds)
        self.progress.updates += 1
        self.progress.steps += rollout.played.numel()
        self.progress.ticks += int(rollout.elapsed_ticks.sum())
        self.progress.seconds += seconds
        speeds = {
            "steps_per_second": rollout.played.numel() / seconds,
            "share_playing": (played - start) / seconds,
        }
        return {**asdict(self.progress), **speeds, **losses, **self._game_metrics(episodes)}

    def checkpoint(self) -> Checkpoint:
        moments = {
            f"{index}.{name}": tensor
            for index, state in self._optimizer.state_dict()["state"].items()
            for name, tensor in state.items()
        }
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
            moments,
        )

    def close(self) -> None:
        self._envs.close()

    def _begin_stage(self, stage: Training) -> None:
        self._envs.close()
        self._stage, self._envs = stage, _make_envs(stage)
        self._collector = Collector(self._envs, self._game_seed, self._generator)
        self._opponents: tuple[str, ...] = getattr(self._envs, "opponents", ("self",) * stage.slots)
        self._recent: dict[str, deque[Episode]] = defaultdict(lambda: deque(maxlen=_RECENT_GAMES))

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
        state: dict[int, dict[str, torch.Tensor]] = defaultdict(dict)
        for key, tensor in resumed.optimizer.items():
            index, name = key.split(".")
            state[int(index)][name] = tensor
        self._optimizer.load_state_dict({**self._optimizer.state_dict(), "state": state})

    def _game_metrics(self, episodes: list[Episode]) -> dict[str, float]:
        """Over the latest games against each opponent; the totals weigh the opponents equally."""
        for episode in episodes:
            self._recent[self._opponents[episode.slot]].append(episode)
        if not self._recent:
            return {}
        means = {
            name: np.mean([(one.result == 1, one.total_reward, one.ticks) for one in games], axis=0)
            for name, games in self._recent.items()
        }
        against_bots = [row for name, row in means.items() if name != "self"] or [means["self"]]
        totals = np.mean(against_bots, axis=0).tolist()
        metrics = dict(zip(("win_rate", "episode_reward", "episode_ticks"), totals, strict=True))
        return metrics | {f"win_rate/{name}": float(row[0]) for name, row in means.items()}


def _make_envs(config: Training) -> Any:
    options = config.env_kwargs()
    return gym.make_vec(config.env_id, config.slots, threads=config.threads, copy=False, **options)


def _new_network(envs: Any, config: Training) -> Network:
    network = (_microrts_network if isinstance(config, Config) else _grid_game_network)(
        envs, config
    )
    network.half_precision = config.half_precision
    return network


def _grid_game_network(envs: Any, config: Any) -> Network:
    space = envs.single_observation_space
    if len(space.shape) != 3 or space.high.min() != 1:
        raise InputError(f"Training needs a Vector observer, and {config.observer!r} is not one.")
    *cell, _ = shape = envs.reset()[1]["joint_action_mask"].shape[1:]
    by_cell = len(cell) >= 2 and tuple(cell[:2]) == space.shape[1:]
    largest = (space.high[:, 0, 0] if by_cell else space.high.ravel()).astype(np.float32)
    choices = math.prod(shape[2:] if by_cell else shape)
    network = Architecture(
        "cells" if by_cell else "flat", len(largest), (choices,), config.width
    ).build()
    network.scale.copy_(torch.from_numpy(1 / largest.clip(max=_LARGEST_VARIABLE_SCALE)))
    return network


def _microrts_network(envs: Any, config: Any) -> Network:
    space, sizes = envs.single_observation_space, envs.single_action_space.nvec
    rows, features = math.prod(space.shape[:-1]), space.shape[-1]
    kind = "units" if config.observation == "units" else "grid"
    choices = tuple(sizes[: len(sizes) // rows].tolist())
    network = Architecture(kind, features, choices, config.width).build()
    largest = space.high.reshape(rows, features)[0].astype(np.float32)
    if kind == "grid":
        largest = largest.clip(max=_LARGEST_GRID_SCALE)
    network.scale.copy_(torch.from_numpy(1 / largest))
    return network
