import json
import shutil
from pathlib import Path

import gymnasium as gym
import pytest
import torch

import gridarena_agents as agents
from gridarena import InputError
from gridarena._cli.play import make_viewer
from learners import TINY, weights

pytestmark = pytest.mark.usefixtures("sandbox")
LEFT, RIGHT = 1, 3
# Both see only themselves, and their coins lie on opposite sides. The other way is deadly.
DUEL = """
Environment:
  Name: Duel
  Player:
    Count: 2
    AvatarObject: runner
    Observer: {TrackAvatar: true, Width: 1, Height: 1}
  Variables: [{Name: coins, PerPlayer: true}]
  Termination: {Win: [gte: [coins, 1]]}
  Levels: ["x A1 c\\nc A2 x"]
Objects:
  - {Name: runner, MapCharacter: A, Variables: [Name: burns]}
  - {Name: coin, MapCharacter: c}
  - {Name: fire, MapCharacter: x}
Actions:
  - Name: move
    Behaviours:
      - Src: {Object: runner, Commands: [incr: coins, reward: 1]}
        Dst: {Object: coin, Commands: [remove: true]}
      - Src: {Object: runner, Commands: [incr: burns, reward: -1, remove: true]}
        Dst: {Object: fire}
"""
QUICK = TINY | {"game": DUEL, "max_steps": 4, "exploration": "none"}


def goes_right(observations, info):
    return [RIGHT] * len(observations)


def knows_its_way(observations, info):
    return [(RIGHT, LEFT)[state.player - 1] for state in info["game_states"]]


def test_an_evaluation_gives_each_seats_results_and_variables(capsys):
    (row,) = agents.evaluate(goes_right, "idle", game=DUEL, games=6, variable=["coins", "burns"])
    assert (row["opponent"], row["games"], row["wins"], row["timeouts"]) == ("idle", 6, 3, 3)
    assert [(one["seat"], one["wins"], one["variables"]) for one in row["seats"]] == [
        (0, 3, {"coins": 1, "burns": 0}),
        (1, 0, {"coins": 0, "burns": 1}),
    ]
    agents.print_scores([row])
    assert capsys.readouterr().out.count("burns") == 2
    (row,) = agents.evaluate(goes_right, "idle", game=DUEL, games=2, seat=0)
    assert (row["wins"], len(row["seats"])) == (2, 1)
    with pytest.raises(InputError, match="Did you mean 'coins'"):
        agents.evaluate(goes_right, game=DUEL, variable="coin")


def test_the_default_opponent_is_random_only_where_players_compete():
    def opponent(game):
        (row,) = agents.evaluate("idle", game=game, games=2, max_steps=2)
        return row["opponent"], [one["games"] for one in row["seats"]]

    assert [opponent(DUEL), opponent("airlock")] == [("random", [1, 1]), ("self", [2, 2])]


def test_with_a_network_for_each_seat_both_learn_what_one_cannot():
    settings = QUICK | {"num_envs": 32, "steps": 4096, "learning_rate": 0.02, "opponent": "idle"}
    run = agents.train(per_seat=True, variable="burns", **settings)
    (row,) = agents.evaluate(run, games=20, deterministic=True)
    assert [one["win_rate"] for one in row["seats"]] == [1, 1]
    first, last = run.metrics[0], run.metrics[-1]
    for seat in ("seat0", "seat1"):
        assert last[f"{seat}/variable/burns"] < first[f"{seat}/variable/burns"] / 2
    (shared,) = agents.evaluate(agents.train(**settings), games=20, deterministic=True)
    assert shared["win_rate"] <= 0.5


def test_self_play_logs_its_wins_against_random_and_repeats():
    runs = [agents.train(**QUICK) for _ in range(2)]
    for row in runs[0].metrics:
        assert row["win_rate"] == row["win_rate/random"] != row["win_rate/self"]
    assert torch.equal(*(weights(agents.load(run).network) for run in runs))


