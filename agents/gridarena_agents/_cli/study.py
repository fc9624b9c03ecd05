"""`gridarena study`."""

import sys
from dataclasses import asdict, dataclass
from typing import Literal

import tyro

import gridarena_agents as agents
from gridarena._base.flags import added_up
from gridarena._base.report import print_json
from gridarena_agents._cli.shared import INTERRUPTED, Imports, Switch, prepare


@dataclass(frozen=True)
class Arguments:
    """Run a study and write its tables and plots. The same command resumes it."""

    name: tyro.conf.Positional[str]
    """Your own .toml file; or masking, guidance, representation, full-game, gridgames, or all."""
    preset: Literal["quick", "long", "paper"] = "quick"
    """quick takes a CPU an hour or so, and long several; paper has the authors' grid and budget."""
    out: str = "studies"
    """Each study gets a folder in this one."""
    seeds: int | None = None
    """How many seeds each condition gets. Default: the study's."""
    steps: int | None = None
    """Steps of every run. Default: the study's."""
    only: tuple[str, ...] = ()
    """Run only the conditions whose "task: method" contains one of these."""
    workers: int | None = None
    """Runs at a time, each on one thread. Default: one for each core."""
    device: str = "cpu"
    """Where the networks run: cpu, cuda or cuda:N."""
    redraw: Switch = False
    """Train nothing: make the tables and plots of the results so far."""
    imports: Imports = ()
    json: Switch = False
    """Print JSON instead of tables."""


def main(arguments: list[str]) -> int:
    chosen = asdict(
        tyro.cli(Arguments, args=added_up(arguments, Arguments), prog="gridarena study")
    )
    prepare(chosen.pop("imports"))
    as_json, status = chosen.pop("json"), 0
    try:
        cells = agents.study(**chosen, quiet=as_json)
    except agents.Interrupted as stop:
        cells, status = stop.result, INTERRUPTED
        print(stop, file=sys.stderr)
    if as_json:
        print_json(cells)
    return status
