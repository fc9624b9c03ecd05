"""How the speed of grid games changes with threads, and with the size of a level."""

from functools import partial
from typing import Any

from figures import Benchmark, Results, markdown, ratio, take_turns
from griddly_lite._language.catalogue import find_game
from griddly_speed import Stepper

THREADED = ("sokoban", "minigrid-spiders", "GriddlyRTS", "robot_tag_4")
ENLARGED = ("sokoban", "labyrinth_partially_observable", "zelda", "crates", "skirmish")


def in_turns(over: Stepper, under: Stepper, quick: bool) -> dict[str, list[float]]:
    seconds, rounds = (0.001, 1) if quick else (0.1, 7)
    sides = {}
    for name, side in {"over": over, "under": under}.items():
        side.steps_per_second(1e-6, least_steps=100)  # so that episodes are out of step
        sides[name] = partial(side.steps_per_second, seconds, least_steps=5)
    return take_turns(sides, rounds, warm_up=True)


def threads(game: str, quick: bool) -> dict[str, Any]:
    """Two threads over one."""
    return {
        f"{games:,} games": in_turns(*(Stepper(games, n, game=game) for n in (2, 1)), quick)
        for games in ((1024,) if quick else (1024, 4096))
    }


def size(game: str, quick: bool) -> dict[str, Any]:
    """Level 0 over the same above nine times as many rows, with a wall in every fourth cell."""
    level = find_game(game).levels[0].level
    row = " ".join("w..."[x % 4] for x in range(level.width)) + "\n"
    levels = 0, level.text + row * (9 * level.height)
    return {
        observer: in_turns(
            *(Stepper(512, game=game, level=one, observer=observer) for one in levels), quick
        )
        for observer in (("Entity",) if quick else ("Vector", "ASCII", "Entity"))
    }


def table(results: Results) -> str:
    rows = [
        {"Game": game} | {name: ratio(**one) for name, one in columns.items()}
        for game, columns in results.items()
    ]
    return markdown(rows)


THREADS = Benchmark(lambda: THREADED, threads, table)
SIZE = Benchmark(lambda: ENLARGED, size, table)
