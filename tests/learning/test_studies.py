import json
import os
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import filelock
import pytest

import griddly_lite
from gridarena import Error
from gridarena._base.machine import processor_name
from gridarena_agents._studies import job as job_module
from gridarena_agents._studies import study as study_module
from gridarena_agents._studies.design import Evaluation, share_of_steps_until
from gridarena_agents._studies.job import Job
from gridarena_agents._studies.papers import NAMES, find_study
from gridarena_agents._studies.report import Report
from gridarena_agents._studies.results import read_results
from gridarena_agents._studies.statistics import estimate
from gridarena_agents._training import run_folder
from gridarena_agents._training.environments import Games
from gridarena_agents._training.run_folder import read_metrics

PUBLISHED = Path(__file__).parents[2] / "docs" / "studies"
ONE_RUN = ["masking", "--only", "4×4: masking", "--seeds", 1, "--workers", 1, "--json"]


def shrunk(setting):
    """One update on a few short games, against bots that need no download."""
    tiny = {
        "num_envs": 4,
        "rollout_steps": 6,
        "steps": 24,
        "epochs": 1,
        "max_steps": 4,
        "width": 16,
    }
    config, trial = replace(setting.config, **tiny), setting.evaluation
    if getattr(config, "opponent", ("self",)) not in [(), ("self",)]:
        config = replace(config, opponent=("workerRushAI",))
    if trial:
        changes = {**trial.changes, "max_steps": 4}
        changes |= {"opponent": ("lightRushAI",)} if "opponent" in changes else {}
        if "generated" in str(changes.get("level")):
            config, changes["level"] = replace(config, level=("generated:0-1",)), ("generated:1-2",)
        trial = replace(trial, games=2, changes=changes)
    return replace(setting, config=config, evaluation=trial)


@pytest.fixture
def tiny_studies(monkeypatch):
    def find(name):
        study = find_study(name)
        return replace(study, settings=lambda preset: list(map(shrunk, study.settings(preset))))

    monkeypatch.setattr(study_module, "find_study", find)


def test_the_interquartile_mean_pools_the_tasks_and_drops_a_quarter_at_each_end():
    assert estimate([[1, 2, 3, 1000], [-1000, 4, 5, 6]]).iqm == pytest.approx(3.5)
    assert estimate([[0, 0, 9]]).iqm == pytest.approx(3)


def test_the_bootstrap_resamples_runs_and_not_tasks():
    assert tuple(estimate([[0, 0, 0], [1, 1, 1]])) == (0.5, 0.5, 0.5)
    # Three draws are all the best run with a chance of 1 in 27, which is over 2.5%.
    assert tuple(estimate([[0, 3, 9]])) == pytest.approx((4, 0, 9))
    assert tuple(estimate([[0, 1], [10, 10]])) == pytest.approx((5.5, 5, 5.5))


def test_a_task_with_more_seeds_does_not_outweigh_the_others():
    one = read_results(PUBLISHED / "gridgames")[0]
    results = [
        replace(one, task=task, seed=seed, scores={"win_rate": wins})
        for task, wins, seeds in [("crates", 0, 1), ("workshop", 0, 1), ("maze", 1, 9)]
        for seed in range(seeds)
    ]
    *_, pooled = Report(find_study("gridgames"), "quick", results).cells()["Win rate at the end"]
    assert (pooled["runs"], pooled["iqm"]) == (3, pytest.approx(1 / 3))


def test_the_time_to_solve_is_that_of_the_first_update_which_reaches_the_return():
    rows = [
        {"steps": 1},
        *({"steps": s, "episode_reward": r} for s, r in [(2, 0), (4, 40), (8, 9)]),
    ]
    assert share_of_steps_until(rows, lambda reward: reward >= 40) == 0.5
    assert share_of_steps_until(rows, lambda reward: reward > 40) is None


