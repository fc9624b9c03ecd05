import copy
import pickle
import warnings

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

from gridarena import Error
from scenarios import drawn, make_vec, position, trajectory

VARIED = {
    "map": ["basesWorkers4x4", "random8x8"],
    "opponent": ["randomBiasedAI", "POWorkerRush", "self"],
    "seat": "random",
    "unit_types": 3,
    "conflict_strategy": 2,
    "max_steps": 150,
}
FAST = {"observation": "units", "wait_ticks": 10, "skip_ticks": True, "strict_masks": True}


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"observation": "rich", "partial_obs": True, "opponent": "randomBiasedAI"},
        {"observation": "table", "map": "random8x8"},
        {**FAST, "seat": "random"},
    ],
)
def test_gymnasiums_checker_passes_without_a_warning(options):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gym.make("MicroRTS-v0", **options).unwrapped)


def test_the_defaults_are_gym_microrts_encodings():
    env = gym.make("MicroRTS-v0")
    observation, info = env.reset()
    assert env.observation_space == gym.spaces.Box(0, 1, (16, 16, 29), np.uint8)
    assert env.action_space == gym.spaces.MultiDiscrete([6, 4, 4, 4, 4, 7, 49] * 256)
    assert (info["action_mask"].shape, info["action_mask"].dtype) == ((256, 78), np.int8)
    assert observation[1, 1].nonzero()[0].tolist() == [1, 5, 11, 17, 21, 27]


@pytest.mark.parametrize("extra", [{}, {**FAST, "partial_obs": True}])
def test_results_are_the_same_at_any_thread_count_and_batch_size(extra):
    expected = trajectory(make_vec(40, threads=1, **VARIED, **extra), 200)
    for slots, threads, copying in [(40, 2, False), (40, 7, True), (4, 3, True), (1, 1, True)]:
        envs = make_vec(slots, threads=threads, copy=copying, **VARIED, **extra)
        np.testing.assert_array_equal(trajectory(envs, 200), expected[:slots])


def test_game_g_is_seeded_with_seed_plus_g():
    options = {**VARIED, "opponent": "randomAI"}
    alone = trajectory(make_vec(1, seed=12, **options), 200)[0]
    np.testing.assert_array_equal(trajectory(make_vec(3, seed=10, **options), 200)[2], alone)
    np.testing.assert_array_equal(trajectory(make_vec(2, seed=[5, 12], **options), 200)[1], alone)


def test_no_seed_means_fresh_randomness():
    first, second = (trajectory(make_vec(4, seed=None, **VARIED), 20) for _ in range(2))
    assert not np.array_equal(first, second)


@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_each_autoreset_mode_equals_gymnasiums_own_vector_env(mode):
    options = {"map": "basesWorkers4x4", "opponent": "randomBiasedAI", "max_steps": 70}
    ours = gym.make_vec("MicroRTS-v0", 5, autoreset_mode=mode, **options)
    stock = gym.make_vec("MicroRTS-v0", 5, "sync", {"autoreset_mode": mode}, **options)
    assert (ours.observation_space, ours.action_space) == (
        stock.observation_space,
        stock.action_space,
    )
    assert data_equivalence(ours.reset(seed=3), stock.reset(seed=3), exact=True)
    for _ in range(300):
        actions = ours.sample_actions()
        outcome = ours.step(actions)
        assert data_equivalence(outcome, stock.step(actions), exact=True)
        ended = outcome[2] | outcome[3]
        if mode is AutoresetMode.DISABLED and ended.any():
            with pytest.raises(Error, match="reset_mask"):
                ours.step(actions)
            restarted = [envs.reset(options={"reset_mask": ended})[0] for envs in (ours, stock)]
            np.testing.assert_array_equal(*restarted)


def test_episode_statistics_survive_a_partial_reset():
    envs = gym.wrappers.vector.RecordEpisodeStatistics(make_vec(2, autoreset_mode="Disabled"))
    envs.reset()
    envs.step(envs.unwrapped.sample_actions())
    envs.reset(options={"reset_mask": np.array([True, False])})
    assert envs.episode_lengths.tolist() == [0, 1]


