"""Plays a packed player in a new process, so that what the jar lacks shows before the contest."""

import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, NoReturn

from gridarena._base.errors import InputError
from gridarena_agents._entry.packing import Unpacked
from gridarena_agents._entry.serving import explained
from gym_microrts import competition, play_match

_SIZES_OF_OPEN_MAPS = ("8x8", "9x8", "16x16", "24x24", "32x32", "64x64")
_TICKS = 3
_PATIENCE_SECONDS = 300


def try_out(name: str, packed: bytes) -> list[str]:
    """Raises if it cannot play at all, and otherwise notes where it will forfeit."""
    command = sys.executable, "-P", "-m", __package__, "--try"
    with TemporaryDirectory(prefix="gridarena-entry-") as folder:
        try:
            done = subprocess.run(
                command,
                input=packed,
                capture_output=True,
                cwd=folder,
                timeout=_PATIENCE_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise InputError(
                f"{name} did not finish a trial of a few ticks in {_PATIENCE_SECONDS} s. Look for "
                "an endless loop in it."
            ) from None
    said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    ended = f"Its process ended with status {done.returncode}. {said}"
    result: dict[str, Any] = json.loads(done.stdout) if done.stdout else {"error": ended}
    if "error" in result:
        raise InputError(
            f"{name} does not play from the files in its entry. {result['error'].strip()}\nIf it "
            "needs another file or folder, add --include PATH."
        )
    if not (failed := result["failed"]):
        return []
    sizes, why = ", ".join(failed), next(iter(failed.values()))
    return [f"{name} will forfeit the competition's games on maps of {sizes}. {why}"]


def answer_trial(questions: BinaryIO, answers: BinaryIO) -> NoReturn:
    result: dict[str, Any]
    try:
        result = {"failed": _failures(Unpacked(questions.read(), Path.cwd()))}
    except (Exception, SystemExit) as error:
        result = {"error": explained(error)}
    answers.write(json.dumps(result).encode())
    answers.flush()
    os._exit(0)  # Threads of the player's would be waited for.


def _failures(packed: Unpacked) -> dict[str, str]:
    failed = {}
    rules: dict[str, Any] = {**competition.RULES, "max_steps": _TICKS}
    for size in _SIZES_OF_OPEN_MAPS:
        player = packed.make(0)
        try:
            play_match(player, "passiveAI", f"random{size}", seed=0, **rules)
        except (Exception, SystemExit) as error:
            failed[size] = explained(error)
    if len(failed) < len(_SIZES_OF_OPEN_MAPS):
        return failed
    # An agent may still suit a tournament on its own maps, or under fog.
    if own := getattr(player, "env_kwargs", None):
        rules |= {key: own[key] for key in ("map", "partial_obs", "unit_types") if key in own}
        with contextlib.suppress(Exception):
            play_match(packed.make(0), "passiveAI", seed=0, **rules)
            return failed
    raise InputError(next(iter(failed.values())))
