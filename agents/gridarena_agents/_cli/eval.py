"""`gridarena eval`."""

from dataclasses import dataclass
from pathlib import Path

import tyro

from gridarena._base.report import print_json


@dataclass(frozen=True)
class Arguments:
    """Measure a trained agent, with half of the games in each seat. A time-out is a draw."""

    run: tyro.conf.Positional[Path]
    """A run's folder, a checkpoint, or champion."""
    opponent: tuple[str, ...] = ()
    """Bots or other runs. Default: the bots that the agent met in training."""
    games: int = 200
    """Games against each opponent."""
    map: tuple[str, ...] = ()
    """Maps to draw from. Default: those of the training."""
    level: tuple[int, ...] = ()
    """For a grid game, the levels to play. Default: those of the training."""
    max_steps: int | None = None
    """The time limit in ticks. Default: that of the training."""
    seed: int = 0
    device: str = "cpu"
    """Where the network runs: cpu, cuda or cuda:N."""
    deterministic: tyro.conf.FlagCreatePairsOff[bool] = False
    """Take the likeliest actions instead of sampling."""
    without_masks: tyro.conf.FlagCreatePairsOff[bool] = False
    """Remove the masks that the agent was trained with."""
    record: Path | None = None
    """A folder that gets a replay of each game, with the result in its name."""
    json: tyro.conf.FlagCreatePairsOff[bool] = False
    """Print JSON instead of a table."""


def main(arguments: list[str]) -> int:
    chosen = tyro.cli(Arguments, args=arguments, prog="gridarena eval")
    from gridarena_agents._policies.evaluation import evaluate, print_scores

    overrides = {
        "map": chosen.map or None,
        "level": chosen.level or None,
        "max_steps": chosen.max_steps,
    }
    scores = evaluate(
        chosen.run,
        chosen.opponent,
        games=chosen.games,
        seed=chosen.seed,
        device=chosen.device,
        deterministic=chosen.deterministic,
        masked=not chosen.without_masks,
        record=chosen.record,
        **{name: value for name, value in overrides.items() if value is not None},
    )
    (print_json if chosen.json else print_scores)(scores)
    return 0
