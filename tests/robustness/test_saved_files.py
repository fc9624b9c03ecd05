"""Games and recipes as people's editors save them. tests/microrts/test_maps.py has the maps."""

import re

import gymnasium as gym
import pytest
import yaml

from gridarena import Error
from gridarena_agents._config.recipes import load_recipe
from gym_microrts import load_map

GAME = """\
Environment:
  Player: {AvatarObject: hero}
  Variables: [Name: coins]
  Termination:
    Win: [eq: [coins, 2]]
  Levels:
    - |
      A . c
      . c .
Objects:
  - {Name: hero, MapCharacter: A}
  - {Name: coin, MapCharacter: c}
Actions:
  - Name: walk
    Behaviours:
      - Src: {Object: hero, Commands: [mov: _dest]}
        Dst: {Object: _empty}
      - Src: {Object: hero, Commands: [incr: coins, reward: 1]}
        Dst: {Object: coin, Commands: [remove: true]}
"""
RECIPE = 'map = ["pillars8x8", "basesWorkers8x8"]\nsteps = 1_000\n'
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le"]
LEVEL = "      A . c\n      . c .\n"
REWRITES = {
    "trailing spaces": lambda text: text.replace("\n", "  \t\n"),
    "blank lines round a level": lambda text: text.replace(LEVEL, f"\n\n{LEVEL}\n   \n\n"),
    "comments": lambda text: "# é\n" + text.replace("\nObjects:", "\n# ü\nObjects: # 猫"),
    "document markers": lambda text: f"%YAML 1.1\n---\n{text}...\n",
    "no last newline": str.rstrip,
    "sorted keys": lambda text: yaml.safe_dump(yaml.safe_load(text)),
    "quotes": lambda text: yaml.safe_dump(yaml.safe_load(text), default_style='"'),
    "one line": lambda text: yaml.safe_dump(yaml.safe_load(text), default_flow_style=True),
    "another script's map character": lambda text: re.sub(r"\bc\b", "猫", text),
    "the map character y": lambda text: re.sub(r"\bc\b", "y", text),
}


def played(game):
    envs = gym.make_vec("griddly_lite:GridGame-v0", 4, game=game)
    envs.reset(seed=0)
    steps = [envs.step(envs.sample_actions())[:4] for _ in range(60)]
    assert any(terminated.any() for _, _, terminated, _ in steps)
    # The channels are in the order of the objects' names, so only their sum is compared.
    return [[seen.sum(1).tolist(), *(one.tolist() for one in rest)] for seen, *rest in steps]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_game_or_a_recipe_is_the_same_in_any_encoding(tmp_path, encoding, newline):
    game, recipe, clean = (tmp_path / name for name in ("mon jeu é.yaml", "猫.toml", "a.toml"))
    game.write_text("# µ\n" + GAME, encoding, newline=newline)
    recipe.write_text("\n# µ\n" + RECIPE.replace("\n", "  \n\n"), encoding, newline=newline)
    clean.write_text(RECIPE.replace('"', "'"))
    assert played(game) == played(GAME)
    assert load_recipe(str(recipe)) == load_recipe(str(clean))


@pytest.mark.parametrize("rewrite", REWRITES)
def test_a_game_is_the_same_however_its_yaml_is_written(rewrite, tmp_path):
    text = REWRITES[rewrite](GAME)
    assert text != GAME
    (tmp_path / "a.yaml").write_text(text, "utf-8")
    assert played(tmp_path / "a.yaml") == played(GAME)


@pytest.mark.parametrize("name", ["on", "no", "y", "off", "N", "монета", "硬貨", "pièce d'or"])
@pytest.mark.parametrize("original", ["hero", "coin", "coins", "walk"])
def test_any_word_can_name_an_object_a_variable_or_an_action(original, name):
    assert played(re.sub(rf"\b{original}\b", name, GAME)) == played(GAME)


@pytest.mark.parametrize("name", ["null", "~"])
def test_a_name_that_yaml_takes_for_nothing_is_pointed_out(name):
    with pytest.raises(Error, match="quotes"):
        played(re.sub(r"\bcoin\b", name, GAME))
    assert played(re.sub(r"\bcoin\b", f'"{name}"', GAME)) == played(GAME)


def test_a_file_in_a_legacy_encoding_is_refused_with_its_line(tmp_path):
    (tmp_path / "a.yaml").write_text("\n# é\n" + GAME, "cp1252")
    with pytest.raises(Error, match=r"a\.yaml:2: this is not UTF-8"):
        played(tmp_path / "a.yaml")


def test_an_xml_map_is_the_same_with_other_quotes_and_attribute_orders():
    text = """<rts.PhysicalGameState width="2" height="1"><terrain>01</terrain>
        <players><rts.Player ID="0" resources="5"/><rts.Player ID="1" resources="6"/></players>
        <units><rts.units.Unit type="Worker" ID="3" player="0" x="0" y="0" resources="0"
        hitpoints="1"/></units></rts.PhysicalGameState>"""
    swapped = re.sub(r'(\w+)="(\w+)" (\w+)="(\w+)"', r"\3 = '\4'\n\1='\2'", text)
    assert swapped != text
    assert load_map(swapped) == load_map(text)
