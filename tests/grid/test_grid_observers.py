import numpy as np
import pytest
from random_games import random_case
from tiny_games import LEFT, RIGHT, WALK, Tiny, game_text, hero_does, make_vec

from griddly_lite import GameRuleError

TWO = "{AvatarObject: hero, Count: 2}"
AROUND = ". c . | b A{} . | . m ."


def picture(observation):
    """The type channels as a board."""
    cells = np.where(observation[:4].any(axis=0), observation[:4].argmax(axis=0), 4).T
    return " | ".join(" ".join("bcAm."[kind] for kind in row) for row in cells)


@pytest.mark.parametrize(
    ("facing", "options", "seen"),
    [
        ("", "Width: 2, Height: 1, OffsetY: 1", "b A"),
        ("[R]", "TrackAvatar: true, Width: 5, Height: 1", ". b A . ."),
        ("[R]", "TrackAvatar: true, RotateWithAvatar: true", ". . . | c A m | . b ."),
        ("[D]", "TrackAvatar: true, RotateWithAvatar: true", ". m . | . A b | . c ."),
        ("[L]", "TrackAvatar: true, RotateWithAvatar: true, OffsetY: 1", ". . . | . b . | m A c"),
        ("", "TrackAvatar: true, Width: 2, Height: 2", "A . | . ."),
    ],
)
def test_windows(facing, options, seen):
    game = Tiny(WALK, AROUND.format(facing), Observers=f"Vector: {{{options}}}")
    assert picture(game.observation) == seen


def test_further_channels_describe_the_lowest_object_from_each_players_side():
    options = "IncludePlayerId: true, IncludeRotation: true, IncludeVariables: true"
    observers = f"Vector: {{{options}, GlobalVariableMapping: [mine]}}"
    commands = hero_does("set: [dst.n, 259], set: [mine, 9]", "box")
    game = Tiny(commands, "A1[L] b2 m/A2", Player=TWO, Observers=observers)
    game.play([RIGHT, 0])
    first, second = (view[:, :, 0].T.tolist() for view in game.observation)
    #                    types        owner    facing      n  mine
    assert first[0] == [0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 1, 0, 9]
    assert first[1] == [1, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 3, 9]
    assert second[1] == [1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 3, 0]
    assert second[2] == [0, 0, 1, 1, 1, 0, 0, 1, 0, 0, 0, 0, 0]


def test_the_vector_view_goes_blank_with_the_avatar():
    game = Tiny(hero_does("remove: true"), "A . b")
    game.play(RIGHT)
    assert not game.observation.any()
    assert picture(game.env.game.observe()) == ". . b"


def test_ascii():
    observers = "ASCII: {IncludePlayerId: true, Padding: 3, TrackAvatar: true, Width: 5, Height: 1}"
    game = Tiny(WALK, "A1 . A2 m/b", Player=TWO, Observers=observers, observer="ASCII")
    assert game.env.render("rgb_array", observer=1) == "A2 .  A1 m     \n"


ENTITY = """Entity: {IncludePlayerId: hero, IncludeRotation: hero, VariableMapping: {box: n},
    GlobalVariableMapping: g, IncludeMasks: true}"""


def test_entities_in_the_old_api():
    game = Tiny(
        hero_does("incr: g", "box", "incr: n"), "A[L] m/b", Observers=ENTITY, observer="Entity"
    )
    game.play(RIGHT)
    seen = game.observation
    assert seen["Entities"] == {
        "hero": [[0, 0, 1, -1, 0, 1]],
        "mat": [[1, 0, 0]],
        "box": [[1, 0, 1, 1]],
        "__global__": [[1]],
    }
    assert seen["Locations"][seen["Ids"]["box"][0]] == [1, 0]
    assert (seen["ActorIds"], seen["ActorMasks"]) == (
        {"move": seen["Ids"]["hero"]},
        {"move": [[1, 0, 0, 1, 0]]},
    )
    assert game.env.observation_space.features["hero"] == ["x", "y", "z", "ox", "oy", "playerId"]


