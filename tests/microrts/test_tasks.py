import copy
import pickle
import warnings

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import gridarena
from scenarios import DOWN, LEFT, RIGHT, UP, drawn, grid_actions, make_vec, position

IDS = [name for name in gym.registry if name.startswith("MicroRTS-") and name != "MicroRTS-v0"]
KINDS = ["MicroRTS-UAS-v0", "MicroRTS-OneUnit-v0", "MicroRTS-Global-v0", "MicroRTS-Local-v0"]


def make(task, picture, *lines, **options):
    env = gym.make(f"MicroRTS-{task}-v0", map=drawn(picture, *lines), **options).unwrapped
    return env, *env.reset(seed=0)


def order(cell, kind=0, direction=0, product=0, target=0):
    return [cell, kind, *[direction] * 4, product, target]


@pytest.mark.parametrize("name", IDS)
def test_every_id_passes_gymnasiums_checker(name):
    options = {"opponent": "randomBiasedAI"} if "FullGame" in name else {}
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gym.make(name, **options).unwrapped, skip_render_check=True)


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_vector_of_tasks_equals_single_ones_and_samples_within_its_masks(name, mode):
    options = {"map": "basesWorkers4x4", "opponent": "randomBiasedAI", "max_steps": 45}
    ours = gym.make_vec(name, 3, autoreset_mode=mode, threads=2, **options)
    stock = gym.make_vec(name, 3, "sync", {"autoreset_mode": mode}, **options)
    assert data_equivalence(ours.reset(seed=1), stock.reset(seed=1), exact=True)
    sizes = ours.single_action_space.nvec
    for _ in range(150):
        actions, masks = ours.sample_actions(), ours.action_masks()
        np.testing.assert_array_equal(actions, stock.call("sample_actions"))
        firsts = np.split(masks, sizes.cumsum(), axis=1)[0]
        assert (firsts[range(3), actions[:, 0]] == firsts.any(axis=1)).all()
        assert data_equivalence(ours.step(actions), stock.step(actions), exact=True)


@pytest.mark.parametrize("name", KINDS)
def test_copies_of_a_task_continue_exactly(name):
    envs = gym.make_vec(name, 4, map="basesTwoWorkers10x10", opponent="randomAI", max_steps=40)
    envs.reset(seed=0)
    for _ in range(25):
        twins = [copy.deepcopy(envs), pickle.loads(pickle.dumps(envs))]
        assert data_equivalence(twins[0].set_state(envs.get_state()), envs._observe(), exact=True)
        for _ in range(4):
            expected = envs.step(envs.sample_actions())
            for twin in twins:
                assert data_equivalence(twin.step(twin.sample_actions()), expected, exact=True)


@pytest.mark.parametrize("name", KINDS)
def test_a_bad_action_is_named_and_changes_nothing(name):
    envs = gym.make_vec(name, 2)
    envs.reset()
    before, actions = envs.get_state(), np.zeros((2, *envs.single_action_space.shape), int)
    actions[1, 1] = 9999
    for bad, message in [
        (actions, "env 1: component 1"),
        (actions[:, 1:], "shape"),
        (actions / 2, "integers"),
    ]:
        with pytest.raises(gridarena.Error, match=message):
            envs.step(bad)
    assert envs.get_state() == before


def test_tasks_work_through_the_other_adapters():
    envs = gridarena.sb3_env("MicroRTS-Mining4x4-v0", 2)
    assert (envs.reset().shape, envs.action_masks().shape) == ((2, 4, 4, 27), (2, 2 * 16 + 29))
    assert gridarena.parallel_env("MicroRTS-LocalMining6x6-v0").possible_agents == ["player_0"]


def test_simulation_shows_trial_ticks_until_the_last_unit_is_ordered():
    env, _, info = make("UAS", "$WB.\nL..b")
    assert info["action_mask"][:8].tolist() == [0, 1, 1, 0, 1, 0, 0, 0]
    steps = [
        order(1, 2, LEFT),
        order(1, 2, LEFT),
        order(7),
        order(2, 4, RIGHT, 3),
        order(4, 1, RIGHT),
    ]
    outcomes = [env.step(action) for action in steps]
    assert [reward for _, reward, *_ in outcomes] == [1, 0, 0, 1, 0]
    assert [info["elapsed_ticks"] for *_, info in outcomes] == [0, 0, 0, 0, 1]
    assert [info["action_mask"][:8].sum() for *_, info in outcomes] == [2, 2, 2, 1, 0]
    assert outcomes[0][0][0, 1, 21 + 2] == 1
    assert not outcomes[0][-1]["unit_masks"][1].any()
    assert position(env).time == 1


