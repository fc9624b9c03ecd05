import json
from dataclasses import asdict
from pathlib import Path

import pytest

import gridarena_agents
from gridarena_agents._config.players import CHAMPION_FILE
from gridarena_agents._config.recipes import load_recipe
from gridarena_agents._policies.checkpoint import load_checkpoint
from gym_microrts import play_match

pytestmark = pytest.mark.usefixtures("sandbox")


def test_the_champion_is_small_and_comes_from_its_recipe():
    assert CHAMPION_FILE.stat().st_size < 5_000_000
    recipe = json.loads(json.dumps(asdict(load_recipe("champion"))))
    made_with = load_checkpoint(CHAMPION_FILE).config
    assert {key for key, value in made_with.items() if value != recipe[key]} <= {"threads", "seed"}


@pytest.mark.parametrize("map", ["twoGates12x12", "canyons24x24"])
def test_it_beats_a_bot_and_a_map_that_it_never_met(map):
    champion = gridarena_agents.load("champion", seed=0)
    assert play_match(champion, "rangedRushAI", map=map, max_steps=4000, seed=0).winner == 0


def test_eval_and_the_league_know_it_by_name_and_need_no_download(cli):
    status, output, _ = cli("eval", "champion", "--games", 4, "--json")
    assert (status, json.loads(output)[0]["wins"]) == (0, 4)
    quick = ["--map", "basesWorkers8x8", "--games", 1]
    assert cli("eval", "champion", "--opponent", "champion", *quick)[0] == 0

    status, output, _ = cli("league", "champion", "randomAI", *quick, "--workers", 1, "--json")
    best = json.loads(output)["table"][0]
    assert (status, best["entrant"], best["wins"]) == (0, "champion", 2)
    assert CHAMPION_FILE.name not in Path("league/league.json").read_text()
    assert cli("league", "passiveAI", "--workers", 1)[0] == 0
