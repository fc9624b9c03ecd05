"""`gridarena eval`."""

from dataclasses import dataclass
from typing import Literal

import tyro

import gridarena_agents as agents
from gridarena._base.flags import parse
from gridarena._base.report import print_json
from gridarena_agents._cli.shared import (
    Competition,
    Imports,
    OverrunLoses,
    Switch,
    prepare,
    with_values,
)
from gridarena_agents._config.hints import EvaluationOptions


@dataclass(frozen=True)
class Arguments:
    """Play games against some opponents, and print the player's win rates.

    The player takes each seat equally often. A game that runs out of time is a draw.
    """

    player: tyro.conf.Positional[str]
    """Who to evaluate: a bot's name, champion, a run, a checkpoint, FILE.jar:CLASS or FILE.py:NAME;
    in a grid game also random or idle."""
    opponent: tuple[str, ...] = ()
    """The players to play against. Default: those that a run met in training, or else three classic
    bots. In a grid game, random if the game is competitive, and otherwise self."""
    games: int | None = None
    """How many games to play against each opponent. That is on each level if there are up to ten,
    and otherwise over them all. Default: 200; with --competition, 20 on each map."""
    competition: Competition = False
    overrun_loses: OverrunLoses = False
    map: tuple[str, ...] = ()
    """The maps that each game draws from. Default: those of the training, or else
    basesWorkers16x16."""
    game: str | None = None
    """The grid game to play. Default: that of the training."""
    level: tuple[int | str, ...] = ()
    """The levels of a grid game: numbers, ranges (0-4), level files, or generators with their seeds
    (levels.py:make:0-999, generated:0-999). Default: the run's training and held-out levels."""
    eval_level: tuple[int | str, ...] = ()
    """Levels to report as held out, written like --level. Any that equal a training level are left
    out."""
    seat: int | Literal["random"] | None = None
    """In a grid game, play only this seat; random plays all. Default: as in the training."""
    variable: tuple[str, ...] = ()
    """Variables of a grid game to report for each seat. Default: those of the training."""
    max_steps: int | None = None
    """The time limit of a game. Default: that of the training; on other maps, one that grows with
    the map."""
    partial_obs: bool | None = None
    """Play under fog of war; --no-partial-obs plays without. Default: as in the training."""
    unit_types: int | str | None = None
    """The unit table: 1, 2, 3 or a file. Default: that of the training."""
    conflict_strategy: int | None = None
    """When two orders clash, cancel both (1), one at random (2) or each side's in turn (3).
    Default: as in the training."""
    seed: int = 0
    """The seed of the games and of the agents' sampling."""
    device: str = "cpu"
    """Where the network runs: cpu, cuda or cuda:N."""
    threads: int | None = None
    """The most threads for the network and for the games. Default: as many as suit the network."""
    deterministic: Switch = False
    """Take the likeliest actions instead of sampling."""
    masks: str | None = None
    """Play under this registered mask transform. Default: that of the training."""
    without_masks: Switch = False
    """Let the agent choose invalid actions too, and count them."""
    record: str | None = None
    """Save a replay of each game in this folder, with the result in its name."""
    imports: Imports = ()
    json: Switch = False
    """Print JSON instead of a table."""


def main(arguments: list[str]) -> int:
    words = with_values(arguments, "partial-obs")
    chosen = parse(Arguments, words, "eval")
    prepare(chosen.imports)
    options = {key: getattr(chosen, key) for key in EvaluationOptions.__annotations__}
    scores = agents.evaluate(
        chosen.player,
        chosen.opponent,
        games=chosen.games,
        competition=chosen.competition,
        overrun_loses=chosen.overrun_loses,
        seed=chosen.seed,
        threads=chosen.threads,
        device=chosen.device,
        deterministic=chosen.deterministic,
        masked=not chosen.without_masks,
        masks=chosen.masks,
        record=chosen.record,
        **{key: value for key, value in options.items() if value not in (None, ())},
    )
    (print_json if chosen.json else agents.print_scores)(scores)
    return 0
