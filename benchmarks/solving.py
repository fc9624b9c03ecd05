"""How many levels `solve` wins: ours, and those of Griddly's single-player games."""

import json
import warnings
from collections.abc import Iterator
from typing import Any

import griddly_lite
from figures import Benchmark, Results, markdown
from griddly_lite._language.catalogue import bundled, find_game
from griddly_lite._search.traits import is_competitive

SECONDS, THREADS = 30, 2


def distinct_levels() -> Iterator[str]:
    """Levels with the same map and rules count once."""
    warnings.simplefilter("ignore", griddly_lite.GameFileWarning)
    seen = set()
    for name in griddly_lite.game_names():
        game = find_game(name)
        if game.rules.players > 1 and name not in bundled():
            continue
        rules = game.essence()
        rules["Environment"].pop("Name", None)
        for number, one in enumerate(game.levels):
            key = json.dumps([rules, one.level.width, one.level.height, one.level.pieces])
            if key not in seen and not is_competitive(game.rules, one.level):
                seen.add(key)
                yield f"{name} {number}"


def search(case: str, quick: bool) -> dict[str, Any]:
    game, level = case.split()
    seconds = 0.5 if quick else SECONDS
    found = griddly_lite.solve(game, int(level), seconds=seconds, threads=THREADS, shorten=False)
    return {
        "status": found.status,
        "steps": None if found.actions is None else len(found.actions),
        "seconds": round(found.seconds, 3),
        "steps_searched": found.steps_searched,
    }


def table(results: Results) -> str:
    rows = []
    for group, is_ours in (("Bundled", True), ("Griddly's single-player games", False)):
        cases = [case for case in results if (case.split()[0] in bundled()) == is_ours]
        lost = [
            "`{}` {}: {}".format(*case.split(), results[case]["status"])
            for case in cases
            if results[case]["status"] != "won"
        ]
        won = f"{len(cases) - len(lost)} of {len(cases)}"
        rows.append({"Games": group, "Levels won": won, "Not won": "; ".join(lost)})
    return markdown(rows, labels=3)


SOLVING = Benchmark(distinct_levels, search, table)