@pytest.mark.parametrize(
    "more", [{"level_replay": True}, {"network": "recurrent", "per_seat": True}]
)
def test_every_kind_of_opponent_trains_and_resumes(more):
    other = agents.train(out="other", **QUICK | {"observer": "Entity"})
    opponents = ["random", "past", "self", other, knows_its_way]
    run = agents.train(opponent=opponents, pool_steps=32, **QUICK | more | {"num_envs": 9})
    agents.train(run, resume=True, steps=200, eval_games=2, quiet=True)
    names = ["random", "past", "self", "./other", "test_grid_seats.py:knows_its_way"]
    assert {f"win_rate/{name}" for name in names} <= run.metrics[-1].keys()
    assert [row["opponent"] for row in run.evaluation] == [names[0], *names[3:]]
    policy = agents.load(run)
    envs = gym.make_vec(policy.env_id, 3, **policy.env_kwargs)
    assert policy(*envs.reset()) in envs.action_space
    viewer = make_viewer([str(run.folder)])
    viewer.game.step()
    viewer.close()


def test_a_league_rates_checkpoints_and_policies_and_keeps_its_game(cli):
    Path("duel.yaml").write_text(DUEL)
    run = agents.train(keep_steps=32, **QUICK | {"game": "duel.yaml"})
    Path("duel.yaml").unlink()
    entrants = [run.folder / "checkpoints", "idle", knows_its_way]
    first = agents.league(entrants, games=3, workers=1)
    rows = {row["entrant"].rpartition("/")[2]: row for row in first["table"]}
    assert len(rows) == 4
    assert first["table"][0]["entrant"].endswith("knows_its_way")
    assert (rows["idle"]["wins"], first["rules"]) == (0, "Duel, 4 steps")
    played = Path("league/games.jsonl").read_text()
    second = json.loads(cli("league", "random", "--workers=1", "--json")[1])
    assert Path("league/games.jsonl").read_text().startswith(played)
    assert sum(row["wins"] + row["draws"] + row["losses"] for row in second["table"]) == 5 * 4 * 6
    assert "another game" in cli("league", "--game", "coin_rush")[2]


def test_a_stored_league_of_a_grid_game_takes_new_entrants(samples):
    shutil.copytree(samples / "league-v2-grid", "league")
    result = agents.league(knows_its_way, workers=1)
    assert result["rules"] == "Duel, 4 steps"
    assert [row["wins"] + row["draws"] + row["losses"] for row in result["table"]] == [4] * 3


def test_five_players_with_no_winner_are_trained_measured_and_watched_by_commands(cli):
    game = DUEL.replace("Count: 2", "Count: 5").replace(
        "Win: [gte: [coins, 1]]", "End: [gte: [_steps, 3]]"
    )
    Path("five.yaml").write_text(game.replace("x A1 c\\nc A2 x", "A1 c A2 c A3 c A4 c A5"))
    flags = "--num-envs=8", "--rollout-steps=8", "--steps=160", "--eval-games=0", "--threads=1"
    assert cli("train", "five.yaml", "--out=run", "--per-seat", "--variable=coins", *flags)[0] == 0
    last = agents.Run("run").metrics[-1]
    assert "win_rate/random" not in last
    assert last["seat4/variable/coins"] == last["seat4/episode_reward"] > 0
    (row,) = json.loads(cli("eval", "run", "--games=9", "--record=replays", "--json")[1])
    coins = [seat["variables"]["coins"] for seat in row["seats"]]
    assert coins == [seat["mean_reward"] for seat in row["seats"]]
    assert (len(coins), len(list(Path("replays").iterdir()))) == (5, 9)
    viewer = make_viewer(["run", "random", "idle"])
    viewer.game.step()
    assert viewer.game.time == 1
    viewer.close()


def test_in_a_league_repeats_count_once_two_winners_draw_and_a_crash_loses():
    def twin(observations, info):
        return knows_its_way(observations, info)

    def babbles(observations, info):
        return [99]

    result = agents.league([knows_its_way, twin, babbles], game=DUEL, games=3, workers=1)
    rows = {row["entrant"].partition(":")[2]: row for row in result["table"]}
    assert [rows["twin"][key] for key in ("wins", "draws", "losses", "distinct")] == [6, 6, 0, 4]
    (note,) = result["notes"]
    assert "babbles crashed in 12 games" in note


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("random idle --game airlock", "one beats the other"),
        ("random marshal --game coin_rush", "µRTS bot"),
        ("random champion --game coin_rush", "cannot play GridGame-v0"),
        ("random idle --game coin_rush --map basesWorkers8x8", "has levels"),
        ("random idle --game coin_rush --partial-obs", "is for µRTS"),
    ],
)
def test_a_league_refuses_what_does_not_fit_its_game(cli, words, message):
    assert message in cli("league", *words.split())[2]
