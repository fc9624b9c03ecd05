"""Past a limit of docs/limits.md comes a refusal that names it."""

import gzip

import gymnasium as gym
import pytest

from gridarena import Error
from gridarena._base import machine
from gridarena._viewer.playback import open_replay
from gridarena_agents._config.grid import GridConfig
from gridarena_agents._config.microrts import MicroRTSConfig
from gridarena_agents._config.recipes import load_recipe
from gridarena_agents._training.trainer import Trainer
from griddly_lite._language.catalogue import find_game
from gym_microrts import load_map
from gym_microrts._game.unit_tables import load_unit_table

LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
MANY_INITIAL_ACTIONS = f"""
Environment: {{Levels: [A]}}
Objects: [{{Name: a, MapCharacter: A, InitialActions: [&b {{Action: go}}{", *b" * 4096}]}}]
Actions: [Name: go]
"""
LARGE_IDS = """
Environment: {Levels: [A]}
Objects: [{Name: a, MapCharacter: A}]
Actions:
""" + "".join(f"- {{Name: go{n}, InputMapping: {{Inputs: {{999999: {{}}}}}}}}\n" for n in range(5))


@pytest.mark.parametrize(
    ("read", "mebibytes"),
    [
        (load_map, 64),
        (load_unit_table, 1),
        (find_game, 16),
        (lambda path: load_recipe(str(path)), 1),
        (open_replay, 256),
    ],
)
def test_a_file_over_its_size_is_not_read(read, mebibytes, tmp_path):
    with (tmp_path / "large.txt").open("wb") as file:
        file.truncate((mebibytes << 20) + 1)
    with pytest.raises(Error, match=f"limit of {mebibytes} MiB"):
        read(tmp_path / "large.txt")


def test_a_replay_may_not_unpack_past_its_size(tmp_path):
    (tmp_path / "a.replay").write_bytes(gzip.compress(b" " * (1 << 20)) * 257)
    with pytest.raises(Error, match="limit of 256 MiB"):
        open_replay(tmp_path / "a.replay")


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (load_map, "<a>" * 10_000, "nested too deeply"),
        (load_map, '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entity"),
        (load_map, "microrts-map 1\n" + "." * 513, "from 1 to 512"),
        (load_map, "microrts-map 1\n" + ".\n" * 513, "from 1 to 512"),
        (find_game, "a: " + "[" * 200 + "]" * 200 + "\n", "100 levels"),
        (find_game, LAUGHS, "500,000 values"),
        (find_game, f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 400}]\n", "500,000 values"),
        (find_game, MANY_INITIAL_ACTIONS, "4,096 InitialActions"),
        (find_game, LARGE_IDS, "ids add up to over 4,000,000"),
    ],
    ids=range(9),
)
def test_depth_expansion_and_size_are_bounded(read, text, message):
    with pytest.raises(Error, match=message):
        read(text)


def test_a_level_is_bounded():
    with pytest.raises(Error, match="1,048,576 cells"):
        gym.make("GridGame-v0", level="A" + "\n".join(["." * 1025] * 1024)[1:])
    with pytest.raises(Error, match="need 5000×5000 cells"):
        gym.make("GridGame-v0", level=["A" + "." * 4999, "A" + "\n." * 4999], observer="None")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: gym.make_vec("MicroRTS-v0", 10_000).reset(), "10,000 slots"),
        (lambda: gym.make_vec("GridGame-v0", 100_000).reset(), "100,000 games"),
        (
            lambda: gym.make_vec("GridGame-v0", 200, observer="Block2D", tile_size=99).reset(),
            "200 pictures",
        ),
        (lambda: Trainer(MicroRTSConfig(steps=1, rollout_steps=10_000)), "rollout of 256 × 10,000"),
        (lambda: Trainer(GridConfig(steps=1, width=8000)), "network of"),
    ],
    ids=["µRTS", "grid", "pictures", "rollout", "network"],
)
def test_what_needs_more_than_the_machines_memory_is_refused(make, message, monkeypatch):
    monkeypatch.setattr(machine, "total_memory", lambda: 200 << 20)
    with pytest.raises(Error, match=f"{message}.* GiB, and this machine has 0.2"):
        make()
