"""The rules of the language, one at a time."""

import pytest
from tiny_games import (
    DOWN,
    LEFT,
    RIGHT,
    UP,
    WALK,
    Tiny,
    game_text,
    hero_does,
    internal,
    make_vec,
    trigger,
)

from griddly_lite import GameRuleError
from griddly_lite._language.orders import cell_hash, hash_order, string_hash

PUSH = f"""{WALK}, {hero_does("mov: _dest", "box", "cascade: _dest")},
    {{Src: {{Object: box, Commands: [mov: _dest]}}}}"""
TWO = "{AvatarObject: hero, Count: 2}"
TURNS = """{Relative: true, Inputs: {
    1: {OrientationVector: [1, 0]}, 2: {VectorToDest: [0, -1], OrientationVector: [0, -1]}}}"""


def test_a_box_moves_only_into_a_free_cell():
    game = Tiny(PUSH, ". b A b b .")
    game.play(RIGHT, LEFT, LEFT)
    assert game.board == "b A . b b ."


def test_actions_meet_the_top_object_and_only_the_same_layer_blocks():
    game = Tiny(hero_does("mov: _dest, reward: 1", "mat"), "A m m/b")
    assert game.play(RIGHT, RIGHT) == [1, 0]
    assert game.board == ". m/A m/b"


def test_a_failed_move_ends_the_instance_and_keeps_what_was_earned():
    nested = "reward: 1, if: {Conditions: {eq: [0, 0]}, OnTrue: [mov: _dest]}, reward: 10"
    assert Tiny(hero_does(nested, "box"), "A b").play(RIGHT) == [1]


def test_a_failure_in_dst_skips_src():
    assert Tiny(hero_does("reward: 10", "box", "reward: 1, mov: _src"), "A b").play(RIGHT) == [1]


def test_the_destination_is_looked_up_again_at_every_use():
    game = Tiny(hero_does("mov: _dest, mov: _dest, set: [dst.n, 7]"), "A . . b")
    game.play(RIGHT)
    assert (game.board, game.each("box")) == (". . A b", [7])


def test_mov_takes_coordinates_and_the_source_position():
    game = Tiny(
        hero_does("nop: 1", "mat", "mov: _src") + "," + hero_does("mov: [2, _y]"), ". . . | A m ."
    )
    game.play(RIGHT, UP)
    assert game.board == ". . . | m . A"


def test_behaviours_run_last_declared_first_and_all_dst_before_any_src():
    first = hero_does("add: [g, g], add: [g, 1]", then="add: [g, g]")
    game = Tiny(f"{first}, {hero_does('add: [g, 100]', then='set: [g, 3]')}")
    game.play(RIGHT)
    assert game.value("g") == (3 * 2 + 100) * 2 + 1


def test_a_behaviour_with_preconditions_displaces_those_without():
    guarded = "{Src: {Object: hero, Preconditions: [eq: [n, 1]], Commands: [reward: 5]}}"
    assert Tiny(f"{hero_does('reward: 1')}, {guarded}").play(RIGHT) == [0]


def test_if_one_behaviour_passes_its_draw_all_run():
    never = "{Probability: 0, Src: {Object: hero, Commands: [reward: 5]}}"
    assert Tiny(never).play(RIGHT) == [0]
    assert Tiny(f"{never}, {hero_does('reward: 1')}").play(RIGHT) == [6]


def test_a_probability_is_that_share_of_the_steps():
    game = Tiny("{Probability: 0.25, Src: {Object: hero, Commands: [reward: 1]}}")
    assert 200 < sum(game.play(*[RIGHT] * 1000)) < 300


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("eq: [1, 1]", True),
        ("neq: [1, 1]", False),
        ("gt: [1, 1]", False),
        ("gte: [1, 1]", True),
        ("lt: [-1, 1]", True),
        ("lte: [2, 1]", False),
        ("and: [eq: [_x, 1], or: [eq: [_dx, 5], eq: [_dy, 1]], eq: [_playerId, 1]]", True),
        ("or: [eq: [_y, 1], and: [eq: [0, 0], eq: [dst._x, 0]]]", False),
    ],
)
def test_conditions(condition, holds):
    choice = f"if: {{Conditions: {{{condition}}}, OnTrue: [reward: 1], OnFalse: [reward: 2]}}"
    assert Tiny(hero_does(choice), ". A[D] .").play(RIGHT) == [1 if holds else 2]


