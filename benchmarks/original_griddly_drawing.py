"""Times griddly 1.6.7's Block2D observer. Runs in its own environment; prints steps a second."""

import os
import sys
import time

import numpy as np


def measure(path: str, level: int, seconds: float) -> float:
    os.environ["LP_NUM_THREADS"] = "1"  # one core, if the Vulkan device is Mesa's software one
    from griddly import GymWrapper, gd

    observers = {
        "player_observer_type": gd.ObserverType.BLOCK_2D,
        "global_observer_type": gd.ObserverType.VECTOR,
    }
    env = GymWrapper(path, level=level, **observers)
    assert env.reset().shape == (3, 13 * 8, 9 * 8)
    env.step(0)
    random = np.random.default_rng(0)
    steps, start = 0, time.perf_counter()
    while time.perf_counter() - start < seconds:
        for action in random.integers(5, size=20).tolist():
            if env.step(action)[2]:
                env.reset()
            steps += 1
    return steps / (time.perf_counter() - start)


if __name__ == "__main__":
    print(measure(sys.argv[1], int(sys.argv[2]), float(sys.argv[3])))
