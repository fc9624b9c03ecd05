"""`GridGame-v0`, with a test for each fault of Griddly's that it must not have."""

import copy
import gc
import json
import pickle
import re
import time

import gymnasium as gym
import numpy as np
import pytest
from tiny_games import RIGHT, game_text, hero_does, make_vec

import gridarena
from gridarena._core.snapshot import _HEAD
from griddly_lite import GameFileError
from griddly_lite._kernel.sharing import PATIENCE, PRESENT
from griddly_lite._runtime.threads import ThreadPool


def trace(envs, steps=40):
    return [envs.step(envs.sample_actions())[:4] for _ in range(steps)]


def started(num_envs=4, seed=0, **options):
    envs = make_vec(
        num_envs, **{"game": "sentries", "level": [0, 1, 4], "max_steps": 15, **options}
    )
    envs.reset(seed=seed)
    return envs


def corridor(random):
    return "A" + " ." * int(random.integers(5)) + " c o"


def test_the_defaults_work_and_the_spaces_are_final_at_construction():
    env = gym.make("GridGame-v0", level=[0, 4])
    space = env.observation_space
    assert all(env.reset(seed=seed)[0] in space for seed in range(6))
    assert (env.observation_space, space.shape, space.dtype) == (space, (5, 8, 7), np.uint8)


def test_a_seed_fixes_the_game_and_no_seed_does_not():
    np.testing.assert_equal(trace(started(seed=3)), trace(started(seed=3)))
    assert started(seed=None).get_state() != started(seed=None).get_state()


def test_a_game_depends_on_its_seed_and_not_on_the_batch_or_the_threads():
    alone, crowd = trace(started(1, seed=12)), trace(started(9, seed=5, threads=3))
    np.testing.assert_equal(alone, [tuple(array[7:8] for array in step) for step in crowd])


def test_threads_agree_with_one_thread_through_thousands_of_hand_overs():
    one, three = (started(96, threads=threads, copy=False) for threads in (1, 3))
    for step in range(3000):
        for envs in (one, three):
            envs.step(envs.sample_actions())
            if step % 500 == 0:
                envs.set_state(envs.get_state())
    assert one.get_state() == three.get_state()


@pytest.mark.parametrize("options", [{}, {"game": "coin_rush", "opponent": "random"}])
def test_threads_beyond_the_limit_are_not_woken(options, monkeypatch):
    woken, make_call = [], ThreadPool._make_call

    def noting_call(pool, thread, job):
        woken.append(thread)
        return make_call(pool, thread, job)

    one, three = (started(12, threads=threads, **options) for threads in (1, 3))
    monkeypatch.setattr(ThreadPool, "_make_call", noting_call)
    for limit, helpers in [(2, {1}), (1, set()), (None, {1, 2}), (1, set()), (9, {1, 2})]:
        woken.clear()
        three.limit_threads(limit)
        np.testing.assert_equal(trace(three, 10), trace(one, 10))
        assert set(woken) - {0} == helpers


def test_a_waiting_thread_stops_spinning_when_it_is_beyond_the_limit(monkeypatch):
    monkeypatch.setattr("griddly_lite._runtime.threads._PATIENCE", 2**31 - 1)
    envs = started(threads=2)
    trace(envs, 1)
    board = envs._batch._engine._thread_pool.board
    assert board[1, PRESENT]
    envs.limit_threads(1)
    trace(envs, 1)
    assert not board[1, PATIENCE]
    while board[1, PRESENT]:
        time.sleep(0.001)


def test_returned_arrays_belong_to_the_caller_unless_copy_is_off():
    envs = started()
    kept = envs.step(envs.sample_actions())[0]
    before = kept.copy()
    trace(envs)
    envs.close()
    del envs
    gc.collect()
    assert np.array_equal(kept, before)
    fast = started(copy=False)
    first, second = (fast.step(fast.sample_actions())[0] for _ in range(2))
    assert np.shares_memory(first, second)
    assert not first.flags.writeable


