import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import label

from gridarena import Error
from gym_microrts import generate_map, is_map_name, load_map, map_names, play_match
from gym_microrts._game.catalogue import catalogue
from gym_microrts._game.rules import Rules
from gym_microrts._game.unit_tables import load_unit_table
from gym_microrts._game.unit_types import STANDARD
from scenarios import drawn, make_vec, position

XML = """<rts.PhysicalGameState width="3" height="2">
  <terrain>010000</terrain>
  <players><rts.Player ID="0" resources="5"/><rts.Player ID="1" resources="8"/></players>
  <units>
    <rts.units.Unit type="Base" ID="9" player="1" x="2" y="1" resources="0" hitpoints="7" >
    </rts.units.Unit>
    <rts.units.Unit type="Worker" ID="4" player="0" x="0" y="0" resources="1" hitpoints="1"/>
  </units>
</rts.PhysicalGameState>"""
SAME_AS_TEXT = "W#.\n..b", "stock 5 8", "unit 2,1 id=9 hp=7", "unit 0,0 id=4 load=1"


def test_xml_and_text_describe_the_same_map():
    assert load_map(XML) == drawn(*SAME_AS_TEXT)


def test_a_stored_map_of_version_1_opens(samples):
    layout = load_map(samples / "v1.map")
    assert (layout.width, layout.height, layout.stock, layout.walls) == (4, 2, (5, 8), {(1, 1)})
    assert [(u.id, u.type, u.owner, u.x, u.y, u.hp, u.load) for u in layout.units] == [
        (7, "Base", 1, 3, 1, 6, 0),
        (8, "Siege Tower", 0, 2, 0, 9, 0),
        (9, "Resource", -1, 0, 0, 1, 12),
        (10, "Worker", 0, 1, 0, 1, 0),
    ]
    assert load_map(str(layout)) == layout


@pytest.mark.parametrize(
    ("terrain", "plain"), [("ABA4", "010000"), ("AB2A2", "011001"), ("01000011", "010000")]
)
def test_terrain_may_be_run_length_coded_or_too_long(terrain, plain):
    xml = XML.replace('x="2" y="1"', 'x="0" y="1"')
    assert load_map(xml.replace("010000", terrain)) == load_map(xml.replace("010000", plain))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_maps_load_however_an_editor_saved_them(tmp_path, encoding, newline):
    declared = f'\n<?xml version="1.0" encoding="{encoding}"?>\n<!-- carte n° 1 -->\n{XML}'
    spaced = "\n// µ\n" + str(load_map(XML)).replace("\n", "  \n\n")
    for text in (declared, spaced):
        path = tmp_path / "ma carte é.txt"
        path.write_text(text, encoding, newline=newline)
        assert load_map(path) == load_map(XML)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            '"Worker"',
            '"Wroker"',
            r":7: unit 4 at \(0, 0\): unknown unit type 'Wroker'. Did you mean 'Worker'",
        ),
        ('ID="4"', 'ID="9"', ":7: Worker 9 at .* has the same ID as Base 9"),
        ('x="0" y="0"', 'x="2" y="1"', ":7: Worker 4 at .* is on the same cell as Base 9"),
        ('x="0" y="0"', 'x="3" y="0"', ":7: Worker 4 at .* is off the 3×2 map"),
        ('x="0" y="0"', 'x="1" y="0"', ":7: Worker 4 at .* stands on a wall"),
        ('player="0"', 'player="2"', ":7: Worker 4 at .*: the player"),
        ('hitpoints="7"', 'hitpoints="0"', ":5: Base 9 at .*: the hit points"),
        ('hitpoints="7"', "", ":5: .* has no hitpoints"),
        ('x="2"', 'x="two"', ":5: x of .* not 'two'"),
        ("010000", "0100", ":2: the terrain has 4 cells"),
        ("010000", "01x000", r":2: the terrain has 'x' at \(2, 0\)"),
        ("010000", "A2C4", ":2: the terrain has 'C'"),
        ('ID="0"', 'ID="1"', ":3: .* player 0 and then player 1"),
        ('width="3"', 'width="99999"', ":1: width .* to 512"),
        ("</units>", "", ":9: this is not valid XML"),
        ("<rts.Ph", '<!DOCTYPE a [<!ENTITY b "c">]><rts.Ph', ":1: remove this XML entity"),
    ],
)
def test_a_broken_xml_map_names_file_line_unit_and_problem(tmp_path, old, new, message):
    (tmp_path / "mine.xml").write_text(XML.replace(old, new))
    with pytest.raises(Error, match="mine.xml" + message):
        make_vec(map=tmp_path / "mine.xml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("W.b", ":1: a map begins with"),
        ("microrts-map 2\nW.b", ":1: .* Upgrade"),
        ("microrts-map 1", ": the map has no rows"),
        ("microrts-map 1\nW.b\n..", ":3: this row has 2 cells"),
        ("microrts-map 1\nW?b", r":2: unknown symbol '\?' at \(1, 0\)"),
        ("microrts-map 1\nstok 5\nW.b", ":2: unknown keyword 'stok'. Did you mean 'stock'"),
        ("microrts-map 1\nstock -1\nW.b", ":2: stock must be"),
        ("microrts-map 1\nW.b\nunit 1,0", r":3: no unit is drawn at \(1, 0\)"),
        ("microrts-map 1\nW.b\nunit 0,0 hp=x", r":3: Worker at \(0, 0\): hp must be"),
        ("microrts-map 1\nW.b\nunit 0,0 lode=1", ":3: .* Did you mean 'load'"),
        ("microrts-map 1\nW.b\nunit 0,0\nunit 2,0 id=0", ":4: Base 0 .* same ID as Worker 0"),
    ],
)
def test_a_broken_text_map_names_file_line_unit_and_problem(tmp_path, text, message):
    (tmp_path / "mine.map").write_text(text)
    with pytest.raises(Error, match="mine.map" + message):
        load_map(tmp_path / "mine.map")


