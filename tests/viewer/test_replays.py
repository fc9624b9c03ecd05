import copy
import gzip
import json
import random

import gymnasium as gym
import numpy as np
import pytest

import gridarena
import griddly_lite  # noqa: F401
from gridarena import Error
from gridarena._viewer.playback import open_replay
from gym_microrts import play_match
from gym_microrts._game.release import RELEASE
from scenarios import make_vec, position


def played_back(path):
    playback = open_replay(path)
    playback.seek(playback.stop)
    return playback


def only(folder):
    (path,) = folder.iterdir()
    return path


def document_of(path):
    return json.loads(gzip.decompress(path.read_bytes()))


def written(path, document):
    path.write_bytes(gzip.compress(json.dumps(document).encode()))
    return path


def grid_state(batch, game=0):
    state = batch.position(game)
    state.header.samples = 0
    return state


def random_policy(observations, info):
    masks = info["action_mask"] * np.random.default_rng().random(info["action_mask"].shape)
    parts = np.split(masks, np.cumsum([6, 4, 4, 4, 4, 7]), axis=2)
    return np.stack([part.argmax(axis=2) for part in parts], axis=2)


def test_a_game_of_2000_ticks_is_small_and_ends_in_the_same_state(tmp_path):
    envs = make_vec(2, opponent="self", record=tmp_path)
    seen = [position(envs)]
    for _ in range(2000):
        envs.step(envs.sample_actions())
        seen.append(position(envs))
    path = only(tmp_path)
    assert (path.name, path.stat().st_size < 100_000) == ("game0-episode0-draw.replay", True)
    playback = played_back(path)
    assert playback.position() == seen[2000]
    assert len(seen[2000].units) > 15
    for tick in (1999, 3, 1050, 1049, 0, 1700):
        playback.seek(tick)
        assert playback.position() == seen[tick]


@pytest.mark.parametrize(
    ("env_id", "options"),
    [
        ("MicroRTS-v0", {"map": "random8x8", "opponent": "randomBiasedAI", "seat": "random"}),
        ("MicroRTS-v0", {"map": ["basesWorkers4x4", "pillars8x8"], "opponent": random_policy}),
        (
            "MicroRTS-v0",
            {"map": "basesWorkers4x4", "opponent": "workerRushAI", "unit_types": 3, "threads": 2}
            | {"conflict_strategy": 2, "autoreset_mode": "SameStep"},
        ),
        (
            "MicroRTS-v0",
            {"map": "pillars8x8", "opponent": "POLightRush", "partial_obs": True, "frame_skip": 2}
            | {"observation": "units", "skip_ticks": True, "wait_ticks": 5},
        ),
        ("MicroRTS-UAS-v0", {"map": "basesWorkers8x8", "opponent": "workerRushAI"}),
        ("MicroRTS-Mining4x4-v0", {}),
        ("MicroRTS-LocalMining4x4-v0", {}),
    ],
)
def test_every_episode_of_any_microrts_environment_plays_back(env_id, options, tmp_path):
    envs = gym.make_vec(env_id, 2, max_steps=120, record=tmp_path, **options)
    envs.reset(seed=3)
    for _ in range(301):
        envs.step(envs.sample_actions())
    last = position(envs, 1)
    envs.close()
    # Opening a replay checks that it reaches the end that was recorded.
    ends = [played_back(path).position() for path in tmp_path.glob("game1-*")]
    assert len(ends) >= 3
    assert last in ends


def test_a_game_against_a_competition_bot_plays_back_without_it(installed, monkeypatch, tmp_path):
    installed(RELEASE)
    result = play_match("coacAI", "workerRushAI", "basesWorkers8x8", seed=0, record=tmp_path)
    monkeypatch.setenv("GRIDARENA_CACHE", str(tmp_path / "nothing"))
    playback = played_back(only(tmp_path))
    winner = ("coacAI", "workerRushAI")[result.winner]
    assert playback.caption.outcome(playback.position()) == f"{winner} wins"
    assert playback.time == result.ticks


def corridor(random):
    return "A" + " ." * random.integers(4) + " c o"


@pytest.mark.parametrize(
    "options",
    [
        {"game": "sentries", "level": [0, 1, 2]},
        {
            "game": "crates",
            "level": corridor,
            "max_level_size": (7, 1),
            "autoreset_mode": "SameStep",
        },
        {"game": "skirmish", "actions_per_step": 2, "copy": False},
        {"game": "coin_rush", "observer": "Entity"},
    ],
)
def test_every_episode_of_a_grid_game_plays_back(options, tmp_path):
    envs = gym.make_vec("GridGame-v0", 4, max_steps=60, record=tmp_path, **options)
    envs.reset(seed=1)
    for _ in range(150):
        envs.step(envs.sample_actions())
    last = grid_state(envs._batch, 1)
    envs.close()
    ends = [grid_state(played_back(path).batch) for path in tmp_path.glob("game1-*")]
    assert len(ends) >= 3
    assert last in ends


def test_a_grid_replay_seeks_and_outlives_the_games_file(tmp_path, cli):
    game = tmp_path / "mine.yaml"
    cli("new", game, "--like", "skirmish")
    env = gridarena.parallel_env("GridGame-v0", game=game, record=tmp_path / "replays")
    env.reset(seed=0)
    seen = [grid_state(env.envs._batch)]
    for _ in range(120):
        env.step(env.sample_actions())
        seen.append(grid_state(env.envs._batch))
    env.close()
    game.unlink()
    playback = open_replay(only(tmp_path / "replays"))
    for step in (120, 7, 101, 100, 0):
        playback.seek(step)
        assert grid_state(playback.batch) == seen[step]


