"""Replays what was recorded from the original. Skipped without the conformance data."""

import json

import pytest

from gym_microrts import load_map
from gym_microrts._game.catalogue import catalogue
from scenarios import make_vec


@pytest.mark.parametrize(
    ("folder", "files"), [("traces", 187), ("episodes", 12), ("bot-games", 67), ("utts", 1)]
)
def test_every_file_replays_with_no_difference(cli, corpus, folder, files):
    results = json.loads(cli("check", corpus / "microrts" / folder, "--json")[1])
    assert [row["message"] for row in results if not row["ok"]] == []
    assert len(results) >= files
    assert not any("not compared" in row["message"] for row in results)


def test_every_original_map_loads_plays_and_survives_our_format(corpus):
    paths = list((corpus / "microrts" / "maps").rglob("*.xml"))
    assert len(paths) >= 140
    for path in paths:
        assert load_map(str(load_map(path))) == load_map(path)
        envs = make_vec(map=path, opponent="workerRushAI")
        assert envs.step(envs.sample_actions())[-1]["elapsed_ticks"][0] == 1


def test_bundled_layouts_equal_the_originals_with_unit_order_and_ids(corpus):
    originals = {path.stem: path for path in (corpus / "microrts" / "maps").rglob("*.xml")}
    names = [row["map"] for row in catalogue()] + ["basesWorkers16x16A", "basesWorkers32x32A"]
    shared = [name for name in names if name in originals]
    assert len(shared) >= 10
    for name in shared:
        assert load_map(name) == load_map(originals[name])
