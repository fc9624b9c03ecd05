"""`gridarena study`."""

from dataclasses import dataclass, replace
from pathlib import Path

import tyro

from gridarena._base.errors import InputError, one_of, whole_number
from gridarena._base.machine import usable_cores
from gridarena._base.report import print_json, print_table
from gridarena_agents._studies import NAMES, find_study
from gridarena_agents._studies.design import Condition, Preset, Study


@dataclass(frozen=True)
class Arguments:
    """Run a paper's study and write its tables and plots. The same command resumes it."""

    name: tyro.conf.Positional[str]
    """masking, guidance, representation, full-game, gridgames, or all."""
    preset: Preset = "quick"
    """paper has the authors' grid and budget; quick is sized for a few CPU cores."""
    out: Path = Path("studies")
    """Each study gets a folder in this one."""
    seeds: int | None = None
    """How many seeds each setting gets. Default: the preset's."""
    steps: int | None = None
    """Steps of every run. Default: the preset's."""
    only: tuple[str, ...] = ()
    """Run only the settings whose "task: method" contains one of these."""
    workers: int | None = None
    """Runs at a time, each on one thread. Default: one for each core."""
    device: str = "cpu"
    """Where the networks run: cpu, cuda or cuda:N."""
    redraw: tyro.conf.FlagCreatePairsOff[bool] = False
    """Train nothing: make the tables and plots of the results so far."""
    json: tyro.conf.FlagCreatePairsOff[bool] = False
    """Print JSON instead of tables."""


def main(arguments: list[str]) -> int:
    chosen = tyro.cli(Arguments, args=arguments, prog="gridarena study")
    one_of("study", chosen.name, [*NAMES, "all"])
    for name in ("seeds", "steps", "workers"):
        if getattr(chosen, name) is not None:
            whole_number(f"--{name}", getattr(chosen, name), 1, None if name == "steps" else 1000)
    studies = [find_study(name) for name in NAMES if chosen.name in (name, "all")]
    if not any(_chosen_settings(study, chosen) for study in studies):
        names = [_label(one) for study in studies for one in study.settings(chosen.preset)]
        raise InputError(f"--only matches no setting. They are: {'; '.join(names)}.")

    from gridarena_agents._studies.report import Report
    from gridarena_agents._studies.results import read_results

    cells, complete = {}, True
    for study in studies:
        folder = chosen.out / (study.name + ("-paper" if chosen.preset == "paper" else ""))
        if complete and not chosen.redraw:
            complete = _run(study, chosen, folder)
        if results := read_results(folder):
            report = Report(study, study.settings(chosen.preset), results)
            report.write(folder)
            cells[study.name] = report.cells()
            for table in () if chosen.json else study.tables:
                if rows := report.rows(table):
                    print(f"\n{table.title}")
                    print_table(rows)
    if chosen.redraw and not cells:
        raise InputError(f"{chosen.out} has no results of {chosen.name}. Check --out and --preset.")
    if chosen.json:
        print_json(cells)
    return 0 if complete else 130


def _run(study: Study, chosen: Arguments, folder: Path) -> bool:
    from gridarena_agents._studies.job import Job
    from gridarena_agents._studies.runner import run_jobs

    # Seed by seed, so that a study which is cut short still covers every setting.
    jobs = [
        Job(study, setting, seed, chosen.device)
        for seed in range(1, 1 + (chosen.seeds or study.seeds[chosen.preset]))
        for setting in _chosen_settings(study, chosen)
    ]
    return not jobs or run_jobs(jobs, folder, chosen.workers or usable_cores())


def _chosen_settings(study: Study, chosen: Arguments) -> list[Condition]:
    return [
        replace(one, config=replace(one.config, steps=chosen.steps or one.config.steps))
        for one in study.settings(chosen.preset)
        if not chosen.only or any(words in _label(one) for words in chosen.only)
    ]


def _label(setting: Condition) -> str:
    return f"{setting.task}: {setting.method}"
