"""Who may take a seat in the window, how they are asked, and under which rules."""

import gymnasium as gym
import numpy as np
import pytest

import gridarena
from gridarena._viewer.live import GameRequest
from griddly_lite._viewing.live import open_game as open_grid
from gym_microrts._viewing.live import open_game as open_match
from scenarios import make_vec


class Diary:
    """A trained policy that does nothing, and notes what it is asked."""

    def __init__(self, env_id, **env_kwargs):
        self.env_id, self.env_kwargs, self.calls, self.seen = env_id, env_kwargs, [], []

    def __call__(self, observations, info):
        self.calls.append(("act", info["episode_start"].tolist()))
        self.seen.append(observations.copy())
        if "unit_cells" not in info:
            return np.zeros(len(observations), int)
        # Its last legal choice, so that its units are busy on most ticks.
        return (info["action_mask"] * np.arange(35)).argmax(axis=2)

    def explain(self, observations, info):
        self.calls.append(("explain", info["episode_start"].tolist()))
        mask = info.get("joint_action_mask", info["action_mask"])
        return np.zeros(mask.shape), np.arange(len(mask)) + len(self.seen)


def microrts(**options):
    return Diary("MicroRTS-v0", map="basesWorkers8x8", actions="units", **options)


def play(game, steps=10_000):
    for _ in range(steps):
        if not game.ended:
            game.step()
    return game


def test_a_policy_in_several_seats_is_asked_once_a_step_for_all_of_them():
    policy = Diary("GridGame-v0", game="coin_rush", max_steps=2, render_view=1)
    game = open_grid(GameRequest(None, [policy]), None)
    scene = play(game).make_scene()
    assert scene.summary() == "Time is up"
    assert scene.facts()[-2:] == [("Value to player 0", "+2.00"), ("Value to player 1", "+3.00")]
    game.restart()
    game.step()
    starts = [start for call, start in policy.calls if call == "act"]
    assert starts == [[True, True], [False, False], [True, True]]


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("pace", [{}, {"skip_ticks": True}, {"skip_ticks": True, "frame_skip": 6}])
def test_a_policy_sees_in_the_window_just_what_its_environment_would_show_it(pace, seat):
    shown, trained = microrts(**pace), microrts(**pace)
    players = ["passiveAI", shown] if seat else [shown, "passiveAI"]
    play(open_match(GameRequest(None, players, seed=1, max_steps=140), None))
    envs = make_vec(**trained.env_kwargs, seat=seat, max_steps=140)
    (observations, info), truncated = envs.reset(seed=1), [False]
    while not truncated[0]:
        observations, _, _, truncated, info = envs.step(trained(observations, info))
    np.testing.assert_array_equal(shown.seen, trained.seen)
    assert shown.calls[:2] == [("explain", [True]), ("act", [True])]


@pytest.mark.parametrize("players", ["f human", "human f", "passiveAI f", "run f", "f f"])
def test_a_plain_function_plays_microrts_in_any_seat(players):
    asked = []

    def function(observations, info):
        state = info["game_states"][0]
        asked.append((state.player, state.tick, observations.shape[1:3]))
        return np.zeros((1, 64, 7), int)

    named = {"f": function, "run": microrts()}
    request = GameRequest("basesWorkers8x8", [named.get(one, one) for one in players.split()])
    scene = play(open_match(request, None), 2).make_scene()
    seats = [seat for seat, one in enumerate(players.split()) if one == "f"]
    assert asked == [(seat, tick, (8, 8)) for tick in (0, 1) for seat in seats]
    assert scene.report((1, 1)).choices


def test_a_class_plays_a_grid_game_with_no_explanation():
    class Downhill:
        def __call__(self, observations, info):
            return [4]

    game = play(open_grid(GameRequest("coin_rush", ["idle", Downhill], seed=0), None), 1)
    envs = gym.make_vec("griddly_lite:GridGame-v0", 2, game="coin_rush")
    envs.reset(seed=0)
    np.testing.assert_array_equal(game._batch.observations, envs.step(np.array([0, 4]))[0])
    assert {one.probability for one in game.make_scene().report(None).choices} == {None}


@pytest.mark.parametrize(("opener", "name"), [(open_grid, "crates"), (open_match, "pillars8x8")])
@pytest.mark.parametrize(
    ("answer", "expected"),
    [(lambda: 1 / 0, r"(?s)clumsy failed.*test_players.py.*ZeroDivision"), (list, "shape")],
)
def test_a_player_that_fails_ends_the_game_with_the_cause(opener, name, answer, expected):
    def clumsy(observations, info):
        return answer()

    game = opener(GameRequest(name, [clumsy]), None)
    with pytest.raises(gridarena.Error, match=expected):
        game.step()
    assert game.ended
    game.restart()
    assert not game.ended


def test_the_time_limit_grows_with_the_map_unless_a_person_plays():
    bots = ["passiveAI", "passiveAI"]
    limits = [
        open_match(GameRequest(name, players), None).caption.time_limit
        for name, players in [("pillars8x8", bots), ("canyons24x24", bots), ("pillars8x8", [])]
    ]
    assert limits == [2000, 6000, None]
    game = play(open_match(GameRequest("pillars8x8", bots, max_steps=3), None))
    assert (game.time, game.make_scene().summary()) == (3, "Time is up")


def test_a_run_brings_its_rules_from_either_seat():
    game = open_match(GameRequest(None, ["human", microrts(partial_obs=True, unit_types=2)]), None)
    assert game.make_scene().view == "0"
    assert game.caption.table.by_name["Base"].produce_time == 200


def test_runs_that_know_different_rules_do_not_meet_unasked():
    with pytest.raises(gridarena.InputError, match="different unit tables"):
        open_match(GameRequest(None, [microrts(), microrts(unit_types=2)]), None)
    players = [microrts(unit_types=1), microrts(partial_obs=True)]
    with pytest.raises(gridarena.InputError, match="Add --fog"):
        open_match(GameRequest(None, players), None)
    assert play(open_match(GameRequest(None, players, fog=True), None), 1).time == 1
    players = [Diary("GridGame-v0", game=game) for game in ("coin_rush", "crates")]
    with pytest.raises(gridarena.InputError, match="Name the game"):
        open_grid(GameRequest(None, players), None)


def test_levels_may_be_a_list_a_generator_or_larger_than_those_of_training():
    def width(level, index=None):
        policy = Diary("GridGame-v0", game="crates", level="A c o")
        game = play(open_grid(GameRequest(None, [policy], level), index), 1)
        return game.level, game.levels, policy.seen[0].shape[2]

    assert width(None) == (None, 1, 3)
    assert width(["A c . o", "A c . . o"], 1) == (1, 2, 5)
    assert width(lambda random: "A . c o") == (None, 1, 4)
    assert width(range(2, 4))[:2] == (2, 5)
