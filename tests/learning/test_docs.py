"""Runs the manual's code and commands, and the examples. A `py` block is only an excerpt."""

import re
import runpy
import shlex
import sys
from pathlib import Path

import pytest
import tyro
import yaml

import gridarena_agents as agents
from gridarena._cli.play import make_viewer
from gym_microrts._game.release import RELEASE

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
TINY_RUN = {"steps": 64, "num_envs": 8, "rollout_steps": 8, "eval_games": 2, "max_steps": 30}
TINY_FLAGS = {
    "train": [f"--{name}={value}" for name, value in TINY_RUN.items()],
    "eval": ["--games=1"],
    "league": ["--games=1", "--max-steps=30", "--workers=1"],
    "check": ["--seconds=0.2"],
    "solve": ["--no-shorten"],
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(block):
    return [shlex.split(line, comments=True) for line in block.splitlines()]


def each_page_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


@each_page_with("python")
def test_a_pages_code_runs(page, sandbox, monkeypatch):
    train = agents.train
    monkeypatch.setattr(agents, "train", lambda recipe, **given: train(recipe, **TINY_RUN | given))
    namespace = {"__name__": "__main__"}
    for block in blocks(page, "python"):
        exec(compile(block, page.name, "exec"), namespace)


class ParsedError(Exception):
    """Stops a command once it has understood its flags."""


@each_page_with("sh")
def test_a_pages_commands_have_real_flags(page, cli, monkeypatch):
    def only_parse(*arguments, parse=tyro.cli, **options):
        parse(*arguments, **options)
        raise ParsedError

    monkeypatch.setattr(tyro, "cli", only_parse)
    for words in commands("".join(blocks(page, "sh"))):
        if "gridarena" in words:
            with pytest.raises(ParsedError):
                cli(*words[words.index("gridarena") + 1 :])


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "training.md",
        "masking.md",
        "writing-bots.md",
        "league.md",
        "competition.md",
        "debugging.md",
        "grid-training.md",
        "watching.md",
    ],
)
def test_a_guides_first_commands_run(name, cli, installed, sandbox):
    for program, command, *words in commands(blocks(ROOT / "docs" / name, "sh")[0]):
        words = [str(*Path().glob(word)) if "*" in word else word for word in words]
        if program == "python":
            runpy.run_path(command, run_name="__main__")
        elif command == "install":
            installed(RELEASE)
        elif command == "play":
            viewer = make_viewer(words)
            viewer.game.step()
            viewer.close()
        elif command != "replay" or "--out" in words:  # Its window would wait for a person.
            one_map = ["--map=basesWorkers8x8A", "--games=2"] * ("--competition" in words)
            status, _, errors = cli(command, *words, *TINY_FLAGS.get(command, ()), *one_map)
            assert status == 0, errors


@pytest.mark.slow
def test_every_logged_metric_is_explained(sandbox):
    tiny = TINY_RUN | {"steps": 256, "max_steps": 10, "eval_games": 0, "quiet": True}
    runs = [
        agents.train("quickstart", teacher="marshal", masks="none", **tiny),
        agents.train("guidance", **tiny),
        agents.train("coin_rush", curiosity=0.5, opponent=["random"], variable=["coins"], **tiny),
        agents.train("crates", **tiny),
    ]
    logged = {name for run in runs for row in run.metrics for name in row}
    assert {"agreement", "guide/share", "novelty", "line_loss", "seat1/variable/coins"} <= logged
    page = (ROOT / "docs" / "metrics.md").read_text(encoding="utf-8")
    names = re.findall(r"`(.*?)`", "".join(re.findall(r"^\| (.*?) \|", page, re.M)))
    explained = re.compile("|".join(re.sub("[A-Z]+", r"\\w+", name) for name in names))
    assert {name for name in logged if not explained.fullmatch(name)} == set()


def test_the_citation_and_the_readme_name_this_version():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text(encoding="utf-8"))
    assert citation["version"] == agents.__version__
    assert f"gridarena-{agents.__version__}-py3" in (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_feature_tables_are_current():
    script = runpy.run_path(str(ROOT / "tools" / "make_observations.py"))
    assert script["page"]() == script["PAGE"].read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("random_agent", [], r"\d+ wins, \d+ draws"),
        ("sb3_maskable_ppo", ["1024"], r"mean return \d"),
        ("pettingzoo_self_play", [], "results .*player_1"),
        ("python_bot", [], r"lightRushAI MatchResult\(winner=0"),
        ("tree_search", ["--playouts", "8", "--max-steps", "40"], "on tick 40\n0 wins in 1 games"),
    ],
)
def test_an_example_runs(name, arguments, expected, capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", [name, *arguments])
    runpy.run_path(str(ROOT / "examples" / f"{name}.py"), run_name="__main__")
    assert re.search(expected, capsys.readouterr().out)
