"""The `gridarena` command. It imports a subcommand only when that is called."""

import importlib
import io
import os
import sys
from collections.abc import Sequence

from gridarena._base.errors import Error, InputError, needs_extra, unknown_name
from gridarena._base.files import is_broken_pipe
from gridarena._base.version import __version__
from gridarena._core.registry import engines

COMMANDS = {
    "train": ("gridarena_agents._cli.train", "Train an agent with masked PPO."),
    "eval": ("gridarena_agents._cli.eval", "Measure a trained agent against bots."),
    "play": ("gridarena._cli.play", "Play a game, or watch bots and agents play it."),
    "replay": ("gridarena._cli.replay", "Watch a replay, or write it as a video."),
    "league": ("gridarena_agents._cli.league", "Rate bots and agents in a round robin."),
    "export": ("gridarena_agents._cli.export", "Write an entry for the µRTS competition."),
    "study": ("gridarena_agents._cli.study", "Run your own study or a paper's, with plots."),
    "compare": ("gridarena_agents._cli.compare", "Compare runs in a table and in plots."),
    "bench": ("gridarena._cli.bench", "Measure this machine, and suggest a batch size."),
    "check": ("gridarena._cli.check", "Find mistakes in games, maps and replays."),
    "solve": ("griddly_lite._tools.solve", "Search for a win in each level of a grid game."),
    "new": ("gridarena._cli.new", "Write a starter grid game or µRTS bot."),
    "install": ("gridarena._cli.install", "Download the original bots, maps or games."),
    "list": ("gridarena._cli.listing", "List the bundled games, maps, bots and recipes."),
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. The status is 0 for success, 1 for a failure and 2 for bad input."""
    name, *rest = (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _dispatch(name, rest)
    except Error as error:
        print(f"gridarena: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except OSError as error:
        if not is_broken_pipe(error):
            raise
        # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        return 130


def _dispatch(name: str, arguments: list[str]) -> int:
    if name in ("-h", "--help"):
        print("usage: gridarena COMMAND [OPTIONS]\n")
        for command, (_, summary) in COMMANDS.items():
            print(f"  {command:8}{summary}")
        print("\n`gridarena COMMAND --help` shows a command's options.")
        return 0
    if name == "--version":
        print("gridarena", __version__)
        return 0
    if name not in COMMANDS:
        raise unknown_name("command", name, COMMANDS)
    with needs_extra(f"`gridarena {name}`"):
        try:
            return int(importlib.import_module(COMMANDS[name][0]).main(arguments))
        except ImportError:
            engines()  # If another project has overwritten one, this says so.
            raise