def test_arithmetic_wraps_at_32_bits():
    commands = "set: [n, 2147483647], incr: n, sub: [g, 3], decr: g, set_tile: 2"
    game = Tiny(hero_does(commands + ", lt: {Arguments: [n, 0], Commands: [reward: g]}"))
    assert game.play(RIGHT) == [-4]
    assert (game.each("hero"), game.each("hero", "RenderTileId")) == ([-(2**31)], [2])


def test_steps_is_the_tick_in_behaviours_and_masks():
    late = "{Src: {Object: hero, Preconditions: [gte: [_steps, 2]], Commands: [reward: _steps]}}"
    game = Tiny(late)
    assert game.play(RIGHT, RIGHT) == [0, 0]
    assert game.env.game.build_valid_action_trees() == [{0: {}, RIGHT: {}}]
    assert game.play(RIGHT) == [2]


def test_relative_inputs_turn_with_the_avatar():
    game = Tiny(f"{WALK}, {hero_does('rot: _dir', 'hero')}", "A . | . .", mapping=TURNS)
    game.play(1, 2, 1, 2)
    assert game.board == ". . | . A[D]"


def test_empty_and_boundary_run_commands_for_the_originator():
    behaviours = f"{hero_does('', then='spawn: box')}, {hero_does('', '_boundary', 'reward: 3')}"
    game = Tiny(behaviours, "A .")
    assert game.play(RIGHT, LEFT) == [0, 3]
    assert game.board == "A b1"


def test_change_to_starts_afresh_and_the_old_objects_delayed_actions_lapse():
    then = "set: [n, 4], exec: {Action: pay, Delay: 2}, change_to: coin, reward: n"
    game = Tiny(hero_does("", "box", then), "A b1[L]", internal("pay", "[box, coin]", "reward: 9"))
    assert game.play(RIGHT, 0, 0) == [4, 0, 0]
    assert (game.board, game.each("coin")) == ("A c1", [0])


def test_a_removed_object_can_exec_but_not_move():
    then = "remove: true, mov: [2, 0], exec: {Action: pay}"
    game = Tiny(hero_does("", "box", then), "A b .", internal("pay", "box", "reward: 9"))
    assert game.play(RIGHT) == [9]
    assert game.board == "A . ."


def test_a_blocked_or_outside_spawn_does_nothing():
    born = {"coin": "InitialActions: [Action: count]"}
    spawns = hero_does("spawn: coin", "[box, _boundary]")
    game = Tiny(spawns, "A b", internal("count", "coin", "incr: g"), born)
    game.play(RIGHT, LEFT)
    assert (game.board, game.value("g")) == ("A b", 0)


def test_initial_actions_inherit_vectors_and_metadata_and_their_rewards_are_lost():
    mapping = "{Inputs: {1: {VectorToDest: [1, 0], MetaData: {power: 6}}}}"
    fly = internal("fly", "coin", "mov: _dest, set: [n, meta.power], reward: 1")
    game = Tiny(
        hero_does("spawn: coin"), "A . .", fly, {"coin": "InitialActions: [Action: fly]"}, mapping
    )
    assert game.play(1) == [0]
    assert (game.board, game.each("coin")) == ("A . c1", [6])


def test_the_inputs_metadata_wins_over_that_of_the_exec():
    pay = internal(
        "pay", "hero", "reward: meta.a, reward: meta.b", mapping="Inputs: {1: {MetaData: {a: 1}}}"
    )
    call = "exec: {Action: pay, ActionId: 1, MetaData: {a: 100, b: 20}}"
    assert Tiny(hero_does(call), actions=pay).play(RIGHT) == [21]


