"""Playouts forked from one state, as a share of the same batch's plain speed.

python benchmarks/grid_forks.py [GAME...]
"""

import statistics
import sys
import time

import gymnasium as gym

import griddly_lite

GAMES, STEPS, ROUNDS, LEVEL, MID_GAME = 256, 50, 300, 4, 10


def share_of_plain_speed(game: str) -> float:
    """The median over rounds. The fork is timed beside the very steps that follow it."""
    players = griddly_lite.load_game(game).players
    options = {"game": game, "level": LEVEL, "copy": False, "threads": 1}
    source = gym.make_vec("GridGame-v0", players, **options)
    source.reset(seed=0)
    for _ in range(MID_GAME):
        source.step(source.sample_actions())
    state = source.get_state(game=0)
    envs = gym.make_vec("GridGame-v0", GAMES * players, **options)
    envs.reset(seed=0)
    shares = []
    for number in range(ROUNDS):
        start = time.thread_time()
        envs.set_state(state, seed=number * GAMES)
        forked = time.thread_time()
        for _ in range(STEPS):
            envs.step(envs.sample_actions())
        end = time.thread_time()
        shares.append((end - forked) / (end - start))
    return statistics.median(shares)


if __name__ == "__main__":
    for name in sys.argv[1:] or ["crates", "maze", "hounds", "coin_rush", "skirmish"]:
        print(f"{name:12} {share_of_plain_speed(name):.0%}")
