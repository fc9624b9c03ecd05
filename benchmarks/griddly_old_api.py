"""The cost of each call of `GymWrapper`, beside griddly 1.6.7.

The two take turns, and each figure is the median of the rounds. Needs `gridarena install griddly`.
"""

import json
import statistics
from dataclasses import dataclass
from pathlib import Path

import tyro

import griddly_lite
from gridarena._base.report import print_json, print_table
from old_api_calls import microseconds
from peers import hardware, run_peer


@dataclass(frozen=True)
class Arguments:
    games: tuple[str, ...] = ("Single-Player/GVGAI/sokoban.yaml", "RTS/GriddlyRTS.yaml")
    seconds: float = 0.05
    """For each side, call and round."""
    rounds: int = 5
    json: bool = False


def measure(path, chosen):
    rounds = [
        (
            json.loads(run_peer("old_api_calls.py", path, chosen.seconds)),
            microseconds(griddly_lite, path, chosen.seconds),
        )
        for _ in range(chosen.rounds)
    ]
    for call in rounds[0][0]:
        pairs = [(theirs[call], ours[call]) for theirs, ours in rounds]
        theirs, ours = (round(statistics.median(side), 1) for side in zip(*pairs, strict=True))
        yield {
            "game": Path(path).stem,
            "call": call,
            "griddly µs": theirs,
            "gridarena µs": ours,
            "speed ratio": round(statistics.median(a / b for a, b in pairs), 2),
        }


def main(chosen):
    rows = [row for path in chosen.games for row in measure(path, chosen)]
    if chosen.json:
        print_json({"hardware": hardware(), "calls": rows})
    else:
        print_table(rows)
        print(hardware())


if __name__ == "__main__":
    main(tyro.cli(Arguments, description=__doc__))
