"""`--competition`: its rules, its table, and the losses for a crash and for overrunning."""

import json
import shutil
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

import gridarena_agents as agents
from gridarena._base.flags import added_up
from gridarena._cli.play import make_viewer
from gridarena_agents._config.microrts import MicroRTSConfig
from gridarena_agents._config.recipes import load_recipe
from gridarena_agents._league import entrants
from gridarena_agents._league.store import load_games
from gridarena_agents._policies.scores import by_map
from gym_microrts import Bot, competition, load_map, load_unit_table, play_match
from gym_microrts._game.release import RELEASE
from learners import as_json

pytestmark = pytest.mark.usefixtures("sandbox")

SMALL = "basesWorkers4x4"
BOTS = """
import time, numpy as np
def broken(observations, info):
    raise KeyError("oops")
def slow(observations, info):
    time.sleep(0.13)
    return np.zeros((1, 16 * 7), int)
"""


def test_the_maps_have_the_organisers_lengths(installed):
    installed(RELEASE)
    maps = map(load_map, competition.maps(["open", "hidden"]))
    thousands = [competition.time_limit(one.width, one.height) / 1000 for one in maps]
    assert thousands == [3, 3, 4, 4, 4, 5, 6, 8, 4, 5, 6, 6]


def test_each_map_of_one_batch_has_its_own_length():
    maps = [SMALL, "basesWorkers10x10", "basesWorkers24x24"]
    options = {"observation": "units", "skip_ticks": True, "wait_ticks": 1000}
    envs = gym.make_vec("MicroRTS-v0", 1, map=maps, **options, **competition.RULES)
    lengths = []
    for index in range(3):
        envs.reset(seed=0, options={"map": index})
        ticks, truncated = 0, [False]
        while not truncated[0]:
            *_, truncated, info = envs.step(np.zeros(envs.action_space.shape, int))
            ticks += info["elapsed_ticks"][0]
        lengths.append(ticks)
    assert lengths == [3000, 4000, 5000]


def test_the_recipe_has_the_rules_and_the_open_maps():
    config = load_recipe("competition")
    assert config.map == competition.OPEN_MAPS
    options = {"conflict_strategy": None} | config.env_kwargs()
    assert {rule: options[rule] for rule in competition.RULES} == competition.RULES


def test_play_takes_the_table_and_the_length(cli):
    game = make_viewer(["basesWorkers10x10", "human", "champion", "--competition"]).game
    assert (game.caption.table, game.caption.time_limit) == (load_unit_table(2), 4000)
    assert "--competition is for µRTS" in cli("play", "crates", "--competition")[2]


def test_eval_has_a_cell_for_each_map_and_opponent_and_a_draw_is_half(cli):
    flags = "--map", SMALL, "--map", "basesWorkers8x8", "--games", 2, "--threads", 1
    opponents = "--opponent", "passiveAI", "--opponent", "workerRushAI"
    command = "eval", "passiveAI", "--competition", *flags, *opponents
    rows = as_json(cli, *command)
    assert [(row["map"], row["opponent"], row["score"]) for row in rows] == [
        (name, *cell)
        for name in (SMALL, "basesWorkers8x8")
        for cell in (("passiveAI", 0.5), ("workerRushAI", 0))
    ]
    lines = [line.split() for line in cli(*command)[1].splitlines()]
    assert (lines[0], lines[4]) == (
        ["map", "passiveAI", "workerRushAI", "mean"],
        ["mean", "50", "0", "25"],
    )
    assert "unit table 2" in rows[0]["rules"]


def test_an_opponent_may_be_named_like_a_column():
    row = by_map({"m": {"mean": 1, "map": 0}})[0]
    assert list(row.values()) == ["m", 100, 0, 50]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--competition", "--unit-types", 1], "already sets unit_types"),
        (["--competition", "--max-steps", 9], "already sets max_steps"),
        (["--overrun-loses"], "Add --competition"),
        (["--competition"], "gridarena install microrts"),
    ],
)
@pytest.mark.parametrize("command", [["eval", "marshal"], ["league", "marshal", "randomAI"]])
def test_a_mistake_is_refused(cli, command, flags, message):
    assert message in cli(*command, *flags)[2]


def test_a_python_player_loses_for_a_crash_and_for_overrunning(samples):
    Path("bots.py").write_text(BOTS)
    options = {"competition": True, "map": SMALL, "games": 2}
    [row] = agents.evaluate("bots.py:broken", "passiveAI", **options)
    assert (row["score"], row["forfeits"], "oops" in row["notes"][0]) == (0, 2, True)
    [row] = agents.evaluate(samples / "run-v1", "bots.py:broken", **options)
    assert (row["score"], row["forfeits"]) == (1, 2)
    [row] = agents.evaluate("passiveAI", "bots.py:slow", overrun_loses=True, **options)
    assert (row["score"], "ms on tick 1" in row["notes"][0]) == (1, True)


