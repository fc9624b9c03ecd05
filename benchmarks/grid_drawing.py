"""Block2D observations a second on one core, at 8-pixel tiles, for the 13×9 level of `hounds`.

Every figure includes stepping the game with uniformly random actions, and its resets. Griddly
1.6.7 plays the same file in turn with us, if the machine has a Vulkan device to draw with; Mesa's
software one (lavapipe) will do. Each figure is the median of the rounds.
"""

import statistics
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import tyro

from gridarena._base.report import print_json, print_table
from griddly_lite import GymWrapper
from griddly_lite._language.catalogue import bundled
from griddly_speed import Stepper
from peers import hardware, run_peer

LEVEL, SHAPE = 4, (3, 13 * 8, 9 * 8)
PEER = "griddly 1.6.7"


@dataclass(frozen=True)
class Arguments:
    games: int = 256
    """Games in our batch."""
    seconds: float = 1
    """For each way and round."""
    rounds: int = 3
    json: bool = False


def old_api(path, seconds):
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


def original(path, seconds):
    """Without a Vulkan device it ends its process."""
    try:
        return float(run_peer("original_griddly_drawing.py", path, LEVEL, seconds))
    except SystemExit:
        return None


def measure(path, chosen):
    batch = Stepper(chosen.games, game=path, level=LEVEL, observer="Block2D")
    assert batch.envs.single_observation_space.shape == SHAPE
    ways = {
        f"a batch of {chosen.games}, copy=False": batch.steps_per_second,
        "one game, the old API": lambda seconds: old_api(path, seconds),
        PEER: lambda seconds: original(path, seconds),
    }
    rounds = [{n: way(chosen.seconds) for n, way in ways.items()} for _ in range(chosen.rounds)]
    ran = [name for name in ways if all(one[name] for one in rounds)]
    return {name: statistics.median(one[name] for one in rounds) for name in ran}


def main(chosen):
    text = bundled()["hounds"].read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "hounds.yaml")
        with_tiles = "\n  Observers:\n    Block2D: {TileSize: 8}\n"
        path.write_text(text.replace("\n  Observers:\n", with_tiles), encoding="utf-8")
        speeds = measure(path, chosen)
    theirs = speeds.get(PEER)
    rows = [
        {"way": way, "observations/s": round(speed)}
        | ({"ratio": round(speed / theirs, 1)} if theirs else {})
        for way, speed in speeds.items()
    ]
    if chosen.json:
        print_json({"hardware": hardware(), "ways": rows})
    else:
        print_table(rows)
        print(hardware() + ("" if theirs else f". {PEER} could not draw here: it needs Vulkan."))


if __name__ == "__main__":
    main(tyro.cli(Arguments, description=__doc__))
