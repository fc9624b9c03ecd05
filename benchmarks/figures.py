"""What a benchmark is, and what they share: rounds in turn, medians and Markdown tables."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any, TypeVar

from gridarena._base.machine import processor_name, usable_cores

Value = TypeVar("Value")
Results = Mapping[str, Any]
Rounds = dict[str, list[float]]


@dataclass(frozen=True)
class Benchmark:
    cases: Callable[[], Iterable[str]]
    """Their names. Each case is saved once it is measured."""
    measure: Callable[[str, bool], Any]
    """Takes a case, and whether to cut it to its tiniest size. Returns what JSON can hold."""
    table: Callable[[Results], str]
    """Markdown, from the results by case."""
    headline: Callable[[Results, str], str] | None = None
    """A sentence for the README, from the results and the hardware."""
    timed: bool = True
    """If not, the cases run on all cores at once, and do not wait for a quiet machine."""


def hardware() -> str:
    return f"{processor_name()}, {usable_cores()} cores"


def take_turns(
    sides: Mapping[str, Callable[[], Value]], rounds: int, *, warm_up: bool = False
) -> dict[str, list[Value]]:
    """Each side's result in each round. The order alternates, since a machine's speed drifts."""
    results: dict[str, list[Value]] = {name: [] for name in sides}
    for number in range(warm_up + rounds):
        for name in reversed(results) if number % 2 else results:
            results[name].append(sides[name]())
    return {name: values[warm_up:] for name, values in results.items()}


def ratios(over: Sequence[float], under: Sequence[float]) -> list[float]:
    """Round by round."""
    return [one / other for one, other in zip(over, under, strict=True)]


def typical(values: Sequence[float], form: str = ",.0f") -> str:
    return format(median(values), form)


def spread(values: Sequence[float], form: str = ",.0f") -> str:
    """The median, with the range in brackets."""
    return f"{typical(values, form)} ({min(values):{form}}–{max(values):{form}})"


def ratio(over: Sequence[float], under: Sequence[float]) -> str:
    values = ratios(over, under)
    return spread(values, ".2f" if median(values) < 10 else ",.0f")


def markdown(rows: Sequence[Mapping[str, object]], labels: int = 1) -> str:
    """The first `labels` columns are aligned left. A row may leave columns out."""
    columns = [*dict.fromkeys(name for row in rows for name in row)]
    lines = [columns, *([str(row.get(name, "")) for name in columns] for row in rows)]
    header, *body = (f"| {' | '.join(cells)} |" for cells in lines)
    return "\n".join([header, "|---" * labels + "|--:" * (len(columns) - labels) + "|", *body])


def beside_first(unit: str, results: Results) -> str:
    """The table of one case whose sides gave speeds, with their ratios to the first side's."""
    [rounds] = results.values()
    first = next(iter(rounds.values()))
    rows = [
        {"": side, unit: spread(speeds)}
        | ({} if speeds is first else {"Ratio": ratio(speeds, first)})
        for side, speeds in rounds.items()
    ]
    return markdown(rows)
