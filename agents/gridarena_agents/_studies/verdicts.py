"""Judges a study's claims by the intervals that its tables show."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Literal, TypeAlias, get_args

from gridarena_agents._studies.design import Cell, Claim, Condition, Preset, Study, Table
from gridarena_agents._studies.results import Result

Interval: TypeAlias = tuple[float, float]
Finding: TypeAlias = Literal["higher", "lower", "level", "overlapping"]

_FEWEST_RUNS = 3
"""With fewer, an interval is too narrow to decide anything."""
_BUDGET_MINUTES = 60
"""Of one core, for further seeds that might decide one claim."""


class Command(str):
    """A page shows it as code."""


def finding(first: Interval, second: Interval, margin: float) -> Finding:
    """They are level if no value of one is further than `margin` from any value of the other."""
    # A win rate often lands on a bound itself, but for rounding.
    above, below = round(first[1] - second[0], 9), round(second[1] - first[0], 9)
    if max(above, below) <= margin:
        return "level"
    if below < 0:
        return "higher"
    return "lower" if above < 0 else "overlapping"


def verdicts(
    study: Study,
    preset: Preset,
    tables: Mapping[str, tuple[Table, Sequence[Cell]]],
    timed: Sequence[Result],
) -> tuple[list[dict[str, str]], list[dict[str, str]]]:
    """Rows for the claims that the runs decide, and for the others. The tables are by score.

    A page lists the claims that its preset tests. The quick one adds those that need the paper's.
    The `timed` runs, all of one machine, tell what further seeds would cost.
    """
    conditions = {
        one: {(c.task, method): c for c in study.settings(one) for method in c.methods}
        for one in _from(preset)
        if one in study.seeds
    }
    decided, undecided = [], []
    for claim in study.claims:
        testing = [p for p in _from(claim.preset) if {*claim.cells} <= {*conditions.get(p, ())}]
        if preset not in testing and (preset != "quick" or "long" in testing):
            continue
        table, cells = tables[claim.score]
        verdict, evidence, runs = _judged(claim, table, cells if preset in testing else ())
        if verdict:
            decided.append({"claim": claim.text, "verdict": verdict, "evidence": evidence})
            continue
        chosen = "long" if "long" in testing and runs else testing[0]
        words = ["gridarena study", study.name, "--preset", chosen]
        tripled = 3 * runs * (chosen == preset)
        seeds = max(_FEWEST_RUNS, study.seeds[chosen], tripled)
        needed = {(c := conditions[chosen][one]).label: c for one in claim.cells}
        if seeds > study.seeds[chosen]:
            words += ["--seeds", str(seeds)]
        if chosen != "long" or seeds > study.seeds[chosen]:
            words += ["--only", *(f'"{label}"' for label in needed)]
        minutes = _minutes([*needed.values()], seeds, cells, timed) if tripled else 0
        beyond = chosen == "paper" or minutes > _BUDGET_MINUTES
        cost = f"; {seeds} seeds would take {minutes:,.0f} more core-minutes" if minutes else ""
        undecided.append(
            {
                "claim": claim.text,
                "verdict": "Beyond a CPU's budget" if beyond else "Open",
                "evidence": (evidence or "too few runs") + cost,
                "to test it": Command(" ".join(words)),
            }
        )
    return decided, undecided


def _from(preset: Preset) -> tuple[Preset, ...]:
    order = get_args(Preset)
    return order[order.index(preset) :]


def _minutes(
    conditions: Sequence[Condition], seeds: int, cells: Sequence[Cell], timed: Sequence[Result]
) -> float:
    """Until each condition has that many runs. It is 0 if one has no run that was timed."""
    runs = {(one["task"], one["method"]): one["runs"] for one in cells}
    seconds = 0.0
    for name in ((one.task, one.method) for one in conditions):
        times = [one.cpu_seconds for one in timed if (one.task, one.method) == name]
        if not times:
            return 0
        seconds += max(0, seeds - runs[name]) * fmean(times)
    return seconds / 60


def _judged(claim: Claim, table: Table, cells: Sequence[Cell]) -> tuple[str, str, int]:
    """The verdict if there is one. With enough runs, also the figures and the number of runs."""
    by_name = {(one["task"], one["method"]): one for one in cells}
    intervals, texts, style = [], [], "z" + table.format
    for side in (claim.first, claim.second):
        if not isinstance(side, tuple):
            intervals.append((side, side))
            texts.append(f"{side:{style}}")
        elif (cell := by_name.get(side)) and cell["defined"] == cell["runs"] >= _FEWEST_RUNS:
            intervals.append((cell["low"], cell["high"]))
            texts.append(f"{cell['iqm']:{style}} [{cell['low']:{style}}, {cell['high']:{style}}]")
        else:
            return "", "", 0
    found, evidence = finding(intervals[0], intervals[1], claim.margin), " against ".join(texts)
    runs = min(by_name[one]["runs"] for one in claim.cells)
    if found == "overlapping":
        margin = f", with a margin of {claim.margin:{style}}" if claim.margin else ""
        return "", evidence + margin, runs
    if len(claim.cells) == 2:
        evidence += f": level within {claim.margin:{style}}" if found == "level" else f": {found}"
    return "Holds" if found == ("level" if claim.level else "higher") else "Fails", evidence, runs
