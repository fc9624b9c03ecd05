"""Playouts forked from one mid-game state into a batch, as a share of that batch's plain speed."""

import time
from contextlib import closing
from typing import Any

import gymnasium as gym

from figures import Benchmark, Results, Rounds, markdown, spread, typical
from griddly_lite import GridVectorEnv, load_game

GAMES, STEPS = 256, 50
ROUNDS, PLAYOUTS = 5, 10
MICRORTS = {"id": "gym_microrts:MicroRTS-v0", "map": "basesWorkers16x16"}
CASES: dict[str, dict[str, Any]] = {
    "µRTS self-play": MICRORTS | {"opponent": "self"},
    "µRTS lightRushAI": MICRORTS | {"opponent": "lightRushAI"},
    "µRTS randomBiasedAI": MICRORTS | {"opponent": "randomBiasedAI"},
    "µRTS units": MICRORTS | {"opponent": "randomBiasedAI", "observation": "units"},
    "µRTS fog": MICRORTS | {"opponent": "self", "partial_obs": True},
    **{
        game: {"id": "GridGame-v0", "game": game, "level": 4}
        for game in ("crates", "maze", "hounds", "coin_rush", "skirmish")
    },
}


def measure(case: str, quick: bool) -> Rounds:
    """Times are the CPU time of the one thread that does the work."""
    options = CASES[case]
    if "game" in options:
        slots, mid_game = load_game(options["game"]).players, 10
    else:
        slots, mid_game = 2 if options["opponent"] == "self" else 1, 600
    source, envs = (
        gym.make_vec(num_envs=games * slots, copy=False, threads=1, **options)
        for games in (1, GAMES)
    )
    playouts = 1 if quick else PLAYOUTS

    def play(state: Any, first_seed: int) -> tuple[float, float]:
        """The mean seconds of a fork, and of the steps after it."""
        forking = stepping = 0.0
        for number in range(first_seed, first_seed + playouts):
            start = time.thread_time()
            envs.set_state(state, seed=number * GAMES)
            forked = time.thread_time()
            for _ in range(STEPS):
                envs.step(envs.sample_actions())
            forking, stepping = forking + forked - start, stepping + time.thread_time() - forked
        return forking / playouts, stepping / playouts

    with closing(source), closing(envs):
        source.reset(seed=0)
        envs.reset(seed=0)
        if isinstance(envs, GridVectorEnv):
            envs._batch._engine.specialise()  # Or it would pause to compile during a timing.
        for _ in range(mid_game):
            source.step(source.sample_actions())
        state, rounds = source.get_state(game=0), 1 if quick else ROUNDS
        # The first half warms up.
        times = [play(state, number * playouts) for number in range(2 * rounds)][rounds:]
    return {
        "microseconds": [1e6 * forking / GAMES for forking, _ in times],
        "speed": [GAMES * slots * STEPS / stepping for _, stepping in times],
        "share": [stepping / (forking + stepping) for forking, stepping in times],
    }


def table(results: Results) -> str:
    rows = [
        {
            "Game": case,
            "Fork, µs a game": typical(one["microseconds"], ".1f"),
            "Plain steps/s": typical(one["speed"]),
            "Share of plain speed": spread(one["share"], ".0%"),
        }
        for case, one in results.items()
    ]
    return markdown(rows)


FORKING = Benchmark(CASES.keys, measure, table)