@pytest.mark.parametrize(("executor", "rewards"), [("action", [1, 0]), ("object", [0, 1])])
def test_executor_chooses_who_is_credited(executor, rewards):
    then = f"exec: {{Action: pay, Executor: {executor}}}"
    pay = """{Name: pay, InputMapping: {Internal: true},
        Behaviours: [{Src: {Object: box}, Dst: {Object: coin, Commands: [reward: 1]}}]}"""
    game = Tiny(hero_does("", "box", then), "A1 b2 c A2", pay, Player=TWO)
    assert game.play([RIGHT, 0]) == [rewards]


def test_map_to_grid_reaches_every_cell():
    sow = internal("sow", "hero", "spawn: coin", "_empty", "MapToGrid: true")
    game = Tiny(hero_does("exec: {Action: sow}", "_boundary"), "A . . | . . .", sow)
    game.play(*[LEFT] * 60)
    assert len(game.each("coin")) == 5


def test_a_delay_of_one_fires_in_the_same_step_and_then_once_a_step():
    tick = internal("tick", "hero", "reward: 1, exec: {Action: tick, Delay: 1}")
    assert Tiny(hero_does("exec: {Action: tick, Delay: 1}"), actions=tick).play(RIGHT, 0) == [1, 1]


def test_a_negative_delay_is_unsigned():
    game = Tiny(
        hero_does("exec: {Action: pay, Delay: -1}"), actions=internal("pay", "hero", "reward: 1")
    )
    assert game.play(RIGHT, RIGHT, 0) == [0, 1, 0]


def test_a_cascade_of_a_delayed_action_waits_as_long_again():
    shove = """{Name: shove, InputMapping: {Internal: true}, Behaviours: [
        {Src: {Object: hero}, Dst: {Object: box, Commands: [cascade: _dest]}},
        {Src: {Object: box, Commands: [reward: 1]}}]}"""
    game = Tiny(hero_does("exec: {Action: shove, Delay: 2}", "box"), "A b .", shove)
    assert game.play(RIGHT, 0, 0, 0) == [0, 0, 0, 1]


def test_ties_leave_the_queue_in_heap_order(capsys):
    calls = ", ".join(f"exec: {{Action: say, Delay: 1, MetaData: {{k: {k}}}}}" for k in range(1, 8))
    Tiny(hero_does(calls), actions=internal("say", "hero", "print: [number, meta.k]")).play(RIGHT)
    assert capsys.readouterr().out == "".join(f"number {k}\n" for k in (1, 3, 6, 7, 5, 2, 4))


def test_cells_are_filled_in_hash_order():
    born = {"box": "InitialActions: [Action: count]"}
    count = internal("count", "box", "incr: g, set: [n, g]")
    game = Tiny(WALK, "b b b | b b b", count, born, Player="{}")
    assert game.each("box") == [6, 4, 3, 2, 5, 1]  # by x, then y


def test_hashes_and_their_order():
    assert (cell_hash((1, 2)), string_hash("health")) == (0x28CD94BF13, 0xFF17890518B56216)
    assert string_hash("resources") == 0xAF055423B62EDD90
    assert hash_order([0, 1, 13, 2], int) == [2, 1, 13, 0]


def test_the_random_stream_is_griddlys(capsys):
    """After seed 1, five items are shuffled to 1, 0, 2, 3, 4, and then 7 is drawn below 10."""
    inputs = ", ".join(
        f"{k + 1}: {{VectorToDest: [1, 0], MetaData: {{k: {k}}}}}" for k in range(10)
    )
    behaviours = hero_does(
        "print: meta.k, "
        "eq: {Arguments: [meta.k, 4], Commands: [exec: {Action: draw, Randomize: true}]}"
    )
    draw = internal("draw", "hero", "print: meta.k", mapping=f"Inputs: {{{inputs}}}")
    game = Tiny(behaviours, actions=draw, mapping=f"{{Inputs: {{{inputs}}}}}", seed=1)
    game.play([[1], [2], [3], [4], [5]])
    assert capsys.readouterr().out.split() == ["1", "0", "2", "3", "4", str(9 - 7)]


