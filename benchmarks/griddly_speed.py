"""Game steps a second on Griddly's 32 games, beside griddly 1.6.7.

Both sides play level 0 with uniformly random actions, Vector observations and resets, on one
thread. Ours also writes its masks. The two take turns, and each figure is the median of the rounds.
Needs `gridarena install griddly`.
"""

import statistics
import time
from dataclasses import dataclass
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
    only: str = ""
    """Just the games whose path holds this."""
    json: bool = False


class Stepper:
    """A batch, and uniformly random actions for it that were drawn beforehand."""

    def __init__(self, games, threads=1, **options):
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
    ours = Stepper(chosen.games, game=path)
    ours.steps_per_second(chosen.seconds, least_steps=500)  # so that episodes are out of step
    rounds = [
        (
            float(run_peer("original_griddly.py", path, chosen.seconds)),
            ours.steps_per_second(chosen.seconds),
        )
        for _ in range(chosen.rounds)
    ]
    return {
        "game": Path(path).stem,
        "griddly": round(statistics.median(theirs for theirs, _ in rounds)),
        "gridarena": round(statistics.median(mine for _, mine in rounds)),
        "ratio": round(statistics.median(mine / theirs for theirs, mine in rounds), 1),
    }


def main(chosen):
    rows = [measure(path, chosen) for path in GAME_PATHS.values() if chosen.only in path]
    ratios = [row["ratio"] for row in rows]
    summary = {"geometric_mean": round(statistics.geometric_mean(ratios), 1), "least": min(ratios)}
    if chosen.json:
        print_json({"hardware": hardware(), "games": rows, **summary})
    else:
        print_table(rows)
        print(f"Geometric mean {summary['geometric_mean']}×, least {min(ratios)}×; {hardware()}")


if __name__ == "__main__":
    main(tyro.cli(Arguments, description=__doc__))
