import json
import random
import warnings

import jsonschema
import pytest
import yaml
from tiny_games import WALK, dedent, game_text, hero_does, internal, make_vec, trigger

import gridarena
from griddly_lite import GameFileError, GameFileWarning, GameRuleError
from griddly_lite._language.catalogue import bundled
from griddly_lite._language.schema import json_schema
from griddly_lite._tools.new import SCHEMA

GOOD = dedent("""
    Environment:
      Player: {AvatarObject: hero}
      Termination:
        Win: [eq: [coin:count, 0]]
      Levels:
        - |
          A . c
          . . .
    Objects:
      - {Name: hero, MapCharacter: A, Variables: [Name: health]}
      - {Name: coin, MapCharacter: c}
      - {Name: ghost, MapCharacter: g}
    Actions:
      - Name: move
        Behaviours:
          - Src:
              Object: hero
              Commands: [mov: _dest, incr: health]
""")
ONE_LAYER = {"objects": {"mat": "Z: 1"}}
VALUED = {"objects": {"coin": "Variables: [Name: v]"}}
ERRORS = [
    ("Object: hero\n", "Object: herro\n", "17:19", 'Did you mean "hero"?'),
    ("mov:", "move:", "18:22", 'Did you mean "mov"?'),
    ("incr: health", "incr: helth", "18:40", 'Did you mean "health"?'),
    ("incr: health", "reward: 0.5", "18:42", "whole numbers"),
    ("incr: health", "incr: _x", "18:40", "mov: [x, y]"),
    ("incr: health", "exec: {Action: move, Executor: me}", "18:65", "action, object"),
    ("Behaviours:", "Trigger: {Type: NONE}\n    Behaviours:", "15:14", "RANGE_BOX_AREA"),
    ("_dest", "_dst", "18:27", 'Did you mean "_dest"?'),
    (". . .", ". .", "8:7", "2 cells, but the level's first row has 3"),
    ("A . c", "A . z", "7:11", 'map character "z"'),
    ("A . c", "A . c2", "7:11", "player 2"),
    ("A . c", "A[X] . c", "7:7", "[U]"),
    ("coin:count", "coins", "4:16", 'Did you mean "coin:count"?'),
    ("{Name: ghost, ", "{", "12:5", '"Name" is missing'),
    ("Objects:", "Objects: [", "10:3", "not valid YAML"),
]
WARNINGS = [
    ("Commands", "Comands", "18:11", 'Did you mean "Commands"?'),
    ("Termination", "Terminaton", "3:3", 'Did you mean "Termination"?'),
    ("Behaviours", "Behaviors", "15:5", 'Did you mean "Behaviours"?'),
    ("AvatarObject: hero", "AvatarObject: hera", "2:26", 'Did you mean "hero"?'),
    ("coin:count", "con:count", "4:16", 'Did you mean "coin"?'),
    ("incr: health", "exec: {Action: mve}", "18:49", 'Did you mean "move"?'),
    ("incr: health", "exec: {Action: move, ActionId: 9}", "18:49", "no input 9"),
    ("incr: health", "add: health", "18:34", "add: [health, 3]"),
    ("incr: health", "exec: {Delay: 1}", "18:34", "name of an Action"),
    ("incr: health", "mov: [1, 1, 0]", "18:34", "does nothing"),
    ("health]\n", "health]\n        Dst: {Object: {coin: 1}}\n", "19:23", "names are needed"),
    ("MapCharacter: g", "MapCharacter: g, Z: -1", "12:12", "above all others"),
    ("incr: health", "spawn: gost", "18:41", 'Did you mean "ghost"?'),
    ("incr: health", "incr: src.helth", "18:40", 'Did you mean "health"?'),
    ("Object: hero\n", "Object: [hero, ghost]\n", "18:40", '"health" for ghost'),
    ("A . c", ". . c", "7:7", "no avatar for player 1"),
    ("A . c", "A A c", "7:9", "second avatar"),
    ("A . c\n      . . .", "", "6:7", "level is empty"),
    ("MapCharacter: g", "MapCharacter: g, Z: high", "12:39", "whole number"),
    *(
        ("MapCharacter: g", f"MapCharacter: g, Observers: {{{looks}}}", f"12:{column}", advice)
        for looks, column, advice in [
            ("Blok2D: {}", 48, 'Did you mean "Block2D"?'),
            ("Block2D: [Shap: square]", 58, 'Did you mean "Shape"?'),
            ("Block2D: {Shape: sqare}", 65, 'Did you mean "square"?'),
            ("Block2D: {Shape: [1]}", 65, "one word is needed"),
            ("Block2D: {Color: red}", 65, "or PLAYER"),
            ("Block2D: {Color: [255, 0, 0]}", 65, "Divide by 255"),
            ("Block2D: {Image: a.png}", 58, "Sprite2D, Isometric"),
            ("Sprite2D: {Image: [a, b], TilingMode: WALL_16}", 58, "needs 16 under Image"),
            ("Vector: {}", 48, "makes no pictures"),
        ]
    ),
    *(
        ("  Levels:", f"  Observers: {{{observer}}}\n  Levels:", f"5:{column}", advice)
        for observer, column, advice in [
            ("Block2D: {TileSize: big}", 35, "from 1 to 512"),
            ("Sprite2D: {Shader: {GlobalVariable: x}}", 35, 'Did you mean "GlobalVariables"?'),
            ("Vector: {TileSize: 8}", 24, "no effect on a Vector observer"),
            ("Vector: {IncludePlayerId: [hero]}", 24, "true or false"),
            ("Entity: {IncludePlayerId: true}", 24, "List the types"),
            ("Entity: {IncludeRotation: herro}", 41, 'Did you mean "hero"?'),
        ]
    ),
    ("hero}", "hero, Observer: {IncludePlayerId: ture}}", "2:60", 'Did you mean "true"?'),
    ("hero}", "hero, Observer: {GlobalVariableMapping: _steps}}", "2:43", "is ignored"),
]


