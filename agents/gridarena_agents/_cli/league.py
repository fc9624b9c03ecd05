"""`gridarena league`."""

from dataclasses import asdict, dataclass

import tyro

import gridarena_agents as agents
from gridarena._base.flags import parse
from gridarena._base.report import print_json, print_table
from gridarena_agents._cli.shared import (
    Competition,
    Imports,
    OverrunLoses,
    Switch,
    prepare,
    until_interrupted,
    with_values,
)
from gridarena_agents._policies.scores import by_map
from gym_microrts import competition


@dataclass(frozen=True)
class Arguments:
    """Play a round robin of µRTS or of a two-player grid game, and rate the entrants.

    The league is kept in a folder, and the command plays only the games that are missing. So run it
    again to resume, to add entrants, maps or games, or to see the table.
    """

    entrants: tyro.conf.Positional[tuple[str, ...]] = ()
    """Who plays: bots' names, champion, runs, checkpoints, FILE.jar:CLASS or FILE.py:NAME; in a
    grid game also random or idle. RUN/checkpoints enters all of a run's numbered checkpoints."""
    out: str = "league"
    """The league's folder."""
    competition: Competition = False
    overrun_loses: OverrunLoses = False
    map: tuple[str, ...] = ()
    """The maps to play on, by name or path, or generated as in random12x12. Default:
    basesWorkers16x16."""
    game: str | None = None
    """The grid game to play. Default: that of the first agent's training, or else µRTS."""
    level: tuple[int | str, ...] = ()
    """The levels of a grid game: numbers, ranges, level files or generators. Default: up to five of
    the first agent's."""
    games: int | None = None
    """How many games each pair plays on each map or level, in each seat. Default: 5."""
    max_steps: int | None = None
    """The time limit, at which a game is a draw. Default: 4,000 ticks on 16×16, growing with the
    map. In a grid game, that of the first agent's training, or 200 steps."""
    partial_obs: bool | None = None
    """Play under fog of war; --no-partial-obs plays without. Default: as the first agents were
    trained."""
    unit_types: int | str | None = None
    """The unit table: 1, 2, 3 or a file. Default: as the first agents were trained."""
    conflict_strategy: int | None = None
    """When two orders clash, cancel both (1), one at random (2) or each side's in turn (3).
    Default: as the first agents were trained."""
    budget_ms: float | None = None
    """A search bot's time for each decision, in milliseconds. Default: 100."""
    seed: int | None = None
    """The seed of the games, which the league keeps."""
    workers: int | None = None
    """How many games to play at a time. Default: one for each core."""
    imports: Imports = ()
    json: Switch = False
    """Print JSON instead of a table."""


def main(arguments: list[str]) -> int:
    words = with_values(arguments, "partial-obs")
    chosen = asdict(parse(Arguments, words, "league"))
    prepare(chosen.pop("imports"))
    as_json = chosen.pop("json")
    result, status = until_interrupted(lambda: agents.league(**chosen))
    if as_json:
        print_json(result)
        return status
    if tables := result.get("by_map"):
        for name in [one for one in tables if one not in competition.OPPONENTS] or tables:
            print(f"{name}: scores in percent, with a draw as half")
            print_table(by_map(tables[name]))
            print()
    print_table([{**row, "score": f"{row['score']:.1%}"} for row in result["table"]])
    print(f"Rules: {result['rules']}. In the ratings, identical games count once.")
    for note in result["notes"]:
        print(note)
    return status