@pytest.mark.parametrize("name", [row["map"] for row in catalogue()])
def test_a_bundled_map_starts_as_drawn_and_survives_being_written(name):
    layout = load_map(name)
    start = position(make_vec(map=name))
    assert [unit[:7] for unit in start.units] == [
        (u.id, u.type, u.owner, u.x, u.y, u.hp, u.load) for u in layout.units
    ]
    assert (start.walls, start.stock) == (layout.walls, layout.stock)
    assert load_map(str(layout)) == layout


def is_symmetric(layout, flips_x, flips_y):
    def image(x, y):
        return layout.width - 1 - x if flips_x else x, layout.height - 1 - y if flips_y else y

    units = {(u.type, u.owner, (u.x, u.y), u.load) for u in layout.units}
    images = {
        (kind, owner if owner < 0 else 1 - owner, image(*cell), load)
        for kind, owner, cell, load in units
    }
    return units == images and layout.walls == {image(*wall) for wall in layout.walls}


def open_cells(layout, blocking_types):
    is_open = np.pad(np.ones((layout.width, layout.height), bool), 1)
    for x, y in [*layout.walls, *((u.x, u.y) for u in layout.units if u.type in blocking_types)]:
        is_open[x + 1, y + 1] = False
    return is_open


@given(st.integers(6, 40), st.integers(6, 40), st.integers(0, 2**64), st.booleans())
def test_a_generated_map_is_fair_and_connected(width, height, seed, varied):
    layout = generate_map(width, height, seed=seed, varied=varied)
    symmetries = [(True, True), (True, False), (False, True)] if varied else [(True, True)]
    assert any(is_symmetric(layout, *flips) for flips in symmetries)
    types = {unit.type for unit in layout.units}
    assert types >= {"Resource", "Base"}
    assert varied or types == {"Resource", "Base", "Worker"}

    is_open = open_cells(layout, ("Resource", "Base", "Barracks"))
    assert label(open_cells(layout, ()) if varied else is_open)[1] == 1
    middle = {(width - 1) // 2, width // 2}, {(height - 1) // 2, height // 2}
    for u in layout.units:
        if varied and u.type == "Resource" and (u.x in middle[0] or u.y in middle[1]):
            continue  # it may be part of a barrier
        assert is_open[[u.x, u.x + 2, u.x + 1, u.x + 1], [u.y + 1, u.y + 1, u.y, u.y + 2]].any()


def test_varied_maps_differ_in_their_start_and_stay_within_the_engines_capacity():
    layouts = [generate_map(24, 24, seed=seed, varied=True) for seed in range(300)]
    assert {unit.type for layout in layouts for unit in layout.units} == set(STANDARD.names)
    assert {sum(u.type == "Base" for u in layout.units) for layout in layouts} == {2, 4, 6, 8}
    assert len({layout.stock for layout in layouts}) > 10
    regions = [label(open_cells(one, ("Resource", "Base", "Barracks")))[1] for one in layouts]
    assert 10 < sum(count > 1 for count in regions) < 45
    assert any(all(u.type != "Worker" for u in layout.units) for layout in layouts)
    for flips in [(True, True), (True, False), (False, True)]:
        assert any(is_symmetric(layout, *flips) for layout in layouts)
    capacity = Rules.from_options("varied24x24", None, False, 1, None).max_units
    assert max(Rules(STANDARD, (layout,)).max_units for layout in layouts) <= capacity
    assert str(position(make_vec(map="varied24x24", seed=7))) == str(
        position(make_vec(map=layouts[7]))
    )


def test_the_generator_gives_a_new_map_each_episode_beginning_with_the_seeds():
    envs = make_vec(map="random12x10", seed=5)
    assert str(position(envs)) == str(position(make_vec(map=generate_map(12, 10, seed=5))))
    assert len({envs.reset()[0].tobytes() for _ in range(20)}) == 20


def test_a_table_file_is_read_as_written_with_the_originals_defaults(samples):
    table = load_unit_table(samples / "unit-table.json")
    worker, tower = table.types[3], table.types[7]
    assert (worker.harvest_time, worker.produce_time, table.conflict_strategy) == (6, 12, 3)
    assert (tower.cost, tower.move_time, tower.harvest_amount, tower.can_move) == (1, 10, 10, False)
    envs = make_vec(map=samples / "v1.map", unit_types=samples / "unit-table.json")
    assert envs.action_masks().shape == (1, 8, 22 + 8 + 81)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"hp": 0}, r"unitTypes\[3\] \(Worker\): hp must be"),
        ({"movetime": 3}, "Did you mean 'moveTime'"),
        ({"produces": ["Bass"]}, "Did you mean 'Base'"),
        ({"canMove": "yes"}, "True or False"),
        ({"minDamage": 5}, "above maxDamage"),
        ({"ID": 0}, "Resource has the ID 0 too"),
        ({"name": "Base"}, "produces: unknown unit type 'Worker'"),
    ],
)
def test_a_broken_table_names_the_type_and_the_problem(samples, tmp_path, change, message):
    table = json.loads((samples / "unit-table.json").read_text())
    table["unitTypes"][3].update(change)
    (tmp_path / "table.json").write_text(json.dumps(table))
    with pytest.raises(Error, match=message):
        load_unit_table(tmp_path / "table.json")


