"""`compare`, which the command of that name calls."""

import json
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

from gridarena._base.errors import InputError, one_of, unknown_name
from gridarena._base.files import user_path, write_atomically
from gridarena_agents._config.settings import config_from
from gridarena_agents._policies.scores import final_mean
from gridarena_agents._studies.design import FINAL, Plot
from gridarena_agents._studies.labels import shown_setting
from gridarena_agents._studies.plots import draw, is_our_plot
from gridarena_agents._studies.results import Result, thinned
from gridarena_agents._studies.statistics import estimate
from gridarena_agents._training.run_folder import Run

# These settings do not change what is learned.
_INCIDENTAL = (
    "seed",
    "threads",
    "device",
    "save_seconds",
    "keep_steps",
    "video_seconds",
    "eval_games",
)
_TIMINGS = ("seconds", "cpu_seconds", "steps_per_second", "share_playing", "share_learning")
_POINTS = 200
_LONGEST_LABEL = 60


def compare(
    runs: Sequence[str | os.PathLike[str]],
    *,
    metrics: Sequence[str] = ("win_rate", "episode_reward"),
    against: Literal["steps", "seconds"] = "steps",
    out: str | os.PathLike[str] | None = None,
) -> list[dict[str, Any]]:
    """Return a table of some runs, and with `out` plot their learning curves into that PNG file.

    Runs that differ only in their seed make one row and one curve. A row has its `runs`, and the
    `settings` that set it apart from the other rows. It also has the interquartile mean and a 95%
    interval of `steps`, `seconds`, the final evaluation's win rate and each metric's last value.
    """
    one_of("against", against, ("steps", "seconds"))
    listed = [runs] if isinstance(runs, str | os.PathLike) else list(runs)
    metrics = [metrics] if isinstance(metrics, str) else list(metrics)
    if not listed or not metrics:
        raise InputError("Give the runs to compare, and at least one metric.")
    groups = _groups([Run(one) for one in listed])
    settings = [json.loads(key) for key in groups]
    keys = [
        key
        for one in settings
        for key in one
        if any(other.get(key) != one[key] for other in settings)
    ]
    logged = {
        name for group in groups.values() for _, rows in group for row in rows for name in row
    }
    for metric in metrics:
        # These two appear only once an episode has ended.
        if metric not in logged and metric not in ("win_rate", "episode_reward"):
            raise unknown_name("metric", metric, sorted(logged))
    table, results = [], []
    for own, group in zip(settings, groups.values(), strict=True):
        differences = {key: own[key] for key in keys if key in own}
        label = _label(differences, [run for run, _ in group])
        finals = [final_mean(scores) for run, _ in group if (scores := run.evaluation)]
        figures = {
            name: [rows[-1][name] for _, rows in group if name in rows[-1]]
            for name in ("steps", "seconds", *metrics)
        }
        row = {
            "label": label,
            "runs": [str(run.folder) for run, _ in group],
            "settings": differences,
        }
        table.append(
            row | {name: _summary(values) for name, values in (figures | {FINAL: finals}).items()}
        )
        results += [
            Result("", label, 0, {}, thinned(rows, metrics, _POINTS), 0.0, {}, {})
            for _, rows in group
        ]
    if out is not None:
        plots = [Plot(metric, metric, metric, against) for metric in metrics]
        _write_plot(
            user_path(out), draw(plots, [""], [str(row["label"]) for row in table], results)
        )
    return table


def _groups(runs: Sequence[Run]) -> dict[str, list[tuple[Run, list[dict[str, float]]]]]:
    groups = defaultdict(list)
    seen = set()
    for run in runs:
        config, rows = asdict(config_from(run.settings, run.folder)), run.metrics
        if not rows:
            raise InputError(f"{run.folder} has no metrics yet. Train it for an update at least.")
        own = {name: value for name, value in config.items() if name not in _INCIDENTAL}
        # The trainer gives it up for some parts, and then the run's method is another.
        own["overlap"] &= len(rows) == 1 or 2 * sum(row.get("lag", 0) for row in rows) >= len(rows)
        key = json.dumps(own | _history(run), sort_keys=True)
        # A copy of a run, or one with the same seed, is no further evidence.
        last = {name: value for name, value in rows[-1].items() if name not in _TIMINGS}
        if (identity := (key, json.dumps(last))) not in seen:
            seen.add(identity)
            groups[key].append((run, rows))
    return groups


def _history(run: Run) -> dict[str, Any]:
    """What a run was trained with before its last settings, apart from its budget."""
    ignored = (*_INCIDENTAL, "steps", "minutes")
    *earlier, last = (asdict(config_from(one, run.folder)) for one in run.history)
    return {
        f"{name} at first": value
        for one in reversed(earlier)
        for name, value in one.items()
        if name not in ignored and value != last.get(name)
    }


def _label(differences: Mapping[str, Any], runs: Sequence[Run]) -> str:
    label = ", ".join(f"{name}={shown_setting(value)}" for name, value in differences.items())
    if label and len(label) <= _LONGEST_LABEL:
        return label
    return str(runs[0].folder) + f" and {len(runs) - 1} more" * (len(runs) > 1)


def _summary(values: Sequence[float]) -> dict[str, float] | None:
    if not values:
        return None
    return {name: float(one) for name, one in estimate([values])._asdict().items()} | {
        "runs": len(values)
    }


def _write_plot(path: Path, picture: bytes) -> None:
    if path.suffix.lower() != ".png":
        raise InputError(f"{path}: the plot is a PNG file. Give a name that ends in .png.")
    if os.path.lexists(path) and not is_our_plot(path):
        raise InputError(
            f"{path} would be overwritten, and is not a plot that gridarena made. Choose another "
            "--out."
        )
    write_atomically(path, picture)
