import json
import os
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace

import gymnasium as gym
import imageio_ffmpeg
import numpy as np
import pytest
import safetensors.torch
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import gridarena_agents
from gridarena import Error
from gridarena_agents._config.recipes import catalogue, load_recipe
from gridarena_agents._config.settings import config_from
from gridarena_agents._policies.checkpoint import load_checkpoint
from gridarena_agents._training.trainer import Trainer
from gym_microrts._game.release import RELEASE

TINY = [
    "--num-envs=4",
    "--rollout-steps=8",
    "--width=8",
    "--threads=1",
    "--eval-games=0",
    "--seed=1",
]


pytestmark = pytest.mark.usefixtures("sandbox")


def logged(run, key):
    return [json.loads(line)[key] for line in (run / "metrics.jsonl").read_text().splitlines()]


def test_a_run_holds_its_settings_versions_metrics_and_checkpoint(cli, tmp_path):
    status, output, progress = cli("train", *TINY, "--steps", 96, "--seed", 7, "--eval-games", 2)
    run = tmp_path / "runs" / "quickstart-1"
    assert status == 0
    assert "workerRushAI" in output
    assert all(word in progress for word in ("steps/s", "left", "win rate"))
    described = json.loads((run / "run.json").read_text())
    assert (described["config"]["seed"], described["config"]["minutes"]) == (7, None)
    assert described["versions"]["torch"].startswith(torch.__version__.split("+")[0])
    assert logged(run, "steps") == [32, 64, 96]
    board = EventAccumulator(str(run / "tensorboard")).Reload()
    assert [event.step for event in board.Scalars("entropy")] == [32, 64, 96]
    assert load_checkpoint(run).progress.steps == 96


def test_training_films_at_intervals_without_changing_the_run(cli, tmp_path):
    flags = (
        *TINY,
        "--steps",
        64,
        "--max-steps",
        20,
        "--opponent",
        "self",
        "lightRushAI",
        "passiveAI",
    )
    assert cli("train", *flags, "--out", "a", "--video-seconds", 0)[0] == 0
    assert cli("train", *flags, "--out", "b")[0] == 0
    videos = sorted((tmp_path / "a" / "videos").iterdir())
    assert [path.name for path in videos] == [f"step-{steps:011}.mp4" for steps in (0, 32, 64)]
    assert all(imageio_ffmpeg.count_frames_and_secs(path)[0] > 10 for path in videos)
    assert logged(tmp_path / "a", "policy_loss") == logged(tmp_path / "b", "policy_loss")


@pytest.mark.parametrize("task", ["Mining4x4", "LocalMining4x4", "UAS"])
def test_a_task_trains_and_is_evaluated_with_or_without_masks(cli, task):
    flags = "--task", task, "--max-steps", 30, "--steps", 32, "--out", "a"
    assert "passiveAI" in cli("train", *TINY, *flags, "--eval-games", 2)[1]
    masked, unmasked = (
        json.loads(cli("eval", "a", "--json", "--games", 64, *more)[1])[0]
        for more in ([], ["--without-masks"])
    )
    assert masked["mean_steps"] <= 30
    assert masked["mean_reward"] > unmasked["mean_reward"]


def test_a_run_is_never_overwritten(cli, tmp_path):
    for _ in range(2):
        cli("train", *TINY, "--steps", 32)
    assert sorted(path.name for path in (tmp_path / "runs").iterdir()) == [
        "quickstart-1",
        "quickstart-2",
    ]
    status, _, errors = cli("train", *TINY, "--out", "runs/quickstart-1")
    assert status == 2
    assert "--resume" in errors


@pytest.mark.parametrize(
    "how", [["runs/quickstart-1"], ["quickstart", "--out", "runs/quickstart-1"], []]
)
def test_resuming_goes_on_from_the_checkpoint(cli, tmp_path, how):
    run = tmp_path / "runs" / "quickstart-1"
    cli("train", *TINY, "--steps", 64)
    with (run / "metrics.jsonl").open("a") as metrics:
        metrics.write('{"steps": 96}\n{"ste')  # as after a crash
    assert cli("train", "--resume", *how, "--steps", 128)[0] == 0
    assert logged(run, "updates") == [1, 2, 3, 4]
    assert load_checkpoint(run).optimizer["0.step"] == 4 * 2