def test_closing_touches_one_env_only():
    closed, other = started(threads=2), started(threads=2)
    closed.close()
    closed.reset(seed=0)
    np.testing.assert_equal(trace(other), trace(closed))


def test_masks_come_with_each_observation_and_suit_the_space():
    env = gym.make("GridGame-v0", game="archery")
    _, info = env.reset(seed=0)
    assert info["action_mask"].dtype == np.int8
    assert info["joint_action_mask"].tolist() == [[1, 1, 1, 1, 0]] * 2
    assert {env.action_space.sample(info["action_mask"])[1] for _ in range(99)} == {0, 1, 2, 3}


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ([[0, 1], [0, 99]], "env 1, id is 99, but must be from 0 to 4"),
        ([[-1, 1], [0, 1]], "env 0, type is -1"),
        ([[0, 1.7], [0, 1]], "integers"),
        ([[0, 1, 1], [0, 1, 1]], r"\(2, 2\) is needed"),
        ([[0, 1], [0]], "not an array"),
    ],
)
def test_a_bad_action_raises_before_anything_changes(actions, message):
    envs = started(2, game="archery")
    before = envs.get_state()
    with pytest.raises(ValueError, match=message):
        envs.step(actions)
    assert envs.get_state() == before


def test_a_time_limit_is_an_exact_truncation_that_keeps_the_last_observation():
    envs = started(
        1, game=game_text(level="A . . . . . ."), level=0, max_steps=5, autoreset_mode="SameStep"
    )
    steps = [envs.step([RIGHT]) for _ in range(5)]
    assert [(bool(one[2][0]), bool(one[3][0])) for one in steps] == [(False, False)] * 4 + [
        (False, True)
    ]
    info = steps[-1][4]
    assert (info["final_obs"][0][2, 5, 0], info["final_info"]["result"][0]) == (1, 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"game": "crate"}, "Did you mean 'crates'"),
        ({"game": "missing.yaml"}, "cannot be read"),
        ({"game": "sokoban"}, "gridarena install griddly"),
        ({"levle": 1}, "Did you mean 'level'"),
        ({"level": 9}, "from 0 to 4"),
        ({"level": []}, "empty"),
        ({"level": "A z"}, '<level>:1:3: no object has the map character "z"'),
        ({"level": lambda random: 3}, "level string"),
        ({"max_level_size": (2, 2)}, "7×6"),
        ({"tile_size": 8}, "Block2D"),
        ({"observer": "Block2D", "tile_size": 0}, "from 1 to 512"),
        ({"render_observer": "Vector"}, "makes no pictures"),
        ({"render_view": 1}, "from 0 to 0"),
        ({"observer": "Vectr"}, "Did you mean 'Vector'"),
        ({"limits": {"dept": 1}}, "Did you mean 'depth'"),
        ({"max_steps": 0}, "max_steps"),
        ({"game": "airlock", "num_envs": 3}, "Use 4"),
    ],
)
def test_every_option_has_an_effect_or_is_refused(options, message):
    with pytest.raises(gridarena.Error, match=message) as caught:
        make_vec(**options)
    assert isinstance(caught.value, ValueError)


def test_a_single_env_refuses_several_players():
    with pytest.raises(ValueError, match="parallel_env"):
        gym.make("GridGame-v0", game="airlock")


def test_levels_of_different_sizes_share_a_batch_and_leave_nothing_behind():
    envs = started(8, game="crates", level=["A c o", "w w w w\nA . c o"], max_steps=1)
    seen = {int(total) for step in trace(envs) for total in step[0].sum(axis=(1, 2, 3))}
    assert (envs.single_observation_space.shape, seen) == ((5, 4, 2), {3, 7})


def test_a_generators_bad_level_is_shown_with_its_seed():
    def corridor(random):
        return "A c o" if random.random() < 0.9 else "A c ?"

    envs = make_vec(64, game="crates", level=corridor)
    with pytest.raises(ValueError, match=r"A c \?") as caught:
        envs.reset(seed=0)
    seed = json.loads(re.search(r"default_rng\((.*)\)", str(caught.value))[1])
    assert corridor(np.random.default_rng(seed)) == "A c ?"


