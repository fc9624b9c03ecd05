"""Rules that would never end, or would leave the grid."""

import pytest
from tiny_games import RIGHT, Tiny, game_text, hero_does, internal, make_vec, trigger

from griddly_lite import GameRuleError

START = hero_does("exec: {Action: again}")
RUNAWAYS = {
    "depth": (START, internal("again", "hero", "exec: {Action: again}"), None),
    "delayed": (START, internal("again", "hero", "exec: {Action: again, Delay: 1}, " * 2), None),
    "work": (
        hero_does("exec: {Action: again, MetaData: {left: 60}}"),
        internal(
            "again",
            "hero",
            "gt: {Arguments: [meta.left, 0], Commands: ["
            + "set: [n, meta.left], decr: n, exec: {Action: again, MetaData: {left: n}}, " * 2
            + "]}",
        ),
        None,
    ),
    "objects": (
        hero_does("spawn: coin"),
        internal("again", "coin", "change_to: coin"),
        {"coin": "InitialActions: [Action: again]"},
    ),
}


@pytest.mark.parametrize("limit", RUNAWAYS)
def test_a_runaway_stops_with_an_error_that_names_the_rule_and_the_limit(limit):
    behaviours, actions, objects = RUNAWAYS[limit]
    envs = make_vec(64, game=game_text(behaviours, "A . .", actions, objects), threads=2)
    envs.reset()
    with pytest.raises(GameRuleError, match=rf'(?s)<game>:\d+:\d+: the action "again".*"{limit}"'):
        [envs.step([RIGHT] * 64) for _ in range(20)]
    assert envs.reset()[0].any()


def test_a_clone_of_a_game_that_has_failed_draws_its_own_board():
    game = Tiny(hero_does("mov: _dest, set: [_playerId, 7]"), "A . .")
    with pytest.raises(GameRuleError):
        game.play(RIGHT)
    seen = game.env.clone().step(0)[0]
    assert seen.nonzero()[1].tolist() == [1]


def test_a_runaway_during_reset():
    objects = {"box": "InitialActions: [Action: again]"}
    text = game_text(
        level="A b", actions=internal("again", "box", "cascade: _dest"), objects=objects
    )
    with pytest.raises(GameRuleError, match='"again"'):
        make_vec(game=text).reset()


def test_limits_can_be_raised():
    count = "incr: n, lt: {Arguments: [n, 30000], Commands: [exec: {Action: again}]}"
    with pytest.raises(GameRuleError, match="depth"):
        Tiny(START, actions=internal("again", "hero", count)).play(RIGHT)
    game = Tiny(START, actions=internal("again", "hero", count), limits={"depth": 40_000})
    game.play(RIGHT)
    assert game.each("hero") == [30000]


def test_a_search_is_bounded():
    call = "exec: {Action: move, Delay: 1, Search: {TargetLocation: [-5, 0], MaxDepth: 2000000000}}"
    level = "A" + " ." * 50
    assert Tiny(hero_does(call), level).play(RIGHT) == [0]
    with pytest.raises(GameRuleError, match="search"):
        Tiny(hero_does(call), level, limits={"search": 20}).play(RIGHT)


@pytest.mark.parametrize("far", [2**31 - 1, -(2**31)])
def test_extreme_numbers_stay_inside_the_arrays(far):
    commands = f"spawn: box, exec: {{Action: move, Delay: {2**31 - 1}}}, mov: [{far}, {far}]"
    near = trigger(f"Range: 2147483647, Offset: [{far}, 1]", hero_does("", "box"))
    game = Tiny(
        hero_does(commands, "_boundary"),
        "A b",
        near,
        mapping=f"{{Inputs: {{1: {{VectorToDest: [{far}, {far}]}}}}}}",
        Observers=f"Vector: {{TrackAvatar: true, OffsetX: {far}, OffsetY: {far}}}",
    )
    game.play(1, 1, 10**15, -1)
    assert (game.board, game.observation.any()) == ("A b", False)


@pytest.mark.filterwarnings("ignore::griddly_lite.GameFileWarning")
@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("set: [_playerId, 7]", "to player 7"),
        ("set: [n, 9], exec: {Action: move, ActionId: n}", "input 9"),
        ("mov: _dest, incr: dst.n", '"_empty" does not have'),
        ("rot: _dir", "no facing"),
    ],
)
def test_an_impossible_command_is_an_error(command, message):
    mapping = "{Inputs: {1: {VectorToDest: [1, 0], OrientationVector: [2, 0]}}}"
    with pytest.raises(GameRuleError, match=message):
        Tiny(hero_does(command), mapping=mapping).play(1)
