"""Frames a second of `render_mode="rgb_array"`, at 640×640, over a game of random self-play.

gym-microrts 0.6.0 is measured beside it if there is a display, without which it cannot draw:
`xvfb-run python benchmarks/microrts_drawing.py`.
"""

import os
import statistics

import gridarena
from gridarena._base.report import print_table
from original_microrts_drawing import frames_per_second
from peers import hardware, run_peer

RUNS = 3
CASES = {
    "16×16": {"map": "basesWorkers16x16"},
    "16×16, one player's fog": {"map": "basesWorkers16x16", "render_view": 0},
    "128×128": {"map": "random128x128"},
}


def ours(options):
    game = gridarena.parallel_env("MicroRTS-v0", render_mode="rgb_array", **options)
    game.reset(seed=0)
    return frames_per_second(lambda: game.step(game.sample_actions()), game.render)


def main():
    print(hardware())
    speeds = {
        name: statistics.median(ours(options) for _ in range(RUNS))
        for name, options in CASES.items()
    }
    rows = [{"map": name, "frames a second": round(speed)} for name, speed in speeds.items()]
    print_table(rows)
    if os.environ.get("DISPLAY"):
        theirs = float(run_peer("original_microrts_drawing.py"))
        print(f"gym-microrts on 16×16: {theirs:.0f}. Ratio: {speeds['16×16'] / theirs:.1f}")


if __name__ == "__main__":
    main()
