"""Exploration for grid games, whose engine can search and can start a game anywhere.

Training gets a bonus for a win and for rarely seen observations. With a search, most games also
start somewhere along a winning line, and each step along that line is rewarded. None of this
reaches the agent's evaluation, or the logged win rates and returns.
"""

import math
import time
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import VectorWrapper

import griddly_lite
from gridarena._base.errors import InputError
from gridarena._core.batch import Array
from gridarena_agents._config.training import TrainConfig

_WIN_BONUS, _LOSS_PENALTY = 5.0, 1.0
_COUNT_BONUS, _LINE_BONUS = 0.1, 0.5
_COUNT_BITS = 20
_LOOKAHEAD = 4
"""A state counts as progress if it is one of the line's next so many."""
_FAIR_SHARE = 0.25
"""Of the games, those that always start at the level's beginning."""
_MOST_LEVELS_SEARCHED = 20
_MOST_SECONDS = 20.0
_MOST_STEPS_SHORTENING = 1_000_000
_UNWON_LINES = 16


@dataclass(frozen=True)
class Start:
    snapshot: bytes
    step: int
    """Its place in its level's winning line."""


class Exploration:
    def __init__(self, config: TrainConfig) -> None:
        self._config = config
        self._options = config.env_kwargs()
        self._options.pop("opponent", None)
        self.progress = 0.0
        self.seconds = 0.0
        """Spent searching."""
        self.players = griddly_lite.load_game(self._options["game"]).players
        self.counts = np.zeros(1 << _COUNT_BITS, np.float32)
        self.starts: list[Start] = []
        self._factors = np.zeros(0, np.int64)
        levels = list(self._options["level"])
        plays_all_seats = set(config.opponents) <= {"self"}
        searched = config.explores_by == "search" and len(levels) <= _MOST_LEVELS_SEARCHED
        lines = (
            [self._search(level, len(levels)) for level in levels]
            if searched and plays_all_seats
            else []
        )
        self.lines = np.zeros(
            (len(lines), max(map(len, lines), default=0) + _LOOKAHEAD + 1, self.players), np.int64
        )
        """By level, step and seat, the hashes of a winning line's observations; then zeros."""
        for level, line in enumerate(lines):
            self.lines[level, : len(line)] = line
        games = config.slots // self.players
        self.fair_slots = (
            self.players * math.ceil(_FAIR_SHARE * games) if self.starts else config.slots
        )

    def wrap(self, envs: Any) -> Any:
        return _Exploring(envs, self)

    def hashes(self, observations: Array) -> Array:
        """Of each slot's observation. They are odd, so that 0 matches none."""
        flat = observations.reshape(len(observations), -1).view(np.uint8)
        words = np.pad(flat, [(0, 0), (0, -flat.shape[1] % 4)]).view(np.uint32)
        if len(self._factors) != words.shape[1]:
            self._factors = np.random.default_rng(0).integers(-(2**63), 2**63, words.shape[1]) | 1
        return np.asarray(np.einsum("ij,j", words, self._factors) * 2 + 1)

    def _search(self, level: int | str, levels: int) -> Array:
        """Notes the starts that it finds in a level, and returns the hashes of a winning line."""
        config, options, line = self._config, self._options, np.zeros((0, self.players), np.int64)
        steps = config.steps or math.inf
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
            return line
        began = time.monotonic()
        if solution.actions is not None:
            line, snapshots = self._play(level, solution.actions, solution.seed)
            self.starts += [Start(snapshot, step) for step, snapshot in enumerate(snapshots)]
        else:
            archive = solution.archive
            for state in np.unique(np.linspace(0, len(archive) - 1, _UNWON_LINES).astype(int))[1:]:
                snapshots = self._play(level, archive.line(state), solution.seed)[1]
                self.starts += [Start(snapshots[-1], 0)] if snapshots else []
        self.seconds += solution.seconds + time.monotonic() - began
        return line

    def _play(self, level: int | str, actions: Array, seed: int) -> tuple[Array, list[bytes]]:
        """The hashes and snapshots of the states along a line, but for one that ends the game."""
        hashes, snapshots = [], []
        with closing(gym.make_vec(self._config.env_id, self.players, **self._options)) as envs:
            observations, _ = envs.reset(seed=seed, options={"level": level})
            for action in actions:
                hashes.append(self.hashes(observations))
                snapshots.append(envs.unwrapped.get_state(game=0))  # type: ignore[attr-defined]
                observations = envs.step(np.reshape(action, envs.action_space.shape or ()))[0]
        return np.array(hashes), snapshots


class _Exploring(VectorWrapper):
    def __init__(self, envs: Any, exploration: Exploration) -> None:
        super().__init__(envs)
        self._exploration = exploration
        self._slots = np.arange(envs.num_envs)
        self._steps = np.zeros(envs.num_envs, int)
        """How far along its level's line each slot has come."""

    def step(self, actions: Any) -> Any:
        observations, rewards, terminated, truncated, info = self.env.step(actions)
        exploration, results, fresh = self._exploration, info["result"], info["episode_start"]
        hashes, fading = exploration.hashes(observations), 1 - exploration.progress
        cells = (hashes >> (64 - _COUNT_BITS)) & (len(exploration.counts) - 1)
        np.add.at(exploration.counts, cells, 1)
        bonuses = _COUNT_BONUS * fading**2 / np.sqrt(exploration.counts[cells])
        bonuses += _WIN_BONUS * (results > 0) - _LOSS_PENALTY * (results < 0)
        if not exploration.starts:
            return observations, rewards + bonuses, terminated, truncated, info
        bonuses += _LINE_BONUS * fading * self._advanced(hashes, info["level"])
        self._steps[fresh] = 0
        outcome = rewards + bonuses, terminated.copy(), truncated.copy()
        moved = fresh & (self._slots >= exploration.fair_slots)
        if moved.any():
            # One start for all the games that begin in this step, which costs one call.
            start = exploration.starts[self.np_random.integers(len(exploration.starts))]
            games = np.flatnonzero(moved[:: exploration.players])
            kept = {"result": results.copy(), "episode_start": fresh.copy()}
            observations, loaded = self.unwrapped.set_state(  # type: ignore[attr-defined]
                start.snapshot, games=games, seed=int(self.np_random.integers(2**31))
            )
            info, self._steps[moved] = info | loaded | kept, start.step
        return observations, *outcome, info

    def _advanced(self, hashes: Array, levels: Array) -> Array:
        lines, seats = self._exploration.lines, self._slots % self._exploration.players
        ahead = self._steps[:, np.newaxis] + np.arange(1, _LOOKAHEAD + 1)
        matches = lines[levels[:, np.newaxis], ahead, seats[:, np.newaxis]] == hashes[:, np.newaxis]
        advanced: Array = matches.any(axis=1)
        self._steps += advanced * (1 + matches.argmax(axis=1))
        return advanced
