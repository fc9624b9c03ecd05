"""`gridarena export`."""

from dataclasses import asdict, dataclass

import tyro

import gridarena_agents as agents
from gridarena._base.flags import parse
from gridarena_agents._cli.shared import Imports, Switch, prepare


@dataclass(frozen=True)
class Arguments:
    """Write a player as a jar that the original µRTS's tournament can load.

    A built-in bot's jar needs only Java. For any other player the jar starts this Python; give Java
    the flag -Dgridarena.python=PATH to use another.
    """

    player: tyro.conf.Positional[str]
    """Who to export: a bot's name, champion, a run, a checkpoint, FILE.py:NAME or FILE.jar:CLASS.
    """
    out: str = "entry.jar"
    """The jar to write. An existing file is replaced only if it is an entry too."""
    name: str | None = None
    """The name to show in the tournament's results. Default: the player's."""
    include: tuple[str, ...] = ()
    """Files and folders that the player's code reads, to pack into the jar."""
    deterministic: Switch = False
    """Take the likeliest actions instead of sampling."""
    imports: Imports = ()


def main(arguments: list[str]) -> int:
    chosen = asdict(parse(Arguments, arguments, "export"))
    prepare(chosen.pop("imports"))
    entry = agents.export(**chosen)
    needs = f"Java and {entry['python']}" if entry["python"] else "only Java"
    print(f"Wrote {entry['file']}, which plays as {entry['name']}. It needs {needs}.")
    for note in entry["notes"]:
        print(note)
    return 0
