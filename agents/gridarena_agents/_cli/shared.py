"""What the agents' commands have in common."""

import os
from collections.abc import Sequence
from typing import Annotated, TypeAlias

import tyro

import gridarena_agents as agents

Imports: TypeAlias = Annotated[
    tyro.conf.UseAppendAction[tuple[str, ...]],
    tyro.conf.arg(
        name="import",
        metavar="FILE",
        help="A Python file to run first, for the parts that it registers and its players; or a "
        "jar whose bots may play. Repeat the flag for several.",
    ),
]
Switch: TypeAlias = tyro.conf.FlagCreatePairsOff[bool]
OverrunLoses: TypeAlias = Annotated[
    Switch,
    tyro.conf.arg(
        help="With --competition, a decision that overruns its time loses the game. That is wall "
        "time, so it needs an idle machine."
    ),
]
INTERRUPTED = 130


def prepare(imports: Sequence[str]) -> None:
    # OpenMP's threads spin for milliseconds by default. On a machine that has other work to do,
    # that makes training ten times slower. It reads this when torch is imported.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    for file in imports:
        agents.allow_code(file)


def with_values(arguments: Sequence[str], switch: str) -> list[str]:
    """Spells out --x and --no-x for a flag that can also be left out, which tyro gives a value."""
    spelled = {f"--{switch}": f"--{switch}=True", f"--no-{switch}": f"--{switch}=False"}
    return [
        word if after in ("True", "False", "None") else spelled.get(word.replace("_", "-"), word)
        for word, after in zip(arguments, [*arguments[1:], ""], strict=False)
    ]
