"""What `gridarena check` finds in games that load: dead rules, early ends, hidden channels."""

import contextlib
import re
import shlex
import warnings
from pathlib import Path

import pytest
from random_games import random_case
from tiny_games import RIGHT, WALK, Tiny, game_text, hero_does, internal, make_vec

from gridarena import InputError
from gridarena._core.registry import engine_of_game
from griddly_lite import GameFileError, GameRuleError, load_game
from griddly_lite._language.catalogue import bundled, find_game
from griddly_lite._language.dead_rules import check_dead_rules
from griddly_lite._language.problems import Problems
from griddly_lite._language.reach import Reach

STILL = "Inputs: {1: {VectorToDest: [0, 0]}}"
PUSH_TIMER = {
    "level": "A b .",
    "behaviours": hero_does("", "box", "exec: {Action: tick, Delay: 2}"),
}
ON_MAT = {"level": "A m .", "behaviours": hero_does("mov: _dest", "[_empty, mat]")}


def guarded(conditions, meeting="_empty"):
    source = f"{{Object: hero, Preconditions: [{conditions}], Commands: [incr: g]}}"
    return f"{{Src: {source}, Dst: {{Object: {meeting}}}}}"


@pytest.fixture
def check(cli, tmp_path):
    def run(text, *options):
        (tmp_path / "game.yaml").write_text(text)
        status, output, errors = cli("check", tmp_path / "game.yaml", *options)
        return status, output + errors

    return run


FLAWS = [
    (
        {"behaviours": f"{WALK}, {guarded('lt: [g, 3]')}"},
        "Src:",
        "never run, because it has no Pre",
    ),
    (
        {"behaviours": hero_does("incr: n", "[box, _empty]") + ", " + guarded("lt: [g, 3]", "box")},
        "Src:",
        "never run when hero meets box",
    ),
    ({"behaviours": guarded("eq: [n, 1]")}, "n", '"n" is 0 and no command changes it'),
    ({"behaviours": guarded("lt: [g, 1], gt: [g, 4]")}, "g", 'no value of "g"'),
    ({"actions": internal("tick", "hero", "incr: n")}, "tick", "nothing starts it"),
    ({"behaviours": WALK + ", {Src: {Object: box}}"}, "Src:", 'no box ever performs "move"'),
    (
        {"behaviours": hero_does("", "box"), "objects": {"box": "MapCharacter: null"}},
        "Src:",
        "no box can exist",
    ),
    (
        {
            "actions": internal("tick", "box", "mov: _dest", "_empty"),
            "objects": {"box": "InitialActions: [Action: tick]"},
        },
        "Src:",
        "has no direction here, so the box meets itself",
    ),
    ({"behaviours": hero_does("mov: _dest, reward: 1", "coin")}, "mov", "coin is still in the way"),
    (
        {**PUSH_TIMER, "actions": internal("tick", "box", "reward: 1", "box")},
        "tick",
        "keeps the dir",
    ),
    (
        {
            "behaviours": hero_does("spawn: box"),
            "actions": internal("tick", "box", "remove: true", "box", STILL),
            "objects": {"box": "InitialActions: [{Action: tick, Delay: 2}]"},
        },
        "tick",
        'Add "ActionId: 1" here, which',
    ),
    (
        {
            **ON_MAT,
            "actions": internal("tick", "mat", "exec: {Action: tick, Delay: 1}", "mat"),
            "objects": {"mat": "InitialActions: [{Action: tick, Delay: 1}]"},
        },
        "Object: mat",
        "is lost when a hero is on the mat",
    ),
    (
        {
            **ON_MAT,
            "actions": internal("tick", "mat", "reward: 1", "mat"),
            "objects": {"mat": "InitialActions: [{Action: tick, Delay: 3}]"},
        },
        "Object: mat",
        "is lost when a hero is on the mat",
    ),
    (
        {"Termination": "Win: [eq: [coin:count, 0]]"},
        "eq",
        'won at once.*\n.*\n.*\n.*no coin. Put "c"',
    ),
    ({"Termination": "Lose: [lte: [g, 0]]"}, "lte", "level 0 is lost at once"),
    (
        {**ON_MAT, "Observers": "Vector: {IncludeVariables: true}"},
        "IncludeVariables",
        "lose the variables of the hero while it is on a mat",
    ),
    (
        {
            "level": "A/m .",
            "behaviours": hero_does("rot: _dir"),
            "Observers": "Vector: {IncludeRotation: true}",
        },
        "IncludeRotation",
        r"lose the facing of the hero while it is on a mat \(level 0\)",
    ),
    (
        {
            **ON_MAT,
            "level": "A1 A2 A3 m",
            "Player": "{Count: 3, AvatarObject: hero}",
            "Observers": "Vector: {IncludePlayerId: true}",
        },
        "IncludePlayerId",
        "lose the owner",
    ),
    (
        {
            "Variables": "[{Name: g, InitialValue: 300}]",
            "Observers": "Vector: {GlobalVariableMapping: g}",
        },
        "g",
        "as 44, not 300",
    ),
    (
        {
            "behaviours": hero_does("incr: n"),
            "Variables": "[Name: n]",
            "Observers": "Vector: {GlobalVariableMapping: n}",
        },
        "n",
        "never changes, because the rules write the hero's own",
    ),
]


