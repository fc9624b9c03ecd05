"""A whole run in its folder: trains, logs and saves, until it ends or is asked to stop."""

import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch

from gridarena._base.errors import InputError
from gridarena_agents._config.players import CHECKPOINT
from gridarena_agents._config.training import TrainConfig
from gridarena_agents._parallel import distributed
from gridarena_agents._parallel.folder_lock import LOCK, locked
from gridarena_agents._parallel.threads import torch_threads
from gridarena_agents._policies.checkpoint import load_checkpoint
from gridarena_agents._policies.roster import DESCRIPTION, NUMBERED, PLAYERS, Roster
from gridarena_agents._training.loggers import TENSORBOARD, FolderLogger, WandbLogger
from gridarena_agents._training.progress_bar import ProgressBar
from gridarena_agents._training.resuming import Origin
from gridarena_agents._training.run_folder import METRICS, require_unused, write_description
from gridarena_agents._training.trainer import Trainer

if TYPE_CHECKING:
    from gridarena_agents._training.video_logger import VideoLogger

_VIDEOS = "videos"
_WRITTEN_AT_THE_START = (CHECKPOINT, DESCRIPTION, METRICS, TENSORBOARD, PLAYERS, _VIDEOS, "wandb")


@dataclass(frozen=True)
class Hooks:
    stopped: Callable[[], bool]
    """Asked before each update."""
    measure: Callable[[Trainer], dict[str, float]] = lambda trainer: {}
    """Adds to the metrics of each update."""
    on_update: Callable[[dict[str, float]], object] = lambda metrics: None
    """If it raises, the run is saved first."""
    quiet: bool = True
    wandb: str | None = None


def run_training(
    config: TrainConfig,
    folder: Path,
    origin: Origin | None,
    hooks: Hooks,
    recipe: Mapping[str, Any] | None = None,
) -> Trainer:
    """Whether it finishes or is stopped, the run is saved."""
    is_new = origin is None or not origin.is_latest_of(folder)
    if is_new:
        require_unused(folder)
    with ExitStack() as stack:
        trainer = stack.enter_context(_trainer(config, origin))
        camera = None if config.video_seconds is None else _video_logger(config, folder)
        stack.enter_context(locked(folder))
        # Again, for another process may have worked here meanwhile.
        if is_new:
            require_unused(folder)
            stack.enter_context(_removed_if_it_cannot_start(folder, trainer))
        elif origin and load_checkpoint(folder).progress != origin.checkpoint.progress:
            raise InputError(
                f"{folder} was trained further by another process while this one started. Run the "
                "command again."
            )
        loggers: list[FolderLogger | WandbLogger] = [_begin(trainer, folder, origin, recipe)]
        if hooks.wandb is not None:
            wandb = WandbLogger(hooks.wandb, folder, trainer.config)
            loggers.append(stack.enter_context(closing(wandb)))
        progress = trainer.progress
        bar = ProgressBar(trainer.fraction_done, progress.seconds, hooks.quiet)
        stack.enter_context(closing(bar))
        next_save = progress.seconds + config.save_seconds
        while _goes_on(trainer, hooks.stopped()):
            if progress.seconds >= next_save:
                trainer.checkpoint().save(folder / CHECKPOINT)
                next_save = progress.seconds + config.save_seconds
            if camera:
                camera.film_if_due(trainer)
            steps_before = progress.steps
            metrics = trainer.train_once() | hooks.measure(trainer)
            for logger in loggers:
                logger.log(metrics)
            _keep_if_due(trainer, folder, steps_before)
            bar.update(1.0 if trainer.finished else trainer.fraction_done, metrics)
            try:
                hooks.on_update(metrics)
            except BaseException:
                trainer.checkpoint().save(folder / CHECKPOINT)
                raise
        trainer.checkpoint().save(folder / CHECKPOINT)
        if camera and trainer.finished:
            camera.film(trainer)
    return trainer


def follow(config: TrainConfig, origin: Origin | None, stopped: Callable[[], bool]) -> None:
    """The loop of the ranks after the first, which write nothing."""
    with _trainer(config, origin) as trainer:
        while _goes_on(trainer, stopped()):
            trainer.train_once()


@contextmanager
def _trainer(config: TrainConfig, origin: Origin | None) -> Iterator[Trainer]:
    roster = Roster.beside(origin.file) if origin else Roster()
    resumed = origin.checkpoint if origin else None
    with (
        torch_threads(1),
        torch.random.fork_rng(devices=[]),
        closing(Trainer(config, resumed, roster)) as trainer,
    ):
        # For dropout, and for whatever else in a user's parts draws from torch's own stream.
        torch.default_generator.manual_seed(trainer.spare_seed)
        yield trainer


def _begin(
    trainer: Trainer, folder: Path, origin: Origin | None, recipe: Mapping[str, Any] | None
) -> FolderLogger:
    steps = trainer.progress.steps
    description, rows = origin.history() if origin else (None, [])
    # First of all, so that whatever a killed run leaves can be resumed.
    trainer.checkpoint().save(folder / CHECKPOINT)
    resumed_at = {"steps": steps, "from": str(origin.file)} if origin else {}
    write_description(folder, trainer.config, recipe, description, resumed_at)
    trainer.games.roster = trainer.games.roster.store_in(folder, trainer.config.players)
    return FolderLogger(folder, rows, steps)


@contextmanager
def _removed_if_it_cannot_start(folder: Path, trainer: Trainer) -> Iterator[None]:
    """After a mistake in a part, the same command must work once that is mended."""
    updates = trainer.progress.updates
    try:
        yield
    except Exception:
        if trainer.progress.updates == updates:
            for path in (folder / name for name in (*_WRITTEN_AT_THE_START, LOCK)):
                with suppress(OSError):
                    shutil.rmtree(path) if path.is_dir() else path.unlink()
        raise


def _keep_if_due(trainer: Trainer, folder: Path, steps_before: int) -> None:
    period, steps = trainer.config.keep_steps, trainer.progress.steps
    if period and steps // period != steps_before // period:
        checkpoint = trainer.checkpoint()
        # The latest comes first, so that a resumed run never reaches a kept step a second time.
        checkpoint.save(folder / CHECKPOINT)
        (folder / NUMBERED).mkdir(exist_ok=True)
        checkpoint.save(folder / NUMBERED / f"step-{steps:011}.safetensors")


def _goes_on(trainer: Trainer, asked_to_stop: bool) -> bool:
    return not (distributed.largest(asked_to_stop) or trainer.finished)


def _video_logger(config: TrainConfig, folder: Path) -> "VideoLogger":
    from gridarena_agents._training.video_logger import VideoLogger  # It imports pygame.

    return VideoLogger(folder / _VIDEOS, config.video_seconds or 0.0)
