"""Levels by range, from files and from generators."""

from pathlib import Path

import numpy as np
import pytest
from tiny_games import make_vec

from gridarena import InputError
from griddly_lite import generators, load_game, read_levels

CODE = """
def make(random):
    return "A" + " ." * int(random.integers(1, 9)) + " c o"

def flawed(random):
    return "A c o" if random.integers(10) else "A c ?"

def crashes(random):
    return 1 / 0

def forgets(random):
    pass
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("levels.py").write_text(CODE + "open('ran', 'w').close()\n")
    Path("broken.py").write_text("def make(:\n")
    Path("levels.txt").write_bytes(b"\xef\xbb\xbf\r\nA c o\r\n. . .\r\n \r\n\r\no c A")
    Path("bad.txt").write_text("A c o\n\nA c o\n. . ?\n")
    Path("empty.txt").write_text("\n")


def test_numbers_ranges_and_files_mix_and_each_name_reads_back():
    specs = [4, "0-1", "levels.txt", "levels.txt:1", "generated:7-8", "levels.py:make:5"]
    found = read_levels("crates", specs, run_code=True)
    assert [one.level for one in found[:6]] == [4, 0, 1, "A c o\n. . .\n", "o c A", "o c A"]
    assert found[7] == ("generated:8", generators.crates(np.random.default_rng(8)))
    assert read_levels("crates", [one.name for one in found], run_code=True) == found
    assert len(read_levels("crates", "levels.py:make", run_code=True)) == 1000


def test_code_runs_only_when_that_is_asked_for():
    with pytest.raises(InputError, match="only the command line"):
        read_levels("crates", "levels.py:make")
    assert not Path("ran").exists()


def test_the_stored_text_of_a_bundled_game_has_its_generator():
    assert read_levels(str(load_game("maze")), "generated:3") == read_levels("maze", "generated:3")


def test_a_bad_level_is_shown_with_its_seed():
    seed = next(n for n in range(99) if not np.random.default_rng(n).integers(10))
    with pytest.raises(InputError, match=rf"with seed {seed}, made a bad level:\nA c \?\n"):
        read_levels("crates", "levels.py:flawed", run_code=True)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("0-1999", "has the levels 0-4.*write generated:0-1999"),
        ("4-2", "backwards"),
        ("1,2", "like 3, 0-4"),
        ("-1", "like 3, 0-4"),
        ("generated:0-99999999", "over 1,000,000"),
        ("levels.txt:2", "has the levels 0-1"),
        ("empty.txt", "has no levels"),
        ("bad.txt", r'bad.txt:4:5: no object has the map character "\?"'),
        ("nowhere.txt", "No such file"),
        ("nowhere.py:make", "No such file"),
        ("levels.py", "levels.py:make"),
        ("levels.py:mak", "make"),
        ("levels.py:crashes:3", "(?s)seed 3.*line 9.*ZeroDivisionError"),
        ("levels.py:forgets", "seed 0, returned None"),
        ("broken.py:make", "SyntaxError"),
    ],
)
def test_a_bad_spec_names_its_cause(spec, message):
    with pytest.raises(InputError, match=message):
        read_levels("crates", spec, run_code=True)


@pytest.mark.parametrize("game", generators.__all__)
def test_a_bundled_generator_is_a_level_of_the_environment(game):
    envs = make_vec(8, game=game, level=getattr(generators, game), strict=True, render_mode="ansi")
    envs.reset(seed=0)
    assert len(set(envs.render())) == 8


def test_a_word_without_an_avatar_is_a_missing_file_and_not_a_level():
    with pytest.raises(InputError, match="ww: cannot be read"):
        read_levels("maze", "ww")
    assert read_levels("maze", "wAx") == [("wAx", "wAx")]


def test_check_plays_and_searches_just_the_chosen_levels(cli):
    Path("two.txt").write_text("A c o\n\nc A o\n")
    status, output, _ = cli("check", "crates", "--level", "0", "two.txt:0", "--seconds", "1")
    assert (status, "every chosen level can be won" in output) == (0, True)
    status, _, errors = cli("check", "crates", "--level", "two.txt", "--seconds", "1")
    assert (status, "level two.txt:1 has no win" in errors) == (1, True), errors
    assert "bad.txt:4" in cli("check", "crates", "--level", "bad.txt", "--steps", "0")[2]
    assert "no level 5" in cli("check", "crates", "--level", "5")[2]
