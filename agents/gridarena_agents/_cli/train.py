"""`gridarena train`."""

import contextlib
import itertools
import os
from collections.abc import Iterator
from dataclasses import dataclass, fields, make_dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Generic, TypeVar, cast

import tyro

from gridarena._base.errors import Error, InputError
from gridarena._base.files import quoted_for_shell
from gridarena_agents._config import (
    AnyConfig,
    GridConfig,
    MicroRTSConfig,
    TaskConfig,
    TrainConfig,
    config_from,
)
from gridarena_agents._config.recipes import grid_recipe, load_recipe

_RUNS = Path("runs")


Settings = TypeVar("Settings", bound=TrainConfig)


@dataclass(frozen=True, kw_only=True)
class Arguments(Generic[Settings]):
    """Train an agent with masked PPO. Flags override the recipe. Ctrl-C saves the run."""

    recipe: tyro.conf.Positional[str] = "quickstart"
    """A recipe's or a grid game's name or file; with --resume, a run's folder will do."""
    out: Path | None = None
    """The run's folder. Default: a new one under runs/."""
    resume: tyro.conf.FlagCreatePairsOff[bool] = False
    """Go on with the run in that folder, or else with the recipe's latest."""
    settings: Annotated[Settings, tyro.conf.arg(name="")]


def main(arguments: list[str]) -> int:
    # OpenMP's threads spin for milliseconds by default. On a machine that has other work to do,
    # that makes training ten times slower. It reads this when torch is imported.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    # The first pass finds where the settings come from; the second lays the flags over them.
    first = _parse([one for one in arguments if one not in ("-h", "--help")], _every_setting())
    base: AnyConfig
    folder: Path | None
    name = first.recipe
    if first.resume:
        from gridarena_agents._policies.checkpoint import load_checkpoint

        folder = first.out or _run_to_resume(first.recipe)
        resumed = load_checkpoint(folder)
        base = config_from(resumed.config, folder)
        folder = folder if folder.is_dir() else folder.parent
    elif first.settings.game and first.recipe == Arguments.recipe:
        base, resumed = grid_recipe(first.settings.game), None
        folder, name = first.out, first.settings.game
    elif first.settings.task and first.recipe == Arguments.recipe:
        base, resumed = TaskConfig(task=first.settings.task, steps=500_000), None
        folder, name = first.out, first.settings.task
    else:
        base, resumed = load_recipe(first.recipe), None
        folder = first.out
    config = _parse(arguments, base).settings
    if (first.settings.steps is None) != (first.settings.minutes is None):
        # One budget on the command line stands in for both of the recipe's.
        config = replace(config, steps=first.settings.steps, minutes=first.settings.minutes)
    if (
        resumed
        and isinstance(config, MicroRTSConfig)
        and isinstance(base, MicroRTSConfig)
        and config.teacher
    ):
        so_far = resumed.progress.steps, resumed.progress.seconds
        config = config.checked().going_on_from(base.checked(), *so_far)

    from gridarena_agents._parallel import distributed
    from gridarena_agents._policies.evaluation import evaluate, print_scores
    from gridarena_agents._training.loop import follow, train

    with distributed.joined(config.device):
        if distributed.index():
            follow(config, resumed)
            return 0
        with contextlib.nullcontext(folder) if folder else _new_run(name) as folder:
            trainer = train(config, folder, resumed)
    progress, path = trainer.progress, quoted_for_shell(folder)
    print(f"Saved {path} after {progress.steps:,} steps in {progress.seconds:.0f} s of training.")
    if not trainer.finished:
        print(f"To go on: gridarena train --resume {path}")
        return 130
    if config.eval_games:
        print_scores(
            evaluate(folder, games=config.eval_games, masked=not config.eval_without_masks)
        )
    return 0


def _every_setting() -> Any:
    """For the first pass over the flags, before it is known which environment they are for."""
    union = {
        field.name: (
            field.name,
            field.type,
            "" if field.name in ("game", "task") else field.default,
        )
        for kind in (GridConfig, TaskConfig, MicroRTSConfig)
        for field in fields(kind)
    }
    return make_dataclass("Settings", union.values(), frozen=True)()


def _parse(arguments: list[str], base: Settings) -> Arguments[Settings]:
    kind = cast("type[Arguments[Settings]]", cast(Any, Arguments)[type(base)])
    return tyro.cli(kind, args=arguments, default=Arguments(settings=base), prog="gridarena train")


def _numbered_runs(recipe: str) -> dict[int, Path]:
    prefix = Path(recipe).stem + "-"
    names = [path.name for path in _RUNS.iterdir()] if _RUNS.is_dir() else []
    numbers = [name.removeprefix(prefix) for name in names if name.startswith(prefix)]
    return {int(number): _RUNS / (prefix + number) for number in numbers if number.isdecimal()}


@contextlib.contextmanager
def _new_run(recipe: str) -> Iterator[Path]:
    """Made at once, so that runs which start together get different numbers."""
    for number in itertools.count(max(_numbered_runs(recipe), default=0) + 1):
        folder = _RUNS / f"{Path(recipe).stem}-{number}"
        try:
            folder.mkdir(parents=True)
        except OSError as error:
            if os.path.lexists(folder):
                continue
            raise Error(f"{folder}: cannot be made: {error.strerror}. Give an --out.") from None
        break
    try:
        yield folder
    finally:
        with contextlib.suppress(OSError):  # They go only if they are empty.
            folder.rmdir()
            _RUNS.rmdir()


def _run_to_resume(recipe: str) -> Path:
    if Path(recipe).is_dir():
        return Path(recipe)
    if runs := _numbered_runs(recipe):
        return runs[max(runs)]
    raise InputError(
        f"There is no run to resume: {recipe!r} is not a folder, and {_RUNS}/ has no run of such a "
        "recipe. Give the run's folder."
    )
