"""`gridarena export`."""

from dataclasses import asdict, dataclass

import tyro

import gridarena_agents as agents
from gridarena._base.flags import added_up
from gridarena_agents._cli.shared import Imports, Switch, prepare


@dataclass(frozen=True)
class Arguments:
    """Write a player as a jar that the original µRTS's tournament loads.

    A built-in bot's jar needs only Java. Any other player is run by this Python, as a child of the
    tournament; java -Dgridarena.python=PATH names another.
    """

    player: tyro.conf.Positional[str]
    """A bot's name, champion, a run, a checkpoint, FILE.py:NAME or FILE.jar:CLASS."""
    out: str = "entry.jar"
    """An existing file is replaced only if it is an entry."""
    name: str | None = None
    """In the tournament's results. Default: the player's."""
    include: tuple[str, ...] = ()
    """Files and folders that the player's code reads."""
    deterministic: Switch = False
    """Take the likeliest actions instead of sampling."""
    imports: Imports = ()


def main(arguments: list[str]) -> int:
    words = added_up(arguments, Arguments)
    chosen = asdict(tyro.cli(Arguments, args=words, prog="gridarena export"))
    prepare(chosen.pop("imports"))
    entry = agents.export(**chosen)
    needs = f"Java and {entry['python']}" if entry["python"] else "only Java"
    print(f"Wrote {entry['file']}, which plays as {entry['name']}. It needs {needs}.")
    for note in entry["notes"]:
        print(note)
    return 0
