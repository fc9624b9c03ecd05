"""How fast `gridarena train` runs on two cores: beside one core, and beside an earlier version.

RELEASE is as for beside_release.py. Each run has a process of its own, which is held to its cores
and stopped once it has been measured. Speeds leave out the first third, in which Java compiles.
"""

import json
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import takewhile
from pathlib import Path
from statistics import median

import tyro

from beside_release import ROOT, checkout
from gridarena._base.report import print_table
from peers import hardware

# The champion's recipe of 0.1.0 without its teacher, and with fewer opponents.
VARIED = """
map = [
    "basesWorkers8x8", "varied8x8", "varied8x8", "varied9x8", "varied10x10", "varied12x12",
    "varied12x12", "varied16x12", "varied16x16", "basesWorkers16x16", "basesWorkers16x16",
    "varied24x24", "varied32x32",
]
opponent = ["coacAI", "marshal", "self", "lightRushAI"]
max_steps = 3000
discount = 0.999
width = 256
num_envs = 260
rollout_steps = 48
minibatch_steps = 512
learning_rate = 6e-4
entropy_weight = 0.006
steps = 10_000_000
"""
OWN_NETWORK = "--import", ROOT / "examples" / "own_network.py", "--network", "deep"
WIN_RATE = 0.9


def start(tree, folder, cores, *arguments):
    paths = os.pathsep.join(map(str, [tree, tree / "agents"]))
    return subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": paths},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        preexec_fn=lambda: os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores]),
    )


def trainer(tree, cores, steps, win_rate, *arguments, seed):
    """Steps a second, and the seconds of training after which it kept that win rate."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "varied.toml").write_text(VARIED)
        flags = "--seed", seed, "--threads", cores, "--eval-games", 0, "--out", "run"
        metrics, rows, won = Path(folder, "run", "metrics.jsonl"), [], []
        with start(tree, folder, cores, "-m", "gridarena", "train", *arguments, *flags) as process:
            while process.poll() is None and not (won and rows[-1]["steps"] >= steps):
                time.sleep(1)
                lines = metrics.read_text().split("\n")[:-1] if metrics.exists() else []
                rows += map(json.loads, lines[len(rows) :])
                # From the end, since the first episodes to end are the few that are won.
                won = list(takewhile(lambda row: row.get("win_rate", 0) >= win_rate, rows[::-1]))
            process.kill()
    if not rows:
        raise SystemExit(f"gridarena train {arguments[0]} has failed in {tree}. Try it there.")
    first, *_, last = [row for row in rows if steps / 3 <= row["steps"] <= steps]
    speed = (last["steps"] - first["steps"]) / (last["seconds"] - first["seconds"])
    seconds = won[-1]["seconds"] if won else math.inf
    return {"speed": speed} | ({"seconds to win": seconds} if win_rate else {})


def one_file(seed):
    script = ROOT / "examples" / "single_file_ppo.py"
    with tempfile.TemporaryDirectory() as folder:
        output, _ = start(ROOT, folder, 2, script, "--steps", 300_000, "--seed", seed).communicate()
    return {"speed": float(re.findall(r"([\d,]+) steps/s", output)[-1].replace(",", ""))}


def workloads(earlier):
    """In each, the first is ours on two cores, and the others are its peers."""
    varied = 200_000, 0, "varied.toml"
    quickstart = 300_000, WIN_RATE, "quickstart"
    own = 150_000, 0, "quickstart", *OWN_NETWORK
    return {
        "varied": {
            "ours": partial(trainer, ROOT, 2, *varied),
            "one core": partial(trainer, ROOT, 1, *varied),
            "earlier version": partial(trainer, earlier, 2, *varied),
        },
        "sokoban": {
            "ours": partial(trainer, ROOT, 2, 1_500_000, WIN_RATE, "sokoban"),
            "earlier version": partial(trainer, earlier, 2, 600_000, WIN_RATE, "sokoban"),
        },
        "quickstart": {
            "ours": partial(trainer, ROOT, 2, *quickstart),
            "earlier version": partial(trainer, earlier, 2, *quickstart),
            "one-file PPO": one_file,
        },
        "own-network": {
            "ours": partial(trainer, ROOT, 2, *own),
            "no overlap": partial(trainer, ROOT, 2, *own, "--no-overlap"),
        },
    }


def summary(workload, name, rounds):
    ratios = [one["ours"]["speed"] / one[name]["speed"] for one in rounds]
    seconds = [one[name]["seconds to win"] for one in rounds if "seconds to win" in one[name]]
    spread = f"{median(ratios):.2f} ({min(ratios):.2f}–{max(ratios):.2f})"
    return {
        "workload": workload,
        "trainer": name,
        "steps/s": f"{median(one[name]['speed'] for one in rounds):,.0f}",
        "ours over it": "" if name == "ours" else spread,
        f"seconds to {WIN_RATE:.0%}": ", ".join(f"{one:.1f}" for one in seconds),
    }


def main(
    release: tyro.conf.Positional[str],
    only: tuple[str, ...] = (),
    rounds: int = 3,
    out: Path | None = None,
):
    results, rows = {}, []
    for workload, runs in workloads(checkout(release)).items():
        if workload in only or not only:
            # The order turns round each time, since the machine's speed drifts.
            results[workload] = [
                {name: runs[name](seed=seed) for name in list(runs)[:: (-1) ** seed]}
                for seed in range(1, rounds + 1)
            ]
            rows += [summary(workload, name, results[workload]) for name in runs]
    print(hardware())
    print_table(rows)
    if out:
        out.write_text(json.dumps({"hardware": hardware(), "rounds": results}, indent=1) + "\n")


if __name__ == "__main__":
    tyro.cli(main, description=__doc__)
