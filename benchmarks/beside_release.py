"""The speed of plain stepping in the working tree, as a ratio to an earlier version's.

RELEASE is a git revision, which is unpacked and built under .tools, or the folder of a built
checkout. Both versions play the same seeded games, each in its own process, and take turns. The
processes are started several times, since Java compiles a little differently each time.
"""

import json as json_text
import os
import shutil
import statistics
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import tyro

from gridarena._base.report import print_json, print_table
from peers import hardware

ROOT = Path(__file__).resolve().parent.parent
MICRORTS, GRID = "gym_microrts:MicroRTS-v0", "griddly_lite:GridGame-v0"
VIEWS = {"copy": False}
AS_IN_TRAINING = {
    "map": ["varied8x8", "varied12x12", "varied16x16", "varied32x32"],
    "opponent": ["self", "lightRushAI", "workerRushAI", "randomBiasedAI"],
    "observation": "units",
    "strict_masks": True,
    "wait_ticks": 10,
    "skip_ticks": True,
    "material_weight": 0.05,
}
# The id, the slots (0 for a single environment), the steps of a turn, and the options.
CASES = {
    "self-play": (MICRORTS, 256, 500, {"opponent": "self", **VIEWS}),
    "lightRushAI": (MICRORTS, 128, 500, {"opponent": "lightRushAI", **VIEWS}),
    "units": (MICRORTS, 64, 300, {"opponent": "self", "observation": "units", **VIEWS}),
    "training": (MICRORTS, 60, 300, {**AS_IN_TRAINING, **VIEWS}),
    "fog": (MICRORTS, 128, 300, {"opponent": "self", "partial_obs": True, **VIEWS}),
    "defaults": (MICRORTS, 64, 500, {"opponent": "self"}),
    "single": (MICRORTS, 0, 3000, {}),
    "grid": (GRID, 1024, 300, {"game": "crates", **VIEWS}),
    "grid defaults": (GRID, 64, 1000, {"game": "skirmish"}),
}
WARM_UP_TURNS = 5


def checkout(release):
    if Path(release).is_dir():
        return Path(release).resolve()
    git = ["git", "-C", ROOT]
    commit = subprocess.check_output([*git, "rev-parse", release], text=True).strip()
    folder = ROOT / ".tools" / "releases" / commit
    if not (folder / "gym_microrts" / "engine.jar").exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run([*git, "archive", "-o", folder / "source.zip", commit], check=True)
        shutil.unpack_archive(folder / "source.zip", folder)
        subprocess.run([sys.executable, folder / "java" / "build_jar.py"], check=True)
    return folder


def start(tree, case):
    script = Path(__file__).with_name("plain_stepping.py")
    return subprocess.Popen(
        [sys.executable, script, json_text.dumps(case)],
        env={**os.environ, "PYTHONPATH": str(tree)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def turn(worker):
    print(file=worker.stdin, flush=True)
    if not (answer := worker.stdout.readline()):
        raise SystemExit("A worker has failed, with the error above.")
    return float(answer)


def ratio_of_one_start(release, case, turns):
    with ExitStack() as stack:
        workers = [stack.enter_context(start(tree, case)) for tree in (release, ROOT)]
        times = [[turn(worker) for worker in workers] for _ in range(WARM_UP_TURNS + turns)]
    return statistics.median(theirs / ours for theirs, ours in times[WARM_UP_TURNS:])


def main(
    release: tyro.conf.Positional[str],
    only: tuple[str, ...] = tuple(CASES),
    starts: int = 5,
    turns: int = 15,
    json: bool = False,
):
    folder, rows = checkout(release), []
    for name in only:
        ratios = [ratio_of_one_start(folder, CASES[name], turns) for _ in range(starts)]
        spread = f"{min(ratios):.3f}–{max(ratios):.3f}"
        rows.append({"case": name, "ratio": round(statistics.median(ratios), 3), "range": spread})
    if json:
        print_json({"hardware": hardware(), "results": rows})
    else:
        print(hardware())
        print_table(rows)


if __name__ == "__main__":
    tyro.cli(main, description=__doc__)
