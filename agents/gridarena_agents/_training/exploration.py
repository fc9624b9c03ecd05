"""Exploration for grid games, whose engine can search and can start a game anywhere.

Training gets a bonus for a win and for rarely seen observations. With a search, most games also
start somewhere along a winning line, and the network rehearses that line unless it won by luck, as
in Go-Explore (Ecoffet et al. 2021). None of this reaches the evaluation or the logged win rates.
"""

import math
import time
from contextlib import closing
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np
import torch
from gymnasium.vector import VectorWrapper
from torch import Tensor

import griddly_lite
from gridarena._base.errors import InputError
from gridarena._core.batch import Array
from gridarena_agents._config.training import SELF, TrainConfig
from gridarena_agents._learning import ppo
from gridarena_agents._learning.acting import Agent
from gridarena_agents._networks.inputs import Inputs, on_device
from gridarena_agents._parallel import distributed

_WIN_BONUS, _COUNT_BONUS = 5.0, 0.05
_COUNT_BITS = 20
_FAIR_SHARE = 0.25
"""Of the games, those that always start at the level's beginning."""
_REHEARSALS = 8
"""Gradient steps on the lines after each update."""
_TRIALS = 16
"""A line is rehearsed if it wins under this many other seeds too."""
_MOST_LEVELS_SEARCHED = 20
_MOST_SECONDS = 20.0
_MOST_STEPS_SHORTENING = 1_000_000
_UNWON_LINES = 16


class _Step(NamedTuple):
    snapshot: bytes
    observations: Array
    info: dict[str, Array]
    actions: Array


class Exploration:
    def __init__(self, config: TrainConfig, agent: Agent) -> None:
        """The agent reads the lines, and must not be one that plays."""
        self._config = config
        self._options = {k: v for k, v in config.env_kwargs().items() if k != "opponent"}
        self.progress = 0.0
        self.seconds = 0.0
        """Spent searching."""
        self.players = griddly_lite.load_game(self._options["game"]).players
        self.counts = np.zeros(1 << _COUNT_BITS, np.float32)
        self.starts: list[bytes] = []
        self._lines: list[tuple[Inputs, Tensor]] = []
        levels = list(dict.fromkeys(self._options["level"]))
        # A line needs every seat, and would contradict a teacher.
        is_alone = set(config.opponents) <= {SELF} and config.teacher is None
        can_search = is_alone and len(levels) <= _MOST_LEVELS_SEARCHED
        for level in levels if config.explores_by == "search" and can_search else ():
            self._search(level, len(levels), agent)
        self.fair_slots = config.slots
        if self.starts:
            self.fair_slots = self.players * math.ceil(_FAIR_SHARE * config.slots / self.players)

    def wrap(self, envs: Any) -> Any:
        return _Exploring(envs, self)

    def rehearse(self, learner: ppo.Learner) -> dict[str, float]:
        # Every rank must take the same steps, though a search that runs out of time can differ.
        if distributed.largest(not self._lines):
            return {}
        for _ in range(_REHEARSALS):
            log_probs = [
                learner.network.distribution_and_values(inputs)[0].log_prob(actions)
                for inputs, actions in self._lines
            ]
            loss = torch.cat(log_probs).mean().neg()
            ppo.descend(learner.optimizer, loss, self._config)
        return {"line_loss": loss.item()}

    def _search(self, level: int | str, levels: int, agent: Agent) -> None:
        config, options, steps = self._config, self._options, self._config.steps or math.inf
        seconds = min(_MOST_SECONDS, 20 * (config.minutes or math.inf), max(1, steps / 50_000))
        try:
            solution = griddly_lite.solve(
                options["game"],
                level,
                seconds=seconds / levels,
                # On one thread and with a budget in steps, a seed repeats its run.
                threads=1,
                shorten=int(min(_MOST_STEPS_SHORTENING, steps) / levels),
                max_steps=options["max_steps"],
                limits=options.get("limits"),
            )
        except griddly_lite.GameRuleError:
            raise
        except InputError:  # The players compete, or the level is too large to search.
            return
        began, archive = time.monotonic(), solution.archive
        if solution.actions is not None:
            line = self._play(level, solution.actions, solution.seed)
            self.starts += [step.snapshot for step in line]
            if self._always_wins(level, line):
                self._lines.append(_lesson(line, agent))
        else:
            for state in np.unique(np.linspace(0, len(archive) - 1, _UNWON_LINES).astype(int))[1:]:
                self.starts.append(
                    self._play(level, archive.line(state), solution.seed)[-1].snapshot
                )
        self.seconds += solution.seconds + time.monotonic() - began

    def _play(self, level: int | str, line: Array, seed: int) -> list[_Step]:
        steps = []
        with closing(gym.make_vec(self._config.env_id, self.players, **self._options)) as envs:
            observations, info = envs.reset(seed=seed, options={"level": level})
            for actions in line.reshape(len(line), *(envs.action_space.shape or ())):
                snapshot = envs.get_state(game=0)  # type: ignore[attr-defined]
                steps.append(_Step(snapshot, observations, info, actions))
                observations, *_, info = envs.step(actions)
        return steps

    def _always_wins(self, level: int | str, line: list[_Step]) -> bool:
        slots = _TRIALS * self.players
        with closing(gym.make_vec(self._config.env_id, slots, **self._options)) as envs:
            # From a reset, which may itself draw something that the line depends on.
            envs.reset(seed=1, options={"level": level})
            for step in line:
                info = envs.step(np.concatenate([step.actions] * _TRIALS))[-1]
        return bool((info["result"] == 1).all())


