"""Nothing that a run holds is overwritten or mistaken."""

import json
import shutil
from pathlib import Path

import pytest
import torch

import gridarena_agents as agents
import gym_microrts
from gridarena import InputError
from gridarena_agents._config import recipes
from learners import TINY, weights

pytestmark = pytest.mark.usefixtures("sandbox")


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("[!.]*") if path.is_file()}


def test_runs_without_a_seed_each_get_their_own_which_repeats_them():
    settings = {key: value for key, value in TINY.items() if key != "seed"}
    first, second = (agents.train(out=out, **settings) for out in "ab")
    again = agents.train(seed=first.settings["seed"], **settings)
    a, b, c = (weights(agents.load(run).network) for run in (first, second, again))
    assert (torch.equal(a, b), torch.equal(a, c)) == (False, True)


def test_an_earlier_checkpoint_never_replaces_a_later_one(cli):
    run = agents.train(out="b", keep_steps=32, **TINY)
    early, late = run.checkpoints
    assert (early.name, late.name) == (
        "step-00000000032.safetensors",
        "step-00000000064.safetensors",
    )
    shutil.copy(early, "b/early.safetensors")
    before = contents("b")
    for how in (
        ["--out", "b/early.safetensors"],
        ["b/early.safetensors"],
        [early],
        [early, "--out", "b"],
    ):
        status, _, errors = cli("train", "--resume", *how, "--steps", 96)
        assert (status, "--out NEW" in errors, contents("b")) == (2, True, before)


def test_resuming_into_another_folder_forks(cli):
    a, b = agents.train(out="a", keep_steps=32, **TINY), agents.train(out="b", **TINY)
    before = contents("a") | contents("b")
    assert "b is in use" in cli("train", "--resume", "a", "--out", "b", "--steps", 96)[2]
    assert cli("train", "--resume", "a", "--out", "c", "--steps", 96, "--clip", 0.1)[0] == 0
    early = agents.train(a.checkpoints[0], resume=True, out="d", steps=64)
    assert contents("a") | contents(b.folder) == before
    fork = agents.Run("c")
    assert (fork.metrics[:2], len(fork.metrics)) == (a.metrics, 3)
    assert [one["clip"] for one in fork.history] == [0.2, 0.1]
    assert (early.metrics[0], early.metrics[1] != a.metrics[1]) == (a.metrics[0], True)


def test_a_checkpoint_from_another_run_brings_no_history_of_the_folder_it_lies_in():
    agents.train(out="a", **TINY)
    agents.train(out="b", **TINY | {"seed": 2})
    shutil.copy("a/checkpoint.safetensors", "b/copy.safetensors")
    fork = agents.train("b/copy.safetensors", resume=True, out="c", steps=96)
    assert ([row["steps"] for row in fork.metrics], fork.history[0]["seed"]) == ([96], 1)


def test_a_spent_budget_changes_no_setting(cli):
    agents.train(out="a", **TINY)
    assert "nothing to train" in cli("train", "--resume", "a", "--steps", 32)[2]
    assert "nothing to train" in cli("train", "--resume", "a", "--clip", 0.1, "--out", "b")[2]
    assert cli("train", "--resume", "a")[0] == 0


def test_a_mistyped_path_resumes_nothing(cli):
    Path("mine.toml").write_text("steps = 9")
    agents.train("mine.toml", **TINY)
    before = contents("runs")
    for name in ("nowhere/mine", "nowhere/mine.toml", "mine"):
        status, _, errors = cli("train", "--resume", name, "--steps", 96)
        assert (status, "no run to resume" in errors, contents("runs")) == (2, True, before)


def test_a_run_that_is_named_like_a_recipe_needs_its_dot_slash(cli):
    agents.train("crates", out="crates", **TINY)
    assert "Write ./crates for that run, or runs/crates-" in cli("train", "--resume", "crates")[2]
    assert cli("train", "--resume", "./crates", "--steps", 96)[0] == 0


