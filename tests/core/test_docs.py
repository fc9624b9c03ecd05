"""Runs the examples, and every `python` block of the docs. A `py` block is only an excerpt."""

import re
import runpy
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda p: p.name)
def test_a_pages_code_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for block in blocks(page):
        exec(compile(block, page.name, "exec"), namespace)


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
