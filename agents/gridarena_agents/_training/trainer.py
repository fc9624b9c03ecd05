"""Plays and learns, one update at a time, and knows how far a run has come."""

import math
import secrets
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import Optimizer

import gym_microrts
from gridarena._base.errors import Error, InputError
from gridarena._base.machine import reuse_freed_memory
from gridarena_agents._config.parts import (
    AUTO,
    MASKS,
    METHOD,
    NETWORK,
    WRAPPER,
    Part,
    blamed_on,
    check_options,
    find_part,
)
from gridarena_agents._config.settings import self_contained
from gridarena_agents._config.training import IDLE, RANDOM, SELF, TrainConfig
from gridarena_agents._learning.rollout import Rollout
from gridarena_agents._methods.base import Method, MethodSetup, method_parts, new_method
from gridarena_agents._networks.fitting import checked_device, fit_spec, network_maker
from gridarena_agents._parallel import distributed
from gridarena_agents._policies.checkpoint import Checkpoint, Progress, members, prefixed
from gridarena_agents._policies.level_sets import require_held_out_playable
from gridarena_agents._policies.roster import Roster
from gridarena_agents._training.curriculum import Curriculum
from gridarena_agents._training.environments import Games
from gridarena_agents._training.first_weights import take_weights
from gridarena_agents._training.optimizer_state import MISFIT, moments_of, restore_moments
from gridarena_agents._training.overlap import Overlap
from gridarena_agents._training.yardstick import Yardstick


@dataclass(frozen=True)
class _Played:
    rollout: Rollout
    schedule: float
    ticks: int
    metrics: dict[str, float]
    seconds: float


