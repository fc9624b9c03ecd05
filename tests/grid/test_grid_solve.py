"""`solve`: its lines win, its proofs are right, and it keeps to its limits."""

import json
import os
import subprocess
import sys
import tracemalloc

import gymnasium as gym
import numpy as np
import pytest
from tiny_games import RIGHT, WALK, game_text, hero_does, internal, make_vec

from gridarena import InputError
from griddly_lite import GameRuleError, generators, solve

TAKE = hero_does("mov: _dest, reward: 1", "coin", "remove: true")
WIN = "Win: [eq: [coin:count, 0]]"
ENDLESS = {
    "behaviours": hero_does("mov: _dest, add: [g, _x], add: [n, _y]"),
    "level": "A . c | . . b",
}


def tiny(behaviours=f"{WALK}, {TAKE}", **changes):
    return game_text(behaviours, **{"Termination": WIN} | changes)


def take_if(condition):
    source = f"{{Object: hero, Preconditions: [{condition}]}}"
    return f"{{Src: {source}, Dst: {{Object: coin, Commands: [remove: true]}}}}"


def plain_breadth_first(level):
    """The length of a shortest win of `crates`, by the public API alone."""
    envs = make_vec(1, game="crates", level=level)
    seen = {envs.reset(seed=0)[0].tobytes()}
    queue = [(envs.get_state(), 1)]
    for state, length in queue:
        for action in range(1, 5):
            envs.set_state(state)
            observation, _, won, _, _ = envs.step([action])
            if won[0]:
                return length
            if observation.tobytes() not in seen:
                seen.add(observation.tobytes())
                queue.append((envs.get_state(), length + 1))
    return None


def test_shortest_lines_and_proofs_agree_with_a_plain_search():
    random, lengths = np.random.default_rng(0), []
    for _ in range(25):
        cells = random.permutation([*"Acow", *"." * 12]).reshape(4, 4)
        level = "\n".join(map(" ".join, cells)) + "\n"
        found = solve("crates", level, seconds=60, threads=1)
        lengths.append(plain_breadth_first(level))
        if lengths[-1] is None:
            assert (found.status, found.actions, found.shortest) == ("no win exists", None, False)
        else:
            assert (found.status, len(found.actions), found.shortest) == ("won", lengths[-1], True)
    assert 3 < lengths.count(None) < 22


@pytest.mark.parametrize(("game", "level"), [("vault", 4), ("workshop", 0), ("sentries", 1)])
@pytest.mark.parametrize("seed", [0, 2**40])
def test_a_line_wins_after_a_reset_with_its_seed(game, level, seed):
    found = solve(game, level, seconds=60, seed=seed, shorten=False, threads=2)
    env = gym.make("GridGame-v0", game=game, level=level)
    env.reset(seed=seed)
    steps = [env.step(action) for action in found.actions]
    assert [step[4]["result"] for step in steps] == [0] * (len(steps) - 1) + [1]
    assert found.reward == sum(step[1] for step in steps)


def test_a_line_is_shortened():
    first, best = (solve("workshop", 4, seconds=60, shorten=on, threads=1) for on in (False, True))
    assert len(best.actions) < len(first.actions)


@pytest.mark.parametrize(
    ("changes", "length"),
    [
        ({"behaviours": take_if("eq: [_steps, 30]")}, 31),
        ({"Termination": "Win: [eq: [_steps, 12]]"}, 12),
        (
            {"behaviours": hero_does("reward: 1", "coin"), "Termination": "Win: [eq: [_score, 7]]"},
            7,
        ),
        (
            {
                "behaviours": take_if("eq: [g, 1]"),
                "actions": internal("ring", "hero", "incr: g"),
                "objects": {"hero": "InitialActions: [{Action: ring, Delay: 20}]"},
            },
            21,
        ),
    ],
    ids=["precondition", "end rule", "score", "delayed action"],
)
def test_states_that_differ_only_off_the_board_are_told_apart(changes, length):
    found = solve(tiny(level="A c", **changes), seconds=60)
    assert (found.status, len(found.actions)) == ("won", length)


def test_a_time_limit_is_part_of_the_question():
    clock = "{Win: [eq: [coin:count, 0]], Lose: [eq: [_steps, 3]]}"
    assert solve(tiny(level="A . . c", Termination=clock)).status == "won"
    assert solve(tiny(level="A . . . c", Termination=clock)).status == "no win exists"
    assert solve(tiny(level="A . . . c"), max_steps=4).status == "won"
    assert solve(tiny(level="A . . . c"), max_steps=3).status == "no win exists"


def test_a_game_of_chance_is_never_said_to_have_no_win():
    unlucky = TAKE.replace("{Src", "{Probability: 0.000001, Src", 1)
    assert solve(tiny(unlucky, level="A c"), seconds=0.2).status == "none found"
    drawn_at_reset = {
        "behaviours": take_if("eq: [g, 1]"),
        "actions": internal(
            "draw", "hero", "set: [g, meta.v]", mapping="Inputs: {1: {}, 2: {MetaData: {v: 1}}}"
        ),
        "objects": {"hero": "InitialActions: [{Action: draw, Randomize: true}]"},
    }
    found = {solve(tiny(level="A c", **drawn_at_reset), seed=seed).status for seed in range(10)}
    assert found == {"won", "none found"}


