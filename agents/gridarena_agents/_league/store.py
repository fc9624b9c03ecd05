"""A league's folder: `league.json` has the rules and the entrants, `games.jsonl` the results."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from gridarena._base.errors import Error, InputError, brief, flag, real_number, whole_number
from gridarena._base.files import parse_json, read_bytes, read_text, write_atomically
from gridarena_agents._league.entrants import Entrant
from gridarena_agents._policies.rules import USUAL_RULES
from gym_microrts import competition

_VERSION = 2
DESCRIPTION, GAMES = "league.json", "games.jsonl"
_MAX_FILE_BYTES = 1 << 30


@dataclass(frozen=True)
class Terms:
    """What must stay the same for the games to be comparable."""

    max_steps: int | str = "auto"
    partial_obs: bool = False
    budget_ms: float = 100.0
    seed: int = 0
    unit_types: int | str = 1
    """A version, or the text of a file."""
    conflict_strategy: int | None = None
    game: str = ""
    """The text of a grid game. Empty for µRTS."""
    overrun_loses: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.game, str):
            raise InputError(f"game must be a name or a path, not {brief(self.game)}.")
        if self.max_steps not in ("auto", "competition") or self.game:
            whole_number("max_steps", self.max_steps, 1, 10**9)
        flag("partial_obs", self.partial_obs)
        flag("overrun_loses", self.overrun_loses)
        real_number("budget_ms", self.budget_ms, 0.01, 1e6)
        whole_number("seed", self.seed, 0)
        if not isinstance(self.unit_types, str):
            whole_number("unit_types", self.unit_types, 1, 3)

    @property
    def is_competition(self) -> bool:
        return all(getattr(self, name) == value for name, value in competition.RULES.items())

    @property
    def rules(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in USUAL_RULES}


class Fixture(NamedTuple):
    first: str
    second: str
    map: str
    round: int


class Outcome(NamedTuple):
    winner: int
    """0 or 1, or −1 for a draw."""
    ticks: int
    ending: str = ""
    """win, timeout, both fell, draw (by a grid game's own rule), crash or overrun."""
    digest: str = ""
    """Equal for identical games. Those of version 1 have none."""
    error: str = ""
    """What the loser threw, or how long it took."""


@dataclass
class League:
    terms: Terms
    rounds: int = 5
    maps: dict[str, str] = field(default_factory=dict)
    """By name: the name again, or the text of a file or of a grid game's level."""
    entrants: dict[str, Entrant] = field(default_factory=dict)

    def save(self, folder: Path) -> None:
        text = json.dumps({"version": _VERSION, **asdict(self)}, indent=2)
        write_atomically(folder / DESCRIPTION, text.encode() + b"\n")


def load_league(folder: Path) -> League | None:
    path = folder / DESCRIPTION
    if not path.exists():
        return None
    stored = parse_json(read_text(path, _MAX_FILE_BYTES), path)
    try:
        if not isinstance(stored, dict):
            raise TypeError("it is not an object")
        if stored["version"] <= _VERSION:
            entrants = [
                Entrant(**{key: str(value) for key, value in one.items()})
                for one in stored["entrants"].values()
            ]
            return League(
                Terms(**stored["terms"]),
                whole_number("rounds", stored["rounds"], 1, 100_000),
                {name: str(text) for name, text in stored["maps"].items()},
                {one.name: one for one in entrants},
            )
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(
            f"{path}: this league is damaged or incomplete ({error!r}). Restore it."
        ) from None
    raise InputError(f"{path}: this league has version {stored['version']}. Upgrade gridarena.")


def load_games(folder: Path, max_steps: int | str = 0) -> dict[Fixture, Outcome]:
    """A last line that a crash has cut short is dropped."""
    path, games = folder / GAMES, {}
    content = read_bytes(path, _MAX_FILE_BYTES) if path.exists() else b""
    *lines, cut_short = content.split(b"\n")
    for number, line in enumerate(lines, start=1):
        try:
            row = json.loads(line)
            fixture = Fixture(*(row[key] for key in Fixture._fields))
            winner, ticks = (
                whole_number("winner", row["winner"], -1, 1),
                whole_number("ticks", row["ticks"], 0),
            )
            # Version 1 stored no ending.
            ending = "win" if winner >= 0 else "timeout" if ticks == max_steps else "both fell"
            texts = (
                str(row.get(key, usual))
                for key, usual in (("ending", ending), ("digest", ""), ("error", ""))
            )
            games[fixture] = Outcome(winner, ticks, *texts)
        except (LookupError, RecursionError, TypeError, ValueError) as error:
            raise InputError(
                f"{path}:{number}: this is not a game ({error!r}). Delete the line to replay it."
            ) from None
    if cut_short:
        write_atomically(path, content.removesuffix(cut_short))
    return games


def add_game(folder: Path, fixture: Fixture, outcome: Outcome) -> None:
    line = json.dumps(fixture._asdict() | outcome._asdict()) + "\n"
    try:
        with (folder / GAMES).open("ab") as file:
            file.write(line.encode())
    except OSError as error:
        raise Error(f"{folder / GAMES}: cannot be written: {error.strerror}.") from None
