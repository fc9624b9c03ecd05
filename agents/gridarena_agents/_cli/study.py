"""`gridarena study`."""

from dataclasses import asdict, dataclass
from typing import Literal

import tyro

import gridarena_agents as agents
from gridarena._base.flags import parse
from gridarena._base.report import print_json
from gridarena_agents._cli.shared import Imports, Switch, prepare, until_interrupted


@dataclass(frozen=True)
class Arguments:
    """Train each condition of a study with several seeds, and write its tables and plots.

    Run the same command again to resume it.
    """

    name: tyro.conf.Positional[str]
    """The study: your own .toml file; or masking, guidance, representation, full-game, gridgames,
    or all of those."""
    preset: Literal["quick", "long", "paper"] = "quick"
    """The size of a paper's study. quick takes about an hour on a CPU, and long several; paper has
    the authors' conditions and budgets."""
    out: str = "studies"
    """The folder in which each study gets a folder of its own."""
    seeds: int | None = None
    """How many seeds each condition gets. Default: the study's."""
    steps: int | None = None
    """How many steps each run trains for. Default: the study's."""
    only: tuple[str, ...] = ()
    """Train only the conditions whose label, "task: method", contains one of these words."""
    workers: int | None = None
    """How many runs to train at a time, each on one thread. Default: one for each core."""
    device: str = "cpu"
    """Where the networks run: cpu, cuda or cuda:N."""
    redraw: Switch = False
    """Train nothing, and only make the tables and plots of the results so far."""
    imports: Imports = ()
    json: Switch = False
    """Print JSON instead of tables."""


def main(arguments: list[str]) -> int:
    chosen = asdict(parse(Arguments, arguments, "study"))
    prepare(chosen.pop("imports"))
    as_json = chosen.pop("json")
    cells, status = until_interrupted(lambda: agents.study(**chosen, quiet=as_json))
    if as_json:
        print_json(cells)
    return status
