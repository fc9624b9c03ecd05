"""How grid games scale with threads and with the size of a level, and how fast they start.

Each ratio is the median of rounds in which its two sides take turns.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import tyro

from gridarena._report import print_json, print_table
from griddly_lite._catalogue import find_game
from griddly_speed import Stepper
from peers import hardware

FIRST_STEP = """
import sys, gymnasium as gym, griddly_lite
env = gym.make("GridGame-v0", game=sys.argv[1])
env.reset()
env.step(env.action_space.sample())
"""


@dataclass(frozen=True)
class Arguments:
    only: tuple[Literal["threads", "size", "start"], ...] = ("threads", "size", "start")
    seconds: float = 0.15
    """For each side and round."""
    rounds: int = 7
    json: bool = False


def ratio(first, second, chosen):
    """The two speeds, and the second's over the first's."""
    pairs = [
        [side.steps_per_second(chosen.seconds, least_steps=20) for side in (first, second)]
        for _ in range(chosen.rounds + 1)
    ][1:]
    speeds = (round(statistics.median(side)) for side in zip(*pairs, strict=True))
    return *speeds, round(statistics.median(b / a for a, b in pairs), 2)


def threads(chosen):
    for game in ("sokoban", "minigrid-spiders", "GriddlyRTS", "robot_tag_4"):
        for games in (1024, 4096):
            sides = Stepper(games, 1, game=game), Stepper(games, 2, game=game)
            names = "one thread", "two threads", "ratio"
            yield {
                "game": game,
                "games": games,
                **dict(zip(names, ratio(*sides, chosen), strict=True)),
            }


def enlarged(level):
    """The level above nine times as many rows of floor, with a wall in every fourth cell."""
    row = " ".join("w..."[x % 4] for x in range(level.width)) + "\n"
    return level.text + row * (9 * level.height)


def size(chosen):
    for game in ("sokoban", "labyrinth_partially_observable", "zelda", "crates", "skirmish"):
        level = find_game(game).levels[0].level
        sides = Stepper(512, game=game, level=enlarged(level)), Stepper(512, game=game)
        names = "ten times the cells", "level 0", "cost ratio"
        yield {"game": game, **dict(zip(names, ratio(*sides, chosen), strict=True))}


def start(chosen):
    with tempfile.TemporaryDirectory() as folder:
        path, seconds = Path(folder, "game.yaml"), []
        for edit in range(chosen.rounds + 1):
            path.write_text(find_game("hounds").text.replace("reward: 1", f"reward: {edit}"))
            began = time.perf_counter()
            environment = {**os.environ, "NUMBA_CACHE_DIR": folder}
            subprocess.run([sys.executable, "-c", FIRST_STEP, path], env=environment, check=True)
            seconds.append(round(time.perf_counter() - began, 2))
    yield {"seconds, first ever": seconds[0], "after an edit": statistics.median(seconds[1:])}


def main(chosen):
    tables = {name: list(globals()[name](chosen)) for name in chosen.only}
    if chosen.json:
        print_json({"hardware": hardware(), **tables})
        return
    for rows in tables.values():
        print_table(rows)
        print()
    print(hardware())


if __name__ == "__main__":
    main(tyro.cli(Arguments, description=__doc__))
