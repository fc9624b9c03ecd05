"""Steps a second of MicroRTS-v0 beside gym-microrts 0.6.0, on basesWorkers16x16.

Both sides play random legal actions and give dense observations and masks. Only the time inside
the environment counts. Each side first finds its best batch size; then the two are measured in
turn, several times, because a shared machine's speed drifts. The medians are reported.
`--out FILE` also writes them and the hardware as JSON, after each comparison.
"""

import json as json_text
import statistics
import sys
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import gymnasium as gym
import numpy as np
import tyro

from gridarena._base.files import write_atomically
from gridarena._base.report import print_json, print_table
from original_microrts import measure, steps_per_second
from peers import hardware, run_peer

SECONDS = 1.5
LEAST_ROUNDS = 3


@dataclass(frozen=True)
class Ours:
    opponent: str
    copy: bool = False
    threads: int | None = 1
    sizes: tuple[int, ...] = (128, 256, 512, 1024)

    def measure(self, slots):
        options = {"opponent": self.opponent, "copy": self.copy, "threads": self.threads}
        envs = gym.make_vec("gym_microrts:MicroRTS-v0", slots, **options)
        envs.reset(seed=0)

        def timed_step():
            actions = envs.sample_actions()
            start = time.perf_counter()
            envs.step(actions)
            return time.perf_counter() - start

        speed = steps_per_second(timed_step, slots, SECONDS)
        envs.close()
        return speed


@dataclass(frozen=True)
class Original:
    opponent: str
    class_name: str = "MicroRTSGridModeSharedMemVecEnv"
    sizes: tuple[int, ...] = (8, 24, 64)

    def measure(self, slots):
        arguments = self.class_name, self.opponent, slots, SECONDS
        return float(run_peer("original_microrts.py", *arguments))


@dataclass(frozen=True)
class OldApi:
    """Our class of the same name as the original's, timed by the same code."""

    opponent: str
    class_name: str = "MicroRTSGridModeVecEnv"
    sizes: tuple[int, ...] = (8, 24, 64)

    def measure(self, slots):
        return measure(self.class_name, self.opponent, slots, SECONDS)


ORDINARY = {"class_name": "MicroRTSGridModeVecEnv", "sizes": (4, 8, 24)}
COMPARISONS = {
    "self-play": (Ours("self"), Original("self")),
    "two-threads": (Ours("self", threads=2, sizes=(256, 512, 1024, 2048)), Ours("self")),
    "defaults": (Ours("self", True, None, (32, 64, 128, 256)), Original("self", **ORDINARY)),
    "lightRushAI": (Ours("lightRushAI", sizes=(64, 128, 256)), Original("lightRushAI")),
    "coacAI": (Ours("coacAI", sizes=(8, 24, 64)), Original("coacAI", **ORDINARY)),
    "old-api": (OldApi("self"), Original("self", **ORDINARY)),
}


@cache
def best_size(side):
    speeds = {slots: side.measure(slots) for slots in side.sizes}
    print(side, {slots: round(speed) for slots, speed in speeds.items()}, file=sys.stderr)
    return max(speeds, key=speeds.get)


def compare(name, rounds):
    sides = COMPARISONS[name]
    sizes = [best_size(side) for side in sides]
    pairs = [[side.measure(best_size(side)) for side in sides] for _ in range(rounds)]
    ratios = [ours / theirs for ours, theirs in pairs]
    ours, theirs = (round(statistics.median(speeds)) for speeds in zip(*pairs, strict=True))
    return {
        "comparison": name,
        "steps/s": ours,
        "slots": sizes[0],
        "peer's": theirs,
        "its slots": sizes[1],
        "ratio": round(statistics.median(ratios), 2),
        "range": f"{min(ratios):.2f}–{max(ratios):.2f}",
    }


def bridge_share():
    """The time spent mirroring the game and reading Coac's answers, over Coac's own."""
    envs = gym.make_vec("gym_microrts:MicroRTS-v0", 24, opponent="coacAI", copy=False, threads=1)
    envs.reset(seed=0)
    totals = []
    for _ in range(2):  # The first pass warms up.
        for _ in range(4000):
            envs.step(envs.sample_actions())
        totals.append(np.array(envs._batch._engine.java.watchdog.nanosInBotsAndBridge()))
    in_bot, in_bridge = totals[1] - totals[0]
    return in_bridge / in_bot


def main(
    only: tuple[str, ...] = tuple(COMPARISONS),
    rounds: int = 5,
    json: bool = False,
    out: Path | None = None,
):
    if rounds < LEAST_ROUNDS:
        raise SystemExit(f"A median needs --rounds {LEAST_ROUNDS} or more.")
    if unknown := set(only) - set(COMPARISONS):
        raise SystemExit(f"--only takes {', '.join(COMPARISONS)}; not {', '.join(unknown)}.")
    if out and not out.parent.is_dir():
        raise SystemExit(f"--out: make the folder {out.parent} first.")
    report = {"hardware": hardware(), "rounds": rounds, "results": [], "bridge_share": None}

    def save():
        if out:
            write_atomically(out, json_text.dumps(report, indent=2).encode())

    for name in only:
        report["results"].append(compare(name, rounds))
        save()
    if "coacAI" in only:
        report["bridge_share"] = bridge_share()
        save()
    if json:
        print_json(report)
    else:
        print(hardware())
        print_table(report["results"])
        if report["bridge_share"] is not None:
            print(f"The bridge costs {report['bridge_share']:.1%} of coacAI's own time.")


if __name__ == "__main__":
    tyro.cli(main, description=__doc__)
