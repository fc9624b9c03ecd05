"""Times the frames of gym-microrts 0.6.0. Runs in that package's environment, and needs X11."""

import contextlib
import os
import sys
import time
from collections.abc import Callable

import numpy as np

from original_microrts import random_legal_actions

TICKS_PER_FRAME = 4


def frames_per_second(
    step: Callable[[], object], render: Callable[[], np.ndarray], frames: int
) -> float:
    """Only the time of drawing counts, and the first frame is left out."""
    assert render().shape == (640, 640, 3)
    inside = 0.0
    for _ in range(frames):
        for _ in range(TICKS_PER_FRAME):
            step()
        start = time.perf_counter()
        render()
        inside += time.perf_counter() - start
    return frames / inside


def measure(frames: int) -> float:
    from gym_microrts.envs.vec_env import MicroRTSGridModeVecEnv

    envs = MicroRTSGridModeVecEnv(2, 0, map_paths=["maps/16x16/basesWorkers16x16.xml"])
    rng = np.random.default_rng(0)
    envs.reset()
    return frames_per_second(
        lambda: envs.step(random_legal_actions(envs.get_action_mask(), rng)),
        lambda: envs.render("rgb_array"),
        frames,
    )


if __name__ == "__main__":
    with contextlib.redirect_stdout(sys.stderr):
        speed = measure(int(sys.argv[1]))
    print(speed, flush=True)
    os._exit(0)  # Its window would keep Java running.
