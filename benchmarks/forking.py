"""Playouts forked from one mid-game state into 256 games, as a share of that batch's plain speed.

Each round loads the state with new seeds and plays 50 random steps. Those same steps, without the
fork, are the plain speed. Times are the CPU time of the one thread that does the work.
"""

import statistics
import time

import gymnasium as gym
import tyro

import griddly_lite
from gridarena._base.report import print_json, print_table
from peers import hardware

GAMES, STEPS = 256, 50


def microrts(opponent, **options):
    """The id, the options, the slots of a game, and the steps to the middle of one."""
    options |= {"map": "basesWorkers16x16", "opponent": opponent}
    return "gym_microrts:MicroRTS-v0", options, 2 if opponent == "self" else 1, 600


def grid(game):
    return "GridGame-v0", {"game": game, "level": 4}, griddly_lite.load_game(game).players, 10


CASES = {
    "µRTS self-play": microrts("self"),
    "µRTS lightRushAI": microrts("lightRushAI"),
    "µRTS randomBiasedAI": microrts("randomBiasedAI"),
    "µRTS units": microrts("randomBiasedAI", observation="units"),
    "µRTS fog": microrts("self", partial_obs=True),
    **{name: grid(name) for name in ("crates", "maze", "hounds", "coin_rush", "skirmish")},
}


def measure(name, rounds):
    env_id, options, slots, mid_game = CASES[name]
    source, envs = (
        gym.make_vec(env_id, games * slots, copy=False, threads=1, **options)
        for games in (1, GAMES)
    )
    source.reset(seed=0)
    for _ in range(mid_game):
        source.step(source.sample_actions())
    state = source.get_state(game=0)
    times = []
    for number in range(2 * rounds):
        start = time.thread_time()
        envs.set_state(state, seed=number * GAMES)
        forked = time.thread_time()
        for _ in range(STEPS):
            envs.step(envs.sample_actions())
        times.append((forked - start, time.thread_time() - forked))
    source.close()
    envs.close()
    warm = times[rounds:]
    fork, steps = map(statistics.median, zip(*warm, strict=True))
    return {
        "case": name,
        "fork, µs a game": round(1e6 * fork / GAMES, 1),
        "plain steps/s": round(GAMES * slots * STEPS / steps),
        "share of plain speed": round(statistics.median(s / (f + s) for f, s in warm), 3),
    }


def main(only: tuple[str, ...] = tuple(CASES), rounds: int = 50, json: bool = False):
    rows = [measure(name, rounds) for name in only]
    if json:
        print_json({"hardware": hardware(), "results": rows})
    else:
        print(hardware())
        print_table(rows)


if __name__ == "__main__":
    tyro.cli(main, description=__doc__)
