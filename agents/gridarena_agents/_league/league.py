"""`league`, which the command of that name calls."""

import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import griddly_lite
from gridarena._base.errors import InputError, flag, whole_number
from gridarena._base.files import user_path, write_atomically
from gridarena._base.machine import usable_cores
from gridarena_agents._config.fields import plain
from gridarena_agents._config.hints import Level, Map, OneOrMany, PlayerLike
from gridarena_agents._config.levels import name_of_levels
from gridarena_agents._config.players import name_of_player
from gridarena_agents._config.settings import embedded_map
from gridarena_agents._league.entrants import ENTRANTS, Entrant
from gridarena_agents._league.grid_terms import grid_terms, league_levels
from gridarena_agents._league.play import fixtures, play_games, try_out
from gridarena_agents._league.standings import Standings, as_csv, scores_by_map
from gridarena_agents._league.store import (
    DESCRIPTION,
    GAMES,
    Fixture,
    League,
    Outcome,
    Terms,
    load_games,
    load_league,
)
from gridarena_agents._parallel.folder_lock import locked, require_no_others_files
from gridarena_agents._parallel.stopping import Interrupted
from gridarena_agents._policies.roster import NUMBERED
from gridarena_agents._policies.rules import (
    agreed_rules,
    competition_rules,
    describe_competition,
    describe_rules,
    is_same_rule,
    notes_on,
    trained_with,
)
from gym_microrts import competition as contest

_TABLE, _MATRIX = "table.csv", "matrix.png"
_FORFEITS = {"crash": "crashed", "overrun": "overran"}


def league(
    entrants: OneOrMany[PlayerLike] = (),
    *,
    out: str | os.PathLike[str] = "league",
    competition: bool = False,
    overrun_loses: bool = False,
    map: OneOrMany[Map] = (),
    game: str | os.PathLike[str] | None = None,
    level: OneOrMany[Level] = (),
    games: int | None = None,
    max_steps: int | None = None,
    partial_obs: bool | None = None,
    unit_types: int | str | os.PathLike[str] | None = None,
    conflict_strategy: int | None = None,
    budget_ms: float | None = None,
    seed: int | None = None,
    workers: int | None = None,
) -> dict[str, Any]:
    """Play a round robin on each map or level and in both seats, and rate the entrants.

    The entrants are anything that `load_player` takes, and the keywords are the flags of `gridarena
    league`. The game is µRTS, unless `game` or the first agent's training is a grid game of two
    players. The folder `out` keeps the league, so a call plays only the games that are missing.

    Returns what `--json` prints: the `table`, each pair's `scores`, the `rules`, and `notes` on
    crashes and on agents that were trained under other rules. With `competition`, the table is
    ranked by score, and `by_map` has the scores by entrant, map and opponent.
    """
    workers = whole_number("--workers", usable_cores() if workers is None else workers, 1, 1000)
    names = [name for one in _listed(entrants) for name in _unfolded(name_of_player(one))]
    maps, levels = _listed(plain(map)), [name_of_levels(one) for one in _listed(plain(level))]
    terms: dict[str, Any] = {
        "game": game,
        "max_steps": max_steps,
        "partial_obs": partial_obs,
        "unit_types": unit_types,
    }
    terms |= {"conflict_strategy": conflict_strategy, "budget_ms": budget_ms, "seed": seed}
    given = {name: plain(value) for name, value in terms.items() if value is not None}
    if flag("competition", competition):
        if game is not None:
            raise InputError("--competition is for µRTS. Leave out --game.")
        given = competition_rules(given)
    if flag("overrun_loses", overrun_loses):
        given["overrun_loses"] = True
    folder = user_path(out)
    _extended(folder, names, maps, levels, games, given)  # A mistake shows before any folder.
    with locked(folder):
        whole = _extended(folder, names, maps, levels, games, given)
        played = load_games(folder, whole.terms.max_steps)
        retired = {name for name, one in whole.entrants.items() if one.is_retired(folder)}
        unplayed = [fixture for fixture in fixtures(whole) if fixture not in played]
        missing = [fixture for fixture in unplayed if retired.isdisjoint(fixture[:2])]
        players = try_out(whole, missing, folder)
        whole.save(folder)
        for name in players:
            whole.entrants[name].store_in(folder)
        played |= play_games(whole, players, missing, folder, workers) if missing else {}
        standings = Standings(list(whole.entrants), played)
        rows = standings.rows()
        if whole.terms.is_competition:
            rows.sort(key=lambda row: -row["score"])
        write_atomically(folder / _TABLE, as_csv(rows))
        write_atomically(folder / _MATRIX, standings.matrix())
    notes = notes_on(whole.terms.rules, _agents(whole.entrants, folder)) + _crashes(played)
    notes += _other_releases(whole, retired, unplayed)
    rules = describe_rules(whole.terms.rules)
    if whole.terms.game:
        rules = f"{griddly_lite.load_game(whole.terms.game).name}, {whole.terms.max_steps} steps"
    result = {"table": rows, "scores": standings.scores(), "rules": rules, "notes": notes}
    if whole.terms.is_competition:
        result["rules"] = describe_competition(whole.terms.overrun_loses)
        result["by_map"] = scores_by_map(list(whole.entrants), list(whole.maps), played)
    if left := sum(fixture not in played for fixture in missing):
        raise Interrupted(f"{left} games are left. The same command goes on.", result)
    return result


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _unfolded(name: str) -> list[str]:
    """A run's folder of numbered checkpoints stands for them all."""
    path = user_path(name)
    kept = sorted(path.glob("step-*.safetensors")) if path.name == NUMBERED else []
    return list(map(str, kept)) or [name]


