import copy

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test

import gridarena
from scenarios import attack, drawn, grid_actions, make_vec

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
SMALL = {"map": "basesWorkers4x4", "max_steps": 60}


@pytest.mark.parametrize("wrap", [lambda env: env, gridarena.mask_in_observation])
@pytest.mark.parametrize("options", [SMALL, {**SMALL, "observation": "units", "partial_obs": True}])
def test_pettingzoos_own_tests_pass(options, wrap):
    def parallel():
        return wrap(gridarena.parallel_env("MicroRTS-v0", **options))

    def in_turns():
        return wrap(gridarena.aec_env("MicroRTS-v0", **options))

    parallel_api_test(parallel(), num_cycles=150)
    parallel_seed_test(parallel, num_cycles=150)
    api_test(in_turns(), num_cycles=150)
    seed_test(in_turns, num_cycles=150)


def test_both_agents_get_their_result_and_leave_when_the_game_ends():
    env = gridarena.parallel_env("MicroRTS-v0", map=drawn("Ww"), render_mode="ansi")
    env.reset()
    strike = grid_actions(env.envs, [attack(0, 0, 1, 0)])
    for _ in range(5):
        _, rewards, terminations, _, infos = env.step(dict(zip(env.agents, strike, strict=True)))
    assert (rewards, env.agents) == ({"player_0": 10, "player_1": -10}, [])
    assert terminations == {"player_0": True, "player_1": True}
    assert [info["result"] for info in infos.values()] == [1, -1]
    assert env.render().endswith("W .\n")
    with pytest.raises(gridarena.Error, match="reset"):
        env.step({})


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_batched_env_gives_each_agent_its_slots_of_the_vector_env(mode):
    env = gridarena.parallel_env("MicroRTS-v0", num_games=3, autoreset_mode=mode, **SMALL)
    envs = make_vec(6, opponent="self", autoreset_mode=mode, **SMALL)
    observations, _ = env.reset(seed=0)
    assert env.observation_space("player_1").contains(observations["player_1"])
    for _ in range(130):
        *ours, infos = env.step(env.sample_actions())
        *expected, info = envs.step(envs.sample_actions())
        for by_agent, by_slot in zip(ours, expected, strict=True):
            np.testing.assert_array_equal(by_agent["player_1"], by_slot[1::2])
        np.testing.assert_array_equal(infos["player_0"]["action_mask"], info["action_mask"][::2])
    assert env.agents == ["player_0", "player_1"]


def test_a_copy_of_a_parallel_env_continues_exactly():
    env = gridarena.parallel_env("MicroRTS-v0", **SMALL)
    env.reset(seed=0)
    env.step(env.sample_actions())
    twin = copy.deepcopy(env)
    while env.agents:
        assert data_equivalence(env.step(env.sample_actions()), twin.step(twin.sample_actions()))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda env: env.step({"player_0": 0}), "actions for .*player_1"),
        (lambda env: env.step({"player_0": [0], "player_1": [0, 0]}), "one shape"),
        (lambda env: env.action_space("player_2"), "unknown agent"),
        (lambda env: gridarena.parallel_env("MicroRTS-v1"), "Did you mean 'MicroRTS-v0'"),
        (lambda env: gridarena.parallel_env("MicroRTS-v0", threads=2), "give num_games"),
        (lambda env: gridarena.mask_in_observation(gym.make("CartPole-v1")), "not a Gymnasium"),
    ],
)
def test_mistakes_are_named(call, message):
    env = gridarena.parallel_env("MicroRTS-v0")
    env.reset()
    with pytest.raises(gridarena.Error, match=message):
        call(env)


def test_the_mask_can_travel_in_the_observation_under_any_keys():
    env = gridarena.mask_in_observation(gym.make("MicroRTS-v0", **SMALL), "observations", "legal")
    check_env(env, skip_render_check=True)
    observation, info = env.reset()
    assert observation.keys() == {"observations", "legal"}
    acting = info["action_mask"][:, 0] == 1
    np.testing.assert_array_equal(observation["legal"][acting, :6], info["action_mask"][acting, :6])

    envs = gridarena.mask_in_observation(make_vec(2, max_steps=1, autoreset_mode="SameStep"))
    observations, *_, info = envs.step(envs.unwrapped.sample_actions())
    assert envs.observation_space.contains(observations)
    assert envs.single_observation_space.contains(info["final_obs"][1])


def test_an_aec_round_starts_over_after_a_bad_action_and_snapshots_restore_its_view():
    env = gridarena.aec_env("MicroRTS-v0", **SMALL)
    env.reset(seed=0)
    state, start = env.get_state(), env.observe("player_0")
    env.step(np.full(112, 99))
    with pytest.raises(gridarena.Error, match="is 99"):
        env.step(np.zeros(112, int))
    for _ in range(40):
        env.step(env.sample_actions()[env.agent_selection])
    assert not np.array_equal(env.observe("player_0"), start)
    env.set_state(state)
    np.testing.assert_array_equal(env.observe("player_0"), start)
