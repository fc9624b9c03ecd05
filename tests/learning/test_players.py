"""Naming players, and measuring them."""

import gzip
import json
import shutil
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
import torch
from scipy.stats import binomtest

import gridarena_agents as agents
from gridarena import InputError
from gridarena._cli.play import make_viewer
from gridarena_agents._parallel import distributed
from gridarena_agents._policies.scores import Game, score_of
from learners import TINY

pytestmark = pytest.mark.usefixtures("sandbox")
FLAGS = ["--num-envs=4", "--rollout-steps=8", "--width=8", "--threads=1", "--steps=64"]
BOTS = """
import gym_microrts

class Rush(gym_microrts.ScriptedBot):
    def act(self, state):
        for unit in state.own_units:
            if unit.type == "Worker" and state.enemy_units:
                self.attack(unit, state.enemy_units[0])

def wait(observations, info):
    slots, rows, choices = info["action_mask"].shape
    return [[0] * rows * (7 if choices == 78 else 1)] * slots
"""


def test_a_built_in_name_wins_over_a_run_and_dot_slash_means_the_run(cli, samples):
    shipped, own = agents.load("champion").env_kwargs, agents.load(samples / "run-v1").env_kwargs
    shutil.copytree(samples / "run-v1", "champion")
    shutil.copytree(samples / "run-v1", "passiveAI")
    with pytest.warns(UserWarning, match="write ./champion"):
        assert agents.load("champion").env_kwargs == shipped
    assert agents.load("./champion").env_kwargs == agents.load(Path("champion")).env_kwargs == own
    with pytest.warns(UserWarning, match="write ./passiveAI"):
        bot, run = agents.evaluate("./champion", ["passiveAI", "./passiveAI"], games=20)
    assert (bot["losses"], run["losses"] > 0) == (0, True)
    with pytest.warns(UserWarning, match="built-in"):
        result = agents.league(
            ["passiveAI", "./passiveAI"], map="basesWorkers4x4", games=1, workers=1
        )
    assert [row["entrant"] for row in result["table"]] == ["./passiveAI", "passiveAI"]


@pytest.mark.parametrize("name", ["workerRushAI", "champion", "self"])
def test_a_new_run_cannot_take_a_built_in_name_unawares(cli, name):
    status, _, errors = cli("train", *FLAGS, "--out", name)
    assert (status, f"./{name}" in errors, Path(name).exists()) == (2, True, False)
    assert cli("train", *FLAGS, "--eval-games=0", "--out", f"./{name}")[0] == 0


@pytest.mark.parametrize(
    "player",
    ["marshal", "champion", "run", "run/checkpoint.safetensors", "bots.py:Rush", "bots.py:wait"],
)
def test_every_kind_of_player_is_taken_everywhere(cli, samples, player):
    Path("bots.py").write_text(BOTS)
    shutil.copytree(samples / "run-v1", "run")
    short = "--map", "basesWorkers4x4", "--max-steps", 40
    observation = "survey" if player == "champion" else "units"
    roles = "--opponent", player, "--teacher", player, "--observation", observation
    status, output, errors = cli("train", *FLAGS, *roles, *short, "--eval-games=2", "--json")
    assert status == 0, errors
    assert json.loads(output)[0]["opponent"] == player
    metrics = agents.Run("runs/quickstart-1").metrics
    assert "agreement" in metrics[0]
    assert f"win_rate/{player}" in metrics[-1]
    assert cli("eval", player, "--opponent", player, "--games", 2, *short)[0] == 0
    assert cli("league", player, "passiveAI", "--games", 1, "--workers", 1, *short)[0] == 0
    make_viewer(["basesWorkers4x4", player, player]).close()


def test_a_bot_is_evaluated_in_both_seats_and_a_python_policy_in_a_grid_game():
    [score] = agents.evaluate("workerRushAI", "passiveAI", map="basesWorkers4x4", games=6)
    assert (score["wins"], score["distinct"], len(score["seats"])) == (6, 2, 2)

    def idle(observations, info):
        return np.zeros(len(observations), int)

    [score] = agents.evaluate(idle, game="crates", games=5, max_steps=4)
    assert (score["timeouts"], score["distinct"], score["mean_steps"]) == (5, 1, 4)


def test_levels_that_are_won_from_their_start_are_pointed_out(capsys):
    agents.print_scores(agents.evaluate("idle", game="crates", level="A . o\n. . .", games=3))
    assert "3 games of a row were won on their first step" in capsys.readouterr().out


def test_a_run_can_teach_in_a_grid_game():
    teacher = agents.load(agents.train("archery", **TINY), deterministic=True)
    settings = TINY | {"steps": 3200, "cloning_share": 1, "cloning_rate": 0.02, "seed": 2}
    pupil = agents.train("archery", teacher=teacher, **settings)
    assert pupil.metrics[-1]["agreement"] > 0.7


