import csv
import json
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from gridarena_agents._league.standings import Standings
from gridarena_agents._league.store import Fixture, Outcome, load_games
from gym_microrts._game.release import RELEASE

QUICK = ["--map", "basesWorkers4x4", "--games", 2, "--max-steps", 500, "--workers", 1]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def league(cli, *arguments):
    status, output, errors = cli("league", *arguments, "--json")
    assert status == 0, errors
    return json.loads(output)


def series(first, second, wins, draws, losses):
    winners = [0] * wins + [-1] * draws + [1] * losses
    return {Fixture(first, second, "m", n): Outcome(winner, 1) for n, winner in enumerate(winners)}


def test_ratings_are_on_the_elo_scale_and_a_draw_is_half_a_point():
    games = series("a", "b", 900, 200, 0) | series("c", "b", 100, 0, 1000)
    rows = Standings(["c", "b", "a"], games).rows()
    assert [row["entrant"] for row in rows] == ["a", "b", "c"]
    assert [row["rating"] for row in rows] == pytest.approx([1900, 1500, 1100], abs=8)
    assert [rows[0][key] for key in ("wins", "draws", "losses")] == [900, 200, 0]


def test_the_uncertainty_shrinks_with_the_games_and_is_finite_for_the_unbeaten():
    few, many, unbeaten = (
        Standings(["a", "b"], series("a", "b", wins, 0, losses)).rows()[0]
        for wins, losses in [(15, 5), (1500, 500), (20, 0)]
    )
    assert 7 < (few["high"] - few["low"]) / (many["high"] - many["low"]) < 14
    assert 1500 < unbeaten["low"] < unbeaten["rating"] < unbeaten["high"] < 3000


def test_a_new_entrant_plays_only_its_own_games_in_both_seats(cli, samples):
    first = league(cli, "passiveAI", "workerRushAI", *QUICK)
    assert first["scores"]["workerRushAI"] == {"passiveAI": 1}
    before = Path("league/games.jsonl").read_bytes()
    Path("league/games.jsonl").write_bytes(before + b'{"first": "pa')  # as after a crash
    shutil.copytree(samples / "run-v1", "=$run")
    second = league(cli, "=$run", "--workers", 1)
    assert Path("league/games.jsonl").read_bytes().startswith(before)
    games = load_games(Path("league"))
    assert (len(games), sum(one.first == "=$run" for one in games)) == (12, 4)
    assert second["table"][0]["entrant"] == "=$run"
    assert league(cli) == second
    with Path("league/table.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["entrant"] == "'=$run"
    assert Path("league/matrix.png").read_bytes().startswith(b"\x89PNG")

    with Path("=$run/checkpoint.safetensors").open("ab") as file:
        file.write(b" ")
    assert "has changed" in cli("league", "randomAI")[2]
    assert "has another =$run" in cli("league", "=$run")[2]
    assert "max_steps = 500, not 9" in cli("league", "--max-steps", 9)[2]
    assert league(cli) == second


@pytest.mark.slow
def test_the_games_do_not_depend_on_the_number_of_workers(cli):
    for workers in (1, 2):
        flags = "--map", "random8x8", "--out", workers, "--workers", workers
        league(cli, "randomBiasedAI", "lightRushAI", *flags)
    games = load_games(Path("1"))
    assert games == load_games(Path("2"))
    assert len({outcome.ticks for outcome in games.values()}) > 5


def test_a_bot_from_a_jar_enters_and_sits_out_if_it_throws(cli, installed):
    engine = installed(RELEASE) / "microrts.jar"
    source = Path(__file__).parents[1] / "microrts" / "jar_bots" / "TestBots.java"
    subprocess.run(["javac", "-cp", engine, "-d", "classes", source], check=True)
    with zipfile.ZipFile("mine.jar", "w") as jar:
        for path in Path("classes").rglob("*.class"):
            jar.write(path, path.relative_to("classes"))
    with pytest.warns(UserWarning, match="sits out"):
        result = league(cli, "mine.jar:testbots.TestBots$Thrower", "coacAI", *QUICK)
    assert result["scores"]["coacAI"] == {"mine:TestBots$Thrower": 1}


def test_a_stored_league_of_version_1_is_shown_and_goes_on(cli, samples):
    shutil.copytree(samples / "league-v1", "league")
    assert [row["entrant"] for row in league(cli)["table"]] == ["workerRushAI", "passiveAI"]
    assert len(league(cli, "randomAI", "--workers", 1)["table"]) == 3
    description = Path("league/league.json")
    text = description.read_text()
    for old, new, message in [('"version": 1', '"version": 2', "Upgrade"), ("terms", "t", "whole")]:
        description.write_text(text.replace(old, new))
        assert message in cli("league")[2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["marshal"], "needs two entrants"),
        (["marshal", "marshall"], "Did you mean 'marshal'"),
        (["marshal", "runs/none"], "cannot be read"),
        (["marshal", "./mine.jar"], "name the bot's class"),
        (["marshal", "passiveAI", "--map", "basesWorkers9"], "unknown map"),
        (["marshal", "coacAI"], "gridarena install microrts"),
        (["marshal", "passiveAI", "--games", 0], "--games must be"),
    ],
)
def test_a_mistake_shows_before_anything_is_stored(cli, arguments, message):
    status, _, errors = cli("league", *arguments)
    assert (status != 0, message in errors) == (True, True), errors
    assert not Path("league/league.json").exists()
