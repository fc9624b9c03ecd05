"""A stored snapshot outlives changes to the code and to the bundled games and maps."""

import json

import gymnasium as gym
import pytest

from gridarena import Error
from gridarena._core.snapshot import SnapshotFormat
from griddly_lite._language.catalogue import bundled, find_game
from gym_microrts._game.catalogue import _bundled_paths

STORED = {
    "microrts-task-v1": {"id": "MicroRTS-Mining4x4-v0"},
    "microrts-marshal-v1": {
        "id": "MicroRTS-v0",
        "map": "basesWorkers8x8",
        "opponent": "marshal",
        "partial_obs": True,
    },
}


def stored_options(envs):
    envs.reset(seed=0)
    return json.JSONDecoder().raw_decode(envs.get_state()[28:].decode("latin-1"))[0]


def fingerprints():
    """What snapshots of each bundled game and map are matched by."""
    options = {
        name: {"id": "GridGame-v0", "game": name, "level": range(5)} for name in bundled()
    } | {name: {"id": "MicroRTS-v0", "map": name} for name in _bundled_paths()}
    stored = {
        name: stored_options(gym.make_vec(num_envs=2, **one)) for name, one in options.items()
    }
    return {name: one.get("map") or one["game"] + one["level"] for name, one in stored.items()}


@pytest.mark.parametrize("name", STORED)
def test_a_snapshot_of_version_1_opens_whole(name, samples):
    envs = gym.make_vec(render_mode="ansi", **STORED[name])
    state = (samples / f"{name}.state").read_bytes()
    envs.set_state(state)
    assert envs.render()[0] == (samples / f"{name}.state.txt").read_text()
    twin = gym.make_vec(render_mode="ansi", **STORED[name])
    twin.set_state(envs.get_state())
    assert twin.get_state() == envs.get_state()
    assert twin.render() == envs.render()


def test_bundled_games_and_maps_keep_their_rules(samples):
    """Snapshots and runs name them. One that is to play differently needs a new name."""
    released = json.loads((samples / "bundled-v1.json").read_text())
    assert released.items() <= fingerprints().items()


def test_a_snapshot_fits_a_game_with_other_comments_and_looks_but_not_other_rules():
    text = find_game("crates").text
    envs = gym.make_vec("GridGame-v0", game=text)
    envs.reset(seed=0)
    restyled = "# mine\n" + text.replace("art/", "mine/")
    assert "mine/" in restyled
    twin = gym.make_vec("GridGame-v0", game=restyled)
    twin.set_state(envs.get_state())
    assert twin.get_state() == envs.get_state()
    with pytest.raises(Error, match="game differs"):
        gym.make_vec("GridGame-v0", game=text.replace("reward: 1", "reward: 2")).set_state(
            envs.get_state()
        )


@pytest.mark.parametrize("env_id", ["GridGame-v0", "MicroRTS-v0", "MicroRTS-UAS-v0"])
def test_a_newer_layout_asks_for_an_upgrade(env_id):
    with pytest.raises(Error, match=r"version 9\. Upgrade"):
        gym.make_vec(env_id).set_state(SnapshotFormat({"format": 9, "num_envs": 1}).pack(b""))