def test_a_bot_from_a_jar_loses_for_a_crash_and_for_overrunning(jar, samples):
    thrower = f"{jar}:testbots.TestBots$Thrower"
    [row] = agents.evaluate(samples / "run-v1", thrower, competition=True, map=SMALL, games=4)
    assert (row["score"], row["forfeits"], row["mean_steps"] < 4) == (1, 4, True)
    thinker = Bot.from_jar(jar, "testbots.TestBots$Thinker", budget_ms=2)
    result = play_match("passiveAI", thinker, SMALL, on_error="lose", overrun_ms=0.001)
    assert (result.winner, result.ending) == (0, "overrun")


def test_a_league_keeps_the_rules_and_shows_the_table_from_stored_games(cli, samples):
    flags = "--map", SMALL, "--games", 1, "--workers", 1
    as_json(cli, "league", "passiveAI", "randomAI", "workerRushAI", "--competition", *flags)
    assert load_games(Path("league"))["passiveAI", "randomAI", SMALL, 0].ticks <= 3000
    result = as_json(cli, "league", samples / "run-v1", "--workers", 1)
    assert result["by_map"]["workerRushAI"][SMALL]["passiveAI"] == 1
    assert result["by_map"]["passiveAI"][SMALL]["workerRushAI"] == 0
    assert "plays with unit table 2" in result["notes"][0]
    assert "workerRushAI: scores in percent" in cli("league")[1]
    assert "overrun_loses = False" in cli("league", "--overrun-loses")[2]


@pytest.mark.parametrize("has_copy", [False, True], ids=["from 0.1.0", "with its copy"])
def test_a_league_outlives_its_champion(cli, samples, monkeypatch, has_copy):
    def ship(run):
        for module in (entrants, agents._config.players):
            monkeypatch.setattr(module, "CHAMPION_FILE", samples / run / "checkpoint.safetensors")

    flags = "--map", SMALL, "--games", 1, "--max-steps", 500, "--workers", 1
    if has_copy:
        ship("run-v1")
        as_json(cli, "league", "champion", "passiveAI", *flags)
    else:
        shutil.copytree(samples / "league-v1-champion", "league")
    games = load_games(Path("league"), 500)
    ship("run-v2")
    before = as_json(cli, "league")
    assert before["notes"] == ["champion is the champion of another release."]
    assert [row["wins"] + row["draws"] + row["losses"] for row in before["table"]] == [2, 2]

    after = as_json(cli, "league", "champion", "passiveAI", *flags, "--unit-types", 1)
    [new] = after["scores"].keys() - before["scores"].keys()
    assert new.startswith("champion@")
    assert ("champion" in after["scores"][new]) == has_copy
    assert ("2 games are left out" in after["notes"][-1]) != has_copy
    assert games.items() < load_games(Path("league"), 500).items()
    assert as_json(cli, "league", "champion") == after


def test_a_league_does_not_mix_the_games_of_two_editions_of_marshal(cli):
    flags = "--map", SMALL, "--games", 1, "--max-steps", 20, "--workers", 1
    before = as_json(cli, "league", "marshal", "passiveAI", *flags)
    assert before["notes"] == []
    stored = json.loads(Path("league/league.json").read_text())
    for entrant in stored["entrants"].values():
        del entrant["edition"]  # As 0.1.0 wrote it.
    Path("league/league.json").write_text(json.dumps(stored))
    games = load_games(Path("league"))
    shown = as_json(cli, "league")
    assert shown == before | {"notes": ["marshal is the marshal of another release."]}

    after = as_json(cli, "league", "marshal", "passiveAI", "--games", 2)
    added = [one for one in load_games(Path("league")) if one not in games]
    assert [set(one[:2]) for one in added] == 4 * [{"marshal@2", "passiveAI"}]
    assert after["scores"]["marshal"] == before["scores"]["marshal"]
    assert "6 games are left out" in after["notes"][0]
    assert as_json(cli, "league", "marshal") == after


def test_a_repeated_list_flag_adds_up_but_weights_are_replaced():
    words = "--map=a run --reward-weight 1 --map b c --seed 1 --reward-weight -2 --map d".split()  # noqa: SIM905
    expected = "run --reward-weight 1 --seed 1 --reward-weight -2 --map a b c d"
    assert " ".join(added_up(words, MicroRTSConfig)) == expected
