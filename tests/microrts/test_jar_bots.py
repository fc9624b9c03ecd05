"""The competition bots and users' own, through the bridge. They need the installed release."""

import copy
import os
import subprocess
import zipfile
from pathlib import Path

import jpype
import numpy as np
import pytest

from gridarena import Error
from gym_microrts import Bot, MatchResult, load_map, play_match
from gym_microrts._game.position import ATTACK, PRODUCE, Order
from gym_microrts._game.release import RELEASE
from gym_microrts._game.rules import Rules
from gym_microrts._game.unit_types import STANDARD
from gym_microrts._java.jvm import engine_class, java_calls
from gym_microrts._play.jar_bot import COMPETITION, to_java
from gym_microrts._play.match import Match
from processes import run_python
from scenarios import drawn, grid_actions, make_vec, position, trajectory


@pytest.fixture(autouse=True)
def release(installed):
    return installed(RELEASE)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return tmp_path_factory.mktemp("my bots é")


@pytest.fixture
def own(release, built):
    """Makes one of jar_bots/TestBots.java."""
    if not (built / "mine.jar").exists():
        source = Path(__file__).with_name("jar_bots") / "TestBots.java"
        subprocess.run(
            ["javac", "-cp", release / "microrts.jar", "-d", "classes", source],
            cwd=built,
            check=True,
        )
        with zipfile.ZipFile(built / "mine.jar", "w") as jar:
            for path in (built / "classes").rglob("*.class"):
                jar.write(path, path.relative_to(built / "classes"))

    def make(name, where="mine.jar", **settings):
        return Bot.from_jar(built / where, f"testbots.TestBots${name}", **settings)

    return make


def quick(name):
    return Bot(name, clock="virtual", budget_ms=1)


def native_orders(bots, path, seed):
    """Each tick's answers when the original's engine runs the game, with the same randomness."""
    loader = engine_class("bridge.Library")(to_java(Bot(bots[0])).classPath()).loader

    def their(name):
        return jpype.JClass(name, loader=loader)

    table = their("rts.units.UnitTypeTable")()
    state = their("rts.GameState")(
        their("rts.PhysicalGameState").load(str(path), table).clone(), table
    )
    players = []
    for name, stream in zip(bots, ("BOT_0", "BOT_1"), strict=True):
        rng = engine_class("rules.Rng")()
        rng.seed(seed, 0, engine_class("rules.Rng$Stream").valueOf(stream))
        context = engine_class("bridge.Context")(rng, True, 1.0, 1e-6)
        players.append((their(COMPETITION[name].class_name)(table), context))
    for _ in range(1500):
        answers = []
        for player, (bot, context) in enumerate(players):
            context.enter()
            answers.append(bot.getAction(player, state))
            context.leave()
        yield [[as_order(pair.m_a, pair.m_b) for pair in one.getActions()] for one in answers]
        for answer in answers:
            state.issueSafe(answer)
        if state.cycle():
            return


def as_order(unit, action):
    kind, first, second = action.getType(), action.getDirection(), 0
    if kind == ATTACK:
        first, second = action.getLocationX(), action.getLocationY()
    elif kind == PRODUCE:
        second = action.getUnitType().ID
    return Order(unit.getX(), unit.getY(), kind, first, second)


@pytest.mark.parametrize("bots", [("coacAI", "mayari"), ("mayari", "coacAI")])
@pytest.mark.parametrize(
    "name",
    [
        "basesWorkers8x8",
        "NoWhereToRun9x8",
        "basesWorkers16x16",
        "TwoBasesBarracks16x16",
        "basesWorkers24x24",
    ],
)
def test_coac_and_mayari_play_the_same_games_as_on_the_original_engine(release, bots, name):
    path = next(release.rglob(f"{name}.xml"))
    match = Match(Rules(STANDARD, (load_map(name),)), bots, seed=3)
    with java_calls:
        for expected in native_orders(bots, path, seed=3):
            answers = [match.ask(0), match.ask(1)]
            assert answers == expected, f"tick {match.time}"
            for orders in answers:
                match.issue(orders)
            match.tick()
    assert match.is_over or match.time == 1500


def test_the_published_result_of_mayari_against_coac():
    result = play_match("mayari", "coacAI", max_steps=4000, seed=0)
    assert (result.winner, result.ticks) == (1, 906)


@pytest.mark.parametrize("name", COMPETITION)
def test_every_competition_bot_finishes_a_game_silently(name, capfd):
    result = play_match(
        "passiveAI", Bot(name, clock="virtual", budget_ms=3), "basesWorkers8x8", seed=0
    )
    assert result.winner == 1
    assert capfd.readouterr() == ("", "")


