"""The bundled games: each is sound, can be won, and passes the ecosystem's own checks."""

import json

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test
from tiny_games import DOWN, LEFT, RIGHT, UP, make_vec

import gridarena
from griddly_lite import solve
from griddly_lite._language.catalogue import catalogue

COMPETITIVE = ("coin_rush", "skirmish")
GAMES = {row["game"]: row for row in catalogue()}
LEVELS = [(name, n) for name, row in GAMES.items() for n in range(row["levels"])]


def test_there_are_ten_games_of_five_levels_and_all_are_sound(cli):
    assert len(GAMES) >= 10
    assert all(row["levels"] >= 5 for row in GAMES.values())
    status, output, _ = cli("check", *GAMES, "--seconds", 60)
    assert status == 0
    assert output.count("every level can be won") == len(GAMES) - len(COMPETITIVE)
    assert "note" not in output
    assert json.loads(cli("list", "games", "--json")[1])["games"] == list(GAMES.values())


def results_of(game, level, line):
    envs = make_vec(GAMES[game]["players"], game=game, level=level)
    envs.reset(seed=0)
    return [envs.step(actions)[4]["result"].tolist() for actions in line][-1]


@pytest.mark.parametrize(("game", "level"), [one for one in LEVELS if one[0] not in COMPETITIVE])
def test_every_level_can_be_won(game, level):
    line = solve(game, level, seconds=60, shorten=False, threads=1).actions
    assert set(results_of(game, level, line.reshape(len(line), GAMES[game]["players"], -1))) == {1}


def test_three_coins_win_the_rush():
    line = [LEFT, UP, RIGHT, RIGHT, RIGHT, DOWN, DOWN, LEFT]
    assert results_of("coin_rush", 0, [[one, 0] for one in line]) == [1, -1]


def test_a_skirmish_is_won_by_mining_training_and_attacking():
    mine = [[2, 1, 0, UP], [2, 0, 0, LEFT], [1, 0, 1, LEFT]]
    train = [[1, 1, 1, RIGHT], *[[0, 0, 0, 0]] * 4]
    march = [[2, 1, 0, RIGHT], [3, 1, 0, RIGHT], [4, 1, 0, DOWN], *[[4, 2, 1, DOWN]] * 4]
    assert results_of("skirmish", 0, [[one, [0] * 4] for one in mine + train + march]) == [1, -1]


@pytest.mark.parametrize("game", [name for name, row in GAMES.items() if row["players"] == 1])
@pytest.mark.parametrize("observer", ["Vector", "ASCII", "Entity"])
def test_gymnasiums_checker(game, observer):
    env = gym.make("GridGame-v0", game=game, observer=observer).unwrapped
    check_env(env, skip_render_check=observer != "Vector")


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
@pytest.mark.parametrize("game", GAMES)
def test_pettingzoos_checks(game):
    options = {"game": game, "max_steps": 30}
    parallel_api_test(gridarena.parallel_env("GridGame-v0", **options), num_cycles=50)
    parallel_seed_test(lambda: gridarena.parallel_env("GridGame-v0", **options))
    api_test(gridarena.aec_env("GridGame-v0", **options), num_cycles=50)
    seed_test(lambda: gridarena.aec_env("GridGame-v0", **options), num_cycles=20)


@pytest.mark.parametrize("game", GAMES)
def test_samples_come_from_the_joint_mask_and_the_components_sum_it_up(game):
    envs = make_vec(16, game=game, level=range(5))
    _, info = envs.reset(seed=0)
    for _ in range(60):
        joint, actions = info["joint_action_mask"], envs.sample_actions().reshape(16, -1)
        assert joint[np.arange(16), *actions.T].all()
        axes = range(1, joint.ndim)
        components = [joint.any(axis=tuple(set(axes) - {axis})) for axis in axes]
        assert np.array_equal(info["action_mask"], np.concatenate(components, axis=1))
        assert components[-1][:, 0].all()
        *_, info = envs.step(actions)


@pytest.mark.parametrize(("level", "gap"), list(enumerate([6, 9, 12, 16, 20])))
def test_recall_can_be_won_by_memory_alone(level, gap):
    envs = make_vec(400, game="recall", level=level)
    first, _ = envs.reset(seed=0)
    is_red = first[:, envs.feature_names.index("red_key")].any(axis=(1, 2))
    assert 0.4 < is_red.mean() < 0.6
    random = np.random.default_rng(0)
    envs.step(random.integers(3, size=400))
    for _ in range(gap):
        # Whatever was done, and whatever the key was, all see the same.
        seen, _, ended, _, info = envs.step(random.integers(3, size=400))
        assert (seen == seen[0]).all()
        assert (info["joint_action_mask"] == info["joint_action_mask"][0]).all()
        assert not ended.any()
    _, rewards, _, _, info = envs.step(np.full(400, 1))
    assert rewards.tolist() == info["result"].tolist() == np.where(is_red, 1, -1).tolist()
