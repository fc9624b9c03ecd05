"""`train`, which the command of that name calls."""

import contextlib
import math
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Unpack

import numpy as np

from gridarena._base.errors import InputError, brief, flag
from gridarena._base.files import user_path
from gridarena_agents._config.keywords import TrainOptions
from gridarena_agents._config.players import reserved_names
from gridarena_agents._config.recipes import starting_point
from gridarena_agents._config.settings import (
    PLAYER_SETTINGS,
    Settings,
    config_from,
    from_caller,
    normalized,
    overridden,
)
from gridarena_agents._config.training import TrainConfig
from gridarena_agents._parallel import distributed
from gridarena_agents._parallel.stopping import Interrupted, stop_requests
from gridarena_agents._policies.evaluation import evaluate
from gridarena_agents._policies.roster import Roster
from gridarena_agents._training.loop import Hooks, follow, run_training
from gridarena_agents._training.resuming import Origin, as_stored, find_origin, new_run
from gridarena_agents._training.run_folder import Run, write_evaluation
from gridarena_agents._training.trainer import Trainer

_AFTER_TRAINING = ("eval_games", "eval_without_masks", "eval_level", "threads", "device")


def train(
    recipe: str | os.PathLike[str] | None = None,
    *,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    on_update: Callable[[dict[str, float]], object] | None = None,
    wandb: str | None = None,
    quiet: bool = False,
    **settings: Unpack[TrainOptions],
) -> Run:
    """Train an agent with masked PPO, evaluate it, and return its `Run`.

    `recipe` is the name or file of a recipe or of a grid game; by default, `"quickstart"`. The
    `settings` override it: they are the flags of `gridarena train`, with underscores. You can give
    a class in place of a part's name, and a policy in place of a player's. `out` is the run's
    folder; by default it is a new one under `runs/`.

    With `resume`, `recipe` may be a run or a checkpoint to continue, and another `out` forks it.

    `on_update` is called with each update's metrics. If it returns True, training ends there. If it
    raises, the run is saved first. Ctrl-C or SIGTERM saves the run too, and raises `Interrupted`.
    `wandb` names a Weights & Biases project to log to, and `quiet` hides the progress bar.
    """
    if not (on_update is None or callable(on_update)):
        raise InputError(
            f"on_update must be a function of a row of metrics, not {brief(on_update)}."
        )
    if isinstance(resume, str | os.PathLike):
        raise InputError(
            f"resume is True or False. Give the run first, as in train({os.fspath(resume)!r}, "
            "resume=True)."
        )
    given, folder, origin = from_caller(settings), _checked_out(out, resume), None
    if flag("resume", resume):
        origin, folder = find_origin(recipe, folder, given)
        config, stem, begun_with = _going_on(origin, given), "", None
    else:
        stem, base = starting_point(recipe, given)
        config, begun_with = config_from(overridden(base, given)).checked(), as_stored(base)

    enough = threading.Event()

    def after_update(metrics: dict[str, float]) -> None:
        answer = on_update and on_update(dict(metrics))
        if isinstance(answer, bool | np.bool_) and answer:
            enough.set()

    with distributed.joined(config.device), stop_requests() as signalled:
        if distributed.index():
            follow(config, origin, signalled.is_set)
            folder, finished = distributed.of_first_rank((Path(), False))
            return _ended(Run(folder), finished)
        hooks = Hooks(
            lambda: signalled.is_set() or enough.is_set(),
            on_update=after_update,
            quiet=quiet,
            wandb=wandb,
        )
        with contextlib.nullcontext(folder) if folder else new_run(stem) as folder:
            trainer = run_training(config, folder, origin, hooks, begun_with)
        _, finished = distributed.of_first_rank((folder, trainer.finished or enough.is_set()))
    if finished:
        evaluate_run(trainer, folder)
    return _ended(Run(folder), finished)


def evaluate_run(trainer: Trainer, folder: Path) -> None:
    config = trainer.config
    if config.eval_games:
        masked = not config.eval_without_masks
        scores = evaluate(folder, games=config.eval_games, device=config.device, masked=masked)
        write_evaluation(folder, trainer.progress.steps, scores)


def _ended(run: Run, finished: bool) -> Run:
    if not finished:
        raise Interrupted(f"The run is saved in {run.folder}.", run)
    return run


def _checked_out(out: object, resume: object) -> Path | None:
    if not isinstance(out, str | os.PathLike | None) or out == "":
        raise InputError(f"out must be the path of a folder, not {brief(out)}.")
    if out in reserved_names() and not (resume and os.path.isdir(str(out))):  # noqa: PTH112 (never raises)
        raise InputError(
            f"{out} always means the built-in player, and only ./{out} would mean this run. Choose "
            f"another --out, or write --out ./{out}"
        )
    return None if out is None else user_path(out)


def _going_on(origin: Origin, given: Settings) -> TrainConfig:
    stored, progress = normalized(origin.checkpoint.config), origin.checkpoint.progress
    before = config_from(stored, origin.file).checked()
    config = config_from(overridden(stored, given)).checked()
    named = [
        name for key in PLAYER_SETTINGS if given.get(key) for name in np.atleast_1d(given[key])
    ]
    Roster.beside(origin.file).require_unchanged(name for name in config.players if name in named)
    by_time = progress.seconds >= 60 * (config.minutes or math.inf)
    is_spent = by_time or progress.steps >= (config.steps or math.inf)
    changed = [key for key in given if getattr(config, key) != getattr(before, key)]
    if is_spent and any(key not in _AFTER_TRAINING for key in changed):
        raise InputError(
            f"{origin.file} has had {progress.steps:,} steps in {progress.seconds / 60:.1f} "
            "minutes, so this budget leaves nothing to train. steps and minutes count the whole "
            "run: raise one."
        )
    return config.going_on_from(before, progress.steps, progress.seconds)
