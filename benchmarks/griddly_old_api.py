"""The cost of each call of `GymWrapper`, beside griddly 1.6.7."""

import json
from pathlib import Path

import griddly_lite
from figures import Benchmark, Results, markdown, ratio, take_turns, typical
from old_api_calls import microseconds
from peers import run_peer

GAMES = ("Single-Player/GVGAI/sokoban.yaml", "RTS/GriddlyRTS.yaml")


def measure(path: str, quick: bool) -> dict[str, list[dict[str, float]]]:
    seconds, rounds = (0.001, 1) if quick else (0.05, 5)
    sides = {
        "griddly": lambda: json.loads(run_peer("old_api_calls.py", path, seconds)),
        "ours": lambda: microseconds(griddly_lite, path, seconds),
    }
    return take_turns(sides, rounds)


def table(results: Results) -> str:
    rows: dict[str, dict[str, str]] = {}
    for path, rounds in results.items():
        game = Path(path).stem
        for call in rounds["ours"][0]:
            theirs, ours = ([one[call] for one in rounds[side]] for side in ("griddly", "ours"))
            row = rows.setdefault(call, {"Call": f"`{call}`"})
            row[f"{game}, µs"] = typical(ours, ",.1f")
            row[f"{game}, ratio"] = ratio(theirs, ours)
    return markdown([*rows.values()])


CALLS = Benchmark(lambda: GAMES, measure, table)
