"""A run's folder: its settings, the versions that made it, its metrics and its checkpoints."""

import json
import os
import platform
import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from gridarena import __version__
from gridarena._base.errors import InputError
from gridarena._base.files import parse_json, read_bytes, read_text, user_path, write_atomically
from gridarena._base.machine import processor_name
from gridarena_agents._config.training import TrainConfig
from gridarena_agents._policies.roster import DESCRIPTION, NUMBERED
from gridarena_agents._policies.scores import Score

METRICS, EVALUATION = "metrics.jsonl", "evaluation.json"
_VERSION = 2
_MAX_FILE_BYTES = 1 << 31
_PACKAGES = ("gymnasium", "jpype1", "numba", "numpy", "torch")


@dataclass(frozen=True, init=False)
class Run:
    """A training run, read from its folder. `train` returns one, and `Run(folder)` opens any.

    You can give it wherever a player or a run's path is taken.
    """

    folder: Path
    """The run's folder."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        object.__setattr__(self, "folder", user_path(folder))

    @property
    def metrics(self) -> list[dict[str, float]]:
        """The logged metrics, with a row for each update."""
        return read_metrics(self.folder)

    @property
    def settings(self) -> dict[str, Any]:
        """The settings that it was last trained with."""
        return self.history[-1]

    @property
    def history(self) -> list[dict[str, Any]]:
        """Its first settings, then those of each time that it was resumed."""
        description = read_description(self.folder)
        return [one["config"] for one in (description, *description["resumes"])]

    @property
    def checkpoints(self) -> list[Path]:
        """The numbered checkpoints that the setting `keep_steps` has kept, earliest first."""
        return sorted((self.folder / NUMBERED).glob("step-*.safetensors"))

    @property
    def evaluation(self) -> list[Score]:
        """The rows of its final evaluation; empty if it has none, or has trained further since."""
        path = self.folder / EVALUATION
        stored = parse_json(read_text(path, _MAX_FILE_BYTES), path) if path.exists() else {}
        steps = [row["steps"] for row in self.metrics[-1:]]
        is_current = isinstance(stored, dict) and [stored.get("steps")] == steps
        return list(stored["scores"]) if isinstance(stored, dict) and is_current else []

    def __fspath__(self) -> str:
        return os.fspath(self.folder)


def require_unused(folder: Path, advice: str = "Add --resume to go on with it, or choose") -> None:
    """Hidden files do not count: a run that is killed as it starts can leave some."""
    if folder.exists() and (not folder.is_dir() or any(folder.glob("[!.]*"))):
        raise InputError(
            f"{folder} is in use, and a run is never overwritten. {advice} another --out."
        )


def versions() -> dict[str, str]:
    ours = {"python": platform.python_version(), "gridarena": __version__}
    return ours | {name: version(name) for name in _PACKAGES}


def read_metrics(folder: Path) -> list[dict[str, float]]:
    """A line that a crash has cut short is left out."""
    path, rows = folder / METRICS, []
    for line in read_bytes(path, _MAX_FILE_BYTES).splitlines() if path.exists() else ():
        try:
            row = json.loads(line)
        except (RecursionError, ValueError):
            continue
        if isinstance(row, dict) and isinstance(row.get("steps"), int):
            rows.append(row)
    return rows


def read_description(folder: Path) -> dict[str, Any]:
    """How the run began, and under `resumes` how it went on each time."""
    path = folder / DESCRIPTION
    if not os.path.isfile(path):  # noqa: PTH113 (never raises)
        raise InputError(f"{folder} is not a run: it has no {DESCRIPTION}. Check the path.")
    stored = parse_json(read_text(path, _MAX_FILE_BYTES), path)
    damaged = InputError(
        f"{path}: this does not describe a run, and may be damaged. Restore it, or delete it."
    )
    if not isinstance(stored, dict) or not isinstance(stored.get("version"), int):
        raise damaged
    if stored["version"] > _VERSION:
        raise InputError(f"{path}: this run has version {stored['version']}. Upgrade gridarena.")
    stored.setdefault("resumes", [])
    if not isinstance(stored["resumes"], list) or not all(
        isinstance(one, dict) and isinstance(one.get("config"), dict)
        for one in (stored, *stored["resumes"])
    ):
        raise damaged
    return stored


def write_description(
    folder: Path,
    config: TrainConfig,
    recipe: Mapping[str, Any] | None,
    earlier: Mapping[str, Any] | None,
    resumed_at: Mapping[str, Any],
) -> None:
    start = {
        "config": asdict(config),
        "command": sys.argv[1:],
        "versions": versions(),
        "platform": platform.platform(),
        "processor": processor_name(),
    }
    if earlier is None:
        description = {**start, **resumed_at, "recipe": recipe, "resumes": []}
    else:
        description = {**earlier, "resumes": [*earlier["resumes"], {**resumed_at, **start}]}
    _write_json(folder / DESCRIPTION, {"version": _VERSION} | description | {"version": _VERSION})


def write_evaluation(folder: Path, steps: int, scores: Sequence[Score]) -> None:
    _write_json(folder / EVALUATION, {"steps": steps, "scores": scores})


def _write_json(path: Path, value: object) -> None:
    write_atomically(path, json.dumps(value, indent=2).encode() + b"\n")
