"""Settles a league's grid game, time limit and levels: as given, or as its first agent trained."""

from collections.abc import Mapping, Sequence
from typing import Any

import griddly_lite
from gridarena._base.errors import InputError
from gridarena_agents._config.grid import GridConfig
from gridarena_agents._config.levels import named_levels
from gridarena_agents._league.store import League

_MICRORTS_TERMS = ("partial_obs", "unit_types", "conflict_strategy", "budget_ms")
_MOST_TRAINED_LEVELS = 5


def grid_terms(
    given: Mapping[str, Any], agents: Mapping[str, Mapping[str, Any]], stored: League | None
) -> dict[str, Any]:
    """The `game` and `max_steps` that the league has; nothing if it is one of µRTS."""
    trained = {name: options for name, options in agents.items() if "game" in options}
    first = next(iter(trained.values()), {})
    name = given.get("game") or (stored.terms.game if stored else first.get("game"))
    if not name:
        return {}
    game = griddly_lite.load_game(name)
    if game.players != 2 or not game.is_competitive:
        raise InputError(
            f"A league rates a game of two players in which one beats the other, and {game.name} "
            "is not one. For results by seat, use gridarena eval."
        )
    if other := next((term for term in _MICRORTS_TERMS if term in given), None):
        raise InputError(f"{other} is for µRTS. Leave it out.")
    if stored and not (stored.terms.game and game.has_rules_of(stored.terms.game)):
        raise InputError("This league has another game. Leave --game out, or choose another --out.")
    for agent, options in () if "game" in given else trained.items():
        if not game.has_rules_of(options["game"]):
            raise InputError(
                f"{agent} was trained on other rules than those of this league's {game.name}. To "
                "rate it all the same, name the game with --game."
            )
    if stored:
        return {"game": stored.terms.game}
    limit = given.get("max_steps", first.get("max_steps", GridConfig.max_steps))
    return {"game": str(game), "max_steps": limit}


def league_levels(
    league: League, entries: Sequence[Any], agents: Mapping[str, Mapping[str, Any]], game: str
) -> dict[str, str]:
    """The text of each new level, by name. A level that is there already is not added again."""
    if not entries and not league.maps:
        trained = (options.get("level", [0]) for options in agents.values() if "game" in options)
        entries = next(trained, [0])[:_MOST_TRAINED_LEVELS]
    layout, levels = griddly_lite.load_game(game).layout, dict[str, str]()
    known = set(map(layout, league.maps.values()))
    for name, level in named_levels(game, "level", entries):
        if (one := layout(level)) not in known:
            known.add(one)
            levels[f"string {len(known) - 1}" if name == level else f"level {name}"] = one.text
    return levels