def written(tmp_path, old, new):
    assert old in GOOD
    path = tmp_path / "game.yaml"
    path.write_text(GOOD.replace(old, new))
    return path


@pytest.mark.parametrize(("old", "new", "place", "advice"), ERRORS)
def test_an_error_names_the_place_and_the_fix(tmp_path, old, new, place, advice):
    with pytest.raises(GameFileError) as caught:
        make_vec(game=written(tmp_path, old, new))
    assert f"game.yaml:{place}: " in str(caught.value)
    assert advice in str(caught.value)


@pytest.mark.parametrize(("old", "new", "place", "advice"), WARNINGS)
def test_what_griddly_accepts_loads_with_a_warning_unless_strict(
    tmp_path, cli, old, new, place, advice
):
    path = written(tmp_path, old, new)
    with pytest.warns(GameFileWarning) as caught:
        make_vec(game=path).reset()
    assert any(
        f"game.yaml:{place}: " in str(w.message) and advice in str(w.message) for w in caught
    )
    with pytest.raises(GameFileError):
        make_vec(game=path, strict=True)
    assert cli("check", path)[0] == 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"actions": trigger("Type: NONE", "{Src: {Object: box}}")}, "NONE cannot fire"),
        ({"actions": internal("idle", "box", "exec: {Action: move, Executor: me}")}, '"me"'),
        ({"actions": internal("idle", "box", "if: {OnTrue: [nop: 1]}")}, '"Conditions" is missing'),
        (
            {"behaviours": hero_does("reward: dst.n", "coin", "remove: true"), **ONE_LAYER},
            "removed",
        ),
        ({"behaviours": hero_does("mov: _dest, reward: src.v", "coin"), **VALUED}, '"v" for hero'),
        (
            {
                "behaviours": hero_does("rot: _dir"),
                "mapping": "Inputs: {1: {OrientationVector: [2, 0]}}",
            },
            "cannot face along",
        ),
        (
            {"actions": f"{{Name: t, Trigger: {{}}, InputMapping: {{}}, Behaviours: [{WALK}]}}"},
            "ignores its InputMapping",
        ),
        ({"Levels": "[]"}, "no Levels"),
    ],
)
def test_a_game_with_a_flaw_that_is_never_met_plays_with_a_warning(changes, message):
    text = game_text(**changes)
    with pytest.warns(GameFileWarning, match=message):
        envs = make_vec(game=text, level="A . .")
    envs.reset()
    envs.step([0, 0])
    with pytest.raises(GameFileError, match=message):
        make_vec(game=text, level="A . .", strict=True)


def test_a_tab_may_start_a_blank_line_or_a_comment():
    make_vec(game=GOOD.replace("Actions:", "\t\n\t# the rules\nActions:"), strict=True)