@pytest.mark.parametrize(("changes", "line", "cause"), FLAWS)
def test_check_names_the_cause_and_shows_the_line(check, changes, line, cause):
    text = game_text(**changes)
    status, report = check(text)
    assert status == 1
    assert re.search(cause, report)
    assert line in text.splitlines()[int(re.search(r"yaml:(\d+):", report)[1]) - 1]


@pytest.mark.parametrize(
    "changes",
    [
        {"behaviours": f"{guarded('lt: [g, 3]')}, {guarded('gte: [g, 3]')}"},
        {"behaviours": hero_does("mov: _dest", "box", "cascade: _dest") + ", {Src: {Object: box}}"},
        {**PUSH_TIMER, "actions": internal("tick", "box", "reward: 1")},
        {"behaviours": hero_does("mov: _dest", "mat", "remove: true"), "level": "A m"}
        | {"Observers": "Vector: {IncludeVariables: true}"},
        {"Termination": "Lose: [gte: [_steps, 2]]"},
    ],
)
def test_a_sound_game_that_is_like_a_flawed_one_passes(check, changes):
    assert check(game_text(**changes))[0] == 0


def test_no_behaviour_that_is_said_to_be_dead_ever_runs():
    dead = 0
    for seed in range(30):
        text = random_case(seed)["yaml"]
        problems, game = Problems(), find_game(text)
        check_dead_rules(Reach(game), problems)
        places = {one.place for one in problems.in_order() if "never run," in one.message}
        with warnings.catch_warnings(action="ignore"), contextlib.suppress(GameRuleError):
            envs = make_vec(6, game=text, trace=True)
            envs.reset(seed=0)
            for _ in range(30):
                envs.step(envs.sample_actions())
            for one in envs.behaviour_counts():
                action = game.rules.actions[one.action]
                if places & {action.name.place, action.behaviours[one.number].place}:
                    dead += 1
                    assert one.ran == 0
    assert dead > 20


def test_the_advice_on_a_timer_makes_it_ring(check):
    broken = {**PUSH_TIMER, "actions": internal("tick", "box", "reward: 1", "box")}
    assert STILL in check(game_text(**broken))[1]
    assert Tiny(**broken).play(RIGHT, 0) == [0, 0]
    mended = {
        "level": "A b .",
        "behaviours": hero_does("", "box", "exec: {Action: tick, ActionId: 1, Delay: 2}"),
        "actions": internal("tick", "box", "reward: 1", "box", STILL),
    }
    assert check(game_text(**mended))[0] == 0
    assert Tiny(**mended).play(RIGHT, 0) == [0, 1]