def test_printing_says_when_it_is_cut(capsys):
    envs = make_vec(4, game=game_text(hero_does("print: hello")), limits={"history": 3})
    envs.reset()
    envs.step([RIGHT] * 4)
    assert capsys.readouterr().out.splitlines()[2:] == [
        "hello",
        '(the rest is cut; pass limits={"history": 12})',
    ]


def test_a_generator_makes_each_episodes_level_from_the_seed():
    options = {"game": "crates", "level": corridor, "max_level_size": (7, 1), "max_steps": 2}
    first = trace(started(**options))
    np.testing.assert_equal(first, trace(started(**options)))
    assert {int(step[0][0, 1].argmax()) for step in first} == {2, 3, 4, 5, 6}
    with pytest.raises(ValueError, match="max_level_size"):
        trace(
            started(
                **options
                | {
                    "max_level_size": None,
                    "level": lambda r: corridor(r) + " ." * int(r.random() < 0.1) * 9,
                }
            )
        )
    with pytest.raises(GameFileError, match="generated level"):
        make_vec(level=lambda random: "A z")


def test_several_actions_in_a_step():
    envs = started(
        1, game=game_text(level="A . . ."), level=0, actions_per_step=3, render_mode="ansi"
    )
    *_, info = envs.step([[RIGHT, 0, RIGHT]])
    assert envs.render() == (". . A .\n",)
    assert info["action_mask"].tolist() == [[1, 1, 0, 1, 0] * 3]
    units = started(2, game="skirmish", actions_per_step=2)
    assert len(units.step(units.sample_actions().reshape(2, 2, 4))[0]) == 2


@pytest.mark.parametrize("level", [[0, 1, 4], "A . . . . S . . . . x"])
def test_snapshots_copies_and_pickles_continue_exactly(level):
    envs = started(level=level)
    trace(envs, 7)
    state, copies = envs.get_state(), [copy.deepcopy(envs), pickle.loads(pickle.dumps(envs))]
    expected = trace(envs)
    envs.set_state(state)
    for one in [envs, *copies]:
        np.testing.assert_equal(trace(one), expected)


def test_a_state_of_another_game_or_an_impossible_one_changes_nothing():
    envs = started(1)
    state = envs.get_state()
    with pytest.raises(ValueError, match="other options"):
        started(1, game="maze").set_state(state)
    numbers = np.frombuffer(state, "<i4", offset=_HEAD.size + _HEAD.unpack_from(state)[3])
    refused = 0
    for index in [*range(10), *range(631, len(numbers))]:
        for value in (-1, 3, 2**31 - 1):
            altered = numbers.copy()
            altered[index] = value
            try:
                envs.set_state(envs._batch._snapshots.pack_batch(altered[1:], altered[:1]))
            except ValueError:
                refused += 1
                assert envs.get_state() == state
            else:
                trace(envs, 3)
                envs.set_state(state)
    assert refused > 100


def test_a_state_of_format_1_still_loads(samples):
    envs = make_vec(1, game=(samples / "grid-v1.yaml").read_text(), render_mode="ansi")
    envs.set_state((samples / "grid-v1.state").read_bytes())
    for _ in range(6):
        envs.step([0])
    assert envs.render()[0] == (samples / "grid-v1.state.txt").read_text()


def test_frames_of_every_game_need_no_display():
    frames = started(render_mode="rgb_array", game="crates").render()
    assert {(frame.shape, frame.dtype.name) for frame in frames} == {((448, 512, 3), "uint8")}
    assert len(np.unique(frames[0][32::64, 32::64].reshape(-1, 3), axis=0)) >= 5


def test_maskable_ppo_trains_through_the_sb3_adapter():
    sb3_contrib = pytest.importorskip("sb3_contrib")
    envs = gridarena.sb3_env("GridGame-v0", num_envs=4, game="archery", max_steps=10)
    model = sb3_contrib.MaskablePPO("MlpPolicy", envs, n_steps=16, n_epochs=1).learn(128)
    assert model.num_timesteps == 128
