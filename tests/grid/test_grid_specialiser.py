"""A game's own machine code against the interpreter. `python FILE FIRST END` tries many games."""

import contextlib
import io
import sys
import warnings

import numba
import numpy as np
import pytest
from random_games import random_case
from tiny_games import RIGHT, game_text, hero_does, internal, make_vec

from griddly_lite import GameFileWarning, GameRuleError
from griddly_lite._language.catalogue import find_game
from griddly_lite._runtime import specialisation
from griddly_lite._specialiser import evaluator, native

GAMES = 16
pytestmark = [
    pytest.mark.skipif(numba.config.BOUNDSCHECK, reason="only the interpreter checks bounds"),
    pytest.mark.slow,
]


@pytest.fixture(autouse=True)
def _nothing_compiled_yet():
    specialisation._shared_by.cache_clear()
    yield
    specialisation._shared_by.cache_clear()


def started(game, **options):
    slots = GAMES * find_game(game).rules.players
    envs = make_vec(slots, game=game, **{"max_steps": 25, **options})
    envs.reset(seed=0)
    return envs


def play(envs, steps=60):
    """All that can be seen of legal actions, of arbitrary ones, of forks and of errors."""
    seen, printed = [], io.StringIO()
    envs.action_space.seed(0)
    try:
        with contextlib.redirect_stdout(printed):
            for step in range(steps):
                actions = envs.sample_actions() if step % 3 else envs.action_space.sample()
                seen += actions, envs.step(actions), envs.get_state()
                if step % 20 == 10:
                    seen += envs.copy_game(3, [5], seed=step), envs.set_state(envs.get_state())
    except GameRuleError as error:
        seen.append(str(error))
    return seen, printed.getvalue()


def compare(game, threads=1, **options):
    interpreted, compiled = started(game, **options), started(game, threads=threads, **options)
    interpreted._batch._engine.keep_interpreting()
    compiled._batch._engine.specialise()
    assert compiled._batch._engine.is_specialised
    expected = play(interpreted)
    np.testing.assert_equal(play(compiled), expected)
    return expected[0]


def compare_random_game(seed):
    observer = ["Vector", "Vector", "ASCII", "Entity"][seed % 4]
    options = {"observer": observer, "level": [0, 1], "actions_per_step": 1 + (seed % 5 == 0)}
    with warnings.catch_warnings(action="ignore", category=GameFileWarning):
        return compare(random_case(seed, 0)["yaml"], **options)


def test_a_compiled_game_plays_as_the_interpreted_one_on_any_threads():
    compare("sentries", threads=3, level=[0, 1, 4])


def test_a_compiled_random_game_plays_as_the_interpreted_one():
    assert len(compare_random_game(125)) > 180


def test_a_game_is_compiled_once_it_has_been_interpreted_for_long_enough(monkeypatch):
    runaway = internal("again", "hero", "exec: {Action: again}")
    game = game_text(hero_does("exec: {Action: again}", "box"), "A b", runaway)
    first, second, traced = started(game), started(game), started(game, trace=True)
    few = make_vec(2, game=game)
    few.reset()
    first.step([0] * GAMES)
    assert not first._batch._engine.is_specialised

    monkeypatch.setattr(specialisation, "WARM_UP_SECONDS", 1e-4)
    for _ in range(10_000):
        first.step([0] * GAMES)
    monkeypatch.setattr(native, "NativeFunction", None)  # the other batch need not compile
    for envs in (second, traced, few):
        envs.step([0] * envs.num_envs)
    engines = [envs._batch._engine for envs in (first, second, traced, few)]
    assert [one.is_specialised for one in engines] == [True, True, False, False]
    with pytest.raises(GameRuleError, match=r'(?s)the action "again".*"depth"'):
        [second.step([RIGHT] * GAMES) for _ in range(2)]


def test_a_game_that_is_too_large_or_fails_to_compile_goes_on_in_the_interpreter(monkeypatch):
    expected = play(started("crates"), 5)
    monkeypatch.setattr(specialisation, "WARM_UP_SECONDS", 0)
    monkeypatch.setattr(evaluator, "_MOST_BLOCKS", 10)
    large = started("crates")
    np.testing.assert_equal(play(large, 5), expected)
    assert not large._batch._engine.is_specialised

    specialisation._shared_by.cache_clear()
    monkeypatch.setattr(native, "NativeFunction", None)
    with pytest.warns(RuntimeWarning, match=r"crates.* could not be compiled"):
        np.testing.assert_equal(play(started("crates"), 5), expected)


if __name__ == "__main__":
    evaluator._MOST_BLOCKS = 10**6
    for number in range(*map(int, sys.argv[1:])):
        try:
            print(number, len(compare_random_game(number)), "results agree", flush=True)
        except GameRuleError:
            print(number, "fails in its reset")