def test_seeded_games_are_the_same_at_any_thread_count_and_batch_size():
    options = {
        "map": "basesWorkers8x8",
        "opponent": [quick(n) for n in COMPETITION],
        "seat": "random",
    }
    envs = make_vec(9, threads=1, max_steps=70, **options)
    expected = trajectory(envs, 110)
    np.testing.assert_array_equal(
        trajectory(make_vec(11, threads=4, max_steps=70, **options), 110)[:9], expected
    )
    envs.reset(seed=0)
    np.testing.assert_array_equal(trajectory(envs, 110), expected)


def test_every_original_map_loads_by_name(release):
    names = [path.stem for path in release.rglob("*.xml")]
    assert len(names) == 144
    assert all(load_map(name).units for name in names)
    for path in release.rglob("bases*.xml"):
        assert load_map(path.stem) == load_map(path)


def test_under_fog_a_competition_bot_is_refused_or_shown_everything():
    with pytest.raises(Error, match="sees_all=True"):
        make_vec(opponent="mayari", partial_obs=True)
    seeing = Bot("coacAI", sees_all=True)
    assert play_match(seeing, "passiveAI", partial_obs=True, seed=0) == play_match(
        "coacAI", "passiveAI", seed=0
    )


def test_a_competition_bot_plays_under_the_other_unit_tables(samples):
    assert play_match("mayari", "passiveAI", unit_types=2, seed=0).winner == 0
    with pytest.raises(Error, match="standard unit types"):
        play_match("mayari", "passiveAI", unit_types=samples / "unit-table.json")


def test_after_a_snapshot_a_new_instance_of_the_bot_takes_over():
    envs = make_vec(opponent="coacAI")
    trajectory(envs, 300)
    first, second = copy.deepcopy(envs), copy.deepcopy(envs)
    assert position(first) == position(envs)
    np.testing.assert_array_equal(trajectory(first, 300), trajectory(second, 300))
    assert len(position(first).units) > len(position(envs).units)


def stall(bot, picture="W......w", **options):
    """How long the bot's first wait is."""
    envs = make_vec(map=drawn(picture), opponent=bot, **options)
    envs.step(grid_actions(envs))
    return position(envs).units[-1].due_at


@pytest.mark.parametrize("where", ["mine.jar", "classes"])
def test_an_own_bot_is_seeded_isolated_and_silent_unless_asked(own, where, capfd):
    def walks(seed, **settings):
        envs = make_vec(
            3, seed, map="pillars8x8", opponent=own("Wanderer", where, **settings), threads=2
        )
        return trajectory(envs, 100)

    first = walks(0)
    np.testing.assert_array_equal(walks(1)[:2], first[1:])
    assert capfd.readouterr() == ("", "")
    np.testing.assert_array_equal(walks(0, quiet=False), first)
    assert all("wandering" in stream for stream in capfd.readouterr())


def test_an_own_bot_gets_its_view_under_fog(own):
    assert stall(own("Counter"), partial_obs=True) == 10
    assert stall(own("Counter", sees_all=True), partial_obs=True) == 20


def test_the_budget_sets_the_pace_of_either_clock(own):
    assert stall(own("Thinker", clock="virtual")) == pytest.approx(1000, abs=11)
    assert stall(own("Thinker", clock="virtual", budget_ms=5)) == pytest.approx(50, abs=2)
    assert stall(own("Thinker", budget_ms=0.01)) < stall(own("Thinker", budget_ms=200))


@pytest.mark.parametrize(("where", "budget"), [("mine.jar", 50), ("classes", 7)])
def test_an_own_bot_is_told_its_budget_and_finds_its_jar(own, built, where, budget, capfd):
    bot = own("Budgeted", where, budget_ms=budget, clock="virtual", quiet=False)
    play_match(bot, "passiveAI", max_steps=1)
    told, readings, source = capfd.readouterr().out.split()
    assert int(told) == budget
    assert int(readings) == pytest.approx(10 * budget, abs=11)
    assert source.rstrip("/") == (built / where).as_uri().replace("///", "/")


def test_bots_with_thread_pools_leak_no_threads_and_let_the_process_exit(own, built):
    own("Pooled")
    script = f"""
        import time, jpype
        from gym_microrts import Bot, play_match
        def play(name):
            bot = Bot.from_jar({str(built / "mine.jar")!r}, "testbots.TestBots$" + name)
            print(play_match(bot, "passiveAI", max_steps=3).ticks)
        play("Pooled")
        threads = jpype.JClass("java.lang.Thread").getAllStackTraces
        while any(thread.getName().startsWith("pool") for thread in threads().keySet()):
            time.sleep(0.05)
        play("Scheduled")
    """
    assert run_python(script, timeout=60).split() == ["3", "3"]


def test_waiting_for_its_threads_uses_up_a_bots_budget(own):
    assert stall(own("Delegator")) <= 110


