"""Game steps a second on Griddly's games, beside griddly 1.6.7."""

import time
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

import gymnasium as gym
import numpy as np

from figures import Benchmark, Results, markdown, ratio, ratios, spread, take_turns, typical
from griddly_lite._language.originals import GAME_PATHS
from peers import run_peer

ENV_ID = "griddly_lite:GridGame-v0"
GAMES, SECONDS, ROUNDS = 512, 0.15, 3


class Stepper:
    """A batch, and uniformly random actions for it that were drawn beforehand."""

    def __init__(self, games: int, threads: int = 1, compiled: bool = True, **options: Any) -> None:
        players = gym.make_vec(ENV_ID, 840, **options).player_count
        self.games = games
        self.envs = gym.make_vec(ENV_ID, games * players, threads=threads, copy=False, **options)
        space = self.envs.single_action_space
        sizes = getattr(space, "nvec", None) if space.shape else space.n
        # Many more than a batch needs, taken from a random place, so that no game repeats itself.
        self.random = np.random.default_rng(0)
        self.pool = self.random.integers(sizes, size=(self.envs.num_envs + 50_000, *space.shape))
        self.envs.reset(seed=0)
        # Left alone, the batch would pause to compile in the middle of a timing.
        engine, began = self.envs._batch._engine, time.perf_counter()
        engine.specialise() if compiled else engine.keep_interpreting()
        self.compile_seconds = time.perf_counter() - began

    def steps_per_second(self, seconds: float, least_steps: int = 100) -> float:
        """The step after an ending only resets, so its time counts and the step does not."""
        slots, steps, resets = self.envs.num_envs, 0, 0
        starts = self.random.integers(50_000, size=least_steps).tolist()
        began = time.perf_counter()
        while time.perf_counter() - began < seconds:
            for start in starts:
                resets += np.count_nonzero(self.envs.step(self.pool[start : start + slots])[2])
            steps += len(starts) * slots
        return (steps - resets) * self.games / slots / (time.perf_counter() - began)


def measure(path: str, quick: bool) -> dict[str, Any]:
    seconds = 0.01 if quick else SECONDS
    compiled, interpreted = (Stepper(GAMES, compiled=on, game=path) for on in (True, False))
    for one in (compiled, interpreted):
        one.steps_per_second(seconds, least_steps=500)  # so that episodes are out of step
    sides = {
        "griddly": lambda: float(run_peer("original_griddly.py", path, seconds)),
        "compiled": lambda: compiled.steps_per_second(seconds),
        "interpreted": lambda: interpreted.steps_per_second(seconds),
    }
    return take_turns(sides, 1 if quick else ROUNDS) | {"compiling": compiled.compile_seconds}


def by_game(results: Results, side: str) -> list[float]:
    return [median(ratios(one[side], one["griddly"])) for one in results.values()]


def table(results: Results) -> str:
    compiled, interpreted = by_game(results, "compiled"), by_game(results, "interpreted")
    summary = (
        f"Over {len(results)} games, the geometric mean of the ratio is "
        f"**{geometric_mean(compiled):.1f}** once a game is compiled, and "
        f"{geometric_mean(interpreted):.1f} before. The seconds that it takes to compile a game "
        f"are {spread([one['compiling'] for one in results.values()], '.1f')}."
    )
    rows = [
        {
            "Game": Path(path).stem,
            "griddly": typical(one["griddly"]),
            "gridarena": typical(one["compiled"]),
            "Ratio": ratio(one["compiled"], one["griddly"]),
            "Ratio, interpreted": ratio(one["interpreted"], one["griddly"]),
        }
        for path, one in results.items()
    ]
    return f"{summary}\n\n{markdown(rows)}"


def headline(results: Results, hardware: str) -> str:
    return (
        f"Grid games run {geometric_mean(by_game(results, 'compiled')):.0f} times as fast as in "
        f"Griddly, as a geometric mean over its {len(results)} games."
    )


SPEED = Benchmark(GAME_PATHS.values, measure, table, headline)
