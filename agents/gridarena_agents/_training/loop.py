"""A whole run: trains, logs, saves, and stops in good order when asked to."""

import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

from gridarena_agents._config import TrainConfig
from gridarena_agents._parallel import distributed
from gridarena_agents._parallel.pool import locked, stop_requests
from gridarena_agents._policies.checkpoint import FILE_NAME, Checkpoint
from gridarena_agents._training.progress_bar import ProgressBar
from gridarena_agents._training.run_folder import RunFolder, require_unused
from gridarena_agents._training.trainer import Trainer

if TYPE_CHECKING:
    from gridarena_agents._training.video_logger import VideoLogger


def train(
    config: TrainConfig,
    folder: Path,
    resumed: Checkpoint | None = None,
    *,
    measure: Callable[[Trainer], dict[str, float]] = lambda trainer: {},
    stopped: Callable[[], bool] | None = None,
) -> Trainer:
    """Train until the budget is spent, or until Ctrl-C or SIGTERM. Either way the run is saved.

    `measure` can add to the metrics of each update. A caller that runs many passes `stopped`, and
    then handles the signals and shows the progress itself.
    """
    if resumed is None:
        require_unused(folder)
    quiet = stopped is not None
    camera = None if config.checked().video_seconds is None else _new_camera(config, folder)
    with ExitStack() as stack:
        trainer = stack.enter_context(closing(Trainer(config, resumed)))
        stop = threading.Event() if stopped else stack.enter_context(stop_requests())
        stack.enter_context(locked(folder))
        if resumed is None:
            require_unused(folder)  # Again, for another process may have begun meanwhile.
        # First of all, so that whatever a killed run leaves can be resumed.
        trainer.checkpoint().save(folder / FILE_NAME)
        progress = trainer.progress
        run = RunFolder(folder, trainer.config, progress.steps)
        bar = stack.enter_context(
            closing(ProgressBar(trainer.fraction_done, progress.seconds, quiet))
        )
        next_save = progress.seconds + config.save_seconds
        while _goes_on(trainer, stop.is_set() or (stopped is not None and stopped())):
            if trainer.progress.seconds >= next_save:
                trainer.checkpoint().save(folder / FILE_NAME)
                next_save = trainer.progress.seconds + config.save_seconds
            if camera:
                camera.film_if_due(trainer)
            metrics = trainer.train_once()
            run.log(metrics | measure(trainer))
            bar.update(1.0 if trainer.finished else trainer.fraction_done, metrics)
        trainer.checkpoint().save(folder / FILE_NAME)
        if camera and trainer.finished:
            camera.film(trainer)
    return trainer


def follow(config: TrainConfig, resumed: Checkpoint | None) -> None:
    """The loop of the ranks after the first, which write nothing."""
    with closing(Trainer(config, resumed)) as trainer, stop_requests() as stop:
        while _goes_on(trainer, stop.is_set()):
            trainer.train_once()


def _goes_on(trainer: Trainer, asked_to_stop: bool) -> bool:
    return not (distributed.largest(asked_to_stop) or trainer.finished)


def _new_camera(config: TrainConfig, folder: Path) -> "VideoLogger":
    from gridarena_agents._training.video_logger import VideoLogger  # It imports pygame.

    return VideoLogger(folder / "videos", config.video_seconds or 0.0)
