"""`gridarena new`."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

import tyro

from gridarena._base.errors import InputError
from gridarena._base.files import quoted_for_shell, write_atomically
from griddly_lite._language.catalogue import find_game

_STARTER = Path(__file__).parent.with_name("starter.yaml")
SCHEMA = Path(__file__).parent.with_name("gdy.schema.json")


@dataclass(frozen=True)
class Arguments:
    """Write a small, commented grid game to start from, and beside it a schema for editors."""

    path: tyro.conf.Positional[Path] = Path("my_game.yaml")
    """The file to write. It must not exist yet."""
    like: str | None = None
    """Start from a copy of this game instead; `gridarena list games` names them."""


def main(arguments: list[str]) -> int:
    chosen = tyro.cli(Arguments, args=arguments, prog="gridarena new")
    path = chosen.path
    if path.suffix.lower() not in (".yaml", ".yml"):
        path = Path(f"{path}.yaml")
    if os.path.lexists(path):
        raise InputError(f"{path} exists already, and is left as it is. Choose another name.")
    if not os.path.isdir(path.parent):  # noqa: PTH112 (never raises)
        raise InputError(f"There is no folder {path.parent}. Make it first.")
    text = find_game(chosen.like or _STARTER).text
    # JSON's strings are YAML's too, so any file name stays text.
    name = "".join(filter(str.isprintable, path.stem))
    text = text.replace("Name: Starter", f"Name: {json.dumps(name, ensure_ascii=False)}", 1)
    write_atomically(path, f"# yaml-language-server: $schema={SCHEMA.name}\n{text}".encode())
    if not path.with_name(SCHEMA.name).exists():
        write_atomically(path.with_name(SCHEMA.name), SCHEMA.read_bytes())
    quoted = quoted_for_shell(path)
    print(f"Wrote {path}. Next:\n  gridarena check {quoted}\n  gridarena train {quoted}")
    return 0
