"""Plays the games that a league still lacks."""

import hashlib
import itertools
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import track

from gridarena._base.errors import InputError, errors_in
from gridarena_agents._config.grid import GridConfig
from gridarena_agents._config.microrts import MicroRTSConfig
from gridarena_agents._config.players import Player
from gridarena_agents._league.grid_match import play_grid_match
from gridarena_agents._league.store import Fixture, League, Outcome, add_game
from gridarena_agents._parallel.pool import outcomes
from gridarena_agents._parallel.stopping import stop_requests
from gridarena_agents._parallel.threads import torch_threads
from gridarena_agents._policies.players import make_player
from gym_microrts import competition, play_match


def fixtures(league: League) -> list[Fixture]:
    """Round by round, so that a league which is cut short is still balanced."""
    return [
        Fixture(first, second, name, round)
        for round in range(league.rounds)
        for name in league.maps
        for first, second in itertools.permutations(league.entrants, 2)
    ]


def try_out(league: League, missing: list[Fixture], folder: Path) -> dict[str, Player]:
    """Those with games to play. Each plays a tick on each map first, so that a mistake shows."""
    brief = replace(league, terms=replace(league.terms, max_steps=1))
    pairs = dict.fromkeys((name, one.map) for one in missing for name in (one.first, one.second))
    players = {name: league.entrants[name].player(folder) for name in dict(pairs.keys())}
    for name, layout in pairs:
        with errors_in(f"{name} cannot play on {layout}"):
            outcome = _play(Fixture(name, name, layout, 0), lambda: False, brief, players)
            if outcome.error and players[name].kind == "agent":
                raise InputError(outcome.error)
    return players


def play_games(
    league: League,
    players: Mapping[str, Player],
    missing: list[Fixture],
    folder: Path,
    workers: int,
) -> dict[Fixture, Outcome]:
    """Fewer than all, if Ctrl-C or SIGTERM came."""
    played, console = {}, Console(stderr=True)
    with stop_requests() as stop:
        games = outcomes(partial(_play, league=league, players=players), missing, workers, stop)
        for fixture, outcome in track(
            games, f"{len(missing)} games", len(missing), console=console
        ):
            add_game(folder, fixture, outcome)
            played[fixture] = outcome
    return played


def _play(
    fixture: Fixture, stopped: Callable[[], bool], league: League, players: Mapping[str, Player]
) -> Outcome:
    """A round has one seed for each map, so a generated map is the same for all its games."""
    terms = league.terms
    digest = hashlib.sha256(ascii((terms.seed, fixture.map, fixture.round)).encode()).digest()
    seed = int.from_bytes(digest[:7], "little")
    env_id = GridConfig.env_id if terms.game else MicroRTSConfig.env_id
    first, second = (
        make_player(players[name], seed + seat, env_id=env_id, budget_ms=terms.budget_ms)
        for seat, name in enumerate((fixture.first, fixture.second))
    )
    limit: Any = terms.max_steps
    # Games run side by side, and should not depend on the number of workers.
    with torch_threads(1):
        if terms.game:
            return play_grid_match([first, second], league.maps[fixture.map], terms, seed)
        result = play_match(
            first,
            second,
            league.maps[fixture.map],
            max_steps=limit,
            seed=seed,
            on_error="lose",
            overrun_ms=competition.OVERRUN_MS if terms.overrun_loses else None,
            **terms.rules,
        )
    return Outcome(result.winner, result.ticks, result.ending, result.digest, result.error)
