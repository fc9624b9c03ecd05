"""`gridarena check`. Each file goes to the engine that it belongs to."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

import tyro

from gridarena._base.errors import Error, InputError, real_number, whole_number
from gridarena._base.flags import parse
from gridarena._base.report import print_json
from gridarena._core.registry import engine_named, engines
from gridarena._core.replay_file import SUFFIX

# It lies among Griddly's recordings, and is not one.
_NOT_SEARCHED_FOR = "statistics.json"


@dataclass(frozen=True)
class Arguments:
    """Find mistakes in grid games, µRTS maps, unit tables and replays.

    A game (.yaml) is read, played at random and searched. It fails on any mistake or warning, and
    all are listed. A recording of Griddly or µRTS (.npz, .zip, .xml, .json.gz or .json) is played
    again, and fails at its first difference.
    """

    paths: tyro.conf.Positional[list[str]]
    """What to check: games by name, files, or folders to search. For a file that has a bundled
    game's name, write ./name."""
    level: tuple[str, ...] = ()
    """The levels of a game to play and search: numbers, ranges (0-4), level files, or generators
    with their seeds (levels.py:make:0-99). Default: all of the game's own."""
    steps: int = 200
    """How many random steps to play on each level of a game. With 0, the game is only read."""
    seconds: float = 2.0
    """How long to search each level for a win, and then again for behaviours that have not run."""
    unit_types: int | Path = 1
    """The unit table that maps are checked against: 1, 2, 3 or a file."""
    json: tyro.conf.FlagCreatePairsOff[bool] = False
    """Print the results as JSON."""


def main(arguments: list[str]) -> int:
    chosen = parse(Arguments, arguments, "check")
    whole_number("--steps", chosen.steps, 0)
    real_number("--seconds", chosen.seconds, 0, 1e7)
    files = [file for path in chosen.paths for file in _files_at(path)]
    if not files:
        raise InputError("There is nothing to check. Name a game, a map or a recording.")
    results = []
    for file in files:
        try:
            passed, message = True, f"{file}: {_check(file, chosen)}"
        except Error as error:
            passed, message = False, str(error)
        results.append({"file": file, "ok": passed, "message": message})
        if not chosen.json:
            print("ok  " if passed else "FAIL", message, file=sys.stdout if passed else sys.stderr)
    failures = sum(not result["ok"] for result in results)
    if chosen.json:
        print_json(results)
    elif len(files) > 1:
        print(f"{len(files) - failures} of {len(files)} files are good.")
    return 1 if failures else 0


def _check(name: str, chosen: Arguments) -> str:
    file = Path(name)
    if file.suffix.lower() == SUFFIX:
        from gridarena._viewer.playback import check_replay

        return check_replay(file)
    claiming = (one for one in engines() if one.claims_file(file))
    engine = engine_named("grid") if _is_game(name) else next(claiming)
    return engine.check(
        name,
        levels=chosen.level,
        steps=chosen.steps,
        seconds=chosen.seconds,
        unit_types=chosen.unit_types,
    )


def _is_game(name: str) -> bool:
    return name in engine_named("grid").game_names()


def _files_at(name: str) -> list[str]:
    if _is_game(name) or not os.path.isdir(name):  # noqa: PTH112 (never raises)
        return [name]
    suffixes = {SUFFIX}.union(*(engine.suffixes for engine in engines()))
    found = (
        one for one in Path(name).rglob("*") if one.suffix.lower() in suffixes and one.is_file()
    )
    return [str(file) for file in sorted(found) if file.name != _NOT_SEARCHED_FOR]