def test_a_rush_bot_and_unit_actions_say_which_types_they_need(samples, tmp_path):
    path = tmp_path / "table.json"
    path.write_text((samples / "unit-table.json").read_text().replace("Light", "Scout"))
    with pytest.raises(Error, match="lightRushAI needs a unit type named 'Light'"):
        play_match("lightRushAI", "passiveAI", unit_types=path)
    with pytest.raises(Error, match='use actions="grid"'):
        make_vec(unit_types=path, actions="units")


def test_a_unit_table_survives_as_text_and_may_list_its_types_in_any_order(samples):
    table = load_unit_table(samples / "unit-table.json", conflict_strategy=3)
    document = json.loads(str(table))
    document["unitTypes"].sort(key=lambda row: row["name"])
    for text in (str(table), "\ufeff" + json.dumps(document, indent=2), table):
        assert make_vec(unit_types=text).game_states[0].unit_table == table


def test_a_built_in_name_wins_over_a_file_and_a_path_means_the_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("basesWorkers8x8", "random9x9", "mine"):
        Path(name).write_text("microrts-map 1\nW.w\n")
        assert load_map(f"./{name}").width == 3
        assert load_map(load_map(Path(name)).name).width == 3
    widths = [make_vec(map=name).game_states[0].width for name in ("basesWorkers8x8", "random9x9")]
    assert (widths, load_map("mine").width) == ([8, 9], 3)
    with pytest.raises(Error, match="generate_map"):
        load_map("random9x9")
    assert "basesWorkers8x8" in map_names()
    assert not is_map_name("mine")