@pytest.mark.parametrize(
    ("env_id", "options"),
    [("MicroRTS-v0", {"opponent": "lightRushAI", "unit_types": 3}), ("GridGame-v0", {})],
)
def test_a_replay_can_begin_at_a_snapshot_and_a_copy_writes_nothing(env_id, options, tmp_path):
    env = gym.make(env_id, record=tmp_path, **options).unwrapped
    env.reset(seed=0)
    states = []
    for _ in range(9):
        states.append(env.get_state())
        env.step(env.sample_actions())
    twin = copy.deepcopy(env)
    twin.step(twin.sample_actions())
    twin.close()
    env.set_state(states[3])
    for _ in range(4):
        env.step(env.sample_actions())
    env.close()
    playbacks = {path.name: open_replay(path) for path in tmp_path.iterdir()}
    assert {name: (one.start, one.stop) for name, one in playbacks.items()} == {
        "game0-episode0-unfinished.replay": (0, 9),
        "game0-episode1-unfinished.replay": (3, 7),
    }


def test_recording_changes_no_game_and_replaces_no_file(tmp_path):
    results = {
        play_match("randomBiasedAI", "workerRushAI", "basesWorkers8x8", seed=1, record=one)
        for one in (None, tmp_path, tmp_path)
    }
    assert len(results) == 1
    names = {path.name for path in tmp_path.iterdir()}
    assert names == {"game0-episode0-loss.replay", "game0-episode0-loss-2.replay"}


@pytest.mark.parametrize("record", [True, __file__, "a\0b"])
def test_a_bad_folder_is_refused_before_any_game(record):
    with pytest.raises(ValueError, match=r"record.*folder"):
        gym.make("MicroRTS-v0", record=record)


def test_eval_records_the_games_that_it_counts(cli, samples, tmp_path):
    options = ["--games", 4, "--opponent", "workerRushAI", "--max-steps", 400, "--json"]
    _, output, _ = cli("eval", samples / "run-v1", *options, "--record", tmp_path)
    (score,) = json.loads(output)
    endings = [path.stem.split("-")[-1] for path in tmp_path.iterdir()]
    assert (
        sorted(endings)
        == ["draw"] * score["draws"] + ["loss"] * score["losses"] + ["win"] * score["wins"]
    )
    playback = open_replay(next(tmp_path.glob("workerRushAI-seat1-game1-*")))
    assert playback.caption.names == ("workerRushAI", "run-v1")


def test_the_stored_samples_still_play(samples, cli):
    assert "replay of 450 ticks" in cli("check", samples / "microrts-v1.replay")[1]
    assert (
        str(played_back(samples / "microrts-v1.replay").position())
        == (samples / "microrts-v1.replay.txt").read_text()
    )
    assert (
        played_back(samples / "grid-v1.replay").batch.describe(0)
        == (samples / "grid-v1.replay.txt").read_text()
    )


def test_the_originals_traces_open(corpus):
    paths = sorted((corpus / "microrts" / "traces").rglob("*.zip"))[::60]
    assert all(played_back(path).time > 0 for path in paths)
    assert len(paths) > 3


@pytest.mark.parametrize("name", ["microrts-v1.replay", "grid-v1.replay"])
def test_a_damaged_or_newer_replay_gets_a_clear_message(name, samples, tmp_path, cli):
    whole, document = (samples / name).read_bytes(), document_of(samples / name)
    path = tmp_path / "bad.replay"

    def message():
        status, _, errors = cli("replay", path, "--out", tmp_path / "out.png")
        assert (status, str(path) in errors) == (2, True)
        return errors

    assert "cannot be read" in message()
    for content in (b"", b"hello", gzip.compress(b"\xff"), gzip.compress(b"[1]")):
        path.write_bytes(content)
        assert "not a replay" in message()
    for content in (whole[:-20], whole[:300] + bytes(20) + whole[320:]):
        path.write_bytes(content)
        assert "damaged" in message()
    written(path, document | {"orders": document["orders"][:-9]})
    assert "do not lead to the end" in message()
    for newer in ({"version": 2}, {"engine": "chess"}):
        written(path, document | newer)
        assert "Upgrade gridarena" in message()
    assert not (tmp_path / "out.png").exists()


@pytest.mark.parametrize("name", ["microrts-v1.replay", "grid-v1.replay"])
def test_a_replay_with_any_wrong_field_is_refused_or_plays(name, samples, tmp_path):
    rng, refused = random.Random(0), 0
    wrong = [None, -1, 0, 3, 700, 2**31 - 1, 2**40, 0.5, "x", [], [[1]], {}, True]
    for _ in range(60):
        holder = document = document_of(samples / name)
        key = rng.choice(list(document))
        while isinstance(holder[key], list) and holder[key] and rng.random() < 0.8:
            holder, key = holder[key], rng.randrange(len(holder[key]))
        holder[key] = rng.choice(wrong)
        try:
            played_back(written(tmp_path / "bad.replay", document)).make_scene().shape(200)
        except Error as error:
            assert "bad.replay" in str(error)  # noqa: PT017
            refused += 1
    assert refused > 30
