"""`gridarena check`. Each file goes to the engine that it belongs to."""

import importlib
import os
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

import tyro

from gridarena._base.errors import Error, InputError, whole_number
from gridarena._base.files import ARCHIVE_ERRORS
from gridarena._base.report import print_json

_GAME_SUFFIXES = (".yaml", ".yml")
_SUFFIXES = {*_GAME_SUFFIXES, ".npz", ".zip", ".gz", ".map", ".xml", ".json", ".replay"}
# It lies among Griddly's recordings, and is not one.
_NOT_SEARCHED_FOR = "statistics.json"


@dataclass(frozen=True)
class Arguments:
    """Check grid games, µRTS maps, unit tables and replays, and recordings of the originals.

    A game (.yaml) fails on any mistake or warning, and all are listed. A recording (.npz, or from
    µRTS also .zip, .xml, .json.gz or .json) fails at its first difference.
    """

    paths: tyro.conf.Positional[list[Path]]
    """Files, or folders to search for them."""
    steps: int = 200
    """Random steps to play on each level of a game."""
    unit_types: int | Path = 1
    """The unit table that maps are checked against: 1, 2, 3 or a file."""
    json: tyro.conf.FlagCreatePairsOff[bool] = False
    """Print the results as JSON."""


def main(arguments: list[str]) -> int:
    chosen = tyro.cli(Arguments, args=arguments, prog="gridarena check")
    whole_number("steps", chosen.steps, 0)
    files = [file for path in chosen.paths for file in _files_at(path)]
    if not files:
        raise InputError("There is nothing to check. Name a game, a map or a recording.")
    results = []
    for file in files:
        try:
            passed, message = True, f"{file}: {_check(file, chosen)}"
        except Error as error:
            passed, message = False, str(error)
        results.append({"file": str(file), "ok": passed, "message": message})
        if not chosen.json:
            print("ok  " if passed else "FAIL", message, file=sys.stdout if passed else sys.stderr)
    failures = sum(not result["ok"] for result in results)
    if chosen.json:
        print_json(results)
    elif len(files) > 1:
        print(f"{len(files) - failures} of {len(files)} files are good.")
    return 1 if failures else 0


def _check(file: Path, chosen: Arguments) -> object:
    suffix = file.suffix.lower()
    if suffix == ".replay":
        return importlib.import_module("gridarena._viewer.playback").check_replay(file)
    if suffix == ".npz" and _holds_a_game(file):
        return importlib.import_module("griddly_lite._tools.recordings").replay_recording(file)
    is_name = not suffix and not os.path.exists(file)  # noqa: PTH110 (never raises)
    if suffix in _GAME_SUFFIXES or is_name:
        module = importlib.import_module("griddly_lite._tools.check")
        return module.check_game(str(file), chosen.steps)
    module = importlib.import_module("gym_microrts._recordings.check")
    return module.check_file(file, chosen.unit_types)


def _holds_a_game(file: Path) -> bool:
    try:
        if not file.is_file():
            return False
        with zipfile.ZipFile(file) as archive:
            return "yaml.npy" in archive.namelist()
    except ARCHIVE_ERRORS:
        return False


def _files_at(path: Path) -> list[Path]:
    if not os.path.isdir(path):  # noqa: PTH112 (never raises)
        return [path]
    found = (one for one in path.rglob("*") if one.suffix.lower() in _SUFFIXES and one.is_file())
    return sorted(file for file in found if file.name != _NOT_SEARCHED_FOR)