def test_simulation_screens_orders_in_the_order_chosen():
    env, *_ = make("UAS", "W.Wb")
    env.step(order(2, 1, LEFT))
    env.step(order(0, 1, RIGHT))
    assert [unit.action for unit in position(env).units[:2]] == [-1, 1]


def test_simulation_ends_only_on_a_real_tick():
    env, *_ = make("UAS", "wW#B#B", "stock 0", max_steps=12)
    steps = [order(1, 5, target=23), *[order(3), order(5)] * 5]
    outcomes = [env.step(action) for action in steps]
    assert [outcome[2] for outcome in outcomes] == [False] * 10 + [True]
    assert [outcome[1] for outcome in outcomes[-2:]] == [0, 10]


@pytest.mark.parametrize(
    ("limit", "cells"),
    [
        ({"max_ticks": 2}, [0, 1, 2] * 2),
        ({"max_ticks": 2}, [0, 3, 0]),
        ({"max_steps": 2}, [0, 1]),
    ],
    ids=["ticks", "steps that order nobody", "steps"],
)
def test_the_limit_of_simulation_counts(limit, cells):
    env, *_ = make("UAS", "WWWb", **limit)
    for left, cell in enumerate(cells, start=1 - len(cells)):
        env.set_state(env.get_state())
        assert env.step(order(cell))[3] == (left == 0)


def test_by_default_idle_units_do_not_shorten_a_simulated_game():
    env, *_ = make("UAS", "WWb")
    ends = [env.step(order(cell))[3] for cell in (0, 1) * 2000]
    assert (ends.index(True), position(env).time) == (3999, 2000)
    for limits in ({"max_ticks": 0}, {"max_ticks": 5, "max_steps": 5}):
        with pytest.raises(gridarena.Error, match="max_ticks"):
            make("UAS", "WWb", **limits)


@pytest.mark.parametrize(
    "options",
    [
        {"max_steps": 120},
        {"skip_ticks": True, "wait_ticks": 10, "strict_masks": True, "material_weight": 0.5},
    ],
    ids=["to the limit", "to a defeat"],
)
def test_simulation_in_cell_order_plays_the_same_game_as_the_grid(options):
    options |= {"map": "basesWorkers8x8", "opponent": "workerRushAI"}
    in_ticks = {name.replace("max_steps", "max_ticks"): one for name, one in options.items()}
    grid, env = make_vec(**options), gym.make("MicroRTS-UAS-v0", **in_ticks).unwrapped
    asked, ends = env.reset(seed=0)[1]["action_mask"][:64], [False]
    while not any(ends):
        actions, masks = grid.sample_actions(), grid.action_masks()[0]
        can_act = masks[:, 1:6].any(axis=1) if "skip_ticks" in options else masks[:, 0]
        np.testing.assert_array_equal(asked, can_act)
        cells = np.flatnonzero(asked).tolist() or [0]
        steps = []
        for cell in cells:
            env.set_state(env.get_state())
            steps.append(env.step([cell, *actions.reshape(64, 7)[cell]]))
        observations, reward, *ends, info = grid.step(actions)
        np.testing.assert_array_equal(steps[-1][0], observations[0])
        assert sum(step[1] for step in steps) == pytest.approx(reward[0])
        assert sum(step[-1]["elapsed_ticks"] for step in steps) == info["elapsed_ticks"][0]
        assert list(steps[-1][2:4]) == ends
        asked = steps[-1][-1]["action_mask"][:64]
    assert ends[1] == ("max_steps" in options)


def test_frame_skip_lets_ticks_pass_with_no_orders_from_either_side():
    envs = make_vec(map=drawn("B.....l"), opponent="lightRushAI", frame_skip=19, max_steps=30)
    elapsed = [envs.step(grid_actions(envs))[-1]["elapsed_ticks"][0] for _ in range(2)]
    assert (elapsed, position(envs).units[1].x) == ([20, 10], 4)