@pytest.mark.parametrize(
    ("options", "hit"),
    [
        ("Range: 2", [0, 1, 1, 1, 1, 0]),
        ("Range: 2, Type: RANGE_BOX_BOUNDARY", [0, 1, 0, 0, 1, 0]),
        ("Range: 0, Offset: [0, -3], Relative: true", [1, 0, 0, 0, 0, 0]),
    ],
)
def test_triggers_fire_on_every_step_for_everything_in_range(options, hit):
    near = trigger(options, hero_does("", "mat", "incr: n"))
    game = Tiny(WALK, "m m/b m A[L] m m m", near)
    game.play(0, 0)
    assert game.each("mat") == [2 * one for one in hit]


def test_a_trigger_that_removes_its_source_stops():
    near = trigger("Range: 1", hero_does("reward: 1, remove: true", "box"))
    assert Tiny(WALK, "b A b", near).play(0) == [1]


@pytest.mark.parametrize(
    ("search", "steps", "board"),
    [
        ("TargetObjectName: coin, ImpassableObjects: box", 3, ". . b c | . . b . | . . A ."),
        ("TargetLocation: [0, 1], ImpassableObjects: box", 2, ". . b c | A . b . | . . . ."),
        ("TargetObjectName: mat", 1, ". A b c | . . b . | . . . ."),
        ("TargetObjectName: coin, Mode: FLEE, MaxDepth: 1", 1, "A . b c | . . b . | . . . ."),
    ],
)
def test_search_chooses_the_input(search, steps, board):
    call = f"exec: {{Action: go, Search: {{{search}}}}}"
    anything = "[_empty, _boundary, box]"
    game = Tiny(
        hero_does(call, anything),
        ". A b c | . . b . | . . . .",
        internal("go", "hero", "mov: _dest"),
    )
    game.play(*[UP] * steps)
    assert game.board == board


def test_a_selected_unit_obeys_only_its_owner_and_becomes_the_destination():
    game = Tiny(hero_does("mov: _dest, incr: dst.n"), "A1 . A2 .", Player="{Count: 2}")
    game.play([[2, 0, RIGHT], [0, 0, 0]], [[0, 0, RIGHT], None])
    assert (game.board, game.each("hero")) == (". A1 A2 .", [1, 0])


def test_several_actions_go_player_by_player_and_are_paid_in_the_same_step():
    behaviours = hero_does("mov: _dest, exec: {Action: pay, Delay: 1}")
    game = Tiny(
        behaviours, "A1 . A2 | A1 . .", internal("pay", "hero", "reward: 1"), Player="{Count: 2}"
    )
    assert game.play([[[0, 0, RIGHT], [0, 1, RIGHT]], [[2, 0, LEFT]]]) == [[2, 0]]
    assert game.board == ". A1 A2 | . A1 ."


def test_the_players_order_is_drawn_on_every_step():
    games = [Tiny(WALK, "A1 . A2", Player=TWO, seed=seed) for seed in range(8)]
    assert {game.play([RIGHT, LEFT]) and game.board for game in games} == {". A1 A2", "A1 A2 ."}


def test_per_player_globals_keep_the_first_owner_and_counts_follow_the_new_one():
    behaviours = hero_does("", "box", "set: [_playerId, 1], incr: mine, reward: 2")
    ends = "Lose: [eq: [box:count, 0]]"
    game = Tiny(behaviours, "b1 A1 b2 A2", Player=TWO, Termination=ends)
    assert game.play([RIGHT, 0]) == [[2, 0]]
    assert (game.value("mine"), game.info["PlayerResults"]) == (
        [0, 0, 1],
        {"1": "Win", "2": "Lose"},
    )


def test_a_player_drives_a_new_avatar_after_losing_its_own():
    game = Tiny(f"{WALK}, {hero_does('remove: true', 'mat', 'change_to: hero')}", "A m .")
    game.play(RIGHT, RIGHT)
    assert game.board == ". . A"
    assert game.observation.any()


