"""`gridarena check`."""

import sys
from dataclasses import dataclass
from pathlib import Path

import tyro

from gridarena._errors import Error, InputError
from gridarena._files import parse_json, read_text
from gridarena._report import print_json
from gym_microrts._map import check_types
from gym_microrts._maps import load_map
from gym_microrts._recordings.bot_game import replay_bot_game, replay_gzipped_bot_game
from gym_microrts._recordings.compare import MAX_BYTES
from gym_microrts._recordings.episode import replay_episodes
from gym_microrts._recordings.trace import replay_trace, replay_zipped_trace
from gym_microrts._unit_types import UnitTable, load_unit_table
from gym_microrts._xml import parse_xml

_REPLAYS = {".zip": replay_zipped_trace, ".npz": replay_episodes, ".gz": replay_gzipped_bot_game}
_SUFFIXES = {*_REPLAYS, ".map", ".xml", ".json"}


@dataclass(frozen=True)
class Arguments:
    """Check µRTS maps and unit tables, and replay recordings of the original on our engine.

    A recording is a trace (.zip or .xml), self-play episodes (.npz) or a bot game (.json.gz or
    .json). It fails at its first difference.
    """

    paths: tyro.conf.Positional[list[Path]]
    """Files, or folders to search for them."""
    unit_types: int | Path = 1
    """The unit table that maps are checked against: 1, 2, 3 or a file."""
    json: tyro.conf.FlagCreatePairsOff[bool] = False
    """Print the results as JSON."""


def main(arguments: list[str]) -> int:
    chosen = tyro.cli(Arguments, args=arguments, prog="gridarena check")
    table = load_unit_table(chosen.unit_types)
    files = [file for path in chosen.paths for file in _files_at(path)]
    if not files:
        raise InputError("There is nothing to check. Name a map, a unit table or a recording.")
    results = []
    for file in files:
        try:
            passed, message = True, f"{file}: {check_file(file, table)}"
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


def check_file(path: Path, table: UnitTable) -> str:
    """Say what the file is, or raise an error at the first thing that is wrong with it."""
    if path.suffix.lower() in _REPLAYS:
        return _REPLAYS[path.suffix.lower()](path)
    text = read_text(path, MAX_BYTES)
    is_table = False
    if text.lstrip().startswith("{"):
        document = parse_json(text, path)
        if isinstance(document, dict) and "map_xml" in document:
            return replay_bot_game(document, str(path))
        is_table = True
    elif text.lstrip().startswith("<"):
        root = parse_xml(text, str(path))
        if root.tag == "rts.Trace":
            return replay_trace(root)
        is_table = root.tag == "rts.units.UnitTypeTable"
    if is_table:
        return f"unit table of {len(load_unit_table(path).types)} types"
    layout = load_map(path)
    check_types(layout, table)
    return f"{layout.width}×{layout.height} map with {len(layout.units)} units"


def _files_at(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.rglob("*") if file.suffix in _SUFFIXES and file.is_file())
