"""Start-up time and resident memory of MicroRTS-v0 on 16×16, with copy=False. Linux only."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import gymnasium as gym

from peers import hardware

FIRST_STEP = """
import time, gymnasium as gym, gym_microrts
envs = gym.make_vec("MicroRTS-v0", 64, copy=False)
envs.reset()
envs.step(envs.sample_actions())
print(time.time())
"""


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def playing(slots, steps, opponent):
    envs = gym.make_vec("gym_microrts:MicroRTS-v0", slots, opponent=opponent, copy=False)
    envs.reset(seed=0)
    play(envs, steps)
    return envs


def play(envs, steps):
    for _ in range(steps):
        envs.step(envs.sample_actions())


def seconds_to_first_step():
    start = time.time()
    return float(subprocess.check_output([sys.executable, "-c", FIRST_STEP])) - start


def main():
    print(hardware())
    seconds = statistics.median(seconds_to_first_step() for _ in range(5))
    print(f"From starting Python to the first step: {seconds:.2f} s")

    envs = playing(256, 8000, ["self", "lightRushAI", "randomBiasedAI"])
    readings = [resident_bytes()]
    for _ in range(5):
        play(envs, 2_000_000 // 256 + 1)
        readings.append(resident_bytes())
    print("MB after each 2 million of 10 million steps:", *(f"{n / 1e6:.1f}" for n in readings))

    kept = []
    for opponent in ("lightRushAI", "self"):
        before = resident_bytes()
        kept.append(playing(8192, 1000, opponent))
        print(f"A slot against {opponent}: {(resident_bytes() - before) / 8192 / 1e3:.1f} kB")


if __name__ == "__main__":
    main()
