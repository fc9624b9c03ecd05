"""The examples of training: each one's agent is resumed, evaluated, rated and watched."""

import json
import runpy
import sys
from pathlib import Path

import pytest

import gridarena_agents as agents
from gridarena._cli.play import make_viewer

pytestmark = pytest.mark.usefixtures("sandbox")
EXAMPLES = Path(__file__).parents[2] / "examples"
SHORT = ["--map", "basesWorkers4x4", "--max-steps", 30]


def run_example(monkeypatch, name, *arguments):
    monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
    runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name="__main__")


def evaluate_rate_and_watch(cli, player, *flags):
    status, output, errors = cli("eval", player, *flags, *SHORT, "--games", 2, "--json")
    assert status == 0, errors
    assert json.loads(output)[0]["games"] == 2
    status, output, _ = cli(
        "league", player, "passiveAI", *flags, *SHORT, "--games", 1, "--workers", 1, "--json"
    )
    assert (status, json.loads(output)["notes"]) == (0, [])
    viewer = make_viewer(["basesWorkers4x4", str(player), "passiveAI", *map(str, flags)])
    viewer.game.step()
    viewer.close()


@pytest.mark.parametrize("name", ["own_network", "own_loss", "own_reward"])
def test_an_example_of_a_part(name, cli, monkeypatch, new_process):
    run_example(monkeypatch, name, 1)
    run, flags = max(Path("runs").iterdir()), ("--import", EXAMPLES / f"{name}.py")
    new_process()
    assert cli("train", "--resume", run, "--steps", 8193, "--eval-games", 0, *flags)[0] == 0
    assert len(agents.Run(run).metrics) == 3
    evaluate_rate_and_watch(cli, run, *flags)


def test_the_masking_study(cli):
    agents.allow_code(EXAMPLES / "leaky_masks.py")
    small = {"num_envs": 4, "rollout_steps": 16, "max_steps": 30, "eval_games": 2}
    cells = agents.study(EXAMPLES / "leaky_masks.toml", seeds=1, steps=64, workers=1, **small)
    invalid = [
        cell["iqm"] for cell in cells["leaky_masks"]["invalid/orders at the end of training"]
    ]
    assert 0 == invalid[0] < invalid[1] < invalid[2]
    run = max(Path("studies/leaky_masks/runs").iterdir())
    assert cli("train", "--resume", run, "--out", "fork", "--steps", 128)[0] == 0
    evaluate_rate_and_watch(cli, run)


def test_the_single_file_ppo(cli, monkeypatch, capsys):
    flags = "--steps", 256, "--num-envs", 8, "--rollout-steps", 16
    run_example(monkeypatch, "single_file_ppo", *flags)
    first = Path("single_file_ppo.safetensors").read_bytes()
    run_example(monkeypatch, "single_file_ppo", *flags, "--resume")
    assert "256 steps" in capsys.readouterr().out
    assert Path("single_file_ppo.safetensors").read_bytes() != first
    evaluate_rate_and_watch(cli, f"{EXAMPLES / 'single_file_ppo.py'}:Player")
    assert len((EXAMPLES / "single_file_ppo.py").read_text().splitlines()) < 200


def test_optuna_prunes_through_on_update(monkeypatch):
    import optuna

    example = runpy.run_path(str(EXAMPLES / "optuna_search.py"))
    search = optuna.create_study(pruner=optuna.pruners.ThresholdPruner(lower=2))
    search.optimize(example["objective"], n_trials=1)
    assert search.trials[0].state == optuna.trial.TrialState.PRUNED
    assert len(agents.Run("runs/quickstart-1").metrics) < 3
    run_example(monkeypatch, "optuna_search", 1, 1)
    assert agents.Run("runs/quickstart-2").evaluation