def _extended(
    folder: Path,
    names: list[str],
    maps: list[str],
    levels: list[Any],
    games: int | None,
    given: dict[str, Any],
) -> League:
    """The folder's league, with what the caller adds."""
    require_no_others_files(folder, DESCRIPTION, [_TABLE, _MATRIX, GAMES, ENTRANTS])
    stored = load_league(folder)
    entrants = [
        Entrant.named(name).named_among(stored.entrants if stored else {}) for name in names
    ]
    new = {one.name: one for one in entrants if not stored or one.name not in stored.entrants}
    agents = _agents(new, folder)
    rules = grid_terms(given, agents, stored)
    if maps if rules else levels:
        raise InputError("µRTS has maps, and a grid game has levels. Give --game with --level.")
    if stored and stored.terms.is_competition:
        # The competition's rules hold for whoever enters.
        given = {**contest.RULES, **given}
    rules = rules or agreed_rules(given, agents, stored.terms.rules if stored else None)
    whole = stored or League(Terms(**given | rules))
    if whole.terms.is_competition:
        maps = contest.maps(maps) if maps or not whole.maps else []
    elif "overrun_loses" in given:
        raise InputError("--overrun-loses is a rule of the competition. Add --competition.")
    for name, value in given.items():
        if name != "game" and not is_same_rule(name, value, standing := getattr(whole.terms, name)):
            shown = (
                "another table" if "\n" in str(standing) or len(str(standing)) > 80 else standing
            )
            raise InputError(
                f"{folder} is played with {name} = {shown}, not {value}. Leave the flag out, or "
                "start another league with --out."
            )
    if games is not None:
        whole.rounds = whole_number("--games", games, 1, 100_000)
    if whole.terms.game:
        layouts = league_levels(whole, levels, agents, given.get("game", whole.terms.game))
    else:
        layouts = _named_maps(maps or ([] if whole.maps else ["basesWorkers16x16"]))
    for name, layout in layouts.items():
        if whole.maps.setdefault(name, layout) != layout:
            raise InputError(f"{name} has changed since it entered the league. Rename the file.")
    for entrant in entrants:
        known = whole.entrants.setdefault(entrant.name, entrant)
        if replace(known, source=entrant.source) != entrant:
            raise InputError(
                f"{folder} has another {entrant.name}, from {known.source} as it was then. "
                "Enter a copy under another name, or start another league with --out."
            )
        whole.entrants[entrant.name] = entrant  # Its file may have moved.
    if len(whole.entrants) < 2:
        raise InputError(
            "A league needs at least two entrants. For example: gridarena league marshal coacAI"
        )
    return whole


def _named_maps(maps: list[str]) -> dict[str, str]:
    if not all(isinstance(name, str) and "\n" not in name for name in maps):
        raise InputError("A league's maps need names. Save the map as a file, and give that.")
    return {name: embedded_map(name) for name in maps}


def _agents(entrants: Mapping[str, Entrant], folder: Path) -> dict[str, dict[str, Any]]:
    files = {name: entrant.checkpoint(folder) for name, entrant in entrants.items()}
    return {name: trained_with(file) for name, file in files.items() if file}


def _other_releases(whole: League, retired: set[str], unplayed: list[Fixture]) -> list[str]:
    """A sentence for each champion or built-in bot that is not this release's."""
    left_out = Counter(name for fixture in unplayed for name in fixture[:2] if name in retired)
    return [
        f"{name} is the {one.source} of another release."
        + f" The league has no copy of it, so {left_out[name]} games are left out."
        * (name in left_out)
        for name, one in whole.entrants.items()
        if one.is_of_another_release
    ]


def _crashes(games: Mapping[Fixture, Outcome]) -> list[str]:
    crashed = [
        ((fixture[1 - one.winner], _FORFEITS[one.ending]), one.error)
        for fixture, one in games.items()
        if one.ending in _FORFEITS
    ]
    errors = dict(reversed(crashed))
    return [
        f"{name} {verb} in {count} games, and lost them. The first time: {errors[name, verb]}"
        for (name, verb), count in Counter(fault for fault, _ in crashed).items()
    ]
