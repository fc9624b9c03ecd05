"""`gridarena eval`."""

from dataclasses import dataclass

import tyro

import gridarena_agents as agents
from gridarena._base.report import print_json
from gridarena_agents._cli.shared import Imports, Switch, prepare, with_values

_ENV_OPTIONS = (
    "map",
    "game",
    "level",
    "max_steps",
    "partial_obs",
    "unit_types",
    "conflict_strategy",
)


@dataclass(frozen=True)
class Arguments:
    """Measure a player, with half of the games in each seat. A time-out is a draw.

    A player is a bot's name, champion, a run, a checkpoint, FILE.jar:CLASS or FILE.py:NAME.
    """

    player: tyro.conf.Positional[str]
    opponent: tuple[str, ...] = ()
    """Players. Default: those that a run met in training, or else three classic bots."""
    games: int = 200
    """Games against each opponent."""
    map: tuple[str, ...] = ()
    """Maps to draw from. Default: those of the training, or else basesWorkers16x16."""
    game: str | None = None
    """A grid game. Default: that of the training."""
    level: tuple[int, ...] = ()
    """For a grid game, the levels to play. Default: those of the training."""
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
    chosen = tyro.cli(Arguments, args=with_values(arguments, "partial-obs"), prog="gridarena eval")
    prepare(chosen.imports)
    scores = agents.evaluate(
        chosen.player,
        chosen.opponent,
        games=chosen.games,
        seed=chosen.seed,
        device=chosen.device,
        deterministic=chosen.deterministic,
        masked=not chosen.without_masks,
        masks=chosen.masks,
        record=chosen.record,
        **{key: value for key in _ENV_OPTIONS if (value := getattr(chosen, key)) not in (None, ())},
    )
    (print_json if chosen.json else agents.print_scores)(scores)
    return 0
