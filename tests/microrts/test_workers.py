"""The engine's threads, and how they read the caller's actions."""

import threading
import time

import gymnasium as gym
import jpype
import numpy as np
import pytest

from gridarena import Error
from gym_microrts._game.release import RELEASE
from scenarios import make_vec


def workers():
    """Each one's state, and how often it has gone to sleep."""
    bean = jpype.JClass("java.lang.management.ManagementFactory").getThreadMXBean()
    return {
        int(info.getThreadId()): (str(info.getThreadState()), int(info.getWaitedCount()))
        for info in bean.dumpAllThreads(False, False)
        if info.getThreadName() == "gridarena-worker"
    }


def woken_by_steps(envs, ids):
    def asleep():
        while any((now := workers())[one][0] != "WAITING" for one in ids):
            time.sleep(0.001)
        time.sleep(0.02)  # One that has just been told to wake still counts as waiting.
        return now if all(workers()[one] == now[one] for one in ids) else asleep()

    before = asleep()
    for _ in range(30):
        envs.step(envs.sample_actions())
    after = asleep()
    return sum(before[one] != after[one] for one in ids)


@pytest.mark.parametrize(
    ("name", "options", "own_threads"),
    [
        ("MicroRTS-v0", {}, 0),
        ("MicroRTS-UAS-v0", {}, 0),
        ("MicroRTS-v0", {"opponent": "coacAI"}, 1),
    ],
)
def test_threads_beyond_the_limit_stay_asleep(installed, name, options, own_threads):
    """A bot from a jar never runs on the caller's thread, so it takes one helper more."""
    if options:
        installed(RELEASE)
    make_vec()
    others = workers()
    envs = gym.make_vec(name, 6, threads=3, **options)
    envs.reset(seed=0)
    ids = workers().keys() - others.keys()
    for limit in (1, 2, None, 1):
        envs.limit_threads(limit)
        envs.step(envs.sample_actions())
        assert woken_by_steps(envs, ids) == (limit or 3) - 1 + own_threads
    envs.close()


def test_results_do_not_depend_on_a_limit_that_changes():
    options = {"opponent": ["self", "randomBiasedAI"], "map": "random8x8"}
    limited, plain = make_vec(30, threads=4, **options), make_vec(30, threads=1, **options)
    for step in range(200):
        limited.limit_threads([1, 3, None, 2, 10**30][step % 5])
        for envs in (limited, plain):
            envs.step(envs.sample_actions())
    assert limited.get_state() == plain.get_state()


@pytest.mark.parametrize(
    "convert",
    [
        *(lambda actions, kind=kind: actions.astype(kind) for kind in ["i1", "u2", "i8", ">i4"]),
        np.asfortranarray,
        lambda actions: np.frombuffer(b"\0" + actions.tobytes(), np.int32, offset=1).reshape(4, -1),
    ],
)
def test_actions_of_any_integer_type_and_layout_play_the_same_game(convert):
    converted, plain = make_vec(4, threads=2), make_vec(4, threads=1)
    for _ in range(40):
        converted.step(convert(converted.sample_actions()))
        plain.step(plain.sample_actions())
    assert converted.get_state() == plain.get_state()


def test_arrays_that_lie_far_apart_in_memory_can_take_turns():
    scattered, plain = make_vec(4), make_vec(4)
    untouched = np.zeros((2, 2**26), np.int32)
    for step in range(20):
        actions = untouched[step % 2, : 4 * 1792].reshape(4, -1)
        actions[:] = scattered.sample_actions()
        scattered.step(actions)
        plain.step(plain.sample_actions())
    assert scattered.get_state() == plain.get_state()


def test_a_bad_action_in_the_last_threads_share_leaves_every_game_untouched():
    envs = make_vec(64, threads=3)
    actions = envs.sample_actions().reshape(64, 256, 7)
    before = envs.get_state()
    actions[-1, 17, 6] = 49
    with pytest.raises(ValueError, match="env 63, cell 17"):
        envs.step(actions)
    assert envs.get_state() == before


@pytest.mark.parametrize("threads", [1, 2])
def test_closing_the_engine_from_another_thread_gives_our_error(threads):
    """The adapters hold a lock. This is the engine without it."""
    batch = make_vec(64, threads=threads, map="basesWorkers8x8")._batch
    stepped, errors = threading.Event(), []

    def play():
        try:
            while True:
                batch.step(batch.sample_actions(copy=False))
                stepped.set()
        except Exception as error:
            errors.append(error)

    player = threading.Thread(target=play, daemon=True)
    player.start()
    assert stepped.wait(30)
    batch.close()
    player.join(30)
    assert [isinstance(error, Error) for error in errors] == [True]
