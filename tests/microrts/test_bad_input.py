import gymnasium as gym
import numpy as np
import pytest

from gridarena import Error
from scenarios import make_vec


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"map": "basesWorker16x16"}, "Did you mean 'basesWorkers16x16'"),
        ({"map": "nowhere/x.xml"}, "x.xml: cannot be read"),
        ({"map": "x" * 5000}, "unknown map"),
        ({"map": "x" * 5000 + ".xml"}, "cannot be read"),
        ({"map": "a\0.xml"}, "cannot be read"),
        ({"map": "~nobody-here/x.xml"}, "cannot be read"),
        ({"map": "."}, "not a regular file"),
        ({"map": "~a\0b.map"}, "cannot be read"),
        ({"max_steps": 10**5000}, "not a huge int"),
        ({"map": 5}, "a name, a path or the text"),
        ({"map": []}, "list of maps is empty"),
        ({"map": "random3x9"}, "width of a generated map must be .* from 6"),
        ({"opponent": "workerRush"}, "Did you mean 'workerRushAI'"),
        ({"opponent": None}, "unknown opponent None"),
        ({"opponent": []}, "list of opponents is empty"),
        ({"opponent": "self", "num_envs": 3}, "Use num_envs=4"),
        ({"opponent": "self", "seat": 1}, "seat has no effect"),
        ({"seat": 2}, "seat"),
        ({"num_envs": 0}, "num_envs"),
        ({"num_envs": 500_000}, "Use num_envs=107546 or fewer"),
        ({"max_steps": 0}, "max_steps"),
        ({"max_steps": 2.5}, "max_steps"),
        ({"max_step": 5}, "Did you mean 'max_steps'"),
        ({"partial_obs": "no"}, "True or False"),
        ({"reward_weight": [1, 2]}, "6 numbers"),
        ({"reward_weight": [np.nan] * 6}, "finite"),
        ({"material_weight": "1"}, "material_weight"),
        ({"observation": "unit"}, "Did you mean 'units'"),
        ({"observation": "units", "actions": "grid"}, 'use actions="units"'),
        ({"max_acting_units": 8}, "only with"),
        ({"wait_ticks": 0}, "wait_ticks"),
        ({"unit_types": 4}, "unit_types"),
        ({"conflict_strategy": 0}, "conflict_strategy"),
        ({"threads": 0}, "threads"),
        ({"render_mode": "rgb"}, "render_mode"),
        ({"autoreset_mode": "same"}, "Did you mean 'SameStep'"),
    ],
)
def test_a_bad_option_is_refused_at_construction(options, message):
    with pytest.raises(Error, match=message) as raised:
        gym.make_vec("MicroRTS-v0", **{"num_envs": 2, **options})
    assert isinstance(raised.value, ValueError)


@pytest.mark.parametrize(
    ("options", "message"), [({"opponent": "self"}, "parallel_env"), ({"copy": False}, "make_vec")]
)
def test_a_single_env_refuses_what_needs_several_slots(options, message):
    with pytest.raises(Error, match=message):
        gym.make("MicroRTS-v0", **options)


def with_value(component, value, dtype=np.int64):
    actions = np.zeros((2, 256, 7), dtype)
    actions[:, 17, :2] = 1
    actions[1, 17, component] = value
    return actions


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        (np.zeros((2, 256, 6), int), r"shape \(256, 6\)"),
        (np.zeros((2, 7, 256), int), r"Give shape \(1792,\) or \(256, 7\)"),
        (np.zeros((3, 1792), int), "each of 3 envs"),
        (np.zeros((2, 1792)), "integers, not float64"),
        (np.zeros((2, 1792), bool), "integers, not bool"),
        (None, "shape"),
        ([[1], [1, 2]], "not an array"),
        (with_value(0, 99), r"env 1, cell 17 \(x=1, y=1\): component 0 \(action type\) is 99"),
        (with_value(0, -1, np.int8), "is -1. It must be from 0 to 5"),
        (with_value(5, 7), "produce type"),
        (with_value(6, 2**32), "attack offset"),
        (with_value(1, 2**64 - 1, np.uint64), "move direction"),
        (with_value(1, -(2**63)), "move direction"),
    ],
)
def test_bad_actions_raise_before_any_state_changes(actions, message):
    envs = make_vec(2, opponent="randomBiasedAI")
    before = envs.get_state()
    with pytest.raises(ValueError, match=message):
        envs.step(actions)
    assert envs.get_state() == before


def test_an_opponents_bad_actions_name_the_opponent():
    def clumsy(observations, info):
        return np.full((1, 1792), 50)

    envs = make_vec(opponent=clumsy)
    with pytest.raises(Error, match=r"The opponent .*clumsy.* is 50"):
        envs.step(envs.sample_actions())


@pytest.mark.parametrize("seed", [-1, 1.5, "7", [1], [1, -2]])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(Error, match="seed"):
        make_vec(2, seed=seed)


def test_stepping_needs_a_reset_first():
    with pytest.raises(Error, match=r"call reset\(\) before step"):
        gym.make_vec("MicroRTS-v0", 1).step(np.zeros((1, 1792), int))


def test_a_wrong_snapshot_is_refused_and_nothing_is_lost():
    envs = make_vec(2)
    state = envs.get_state()
    wrong = {
        "needs the bytes from get_state": "text",
        "damaged": state[:-9],
        "Upgrade": state[:16] + b"\2" + state[17:],
        "num_envs was 3 and is 2": make_vec(3).get_state(),
        "map differs": make_vec(2, map="courtyard16x16").get_state(),
    }
    for message, other in wrong.items():
        with pytest.raises(Error, match=message):
            envs.set_state(other)
    assert envs.get_state() == state


@pytest.mark.parametrize("action", [(2, 0, 0), (3, 0, 0), (5, 9, 0)])
def test_a_snapshot_whose_action_aims_off_the_map_is_refused(action):
    envs = make_vec(1, map="microrts-map 1\npiles 5\n$W..w\n", opponent="passiveAI", seat=0)
    envs.reset(seed=0)
    orders = np.zeros((1, 5, 7), np.int32)
    orders[0, 1, [0, 2]] = 2, 3
    envs.step(orders.reshape(1, -1))
    envelope = envs._batch._snapshots.whole[2]
    # The Worker's place, hit points and load, and then its harvest to the left.
    harvest, changed = (
        np.array([1, 0, 1, 0, *one], "<i4").tobytes() for one in [(2, 3, 0), action]
    )
    payload = envelope.unpack(envs.get_state())
    assert payload.count(harvest) == 1
    with pytest.raises(Error, match="damaged"):
        envs.set_state(envelope.pack(payload.replace(harvest, changed)))


def test_an_opponent_that_gets_no_game_is_pointed_out():
    with pytest.warns(UserWarning, match="no game for .*randomAI"):
        gym.make_vec("MicroRTS-v0", 1, opponent=["passiveAI", "randomAI"])
