"""Kills, full disks and rival processes lose nothing that was saved."""

import json
import subprocess
import sys
import time

import pytest

from gridarena_agents._parallel.folder_lock import locked
from gridarena_agents._policies.checkpoint import load_checkpoint
from gridarena_agents._studies.results import read_results
from gridarena_agents._training.resuming import new_run
from gridarena_agents._training.run_folder import read_metrics
from processes import run_python

TINY = ["--num-envs=4", "--rollout-steps=8", "--width=8", "--threads=1", "--eval-games=0"]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def kill_when(is_time, *arguments):
    with subprocess.Popen([sys.executable, "-m", "gridarena", *arguments]) as process:
        while not is_time():
            assert process.poll() is None
            time.sleep(0.005)
        process.kill()


def lines_in(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0


def test_a_killed_run_resumes_with_each_update_logged_once(cli, tmp_path):
    run = tmp_path / "a"
    arguments = ["train", *TINY, "--minutes=5", "--save-seconds=0", "--out=a"]
    kill_when(lambda: lines_in(run / "metrics.jsonl") > 5, *arguments)
    (run / ".checkpoint.safetensors.1.partial").touch()
    saved = load_checkpoint(run).progress.steps
    assert saved >= 5 * 32
    assert cli("train", "--resume", "a", "--steps", saved + 64)[0] == 0
    assert [row["steps"] for row in read_metrics(run)] == list(range(32, saved + 65, 32))
    assert not list(run.glob(".*.partial"))


def test_a_run_killed_before_its_first_checkpoint_can_start_again(cli, tmp_path):
    (tmp_path / "a").mkdir()
    for name in (".lock", ".checkpoint.safetensors.1.partial"):
        (tmp_path / "a" / name).touch()
    assert cli("train", *TINY, "--steps=32", "--out=a")[0] == 0


def test_a_killed_league_keeps_its_games_and_goes_on(cli, tmp_path):
    games = tmp_path / "league" / "games.jsonl"
    arguments = ["randomBiasedAI", "marshal", "--map=basesWorkers8x8", "--games=50", "--workers=1"]
    kill_when(lambda: lines_in(games) > 2, "league", *arguments)
    kept = games.read_bytes().rpartition(b"\n")[0]
    assert lines_in(games) < 100
    assert cli("league", "--workers=1")[0] == 0
    assert games.read_bytes().startswith(kept)
    assert lines_in(games) == 100


def test_a_killed_study_keeps_its_results_and_goes_on(cli, tmp_path):
    folder = tmp_path / "studies" / "masking"
    arguments = ["study", "masking", "--only=4×4: naive", "--steps=4000", "--workers=1"]
    kill_when(lambda: len(list(folder.glob("runs/*/run.json"))) == 2, *arguments)
    kept = read_results(folder)
    assert cli(*arguments)[0] == 0
    assert [one.seed for one in read_results(folder)] == [1, 2, 3]
    assert read_results(folder)[:1] == kept[:1]


@pytest.mark.skipif(sys.platform == "win32", reason="It has no limit on the size of files.")
def test_a_disk_that_fills_stops_training_with_a_message_and_the_run_resumes(cli, tmp_path):
    """The checkpoint is the smallest file for long, so the logs are what meets the limit."""
    output = run_python(f"""
        import resource, sys
        from gridarena._cli import main
        resource.setrlimit(resource.RLIMIT_FSIZE, (80_000, 80_000))
        sys.stderr = sys.stdout
        print(main(["train", *{TINY}, "--minutes=1", "--save-seconds=0", "--out=a"]))
    """)
    assert "cannot be written" in output
    assert "Traceback" not in output
    assert output.endswith("\n1\n")
    saved = load_checkpoint(tmp_path / "a").progress.steps
    assert saved > 0
    assert cli("train", "--resume", "a", "--steps", saved + 32)[0] == 0


def test_a_run_that_is_being_written_refuses_a_second_writer(cli, tmp_path):
    cli("train", *TINY, "--steps=32", "--out=a")
    before = (tmp_path / "a" / "run.json").read_text()
    with locked(tmp_path / "a"):
        status, _, errors = cli("train", "--resume", "a", "--steps=64")
    assert (status, "another process" in errors) == (2, True)
    assert json.loads(before)["config"]["steps"] == load_checkpoint(tmp_path / "a").progress.steps
    assert (tmp_path / "a" / "run.json").read_text() == before


def test_runs_that_start_together_get_different_folders_and_unused_ones_go(tmp_path):
    with new_run("duel") as first, new_run("duel") as second:
        assert (first.name, second.name) == ("duel-1", "duel-2")
    assert not list(tmp_path.iterdir())
