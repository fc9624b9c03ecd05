"""Where each update's metrics go: metrics.jsonl, TensorBoard, and Weights & Biases if asked."""

import hashlib
import json
import time
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from gridarena._base.errors import Error, needs_extra
from gridarena._base.files import write_atomically
from gridarena_agents._config.training import TrainConfig
from gridarena_agents._training.run_folder import METRICS

TENSORBOARD = "tensorboard"


class FolderLogger:
    """It begins with the rows that led to the point at which training starts or resumes."""

    def __init__(self, folder: Path, earlier_rows: Sequence[dict[str, float]], steps: int) -> None:
        self._metrics = folder / METRICS
        self._events = folder / TENSORBOARD / f"events.out.tfevents.{time.time():.6f}"
        try:
            is_new = not self._events.parent.exists()
            self._events.parent.mkdir(exist_ok=True)
            write_atomically(self._metrics, "".join(map(_line, earlier_rows)).encode())
            self._add_event(file_version="brain.Event:2")
            for row in earlier_rows if is_new else ():
                self._add_summary(row)
            # From this TensorBoard too drops what was logged later.
            self._add_event(step=steps + 1, session_log=SessionLog(status=SessionLog.START))
        except OSError as error:
            raise Error(
                f"{folder}: cannot be written: {error.strerror}. Choose another --out."
            ) from None

    def log(self, metrics: dict[str, float]) -> None:
        try:
            with self._metrics.open("a", encoding="utf-8") as file:
                file.write(_line(metrics))
            self._add_summary(metrics)
        except OSError as error:
            raise Error(f"{self._metrics.parent}: metrics cannot be written: {error}.") from None

    def _add_summary(self, metrics: dict[str, float]) -> None:
        values = [Summary.Value(tag=name, simple_value=one) for name, one in metrics.items()]
        self._add_event(step=int(metrics["steps"]), summary=Summary(value=values))

    def _add_event(self, **fields: object) -> None:
        """TensorBoard's own writer has a thread, which dies with a traceback on a full disk."""
        with self._events.open("ab") as file:
            RecordWriter(file).write(Event(wall_time=time.time(), **fields).SerializeToString())


class WandbLogger:
    def __init__(self, project: str, folder: Path, config: TrainConfig) -> None:
        with needs_extra("Logging to Weights & Biases"):
            import wandb

        # The same for a resumed run, so that its curves go on.
        identity = ascii((str(folder.resolve()), config.seed)).encode()
        try:
            self._run: Any = wandb.init(
                project=project,
                name=folder.resolve().name,
                id=hashlib.sha256(identity).hexdigest()[:16],
                resume="allow",
                dir=folder,
                reinit="create_new",
            )
        except wandb.Error as error:
            raise Error(
                f"Weights & Biases cannot start: {error} Run `wandb login`, or set "
                "WANDB_MODE=offline."
            ) from None
        self._run.config.update(asdict(config), allow_val_change=True)
        self._run.define_metric("*", step_metric="steps")

    def log(self, metrics: dict[str, float]) -> None:
        self._run.log(metrics)

    def close(self) -> None:
        self._run.finish()


def _line(metrics: dict[str, float]) -> str:
    return json.dumps(metrics) + "\n"
