"""The game that `gridarena new` writes."""

import json
from pathlib import Path

from gridarena._base.files import quoted_for_shell, write_atomically
from griddly_lite._language.catalogue import find_game

_STARTER = Path(__file__).parent.with_name("starter.yaml")
SCHEMA = Path(__file__).parent.with_name("gdy.schema.json")


def write_game(path: Path, like: str | None) -> str:
    """And beside it a schema for editors. Returns the commands to run next."""
    text = find_game(like or _STARTER).text
    # JSON's strings are YAML's too, so any file name stays text.
    name = "".join(filter(str.isprintable, path.stem))
    text = text.replace("Name: Starter", f"Name: {json.dumps(name, ensure_ascii=False)}", 1)
    write_atomically(path, f"# yaml-language-server: $schema={SCHEMA.name}\n{text}".encode())
    if not path.with_name(SCHEMA.name).exists():
        write_atomically(path.with_name(SCHEMA.name), SCHEMA.read_bytes())
    quoted = quoted_for_shell(path)
    return f"gridarena check {quoted}\ngridarena train {quoted}"