def test_mining_the_near_pile_returns_forty():
    env = gym.make("MicroRTS-Mining4x4-v0")
    env.reset()
    # The worker starts at (1, 1), and mines from (1, 0).
    there_and_back = [
        order(5, 1, UP),
        order(1, 2, LEFT),
        order(1),
        order(1, 1, DOWN),
        order(5, 3, RIGHT),
    ]
    outcomes = [env.step(action) for action in there_and_back * 40]
    assert sum(outcome[1] for outcome in outcomes) == 40
    assert [outcome[3] for outcome in outcomes[-2:]] == [False, True]


def test_mining_ends_when_every_pile_is_empty_and_a_vector_then_restarts():
    envs = gym.make_vec("MicroRTS-Mining4x4-v0", 1, map=drawn("$Wb", "piles 1"))
    start, _ = envs.reset()
    outcomes = [envs.step([order(1, 2, LEFT)]) for _ in range(3)]
    assert [(one[1][0], one[2][0]) for one in outcomes] == [(1, False), (0, True), (0, False)]
    np.testing.assert_array_equal(outcomes[-1][0], start)


def test_invalid_choices_are_told_apart_and_an_illegal_order_does_nothing():
    env, _, info = make("OneUnit", "$W.b", reward_weight=[0] * 7 + [-0.1])
    assert info["action_mask"].tolist() == [0, 1, 0, 0, *[1] * 29, 0, 0, 0, 1]
    steps = [
        order(1, 4, RIGHT, 1),
        order(2),
        order(0),
        order(3),
        order(1, 4, RIGHT, 2),
        order(1),
        order(1, 1),
    ]
    outcomes = [env.step(action) for action in steps]
    assert [outcome[-1]["invalid_action"] for outcome in outcomes] == [0, 1, 2, 2, 0, 0, 3]
    assert [outcome[1] for outcome in outcomes] == [0, -0.1, -0.1, -0.1, 0, 0, -0.1]


def test_the_shaped_attack_task_pays_for_approach_and_attacks():
    env = gym.make("MicroRTS-LearnToAttackShaped-v0", map=drawn("W..\n..b"))
    env.reset()
    steps = [order(0, 1, RIGHT), order(1, 1, DOWN), order(4, 5, target=0), order(4, 5, target=5)]
    rewards = [env.step(action)[1] for action in steps]
    assert rewards == pytest.approx([5**0.5 - 2**0.5, 2**0.5 - 1, 0, 1])


def test_the_global_representation_lists_cells_by_x_and_pays_on_completion():
    env, observation, _ = make("Global", "$WB\n..b", "piles 230")
    assert observation.shape == (5, 6, 7)
    by_cell = observation.argmax(axis=2).T.tolist()
    assert by_cell == [
        [1, 6, 0, 1, 0],
        [0] * 5,
        [1, 0, 1, 4, 0],
        [0] * 5,
        [6, 0, 1, 2, 0],
        [6, 0, 2, 2, 0],
    ]
    rewards = [env.step(action)[1] for action in [[1, 0, 2, LEFT]] * 20 + [[1, 0, 3, RIGHT]] * 10]
    assert (np.flatnonzero(rewards).tolist(), sum(rewards)) == ([19, 29], 20)


def test_under_the_local_representation_the_workers_take_turns():
    env, observation, info = make("Local", "$W.\nW.b")
    assert observation.shape == (5, 9, 8)
    assert observation[3].argmax(axis=1).tolist() == [0, 2, 5, 0, 5, 1, 0, 1, 3]
    assert info["action_mask"].tolist() == [1, 1, 1, 0, 0, 1, 1, 1]
    observation, *_ = env.step([2, LEFT])
    assert observation[3].argmax(axis=1).tolist() == [0, 0, 0, 2, 5, 0, 5, 1, 0]
    env.step([1, RIGHT])
    assert [unit.action for unit in position(env).units[1:3]] == [2, 1]
    assert make("Local", "Wb", window=2)[1].shape == (5, 25, 8)