def test_javas_common_pool_reads_the_clock_of_the_game_that_uses_it(own):
    assert [stall(own("Streamer"), seed=seed) for seed in (0, 10**7)] == [5, 5]


def test_an_own_bot_may_analyse_the_map_and_hears_who_won(own, release, tmp_path):
    bot = own(
        "Diarist", pre_game_ms=7, pre_game_folder=tmp_path, engine_jar=release / "microrts.jar"
    )
    assert play_match("workerRushAI", bot, "basesWorkers4x4").winner == 0
    assert [(tmp_path / name).read_text() for name in ("before", "after")] == ["7 ms", "player 0"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        (
            "Thrower",
            r"Thrower in game 1 failed on tick 3: java.lang.ArithmeticException.*TestBots.java",
        ),
        ("Quitter", r"Quitter in game 1 .*System.exit\(3\)"),
        ("Base", "Base in game 1 .*InstantiationException"),
    ],
)
def test_a_bot_that_fails_is_reported_by_name_and_a_reset_goes_on(own, name, message):
    envs = make_vec(2, opponent=["coacAI", own(name)])
    with pytest.raises(Error, match=message):
        trajectory(envs, 5)
    with pytest.raises(Error, match="call reset"):
        envs.sample_actions()
    assert envs.reset()[0].any()


def test_a_bot_that_throws_can_be_made_to_sit_out_the_episode(own):
    with pytest.warns(UserWarning, match="Thrower") as warned:
        result = play_match("workerRushAI", own("Thrower", on_error="warn"))
    assert (result.winner, result.ending, len(warned)) == (0, "win", 1)
    assert "ArithmeticException" in result.error


def test_of_two_bots_with_one_name_each_follows_its_own_on_error(own):
    with pytest.warns(UserWarning, match="sits out"), pytest.raises(Error, match="stopped"):
        play_match(own("Thrower", on_error="warn"), own("Thrower"))


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize(("name", "tick"), [("Thrower", 3), ("Quitter", 0), ("Base", 0)])
def test_under_tournament_rules_a_bot_that_throws_loses_at_once(own, name, tick, seat, tmp_path):
    players = [own(name), "passiveAI"][:: 1 - 2 * seat]
    result = play_match(*players, on_error="lose", record=tmp_path)
    assert (result.winner, result.ticks, result.ending) == (1 - seat, tick, "crash")
    assert f"{name} in game 0 failed on tick {tick}" in result.error
    assert len(list(tmp_path.iterdir())) == 1


def test_a_crash_ends_the_game_so_what_would_have_followed_is_no_part_of_its_digest(own):
    def digest(seed):
        return play_match(own("Base"), "marshal", drawn("Ww"), seed=seed, on_error="lose")

    assert digest(0).digest == digest(1).digest
    assert digest(0) == MatchResult(1, 0)


def test_a_bot_that_throws_on_hearing_the_result_keeps_that_result(own):
    result = play_match(own("Diarist"), "workerRushAI", "basesWorkers4x4", on_error="lose")
    assert (result.winner, result.ending) == (1, "win")
    assert "when told that the game was over" in result.error


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_a_bot_that_hangs_freezes_nothing(own, built):
    output = run_python(f"""
        import os, signal, threading, gridarena, gymnasium
        from gym_microrts import Bot, play_match
        def hanger(timeout):
            jar = {str(built / "mine.jar")!r}
            return Bot.from_jar(jar, "testbots.TestBots$Hanger", timeout=timeout)
        try:
            play_match("coacAI", hanger(2))
        except gridarena.Error as error:
            print(error)
        print(play_match("passiveAI", hanger(0.2), on_error="lose").ending)
        threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
        threading.Timer(1.4, os.kill, [os.getpid(), signal.SIGINT]).start()
        envs = gymnasium.make_vec("MicroRTS-v0", 1, opponent=hanger(1000))
        envs.reset()
        try:
            envs.step(envs.sample_actions())
        except KeyboardInterrupt:
            envs.reset()
            print(play_match("mayari", "coacAI", seed=0).ticks)
    """)
    assert "Hanger in game 0 did not answer within 2.0 s" in output
    assert "\ncrash\n" in output
    assert output.endswith("906\n")


def test_a_wrong_jar_or_class_is_named(own, built):
    with pytest.raises(Error, match=r"Did you mean 'testbots.TestBots\$Counter'"):
        own("Countr")
    with pytest.raises(Error, match="no such file"):
        own("Counter", "other.jar")
    with pytest.raises(Error, match="not a jar"):
        Bot.from_jar(__file__, "Anything")
    with pytest.raises(Error, match=r"does not extend ai\.core\.AI"):
        play_match(Bot.from_jar(built / "mine.jar", "testbots.TestBots"), "passiveAI")
