"""Alternates between playing and learning, and knows how far a run has come."""

import math
import time
from contextlib import closing
from dataclasses import asdict

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import Adam, Optimizer

from gridarena._base.errors import Error, InputError
from gridarena._base.machine import reuse_freed_memory
from gridarena_agents._config import GuidanceConfig, TrainConfig
from gridarena_agents._learning.masking import check_regime
from gridarena_agents._methods import new_method
from gridarena_agents._methods.guidance import check_weights
from gridarena_agents._networks import checked_device, new_network
from gridarena_agents._parallel import distributed
from gridarena_agents._policies.checkpoint import Checkpoint, Progress, members, prefixed
from gridarena_agents._training.curriculum import Curriculum, make_envs

_MISFIT = "The checkpoint's training state does not fit its settings. Use another copy."


class Trainer:
    def __init__(self, config: TrainConfig, resumed: Checkpoint | None = None) -> None:
        self.config = config.checked().self_contained()
        device = checked_device(config.device)
        self.progress = Progress() if resumed is None else resumed.progress
        # A resumed run starts new games, from seeds that it has not used yet.
        seeds = np.random.SeedSequence([config.seed, self.progress.updates]).generate_state(3)
        network_seed, sampling_seed, game_seed = seeds.tolist()
        # The ranks start from the same weights, and draw different actions.
        generator = torch.Generator(device).manual_seed(sampling_seed + distributed.index())
        torch.set_num_threads(1)
        reuse_freed_memory()
        # Made even if a warm-up comes before them, so that their settings are checked at once.
        with closing(make_envs(self.config)) as envs, torch.random.fork_rng(devices=[]):
            if isinstance(config, GuidanceConfig):
                check_weights(config, len(envs.reward_weight))
            torch.manual_seed(network_seed)
            self.method = new_method(
                self.config, lambda: new_network(envs, config).to(device), generator
            )
        self.network = self.method.main.network
        check_regime(self.network.controls, config.masks)
        if resumed is not None:
            self._restore(resumed)
        self.games = Curriculum(
            self.config, self.network, self.progress.steps, game_seed, generator
        )
        self._restore_helpers({} if resumed is None else resumed.helpers)
        self._longest_update = 0.0
        if distributed.largest(self.progress.steps) != -distributed.largest(-self.progress.steps):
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
        schedule = config.progress_after(self.progress.steps, self.progress.seconds)
        self.games.prepare(self.progress.steps, schedule)
        # While games are played, torch's idle threads would only spin on the engine's cores.
        torch.set_num_threads(1 if self.network.per_actor else config.thread_count)
        rollout, ticks = self.games.play(
            lambda: self.method.actor(schedule), self.method.teacher_share(schedule)
        )
        played = time.perf_counter()
        torch.set_num_threads(config.thread_count)
        losses = self.method.learn(rollout, schedule)
        if not all(map(math.isfinite, losses.values())):
            raise Error(
                f"Training diverged in update {self.progress.updates + 1}; the last checkpoint is "
                "untouched. Lower the learning rate or the reward weights."
            )
        seconds = distributed.largest(time.perf_counter() - start)
        steps = rollout.played.numel() * distributed.count()

        self._longest_update = max(self._longest_update, seconds)
        self.progress.updates += 1
        self.progress.steps += steps
        self.progress.ticks += int(distributed.total(ticks))
        self.progress.seconds += seconds
        self.progress.cpu_seconds += distributed.total(time.process_time() - cpu_start)
        speeds = {
            "steps_per_second": steps / seconds,
            "share_playing": (played - start) / seconds,
        }
        return {**asdict(self.progress), **speeds, **losses, **self.games.metrics()}

    def checkpoint(self) -> Checkpoint:
        helpers: dict[str, Tensor] = {}
        for name, (module, optimizer) in self._helpers().items():
            helpers |= prefixed(f"{name}.network", module.state_dict())
            helpers |= prefixed(f"{name}.optimizer", _moments(optimizer) if optimizer else {})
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
        self.games.close()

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

    def _restore_helpers(self, stored: dict[str, Tensor]) -> None:
        for name, (module, optimizer) in self._helpers().items():
            # A helper that the run did not have before starts afresh.
            if weights := members(f"{name}.network", stored):
                try:
                    module.load_state_dict(weights)
                except RuntimeError:
                    raise InputError(_MISFIT) from None
                if optimizer:
                    _restore_moments(optimizer, members(f"{name}.optimizer", stored))

    def _helpers(self) -> dict[str, tuple[nn.Module, Optimizer | None]]:
        pool = self.games.past.networks if self.games.past else []
        return {**self.method.helpers, **{f"past{n}": (one, None) for n, one in enumerate(pool)}}


def _moments(optimizer: Optimizer) -> dict[str, Tensor]:
    return {
        f"{index}.{name}": tensor
        for index, state in optimizer.state_dict()["state"].items()
        for name, tensor in state.items()
    }


def _restore_moments(optimizer: Optimizer, moments: dict[str, Tensor]) -> None:
    """The fused optimiser trusts the shapes, and would write past the end of a wrong one."""
    names = ("exp_avg", "exp_avg_sq") if isinstance(optimizer, Adam) else ("square_avg",)
    state = {}
    for index, parameter in enumerate(optimizer.param_groups[0]["params"]):
        if stored := members(str(index), moments):
            shapes = {name: tensor.shape for name, tensor in stored.items()}
            if shapes != {"step": (), **dict.fromkeys(names, parameter.shape)}:
                raise InputError(_MISFIT)
            state[index] = {name: tensor.float() for name, tensor in stored.items()}
    optimizer.load_state_dict({**optimizer.state_dict(), "state": state})
