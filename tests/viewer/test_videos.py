import sys

import gymnasium as gym
import imageio.v3 as imageio
import numpy as np
import pytest
from gymnasium.wrappers import RecordVideo
from PIL import Image

import griddly_lite  # noqa: F401
import gym_microrts  # noqa: F401
from gridarena._viewer.outputs import write_signed
from gridarena._viewer.playback import open_replay
from gridarena._viewer.video import film_episode
from gym_microrts._drawing import draw


def frames_of(path):
    return np.array(list(imageio.imiter(path)), int)[..., :3]


def test_a_picture_shows_the_chosen_tick(cli, samples, tmp_path):
    path = samples / "microrts-v1.replay"
    assert cli("replay", path, "--out", tmp_path / "a.png", "--stop", 300)[0] == 0
    playback = open_replay(path)
    playback.seek(300)
    expected = draw(playback.position(), playback.caption)
    np.testing.assert_array_equal(Image.open(tmp_path / "a.png"), expected)


@pytest.mark.parametrize(
    ("name", "suffix", "part"),
    [("microrts", "mp4", ["--start", 247]), ("grid", "gif", ["--start", 8, "--view", 1])],
)
def test_a_video_has_the_chosen_length_and_ends_as_the_game_did(
    name, suffix, part, cli, samples, tmp_path
):
    common = ["replay", samples / f"{name}-v1.replay", "--size", 201, *part, "--out"]
    assert cli(*common, tmp_path / f"a.{suffix}", "--speed", 4)[0] == 0
    cli(*common, tmp_path / "a.png")
    frames, last = frames_of(tmp_path / f"a.{suffix}"), np.array(Image.open(tmp_path / "a.png"))
    assert len(frames) == 2.5 * {"mp4": 30, "gif": 20}[suffix]
    assert np.abs(frames[-1] - last).mean() < min(5, np.abs(frames[0] - last).mean())


@pytest.mark.parametrize("suffix", ["mp4", "gif"])
def test_a_failed_export_leaves_the_old_file(suffix, cli, samples, tmp_path, monkeypatch):
    out = tmp_path / f"old.{suffix}"
    write_signed(out, b"precious")
    old, arguments = out.read_bytes(), ["replay", samples / "microrts-v1.replay", "--out", out]
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", sys.executable)  # It rejects ffmpeg's options.
    status, _, errors = cli(*arguments)
    assert (status, "ffmpeg failed" in errors) == (1, True)
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    assert 'pip install ".[video]"' in cli(*arguments)[2]
    assert [(path, path.read_bytes()) for path in tmp_path.iterdir()] == [(out, old)]


@pytest.mark.parametrize("suffix", ["html", "mp4", "gif", "PNG"])
def test_an_export_replaces_only_an_earlier_export(suffix, cli, samples, tmp_path):
    replay, out = tmp_path / f"replay.{suffix}", tmp_path / f"out.{suffix}"
    replay.write_bytes(recorded := (samples / "microrts-v1.replay").read_bytes())
    arguments = ["replay", replay, "--start", 487, "--out"]
    status, _, errors = cli(*arguments, replay)
    assert (status, "Choose another name" in errors, replay.read_bytes()) == (2, True, recorded)
    out.touch()
    assert cli(*arguments, out, "--size", 128)[0] == 0
    first = out.read_bytes()
    assert cli(*arguments, out, "--size", 130)[0] == 0
    assert out.read_bytes() != first


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--out", "a.avi"], ".mp4, .gif or .png"),
        (["--out", "nowhere/a.png"], "no folder nowhere"),
        (["--out", "a.png", "--stop", 9999], "from 37 to 487"),
        (["--out", "a.png", "--view", 2], "global, 0, 1"),
        (["--out", "a.png", "--observer", "Block2D"], "Only grid games"),
        (["--out", "a.png", "--speed", "nan"], "speed must be"),
    ],
)
def test_bad_options_are_named(arguments, expected, cli, samples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, _, errors = cli("replay", samples / "microrts-v1.replay", *arguments)
    assert (status, expected in errors, list(tmp_path.iterdir())) == (2, True, [])


@pytest.mark.parametrize("env_id", ["MicroRTS-v0", "GridGame-v0"])
def test_gymnasiums_record_video_writes_a_playable_file(env_id, tmp_path):
    env = RecordVideo(gym.make(env_id, render_mode="rgb_array"), str(tmp_path / "videos"))
    env.reset(seed=0)
    for _ in range(9):
        env.step(env.unwrapped.sample_actions())
    last = env.render()
    env.close()
    frames = frames_of(next(tmp_path.rglob("*.mp4")))
    assert len(frames) >= 9
    assert np.abs(frames[-1] - last).mean() < 5


@pytest.mark.parametrize(
    ("env_id", "options", "action"),
    [
        ("MicroRTS-v0", {"map": "basesWorkers4x4", "opponent": "workerRushAI"}, [[0] * 112]),
        ("GridGame-v0", {}, [3]),
    ],
)
def test_an_episode_of_a_policy_is_filmed(env_id, options, action, tmp_path):
    asked = []

    def policy(observations, info):
        asked.append(info["action_mask"])
        return np.array(action)

    film_episode(env_id, {**options, "max_steps": 6}, policy, 0, tmp_path / "a.mp4")
    frames = frames_of(tmp_path / "a.mp4")
    assert len(asked) == 6
    assert (frames[0] != frames[-1]).any()
