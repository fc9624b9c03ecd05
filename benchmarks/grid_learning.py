"""What `gridarena train GAME --level N --minutes 1` wins on sixteen hard levels, with its defaults.

Each result is added to a file, so the command resumes. Half of the games need
`gridarena install griddly`.
"""

import json
import tempfile
from pathlib import Path

import tyro

import gridarena_agents as agents
from gridarena._base.report import print_table
from peers import hardware

LEVELS = {
    **{"crates": 3, "vault": 4, "workshop": 4, "hounds": 4, "archery": 4, "glacier": 4, "maze": 4},
    **{"sentries": 3, "sokoban": 1, "sokoban2": 2, "bait": 3, "zelda": 2, "labyrinth": 3},
    **{"clusters": 1, "cookmepasta": 1, "zenpuzzle": 1},
}


def read(file):
    rows = map(json.loads, file.read_text().splitlines()) if file.exists() else []
    return {(row["game"], row["seed"]): row for row in rows}


def main(
    seeds: tuple[int, ...] = (1, 2),
    threads: int | None = None,
    file: Path = Path(__file__).parents[1] / "docs" / "grid-learning.jsonl",
):
    for seed in seeds:
        for game, level in LEVELS.items():
            if (game, seed) in read(file):
                continue
            with tempfile.TemporaryDirectory() as folder:
                run = agents.train(
                    game, level=level, minutes=1, seed=seed, threads=threads, out=folder, quiet=True
                )
                row = {"game": game, "seed": seed, "win_rate": run.evaluation[0]["win_rate"]}
                row |= {
                    "steps": run.metrics[-1]["steps"],
                    "threads": threads,
                    "hardware": hardware(),
                }
            with file.open("a") as lines:
                lines.write(json.dumps(row) + "\n")
    rows = read(file)
    print_table(
        [
            {"level": f"{game} {level}"}
            | {f"seed {seed}": f"{rows[game, seed]['win_rate']:.1%}" for seed in seeds}
            for game, level in LEVELS.items()
        ]
    )


if __name__ == "__main__":
    tyro.cli(main, description=__doc__)
