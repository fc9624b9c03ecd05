"""`gridarena solve`."""

import itertools
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import tyro

from gridarena._base.errors import InputError
from gridarena._base.files import user_path
from gridarena._base.flags import parse
from gridarena._base.report import print_json, print_table
from gridarena._core.recorder import Recording
from griddly_lite._language.catalogue import find_game
from griddly_lite._language.problems import GameRuleError
from griddly_lite._language.rules import Rules
from griddly_lite._tools.level_specs import NamedLevel, read_levels

if TYPE_CHECKING:
    from griddly_lite._search.solve import Solution


@dataclass(frozen=True)
class Arguments:
    """Search for a way to win each level of a single-player or cooperative grid game.

    Each level is "won", with actions that were played again to check them; or "no win exists",
    which is proven; or "none found". The exit status is 0 only if every level is won.

    For example:
      gridarena solve crates
      gridarena solve mine.yaml --level 2-4 --seconds 30 --record replays
      gridarena solve mine.yaml --level levels.py:make:0-999 --no-shorten
    """

    game: tyro.conf.Positional[str]
    """A grid game, by name or path."""
    level: tuple[str, ...] = ()
    """The levels to search: numbers, ranges (0-4), level files, or generators with their seeds
    (levels.py:make:0-999, and for maze, vault and crates, generated:0-999). Default: all of the
    game's own."""
    seconds: float = 10.0
    """The longest time to spend on each level."""
    shorten: bool = True
    """After the first win, look for shorter ones until none is left to try or time is up."""
    seed: int = 0
    """The seed to reset with. In a game of chance, the actions found win only with this seed."""
    max_steps: int | None = None
    """Accept only wins of up to this many steps."""
    threads: int | None = None
    """How many threads search. Default: one for each core."""
    memory_mb: int = 1024
    """The most memory that the search takes, in megabytes, for all threads together."""
    record: Path | None = None
    """Save a replay of each win in this folder."""
    json: tyro.conf.FlagCreatePairsOff[bool] = False
    """Print the results as JSON, with the actions as `step` takes them."""


def main(arguments: list[str]) -> int:
    chosen = parse(Arguments, arguments, "solve")
    game = find_game(chosen.game)
    levels = read_levels(chosen.game, chosen.level or range(len(game.levels)), run_code=True)
    if not levels:
        raise InputError(f"{game.file_name} has no Levels. Add some, or name others with --level.")
    if chosen.record:
        # Before the search, so that no line is found and then lost.
        Recording(user_path(chosen.record)).make_folder()
    rows: list[dict[str, Any]] = []
    try:
        rows += (_row(one, _solve(chosen, one)) for one in levels)
    finally:  # An interruption or a broken rule keeps the levels that are done.
        if chosen.json:
            print_json(rows)
        elif rows:
            _print(rows, game.rules, len(levels))
    return int(any(row["status"] != "won" for row in rows))


def _solve(chosen: Arguments, one: NamedLevel) -> "Solution":
    from griddly_lite._search.solve import solve

    prefix = "level" + re.sub(r"\W+", "-", Path(one.name).name) + "-"
    names = ["solve"] * find_game(chosen.game).rules.players
    record = chosen.record and Recording(user_path(chosen.record), names, prefix)
    options = "seconds", "seed", "shorten", "max_steps", "threads", "memory_mb"
    try:
        return solve(
            chosen.game, one.level, record=record, **{n: getattr(chosen, n) for n in options}
        )
    except GameRuleError as error:
        raise GameRuleError(f"{error}\nIt was found in level {one.name}.") from None


def _row(one: NamedLevel, solution: "Solution") -> dict[str, Any]:
    actions = solution.actions
    return {
        "level": one.level if isinstance(one.level, int) else one.name,
        "status": solution.status,
        "steps": None if actions is None else len(actions),
        "shortest": solution.shortest,
        "reward": solution.reward,
        "seconds": round(solution.seconds, 3),
        "steps_searched": solution.steps_searched,
        "seed": solution.seed,
        "actions": None if actions is None else actions.tolist(),
    }


def _print(rows: list[dict[str, Any]], rules: Rules, total: int) -> None:
    print_table(
        [
            {
                "level": str(row["level"]),
                "result": row["status"] + ", shortest" * row["shortest"],
                "steps": row["steps"] or "",
                "seconds": f"{row['seconds']:.1f}",
                "line": _in_words(row["actions"] or [], rules),
            }
            for row in rows
        ]
    )
    print(f"Won {sum(row['status'] == 'won' for row in rows):,} of {total:,}.")
    if not rules.win_rules:
        print("The game has no Win rule. Add one under Environment.Termination.")


def _in_words(actions: list[Any], rules: Rules) -> str:
    steps = (
        "/".join(_name_of(one, rules) for one in np.reshape(step, (rules.players, -1)).tolist())
        for step in actions
    )
    runs = ((name, len(list(same))) for name, same in itertools.groupby(steps))
    return ", ".join(name + f" ×{count}" * (count > 1) for name, count in runs)


def _name_of(parts: list[int], rules: Rules) -> str:
    names = rules.external_actions
    action = rules.actions[names[parts[-2] if len(names) > 1 else 0]]
    if parts[-1] not in action.inputs:
        return "wait"
    cell = [] if rules.avatar else [f"({parts[0]}, {parts[1]})"]
    kind = [action.name] if len(names) > 1 else []
    return " ".join([*cell, *kind, action.inputs[parts[-1]].description or str(parts[-1])])
