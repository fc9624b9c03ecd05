"""`gridarena train`."""

import os
from dataclasses import dataclass, field, fields, make_dataclass
from pathlib import Path
from typing import Annotated, Any, Generic, TypeVar, cast

import tyro

import gridarena_agents as agents
from gridarena._base.files import quoted_for_shell
from gridarena._base.flags import added_up, parse
from gridarena._base.report import print_json
from gridarena_agents._cli.shared import INTERRUPTED, Imports, Switch, prepare
from gridarena_agents._config.fields import field_types
from gridarena_agents._config.recipes import starting_point
from gridarena_agents._config.settings import CONFIGS, config_from, normalized

Settings = TypeVar("Settings")


@dataclass(frozen=True, kw_only=True)
class Arguments(Generic[Settings]):
    """Train an agent with masked PPO, and evaluate it.

    A recipe gives the settings, and flags override it. Ctrl-C saves the run.
    """

    recipe: tyro.conf.Positional[str | None] = None
    """A recipe or a grid game, by name or path. With --resume, it may be a run's folder or a
    checkpoint. Default: quickstart."""
    out: str | None = None
    """The run's folder. Default: a new one under runs/."""
    resume: Switch = False
    """Continue that run, or the recipe's latest run. With another --out, fork it into that folder.
    """
    imports: Imports = ()
    wandb: str | None = None
    """Also log to this Weights & Biases project. Needs the wandb extra."""
    json: Switch = False
    """Print the final evaluation as JSON instead of a table."""
    settings: Annotated[Settings, tyro.conf.arg(name="")]


def main(arguments: list[str]) -> int:
    arguments = added_up(arguments, *CONFIGS)
    wants_help = bool({"-h", "--help"} & set(arguments))
    chosen = _parse([one for one in arguments if one not in ("-h", "--help")], _every_setting())
    flags = {word.partition("=")[0][2:].replace("-", "_") for word in arguments if word[:2] == "--"}
    given = {
        one.name: getattr(chosen.settings, one.name)
        for one in fields(chosen.settings)
        if {one.name, f"no_{one.name}"} & flags
    }
    if wants_help:
        # Once more, to show the flags of this recipe's environment, with its values.
        _, recipe = starting_point(None if chosen.resume else chosen.recipe, normalized(given))
        _parse(["--help"], config_from(recipe))
    prepare(chosen.imports)
    try:
        run = agents.train(
            chosen.recipe, out=chosen.out, resume=chosen.resume, wandb=chosen.wandb, **given
        )
    except agents.Interrupted as stop:
        if _report(stop.result):
            path = quoted_for_shell(stop.result.folder)
            imports = "".join(f" --import {quoted_for_shell(Path(one))}" for one in chosen.imports)
            print(f"To go on: gridarena train --resume {path}{imports}")
        return INTERRUPTED
    if chosen.json:
        if _is_first_rank():
            print_json(run.evaluation)
    elif _report(run) and (scores := run.evaluation):
        agents.print_scores(scores)
    return 0


def _report(run: "agents.Run") -> bool:
    """Returns whether this process is the one that prints."""
    if _is_first_rank():
        last = [{"steps": 0, "seconds": 0.0}, *run.metrics][-1]
        print(
            f"Saved {quoted_for_shell(run.folder)} after {last['steps']:,} steps in "
            f"{last['seconds']:.0f} s of training, with seed {run.settings['seed']}."
        )
    return _is_first_rank()


def _is_first_rank() -> bool:
    return os.environ.get("WORLD_SIZE", "1") == "1" or os.environ.get("RANK") == "0"


def _every_setting() -> Any:
    """The flags of all environments, for which one is meant may depend on the flags."""
    union = {
        one.name: (
            one.name,
            field_types(kind)[one.name],
            field(default=one.default, default_factory=one.default_factory),
        )
        for kind in CONFIGS
        for one in fields(kind)
    }
    return make_dataclass("Settings", union.values(), frozen=True)()


def _parse(arguments: list[str], base: Any) -> Arguments[Any]:
    kind = cast("type[Arguments[Any]]", cast(Any, Arguments)[type(base)])
    return parse(kind, arguments, "train", default=Arguments(settings=base))
