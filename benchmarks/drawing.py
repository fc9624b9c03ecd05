"""Pictures a second in both engines, beside the originals."""

import shutil
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

import gridarena
from figures import Benchmark, Rounds, beside_first, take_turns
from griddly_lite import GymWrapper
from griddly_lite._language.catalogue import bundled
from griddly_speed import Stepper
from original_microrts_drawing import frames_per_second
from peers import run_peer

ROUNDS = 3
LEVEL, SHAPE = 4, (3, 13 * 8, 9 * 8)


def our_frames(frames: int, **options: object) -> float:
    with closing(gridarena.parallel_env("MicroRTS-v0", render_mode="rgb_array", **options)) as game:
        game.reset(seed=0)
        return frames_per_second(lambda: game.step(game.sample_actions()), game.render, frames)


def microrts(map_name: str, quick: bool) -> Rounds:
    if not shutil.which("xvfb-run"):
        raise SystemExit("gym-microrts draws only with a display. Install xvfb.")
    frames = 2 if quick else 500  # A whole game, because later ticks have more units.
    peer = partial(run_peer, "original_microrts_drawing.py", frames, launcher=("xvfb-run", "-a"))
    sides = {
        "gym-microrts 0.6.0": lambda: float(peer()),
        "gridarena": partial(our_frames, frames, map=map_name),
        "The same, with one player's fog": partial(our_frames, frames, map=map_name, render_view=0),
    }
    return take_turns(sides, 1 if quick else ROUNDS)


def old_api(path: Path, seconds: float) -> float:
    env = GymWrapper(path, level=LEVEL, player_observer_type="Block2D")
    assert env.reset().shape == SHAPE
    actions = np.random.default_rng(0).integers(5, size=100).tolist()
    steps, start = 0, time.perf_counter()
    while time.perf_counter() - start < seconds:
        for action in actions:
            if env.step(action)[2]:
                env.reset()
        steps += len(actions)
    return steps / (time.perf_counter() - start)


def griddly(path: Path, seconds: float) -> float:
    try:
        return float(run_peer("original_griddly_drawing.py", path, LEVEL, seconds))
    except SystemExit as failure:
        advice = "Griddly draws only with a Vulkan device. mesa-vulkan-drivers has one."
        raise SystemExit(f"{failure}\n{advice}") from None


def grid(game: str, quick: bool) -> Rounds:
    text, seconds = bundled()[game].read_text(encoding="utf-8"), 0.01 if quick else 1
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.yaml")
        with_tiles = "\n  Observers:\n    Block2D: {TileSize: 8}\n"
        path.write_text(text.replace("\n  Observers:\n", with_tiles), encoding="utf-8")
        batch = Stepper(256, game=path, level=LEVEL, observer="Block2D")
        assert batch.envs.single_observation_space.shape == SHAPE
        sides = {
            "Griddly 1.6.7": partial(griddly, path, seconds),
            "A batch of 256, `copy=False`": partial(batch.steps_per_second, seconds),
            "One game, the old API": partial(old_api, path, seconds),
        }
        return take_turns(sides, 1 if quick else ROUNDS)


MICRORTS = Benchmark(lambda: ["basesWorkers16x16"], microrts, partial(beside_first, "Pictures/s"))
GRID = Benchmark(lambda: ["hounds"], grid, partial(beside_first, "Pictures/s"))
