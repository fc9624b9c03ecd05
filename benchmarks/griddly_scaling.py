"""How grid games scale with threads and with the size of a level, and how fast they start and stop.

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
from typing import Literal, get_args

import gymnasium as gym
import tyro

from gridarena._base.report import print_json, print_table
from griddly_lite import GameRuleError
from griddly_lite._language.catalogue import find_game
from griddly_speed import Stepper
from peers import hardware

Table = Literal["threads", "size", "start", "runaways"]
FIRST_STEP = """
import sys, gymnasium as gym, griddly_lite
env = gym.make("GridGame-v0", game=sys.argv[1])
env.reset()
env.step(env.action_space.sample())
"""
RUNAWAY = """
Environment: {Player: {AvatarObject: hero}, Levels: [A], Variables: [Name: depth]}
Objects:
  - {Name: hero, MapCharacter: A}
  - {Name: cell, InitialActions: [INITIAL]}
Actions:
  - Name: start
    Behaviours: [Src: {Object: hero, Commands: [exec: {Action: loop}]}]
  - {Name: walk, InputMapping: {Internal: true}, Behaviours: [Src: {Object: hero}]}
  - Name: loop
    InputMapping: {Internal: true}
    Behaviours:
      - Src: {Object: [hero, cell], Commands: [COMMANDS]}
        Dst: {Object: [_empty, _boundary, hero, cell]}
"""
AGAIN, LATER = "exec: {Action: loop}", "exec: {Action: loop, Delay: 1}"
SEARCH = "exec: {Action: walk, Search: {TargetLocation: [-1, -1], MaxDepth: 20000}}"
TWICE_TO_DEPTH_60 = "incr: depth, lt: {Arguments: [depth, 60], Commands: [%s, %s, %s]}, decr: depth"
RUNAWAYS = {
    "calls itself": (AGAIN, ""),
    "calls itself twice, 60 deep": (TWICE_TO_DEPTH_60 % ("nop: 0", AGAIN, AGAIN), ""),
    "the same, with a search": (TWICE_TO_DEPTH_60 % (SEARCH, AGAIN, AGAIN), ""),
    "schedules itself twice": (f"{LATER}, {LATER}", ""),
    "becomes what does the same": ("change_to: cell", "Action: loop"),
}


@dataclass(frozen=True)
class Arguments:
    only: tuple[Table, ...] = get_args(Table)
    seconds: float = 0.03
    """For each side and round."""
    rounds: int = 15
    json: bool = False


def ratio(first, second, chosen):
    """The two speeds, and the second's over the first's."""
    for side in (first, second):
        side.steps_per_second(1e-6, least_steps=100)  # so that episodes are out of step
    pairs = [
        [side.steps_per_second(chosen.seconds, least_steps=5) for side in (first, second)]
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
    """The cost of a step on the enlarged level, over its cost on level 0."""
    for game in ("sokoban", "labyrinth_partially_observable", "zelda", "crates", "skirmish"):
        level, row = enlarged(find_game(game).levels[0].level), {"game": game}
        for observer in ("Vector", "ASCII", "Entity"):
            options = {"game": game, "observer": observer}
            sides = Stepper(512, level=level, **options), Stepper(512, **options)
            row[observer] = ratio(*sides, chosen)[2]
        yield row


def start(chosen):
    with tempfile.TemporaryDirectory() as folder:
        path, seconds = Path(folder, "game.yaml"), []
        for edit in range(6):
            path.write_text(find_game("hounds").text.replace("reward: 1", f"reward: {edit}"))
            began = time.perf_counter()
            environment = {**os.environ, "NUMBA_CACHE_DIR": folder}
            subprocess.run([sys.executable, "-c", FIRST_STEP, path], env=environment, check=True)
            seconds.append(round(time.perf_counter() - began, 2))
    yield {"seconds, first ever": seconds[0], "after an edit": statistics.median(seconds[1:])}


def runaways(chosen):
    """From the step that sets a rule off to its error, with the default limits."""
    for name, (commands, initial) in RUNAWAYS.items():
        text = RUNAWAY.replace("COMMANDS", commands).replace("INITIAL", initial)
        row = {"rule": name}
        for side in (16, 256):
            level = "A" + "\n".join(["." * side] * side)[1:]
            envs = gym.make_vec("GridGame-v0", 1, game=text, level=level)
            envs.reset(seed=0)
            began = time.perf_counter()
            try:
                envs.step([3])
                while time.perf_counter() - began < 60:
                    envs.step([0])
            except GameRuleError:
                row[f"seconds, {side}×{side}"] = round(time.perf_counter() - began, 3)
            else:
                raise SystemExit(f"{name} was not stopped within a minute")
        yield row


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
