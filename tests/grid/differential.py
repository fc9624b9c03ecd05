"""Plays random games here and in Griddly. `python differential.py FIRST END` tries many seeds."""

import contextlib
import io
import json
import os
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import old_api_script
from random_games import random_case

import griddly_lite

MOST_DELAYED = 300
FAILED = {"failed": True}


def our_frames(case):
    """Up to the step at which the game runs away or fails, if it does."""
    frames = []
    with (
        warnings.catch_warnings(action="ignore", category=griddly_lite.GameFileWarning),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        try:
            for frame in old_api_script.frames(griddly_lite, case):
                frames.append(frame)
                if len(frame["delayed"]) > MOST_DELAYED or len(frame.get("history", ())) > 1000:
                    break
        except griddly_lite.GameRuleError as error:
            if "limits=" not in str(error):
                frames.append(FAILED)
    return frames


def spawned_outside(frame, width, height):
    """Griddly lets such a spawn succeed, and from then on the games differ."""
    cells = [json.loads(one)["Location"] for one in frame.get("objects", ()) if '"seed"' in one]
    return not all(0 <= x < width and 0 <= y < height for x, y in cells)


def compare(seeds, peers):
    """The number of frames that agreed, and the first difference of each game that has one."""
    cases = [random_case(seed) for seed in seeds]
    ours = {case["seed"]: our_frames(case) for case in cases}
    cases = [case for case in cases if ours[case["seed"]]]
    for case in cases:
        del case["actions"][len(ours[case["seed"]]) - 1 :]
    agreed, differences = 0, {}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "cases.json").write_text(json.dumps(cases))
        command = [
            Path(peers, "bin/python"),
            old_api_script.__file__,
            f"{folder}/cases.json",
            folder,
        ]
        subprocess.run(command, check=True, capture_output=True)
        for case in cases:
            seed = case["seed"]
            theirs = [*map(json.loads, Path(folder, f"{seed}.jsonl").read_text().splitlines()), {}]
            for number, (mine, other) in enumerate(zip(ours[seed], theirs, strict=False)):
                if spawned_outside(other, *case["size"]):
                    break
                if mine == FAILED and "error" in other:
                    break
                if mine != other:
                    keys = [key for key in mine if mine[key] != other.get(key)]
                    what = other.get("error", keys)
                    if "Could not allocate" in what:  # it has corrupted its heap, but lives on
                        what = "crashed"
                    differences[seed] = number, what, mine, other
                    break
                agreed += 1
    return agreed, differences


if __name__ == "__main__":
    first, end = map(int, sys.argv[1:])
    agreed, differences = compare(range(first, end), os.environ["GRIDARENA_PEERS"])
    for seed, (frame, what, *_) in differences.items():
        print(f"seed {seed}, frame {frame}: {what}")
    crashes = sum(what == "crashed" for _, what, *_ in differences.values())
    differing = len(differences) - crashes
    print(
        f"{end - first} games: {differing} differ, {crashes} crash Griddly; {agreed} frames agree"
    )
    sys.exit(bool(differing))
