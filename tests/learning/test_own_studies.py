"""Studies of one's own, and comparing runs."""

import json
import shutil
from pathlib import Path

import pytest

import gridarena_agents as agents
from gridarena import InputError
from learners import TINY

pytestmark = pytest.mark.usefixtures("sandbox")
SMALL = {"num_envs": 4, "rollout_steps": 8, "steps": 64, "max_steps": 9, "eval_games": 2}
FILE = 'recipe = "quickstart"\nseeds = 2\n' + "".join(f"{k} = {v}\n" for k, v in SMALL.items())
FINAL = "Win rate in the final evaluation"


def test_a_study_file_runs_its_grid_with_the_same_seeds_and_resumes(cli):
    Path("widths.toml").write_text(FILE + "[grid]\nwidth = [4, 8]")
    status, output, _ = cli("study", "widths.toml", "--workers", 1, "--json")
    cells = json.loads(output)["widths"][FINAL]
    assert [(cell["method"], cell["runs"]) for cell in cells] == [("width=4", 2), ("width=8", 2)]
    runs = [agents.Run(path).settings for path in Path("studies/widths/runs").glob("[!.]*")]
    assert sorted((one["width"], one["seed"], one["minutes"]) for one in runs) == [
        (width, seed, None) for width in (4, 8) for seed in (1, 2)
    ]
    assert (status, Path("studies/widths/win_rate.png").exists()) == (0, True)
    Path("widths.toml").write_text(FILE + "[grid]\nwidth = [4, 8, 16]")
    assert "2 of 6 runs to go" in cli("study", "widths.toml", "--workers", 1)[2]
    Path("widths.toml").write_text(FILE + "clip = 0.1\n[grid]\nwidth = [4, 32]")
    assert "was run with clip = 0.2" in cli("study", "widths.toml", "--only", "32")[2]


def test_a_study_reports_its_evaluation_and_says_which_levels_were_held_out():
    levels = {"game": "maze", "level": "generated:0-19", "eval_level": "generated:50-69"}
    settings = SMALL | levels | {"max_steps": 100, "eval_games": 40}
    tables = agents.study("s", seeds=1, workers=1, quiet=True, **settings)["s"]
    (folder,) = Path("studies/s/runs").glob("[!.]*")
    seen, held_out = agents.Run(folder).evaluation
    assert seen["win_rate"] != held_out["win_rate"]
    assert {title: cell["iqm"] for title, (cell,) in tables.items()} == {
        "Win rate on the held-out levels": held_out["win_rate"],
        "Win rate on the training levels": seen["win_rate"],
        "Return on the held-out levels": held_out["mean_reward"],
    }


@pytest.mark.slow
def test_a_study_and_a_league_carry_a_notebooks_classes_to_their_workers():
    class Doubled(agents.Method):
        def loss(self, network, batch, entropy_weight):
            loss, statistics = super().loss(network, batch, entropy_weight)
            return 2 * loss, statistics | {"mine": 7}

    def idle(observations, info):
        return 0 * info["action_mask"][..., :7]

    conditions = {"ours": {}, "<b>|$mine$": {"method": Doubled}}
    cells = agents.study(
        "trial", conditions=conditions, metrics=["mine"], seeds=1, workers=2, **SMALL
    )
    assert [cell.get("iqm") for cell in cells["trial"]["mine at the end of training"]] == [None, 7]
    assert r"\<b\>\|$mine$" in Path("studies/trial/README.md").read_text()
    result = agents.league([idle, "workerRushAI"], map="basesWorkers4x4", games=1, workers=2)
    assert (result["table"][1]["losses"], result["notes"]) == (2, [])


def test_a_study_refuses_to_pool_the_results_of_an_edited_part(cli, new_process):
    part = (Path(__file__).parents[2] / "examples" / "own_reward.py").read_text()
    Path("s.toml").write_text(FILE + 'wrappers = ["hurry"]')
    flags = "study", "s.toml", "--import", "parts.py", "--workers", 1, "--seeds"
    Path("parts.py").write_text(part)
    assert cli(*flags, 1)[0] == 0
    new_process()
    Path("parts.py").write_text(part.replace("rewards - self.cost", "rewards + 2 * self.cost"))
    assert "the wrapper 'hurry' has changed" in cli(*flags, 2)[2]
    Path("studies/s/results.jsonl").unlink()
    assert "the wrapper 'hurry' has changed" in cli(*flags, 1)[2]


def test_a_table_never_mixes_budgets(cli):
    flags = "study", "masking", "--seeds", 1, "--workers", 1, "--only"
    assert cli(*flags, "4×4: naive", "--steps", 256)[0] == 0
    status, _, errors = cli(*flags, "4×4: penalty 1", "--steps", 4096)
    assert (status, "steps = 256" in errors) == (2, True)
    results = Path("studies/masking/results.jsonl")
    line = results.read_text()
    results.write_text(line + line.replace("naive masking", "penalty 1").replace(":256,", ":4096,"))
    assert "256 and 4096 steps" in cli("study", "masking", "--redraw")[2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[grid]\nwidht = [4]", "s.toml: unknown setting 'widht'. Did you mean 'width'"),
        ("[grid]\nwidth = 4", "must be a list"),
        ("[grid]\nwidth = [4, 4]", "a value twice"),
        ("[grid]\nwidth = [4, -1]", "width must be"),
        ("[grid]\nseed = [1, 2]", "chooses each run's seed"),
        ("conditions = 3", "a table of settings"),
        ("version = 2", "Upgrade"),
    ],
)
def test_a_mistake_in_a_study_file_shows_before_anything_runs(cli, text, message):
    Path("s.toml").write_text(text)
    status, _, errors = cli("study", "s.toml")
    assert (status, message in errors, Path("studies").exists()) == (2, True, False)


def test_a_stored_study_file_of_version_1_runs(samples):
    cells = agents.study(samples / "study-v1.toml", workers=1, quiet=True)["study-v1"][FINAL]
    assert [cell["method"] for cell in cells] == ["plain, width=4", "memory, width=4"]


def test_compare_groups_seeds_counts_a_repeat_once_and_plots(cli):
    settings = TINY | {"max_steps": 9, "eval_games": 2}
    runs = [
        agents.train(**settings | {"seed": seed, "clip": clip})
        for seed, clip in [(1, 0.1), (2, 0.1), (1, 0.3)]
    ]
    shutil.copytree(runs[0].folder, "copy")
    status, output, _ = cli(
        "compare", *(run.folder for run in runs), "copy", "--metrics", "entropy", "--json"
    )
    first, second = json.loads(output)
    assert (status, first["label"], len(first["runs"]), second["label"]) == (
        0,
        "clip=0.1",
        2,
        "clip=0.3",
    )
    entropies = sorted(run.metrics[-1]["entropy"] for run in runs[:2])
    assert [first["entropy"]["low"], first["entropy"]["high"]] == pytest.approx(entropies)
    assert first["final_win_rate"]["runs"] == 2
    assert (
        "clip=0.3" in cli("compare", runs[0].folder, runs[2].folder)[1]
    )  # It replaces its own plot.
    Path("compare.png").write_bytes(b"mine")
    assert "would be overwritten" in cli("compare", runs[0].folder)[2]
    with pytest.raises(InputError, match="Did you mean 'entropy'"):
        agents.compare(runs, metrics=["entropi"])
