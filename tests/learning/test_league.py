import csv
import shutil
from pathlib import Path

import pytest

import gridarena_agents as agents
from gridarena_agents._config.players import allowed_code
from gridarena_agents._league.standings import Standings
from gridarena_agents._league.store import Fixture, Outcome, load_games
from gym_microrts import load_unit_table
from learners import TINY, as_json

pytestmark = pytest.mark.usefixtures("sandbox")

QUICK = ["--map", "basesWorkers4x4", "--games", 2, "--max-steps", 500, "--workers", 1]


def league(cli, *arguments):
    return as_json(cli, "league", *arguments)


def series(first, second, wins, draws, losses):
    winners = [0] * wins + [-1] * draws + [1] * losses
    return {Fixture(first, second, "m", n): Outcome(winner, n) for n, winner in enumerate(winners)}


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


def test_repeats_of_one_game_change_neither_ratings_nor_intervals(cli):
    once, often = (
        league(cli, "lightRushAI", "workerRushAI", *QUICK, "--games", games, "--out", games)[
            "table"
        ]
        for games in (1, 6)
    )
    for key in ("rating", "low", "high", "distinct"):
        assert [row[key] for row in once] == [row[key] for row in often]
    assert sum(often[0][key] for key in ("wins", "draws", "losses")) == 12


def test_repeats_lower_the_weight_of_a_series_without_biasing_its_score():
    wins = {Fixture("a", "b", "m", n): Outcome(0, 9, "win", "same") for n in range(90)}
    losses = {Fixture("a", "b", "m", 90 + n): Outcome(1, 9, "win", str(n)) for n in range(10)}
    best = Standings(["a", "b"], wins | losses).rows()[0]
    assert (best["entrant"], best["distinct"], best["score"]) == ("a", 11, 0.9)


def test_a_python_bot_that_throws_loses_and_the_record_says_why(cli):
    Path("bots.py").write_text("def broken(observations, info):\n    raise KeyError('oops')\n")
    result = league(cli, "bots.py:broken", "passiveAI", *QUICK)
    assert result["scores"]["passiveAI"] == {"bots.py:broken": 1}
    assert "oops" in result["notes"][0]
    assert all(one.ending == "crash" for one in load_games(Path("league")).values())
    allowed_code.clear()  # As in a new process.
    assert league(cli) == result
    assert "--import" in cli("league", "randomAI")[2]
    assert cli("league", "randomAI", "--import", "bots.py", "--workers", 1)[0] == 0


def test_time_outs_are_shown_apart_and_the_limit_grows_with_the_map(cli):
    flags = "passiveAI", "randomAI", "--games", 1, "--workers", 1
    table = league(cli, *flags, "--map", "basesWorkers24x24")["table"]
    assert [(row["draws"], row["timeouts"]) for row in table] == [(2, 2)] * 2
    assert {one.ticks for one in load_games(Path("league")).values()} == {6000}


def test_a_users_table_is_not_overwritten(cli):
    Path("table.csv").write_text("mine")
    status, _, errors = cli("league", "passiveAI", "randomAI", *QUICK, "--out", ".")
    assert (status, "table.csv would be overwritten" in errors) == (2, True)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("table.csv", "mine")]


def test_a_league_keeps_its_unit_table_and_a_map_without_a_suffix(cli, samples):
    Path("arena").write_text("microrts-map 1\nW..w\n")
    Path("table").write_text(str(load_unit_table(2)))
    league(cli, "passiveAI", "randomAI", "--map", "arena", "--unit-types", "table", "--workers", 1)
    Path("arena").unlink()
    Path("table").unlink()
    assert "from a file" in league(cli, "workerRushAI", "--workers", 1)["rules"]


def test_agents_are_rated_under_their_own_rules_unless_others_are_asked_for(cli, samples):
    agents.train(out="fog", partial_obs=True, unit_types=2, **TINY)
    assert league(cli, "fog", "passiveAI", *QUICK)["rules"] == "fog, unit table 2"
    status, _, errors = cli("league", samples / "run-v1")
    assert (status, "--partial-obs" in errors) == (2, True)
    notes = league(cli, samples / "run-v1", "--partial-obs", "--unit-types", 2, "--workers", 1)[
        "notes"
    ]
    assert "trained with no fog, and plays with fog" in notes[0]
    assert league(cli)["notes"] == notes
    flags = "fog", "champion", *QUICK, "--out", "other"
    assert "champion was trained with no fog, and fog with fog" in cli("league", *flags)[2]
    assert (
        league(cli, *flags, "--no-partial-obs", "--unit-types", 1)["rules"]
        == "no fog, unit table 1"
    )


def test_a_stored_league_of_version_2_is_shown_and_goes_on(cli, samples):
    shutil.copytree(samples / "league-v2", "league")
    result = league(cli, "randomAI", "--workers", 1)
    assert (result["rules"], len(result["table"])) == ("no fog, unit table 2", 3)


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
    assert "has another =$run" in cli("league", "=$run")[2]
    assert "max_steps = 500, not 9" in cli("league", "--max-steps", 9)[2]
    assert league(cli) == second
    shutil.rmtree("=$run")  # The league has its own copy.
    assert league(cli, "randomAI", "--workers", 1)["scores"]["=$run"]["randomAI"] == 1


@pytest.mark.slow
def test_the_games_do_not_depend_on_the_number_of_workers(cli):
    for workers in (1, 2):
        flags = "--map", "random8x8", "--out", workers, "--workers", workers
        league(cli, "randomBiasedAI", "lightRushAI", *flags)
    games = load_games(Path("1"))
    assert games == load_games(Path("2"))
    assert len({outcome.ticks for outcome in games.values()}) > 5


def test_a_bot_from_a_jar_enters_and_loses_if_it_throws(cli, jar):
    result = league(cli, f"{jar}:testbots.TestBots$Thrower", "passiveAI", *QUICK)
    assert result["scores"]["passiveAI"] == {"mine:TestBots$Thrower": 1}
    assert "mine:TestBots$Thrower crashed in 4 games" in result["notes"][0]
    assert all("Exception" in one.error for one in load_games(Path("league")).values())
    assert cli("train", "--opponent", f"{jar}:testbots.TestBots$Thrower", "--steps", 1)[0] == 1


def test_a_stored_league_of_version_1_is_shown_and_goes_on(cli, samples):
    shutil.copytree(samples / "league-v1", "league")
    assert [row["entrant"] for row in league(cli)["table"]] == ["workerRushAI", "passiveAI"]
    assert len(league(cli, "randomAI", "--workers", 1)["table"]) == 3
    description = Path("league/league.json")
    text = description.read_text()
    for old, new, message in [
        ('"version": 2', '"version": 3', "Upgrade"),
        ("terms", "t", "damaged"),
    ]:
        description.write_text(text.replace(old, new))
        assert message in cli("league")[2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["marshal"], "at least two entrants"),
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
