"""What Gymnasium, PettingZoo and other libraries expect of both engines."""

import json

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec

import gridarena
from engines import GRID, MICRORTS, each_batch, each_duel, each_engine, play, started

MAPS = MICRORTS[0], {"map": ["basesWorkers8x8", "pillars8x8"]}, "map"
LEVELS = GRID[0], {"game": "crates", "level": [0, 1]}, "level"
each_list = pytest.mark.parametrize(("env_id", "options", "key"), [MAPS, LEVELS])


def reset_single(env_id, options, /, **given):
    return gym.make(env_id, **options).reset(**given)[1]


def reset_vector(env_id, options, /, **given):
    return gym.make_vec(env_id, 3, **options).reset(**given)[1]


def reset_parallel(env_id, options, /, **given):
    return gridarena.parallel_env(env_id, num_games=2, **options).reset(**given)[1]["player_0"]


def reset_aec(env_id, options, /, **given):
    env = gridarena.aec_env(env_id, **options)
    env.reset(**given)
    return env.infos["player_0"]


def reset_sb3(env_id, given_options, seed, options):
    envs = gridarena.sb3_env(env_id, 2, **given_options)
    envs.seed(seed)
    envs.set_options(options)
    envs.reset()
    return envs.reset_infos[1]


@each_list
@pytest.mark.parametrize(
    "reset", [reset_single, reset_vector, reset_parallel, reset_aec, reset_sb3]
)
def test_reset_obeys_its_options_and_refuses_others(reset, env_id, options, key):
    for index in (0, 1):
        assert np.all(reset(env_id, options, seed=0, options={key: index})[key] == index)
    with pytest.raises(gridarena.InputError, match=f"Did you mean '{key}'"):
        reset(env_id, options, seed=0, options={key + "s": 1})


@each_list
def test_options_hold_for_the_games_that_are_reset(env_id, options, key):
    envs = gridarena.parallel_env(env_id, num_games=3, **options)
    envs.reset(options={key: 0})
    _, infos = envs.reset(options={key: 1, "reset_mask": np.array([False, True, False])})
    assert infos["player_0"][key].tolist() == [0, 1, 0]
    stacked = gridarena.sb3_env(env_id, 3, **options)
    stacked.set_options([{key: 1}, {key: 0}, {key: 1}])
    stacked.reset()
    assert [info[key] for info in stacked.reset_infos] == [1, 0, 1]


@each_engine
@pytest.mark.parametrize("copy", [True, False])
def test_a_partial_reset_marks_its_infos_as_syncvectorenv_does(game, copy):
    ours, theirs = started(game, 3, copy=copy), started(game, 3, vectorization_mode="sync")
    mine, wanted = (
        envs.reset(options={"reset_mask": np.array([False, True, False])})[1]
        for envs in (ours, theirs)
    )
    assert mine.keys() == wanted.keys()
    assert all(mine[key].tolist() == wanted[key].tolist() for key in mine if key[0] == "_")
    assert play(ours, 1)[-1]["_result"].all()


@each_batch
@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize("own_limit", [3, 4, 1000])
def test_max_episode_steps_is_gymnasiums_time_limit(game, mode, own_limit):
    limits = {"max_episode_steps": 4, "max_steps": own_limit}
    ours = started(game, 2, autoreset_mode=mode, **limits)
    synchronous = {"vectorization_mode": "sync", "vector_kwargs": {"autoreset_mode": mode}}
    theirs, ends = started(game, 2, **synchronous, **limits), 0
    for _ in range(12):
        actions = ours.sample_actions()
        outcome = ours.step(actions)[:4]
        np.testing.assert_equal(outcome, theirs.step(actions)[:4])
        ends += outcome[3].sum()
    assert ends >= 4


@each_duel
def test_max_episode_steps_ends_a_pettingzoo_game_and_waits_for_a_reset(game):
    env = gridarena.aec_env(game[0], max_episode_steps=2, **game[1])
    env.reset(seed=0)
    turns = 0
    for agent in env.agent_iter(100):
        env.step(None if env.truncations[agent] else env.sample_actions()[agent])
        turns += 1
    assert turns == 6
    envs = started(game, 2, max_episode_steps=1, autoreset_mode="Disabled")
    with pytest.raises(gym.error.ResetNeeded):
        play(envs, 2)


@each_duel
def test_agents_in_turn_may_fill_the_same_array(game):
    turns, together = (
        make(game[0], **game[1]) for make in (gridarena.aec_env, gridarena.parallel_env)
    )
    turns.reset(seed=0), together.reset(seed=0)
    buffer = np.array(together.sample_actions()["player_0"])
    for _ in range(12):
        actions = together.sample_actions()
        together.step(actions)
        for action in actions.values():
            buffer[...] = action
            turns.step(buffer)
    np.testing.assert_equal(turns.state(), together.state())


@each_batch
@pytest.mark.parametrize("make", [gym.make, gym.make_vec, gridarena.parallel_env])
def test_an_unknown_option_is_a_type_error_in_pythons_words(game, make):
    with pytest.raises(TypeError, match="unexpected keyword argument 'max_step'") as caught:
        make(game[0], max_step=5)
    assert isinstance(caught.value, gridarena.InputError)
    assert "Did you mean 'max_steps'" in str(caught.value)


@pytest.mark.parametrize(
    "game",
    [MICRORTS, (MICRORTS[0], {"observation": "units"}), GRID, (GRID[0], {"game": "skirmish"})],
)
def test_masks_for_other_libraries_gain_only_a_zero_in_each_empty_component(game):
    envs = gridarena.mask_in_observation(started(game, 2, autoreset_mode="SameStep"))
    assert envs.autoreset_mode is gym.vector.AutoresetMode.SAME_STEP
    stacked, space = gridarena.sb3_env(game[0], 2, **game[1]), envs.single_action_space
    stacked.seed(0), stacked.reset()
    observations, info = envs.reset(seed=0)
    ends = np.cumsum(getattr(space, "nvec", None) if space.shape else [space.n])[:-1]
    given, own = (np.split(m["action_mask"][1].ravel(), ends) for m in (observations, info))
    for component, original in zip(given, own, strict=True):
        wanted = original if original.any() else np.arange(len(original)) == 0
        np.testing.assert_equal(component, wanted)
    np.testing.assert_equal(stacked.action_masks(), observations["action_mask"].reshape(2, -1))


@each_engine
def test_the_mask_wrappers_spec_survives_json(game):
    env = gridarena.mask_in_observation(gym.make(game[0], **game[1]), "seen", "legal")
    again = gym.make(EnvSpec.from_json(env.spec.to_json()))
    np.testing.assert_equal(again.reset(seed=0)[0], env.reset(seed=0)[0])
    assert again.spec.to_json() == env.spec.to_json()


def test_stored_specs_make_their_environments(samples):
    shapes = []
    for line in (samples / "env-specs-v1.jsonl").read_text().splitlines():
        make = gym.make_vec if "num_envs" in json.loads(line)["kwargs"] else gym.make
        seen, _ = make(EnvSpec.from_json(line)).reset(seed=0)
        shapes.append((seen["observations"] if isinstance(seen, dict) else seen).shape[:-1])
    assert [len(shape) for shape in shapes] == [2, 2, 2, 3, 3, 2]
    assert (shapes[0], shapes[3], shapes[5]) == ((4, 4), (2, 4, 4), (4, 4))