def test_an_error_shows_the_source_line():
    with pytest.raises(GameFileError) as caught:
        make_vec(game=GOOD.replace("Object: hero\n", "Object: herro\n"))
    assert str(caught.value) + "\n" == dedent("""
        <game>:17:19: action "move" refers to an unknown object "herro"
           17 |           Object: herro
              |                   ^^^^^
        Did you mean "hero"? The objects are: coin, ghost, hero, _empty, _boundary.
    """)


def test_check_reports_everything_at_once(tmp_path, cli):
    path = tmp_path / "game.yaml"
    path.write_text(GOOD.replace("mov:", "move:").replace(". . .", ". z").replace("Win", "Wn"))
    status, _, errors = cli("check", path)
    assert status == 1
    assert all(
        text in errors for text in ('key "Wn"', "2 cells", 'character "z"', 'command "move"')
    )


def test_check_plays_the_game(tmp_path, cli):
    assert cli("check", written(tmp_path, "health]}", "health]}"))[0] == 0
    status, _, errors = cli("check", written(tmp_path, "mov: _dest", "exec: {Action: move}"))
    assert (status, "playing level 0" in errors) == (1, True)


def test_a_mistake_that_griddly_meets_during_play_is_an_error_then():
    with pytest.warns(GameFileWarning):
        envs = make_vec(game=GOOD.replace("incr: health", "spawn: gost"))
    envs.reset()
    with pytest.raises(GameRuleError, match="<game>:18:41"):
        envs.step([3, 3])


@pytest.mark.parametrize(
    "text",
    [
        "\n",
        "- 1\n",
        "[" * 100_000 + "\n",
        "a: &a [*a]\n",
        "a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)),
        "a: \x01\n",
        GOOD.replace("AvatarObject: hero", "Count: 2000000000"),
    ],
    ids=["nothing", "list", "deep", "cycle", "aliases", "control", "players"],
)
def test_hostile_files_are_refused(text):
    with pytest.raises(GameFileError):
        make_vec(game=text)


def test_a_damaged_game_plays_or_gives_one_of_our_errors():
    def slots(value):
        for key in range(len(value)) if isinstance(value, list) else value:
            yield value, key
            if isinstance(value[key], list | dict):
                yield from slots(value[key])

    chance, outcomes = random.Random(0), set()
    junk = [
        None,
        [],
        {},
        "x",
        "_empty",
        -1,
        0,
        2**31 - 1,
        -(2**31),
        10**30,
        [1, 2**31 - 1],
        {"a": 1},
        True,
    ]
    games = [json.dumps(yaml.safe_load(path.read_text())) for path in bundled().values()]
    for number in range(400):
        document = json.loads(chance.choice(games))
        for holder, key in chance.sample(list(slots(document)), 2):
            holder[key] = chance.choice(junk)
        try:
            with warnings.catch_warnings(action="ignore", category=GameFileWarning):
                shown = {"render_observer": "Block2D" if number % 8 else None}  # sprites take time
                envs = make_vec(game=json.dumps(document) + "\n", render_mode="rgb_array", **shown)
            envs.reset(seed=0)
            for _ in range(20):
                envs.step(envs.sample_actions())
            with warnings.catch_warnings(action="ignore", category=GameFileWarning):
                envs.render()
            outcomes.add("played")
        except gridarena.Error as error:
            outcomes.add(type(error))
    assert outcomes >= {"played", GameFileError}


def test_the_shipped_schema_is_made_from_the_definitions():
    assert json.loads(SCHEMA.read_text()) == json_schema(), "run: make schema"


def test_the_schema_accepts_our_games_and_refuses_mistakes():
    validator = jsonschema.Draft7Validator(json_schema())
    for path in bundled().values():
        validator.validate(json.loads(json.dumps(yaml.safe_load(path.read_text()))))
    assert validator.is_valid(yaml.safe_load(GOOD))
    for old, new in [("Commands", "Comands"), ("mov:", "move:"), ("incr: health", "add: health")]:
        assert not validator.is_valid(yaml.safe_load(GOOD.replace(old, new)))


def test_new_writes_a_good_game_and_never_overwrites(tmp_path, cli):
    path = tmp_path / "yes: #1.yaml"
    assert cli("new", path)[0] == cli("check", path)[0] == 0
    assert yaml.safe_load(path.read_text())["Environment"]["Name"] == "yes: #1"
    assert (tmp_path / SCHEMA.name).exists()
    path.write_text("mine")
    assert cli("new", path)[0] == 2
    assert path.read_text() == "mine"
    assert cli("new", tmp_path / "copy", "--like", "maze")[0] == 0
    assert "walker" in (tmp_path / "copy.yaml").read_text()