def test_a_larger_budget_does_not_begin_the_cloning_again(cli, tmp_path):
    cli("train", *TINY, "--steps", 64, "--teacher", "marshal", "--cloning-share", 0.5, "--out", "a")
    assert cli("train", "--resume", "a", "--steps", 256)[0] == 0
    rows = (tmp_path / "a" / "metrics.jsonl").read_text().splitlines()
    assert ["agreement" in row for row in rows] == [True] + [False] * 7


def test_a_world_size_without_torchrun_is_named(cli, monkeypatch):
    monkeypatch.setenv("WORLD_SIZE", "2")
    assert "unset WORLD_SIZE" in cli("train", *TINY, "--steps", 64)[2]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_and_sigterm_save_the_run(tmp_path, number):
    command = [sys.executable, "-m", "gridarena", "train", *TINY, "--minutes", "5", "--out", "a"]
    metrics = tmp_path / "a" / "metrics.jsonl"
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not (metrics.exists() and metrics.stat().st_size):
            time.sleep(0.05)
        process.send_signal(number)
        output, _ = process.communicate(timeout=60)
    assert process.returncode == 130
    assert "gridarena train --resume a" in output
    assert load_checkpoint(tmp_path / "a").progress.steps == logged(tmp_path / "a", "steps")[-1]


def test_a_failed_save_leaves_the_last_checkpoint_whole(cli, tmp_path, monkeypatch):
    cli("train", *TINY, "--steps", 32, "--out", "a")
    checkpoint, before = load_checkpoint(tmp_path / "a"), sorted((tmp_path / "a").iterdir())
    checkpoint.progress.steps = 999

    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(Error, match="No space left"):
        checkpoint.save(tmp_path / "a" / "checkpoint.safetensors")
    assert load_checkpoint(tmp_path / "a").progress.steps == 32
    assert sorted((tmp_path / "a").iterdir()) == before


def test_flags_override_a_recipe_and_the_run_keeps_its_map_file(cli, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "duel.map").write_text("microrts-map 1\nL..w\n")
    (tmp_path / "mine" / "r.toml").write_text(
        'map = "duel.map"\nepochs = 3\nclip = 0.1\nsteps = 32'
    )
    assert cli("train", "mine/r.toml", *TINY, "--clip", 0.3)[0] == 0
    (tmp_path / "mine" / "duel.map").unlink()
    config = load_checkpoint(tmp_path / "runs" / "r-1").config
    assert (config["epochs"], config["clip"]) == (3, 0.3)
    assert cli("eval", "runs/r-1", "--games", 2)[0] == 0


@pytest.mark.parametrize("name", [row["recipe"] for row in catalogue()])
def test_every_bundled_recipe_trains(name, installed):
    config = replace(load_recipe(name), num_envs=14, rollout_steps=4)
    if "coacAI" in config.players:
        installed(RELEASE)
    assert Trainer(config).train_once()["steps"] == 4 * config.slots


@pytest.mark.parametrize(
    ("arguments", "recipe", "message"),
    [
        (["quikstart"], "", "Did you mean 'quickstart'"),
        (["--map", "basesWorkers8"], "", "Did you mean 'basesWorkers8x8'"),
        (["--opponent", "lightRush"], "", "Did you mean 'lightRushAI'"),
        (["--discount", "1.5"], "", "discount must be a number from 0 to 1"),
        (["--device", "cuda:99"], "", "CUDA devices"),
        (["--device", "gpu"], "", "cpu, cuda or cuda:N"),
        (["--resume"], "", "no run to resume"),
        (["r.toml"], "", "no budget"),
        (["r.toml"], "epoch = 2", "r.toml: unknown setting 'epoch'. Did you mean 'epochs'"),
        (["r.toml"], "epochs = 'two'", "r.toml: epochs must be"),
        (["r.toml"], "steps = 9\nmax_steps = 'long'", 'max_steps, unless it is "auto", must be'),
        (["r.toml"], "steps = 9\nseat = 4", "seat"),
        (["r.toml"], "epochs =", "r.toml: this is not valid TOML"),
    ],
)
def test_bad_settings_are_refused_before_a_run_is_made(cli, tmp_path, arguments, recipe, message):
    (tmp_path / "r.toml").write_text(recipe)
    status, _, errors = cli("train", *arguments)
    assert (status, (tmp_path / "runs").exists()) == (2, False)
    assert message in errors


