"""A whole run: trains, logs, saves, and stops in good order when asked to."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from gridarena_agents._checkpoint import FILE_NAME, Checkpoint
from gridarena_agents._config import Training
from gridarena_agents._progress_bar import ProgressBar
from gridarena_agents._run import RunFolder, require_unused
from gridarena_agents._trainer import Trainer

if TYPE_CHECKING:
    from gridarena_agents._camera import Camera


def train(
    config: Training,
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
    with (
        closing(Trainer(config, resumed)) as trainer,
        nullcontext(threading.Event()) if stopped else stop_requests() as stop,
        closing(RunFolder(folder, trainer.config, trainer.progress.steps)) as run,
        closing(ProgressBar(trainer.fraction_done, trainer.progress.seconds, quiet)) as bar,
    ):
        next_save = trainer.progress.seconds
        while not (trainer.finished or stop.is_set() or (stopped and stopped())):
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


def _new_camera(config: Training, folder: Path) -> "Camera":
    from gridarena_agents._camera import Camera  # It imports pygame.

    return Camera(folder / "videos", config.video_seconds or 0.0)


@contextmanager
def stop_requests() -> Iterator[threading.Event]:
    """The first signal lets the update under way finish. A second one interrupts it."""
    stop = threading.Event()

    def request(number: int, frame: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()

    in_main_thread = threading.current_thread() is threading.main_thread()
    signals = (signal.SIGINT, signal.SIGTERM) if in_main_thread else ()
    previous = {number: signal.signal(number, request) for number in signals}
    try:
        yield stop
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