def test_a_run_keeps_the_agents_that_it_meets(samples):
    shutil.copytree(samples / "run-v1", "rival")
    run = agents.train(opponent="rival", max_steps=40, **TINY)
    agents.train("rival", resume=True, steps=210_000, eval_games=0, quiet=True)
    with pytest.raises(InputError, match="rival has changed"):
        agents.train(run, resume=True, opponent=["rival"], steps=96)
    shutil.rmtree("rival")
    [score] = agents.train(run, resume=True, steps=96, eval_games=2).evaluation
    assert score["opponent"] == "rival"


def test_only_a_caller_can_have_code_imported(cli, new_process):
    Path("bots.py").write_text(BOTS + "open('ran', 'w').close()")
    Path("r.toml").write_text('opponent = "bots.py:wait"\nsteps = 9\neval_games = 0')
    Path("s.toml").write_text('opponent = "bots.py:wait"\nsteps = 9')
    for command in (["train", "r.toml"], ["study", "s.toml", "--workers", 1]):
        status, _, errors = cli(*command)
        assert (status, "--import bots.py" in errors, Path("ran").exists()) == (2, True, False)
    assert cli("train", "r.toml", *FLAGS, "--import", "bots.py", "--out", "a")[0] == 0
    Path("ran").unlink()
    new_process()
    for command in (["train", "--resume", "a"], ["eval", "a"]):
        assert ("--import bots.py" in cli(*command)[2], Path("ran").exists()) == (True, False)
    assert "Did you mean 'Rush'" in cli("eval", "bots.py:rush")[2]


def test_a_deterministic_agent_against_a_script_is_two_games_and_a_sampling_one_many(samples):
    same, varied = (
        agents.evaluate(samples / "run-v1", games=40, deterministic=one)[0] for one in (True, False)
    )
    assert (same["games"], same["distinct"]) == (40, 2)
    assert same["win_interval"][0] < 0.35
    assert varied["distinct"] > 30


def test_repeats_widen_the_wilson_interval_and_leave_the_rate():
    games = [Game(1, False, str(n)) for n in range(7)] + [Game(-1, False, "lost")] * 3
    assert (score_of(games)["win_rate"], score_of(games)["distinct"]) == (0.7, 8)
    exact = binomtest(7, 8).proportion_ci(method="wilson")
    assert score_of(games[:8] * 5)["win_interval"] == pytest.approx(list(exact))


def test_an_opponent_of_other_rules_is_refused_or_announced(cli, samples):
    agents.train(out="fog", partial_obs=True, max_steps=20, **TINY)
    arguments = "eval", "fog", "--opponent", samples / "run-v1", "--games", 2
    assert "trained with no fog" in cli(*arguments)[2]
    status, output, _ = cli(*arguments, "--partial-obs")
    assert (status, "trained with no fog, and plays with fog" in output) == (0, True)


def test_the_time_limit_grows_with_the_map_in_training_and_evaluation(samples):
    walled = "microrts-map 1\n" + "\n".join(
        ["W#" + "." * 14, "#" * 16, *["." * 16] * 13, "." * 15 + "b"]
    )
    run = agents.train(map=walled, opponent="passiveAI", seat=0, **TINY)
    assert run.metrics[-1]["episode_ticks"] == 4000
    assert run.metrics[-1]["timeout_rate"] == 1
    agents.evaluate(samples / "run-v1", "passiveAI", map=walled, games=1, record="games")
    assert json.loads(gzip.decompress(next(Path("games").iterdir()).read_bytes()))["stop"] == 4000


def test_playing_without_masks_is_easy_to_notice(cli, samples):
    outputs = [
        cli("eval", samples / "run-v1", "--games", 4, *more)[1]
        for more in ([], ["--without-masks"])
    ]
    assert ["invalid orders a game" in output for output in outputs] == [False, True]


def test_a_policy_obeys_a_mask_that_forbids_waiting_and_explains_what_it_would_draw():
    policy = agents.load("champion", deterministic=True)
    observations, info = gym.make_vec(policy.env_id, 1, **policy.env_kwargs).reset(seed=0)
    masks = info["action_mask"].copy()
    masks[..., 0] = 0
    actions = policy(observations, info | {"action_mask": masks})
    assert masks[0, [0, 1], actions[0, :2]].all()
    probabilities, _ = agents.load("champion", masked=False).explain(observations, info)
    assert probabilities[0, :2][info["action_mask"][0, :2] == 0].sum() > 0.01
    assert probabilities.sum() == pytest.approx(2)


def test_a_pt_file_is_refused_where_torch_could_be_made_to_run_it(monkeypatch):
    torch.save({}, "agent.pt")
    monkeypatch.setattr(torch, "__version__", type(torch.__version__)("2.9.1"))
    with pytest.raises(InputError, match=r"Upgrade to torch 2\.10"):
        agents.load("agent.pt")


def test_ranks_are_not_put_on_one_gpu(monkeypatch):
    for name, value in {
        "WORLD_SIZE": 2,
        "LOCAL_WORLD_SIZE": 2,
        "RANK": 0,
        "MASTER_PORT": 1,
    }.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setenv("MASTER_ADDR", "127.0.0.1")
    with pytest.raises(InputError, match="share one GPU"), distributed.joined("cuda:0"):
        pass
