"""One game's snapshots, copies and readable states, through every adapter."""

import gymnasium as gym
import numpy as np
import pytest

import gridarena
from engines import each_batch, each_duel, each_engine, play, started


def games_of(envs):
    return [envs.get_state(game=game) for game in range(envs.num_envs)]


@each_batch
def test_a_game_goes_on_in_another_batch_as_it_would_have_in_its_own(game):
    envs, model = started(game, 3), gym.make_vec(game[0], 5, **game[1])
    seen = play(envs, 12)[0]
    observations, _ = model.set_state(envs.get_state(game=1))
    assert (observations == seen[1]).all()
    assert (play(model, 15)[0] == play(envs, 15)[0][1]).all()


@each_batch
def test_game_g_goes_on_from_seed_plus_g(game):
    envs = started(game, 3)
    play(envs, 5)
    state, alone = envs.get_state(game=0), started(game, 1, seed=77)
    envs.set_state(state, seed=10)
    alone.set_state(state, seed=12)
    play(envs, 30), play(alone, 30)
    assert len(set(games_of(envs))) == 3
    assert envs.get_state(game=2) == alone.get_state(game=0)


@each_engine
def test_playouts_of_a_single_environment_differ_by_their_seeds(game):
    env = gym.make(game[0], **game[1]).unwrapped
    env.reset(seed=0)
    state, playouts = env.get_state(), []
    for seed in (0, 1, 2, 0):
        env.set_state(state, seed=seed)
        playouts.append(b"".join(play(env, 1)[0].tobytes() for _ in range(25)))
    assert len(set(playouts)) == 3
    assert playouts[0] == playouts[3]


@each_batch
@pytest.mark.parametrize("games", [None, [2, 0], np.array([False, False, True]), 2, []])
@pytest.mark.parametrize("seed", [None, 4])
def test_copying_is_loading_without_the_bytes(game, games, seed):
    copied, loaded = started(game, 3), started(game, 3)
    play(copied, 9), play(loaded, 9)
    before = games_of(loaded)
    np.testing.assert_equal(
        copied.copy_game(0, games, seed)[0], loaded.set_state(before[0], games, seed)[0]
    )
    assert games_of(copied) == games_of(loaded)
    assert (games_of(loaded)[1] == before[1]) == (games is not None)


@each_engine
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda envs, one: envs.get_state(game=2), "from 0 to 1"),
        (lambda envs, one: envs.set_state(one, games=[2]), "from 0 to 1"),
        (lambda envs, one: envs.set_state(one, games=[-1]), "from 0 to 1"),
        (lambda envs, one: envs.set_state(one, games=[0.5]), "from 0 to 1"),
        (lambda envs, one: envs.set_state(one, seed=-1), "seed must be"),
        (lambda envs, one: envs.set_state(one[:-1]), "damaged"),
        (lambda envs, one: envs.set_state(envs.get_state(), games=[0]), r"get_state\(game="),
        (lambda envs, one: envs.copy_game(5), "source must be"),
    ],
)
def test_a_refusal_changes_nothing(game, call, message):
    envs = started(game, 2)
    one = envs.get_state(game=0)
    play(envs, 3)
    before = envs.get_state()
    with pytest.raises(gridarena.InputError, match=message):
        call(envs, one)
    assert envs.get_state() == before


@each_engine
def test_a_refused_game_does_not_start_the_batch(game):
    envs = gym.make_vec(game[0], 2, **game[1])
    with pytest.raises(gridarena.InputError):
        envs.set_state(started(game, 1).get_state(game=0)[:-1])
    with pytest.raises(gym.error.ResetNeeded):
        envs.sample_actions()


@each_engine
def test_a_whole_batch_of_another_size_is_told_of_one_games_snapshots(game):
    with pytest.raises(gridarena.InputError, match=r"get_state\(game=0\)"):
        started(game, 2).set_state(started(game, 1).get_state())


@each_duel
def test_pettingzoo_forks_whole_games(game):
    one, many = (gridarena.parallel_env(game[0], num_games=n, **game[1]) for n in (None, 3))
    one.reset(seed=0)
    for _ in range(12):
        seen = one.step(one.sample_actions())[0]
    many.reset(seed=1)
    many.set_state(one.get_state(game=0), games=[1])
    observations, _ = many.copy_game(1, [2])
    assert all((observations[agent][1:] == seen[agent]).all() for agent in seen)
    assert [(state == one.state()).all() for state in many.state()] == [False, True, True]
    assert many.state_space.contains(many.state())
    turns = gridarena.mask_in_observation(gridarena.aec_env(game[0], **game[1]))
    turns.set_state(one.get_state(game=0), seed=3)
    assert turns.state_space.contains(turns.state())
    np.testing.assert_equal(turns.state(), one.state())
    assert turns.game_states["player_1"] == one.game_states["player_1"]


@each_engine
def test_game_states_are_of_now_or_refused(game):
    envs, env = started(game, 2), gym.make(game[0], **game[1]).unwrapped
    env.reset(seed=1)
    lazy, kept = envs.game_states, list(envs.game_states)
    assert (len(lazy), lazy[-1], lazy[:1]) == (2, env.game_state, kept[:1])
    play(envs, 1)
    assert envs.game_states[0] != kept[0]
    with pytest.raises(gridarena.Error, match=r"list\(envs.game_states\)"):
        lazy[0]
