"""Plays the games that a league still lacks."""

import hashlib
import itertools
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from rich.console import Console
from rich.progress import track

from gridarena._base.errors import InputError
from gridarena_agents._league.store import Fixture, League, Outcome, add_game
from gridarena_agents._parallel.pool import outcomes, stop_requests
from gym_microrts import play_match


def fixtures(league: League) -> list[Fixture]:
    """Round by round, so that a league which is cut short is still balanced."""
    return [
        Fixture(first, second, name, round)
        for round in range(league.rounds)
        for name in league.maps
        for first, second in itertools.permutations(league.entrants, 2)
    ]


def try_out(league: League, missing: list[Fixture]) -> None:
    """One tick for each entrant on each map, so that a mistake shows before any game is played."""
    brief = replace(league, terms=replace(league.terms, max_steps=1))
    pairs = dict.fromkeys((name, one.map) for one in missing for name in (one.first, one.second))
    for name in dict.fromkeys(name for name, _ in pairs):
        league.entrants[name].require_unchanged()
    for name, layout in pairs:
        try:
            _play(Fixture(name, name, layout, 0), lambda: False, brief)
        except InputError as error:
            raise InputError(f"{name} cannot play on {layout}: {error}") from None


def play_games(
    league: League, missing: list[Fixture], folder: Path, workers: int
) -> dict[Fixture, Outcome]:
    """Fewer than all, if Ctrl-C or SIGTERM came."""
    played, console = {}, Console(stderr=True)
    with stop_requests() as stop:
        games = outcomes(partial(_play, league=league), missing, workers, stop)
        for fixture, outcome in track(
            games, f"{len(missing)} games", len(missing), console=console
        ):
            add_game(folder, fixture, outcome)
            played[fixture] = outcome
    return played


def _play(fixture: Fixture, stopped: Callable[[], bool], league: League) -> Outcome:
    """A round has one seed for each map, so a generated map is the same for all its games."""
    terms = league.terms
    digest = hashlib.sha256(ascii((terms.seed, fixture.map, fixture.round)).encode()).digest()
    seed = int.from_bytes(digest[:7], "little")
    first, second = (
        league.entrants[name].player(seed + seat, terms.budget_ms)
        for seat, name in enumerate((fixture.first, fixture.second))
    )
    result = play_match(
        first,
        second,
        league.maps[fixture.map],
        max_steps=terms.max_steps,
        seed=seed,
        partial_obs=terms.partial_obs,
    )
    return Outcome(result.winner, result.ticks)
