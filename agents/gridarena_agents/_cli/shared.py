"""What the agents' commands have in common."""

import os
import sys
from collections.abc import Callable, Sequence
from typing import Annotated, Any, TypeAlias

import tyro

import gridarena_agents as agents

Imports: TypeAlias = Annotated[
    tyro.conf.UseAppendAction[tuple[str, ...]],
    tyro.conf.arg(
        name="import",
        metavar="FILE",
        help="Run this Python file first, so that its parts and players can be named; or allow "
        "this jar's bots to play. Repeat the flag for several.",
    ),
]
Switch: TypeAlias = tyro.conf.FlagCreatePairsOff[bool]
Competition: TypeAlias = Annotated[
    Switch,
    tyro.conf.arg(
        help="Play under the µRTS competition's rules, and print the scores by map and opponent. "
        "The default maps are its open ones; --map also takes the words open and hidden."
    ),
]
OverrunLoses: TypeAlias = Annotated[
    Switch,
    tyro.conf.arg(
        help="With --competition, a player loses the game if a decision takes too long. That is "
        "measured in wall time, so use an idle machine."
    ),
]
INTERRUPTED = 130


def prepare(imports: Sequence[str]) -> None:
    # OpenMP's threads spin for milliseconds by default. On a machine that has other work to do,
    # that makes training ten times slower. It reads this when torch is imported.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    for file in imports:
        agents.allow_code(file)


def until_interrupted(work: Callable[[], Any]) -> tuple[Any, int]:
    """The work's result, or after Ctrl-C what there is of it, and the exit status."""
    try:
        return work(), 0
    except agents.Interrupted as stop:
        print(stop, file=sys.stderr)
        return stop.result, INTERRUPTED


def with_values(arguments: Sequence[str], switch: str) -> list[str]:
    """Spells out --x and --no-x for a flag that can also be left out, which tyro gives a value."""
    spelled = {f"--{switch}": f"--{switch}=True", f"--no-{switch}": f"--{switch}=False"}
    return [
        word if after in ("True", "False", "None") else spelled.get(word.replace("_", "-"), word)
        for word, after in zip(arguments, [*arguments[1:], ""], strict=False)
    ]
