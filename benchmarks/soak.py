"""Memory and threads over a long life, and what ten times the job costs.

`steps` and `environments` give the resident memory and the threads at each fifth of the way.
`scaling` gives the time for a fixed number of steps of each slot, and the memory of the batch, over
those of the usual job. Growing no faster than the job means at most 10.
"""

import gc
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from typing import Literal, get_args

import gymnasium as gym
import psutil
import tyro

from gridarena._base.report import print_json, print_table
from griddly_lite._language.catalogue import find_game
from griddly_scaling import enlarged
from peers import hardware

Table = Literal["steps", "environments", "scaling"]
ENGINES = {
    "µRTS": {"id": "gym_microrts:MicroRTS-v0", "map": "random16x16", "opponent": "lightRushAI"},
    "grid": {"id": "griddly_lite:GridGame-v0", "game": "skirmish", "max_steps": 2000},
}
SLOTS, STEPS = 256, 1000


def opened(options, slots=SLOTS):
    envs = gym.make_vec(num_envs=slots, copy=False, **options)
    envs.reset(seed=0)
    return closing(envs)


def play(envs, steps):
    for _ in range(steps):
        envs.step(envs.sample_actions())


def footprint():
    gc.collect()
    process = psutil.Process()
    return process.memory_info().rss / 1e6, process.num_threads()


def over_time(engine, do_a_fifth):
    row = {"engine": engine}
    for fifth in range(1, 6):
        do_a_fifth()
        row[f"{20 * fifth}%"] = "{:.0f} MB, {} threads".format(*footprint())
    return row


def steps(engine, millions):
    with opened(ENGINES[engine]) as envs:
        return [over_time(engine, lambda: play(envs, int(millions * 1e6 / SLOTS / 5)))]


def environments(engine, millions):
    def open_200():
        for _ in range(200):
            with opened(ENGINES[engine] | {"threads": 2}, 32) as envs:
                play(envs, 5)

    return [over_time(engine, open_200)]


def cost(options, slots, steps):
    """Seconds and megabytes, in a process that is warm and holds no freed batch."""
    with opened(options, 8) as envs:
        play(envs, 5000)
    memory, start = footprint()[0], time.process_time()
    with opened(options, slots) as envs:
        play(envs, steps)
        return time.process_time() - start, footprint()[0] - memory


def scaling(engine, millions):
    usual = ENGINES[engine] | {"threads": 1, "max_steps": STEPS}
    if engine == "grid":
        larger = {"level": enlarged(find_game(usual["game"]).levels[0].level)}
    else:
        # Nobody wins, so episodes last as long as they may.
        usual, larger = usual | {"opponent": "passiveAI"}, {"map": "random50x51"}
    jobs = {
        "area": (usual | larger, SLOTS, STEPS),
        "batch": (usual, 10 * SLOTS, STEPS),
        "episode": (usual | {"max_steps": 10 * STEPS}, SLOTS, 10 * STEPS),
    }
    base = in_new_process(cost, usual, SLOTS, STEPS)
    costs = {name: in_new_process(cost, *job) for name, job in jobs.items()}
    return [
        {"engine": engine, "ten times the": name}
        | {key: round(one[i] / base[i], 1) for i, key in enumerate(("time", "memory"))}
        for name, one in costs.items()
    ]


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main(only: tuple[Table, ...] = get_args(Table), millions: float = 100, json: bool = False):
    """
    Args:
        millions: Of steps, for each engine.
    """
    tables = {
        name: [row for one in ENGINES for row in in_new_process(globals()[name], one, millions)]
        for name in only
    }
    if json:
        print_json({"hardware": hardware(), **tables})
        return
    for name, rows in tables.items():
        print(name)
        print_table(rows)
    print(hardware())


if __name__ == "__main__":
    tyro.cli(main, description=__doc__)