def test_arrays_belong_to_the_caller_unless_copying_is_off():
    for copying in (True, False):
        envs = make_vec(2, copy=copying)
        first, second = (envs.step(envs.sample_actions()) for _ in range(2))
        pairs = [
            *zip(first[:4], second[:4], strict=True),
            *((first[4][k], second[4][k]) for k in first[4]),
        ]
        assert {np.shares_memory(*pair) for pair in pairs} == {not copying}
        assert {old.flags.writeable for old, _ in pairs} == {copying}


def test_a_view_outlives_its_environment():
    envs = make_vec(copy=False)
    view = envs.reset()[0]
    expected = view.copy()
    envs.close()
    del envs
    make_vec(4, map="basesWorkers8x8")
    np.testing.assert_array_equal(view, expected)


@pytest.mark.parametrize("dtype", [np.uint8, np.int8, np.int32, np.int64, ">u2", list])
def test_actions_may_be_flat_or_by_cell_and_of_any_integer_type(dtype):
    plain, other = make_vec(2), make_vec(2)
    for _ in range(30):
        actions = plain.sample_actions()
        by_cell = actions.reshape(2, 256, 7)
        converted = by_cell.tolist() if dtype is list else np.asfortranarray(by_cell.astype(dtype))
        np.testing.assert_array_equal(plain.step(actions)[0], other.step(converted)[0])


def test_the_action_space_samples_from_an_array_mask():
    env = gym.make("MicroRTS-v0", map=drawn("W.b"))
    mask = env.reset()[1]["action_mask"]
    samples = np.array([env.action_space.sample(mask) for _ in range(80)])
    assert {tuple(row) for row in samples[:, :7].tolist()} == {
        (k, 1, 0, 0, 1, 2, 0) for k in (0, 1, 4)
    }
    assert not samples[:, 7:].any()


@pytest.mark.parametrize("extra", [{}, {**FAST, "partial_obs": True}])
def test_snapshots_copies_and_pickles_continue_exactly(extra):
    envs = make_vec(8, **VARIED, **extra)
    envs.reward_weight = [1, 2, 3, 4, 5, 6]
    for _ in range(3):
        trajectory(envs, 55)
        state = envs.get_state()
        twins = [copy.deepcopy(envs), pickle.loads(pickle.dumps(envs)), envs]
        expected = trajectory(envs, 120)
        envs.set_state(state)
        for twin in twins:
            np.testing.assert_array_equal(trajectory(twin, 120), expected)


def test_a_snapshot_of_an_ended_episode_is_still_ended():
    env = gym.make("MicroRTS-v0", max_steps=1).unwrapped
    env.reset()
    env.step(env.sample_actions())
    with pytest.raises(Error, match="has ended"):
        copy.deepcopy(env).step(env.sample_actions())


def test_a_stored_snapshot_of_version_1_opens(samples):
    envs = make_vec(3, map="basesWorkers8x8", opponent=["lightRushAI", "self"], wait_ticks=4)
    envs.set_state((samples / "microrts-v1.state").read_bytes())
    for _ in range(100):
        envs.step(envs.sample_actions())
    shown = "".join(str(position(envs, game)) for game in range(2))
    assert shown == (samples / "microrts-v1.state.txt").read_text()


def test_closing_touches_one_environment_and_a_reset_reopens_it():
    closed, other = make_vec(64, threads=2), make_vec(2)
    expected = trajectory(closed, 10)
    closed.close()
    closed.close()
    with pytest.raises(Error, match=r"call reset\(\)"):
        closed.sample_actions()
    np.testing.assert_array_equal(trajectory(other, 10), expected[:2])
    closed.reset(seed=0)
    np.testing.assert_array_equal(trajectory(closed, 10), expected)


def test_every_game_is_rendered():
    options = {"map": [drawn("W#b"), drawn("$K\nhR")], "seed": 1}
    texts = make_vec(6, render_mode="ansi", **options).render()
    assert set(texts) == {"tick 0, stock 5 5\nW # b\n", "tick 0, stock 5 5\n$ K\nh R\n"}
    frames = make_vec(6, render_mode="rgb_array", **options).render()
    assert {(frame.shape, frame.dtype.name) for frame in frames} == {((640, 640, 3), "uint8")}
    assert len({(text, frame.tobytes()) for text, frame in zip(texts, frames, strict=True)}) == 2
    assert len({frame.tobytes() for frame in frames}) == 2
