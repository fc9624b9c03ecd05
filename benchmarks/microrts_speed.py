"""Steps a second of MicroRTS-v0 beside gym-microrts 0.6.0, and the cost of the bots' bridge."""

import time
from contextlib import closing
from dataclasses import dataclass
from functools import cache, partial
from statistics import median
from typing import Any

import gymnasium as gym
import numpy as np

import original_microrts
from figures import Benchmark, Results, markdown, ratio, ratios, spread, take_turns, typical
from peers import run_peer

ENV_ID = "gym_microrts:MicroRTS-v0"
ROUNDS = 5
# The least seconds of a turn, and the steps of an episode.
TURN, QUICK_TURN = (1.5, 2000), (0.01, 10)
SHARED_MEMORY, ORDINARY = "MicroRTSGridModeSharedMemVecEnv", "MicroRTSGridModeVecEnv"


@dataclass(frozen=True)
class Ours:
    opponent: str
    sizes: tuple[int, ...] = (128, 256, 512, 1024)
    copy: bool = False
    threads: int | None = 1
    label = "Ours on one thread"

    def speed(self, slots: int, seconds: float, episode: int) -> float:
        options = {"opponent": self.opponent, "copy": self.copy, "threads": self.threads}
        with closing(gym.make_vec(ENV_ID, slots, **options)) as envs:
            envs.reset(seed=0)

            def timed_step() -> float:
                actions = envs.sample_actions()
                start = time.perf_counter()
                envs.step(actions)
                return time.perf_counter() - start

            return original_microrts.steps_per_second(timed_step, slots, seconds, episode)


@dataclass(frozen=True)
class Original:
    opponent: str
    sizes: tuple[int, ...] = (8, 24, 64)
    class_name: str = SHARED_MEMORY

    @property
    def label(self) -> str:
        return "Shared-memory class" if self.class_name == SHARED_MEMORY else "Ordinary class"

    def speed(self, *turn: float) -> float:
        return float(run_peer("original_microrts.py", self.class_name, self.opponent, *turn))


class OldApi(Original):
    """Our class of the same name as the original's, timed by the same code."""

    def speed(self, *turn: float) -> float:
        return original_microrts.measure(self.class_name, self.opponent, *turn)


HEADLINE = "Self-play, `copy=False`, one thread"
COMPARISONS = {
    HEADLINE: (Ours("self"), Original("self")),
    "The same, two threads": (Ours("self", (256, 512, 1024, 2048), threads=2), Ours("self")),
    "Self-play, default options": (
        Ours("self", (32, 64, 128, 256), copy=True, threads=None),
        Original("self", (4, 8, 24), ORDINARY),
    ),
    "Against lightRushAI, `copy=False`, one thread": (
        Ours("lightRushAI", (64, 128, 256)),
        Original("lightRushAI"),
    ),
    "Against coacAI, `copy=False`, one thread": (
        Ours("coacAI", (8, 24, 64)),
        Original("coacAI", (4, 8, 24), ORDINARY),
    ),
    f"Self-play, our `{ORDINARY}`": (
        OldApi("self", class_name=ORDINARY),
        Original("self", (4, 8, 24), ORDINARY),
    ),
}


@cache
def best_size(side: Ours | Original) -> int:
    return max(side.sizes, key=lambda slots: side.speed(slots, *TURN))


def compare(case: str, quick: bool) -> dict[str, Any]:
    sides = dict(zip(("ours", "peer"), COMPARISONS[case], strict=True))
    slots = {name: side.sizes[0] if quick else best_size(side) for name, side in sides.items()}
    turn = QUICK_TURN if quick else TURN
    turns = {name: partial(side.speed, slots[name], *turn) for name, side in sides.items()}
    return {"slots": slots} | take_turns(turns, 1 if quick else ROUNDS)


def table(results: Results) -> str:
    rows = [
        {
            "Ours": case,
            "Peer": COMPARISONS[case][1].label,
            "Slots": one["slots"]["ours"],
            "Steps/s": typical(one["ours"]),
            "Peer's": typical(one["peer"]),
            "Ratio": ratio(one["ours"], one["peer"]),
        }
        for case, one in results.items()
    ]
    return markdown(rows, labels=2)


def headline(results: Results, hardware: str) -> str:
    ours, peer = results[HEADLINE]["ours"], results[HEADLINE]["peer"]
    return (
        f"On one thread ({hardware}), µRTS makes {median(ours) / 1e6:.1f} million steps a second "
        f"in random self-play on 16×16, {typical(ratios(ours, peer))} times as many as Gym-µRTS's "
        "fastest class."
    )


def bridge_shares(bot: str, quick: bool) -> list[float]:
    """The time spent mirroring the game and reading the bot's answers, over the bot's own."""
    with closing(gym.make_vec(ENV_ID, 24, opponent=bot, copy=False, threads=1)) as envs:
        envs.reset(seed=0)
        totals = []
        for _ in range(1 + ROUNDS):  # The first pass warms up.
            for _ in range(10 if quick else 2000):
                envs.step(envs.sample_actions())
            totals.append(np.array(envs._batch._engine.java.watchdog.nanosInBotsAndBridge()))
    in_bot, in_bridge = np.diff(totals, axis=0).T
    return (in_bridge / in_bot).tolist()


def bridge_sentence(results: Results) -> str:
    [(bot, shares)] = results.items()
    return f"The bridge costs {spread(shares, '.1%')} of {bot}'s own time."


SPEED = Benchmark(COMPARISONS.keys, compare, table, headline)
BRIDGE = Benchmark(lambda: ["coacAI"], bridge_shares, bridge_sentence)
