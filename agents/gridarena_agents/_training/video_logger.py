"""Films the agent of a run while it trains."""

from pathlib import Path

import torch

from gridarena._base.errors import Error
from gridarena._viewer.video import check_video_path, film_episode
from gridarena_agents._policies.policy import TrainedPolicy
from gridarena_agents._training.trainer import Trainer


class VideoLogger:
    def __init__(self, folder: Path, seconds_between: float) -> None:
        check_video_path(Path("video.mp4"))
        self._folder = folder
        self._seconds_between = seconds_between
        self._due = 0.0

    def film_if_due(self, trainer: Trainer) -> None:
        if trainer.progress.seconds >= self._due:
            self._due = trainer.progress.seconds + self._seconds_between
            self.film(trainer)

    def film(self, trainer: Trainer) -> None:
        """With random streams of its own, so that the run goes as it would without."""
        seed, checkpoint = trainer.seed, trainer.checkpoint()
        device = trainer.network.scale.device
        policy = TrainedPolicy(checkpoint, "agent", device, False, None, seed)
        options = dict(checkpoint.env_kwargs)
        if "opponent" in options:
            options["opponent"] = min(options["opponent"], key=lambda name: name == "self")
        try:
            self._folder.mkdir(exist_ok=True)
        except OSError as error:
            raise Error(f"{self._folder}: cannot be made: {error.strerror}.") from None
        path = self._folder / f"step-{trainer.progress.steps:011}.mp4"
        with torch.random.fork_rng(devices=[]):
            film_episode(checkpoint.env_id, options, policy, seed, path)