@pytest.mark.parametrize("start", ["- >\n    ", "- "])
def test_a_level_whose_rows_yaml_joins(check, start):
    text = re.sub(r"- 'A \. \.\s+'", start + "A . .\n    . . .", game_text())
    assert "joins the rows" in check(text)[1]


@pytest.mark.parametrize("character", "~#*&!|>%@`,-?:'\"[]{}")
@pytest.mark.parametrize(
    "form", ["- Name: w\n  MapCharacter: {}", "- {{Name: w, MapCharacter: {}}}"]
)
def test_a_map_character_without_its_quotes_is_blamed_and_not_the_level(character, form):
    def game(written):
        head = (
            f"Environment:\n  Levels:\n  - |\n    . {character}\nActions: [{{Name: a, Behaviours: "
        )
        return f"{head}[Src: {{Object: w}}]}}]\nObjects:\n{form.format(written)}\n"

    try:
        load_game(game(character))
    except GameFileError as error:
        assert str(error).count("<game>:") == 1  # noqa: PT017 (YAML allows some without quotes)
        assert "MapCharacter" in str(error).splitlines()[1]  # noqa: PT017
        character = str(error).rpartition("Put quotes round it: MapCharacter: ")[2]
        assert load_game(game(character).replace(f". {character}", f". {character[1]}")).levels == 1
    else:
        assert character in "-?:"


@pytest.mark.parametrize("name", ["crates", "sokoban"])
def test_a_built_in_name_wins_over_a_file_and_a_path_means_the_file(
    name, cli, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="No such file"):
        load_game(f"./{name}")
    Path(name).write_text(bundled()["maze"].read_text())
    assert load_game(f"./{name}").name == load_game(Path(name)).name == "Maze"
    assert "Maze" in cli("check", f"./{name}")[1]
    assert engine_of_game(f"./{name}").name == "grid"
    assert ("Crates" if name == "crates" else "install griddly") in "".join(cli("check", name)[1:])
    if name == "crates":
        assert "porter" in make_vec(game=name).feature_names


def test_a_level_with_no_win_fails_and_one_that_is_only_hard_gets_a_note(check):
    take = hero_does("mov: _dest", "coin", "remove: true")
    game = {"Termination": "Win: [eq: [coin:count, 0]]", "level": "A . b c"}
    status, report = check(game_text(f"{WALK}, {take}", **game))
    assert (status, "level 0 has no win" in report) == (1, True)
    status, report = check(game_text(hero_does("mov: _dest, incr: g"), **game), "--seconds", 0.05)
    assert (status, "note: no win of level 0 was found" in report) == (0, True)


def test_the_command_for_a_longer_search_can_be_pasted(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = game_text(hero_does("mov: _dest, incr: g"), Termination="Win: [eq: [coin:count, 0]]")
    Path("my game.yaml").write_text(text)
    output = cli("check", "my game.yaml", "--level", "A . b c", "--seconds", 0.05)[1]
    command = re.search("To search for longer: gridarena (.*) --seconds 60", output)[1]
    assert shlex.split(command) == ["solve", "my game.yaml", "--level", "A . b c"]


def test_behaviours_that_never_ran_are_noted_with_how_far_they_got(check):
    behaviours = [
        WALK,
        hero_does("reward: 1", "mat"),
        guarded("lt: [g, 0]", "box"),
        "{Probability: 0, Src: {Object: hero}, Dst: {Object: coin}}",
    ]
    status, report = check(game_text(", ".join(behaviours), level="b A . c"))
    assert (status, report.count("note:")) == (0, 3)
    assert re.search(r'no hero performed "move" on mat\n.*\n.*\nNo level starts with a mat', report)
    assert "its Preconditions failed all" in report
    assert "lost every draw" in report


def test_search_reaches_a_behaviour_that_random_play_does_not(check):
    text = game_text(f"{WALK}, {hero_does('reward: 1', 'coin')}", level="A" + " ." * 150 + " c")
    assert "never ran" in check(text, "--seconds", 0)[1]
    assert "never ran" not in check(text, "--seconds", 60)[1]
