"""The manual's figures are those of their data, and measuring loses and mixes nothing."""

import json
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).parents[2]
PAGE = """\
Before <!-- figures: toy headline -->old<!-- end --> after.

<!-- figures: toy -->
old
<!-- end -->
"""


@pytest.fixture
def tool(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    names = "catalogue", "figures", "fill", "measure"
    return SimpleNamespace(**{name: import_module(name) for name in names})


@pytest.fixture
def toy(tool, tmp_path, monkeypatch):
    """A manual of one page, and a benchmark whose case fails unless it is in `speeds`."""
    page, speeds = tmp_path / "README.md", {}
    page.write_text(PAGE, encoding="utf-8")
    benchmark = tool.figures.Benchmark(
        lambda: ["a", "b"],
        lambda case, quick: speeds.pop(case),
        lambda results: tool.figures.markdown(
            [{"Case": case, "Speed": tool.figures.spread(one)} for case, one in results.items()]
        ),
        lambda results, hardware: f"{max(results['a'])} on {hardware}",
    )
    for module in (tool.fill, tool.measure):
        monkeypatch.setattr(module, "load", lambda name: benchmark)
        monkeypatch.setattr(module, "PUBLISHED", tmp_path / "docs")
    monkeypatch.setattr(tool.fill, "ROOT", tmp_path)
    monkeypatch.setattr(tool.measure, "UNFINISHED", tmp_path / "build")
    monkeypatch.setattr(tool.measure, "wait_until_quiet", lambda: None)
    conditions = {"hardware": "an abacus", "commit": "1"}
    monkeypatch.setattr(tool.measure, "conditions", lambda name: conditions)

    def run(mode="publish", **given):
        speeds.update(given)
        tool.measure.measure("toy", mode)

    def stored():
        return json.loads((tmp_path / "docs" / "toy.json").read_bytes())

    return SimpleNamespace(page=page, run=run, stored=stored, conditions=conditions)


def test_the_pages_agree_with_the_data(tool):
    texts = {page: page.read_text(encoding="utf-8") for page in tool.fill.pages()}
    stale = [page.name for page, text in texts.items() if tool.fill.filled(text) != text]
    assert stale == [], "Run `python benchmarks/fill.py`."


def test_every_benchmark_has_a_part_and_data(tool):
    text = "".join(page.read_text(encoding="utf-8") for page in tool.fill.pages())
    parts = [found[2] + (found[3] or "") for found in tool.fill.PART.finditer(text)]
    names = tool.catalogue.ALL
    headlines = [f"{name} headline" for name in names if tool.catalogue.load(name).headline]
    assert sorted(parts) == sorted([*names, *headlines])
    assert {file.stem for file in tool.catalogue.PUBLISHED.iterdir()} == set(names)


def test_the_champions_figures_are_those_of_the_shipped_file(tool):
    files = tool.catalogue.PUBLISHED.glob("champion-*.json")
    results = [one for file in files for one in json.loads(file.read_bytes())["results"].values()]
    assert {one["champion"] for one in results} == {import_module("champion").digest()}


def test_a_measurement_fills_its_parts(toy):
    toy.run(a=[3000, 1000, 8000], b=[5])
    assert toy.stored() == toy.conditions | {"results": {"a": [3000, 1000, 8000], "b": [5]}}
    assert toy.page.read_text(encoding="utf-8").splitlines() == [
        "Before <!-- figures: toy headline -->8000 on an abacus<!-- end --> after.",
        "",
        "<!-- figures: toy -->",
        "| Case | Speed |",
        "|---|--:|",
        "| a | 3,000 (1,000–8,000) |",
        "| b | 5 (5–5) |",
        "",
        "Measured on an abacus. To repeat: `make figures ARGS=toy`",
        "<!-- end -->",
    ]


def test_a_stopped_measurement_keeps_the_old_results_and_resumes(toy):
    toy.run(a=[1], b=[2])
    with pytest.raises(KeyError, match="b"):
        toy.run(a=[3])
    assert toy.stored()["results"] == {"a": [1], "b": [2]}
    toy.run(b=[4])
    assert toy.stored()["results"] == {"a": [3], "b": [4]}


@pytest.mark.parametrize(("mode", "commit"), [("publish", "2"), ("print", "1"), ("quick", "1")])
def test_cases_from_another_commit_or_mode_are_measured_again(toy, mode, commit):
    with pytest.raises(KeyError, match="b"):
        toy.run(mode, a=[1])
    toy.conditions["commit"] = commit
    toy.run(a=[2], b=[3])
    assert toy.stored()["results"] == {"a": [2], "b": [3]}


@pytest.mark.parametrize("mode", ["print", "quick"])
def test_other_modes_only_print(toy, mode, capsys):
    toy.run(mode, a=[1], b=[2])
    assert "| b | 2 (2–2) |" in capsys.readouterr().out
    assert [file for file in toy.page.parent.rglob("*") if file.is_file()] == [toy.page]
    assert toy.page.read_text(encoding="utf-8") == PAGE


def test_a_quick_trial_measures_a_lone_case_once(tool, toy, monkeypatch, capsys):
    lone = replace(tool.measure.load("toy"), cases=lambda: ["a"])
    monkeypatch.setattr(tool.measure, "load", lambda name: lone)
    toy.run("quick", a=[1])
    assert capsys.readouterr().err.count("toy: a") == 1


def test_the_sides_alternate_and_the_warm_up_is_left_out(tool):
    clock = iter(range(100)).__next__
    rounds = tool.figures.take_turns({"a": clock, "b": clock}, 3, warm_up=True)
    assert rounds == {"a": [3, 4, 7], "b": [2, 5, 6]}