@pytest.mark.parametrize(
    ("ends", "rewards", "results"),
    [
        ("Win: [eq: [g, 5], eq: [_steps, 1]]", [1, 0], {"1": "Win", "2": "Win"}),
        (
            "Win: [{Conditions: [eq: [mine, 1]], Reward: 5, OpposingReward: -3}]",
            [6, -3],
            {"1": "Win", "2": "Lose"},
        ),
        ("{End: [eq: [0, 0]], Lose: [eq: [_score, 1]]}", [1, 0], {"1": "Lose", "2": "Win"}),
        ("End: [eq: [coin:count, 1]]", [1, 0], {}),
        ("Win: [eq: [box:count, 1]]", [1, 0], {"2": "Win"}),  # only player 2 owned one
        ("Win: [and: [eq: [box:count, 9], eq: [0, 0]]]", [1, 0], {"1": "Win", "2": "Lose"}),
        ("Win: [eq: [1, mine]]", [1, 0], None),  # on the right it is the last player's
    ],
)
def test_termination(ends, rewards, results):
    behaviours = hero_does("incr: mine, reward: 1")
    game = Tiny(behaviours, "A1 b2 b c A2 | . . . . .", Player=TWO, Termination=ends)
    assert game.play([DOWN, 0]) == [rewards]
    assert (game.done, game.info.get("PlayerResults")) == (results is not None, results)


def test_valid_actions_test_preconditions_but_not_outcomes():
    guarded = "{Src: {Object: hero, Preconditions: [eq: [dst.n, 1]]}, Dst: {Object: coin}}"
    game = Tiny(f"{PUSH}, {guarded}", "c A b | c . c").env.game
    assert game.build_valid_action_trees() == [{0: {}, RIGHT: {}, DOWN: {}}]
    assert game.get_available_actions(1) == {(1, 0): {"move"}}
    assert game.get_available_action_ids((1, 0), ["move"]) == {"move": [DOWN, RIGHT]}


def test_a_type_listed_twice_runs_twice_with_a_warning():
    with pytest.warns(UserWarning, match="listed twice"):
        assert Tiny(hero_does("reward: 1", "[_empty, _empty]")).play(RIGHT) == [2]
    with pytest.warns(UserWarning, match="listed twice"):
        blocked = Tiny(hero_does("reward: 1, mov: _dest", "[box, box]", "reward: 5"), "A b")
    assert blocked.play(RIGHT) == [12]  # the other side repeats each command in turn


def test_ids_with_gaps_are_in_the_trees_and_masks_but_not_in_the_old_space():
    inputs = "Inputs: {3: {VectorToDest: [1, 0]}, 7: {VectorToDest: [0, 1]}}"
    with pytest.warns(UserWarning, match="outside 1 to 2"):
        old = Tiny(mapping=inputs).env
    assert (old.action_space.n, old.game.build_valid_action_trees()) == (3, [{0: {}, 3: {}}])
    with pytest.warns(UserWarning, match="outside 1 to 2"):
        envs = make_vec(game=game_text(level="A | .", mapping=inputs))
    assert envs.reset()[1]["action_mask"][0].tolist() == [1, 0, 0, 0, 0, 0, 0, 1]
    assert envs.step([7, 0])[0][:, 2, 0].tolist() == [[0, 1], [1, 0]]


def test_a_negative_layer_is_on_top():
    with pytest.warns(UserWarning, match="negative Z"):
        game = Tiny(hero_does("reward: 1", "mat"), "A b/m", objects={"mat": "Z: -1"})
    assert game.play(RIGHT) == [1]


def test_a_name_may_start_with_a_digit_and_arguments_may_be_spelt_out():
    commands = hero_does("add: {Arguments: [1up, 2]}, reward: 1up, nop: [], remove: {}")
    game = Tiny(commands, Variables="[{Name: 1up, InitialValue: 5}]")
    assert (game.play(RIGHT), game.board) == ([7], ". . .")


def test_a_precondition_that_cannot_be_tested_is_masked_and_fails_only_if_played():
    guarded = "{Src: {Object: hero, Preconditions: [eq: [dst.n, 0]]}, Dst: {Object: [box, _empty]}}"
    with pytest.warns(UserWarning, match='"n" for _empty'):
        game = Tiny(guarded, ". A b")
    assert game.env.game.build_valid_action_trees() == [{0: {}, RIGHT: {}}]
    with pytest.raises(GameRuleError):
        game.play(LEFT)
