"""`gridarena eval`."""

from dataclasses import dataclass
from typing import Literal

import tyro

import gridarena_agents as agents
from gridarena._base.flags import added_up
from gridarena._base.report import print_json
from gridarena_agents._cli.shared import Imports, OverrunLoses, Switch, prepare, with_values

_ENV_OPTIONS = (
    "map",
    "game",
    "level",
    "eval_level",
    "seat",
    "variable",
    "max_steps",
    "partial_obs",
    "unit_types",
    "conflict_strategy",
)


@dataclass(frozen=True)
class Arguments:
    """Measure a player, with its games shared among the seats. A time-out is a draw.

    A player is a bot's name, champion, a run, a checkpoint, FILE.jar:CLASS or FILE.py:NAME;
    in a grid game also random or idle.
    """

    player: tyro.conf.Positional[str]
    opponent: tuple[str, ...] = ()
    """Players. Default: those that a run met in training, or else three classic bots. In a grid
    game, random if it is competitive, and otherwise self."""
    games: int | None = None
    """Games against each opponent; on each level if there are up to ten, and else over them all.
    Default: 200; with --competition, 20 on each map."""
    competition: Switch = False
    """Play under the µRTS competition's rules, and print its table by map and opponent. The maps
    default to the open ones; --map also takes the words open and hidden."""
    overrun_loses: OverrunLoses = False
    map: tuple[str, ...] = ()
    """Maps to draw from. Default: those of the training, or else basesWorkers16x16."""
    game: str | None = None
    """A grid game. Default: that of the training."""
    level: tuple[int | str, ...] = ()
    """For a grid game: numbers, ranges (0-4), level files, or generators with their seeds
    (levels.py:make:0-999, generated:0-999). Default: the run's training and held-out levels."""
    eval_level: tuple[int | str, ...] = ()
    """The same, as held-out levels: any that equal a training level are left out."""
    seat: int | Literal["random"] | None = None
    """In a grid game, the one seat to play; random for all. Default: as in the training."""
    variable: tuple[str, ...] = ()
    """Variables of a grid game to report by seat. Default: those of the training."""
    max_steps: int | None = None
    """The time limit. Default: that of the training; on other maps, one that grows with the map."""
    partial_obs: bool | None = None
    """Fog of war; --no-partial-obs for none. Default: as in the training."""
    unit_types: int | str | None = None
    """The unit table: 1, 2, 3 or a file. Default: that of the training."""
    conflict_strategy: int | None = None
    """What happens when two orders clash. Default: as in the training."""
    seed: int = 0
    device: str = "cpu"
    """Where the network runs: cpu, cuda or cuda:N."""
    threads: int | None = None
    """The most threads for the network and for the games. Default: as suits the network."""
    deterministic: Switch = False
    """Take the likeliest actions instead of sampling."""
    masks: str | None = None
    """A registered mask transform. Default: that of the training."""
    without_masks: Switch = False
    """Remove the masks that the agent was trained with."""
    record: str | None = None
    """A folder that gets a replay of each game, with the result in its name."""
    imports: Imports = ()
    json: Switch = False
    """Print JSON instead of a table."""


def main(arguments: list[str]) -> int:
    words = added_up(with_values(arguments, "partial-obs"), Arguments)
    chosen = tyro.cli(Arguments, args=words, prog="gridarena eval")
    prepare(chosen.imports)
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
        **{key: value for key in _ENV_OPTIONS if (value := getattr(chosen, key)) not in (None, ())},
    )
    (print_json if chosen.json else agents.print_scores)(scores)
    return 0
