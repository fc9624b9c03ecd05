"""`gridarena league`."""

import sys
from dataclasses import asdict, dataclass

import tyro

import gridarena_agents as agents
from gridarena._base.flags import added_up
from gridarena._base.report import print_json, print_table
from gridarena_agents._cli.shared import (
    INTERRUPTED,
    Imports,
    OverrunLoses,
    Switch,
    prepare,
    with_values,
)
from gridarena_agents._policies.scores import by_map
from gym_microrts import competition


@dataclass(frozen=True)
class Arguments:
    """Play a round robin of µRTS or of a two-player grid game, and rate the entrants.

    A folder keeps its league: the command plays only the games that are missing, so it also
    resumes, adds entrants, maps or games, and shows the table again.
    """

    entrants: tyro.conf.Positional[tuple[str, ...]] = ()
    """Bots' names, champion, runs, checkpoints, FILE.jar:CLASS or FILE.py:NAME; in a grid game
    also random or idle. RUN/checkpoints enters all of a run's numbered checkpoints."""
    out: str = "league"
    """The league's folder."""
    competition: Switch = False
    """Play under the µRTS competition's rules, and also print its table by map and opponent. The
    maps default to the open ones; --map also takes the words open and hidden."""
    overrun_loses: OverrunLoses = False
    map: tuple[str, ...] = ()
    """Names or paths of maps, or randomWxH. Default: basesWorkers16x16."""
    game: str | None = None
    """A grid game. Default: that of the first agent's training, or else µRTS."""
    level: tuple[int | str, ...] = ()
    """Numbers, ranges, level files or generators. Default: up to five of the first agent's."""
    games: int | None = None
    """Games of each pair on each map or level in each seat. Default: 5."""
    max_steps: int | None = None
    """The tick at which a game is a draw. Default: 4,000 on 16×16, growing with the map. In a
    grid game, that of the first agent's training, or 200."""
    partial_obs: bool | None = None
    """Fog of war; --no-partial-obs for none. Default: as the first agents were trained."""
    unit_types: int | str | None = None
    """The unit table: 1, 2, 3 or a file. Default: as the first agents were trained."""
    conflict_strategy: int | None = None
    """What happens when two orders clash. Default: as the first agents were trained."""
    budget_ms: float | None = None
    """A search bot's time for a decision. Default: 100."""
    seed: int | None = None
    workers: int | None = None
    """Games at a time. Default: one for each core."""
    imports: Imports = ()
    json: Switch = False
    """Print JSON instead of a table."""


def main(arguments: list[str]) -> int:
    words = added_up(with_values(arguments, "partial-obs"), Arguments)
    chosen = asdict(tyro.cli(Arguments, args=words, prog="gridarena league"))
    prepare(chosen.pop("imports"))
    as_json, status = chosen.pop("json"), 0
    try:
        result = agents.league(**chosen)
    except agents.Interrupted as stop:
        result, status = stop.result, INTERRUPTED
        print(stop, file=sys.stderr)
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
