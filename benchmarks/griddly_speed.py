"""Game steps a second on Griddly's 32 games, beside griddly 1.6.7.

Both sides play level 0 with uniformly random actions, Vector observations and resets, on one
thread. Ours also writes its masks. The two take turns, and each figure is the median of the rounds.
Ours runs the game's own machine code, as it does after its first second; `interpreter` is the ratio
before that, and `compile_s` the pause between. Needs `gridarena install griddly`.
"""

import json
import statistics
import time
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import gymnasium as gym
import numpy as np
import tyro

import griddly_lite  # noqa: F401 (registers GridGame-v0)
from gridarena._base.report import print_json, print_table
from griddly_lite._language.originals import GAME_PATHS
from peers import hardware, run_peer


@dataclass(frozen=True)
class Arguments:
    games: int = 512
    """Games in our batch."""
    seconds: float = 0.25
    """For each side, game and round."""
    rounds: int = 3
    """At least 3."""
    only: str = ""
    """Just the games whose path holds this."""
    json: bool = False
    out: Path | None = None
    """Also write the results, the settings and the hardware to this JSON file."""


class Stepper:
    """A batch, and uniformly random actions for it that were drawn beforehand."""

    def __init__(self, games, threads=1, specialised=True, **options):
        players = gym.make_vec("GridGame-v0", 840, **options).player_count
        self.games = games
        self.envs = gym.make_vec(
            "GridGame-v0", games * players, threads=threads, copy=False, **options
        )
        space = self.envs.single_action_space
        sizes = getattr(space, "nvec", None) if space.shape else space.n
        # Many more than a batch needs, taken from a random place, so that no game repeats itself.
        self.random = np.random.default_rng(0)
        self.pool = self.random.integers(sizes, size=(self.envs.num_envs + 50_000, *space.shape))
        self.envs.reset(seed=0)
        # Left alone, the batch would pause to compile in the middle of a timing.
        engine, began = self.envs._batch._engine, time.perf_counter()
        engine.specialise() if specialised else engine.keep_interpreting()
        self.compile_seconds = time.perf_counter() - began

    def steps_per_second(self, seconds, least_steps=100):
        """The step after an ending only resets, so its time counts and the step does not."""
        slots, steps, resets = self.envs.num_envs, 0, 0
        starts = self.random.integers(50_000, size=least_steps).tolist()
        began = time.perf_counter()
        while time.perf_counter() - began < seconds:
            for start in starts:
                resets += np.count_nonzero(self.envs.step(self.pool[start : start + slots])[2])
            steps += len(starts) * slots
        return (steps - resets) * self.games / slots / (time.perf_counter() - began)


def measure(path, chosen):
    ours, interpreted = (Stepper(chosen.games, specialised=on, game=path) for on in (True, False))
    for one in (ours, interpreted):
        one.steps_per_second(chosen.seconds, least_steps=500)  # so that episodes are out of step
    rounds = [
        (
            float(run_peer("original_griddly.py", path, chosen.seconds)),
            ours.steps_per_second(chosen.seconds),
            interpreted.steps_per_second(chosen.seconds),
        )
        for _ in range(chosen.rounds)
    ]
    theirs, mine, slow = np.array(rounds).T
    return {
        "game": Path(path).stem,
        "griddly": round(np.median(theirs)),
        "gridarena": round(np.median(mine)),
        "ratio": round(float(np.median(mine / theirs)), 1),
        "interpreter": round(float(np.median(slow / theirs)), 1),
        "compile_s": round(ours.compile_seconds, 1),
    }


def main(chosen):
    paths = [path for path in GAME_PATHS.values() if chosen.only in path]
    if chosen.rounds < 3 or not paths:
        raise SystemExit("--rounds must be 3 or more, and --only part of some game's path.")
    if chosen.out:
        chosen.out.parent.mkdir(parents=True, exist_ok=True)
    rows = [measure(path, chosen) for path in paths]
    mean, slow = (
        round(statistics.geometric_mean(row[key] for row in rows), 1)
        for key in ("ratio", "interpreter")
    )
    least = min(row["ratio"] for row in rows)
    results = {
        "hardware": hardware(),
        "numba": version("numba"),
        "settings": {"games": chosen.games, "seconds": chosen.seconds, "rounds": chosen.rounds},
        "games": rows,
        "geometric_mean": mean,
        "least": least,
        "interpreter": slow,
    }
    if chosen.json:
        print_json(results)
    else:
        print_table(rows)
        print(f"Geometric mean {mean}× ({slow}× interpreted), least {least}×; {hardware()}")
    if chosen.out:
        chosen.out.write_text(json.dumps(results, indent=1) + "\n")


if __name__ == "__main__":
    main(tyro.cli(Arguments, description=__doc__))
