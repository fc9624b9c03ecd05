"""Times griddly 1.6.7 on one game. Runs in its own environment; prints steps a second."""

import sys
import time

import numpy as np


def measure(path: str, seconds: float) -> float:
    from griddly import GymWrapper, gd

    vector = gd.ObserverType.VECTOR
    env = GymWrapper(path, level=0, player_observer_type=vector, global_observer_type=vector)
    env.reset()
    parts = env.action_space_parts
    drawn = np.random.default_rng(0).integers(parts, size=(2000, env.player_count, len(parts)))
    drawn = drawn[..., 0] if len(parts) == 1 else drawn
    # Plain ints and lists, made beforehand, are what it takes fastest.
    actions = (drawn[:, 0] if env.player_count == 1 else drawn).tolist()
    steps, start = 0, time.perf_counter()
    while time.perf_counter() - start < seconds:
        for action in actions:
            if env.step(action)[2]:
                env.reset()
        steps += len(actions)
    return steps / (time.perf_counter() - start)


if __name__ == "__main__":
    print(measure(sys.argv[1], float(sys.argv[2])))
