"""`gridarena new` for bots."""

import runpy
import shlex
import subprocess

import pytest

from gym_microrts import Bot, play_match
from gym_microrts._game.release import RELEASE


@pytest.mark.parametrize(("file", "name"), [("my rush.py", "MyRush"), ("2.py", "MyBot")])
def test_the_python_starter_plays_under_the_name_that_is_printed(cli, tmp_path, file, name):
    status, output, _ = cli("new", tmp_path / file)
    assert status == 0
    assert shlex.split(output.splitlines()[-1])[2] == f"{tmp_path / file}:{name}"
    bot = runpy.run_path(str(tmp_path / file))[name]
    assert play_match(bot, "passiveAI", "pillars8x8").winner == 0


def test_the_java_starter_builds_as_it_says_and_plays(cli, tmp_path, installed):
    installed(RELEASE)
    (tmp_path / "my bots").mkdir()
    commands = list(map(shlex.split, cli("new", tmp_path / "my bots/Mine.java")[1].splitlines()))
    for command in commands[1:3]:
        subprocess.run(command, check=True)
    bot = Bot.from_jar(*commands[-1][2].rsplit(":", 1))
    assert play_match(bot, "lightRushAI", "basesWorkers8x8").winner == 0


def test_without_the_original_the_first_step_is_to_install_it(cli, tmp_path):
    assert cli("new", tmp_path / "A.java")[1].splitlines()[1] == "  gridarena install microrts"


def test_nothing_is_overwritten_or_written_under_a_name_that_cannot_compile(cli, tmp_path):
    (tmp_path / "mine.py").write_text("mine")
    for name, *rest in (["mine.py"], ["my-bot.java"], ["Unit.java"], ["b.py", "--like", "maze"]):
        status, _, errors = cli("new", tmp_path / name, *rest)
        assert (status, name in errors) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
