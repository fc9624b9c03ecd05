"""A run's folder: its settings, the versions that made it, its metrics and its checkpoint."""

import json
import platform
import sys
import time
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from gridarena._base.errors import Error, InputError
from gridarena._base.files import write_atomically
from gridarena_agents._config import TrainConfig

_VERSION = 1
_METRICS = "metrics.jsonl"
_PACKAGES = ("gridarena", "gymnasium", "jpype1", "numba", "numpy", "torch")


def require_unused(folder: Path) -> None:
    """Hidden files do not count: a run that is killed as it starts can leave some."""
    if folder.exists() and (not folder.is_dir() or any(folder.glob("[!.]*"))):
        raise InputError(
            f"{folder} is in use, and a run is never overwritten. Add --resume to go on with it, "
            "or choose another --out."
        )


def versions() -> dict[str, str]:
    return {"python": platform.python_version(), **{name: version(name) for name in _PACKAGES}}


def read_metrics(folder: Path) -> list[dict[str, float]]:
    return [json.loads(line) for line in (folder / _METRICS).read_bytes().splitlines()]


class RunFolder:
    """Metrics logged after `steps`, the point at which training starts or resumes, are dropped."""

    def __init__(self, folder: Path, config: TrainConfig, steps: int) -> None:
        self._metrics = folder / _METRICS
        self._events = folder / "tensorboard" / f"events.out.tfevents.{time.time():.6f}"
        try:
            self._events.parent.mkdir(parents=True, exist_ok=True)
            self._drop_metrics_after(steps)
            self._add_event(file_version="brain.Event:2")
            # From this TensorBoard too drops what was logged later.
            self._add_event(step=steps + 1, session_log=SessionLog(status=SessionLog.START))
        except OSError as error:
            raise Error(
                f"{folder}: cannot be written: {error.strerror}. Choose another --out."
            ) from None
        description = {
            "version": _VERSION,
            "config": asdict(config),
            "command": sys.argv[1:],
            "versions": versions(),
            "platform": platform.platform(),
        }
        write_atomically(folder / "run.json", json.dumps(description, indent=2).encode() + b"\n")

    def log(self, metrics: dict[str, float]) -> None:
        try:
            with self._metrics.open("a", encoding="utf-8") as file:
                file.write(json.dumps(metrics) + "\n")
            values = [Summary.Value(tag=name, simple_value=one) for name, one in metrics.items()]
            self._add_event(step=int(metrics["steps"]), summary=Summary(value=values))
        except OSError as error:
            raise Error(f"{self._metrics.parent}: metrics cannot be written: {error}.") from None

    def _add_event(self, **fields: object) -> None:
        """TensorBoard's own writer has a thread, which dies with a traceback on a full disk."""
        with self._events.open("ab") as file:
            RecordWriter(file).write(Event(wall_time=time.time(), **fields).SerializeToString())

    def _drop_metrics_after(self, steps: int) -> None:
        kept = []
        for line in self._metrics.read_bytes().splitlines() if self._metrics.exists() else ():
            try:
                if json.loads(line)["steps"] <= steps:
                    kept.append(line + b"\n")
            except (ValueError, LookupError, TypeError):  # A crash can leave half a line.
                continue
        write_atomically(self._metrics, b"".join(kept))
