"""Steps a second of the quickstart recipe: our trainer, an earlier version's, and the one-file PPO.

RELEASE is as for beside_release.py. The three take turns, each in its own process on all cores.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import tyro

from beside_release import ROOT, checkout
from gridarena._base.report import print_table
from peers import hardware

ONE_FILE = ROOT / "examples" / "single_file_ppo.py"


def run(tree, folder, *arguments):
    paths = os.pathsep.join(map(str, [tree, tree / "agents"]))
    environment = {**os.environ, "PYTHONPATH": paths}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        command, cwd=folder, env=environment, check=True, capture_output=True, text=True
    ).stdout


def trainer(tree, steps, seed):
    with tempfile.TemporaryDirectory() as folder:
        flags = "--steps", steps, "--seed", seed, "--eval-games", 0, "--out", "run"
        run(tree, folder, "-m", "gridarena", "train", "quickstart", *flags)
        last = json.loads(Path(folder, "run", "metrics.jsonl").read_text().splitlines()[-1])
    return last["steps"] / last["seconds"]


def one_file(steps, seed):
    with tempfile.TemporaryDirectory() as folder:
        output = run(ROOT, folder, ONE_FILE, "--steps", steps, "--seed", seed)
    return float(re.findall(r"([\d,]+) steps/s", output)[-1].replace(",", ""))


def main(release: tyro.conf.Positional[str], rounds: int = 3, steps: int = 400_000):
    earlier = checkout(release)
    runs = {
        "earlier version": partial(trainer, earlier),
        "our trainer": partial(trainer, ROOT),
        "one-file PPO": one_file,
    }
    # The order turns round each time, since the machine's speed drifts.
    speeds = [
        {name: runs[name](steps, seed) for name in list(runs)[:: (-1) ** seed]}
        for seed in range(1, rounds + 1)
    ]
    print(hardware())
    print_table(
        [
            {
                "trainer": name,
                "steps/s": f"{statistics.median(one[name] for one in speeds):,.0f}",
                "over ours, in each round": ", ".join(
                    f"{one[name] / one['our trainer']:.2f}" for one in speeds
                ),
            }
            for name in runs
        ]
    )


if __name__ == "__main__":
    tyro.cli(main, description=__doc__)