class Trainer:
    """It changes torch's thread count as it works."""

    def __init__(
        self, config: TrainConfig, resumed: Checkpoint | None = None, roster: Roster | None = None
    ) -> None:
        seed = (
            distributed.of_first_rank(secrets.randbits(31)) if config.seed is None else config.seed
        )
        self.config = config = self_contained(replace(config, seed=seed).checked())
        self.seed, roster, device = seed, roster or Roster(), checked_device(config.device)
        self.progress = Progress() if resumed is None else replace(resumed.progress)
        # A resumed run starts new games, from seeds that it has not used yet.
        seeds = np.random.SeedSequence([seed, self.progress.updates]).generate_state(5)
        network_seed, sampling_seed, game_seed, spare_seed, playing_seed = seeds.tolist()
        # The ranks start from the same weights, and draw different actions.
        generator = torch.Generator(device).manual_seed(sampling_seed + distributed.index())
        self.spare_seed = spare_seed + distributed.index()
        torch.set_num_threads(1)
        reuse_freed_memory()
        methods = method_parts(config)
        self._method_part = methods[0]
        # What "auto" chooses can change with the levels, and a resumed run keeps its network.
        is_kept = resumed is not None and config.network == AUTO
        fitted = (
            replace(config, network=resumed.network.spec.name) if resumed and is_kept else config
        )
        # Made even if a warm-up comes before them, so that their settings are checked at once.
        with closing(Games(config, roster)) as games, torch.random.fork_rng(devices=[]):
            spec = fit_spec(games.envs, fitted)
            new_network = network_maker(spec, games.envs, config)
            others = [
                (NETWORK, spec.name),
                (MASKS, config.masks),
                *((WRAPPER, one) for one in config.wrappers),
            ]
            chosen = methods + [find_part(*one) for one in others]
            check_options(config.options, chosen)
            self._users_parts = [one for one in chosen if one.file and one.kind != WRAPPER]
            parts = tuple(getattr(games.envs.unwrapped, "reward_parts", ()))
            torch.default_generator.manual_seed(network_seed)
            setup = MethodSetup(
                config,
                lambda: new_network().to(device),
                generator,
                parts,
                methods[0],
            )
            self.method = new_method(methods, setup)
            self.network = self.method.network
            self._overlap = None
            # A method that chooses who acts does so as it stands, and not an update ago.
            if config.overlap and type(self.method).actor is Method.actor:
                thread_safe = _is_thread_safe(config, chosen, roster)
                self._overlap = Overlap(self.network, setup.new_network(), config, thread_safe)
                generator = torch.Generator(device).manual_seed(playing_seed + distributed.index())
        self._ahead: _Played | None = None
        require_held_out_playable(config, self.network)
        if resumed is not None:
            self._restore(resumed)
        elif config.start_from is not None:
            take_weights(self.network, config.start_from)
        self.games = Curriculum(
            config, self.network, roster, self.progress.steps, game_seed, generator
        )
        self._restore_helpers({} if resumed is None else resumed.helpers)
        self._yardstick = Yardstick(config, self.network, spare_seed)
        self._longest_update = 0.0
        # The search is part of the training, and so of its budget.
        searched = self.games.exploration.seconds if self.games.exploration else 0.0
        self._search_seconds = distributed.largest(searched)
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
        """Learn from one rollout, and return the metrics. With overlap, the next is played too."""
        config, start, cpu_start = self.config, time.perf_counter(), time.process_time()
        played, self._ahead = self._ahead, None
        lag, seconds_playing = int(played is not None), 0.0
        if played is None:
            played = self._prepared(self.progress.steps)()
            seconds_playing = played.seconds
        steps = played.rollout.played.numel() * distributed.count()
        steps_after = self.progress.steps + steps
        overlap = self._overlap if steps_after < (config.steps or math.inf) else None
        if overlap and overlap.refresh(played.rollout.last_inputs):
            play = self._prepared(steps_after, overlap)
            learn = partial(self._learn, played)
            self._ahead, learned = overlap.run(play, learn, self.games.limit_threads)
            seconds_playing += self._ahead.seconds
        else:
            learned = self._learn(played, config.thread_count)
        losses, seconds_learning = learned
        weights = torch.stack([one.detach().sum() for one in self.network.parameters()]).sum()
        if not all(map(math.isfinite, [weights.item(), *losses.values()])):
            raise Error(
                f"Training diverged in update {self.progress.updates + 1}; the last checkpoint is "
                "untouched. Lower the learning rate or the reward weights"
                + "".join(f", or look for a NaN in the {part}" for part in self._users_parts)
                + "."
            )
        if taken := losses.keys() & asdict(self.progress).keys():
            raise InputError(
                f"The {self._method_part} logs {min(taken)!r}, which is already the name of a "
                "metric. Rename it."
            )
        measured = self._yardstick.metrics(self.progress.updates)
        seconds = distributed.largest(time.perf_counter() - start)

        self._longest_update = max(self._longest_update, seconds)
        self.progress.updates += 1
        self.progress.steps += steps
        self.progress.ticks += int(distributed.total(played.ticks))
        self.progress.seconds += seconds + self._search_seconds
        self.progress.cpu_seconds += distributed.total(time.process_time() - cpu_start)
        self.progress.cpu_seconds += self._search_seconds
        self._search_seconds = 0.0
        speeds = {
            "steps_per_second": steps / seconds,
            "share_playing": seconds_playing / seconds,
            "share_learning": seconds_learning / seconds,
            "lag": lag,
        }
        return asdict(self.progress) | speeds | losses | played.metrics | measured

    def checkpoint(self) -> Checkpoint:
        helpers: dict[str, Tensor] = {}
        for name, (module, optimizer) in self._helpers().items():
            helpers |= prefixed(f"{name}.network", module.state_dict())
            helpers |= prefixed(f"{name}.optimizer", moments_of(optimizer) if optimizer else {})
        env_kwargs = self.config.env_kwargs()
        env_kwargs.pop("seat", None)  # The policy plays either.
        if named := env_kwargs.pop("opponent", None):
            # An environment knows the bots by name, but not the run's other players or its pool.
            names = (*gym_microrts.bot_names(), SELF, RANDOM, IDLE)
            known = tuple(one for one in named if one in names) or (SELF,) * ("game" in env_kwargs)
            env_kwargs |= {"opponent": known} if known else {}
        return Checkpoint(
            self.config.env_id,
            env_kwargs,
            asdict(self.config),
            self.progress,
            self.network,
            moments_of(self.method.main.optimizer),
            helpers,
        )

    def close(self) -> None:
        if self._overlap:
            self._overlap.close()
        self.games.close()
        self._yardstick.close()

    def _prepared(self, steps: int, overlap: Overlap | None = None) -> Callable[[], _Played]:
        """What plays the rollout that follows so many steps."""
        config, method = self.config, self.method
        schedule = config.progress_after(steps, self.progress.seconds)
        self.games.prepare(steps, schedule)
        teaching = method.teaching(schedule)
        actor = overlap.actor if overlap else partial(method.actor, schedule)
        if not (overlap and overlap.is_side_by_side):
            # While games are played, torch's idle threads would only spin on the engine's cores.
            torch.set_num_threads(1 if self.network.per_actor else config.thread_count)

        def play() -> _Played:
            start = time.perf_counter()
            rollout, ticks = self.games.play(actor, teaching)
            metrics = self.games.metrics()
            return _Played(rollout, schedule, ticks, metrics, time.perf_counter() - start)

        return play

    def _learn(self, played: _Played, threads: int) -> tuple[dict[str, float], float]:
        """The losses, and the seconds that it took."""
        start = time.perf_counter()
        torch.set_num_threads(threads)
        with blamed_on(self._method_part):
            losses = self.method.learn(played.rollout, played.schedule)
            losses = {name: float(one) for name, one in losses.items()}
        return losses | self.games.rehearse(self.method.main), time.perf_counter() - start

    def _fraction_of_steps(self) -> float:
        return self.progress.steps / (self.config.steps or math.inf)

    def _fraction_of_time(self, ahead: float = 0.0) -> float:
        return (self.progress.seconds + ahead) / (60 * (self.config.minutes or math.inf))

    def _restore(self, resumed: Checkpoint) -> None:
        old, new = resumed.network.spec, self.network.spec
        weights, own = resumed.network.state_dict(), self.network.state_dict()
        fits = {k: v.shape for k, v in weights.items()} == {k: v.shape for k, v in own.items()}
        if not fits or (old.name, old.choices, old.options) != (new.name, new.choices, new.options):
            raise InputError(
                f"The run has the network {old}, but these settings need {new}. Resume without "
                "changing its network, width or observation."
            )
        self.network.load_state_dict(weights)
        if resumed.config.get("optimizer", "adam") != self.config.optimizer:
            raise InputError("A run cannot change its optimizer. Resume without that flag.")
        if resumed.config.get("start_from") != self.config.start_from:
            raise InputError("A run that is resumed has its own weights. Leave start_from out.")
        restore_moments(self.method.main.optimizer, resumed.optimizer)

    def _restore_helpers(self, stored: dict[str, Tensor]) -> None:
        for name, (module, optimizer) in self._helpers().items():
            # A helper that the run did not have before starts afresh.
            if weights := members(f"{name}.network", stored):
                try:
                    module.load_state_dict(weights)
                except RuntimeError:
                    raise InputError(MISFIT) from None
                if optimizer:
                    restore_moments(optimizer, members(f"{name}.optimizer", stored))

    def _helpers(self) -> dict[str, tuple[nn.Module, Optimizer | None]]:
        pool = self.games.past.networks if self.games.past else []
        return {**self.method.helpers, **{f"past{n}": (one, None) for n, one in enumerate(pool)}}


def _is_thread_safe(config: TrainConfig, parts: list[Part], roster: Roster) -> bool:
    """Users' code on both threads could share state, and a window needs the main thread."""
    learns = [part.kind in (NETWORK, METHOD) for part in parts if part.file]
    learns += [False for name in config.players if roster.find(name).kind == "python"]
    return len(set(learns)) < 2 and not config.env_options.get("render_mode")
