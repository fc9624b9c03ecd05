"""A bot's advice, in the form of the caller's actions."""

import gymnasium as gym
import numpy as np
import pytest

from gridarena import Error
from gym_microrts import actions, play_match
from gym_microrts._game.release import RELEASE
from scenarios import DOWN, UP, drawn, grid_actions, make_vec, move, position

ENCODINGS = [{}, {"observation": "units"}]


def follow_the_teacher(envs):
    """The result and the ticks of each slot's first episode. Every order must be in the mask."""
    sizes = envs.single_action_space.nvec[: 7 if envs.action_masks().shape[2] == 78 else 1]
    results, ticks = np.zeros(envs.num_envs, int), np.zeros(envs.num_envs, int)
    playing = np.ones(envs.num_envs, bool)
    while playing.any():
        advice, masks = envs.teacher_actions(), envs.action_masks()
        orders = advice.reshape(envs.num_envs, -1, len(sizes))
        allowed = np.take_along_axis(masks, orders + sizes.cumsum() - sizes, axis=2)
        assert allowed[orders != 0].all()
        _, _, terminated, truncated, info = envs.step(advice)
        ticks += playing * info["elapsed_ticks"]
        results += playing * info["result"]
        playing &= ~(terminated | truncated)
    return results.tolist(), ticks.tolist()


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_following_a_rush_bot_wins_about_when_the_bot_itself_does(encoding, seat):
    """Not on the very tick: a bot's own waits last longer."""
    players = ["rangedRushAI", "passiveAI"][:: 1 - 2 * seat]
    own = play_match(*players, map="basesWorkers10x10", seed=0)
    envs = make_vec(map="basesWorkers10x10", teacher="rangedRushAI", seat=seat, **encoding)
    results, (ticks,) = follow_the_teacher(envs)
    assert (results, own.winner) == ([1], seat)
    assert ticks == pytest.approx(own.ticks, rel=0.1)


@pytest.mark.parametrize("fog", [False, True])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_following_marshal_beats_a_rush(encoding, fog):
    options = {"opponent": "POLightRush", "seat": "random", "partial_obs": fog, **encoding}
    envs = make_vec(4, map="basesWorkers12x12", teacher="marshal", skip_ticks=True, **options)
    assert follow_the_teacher(envs)[0] == [1] * 4


def test_both_seats_of_a_self_play_game_are_advised():
    layout = drawn("W w")
    envs = make_vec(2, map=layout, opponent="self", teacher="workerRushAI", observation="units")
    assert envs.teacher_actions()[:, 0].tolist() == [31, 31]


def test_a_competition_bot_teaches(installed):
    installed(RELEASE)
    envs = make_vec(2, teacher="coacAI", opponent="randomAI", observation="units", skip_ticks=True)
    assert follow_the_teacher(envs)[0] == [1, 1]


def test_asking_the_teacher_leaves_the_games_as_they_were():
    plain, taught = (
        make_vec(2, map="basesWorkers8x8", opponent="randomBiasedAI", teacher=teacher)
        for teacher in (None, "marshal")
    )
    for _ in range(200):
        taught.teacher_actions()
        for envs in (plain, taught):
            envs.step(envs.sample_actions())
    assert position(plain) == position(taught)
    assert plain.get_state() == taught.get_state()


def test_a_single_environment_has_a_teacher_too():
    env = gym.make("MicroRTS-v0", teacher="workerRushAI")
    env.reset(seed=0)
    advice = env.unwrapped.teacher_actions()
    assert advice.any()
    assert advice in env.action_space


def test_a_missing_or_unknown_teacher_is_named():
    with pytest.raises(Error, match="There is no teacher"):
        make_vec().teacher_actions()
    with pytest.raises(Error, match="Did you mean 'marshal'"):
        make_vec(teacher="marshall")


def test_a_python_policy_can_teach_and_what_the_mask_forbids_becomes_a_wait():
    def teacher(observations, info):
        orders = [move(0, 0, UP), move(2, 0, DOWN)]
        return [actions.encode_grid(orders, state) for state in info["game_states"]]

    envs = make_vec(map=drawn("W.W\n...\nw.."), teacher=teacher)
    np.testing.assert_array_equal(envs.teacher_actions(), grid_actions(envs, [move(2, 0, DOWN)]))
    teacher.env_kwargs = {"observation": "units"}
    with pytest.raises(Error, match="trained with observation='units'"):
        make_vec(teacher=teacher)