@pytest.mark.parametrize("name", NAMES)
def test_each_study_runs_and_fills_its_tables_and_plots(name, tiny_studies, cli, tmp_path):
    status, output, _ = cli("study", name, "--out", tmp_path, "--seeds=1", "--workers=1", "--json")
    study = find_study(name)
    first_table = json.loads(output)[name][study.tables[0].title]
    filled = {(cell["task"], cell["method"]) for cell in first_table if cell["defined"]}
    assert status == 0
    assert filled >= {(one.task, one.method) for one in study.settings("quick")}
    page = (tmp_path / name / "README.md").read_text(encoding="utf-8")
    for plot in study.plots:
        assert f"({plot.name}.png)" in page
        assert (tmp_path / name / f"{plot.name}.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("name", "only"),
    [("masking", "4×4"), ("guidance", "long"), ("full-game", "8x8"), ("gridgames", "maze, 10 l")],
)
def test_a_long_preset_runs_into_its_own_folder(name, only, tiny_studies, cli, tmp_path):
    flags = "--preset=long", "--only", only, "--seeds=1", "--workers=1"
    assert cli("study", name, *flags, "--out", tmp_path)[0] == 0
    study, results = find_study(name), read_results(tmp_path / f"{name}-long")
    chosen = [one for one in study.settings("long") if only in one.label]
    assert {(one.task, one.method) for one in results} == {
        (one.task, method) for one in chosen for method in one.methods
    }
    assert {one.machine for one in results} == {processor_name()}
    needed = {claim.score for claim in study.claims if claim.preset != "paper"} - {"kl"}
    assert needed - {"win_rate/coacAI"} <= results[0].scores.keys()


def test_a_run_on_generated_levels_resumes_and_is_tested_on_none_of_them(monkeypatch, tmp_path):
    study, tested = find_study("gridgames"), []
    job = Job(study, shrunk(study.settings("long")[0]), seed=1)
    assert job.run(lambda: True, tmp_path) == []
    monkeypatch.setattr(run_folder, "processor_name", lambda: "Another")
    monkeypatch.setattr(job_module, "Games", lambda config: tested.append(config) or Games(config))
    seen, unseen = job.run(lambda: False, tmp_path)
    (held_out,) = griddly_lite.read_levels("maze", "generated:2-2")
    assert [config.level for config in tested] == [(held_out.level,)]
    assert (seen.config["level"], unseen.machine) == (("generated:0-1",), None)


@pytest.mark.parametrize("name", NAMES)
def test_a_paper_preset_has_a_setting_for_each_of_the_papers_figures(name):
    study = find_study(name)
    settings = study.settings("paper")
    made = {
        (one.task, m)
        for one in settings
        for m in (one.method, one.evaluation and one.evaluation.method)
    }
    for table in study.tables:
        for method, figures in table.paper.items():
            pairs = zip(study.tasks, figures, strict=False)
            assert made >= {(task, method) for task, figure in pairs if figure is not None}
    assert len({(one.task, one.method, one.config.checked()) for one in settings}) == len(settings)


def test_a_study_runs_only_what_is_missing_and_never_mixes_settings(tiny_studies, cli, tmp_path):
    folder = tmp_path / "masking"
    cli("study", *ONE_RUN, "--out", tmp_path)
    first = read_results(folder)
    assert [one.method for one in first] == ["masking", "masking removed"]
    assert "1 of 2 runs to go" in cli("study", *ONE_RUN, "--out", tmp_path, "--seeds", 2)[2]
    assert [one for one in read_results(folder) if one.seed == 1] == first
    (folder / "results.jsonl").unlink()
    for _ in range(2):  # The runs' own settings are checked, and then the results'.
        status, _, errors = cli("study", *ONE_RUN, "--out", tmp_path, "--steps", 48)
        assert (status, "steps = 24" in errors) == (2, True)
        assert cli("study", *ONE_RUN, "--out", tmp_path)[0] == 0
        assert read_results(folder) == first
    with filelock.FileLock(folder / "runs" / ".lock"):
        assert "another process" in cli("study", *ONE_RUN, "--out", tmp_path)[2]


