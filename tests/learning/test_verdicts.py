"""What a study's page concludes from its results."""

from dataclasses import replace

import pytest

from gridarena_agents._studies.design import Claim, Condition, Plot, Study, Table
from gridarena_agents._studies.papers import NAMES, find_study
from gridarena_agents._studies.report import Report
from gridarena_agents._studies.results import Result
from gridarena_agents._studies.verdicts import finding

A, B, C = ("t", "a"), ("t", "b"), ("t", "c")
METHODS = {"quick": "ab", "long": "ab", "paper": "abc"}
STUDY = Study(
    "s",
    "S",
    ["t"],
    lambda preset: [Condition("t", name, None) for name in METHODS[preset]],
    {"quick": 3, "long": 4, "paper": 2},
    None,
    [Table("Score", "score", ".0f"), Table("Time", "time", ".0f", timed=True)],
    [Plot("time", "score", "Score", against="cpu_seconds")],
)


def results(method, scores, processor=None, first_seed=1, seconds=1.0):
    curves = {"steps": [1], "seconds": [1], "cpu_seconds": [1], "score": [1]}
    made = {"steps": 1}, {"processor": processor} if processor else {}
    return [
        Result("t", method, seed, {"score": one, "time": one}, curves, seconds, *made)
        for seed, one in enumerate(scores, start=first_seed)
    ]


def verdict(claim, preset, runs, study=STUDY):
    rows = next(iter(Report(replace(study, claims=[claim]), preset, runs).tables().values()))
    return list(rows[0].values())[1:]


@pytest.mark.parametrize(
    ("first", "second", "found"),
    [
        ((5, 9), (1, 4), "higher"),
        ((1, 4), (5, 9), "lower"),
        ((4, 9), (1, 4), "overlapping"),
        ((0, 9), (0, 9), "overlapping"),
        ((2, 3), (1, 1), "level"),
        ((2, 3.1), (1, 1), "higher"),
        ((2.1 + 0.2, 2.1 + 0.2), (0.3, 0.3), "level"),
    ],
)
def test_intervals_separate_or_lie_within_the_margin_or_decide_nothing(first, second, found):
    assert finding(first, second, margin=2) == found


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        (Claim("", "score", A, B), ["Holds", "8 [7, 9] against 2 [1, 3]: higher"]),
        (Claim("", "score", B, A), ["Fails", "2 [1, 3] against 8 [7, 9]: lower"]),
        (Claim("", "score", A, B, 8), ["Fails", "8 [7, 9] against 2 [1, 3]: level within 8"]),
        (Claim("", "score", A, B, 8, True), ["Holds", "8 [7, 9] against 2 [1, 3]: level within 8"]),
        (Claim("", "score", A, B, 1, True), ["Fails", "8 [7, 9] against 2 [1, 3]: higher"]),
        (Claim("", "score", A, 6), ["Holds", "8 [7, 9] against 6"]),
        (
            Claim("", "score", A, 7),
            ["Open", "8 [7, 9] against 7", "gridarena study s --preset long"],
        ),
        (
            Claim("", "score", A, C),
            [
                "Beyond a CPU's budget",
                "too few runs",
                'gridarena study s --preset paper --seeds 3 --only "t: a" "t: c"',
            ],
        ),
    ],
)
def test_a_claim_is_decided_or_gets_the_command_that_would_test_it(claim, expected):
    assert verdict(claim, "quick", results("a", [7, 8, 9]) + results("b", [1, 2, 3])) == expected


def test_too_few_runs_decide_nothing_and_a_close_result_asks_for_more_seeds():
    claim, command = Claim("", "score", A, 5), "gridarena study s --preset"
    for scores in ([9, 9], [9, 9, 9, None]):
        assert verdict(claim, "long", results("a", scores)) == [
            "Open",
            "too few runs",
            f"{command} long",
        ]
    found, _, how = verdict(claim, "long", results("a", [1, 1, 9, 9]))
    assert (found, how) == ("Open", f'{command} long --seeds 12 --only "t: a"')
    no_long = replace(STUDY, seeds={"quick": 3})
    found, _, how = verdict(claim, "quick", results("a", [1, 1, 9]), no_long)
    assert (found, how) == ("Open", f'{command} quick --seeds 9 --only "t: a"')


@pytest.mark.parametrize(("minutes", "found"), [(10, "Open"), (11, "Beyond a CPU's budget")])
def test_the_time_of_the_missing_seeds_says_whether_a_cpu_can_afford_them(minutes, found):
    runs = results("a", [1, 9], "Fast", seconds=60 * minutes)
    runs += results("a", [9], "Slow", first_seed=3, seconds=1e6)
    runs += results("b", [5] * 10, "Fast", seconds=1e6)
    assert verdict(Claim("", "score", A, B, 1), "long", runs)[:2] == [
        found,
        "6 [1, 9] against 5 [5, 5], with a margin of 1; "
        f"9 seeds would take {6 * minutes} more core-minutes",
    ]


@pytest.mark.parametrize(
    ("claim", "preset"),
    [(Claim("", "score", A, C), "long"), (Claim("", "score", A, B, preset="long"), "quick")],
)
def test_a_page_leaves_out_the_claims_of_another(claim, preset):
    assert Report(replace(STUDY, claims=[claim]), preset, []).tables() == {}


def test_times_come_from_one_machine_and_the_page_starts_with_its_plot_and_verdicts(tmp_path):
    runs = results("a", [7, 7, 7], "Fast") + results("a", [70], "Slow", 4) + results("b", [1] * 4)
    claims = [Claim("a is over 5.", "time", A, 5)]
    Report(replace(STUDY, claims=claims), "long", runs).write(tmp_path)
    page = (tmp_path / "README.md").read_text(encoding="utf-8").split("\n\n")
    assert page[2:4] == ["![Score against time (Fast)](time.png)", "**Verdicts**"]
    assert page[7:9] == ["**Time (Fast)**", "| method | t |\n| --- | --- |\n| a | 7 [7, 7] n=3 |"]
    assert "Time" not in "".join(Report(STUDY, "long", results("b", [1] * 4)).tables())


@pytest.mark.parametrize("name", NAMES)
def test_every_claim_of_a_study_is_on_a_page_that_a_cpu_can_make(name):
    study = find_study(name)
    reports = [Report(study, preset, []) for preset in study.seeds if preset != "paper"]
    rows = [row for report in reports for table in report.tables().values() for row in table]
    claims = [claim.text for claim in study.claims]
    assert sorted({row["claim"] for row in rows}) == sorted(claims) != []
    beyond = [row["claim"] for row in rows if row["verdict"] != "Open"]
    assert len(set(beyond)) == len(beyond)
