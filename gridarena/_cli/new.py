"""`gridarena new`."""

import os
import textwrap
from dataclasses import dataclass
from pathlib import Path

import tyro

from gridarena._base.errors import InputError
from gridarena._base.flags import parse
from gridarena._core.registry import engines


@dataclass(frozen=True)
class Arguments:
    """Write a small, commented file to start from: a grid game, or a µRTS bot."""

    path: tyro.conf.Positional[Path] = Path("my_game.yaml")
    """The file to write: mine.yaml for a game, and mine.py or Mine.java for a bot. It must not
    exist yet."""
    like: str | None = None
    """Start from a copy of this grid game instead; `gridarena list games` names them."""


def main(arguments: list[str]) -> int:
    chosen = parse(Arguments, arguments, "new")
    by_suffix = {suffix: engine for engine in engines() for suffix in engine.starter_suffixes}
    path = chosen.path
    if path.suffix.lower() not in by_suffix:
        path = Path(f"{path}.yaml")
    if os.path.lexists(path):
        raise InputError(f"{path} exists already, and is left as it is. Choose another name.")
    if not os.path.isdir(path.parent):  # noqa: PTH112 (never raises)
        raise InputError(f"There is no folder {path.parent}. Make it first.")
    commands = by_suffix[path.suffix.lower()].write_starter(path, chosen.like)
    print(f"Wrote {path}. Next:\n{textwrap.indent(commands, '  ')}")
    return 0