def test_entities_as_a_table():
    text = game_text(hero_does("incr: g", "box", "remove: true"), "A[L] b", Observers=ENTITY)
    envs = make_vec(game=text, observer="Entity", threads=2)
    assert envs.feature_names == ("type", "id", "x", "y", "z", "n", "_dx", "_dy", "_playerId", "g")
    envs.reset()
    tables = envs.step([0, RIGHT])[0]
    assert tables[:, :, 0].tolist() == [[1, 3, 0, 0], [3, 0, 0, 0]]
    assert tables[1, 0, 2:].tolist() == [0, 0, 1, 0, -1, 0, 1, 1]


def test_the_rows_of_a_fixed_window_go_by_age_as_objects_come_and_go():
    shove = hero_does("mov: _dest, spawn: coin", "box", "remove: true")
    text = game_text(f"{WALK}, {shove}", "m A b . .", Observers="Entity: {Width: 4}")
    envs = make_vec(1, game=text, observer="Entity")
    envs.reset()
    for action, types, columns in [(RIGHT, [3, 4, 2], [2, 0, 3]), (LEFT, [3, 4, 2], [1, 0, 3])]:
        (table,) = envs.step([action])[0]
        assert table[:3, [0, 2]].T.tolist() == [types, columns]
        assert (table[:3, 1].tolist(), table[3:].any()) == ([1, 3, 4], False)


@pytest.mark.filterwarnings("ignore::griddly_lite.GameFileWarning")
def test_what_is_updated_in_place_equals_what_is_written_afresh():
    """Restoring a snapshot redraws everything, and must also continue exactly."""
    compared = 0
    for seed in range(40):
        case = random_case(seed, steps=0)
        observer = ["Vector", "Entity", "ASCII", "Entity"][seed % 4]
        options = {"game": case["yaml"], "observer": observer, "max_steps": 12}
        envs, twin = make_vec(6, **options), make_vec(6, **options)
        try:
            observations, info = envs.reset(seed=seed)
            for _ in range(30):
                np.testing.assert_equal(twin.set_state(envs.get_state()), (observations, info))
                outcome = envs.step(envs.sample_actions())
                np.testing.assert_equal(twin.step(twin.sample_actions()), outcome)
                observations, *_, info = outcome
                compared += 1
        except GameRuleError:
            continue
    assert compared > 300


def test_an_unknown_global_shows_as_zero():
    with pytest.warns(UserWarning, match="unknown global"):
        game = Tiny(
            Observers="Vector: {GlobalVariableMapping: glod}",
            Variables="[{Name: gold, InitialValue: 3}]",
        )
    assert not game.observation[-1].any()


def test_an_object_without_a_variable_shows_the_global_of_that_name():
    text = game_text(
        hero_does("decr: n"),
        "A . b c",
        objects=dict.fromkeys(["hero", "coin"], "{Variables: []}"),
        Variables="[{Name: n, InitialValue: 7}]",
        Observers="{Vector: {IncludeVariables: true}}",
    )
    envs = make_vec(1, game=text)
    assert envs.reset()[0][0, -1, :, 0].tolist() == [7, 0, 0, 7]
    assert envs.step([RIGHT])[0][0, -1, :, 0].tolist() == [6, 0, 0, 6]


def test_a_tracking_view_shows_mapped_globals_but_not_in_the_old_api():
    window = "{Vector: {TrackAvatar: true, Width: 3, Height: 3, GlobalVariableMapping: [g]}}"
    rules = hero_does("add: [g, 9]")
    envs = make_vec(1, game=game_text(rules, Observers=window))
    envs.reset()
    assert (envs.step([RIGHT])[0][0, -1] == 9).all()
    old = Tiny(rules, Observers=window)
    old.play(RIGHT)
    assert (old.value("g"), old.observation[-1].any()) == (9, False)