def test_a_trial_plays_with_its_own_settings_and_is_never_mixed_with_another(tmp_path):
    """Every step is paid 1 for being invalid, and takes 10 ticks."""
    study = find_study("guidance")
    changes = {"masks": "none", "reward_weight": (0,) * 7 + (1,), "max_steps": 50}
    setting = replace(
        shrunk(study.settings("quick")[0]), evaluation=Evaluation(8, 1, changes, max_ticks=70)
    )
    job = Job(study, setting, seed=1)
    (result,) = job.run(lambda: False, tmp_path)
    assert 6 < result.scores["return"] <= 7
    job.require_same_as(result, tmp_path)
    with pytest.raises(Error, match="was run with trial"):
        replace(job, condition=replace(setting, evaluation=Evaluation(8))).require_same_as(
            result, tmp_path
        )


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_a_study_on_two_processes_stops_in_good_order_and_resumes(cli, tmp_path):
    arguments = ["study", "masking", "--only", "4×4: naive", "--seeds=2", "--steps=20480"]
    arguments += ["--out", str(tmp_path)]
    runs = tmp_path / "masking" / "runs"
    with subprocess.Popen([sys.executable, "-m", "gridarena", *arguments, "--workers=2"]) as study:
        while (
            study.poll() is None
            and sum(bool(path.stat().st_size) for path in runs.glob("*/metrics.jsonl")) < 2
        ):
            time.sleep(0.02)
        study.send_signal(signal.SIGTERM)
        assert study.wait(timeout=120) == 130
    run = min(runs.glob("4x4*"), key=lambda folder: len(read_metrics(folder)))
    before = read_metrics(run)
    assert 0 < len(before) < 10
    assert cli(*arguments, "--workers=1")[0] == 0
    assert read_metrics(run)[: len(before)] == before
    assert [one.curves["steps"][-1] for one in read_results(runs.parent)] == [20480] * 2


def test_stored_results_of_version_1_are_redrawn_around_the_users_text(cli, samples, tmp_path):
    folder = tmp_path / "masking"
    folder.mkdir()
    shutil.copy(samples / "study-results-v1.jsonl", folder / "results.jsonl")
    page = folder / "README.md"
    assert "masking removed" in cli("study", "all", "--redraw", "--out", tmp_path)[1]
    edited = "Before.\n" + page.read_text(encoding="utf-8") + "After.\n"
    page.write_text(edited.replace("paper", "stale"), encoding="utf-8")
    assert cli("study", "masking", "--redraw", "--out", tmp_path)[0] == 0
    assert page.read_text(encoding="utf-8") == edited


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version":1', '"version":2', "results.jsonl:1: this result has format version 2"),
        ('"seed":1,', "", "results.jsonl:1: this result is damaged"),
        ('"steps":[', '"steps":[[],', "result is damaged"),
        ('"return":', '"return":"x","y":', "result is damaged"),
    ],
)
def test_damaged_results_are_named(cli, samples, tmp_path, old, new, message):
    (tmp_path / "masking").mkdir()
    text = (samples / "study-results-v1.jsonl").read_text()
    (tmp_path / "masking" / "results.jsonl").write_text(text.replace(old, new, 1))
    status, _, errors = cli("study", "masking", "--redraw", "--out", tmp_path)
    assert (status, message in errors) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["maskin"], "Did you mean 'masking'"),
        (["masking", "--only", "5×5"], "4×4: naive masking"),
        (["masking", "--seeds", 0], "--seeds must be"),
        (["representation", "--preset=long"], "Use quick or paper"),
        (["masking", "--redraw"], "has no results"),
    ],
)
def test_bad_arguments_are_refused(cli, tmp_path, arguments, message):
    status, _, errors = cli("study", *arguments, "--out", tmp_path)
    assert (status, message in errors, list(tmp_path.iterdir())) == (2, True, [])


@pytest.mark.parametrize("folder", sorted(PUBLISHED.glob("*/")), ids=lambda path: path.name)
def test_a_published_page_is_what_its_results_give_under_todays_preset(folder, cli, tmp_path):
    shutil.copytree(folder, tmp_path / folder.name, ignore=shutil.ignore_patterns("runs"))
    name = folder.name.removesuffix("-long")
    preset = "quick" if name == folder.name else "long"
    settings = {(one.task, one.method): one for one in find_study(name).settings(preset)}
    for result in read_results(folder):
        if result.cpu_seconds:
            job = Job(None, settings[result.task, result.method], result.seed)
            job.require_same_as(result, folder)
    assert cli("study", name, "--preset", preset, "--redraw", "--out", tmp_path)[0] == 0
    assert (tmp_path / folder.name / "README.md").read_bytes() == (
        folder / "README.md"
    ).read_bytes()
