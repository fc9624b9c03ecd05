"""Judges a study's claims by the intervals that its tables show."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias, get_args

from gridarena_agents._studies.design import Cell, Claim, Preset, Study, Table

Interval: TypeAlias = tuple[float, float]
Finding: TypeAlias = Literal["higher", "lower", "level", "overlapping"]

_FEWEST_RUNS = 3
"""With fewer, an interval is too narrow to decide anything."""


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
    study: Study, preset: Preset, tables: Mapping[str, tuple[Table, Sequence[Cell]]]
) -> tuple[list[dict[str, str]], list[dict[str, str]]]:
    """Rows for the claims that the runs decide, and for the others. The tables are by score.

    A page lists the claims that its preset tests. The quick one adds those that need the paper's.
    """
    labels = {
        one: {(c.task, method): c.label for c in study.settings(one) for method in c.methods}
        for one in _from(preset)
        if one in study.seeds
    }
    decided, undecided = [], []
    for claim in study.claims:
        testing = [one for one in _from(claim.preset) if set(claim.cells) <= {*labels.get(one, ())}]
        if preset not in testing and (preset != "quick" or "long" in testing):
            continue
        table, cells = tables[claim.score]
        verdict, evidence, runs = _judged(claim, table, cells if preset in testing else ())
        if verdict:
            decided.append({"claim": claim.text, "verdict": verdict, "evidence": evidence})
            continue
        chosen = "long" if "long" in testing and runs else testing[0]
        words = ["gridarena study", study.name, "--preset", chosen]
        seeds = max(_FEWEST_RUNS, study.seeds[chosen], 3 * runs * (chosen == preset))
        if seeds > study.seeds[chosen]:
            words += ["--seeds", str(seeds)]
        if chosen != "long" or seeds > study.seeds[chosen]:
            words += ["--only", *dict.fromkeys(f'"{labels[chosen][one]}"' for one in claim.cells)]
        # The budget covers the long preset, and tripling the quick one's seeds once.
        affordable = {"quick": 3, "long": 1, "paper": 0}[chosen] * study.seeds[chosen]
        undecided.append(
            {
                "claim": claim.text,
                "verdict": "Open" if seeds <= affordable else "Beyond a CPU's budget",
                "evidence": evidence,
                "to test it": Command(" ".join(words)),
            }
        )
    return decided, undecided


def _from(preset: Preset) -> tuple[Preset, ...]:
    order = get_args(Preset)
    return order[order.index(preset) :]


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
        return "", evidence, runs
    if len(claim.cells) == 2:
        evidence += f": level within {claim.margin:{style}}" if found == "level" else f": {found}"
    return "Holds" if found == ("level" if claim.level else "higher") else "Fails", evidence, runs
