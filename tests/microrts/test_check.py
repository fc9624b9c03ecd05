"""`gridarena check` on recordings written here by hand, which must pass, and fail once altered."""

import gzip
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from gridarena._viewer.playback import open_replay
from gym_microrts._game.unit_types import STANDARD
from scenarios import make_vec


def map_xml(*units):
    tags = "\n".join(
        f'<u type="{kind}" ID="{10 + owner}" player="{owner}" x="{x}" y="0" '
        f'resources="0" hitpoints="{hp}"/>'
        for kind, owner, x, hp in units
    )
    players = '<players><p ID="0" resources="0"/><p ID="1" resources="0"/></players>'
    head = '<rts.PhysicalGameState width="3" height="1"><terrain>000</terrain>'
    return f"{head}{players}<units>{tags}</units></rts.PhysicalGameState>"


START = map_xml(("Light", 0, 0, 4), ("Worker", 1, 2, 1))


def table_xml():
    def attribute(name, value):
        first, *others = name.split("_")
        text = str(value).lower() if isinstance(value, bool) else value
        return f'{first}{"".join(map(str.title, others))}="{text}"'

    rows = [
        f'<t ID="{index}" {" ".join(attribute(*pair) for pair in vars(row).items())}/>'
        for index, row in enumerate(STANDARD.types)
    ]
    return f"<rts.units.UnitTypeTable>{''.join(rows)}</rts.units.UnitTypeTable>"


def write_trace(path, arrival=8, action='type="1" parameter="1"'):
    order = f'<action unitID="10"><UnitAction {action}/></action>'
    entries = [(0, START, order), (arrival, map_xml(("Light", 0, 1, 4), ("Worker", 1, 2, 1)), "")]
    body = "\n".join(
        f'<rts.TraceEntry time = "{time}">{state}<actions>{orders}</actions></rts.TraceEntry>'
        for time, state, orders in entries
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("trace", f"<rts.Trace>{table_xml()}<entries>{body}</entries></rts.Trace>")
    return path


def write_bot_game(path, **changes):
    game = {
        "map_xml": START,
        "bots": ["lightRushAI", "passiveAI"],
        "max_steps": 100,
        "winner": 0,
        "ticks": 13,
        "actions": [
            [0, [[0, 0, 1, 1, 0]], [[2, 0, 0, 10, 0]]],
            [8, [[1, 0, 5, 2, 0]], []],
            [10, [], [[2, 0, 0, 10, 0]]],
        ],
        "final": {"stock": [0, 0], "units": [["Light", 0, 1, 0, 4, 0]]},
    }
    path.write_bytes(gzip.compress(json.dumps(game | changes).encode()))
    return path


@pytest.fixture
def episodes():
    envs = make_vec(2, map=START, opponent="self", max_steps=20, autoreset_mode="SameStep")
    data = {
        "obs": [envs.reset(seed=0)[0]],
        "masks": [],
        "actions": [],
        "raw_rewards": [],
        "dones": [],
    }
    for _ in range(60):
        data["masks"].append(envs.action_masks())
        data["actions"].append(envs.sample_actions().reshape(2, 3, 7))
        observations, _, terminated, truncated, info = envs.step(data["actions"][-1])
        data["obs"].append(observations)
        data["raw_rewards"].append(info.get("final_info", info)["raw_rewards"])
        data["dones"].append(terminated | truncated)
    arrays = {
        key: np.array(rows, float if key == "raw_rewards" else np.uint8)
        for key, rows in data.items()
    }
    return arrays | {"map_xml": START, "partial_obs": False, "max_steps": 20}


def test_every_kind_of_file_passes(cli, tmp_path, episodes, samples):
    write_trace(tmp_path / "a.zip")
    write_bot_game(tmp_path / "b.json.gz")
    write_bot_game(tmp_path / "c.json.gz", bots=["coacAI", "randomAI"])
    np.savez(tmp_path / "d.npz", **episodes)
    (tmp_path / "e.xml").write_text(START)
    (tmp_path / "f.xml").write_text(table_xml())
    status, output, _ = cli("check", tmp_path, samples / "unit-table.json", "--json")
    assert (status, [row["ok"] for row in json.loads(output)]) == (0, [True] * 7)


def test_a_trace_opens_as_a_replay_whether_zipped_or_not(tmp_path):
    with zipfile.ZipFile(write_trace(tmp_path / "a.zip")) as archive:
        unzipped = Path(archive.extract("trace", tmp_path))
    for path in (tmp_path / "a.zip", unzipped):
        playback = open_replay(path)
        playback.seek(7)
        assert (playback.stop, playback.position().units[0].target) == (8, (1, 0))


def test_a_trace_fails_at_its_first_difference(cli, tmp_path):
    status, _, errors = cli("check", write_trace(tmp_path / "a.zip", arrival=7))
    assert status == 1
    assert "tick 7: unit 0 (type, owner, x, y, hp, load) is ('Light', 0, 0, 0, 4, 0)" in errors


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"bots": ["passiveAI"] * 2}, "tick 0: order 0 of passiveAI (player 0)"),
        ({"winner": 1}, "the winner is 0 in the engine and 1"),
        ({"ticks": 14}, "the tick is 13"),
        ({"final": {"stock": [0, 1], "units": []}}, "the stock"),
        ({"final": {"stock": [0, 0], "units": []}}, "unit 0"),
        ({"final": 3}, "not a whole recording"),
        ({"bots": ["x", "y"], "actions": [[0, [[1, 0, 1, 1, 0]], []]]}, "has none there"),
        ({"bots": ["x", "y"], "actions": [[0, [[0, 0, 1, 9, 0]], []]]}, "is not an action"),
    ],
)
def test_a_bot_game_fails_at_its_first_difference(cli, tmp_path, changes, message):
    status, _, errors = cli("check", write_bot_game(tmp_path / "a.json.gz", **changes))
    assert status == 1
    assert message in errors


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("obs", "step 8: the observation of player 1"),
        ("masks", "step 9: the mask of player 1"),
        ("raw_rewards", "step 9: the reward of player 1"),
        ("dones", "step 9: the end flag of player 1"),
    ],
)
def test_episodes_fail_at_their_first_difference(cli, tmp_path, episodes, key, message):
    episodes[key][9:, 1] = 7
    np.savez(tmp_path / "a.npz", **episodes)
    status, _, errors = cli("check", tmp_path / "a.npz")
    assert status == 1
    assert message in errors


def test_pickles_in_a_recording_are_not_loaded(cli, tmp_path, episodes):
    np.savez(tmp_path / "a.npz", **{**episodes, "dones": np.array([{}], object)})
    assert "plain arrays" in cli("check", tmp_path / "a.npz")[2]


@pytest.mark.parametrize("name", ["a.zip", "a.npz", "a.json.gz", "a.json", "a.xml", "a.map"])
@pytest.mark.parametrize("content", [b"", b"\xff\xfe\x00junk", b"{" * 9, b"<a>" * 999])
def test_junk_fails_with_the_files_name(cli, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    status, _, errors = cli("check", tmp_path / name)
    assert status == 1
    assert name in errors
