"""The option `trace`."""

import gymnasium as gym
import numpy as np
import pytest
from tiny_games import DOWN, LEFT, RIGHT, UP, make_vec

import griddly_lite
from gridarena import Error
from griddly_lite._language.catalogue import bundled

GAME = """\
Environment:
  Player: {AvatarObject: hero}
  Levels: [". d . .\\nw A b b\\n. t . .\\n"]
Objects:
  - {Name: hero, MapCharacter: A, Variables: [{Name: keys, InitialValue: 1}]}
  - {Name: door, MapCharacter: d}
  - {Name: box, MapCharacter: b}
  - {Name: trap, MapCharacter: t}
  - {Name: wall, MapCharacter: w}
Actions:
  - Name: move
    Behaviours:
      - Src:
          Object: hero
          Preconditions:
            - gt: [keys, 0]
            - gte: [keys, 3]
        Dst: {Object: door, Commands: [remove: true]}
      - Src:
          Object: hero
          Commands:
            - reward: 2
            - mov: _dest
        Dst: {Object: box, Commands: [cascade: _dest]}
      - {Probability: 0, Src: {Object: hero}, Dst: {Object: trap}}
"""


def traced(action):
    env = gym.make("GridGame-v0", game=GAME, trace=True).unwrapped
    env.reset(seed=0)
    env.step(action)
    return env.trace()


def test_a_trace_names_the_precondition_that_stopped_a_behaviour():
    assert str(traced(UP)) == (
        "player 1: move, by hero at 1, 1, meets door at 1, 0\n"
        "  the behaviour at line 13 was stopped: gte: [keys, 3] at line 17 compared 1 with 3"
    )


def test_a_trace_follows_nested_actions_and_blocked_moves():
    push, cascade = traced(RIGHT)
    assert (push.outcome, push.blocked_at, push.rewards) == ("blocked", 23, {1: 2})
    assert (cascade.depth, cascade.player, cascade.source_cell) == (1, 0, (2, 1))
    assert cascade.outcome == "no behaviour"


@pytest.mark.parametrize(
    ("action", "outcomes"), [(LEFT, ["no behaviour"]), (DOWN, ["unlucky"]), (0, [])]
)
def test_a_trace_says_why_nothing_ran(action, outcomes):
    assert [one.outcome for one in traced(action)] == outcomes


def test_each_game_has_its_own_trace_and_all_count():
    envs = make_vec(3, game=GAME, trace=True, max_steps=1, autoreset_mode="SAME_STEP", threads=2)
    envs.reset(seed=0)
    for _ in range(2):
        envs.step([UP, DOWN, RIGHT])
    envs.sample_actions()
    assert [envs.trace(game)[0].destination for game in range(3)] == ["door", "trap", "box"]
    assert envs.behaviour_counts() == [
        ("move", 0, 13, 2, 2, 0),
        ("move", 1, 19, 2, 0, 2),
        ("move", 2, 25, 2, 0, 0),
    ]


def test_a_full_log_spoils_only_the_traces_that_it_cuts():
    envs = make_vec(4, game=GAME, trace=True, limits={"history": 12})
    envs.reset(seed=0)
    envs.step([UP] * 4)
    assert envs.trace(0)[0].outcome == "stopped"
    with pytest.raises(Error, match="trace of game 3 is incomplete"):
        envs.trace(3)
    assert envs.behaviour_counts()[0].stopped == 4


def test_the_trace_outlives_a_rule_that_fails():
    env = gym.make("GridGame-v0", game=GAME, trace=True, limits={"depth": 1}).unwrapped
    env.reset(seed=0)
    with pytest.raises(griddly_lite.GameRuleError):
        env.step(RIGHT)
    assert [(one.destination, one.outcome) for one in env.trace()] == [("box", "failed")]


def test_tracing_must_be_asked_for():
    with pytest.raises(Error, match="trace=True"):
        make_vec(1).trace()


@pytest.mark.parametrize("game", list(bundled()))
def test_tracing_changes_no_game_and_accounts_for_the_rewards(game):
    plain, watched = (make_vec(2, game=game, level=3, trace=on) for on in (False, True))
    for envs in (plain, watched):
        envs.reset(seed=1)
    for _ in range(60):
        _, rewards, ended, *_ = watched.step(watched.sample_actions())
        plain.step(plain.sample_actions())
        if not ended[0]:  # or the end rules add theirs
            assert sum(one.rewards.get(1, 0) for one in watched.trace()) == rewards[0]
    assert plain.get_state() == watched.get_state()
    assert np.any([count.ran for count in watched.behaviour_counts()])
