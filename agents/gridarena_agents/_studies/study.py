"""`study`, which the command of that name calls."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from gridarena._base.errors import InputError, brief, one_of, unknown_name, whole_number
from gridarena._base.files import user_path
from gridarena._base.machine import usable_cores
from gridarena._base.report import print_table
from gridarena_agents._config.fields import plain
from gridarena_agents._parallel.folder_lock import require_no_others_files
from gridarena_agents._parallel.stopping import Interrupted
from gridarena_agents._studies.design import Cell, Condition, Preset, Study
from gridarena_agents._studies.job import Job
from gridarena_agents._studies.own import own_study, read_study
from gridarena_agents._studies.papers import NAMES, find_study
from gridarena_agents._studies.plots import is_our_plot
from gridarena_agents._studies.report import Report
from gridarena_agents._studies.results import FILE_NAME, Result, read_results
from gridarena_agents._studies.runner import run_jobs


def study(
    name: str | os.PathLike[str],
    *,
    out: str | os.PathLike[str] = "studies",
    preset: Preset = "quick",
    seeds: int | None = None,
    steps: int | None = None,
    only: str | Sequence[str] = (),
    workers: int | None = None,
    device: str = "cpu",
    redraw: bool = False,
    quiet: bool = False,
    **design: Any,
) -> dict[str, dict[str, list[Cell]]]:
    """Train each condition of a study with several seeds, and write its tables and plots.

    `name` is a paper's study, `"all"` of those, or a TOML file. To define a study in Python, give a
    new name, and the keys of such a file as keywords: `recipe`, `grid`, `conditions`, `metrics`,
    and any settings. The other keywords are the flags of `gridarena study`.

    A call trains only what is missing from the folder `out/name`. It prints the tables unless
    `quiet`, and returns what `--json` prints.
    """
    one_of("preset", preset, get_args(Preset))
    for flag, value, most in (
        ("seeds", seeds, 1000),
        ("workers", workers, 1000),
        ("steps", steps, None),
    ):
        if value is not None:
            whole_number(f"--{flag}", value, 1, most)
    words = [only] if isinstance(only, str) else list(only)
    studies = _studies(plain(name), design, steps, preset)
    labels = [one.label for each in studies for one in each.settings(preset)]
    if words and not any(word in label for word in words for label in labels):
        raise InputError(f"--only matches no condition. They are: {'; '.join(labels)}.")

    cells, complete = {}, True
    for each in studies:
        folder = user_path(out) / (each.name if preset == "quick" else f"{each.name}-{preset}")
        plots = [f"{plot.name}.png" for plot in each.plots]
        require_no_others_files(
            folder, FILE_NAME, [one for one in plots if not is_our_plot(folder / one)]
        )
        conditions = each.settings(preset)
        if complete and not redraw:
            count = seeds or each.seeds[preset]
            chosen = [
                one for one in conditions if not words or any(word in one.label for word in words)
            ]
            # Seed by seed, so that a study which is cut short still covers every condition.
            jobs = [Job(each, one, seed, device) for seed in range(1, count + 1) for one in chosen]
            complete = not jobs or run_jobs(jobs, conditions, folder, workers or usable_cores())
        if results := _comparable(read_results(folder), conditions, folder):
            report = Report(each, preset, results)
            report.write(folder)
            cells[each.name] = report.cells()
            for title, rows in () if quiet else report.tables().items():
                print(f"\n{title}")
                print_table(rows)
    if redraw and not cells:
        raise InputError(f"{out} has no results of {name}. Check --out and --preset.")
    if not complete:
        raise Interrupted("The study is saved. The same command goes on.", cells)
    return cells


def _studies(
    name: object, design: dict[str, Any], steps: int | None, preset: Preset
) -> list[Study]:
    if not isinstance(name, str):
        raise InputError(f"A study is a name or a path, not {brief(name)}.")
    if name in (*NAMES, "all"):
        if design:
            raise InputError(
                f"{name} is a built-in study, and takes no {min(design)}. Give yours another name; "
                f"for a file, write ./{name}"
            )
        named = [find_study(one) for one in NAMES if name in (one, "all")]
        if not any(preset in one.seeds for one in named):
            raise InputError(f"{name} has no preset {preset}. Use {' or '.join(named[0].seeds)}.")
        return [_with_steps(one, steps) for one in named if preset in one.seeds]
    if preset != "quick":
        raise InputError("Only the papers' studies have presets. Leave preset out.")
    changes = design | ({"steps": steps} if steps else {})
    if Path(name).suffix == ".toml" or os.path.isfile(user_path(name)):  # noqa: PTH113 (never raises)
        return [read_study(user_path(name), changes)]
    if not design or Path(name).name != name:
        raise InputError(f"{unknown_name('study', name, [*NAMES, 'all'])} Or give a .toml file.")
    return [own_study(name, changes)]


def _with_steps(paper: Study, steps: int | None) -> Study:
    def settings(preset: Preset) -> list[Condition]:
        return [
            replace(one, config=replace(one.config, steps=steps or one.config.steps))
            for one in paper.settings(preset)
        ]

    return replace(paper, settings=settings)


def _comparable(
    results: list[Result], conditions: Sequence[Condition], folder: Path
) -> list[Result]:
    """Those of today's conditions. They must have the conditions' budgets, or all the same one."""
    budgets = {(one.task, method): one.config.steps for one in conditions for method in one.methods}
    shown = [one for one in results if (one.task, one.method) in budgets]
    as_designed = all(one.config.get("steps") == budgets[one.task, one.method] for one in shown)
    if not as_designed and len(used := {str(one.config.get("steps")) for one in shown}) > 1:
        raise InputError(
            f"{folder / FILE_NAME} has runs of {' and '.join(sorted(used))} steps, which one table "
            "cannot compare. Move the lines of one budget to another folder."
        )
    return shown