def test_luck_that_comes_late_is_waited_for():
    rare = TAKE.replace("{Src", "{Probability: 0.01, Src", 1)
    found = solve(tiny(rare, level="A c"), seconds=60)
    assert found.actions.tolist() == [RIGHT] * len(found.actions)
    assert len(found.actions) > 5


def test_units_are_selected_by_cell():
    found = solve(tiny(level="c A1 . | . b b | A1 . c", Player="{Count: 1}"))
    assert sorted(found.actions.tolist()) == [[0, 2, RIGHT], [1, 0, 1], [1, 2, RIGHT]]


def test_many_players_cooperate_although_their_joint_actions_are_sampled():
    level = " | b b b | ".join(f"A{player} . c" for player in range(1, 6))
    found = solve(
        tiny(level=level, Player="{Count: 5, AvatarObject: hero}"), seconds=60, shorten=False
    )
    assert (found.status, found.actions.shape[1:]) == ("won", (5,))


def test_a_win_that_lies_deep_and_shows_no_progress():
    text = tiny(
        hero_does("mov: _dest, add: [n, _x]"),
        level="A1 . . . | . A2 . . | . . A3 .",
        Player="{Count: 3, AvatarObject: hero}",
        Termination="Win: [eq: [g, 1], gt: [_steps, 40]]",
    )
    assert len(solve(text, seconds=60, shorten=False, threads=1).actions) == 41


def test_what_cannot_be_searched():
    assert solve(game_text()).status == "no win exists"
    for game in ("coin_rush", "skirmish"):
        with pytest.raises(InputError, match="cooperative"):
            solve(game)
    for bad in ({"level": [0, 1]}, {"level": 9}, {"seconds": -1}, {"memory_mb": 1}, {"seed": -1}):
        with pytest.raises(InputError, match=next(iter(bad))):
            solve("crates", **bad)


def test_a_rule_that_runs_away_is_shown_with_the_way_there():
    runaway = hero_does("exec: {Action: move}", "box")
    with pytest.raises(GameRuleError, match=r"(?s)nests more.*after the actions \[3, 3\]"):
        solve(tiny(f"{WALK}, {runaway}", level="A . b c"))


def test_an_endless_search_ends_and_keeps_to_its_memory():
    text = tiny(**ENDLESS)
    solve(text, seconds=0)
    tracemalloc.start()
    found = solve(text, seconds=1, memory_mb=64, threads=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (found.status, found.actions) == ("none found", None)
    assert 8 << 20 < peak < 64 << 20


def test_the_archive_holds_distinct_states_and_the_way_to_each():
    found = solve("crates", 3, shorten=False, threads=1)
    archive, env, seen = found.archive, gym.make("GridGame-v0", game="crates", level=3), set()
    chosen = {*range(0, len(archive), 10), len(archive) - 1}
    for state in chosen:
        observation, _ = env.reset(seed=0)
        for action in archive.line(state):
            observation, _, ended, _, _ = env.step(action)
            assert not ended
        assert len(archive.line(state)) == archive.depths[state]
        seen.add(observation.tobytes())
    assert len(seen) == len(chosen) > 10


def test_the_search_also_runs_as_plain_python():
    code = "import griddly_lite as g; print(g.solve('crates', 'A . c o\\n', seconds=60).actions)"
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", code]
    assert subprocess.check_output(command, env=environment, text=True) == "[3 3]\n"


def test_the_command_prints_lines_and_writes_replays(cli, tmp_path):
    status, output, _ = cli("solve", "glacier", "--level", "0-1", "--json", "--record", tmp_path)
    rows = json.loads(output)
    assert (status, [row["actions"] for row in rows]) == (0, [[3, 4, 1], [3, 4]])
    replays = sorted(path.name for path in tmp_path.iterdir())
    assert replays == [f"level{number}-game0-episode0-win.replay" for number in range(2)]
    assert cli("check", tmp_path)[0] == 0
    (tmp_path / "levels.txt").write_text("A . c o\n\nA o c\n")
    status, output, _ = cli("solve", "crates", "--level", tmp_path / "levels.txt")
    assert status == 1
    assert all(part in output for part in ("Right ×2", "no win exists", "Won 1 of 2."))


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("maze", {}),
        ("maze", {"size": 5}),
        ("vault", {}),
        ("vault", {"size": 5, "doors": 1}),
        ("vault", {"doors": 3}),
        ("crates", {}),
        ("crates", {"size": 8, "crates": 4, "walls": 6}),
    ],
)
def test_generated_levels_can_be_won(game, options):
    make = getattr(generators, game)
    levels = [make(np.random.default_rng(seed), **options) for seed in range(25)]
    assert levels[3] == make(np.random.default_rng(3), **options)
    assert len(set(levels)) > 15
    for level in levels:
        assert solve(game, level, seconds=60, shorten=False, threads=1).status == "won"
        assert game != "crates" or level.count("c") == options.get("crates", 2)
