"""Against Griddly: its recordings, its statistics, and the live wheel."""

import hashlib
import json

import numpy as np
import pytest
from differential import compare, our_frames
from random_games import random_case
from tiny_games import make_vec

from griddly_lite._kernel.codes import FIRST_TYPE
from griddly_lite._language.catalogue import bundled

SEEDS = range(100, 130)


def test_every_recording_replays(corpus, cli):
    status, output, errors = cli("check", corpus / "gdy" / "recordings")
    assert (status, errors.count("FAIL")) == (0, 0), errors
    assert output.endswith("236 of 236 files are good.\n")


@pytest.mark.parametrize("array", ["obs", "global_obs", "rewards", "dones", "valid", "results"])
def test_a_recording_that_differs_fails(corpus, cli, tmp_path, array):
    recording = dict(np.load(corpus / "gdy" / "recordings" / "sokoban.L0.win.npz"))
    recording[array].flat[-1] = not recording[array].flat[-1]
    np.savez(tmp_path / "altered.npz", **recording)
    status, _, errors = cli("check", tmp_path / "altered.npz")
    assert (status, "in the recording" in errors) == (1, True)


def test_a_damaged_recording_is_refused(cli, tmp_path):
    np.savez(tmp_path / "part.npz", yaml=bundled()["crates"].read_text())
    assert "not a whole recording" in cli("check", tmp_path / "part.npz")[2]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::griddly_lite.GameFileWarning")
def test_random_play_has_griddlys_statistics(corpus):
    statistics = json.loads((corpus / "gdy" / "recordings" / "statistics.json").read_text())
    games, random = statistics["episodes"], np.random.default_rng(0)
    for name, theirs in statistics["games"].items():
        players, path = theirs["players"], next((corpus / "gdy" / "games").rglob(f"{name}.yaml"))
        envs = make_vec(games * players, game=path, copy=False)
        sizes = envs.reset(seed=0)[1]["joint_action_mask"].shape[1:]
        engine = envs._batch._engine
        types = list(engine.plan.game.rules.types)
        playing, lengths = np.ones(games, bool), np.zeros(games)
        returns, counts = np.zeros((games, players)), np.zeros((games, len(types)))
        for step in range(1, statistics["step_cap"] + 1):
            actions = random.integers(sizes, size=(envs.num_envs, len(sizes)))
            _, rewards, ended, *_ = envs.step(actions)
            returns += rewards.reshape(games, players) * playing[:, np.newaxis]
            lengths += playing
            stops = playing & (ended[::players] | (step == statistics["step_cap"]))
            for game in np.flatnonzero(stops):
                by_owner = np.reshape(list(engine.world(game).counts), (-1, players + 1))
                counts[game] = by_owner[FIRST_TYPE:].sum(axis=1)
            playing &= ~ended[::players]
            if not playing.any():
                break
        samples = {"return": returns, "length": lengths, "terminated": ~playing}
        expected = {key: theirs[key] for key in samples} | theirs["final_counts"]
        for key, ours in (samples | dict(zip(types, counts.T, strict=True))).items():
            error = np.hypot(ours.std(axis=0) / games**0.5, expected[key]["se"])
            difference = abs(ours.mean(axis=0) - expected[key]["mean"])
            assert np.all(difference <= 4 * error + 1e-3), (name, key)


@pytest.mark.slow
def test_random_games_play_as_in_the_live_wheel(peers_python):
    agreed, differences = compare(SEEDS, peers_python.parent.parent)
    assert {seed: one[:2] for seed, one in differences.items() if one[1] != "crashed"} == {}
    assert agreed > 300


@pytest.mark.slow
def test_those_random_games_play_as_they_did_when_last_compared():
    frames = json.dumps([our_frames(random_case(seed)) for seed in SEEDS], sort_keys=True)
    assert hashlib.sha256(frames.encode()).hexdigest()[:16] == "d6cdeb8af734c232"