def _lesson(line: list[_Step], agent: Agent) -> tuple[Inputs, Tensor]:
    by_step = [agent.read(step.observations, step.info)[0] for step in line]
    from_env, inputs = agent.network.action_format.from_env, Inputs.concatenate(by_step)
    chosen = [
        from_env(one, step.actions, step.info) for one, step in zip(by_step, line, strict=True)
    ]
    actions = on_device(np.concatenate(chosen).astype(np.int64), inputs.masks.device)
    # A masked action does nothing, and so does action 0.
    return inputs, actions * inputs.masks.gather(1, actions)


class _Exploring(VectorWrapper):
    def __init__(self, envs: Any, exploration: Exploration) -> None:
        super().__init__(envs)
        self._exploration = exploration
        self._is_moved = np.arange(envs.num_envs) >= exploration.fair_slots
        space = envs.single_observation_space
        words = math.ceil(math.prod(space.shape) * space.dtype.itemsize / 4)
        self._bytes = np.zeros((envs.num_envs, 4 * words), np.uint8)
        self._factors = np.random.default_rng(0).integers(2**32, size=words, dtype=np.uint32) | 1

    def step(self, actions: Any) -> Any:
        observations, rewards, terminated, truncated, info = self.env.step(actions)
        exploration, results, fresh = self._exploration, info["result"], info["episode_start"]
        novelty = (1 - exploration.progress) ** 2 / np.sqrt(self._visit(observations))
        rewards = rewards + _COUNT_BONUS * novelty + _WIN_BONUS * (results > 0)
        if (moved := fresh & self._is_moved).any():
            terminated, truncated = terminated.copy(), truncated.copy()
            kept = {"result": results.copy(), "episode_start": fresh.copy()}
            # One start for all the games that begin in this step, which costs one call.
            observations, loaded = self.unwrapped.set_state(  # type: ignore[attr-defined]
                exploration.starts[self.np_random.integers(len(exploration.starts))],
                games=np.flatnonzero(moved[:: exploration.players]),
                seed=int(self.np_random.integers(2**31)),
            )
            info = info | loaded | kept
        return observations, rewards, terminated, truncated, info

    def _visit(self, observations: Array) -> Array:
        """Counts each slot's observation by its hash, and returns how often it has been seen."""
        flat = observations.reshape(len(observations), -1).view(np.uint8)
        self._bytes[:, : flat.shape[1]] = flat
        hashes = np.einsum("ij,j", self._bytes.view(np.uint32), self._factors)
        cells, counts = hashes >> (32 - _COUNT_BITS), self._exploration.counts
        np.add.at(counts, cells, 1)
        return np.asarray(counts[cells])
