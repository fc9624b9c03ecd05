"""Calls to one environment from several threads, or from inside its own step."""

import copy
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import gymnasium as gym
import numpy as np
import pytest

import gridarena
from engines import MICRORTS, each_engine, play, started
from gridarena._base.fair_lock import FairLock
from gridarena._base.files import write_atomically
from processes import run_python

SLOTS, STEPS = 128, 40


@each_engine
def test_two_threads_take_turns_and_a_third_sees_only_whole_states(game):
    # In a process of its own, since the failure would be a hang.
    script = f"""
        import copy, sys, gymnasium as gym
        from concurrent.futures import ThreadPoolExecutor
        sys.setswitchinterval(1e-5)
        shared = gym.make_vec({game[0]!r}, {SLOTS}, threads=1, **{game[1]!r})
        shared.reset(seed=0)
        actions = shared.sample_actions()
        alone = copy.deepcopy(shared)
        states = [alone.get_state()]
        for _ in range(2 * {STEPS}):
            alone.step(actions)
            states.append(alone.get_state())
        step = lambda: [shared.step(actions)[1] for _ in range({STEPS})]
        with ThreadPoolExecutor(3) as pool:
            steppers = [pool.submit(step), pool.submit(step)]
            seen = pool.submit(lambda: [shared.get_state() for _ in range({STEPS})]).result()
            [one.result() for one in steppers]
        print(shared.get_state() == states[-1], set(seen) <= set(states))
    """
    assert run_python(script).split() == ["True", "True"]


@each_engine
@pytest.mark.parametrize("adapter", ["vector", "pettingzoo", "sb3"])
def test_closing_while_another_thread_steps_asks_for_a_reset(game, adapter):
    envs = {
        "vector": lambda: gym.make_vec(game[0], SLOTS, **game[1]),
        "pettingzoo": lambda: gridarena.parallel_env(game[0], num_games=SLOTS, **game[1]),
        "sb3": lambda: gridarena.sb3_env(game[0], SLOTS, **game[1]),
    }[adapter]()

    def step_for_ever(stepping):
        while True:
            envs.step(envs.sample_actions())
            stepping.set()

    with ThreadPoolExecutor(1) as pool:
        for _ in range(5):
            envs.reset()
            outcome = pool.submit(step_for_ever, stepping := threading.Event())
            assert stepping.wait(60)
            envs.close()
            assert isinstance(outcome.exception(60), gym.error.ResetNeeded)


def test_a_thread_that_waits_goes_before_one_that_comes_back():
    lock, order = FairLock(), []

    def enter(name):
        with lock:
            order.append(name)

    with ThreadPoolExecutor(1) as pool:
        for _ in range(20):
            with lock:
                pool.submit(enter, "waited")
                while not lock.has_waiter:
                    time.sleep(0.001)
                enter("nested")
            enter("came back")
    assert order == ["nested", "waited", "came back"] * 20


def against(action):
    """An environment whose opponent calls it back in the middle of each step."""

    def opponent(observations, info):
        action(envs)
        return np.zeros((len(observations), *envs.single_action_space.shape), int)

    envs = started(MICRORTS, 2, opponent=opponent)
    return envs


def test_a_close_from_inside_a_step_waits_for_its_end():
    envs = against(lambda envs: envs.close())
    assert play(envs, 1)[-1]["elapsed_ticks"].tolist() == [1, 1]
    with pytest.raises(gym.error.ResetNeeded):
        envs.sample_actions()


def test_from_inside_a_step_one_may_read_and_copy_but_not_change():
    ticks = []
    play(against(lambda envs: ticks.append(copy.deepcopy(envs).game_states[0].tick)), 2)
    assert ticks == [0, 1]
    with pytest.raises(gridarena.Error, match="from inside one of its own calls"):
        play(against(lambda envs: envs.reset()), 1)


def test_threads_write_files_whose_long_names_begin_alike(tmp_path):
    paths = [tmp_path / f"{'a' * 50}{number}" for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda path: write_atomically(path, path.name.encode()), paths))
    assert all(path.read_text() == path.name for path in paths)
