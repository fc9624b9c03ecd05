"""A study's `results.jsonl`: a line for each method, task and seed, with its scores and curves."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from gridarena._base.errors import InputError
from gridarena._base.files import read_text, write_atomically
from gridarena_agents._studies.design import Row, Scores

FILE_NAME = "results.jsonl"
_VERSION = 1
_MAX_FILE_BYTES = 256 << 20
_POINTS = 40


@dataclass(frozen=True)
class Result:
    task: str
    method: str
    seed: int
    scores: Scores
    curves: dict[str, list[float | None]]
    """Of equal length. `steps` and `seconds` are among them."""
    cpu_seconds: float
    """Of training. It is 0 for a second result of the same run."""
    config: dict[str, Any]
    versions: dict[str, str]
    trial: dict[str, Any] | None = None
    """How the agent was tested, if not by its training games."""

    @property
    def machine(self) -> str | None:
        """None if it is not known, or if the run was moved from one to another."""
        processor, device = self.versions.get("processor"), self.config.get("device", "cpu")
        return processor and (f"{processor}" if device == "cpu" else f"{processor} with {device}")


def thinned(
    rows: Sequence[Row], metrics: Iterable[str], points: int = _POINTS
) -> dict[str, list[float | None]]:
    """Evenly spaced rows that end with the last, to four digits."""
    count = min(points, len(rows))
    kept = [rows[(point + 1) * len(rows) // count - 1] for point in range(count)]
    curves: dict[str, list[float | None]] = {"steps": [row["steps"] for row in kept]}
    for metric in ("seconds", *metrics):
        curves[metric] = [float(f"{row[metric]:.4g}") if metric in row else None for row in kept]
    return curves


def read_results(folder: Path) -> list[Result]:
    path = folder / FILE_NAME
    lines = read_text(path, _MAX_FILE_BYTES).split("\n") if path.exists() else []
    return [_parse(line, f"{path}:{n}") for n, line in enumerate(lines, start=1) if line.strip()]


def write_results(folder: Path, results: Iterable[Result]) -> None:
    ordered = sorted(results, key=lambda one: (one.task, one.method, one.seed))
    records = ({"version": _VERSION, **asdict(one)} for one in ordered)
    lines = (json.dumps(record, separators=(",", ":")) + "\n" for record in records)
    write_atomically(folder / FILE_NAME, "".join(lines).encode())


def _parse(line: str, place: str) -> Result:
    try:
        record = json.loads(line)
        version = record.pop("version")
        if version <= _VERSION:
            return _checked(Result(**record))
    except (
        AttributeError,
        LookupError,
        OverflowError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError(
            f"{place}: this result is damaged or incomplete ({error!r}). Delete the line to run "
            "it again."
        ) from None
    raise InputError(f"{place}: this result has format version {version}. Upgrade gridarena.")


def _checked(result: Result) -> Result:
    kinds = (
        (result.task, str),
        (result.method, str),
        (result.seed, int),
        (result.config, dict),
        (result.versions, dict),
    )
    numbers = [result.cpu_seconds, *(one for one in result.scores.values() if one is not None)]
    curves = np.array([result.curves["steps"], result.curves["seconds"]], float)
    if not (
        all(isinstance(*pair) for pair in kinds)
        and all(isinstance(number, int | float) for number in numbers)
        and np.array(list(result.curves.values()), float).ndim == 2
        and curves.size
        and np.isfinite(curves).all()
    ):
        raise TypeError("a value has the wrong type")
    return result
