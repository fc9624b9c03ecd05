"""What `gridarena train` commands win, over several seeds."""

from collections.abc import Callable, Sequence
from functools import partial
from statistics import median
from typing import Any

from figures import Benchmark, Results, markdown, spread
from gridarena._base.machine import usable_cores
from training_runs import TINY, train

SEEDS = (11, 12, 13)
HELD_OUT = "--level generated:0-19999 --eval-level generated:1000000-1001499 --minutes 2"
FEW_HELD_OUT = "--level generated:0-29 --eval-level generated:100-129"
HARD = {
    **{"crates": 3, "vault": 4, "workshop": 4, "hounds": 4, "archery": 4, "glacier": 4, "maze": 4},
    **{"sentries": 3, "sokoban": 1, "sokoban2": 2, "bait": 3, "zelda": 2, "labyrinth": 3},
    **{"clusters": 1, "cookmepasta": 1, "zenpuzzle": 1},
}


def seeded(*commands: str, seeds: Sequence[int] = SEEDS) -> Callable[[], list[str]]:
    return lambda: [f"{command} --seed {seed}" for seed in seeds for command in commands]


def label(score: dict[str, Any]) -> str:
    if "level" not in score:
        return score["opponent"]
    return "Won, held out" if score.get("held_out") else "Won"


def measure(arguments: str, quick: bool, cores: int = 2) -> dict[str, Any]:
    if quick:
        arguments = f"{arguments.replace(HELD_OUT, FEW_HELD_OUT)} {TINY} --eval-games 2"
    metrics, scores = train(arguments, cores)
    won = {label(score): score["win_rate"] for score in scores}
    return {"steps": metrics[-1]["steps"], "seconds": metrics[-1]["seconds"], "won": won}


def by_command(results: Results) -> dict[str, list[dict[str, Any]]]:
    runs: dict[str, list[dict[str, Any]]] = {}
    for case, run in results.items():
        runs.setdefault(case.partition(" --seed")[0], []).append(run)
    return runs


def table(results: Results) -> str:
    rows = [
        {
            "`gridarena train`": f"`{command}`",
            "Seconds": spread([run["seconds"] for run in runs]),
            "Million steps": spread([run["steps"] / 1e6 for run in runs], ".1f"),
        }
        | {name: spread([run["won"][name] for run in runs], ".1%") for name in runs[0]["won"]}
        for command, runs in by_command(results).items()
    ]
    return markdown(rows)


def hard_table(results: Results) -> str:
    rows = [
        {
            "Level": "`{0}` {2}".format(*command.split()),
            "Won, by seed": ", ".join(f"{run['won']['Won']:.1%}" for run in runs),
            "Million steps": ", ".join(f"{run['steps'] / 1e6:.1f}" for run in runs),
        }
        for command, runs in by_command(results).items()
    ]
    return markdown(rows)


def headline(results: Results, hardware: str) -> str:
    runs = [*results.values()]
    *others, last = runs[0]["won"]
    least = min(rate for run in runs for rate in run["won"].values())
    return (
        f"After {median(run['seconds'] for run in runs):.0f} seconds of `make train` "
        f"({hardware}), the agent wins at least {least:.1%} against each of {', '.join(others)} "
        f"and {last} on 8×8, with each of {len(runs)} seeds."
    )


QUICKSTART = Benchmark(seeded("quickstart"), measure, table, headline)
RUSH16 = Benchmark(seeded("rush16"), measure, table)
DUEL = Benchmark(seeded("duel"), measure, table)
RECALL = Benchmark(
    seeded("recall --steps 200000 --network recurrent", "recall --steps 200000"), measure, table
)
UNSEEN_LEVELS = Benchmark(
    seeded(*(f"{game} {HELD_OUT}" for game in ("maze", "vault", "crates"))), measure, table
)
HARD_LEVELS = Benchmark(
    seeded(
        *(f"{game} --level {level} --minutes 1 --threads 1" for game, level in HARD.items()),
        seeds=(1, 2),
    ),
    # Each run has one thread, so every core takes one.
    partial(measure, cores=usable_cores()),
    hard_table,
    timed=False,
)
