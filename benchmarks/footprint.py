"""What the environments cost apart from their steps: the time to start, memory and threads."""

import gc
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from typing import Any

import gymnasium as gym
import psutil

from figures import Benchmark, Results, Rounds, markdown, spread, take_turns

ROUNDS = 3
MICRORTS = {"id": "gym_microrts:MicroRTS-v0", "map": "basesWorkers16x16"}
ENGINES = {
    "µRTS": MICRORTS | {"map": "random16x16", "opponent": "lightRushAI"},
    "Grid games": {"id": "griddly_lite:GridGame-v0", "game": "skirmish", "max_steps": 2000},
}
OPPONENTS = {"In self-play": "self", "Against lightRushAI": "lightRushAI"}
FIRST_STEP = """
import sys, time, gymnasium as gym
envs = gym.make_vec(sys.argv[1], 8)
envs.reset()
envs.step(envs.sample_actions())
print(time.time())
"""


def opened(options: dict[str, Any], slots: int) -> closing[Any]:
    envs = gym.make_vec(num_envs=slots, copy=False, **options)
    envs.reset(seed=0)
    return closing(envs)


def play(envs: Any, steps: int) -> None:
    for _ in range(steps):
        envs.step(envs.sample_actions())


def footprint() -> tuple[int, int]:
    """Resident bytes, and threads."""
    gc.collect()
    process = psutil.Process()
    return process.memory_info().rss, process.num_threads()


def in_new_process(function: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def seconds_to_first_step(engine: str, **variables: str) -> float:
    command, start = [sys.executable, "-c", FIRST_STEP, ENGINES[engine]["id"]], time.time()
    return float(subprocess.check_output(command, env=os.environ | variables)) - start


def with_empty_cache() -> float:
    with tempfile.TemporaryDirectory() as folder:
        return seconds_to_first_step("Grid games", NUMBA_CACHE_DIR=folder)


def starting(case: str, quick: bool) -> Rounds:
    sides = {engine: partial(seconds_to_first_step, engine) for engine in ENGINES}
    if quick:
        return take_turns(sides, 1)
    seconds_to_first_step("Grid games")  # Fills the usual cache.
    return take_turns(sides | {"Grid games, the first time on a machine": with_empty_cache}, ROUNDS)


def kilobytes_of_a_slot(opponent: str, quick: bool) -> float:
    options = MICRORTS | {"opponent": opponent}
    slots, steps = (64, 2) if quick else (4096, 1000)
    with opened(options, 64) as warm:  # so that Java and its compiled code are not counted
        play(warm, 5 * steps)
        before = footprint()[0]
        with opened(options, slots) as envs:
            play(envs, steps)
            return (footprint()[0] - before) / slots / 1e3


def memory(case: str, quick: bool) -> Rounds:
    sides = {
        label: partial(in_new_process, kilobytes_of_a_slot, opponent, quick)
        for label, opponent in OPPONENTS.items()
    }
    return take_turns(sides, 1 if quick else ROUNDS)


def table(unit: str, results: Results) -> str:
    [(case, rounds)] = results.items()
    return markdown([{case: side, unit: spread(one, ".1f")} for side, one in rounds.items()])


def many_steps(engine: str, quick: bool) -> list[tuple[int, int]]:
    """The footprint after each fifth of 100 million steps."""
    readings, slots = [], 256
    with opened(ENGINES[engine], slots) as envs:
        for _ in range(5):
            play(envs, 1 if quick else 20_000_000 // slots)
            readings.append(footprint())
    return readings


def many_environments(engine: str, quick: bool) -> list[tuple[int, int]]:
    """The footprint after each fifth of 1,000 environments."""
    readings = []
    for _ in range(5):
        for _ in range(1 if quick else 200):
            with opened(ENGINES[engine] | {"threads": 2}, 32) as envs:
                play(envs, 5)
        readings.append(footprint())
    return readings


LIVES = {
    f"{engine}, {length}": (life, engine)
    for length, life in {
        "100 million steps": many_steps,
        "1,000 environments": many_environments,
    }.items()
    for engine in ENGINES
}


def soak(case: str, quick: bool) -> list[tuple[int, int]]:
    return in_new_process(*LIVES[case], quick)


def soak_table(results: Results) -> str:
    rows = [
        {
            "": case,
            "Memory, MB": f"{first[0] / 1e6:.0f} to {last[0] / 1e6:.0f}",
            "Threads": f"{first[1]} to {last[1]}",
        }
        for case, (first, *_, last) in results.items()
    ]
    return markdown(rows)


STARTING = Benchmark(lambda: ["Engine"], starting, partial(table, "Seconds"))
MEMORY = Benchmark(lambda: ["A µRTS slot"], memory, partial(table, "kB"))
SOAK = Benchmark(LIVES.keys, soak, soak_table, timed=False)
