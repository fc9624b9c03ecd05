"""`gridarena league`."""

import os
import sys
from dataclasses import dataclass, fields
from pathlib import Path

import tyro

from gridarena._base.errors import InputError, whole_number
from gridarena._base.files import write_atomically
from gridarena._base.machine import usable_cores
from gridarena._base.report import print_json, print_table
from gridarena_agents._league.entrants import Entrant
from gridarena_agents._league.store import League, Terms, load_games, load_league
from gridarena_agents._parallel.pool import locked
from gym_microrts import load_map


@dataclass(frozen=True)
class Arguments:
    """Play a round robin of µRTS over maps and both seats, and rate the entrants.

    A folder keeps its league: the command plays only the games that are missing, so it also
    resumes, adds entrants, maps or games, and shows the table again.
    """

    entrants: tyro.conf.Positional[tuple[str, ...]] = ()
    """Bots' names, champion, runs, checkpoints, or jars as FILE.jar:CLASS."""
    out: Path = Path("league")
    """The league's folder."""
    map: tuple[str, ...] = ()
    """Names or paths of maps, or randomWxH. Default: basesWorkers16x16."""
    games: int | None = None
    """Games of each pair on each map in each seat. Default: 5."""
    max_steps: int | None = None
    """The tick at which a game is a draw. Default: 4000."""
    partial_obs: tyro.conf.FlagCreatePairsOff[bool] = False
    """Fog of war."""
    budget_ms: float | None = None
    """A search bot's time for a decision. Default: 100."""
    seed: int | None = None
    workers: int | None = None
    """Games at a time. Default: one for each core."""
    json: tyro.conf.FlagCreatePairsOff[bool] = False
    """Print JSON instead of a table."""


def main(arguments: list[str]) -> int:
    chosen = tyro.cli(Arguments, args=arguments, prog="gridarena league")
    from gridarena_agents._league.play import fixtures, play_games, try_out
    from gridarena_agents._league.standings import Standings, as_csv

    workers = usable_cores() if chosen.workers is None else chosen.workers
    whole_number("--workers", workers, 1, 1000)
    folder = chosen.out
    _league(chosen)  # A mistake shows before the folder is made.
    with locked(folder):
        league, games = _league(chosen), load_games(folder)
        missing = [fixture for fixture in fixtures(league) if fixture not in games]
        try_out(league, missing)
        league.save(folder)
        played = play_games(league, missing, folder, workers) if missing else {}
        standings = Standings(list(league.entrants), games | played)
        rows = standings.rows()
        write_atomically(folder / "table.csv", as_csv(rows))
        write_atomically(folder / "matrix.png", standings.matrix())
    if chosen.json:
        print_json({"table": rows, "scores": standings.scores()})
    else:
        print_table([{**row, "score": f"{row['score']:.1%}"} for row in rows])
    if left := len(missing) - len(played):
        print(f"{left} games are left. The same command goes on.", file=sys.stderr)
    return 130 if left else 0


def _league(chosen: Arguments) -> League:
    """The folder's league, with what the command adds."""
    given = {
        field.name: value
        for field in fields(Terms)
        if (value := getattr(chosen, field.name)) is not None and value is not False
    }
    league = load_league(chosen.out) or League(Terms(**given))
    for name, value in given.items():
        if value != getattr(league.terms, name):
            raise InputError(
                f"{chosen.out} is played with {name} = {getattr(league.terms, name)}, not {value}. "
                "Leave the flag out, or start another league with --out."
            )
    if chosen.games is not None:
        league.rounds = whole_number("--games", chosen.games, 1, 100_000)
    for name in chosen.map or ([] if league.maps else ["basesWorkers16x16"]):
        is_file = Path(name).suffix and os.path.isfile(name)  # noqa: PTH113 (never raises)
        layout = str(load_map(name)) if is_file else name
        if league.maps.setdefault(name, layout) != layout:
            raise InputError(f"{name} has changed since it entered the league. Rename the file.")
    for entrant in map(Entrant.named, chosen.entrants):
        known = league.entrants.setdefault(entrant.name, entrant)
        if (known.digest, known.class_name) != (entrant.digest, entrant.class_name):
            raise InputError(
                f"{chosen.out} has another {entrant.name}, from {known.source} as it was then. "
                "Enter a copy under another name, or start another league with --out."
            )
        league.entrants[entrant.name] = entrant  # Its file may have moved.
    if len(league.entrants) < 2:
        raise InputError(
            "A league needs two entrants. For example: gridarena league marshal coacAI"
        )
    return league
