"""A study's tables, and the page that shows them with its plots."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gridarena._base.files import read_text, write_atomically
from gridarena_agents._studies.design import Condition, Study, Table
from gridarena_agents._studies.plots import draw
from gridarena_agents._studies.results import Result
from gridarena_agents._studies.statistics import estimate

_BEGIN = "<!-- `gridarena study` rewrites the page from here -->"
_END = "<!-- to here -->"
_POOLED = "all, as a share of the best"
_MAX_PAGE_BYTES = 16 << 20

Cell = dict[str, Any]


class Report:
    def __init__(
        self, study: Study, conditions: Sequence[Condition], results: Sequence[Result]
    ) -> None:
        self._study = study
        self._results = [one for one in results if one.task in study.tasks]
        names = dict.fromkeys(method for one in conditions for method in one.methods)
        self._methods = [name for name in names if any(one.method == name for one in self._results)]

    def cells(self) -> dict[str, list[Cell]]:
        """By the title of each table."""
        return {table.title: self._cells(table) for table in self._study.tables}

    def rows(self, table: Table) -> list[dict[str, str]]:
        text = {(c["method"], c["task"]): _as_text(c, table.format) for c in self._cells(table)}
        tasks = [one for one in (*self._study.tasks, _POOLED) if any(t == one for _, t in text)]
        return [
            {"method": method, **{task: text.get((method, task), "") for task in tasks}}
            for method in dict.fromkeys(method for method, _ in text)
        ]

    def write(self, folder: Path) -> None:
        """What the page holds before and after the generated part is kept."""
        parts = [self._budget()]
        for plot in self._study.plots:
            picture = draw([plot], self._study.tasks, self._methods, self._results)
            write_atomically(folder / f"{plot.name}.png", picture)
            parts.append(f"![{_escaped(plot.label)} against {plot.against}]({plot.name}.png)")
        for table in self._study.tables:
            if rows := self.rows(table):
                parts += [f"**{_escaped(table.title)}**", _markdown(rows)]
        page = folder / "README.md"
        old = (
            read_text(page, _MAX_PAGE_BYTES)
            if page.exists()
            else f"# {_escaped(self._study.title)}\n\n"
        )
        before, _, rest = old.partition(_BEGIN)
        after = rest.partition(_END)[2] if _END in rest else "\n" + rest
        write_atomically(page, "\n\n".join([before + _BEGIN, *parts, _END + after]).encode())

    def _budget(self) -> str:
        runs = [one for one in self._results if one.cpu_seconds]
        steps = [one.config["steps"] or int(one.curves["steps"][-1] or 0) for one in runs]
        return (
            f"{len(runs)} runs of {_span(steps)} steps, "
            f"{sum(one.cpu_seconds for one in runs) / 60:,.0f} core-minutes of training in all. "
            "Figures are interquartile means, with 95% stratified bootstrap intervals in brackets "
            "and bands; n is the number of runs. With three, read an interval as their range."
        )

    def _cells(self, table: Table) -> list[Cell]:
        cells = []
        for method in self._methods:
            shares = []
            for index, task in enumerate(self._study.tasks):
                of_cell = [one for one in self._results if (one.method, one.task) == (method, task)]
                runs = [one.scores[table.score] for one in of_cell if table.score in one.scores]
                if not runs:
                    continue
                defined = [score for score in runs if score is not None]
                paper = table.paper[method][index] if method in table.paper else None
                cells.append(_cell(method, task, [defined], len(runs)) | {"paper": paper})
                if table.best and defined:
                    shares.append([score / table.best[index] for score in defined])
            if len(shares) == len(self._study.tasks):
                cells.append(_cell(method, _POOLED, shares, sum(map(len, shares))))
        return cells


def _cell(method: str, task: str, by_task: list[list[float]], runs: int) -> Cell:
    cell = {"method": method, "task": task, "runs": runs, "defined": sum(map(len, by_task))}
    numbers = estimate(by_task)._asdict() if cell["defined"] else {}
    return cell | {name: float(number) for name, number in numbers.items()}


def _as_text(cell: Cell, style: str) -> str:
    style = "z" + (".2f" if cell["task"] == _POOLED else style)
    text = f"{cell['iqm']:{style}}" if cell["defined"] else "none"
    if cell["defined"] > 1:
        text += f" [{cell['low']:{style}}, {cell['high']:{style}}]"
    runs = cell["runs"] if cell["defined"] == cell["runs"] else f"{cell['defined']}/{cell['runs']}"
    paper = "" if cell.get("paper") is None else f"; paper {cell['paper']:{style}}"
    return f"{text} n={runs}{paper}"


def _markdown(rows: Sequence[dict[str, str]]) -> str:
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(row.values() for row in rows)]
    return "\n".join("| " + " | ".join(map(_escaped, line)) + " |" for line in lines)


def _escaped(text: str) -> str:
    """A user's label stays text in Markdown."""
    return re.sub(r"([\\|<>*`]|\](?=\()|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", text).replace(
        "\n", " "
    )


def _span(numbers: Sequence[int]) -> str:
    return " to ".join(f"{n:,}" for n in sorted({min(numbers, default=0), max(numbers, default=0)}))