def test_eval_plays_both_seats_and_gives_wilson_intervals(cli, samples, tmp_path):
    # Player 1 has no unit, so the seat decides the game.
    (tmp_path / "walkover.map").write_text("microrts-map 1\nW.\n")
    arguments = "--map", "walkover.map", "--opponent", "passiveAI", "--games", 10, "--json"
    [score] = json.loads(cli("eval", samples / "run-v1", *arguments)[1])
    assert [score[key] for key in ("games", "wins", "draws", "losses")] == [10, 5, 0, 5]
    assert [seat["win_rate"] for seat in score["seats"]] == [1, 0]
    # There are only two games, each played five times.
    assert score["distinct"] == 2
    assert score["win_interval"] == pytest.approx([0.0945, 0.9055], abs=1e-4)
    assert score["draw_interval"] == pytest.approx([0, 0.6576], abs=1e-4)


def test_a_stored_run_of_version_1_still_wins_and_resumes(cli, samples, tmp_path):
    [score] = json.loads(cli("eval", samples / "run-v1", "--games", 40, "--json")[1])
    assert (score["opponent"], score["win_rate"] > 0.8) == ("workerRushAI", True)
    shutil.copytree(samples / "run-v1", tmp_path / "a")
    steps = load_checkpoint(tmp_path / "a").progress.steps
    assert cli("train", "--resume", "a", "--steps", steps + 1)[0] == 0
    assert logged(tmp_path / "a", "steps")[-1] > steps


def test_a_loaded_policy_plays_vector_and_single_envs_and_as_an_opponent(samples):
    policy = gridarena_agents.load(samples / "run-v1", deterministic=True)
    envs = gym.make_vec(policy.env_id, num_envs=3, **{**policy.env_kwargs, "opponent": "passiveAI"})
    env = gym.make(policy.env_id, **policy.env_kwargs)
    np.testing.assert_array_equal(policy(*envs.reset(seed=0))[0], policy(*env.reset(seed=0)))

    # The caller sees planes, and the opponent the unit features that it was trained on.
    policy = gridarena_agents.load(samples / "run-v1", seed=0)
    envs = gym.make_vec("MicroRTS-v0", 8, map="basesWorkers4x4", opponent=policy)
    with pytest.raises(Error, match="env_kwargs"):
        policy(*envs.reset(seed=0))
    results = np.sum([envs.step(np.zeros((8, 112), int))[-1]["result"] for _ in range(600)])
    assert results < 0


def test_a_stored_game_that_is_no_name_is_refused():
    with pytest.raises(Error, match="game must be a name or a path, not None"):
        Trainer(config_from({"game": None, "steps": 1}, "a run"))


def test_a_damaged_newer_or_missing_checkpoint_is_named(samples, tmp_path):
    content = (samples / "run-v1" / "checkpoint.safetensors").read_bytes()
    files = {
        "not a whole gridarena checkpoint": content[:-10],
        "not a whole": safetensors.torch.save({"weight": torch.ones(1)}),
        "sizes are not lists": content.replace(b": [35]", b": null"),
        "Upgrade": content.replace(rb"{\"version\": 1", rb"{\"version\": 9"),
    }
    for message, damaged in files.items():
        (tmp_path / "file").write_bytes(damaged)
        with pytest.raises(Error, match=message):
            gridarena_agents.load(tmp_path / "file")
    with pytest.raises(Error, match="no such checkpoint"):
        gridarena_agents.load(tmp_path)
