"""Runs whose games are in groups, and the network for the survey observation."""

from collections import Counter
from dataclasses import replace

import pytest
import torch

import gridarena_agents as agents
from gridarena import Error
from gridarena_agents._config.settings import config_from, overridden
from gridarena_agents._training.trainer import Trainer
from gym_microrts import load_map

MIX = {
    "tiny": {"map": "basesWorkers4x4", "opponent": ["self", "passiveAI"], "share": 3},
    "second": {"unit_types": 2, "max_steps": 30},
}
TINY = {"steps": 2000, "num_envs": 8, "rollout_steps": 16, "width": 12, "threads": 1, "seed": 1}
TINY |= {"observation": "survey", "opponent": "randomAI", "max_steps": 60, "mix": MIX}


def test_each_group_plays_its_own_games_and_has_its_own_win_rates():
    trainer = Trainer(config_from(TINY | {"teacher": "marshal", "final_material_weight": 0.0}))
    rollout, _ = trainer.games.play(lambda: trainer.network, None)
    first, _ = rollout.inputs.select(torch.arange(8))
    column = trainer.network.spec.feature_names.index
    seen = first.features[first.rows == 0][:, [column("size"), column("heavy_hp")]]
    assert Counter(map(tuple, seen.tolist())) == {(2, 4): 6, (4, 8): 2}
    while not trainer.finished:
        metrics = trainer.train_once()
    rates = {name for name in metrics if name.startswith("win_rate/")}
    assert rates == {"win_rate/tiny/self", "win_rate/tiny/passiveAI", "win_rate/second/randomAI"}


def test_a_run_stores_its_groups_maps_and_is_rated_under_either_table_without_a_note(tmp_path):
    (tmp_path / "mine.map").write_text(str(load_map("basesWorkers4x4")))
    recipe = tmp_path / "recipe.toml"
    recipe.write_text('steps = 1\n[mix.a]\nmap = "mine.map"\n[mix.b]\nunit_types = 2\n')
    settings = {name: value for name, value in TINY.items() if name not in ("mix", "steps")}
    agents.train(recipe, out=tmp_path / "run", eval_games=0, **settings)
    (tmp_path / "mine.map").unlink()
    agents.train(tmp_path / "run", resume=True, steps=300)
    notes = {
        table: agents.evaluate(tmp_path / "run", "passiveAI", games=2, unit_types=table)[0]["notes"]
        for table in (1, 2, 3)
    }
    assert [bool(one) for one in notes.values()] == [False, False, True]


def test_a_run_is_evaluated_on_games_that_it_trained_on(tmp_path):
    recipe = tmp_path / "recipe.toml"
    group = '[mix.{0}]\nunit_types = 2\nmap = "basesWorkers4x4"\nopponent = "{0}"\n'
    recipe.write_text(group.format("randomAI") + group.format("passiveAI"))
    run = agents.train(recipe, out=tmp_path / "run", steps=1, num_envs=2, max_steps=9, eval_games=2)
    [row] = run.evaluation
    assert (row["opponent"], row["rules"], row["notes"]) == ("randomAI", "no fog, unit table 2", [])


def test_a_table_that_no_group_played_is_not_the_runs_own(tmp_path):
    settings = TINY | {"steps": 1, "unit_types": 1, "mix": {"a": {"unit_types": 2}}}
    run = agents.train(out=tmp_path / "run", eval_games=0, **settings)
    [row] = agents.evaluate(run, "passiveAI", games=2)
    assert (row["rules"], row["notes"]) == ("no fog, unit table 2", [])


def test_a_flag_overrides_the_groups_too():
    groups = config_from(overridden(TINY, {"map": ("basesWorkers10x10",)})).groups
    assert {group.map for group in groups.values()} == {("basesWorkers10x10",)}
    assert groups["tiny"].opponent == ("self", "passiveAI")


@pytest.mark.parametrize(
    ("group", "message"),
    [
        (3, "mix.a must be a table"),
        ({"maps": "x"}, "mix.a.*map"),
        ({"clip": 0.1}, "mix.a: clip is the same for all groups"),
        ({"share": 0}, "mix.a: share"),
        ({"seat": 2}, "mix.a: seat"),
        ({"opponent": "past"}, "mix.a: A group needs fixed opponents"),
        ({"map": "basesWorkers8"}, "^mix.a: unknown map 'basesWorkers8'. Did you mean"),
        ({"opponent": ["self", "lightRush"]}, "^mix.a: unknown bot .* mean 'lightRushAI'"),
    ],
)
def test_a_bad_group_is_named(tmp_path, group, message):
    with pytest.raises(Error, match=message):
        agents.train(out=tmp_path / "run", **TINY | {"mix": {"fine": {}, "a": group}})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[mix.a]\nmap = "nowhere"', "^mix.a: unknown map"),
        ('[mix.a]\nmap = "nowhere.map"', "^mix.a: nowhere.map: cannot be read"),
        ('[mix.a]\nopponent = "nobody"', "^mix.a: unknown bot"),
        ('opponent = "nobody"\n[mix.a]', "^unknown bot"),
        ('map = "nowhere"\n[mix.a]\nmap = "basesWorkers4x4"', "^unknown map"),
    ],
)
def test_a_misspelt_name_in_a_recipe_is_placed_before_training(sandbox, text, message):
    (sandbox / "recipe.toml").write_text(text)
    with pytest.raises(Error, match=message):
        agents.train("recipe.toml", steps=1, num_envs=3, eval_games=0)
    assert not (sandbox / "runs").exists()


def test_turning_the_steps_features_turns_the_four_way_networks_choices():
    trainer = Trainer(config_from(TINY))
    network = trainer.network
    inputs = trainer.games.play(lambda: network, None)[0].inputs
    first = network.spec.feature_names.index("up_blocked")
    steps = inputs.features[:, first:].unflatten(1, (4, -1)).roll(1, 1).flatten(1)
    turned = replace(inputs, features=torch.cat([inputs.features[:, :first], steps], 1))
    (logits, values), (turned_logits, turned_values) = network(inputs), network(turned)
    expected = logits.clone()
    for start in (1, *range(7, 31, 4)):
        expected[:, start : start + 4] = logits[:, start : start + 4].roll(1, 1)
    assert not torch.allclose(logits, expected, atol=1e-5)
    torch.testing.assert_close(turned_logits, expected)
    torch.testing.assert_close(turned_values, values)
