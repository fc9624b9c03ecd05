"""What `play_match` says about a game, and how it treats players that fail."""

import sys

import numpy as np
import pytest

from gridarena import Error
from gym_microrts import bot_names, play_match
from scenarios import drawn


def idle(observations, info):
    return np.zeros((*info["action_mask"].shape[:2], 7), int)


class ThrowsOnThirdCall:
    def __init__(self):
        self.calls = 0

    def __call__(self, observations, info):
        self.calls += 1
        return idle(observations, info) * (1 // (3 - self.calls))


class CannotBeMade(ThrowsOnThirdCall):
    def __init__(self):
        raise KeyError("no weights")


def test_bot_names_has_the_built_in_and_the_competition_bots():
    assert {"passiveAI", "marshal", "coacAI", "droplet"} <= set(bot_names())
    bot_names().clear()
    assert bot_names()


def test_the_ending_tells_a_timeout_from_both_sides_falling():
    assert play_match("workerRushAI", "passiveAI", drawn("Ww")).ending == "win"
    fell = play_match("workerRushAI", "workerRushAI", drawn("Ww"))
    late = play_match("passiveAI", "passiveAI", drawn("Ww"), max_steps=9)
    assert [(one.winner, one.ending, one.error) for one in (fell, late)] == [
        (-1, "both fell", ""),
        (-1, "timeout", ""),
    ]


def test_the_default_time_limit_grows_with_the_map():
    limits = [play_match("passiveAI", "passiveAI", f"random{n}x{n}").ticks for n in (8, 32)]
    assert 2000 <= limits[0] < limits[1]


def test_identical_games_have_one_digest_whatever_their_seeds():
    def digests(first, second, map="basesWorkers8x8", **options):
        return {play_match(first, second, map, seed=seed, **options).digest for seed in range(5)}

    assert len(digests("workerRushAI", "lightRushAI")) == 1
    assert digests("workerRushAI", "lightRushAI") != digests("lightRushAI", "workerRushAI")
    assert len(digests("randomBiasedAI", "passiveAI", max_steps=100)) == 5
    assert len(digests("passiveAI", "passiveAI", "random12x12", max_steps=1)) == 5
    assert digests(idle, "lightRushAI", max_steps=50) == digests(
        "passiveAI", "lightRushAI", max_steps=50
    )


def test_two_ways_to_one_end_have_two_digests():
    def walker(*directions):
        steps = iter(directions)

        def policy(observations, info):
            actions = idle(observations, info)
            if info["action_mask"].any():
                actions[..., :2] = 1, next(steps, 0)
            return actions

        return play_match(policy, "passiveAI", drawn("W..\n..w"), max_steps=20).digest

    assert walker(1, 2) == walker(1, 2) != walker(2, 1)


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("rival", ["passiveAI", idle])
@pytest.mark.parametrize(
    ("player", "tick", "cause"),
    [
        (ThrowsOnThirdCall, 2, "ZeroDivisionError"),
        (CannotBeMade, 0, "KeyError: 'no weights' at " + __file__),
        (lambda observations, info: sys.exit(1), 0, "SystemExit"),
        (lambda observations, info: [1, 2], 0, "shape"),
        (lambda observations, info: idle(observations, info) + 99, 0, "must be from 0 to 5"),
    ],
)
def test_a_python_player_that_fails_loses_only_if_asked(player, tick, cause, rival, seat):
    players = [player, rival][:: 1 - 2 * seat]
    result = play_match(*players, "basesWorkers4x4", on_error="lose")
    assert (result.winner, result.ticks, result.ending) == (1 - seat, tick, "crash")
    assert cause in result.error
    with pytest.raises((ZeroDivisionError, KeyError, SystemExit, Error)):
        play_match(*players, "basesWorkers4x4")


def test_tournament_rules_hide_neither_bad_arguments_nor_ctrl_c():
    def interrupted(observations, info):
        raise KeyboardInterrupt

    with pytest.raises(Error, match="unknown bot"):
        play_match("nobody", idle, on_error="lose")
    with pytest.raises(Error, match="unknown on_error"):
        play_match(idle, idle, on_error="warn")
    with pytest.raises(KeyboardInterrupt):
        play_match("passiveAI", interrupted, on_error="lose")