@pytest.mark.parametrize("version", [1, 2])
def test_an_edited_recipe_is_not_ignored(cli, version):
    Path("r.toml").write_text("clip = 0.1\nepochs = 1\nsteps = 9")
    run = agents.train("r.toml", epochs=3, **TINY)
    if version == 1:
        description = json.loads((run.folder / "run.json").read_text())
        old = {"version": 1, "config": description["config"], "command": ["--epochs=3", "--steps"]}
        (run.folder / "run.json").write_text(json.dumps(old))
    assert cli("train", "--resume", "r.toml", "--steps", 96)[0] == 0
    Path("r.toml").write_text("clip = 0.3\nepochs = 1\nsteps = 9")
    status, _, errors = cli("train", "--resume", "r.toml", "--steps", 128)
    assert (status, "r.toml differs in clip from" in errors) == (2, True)


def test_an_edited_game_is_not_ignored(cli):
    cli("new", "mine.yaml")
    run = agents.train("mine.yaml", **TINY)
    assert cli("train", "--resume", "mine.yaml", "--steps", 96)[0] == 0
    Path("mine.yaml").write_text(Path("mine.yaml").read_text() + "# edited\n")
    assert "differs in game" in cli("train", "--resume", "mine.yaml")[2]
    assert cli("train", "--resume", run.folder, "--game", "mine.yaml", "--steps", 128)[0] == 0
    assert ["# edited" in one["game"] for one in run.history] == [False, False, True]


def test_a_game_resumes_under_other_defaults_but_not_by_another_recipe(cli, monkeypatch):
    run = agents.train("crates", exploration="none", **TINY)
    monkeypatch.setitem(recipes._GRID_LEARNER, "discount", 0.5)
    assert cli("train", "--resume", "crates", "--steps", 96)[0] == 0
    for other in ("maze", "quickstart"):
        assert "differs in" in cli("train", "--resume", other, "--out", run.folder)[2]


def test_a_run_keeps_all_its_settings_and_only_a_current_evaluation():
    run = agents.train(**TINY | {"eval_games": 2, "max_steps": 9})
    assert len(run.evaluation) == 3
    agents.train(run, resume=True, steps=96, learning_rate=0.01, eval_games=0)
    description = json.loads((run.folder / "run.json").read_text())
    [resumed] = description["resumes"]
    assert (description["config"]["learning_rate"], description["config"]["steps"]) == (1e-3, 64)
    assert (resumed["steps"], resumed["config"]["learning_rate"]) == (64, 0.01)
    assert run.evaluation == []


def test_a_run_holds_its_unit_table_and_a_map_without_a_suffix():
    Path("arena").write_text(str(gym_microrts.load_map("basesWorkers4x4")))
    Path("table").write_text(str(gym_microrts.load_unit_table(2)))
    run = agents.train(map="arena", unit_types="table", max_steps=9, **TINY)
    Path("arena").unlink()
    Path("table").write_text("damaged")
    assert agents.load(run).env_kwargs["unit_types"] == str(gym_microrts.load_unit_table(2))
    assert agents.train(run, resume=True, steps=96, eval_games=2).evaluation


@pytest.mark.parametrize("name", ["run-v2", "run-v1-grid", "run-v1-planes", "run-v1-pictures"])
def test_a_stored_run_opens_and_goes_on(samples, name):
    run = agents.Run(shutil.copytree(samples / name, "a"))
    steps, history = run.metrics[-1]["steps"], run.history
    assert agents.evaluate(run, games=2)
    agents.train(run, resume=True, steps=steps + 1, quiet=True)
    assert (run.metrics[-1]["steps"] > steps, run.history[:-1]) == (True, history)


def test_a_description_of_a_later_version_is_left_alone():
    run = agents.train(**TINY)
    path = run.folder / "run.json"
    path.write_text(path.read_text().replace('"version": 2', '"version": 3'))
    before = contents(run.folder)
    with pytest.raises(InputError, match="Upgrade"):
        agents.train(run, resume=True, steps=96)
    assert contents(run.folder) == before
