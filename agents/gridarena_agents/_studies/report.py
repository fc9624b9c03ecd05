"""A study's tables, and the page that shows them with its plots."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from gridarena._base.files import read_text, write_atomically
from gridarena_agents._studies.design import Cell, Preset, Study, Table
from gridarena_agents._studies.plots import draw
from gridarena_agents._studies.results import Result
from gridarena_agents._studies.statistics import estimate
from gridarena_agents._studies.verdicts import Command, verdicts

_BEGIN = "<!-- `gridarena study` rewrites the page from here -->"
_END = "<!-- to here -->"
_POOLED = "all, as a share of the best"
_MAX_PAGE_BYTES = 16 << 20


class Report:
    def __init__(self, study: Study, preset: Preset, results: Sequence[Result]) -> None:
        self._study, self._preset = study, preset
        self._results = [one for one in results if one.task in study.tasks]
        names = dict.fromkeys(method for one in study.settings(preset) for method in one.methods)
        self._methods = [name for name in names if any(one.method == name for one in self._results)]
        # Times are compared on one machine alone: the one that has made the most runs.
        machines = Counter(one.machine for one in self._results if one.machine)
        self._machine = max(machines, key=machines.__getitem__, default="")
        self._timed = [one for one in self._results if one.machine == self._machine]
        self._cells = {table.title: self._cells_of(table) for table in study.tables}

    def cells(self) -> dict[str, list[Cell]]:
        """By the title of each table."""
        return self._cells

    def tables(self) -> dict[str, list[dict[str, str]]]:
        """The rows by title, as they are shown. The verdicts come first."""
        cells = {table.score: (table, self._cells[table.title]) for table in self._study.tables}
        decided, undecided = verdicts(self._study, self._preset, cells, self._timed)
        tables = {"Verdicts": decided, "Not decided by these runs": undecided}
        for table in self._study.tables:
            tables[table.title + f" ({self._machine})" * table.timed] = self._rows(table)
        return {title: rows for title, rows in tables.items() if rows}

    def write(self, folder: Path) -> None:
        """What the page holds before and after the generated part is kept."""
        parts = []
        for plot in self._study.plots:
            timed = plot.against != "steps"
            if results := self._timed if timed else self._results:
                picture = draw([plot], self._study.tasks, self._methods, results)
                write_atomically(folder / f"{plot.name}.png", picture)
                text = f"{plot.label} against {f'time ({self._machine})' if timed else 'steps'}"
                parts.append(f"![{_escaped(text)}]({plot.name}.png)")
        for title, rows in self.tables().items():
            parts += [f"**{_escaped(title)}**", _markdown(rows)]
        parts.append(self._budget())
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
            "and bands; n is the number of runs. With up to four, read an interval as their range."
        )

    def _rows(self, table: Table) -> list[dict[str, str]]:
        cells = self._cells[table.title]
        text = {(c["method"], c["task"]): _as_text(c, table.format) for c in cells}
        tasks = [one for one in (*self._study.tasks, _POOLED) if any(t == one for _, t in text)]
        return [
            {"method": method, **{task: text.get((method, task), "") for task in tasks}}
            for method in dict.fromkeys(method for method, _ in text)
        ]

    def _cells_of(self, table: Table) -> list[Cell]:
        cells, results = [], self._timed if table.timed else self._results
        for method in self._methods:
            shares, figures = [], dict(enumerate(table.paper.get(method, ())))
            for index, task in enumerate(self._study.tasks):
                of_cell = [one for one in results if (one.method, one.task) == (method, task)]
                runs = [one.scores[table.score] for one in of_cell if table.score in one.scores]
                if not runs:
                    continue
                defined = [score for score in runs if score is not None]
                paper = {"paper": figures.get(index)}
                cells.append(_cell(method, task, [defined], len(runs)) | paper)
                if index < len(table.best) and defined:
                    shares.append([score / table.best[index] for score in defined])
            if shares and len(shares) == len(table.best):
                # As many runs of each task, or one with more seeds would outweigh the others.
                each = min(map(len, shares))
                pooled = [one[:each] for one in shares]
                cells.append(_cell(method, _POOLED, pooled, each * len(pooled)))
        return cells


def _cell(method: str, task: str, by_task: list[list[float]], runs: int) -> Cell:
    cell = {"method": method, "task": task, "runs": runs, "defined": sum(map(len, by_task))}
    numbers = estimate(by_task)._asdict() if cell["defined"] else {}
    return cell | {name: float(number) for name, number in numbers.items()}


def _as_text(cell: Cell, style: str) -> str:
    style = "z" + (".2f" if cell["task"] == _POOLED else style)
    text = f"{cell['iqm']:{style}}" if cell["defined"] else "no value"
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
    if isinstance(text, Command):
        return f"`{text}`"
    return re.sub(r"([\\|<>*`]|\](?=\()|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", text).replace(
        "\n", " "
    )


def _span(numbers: Sequence[int]) -> str:
    return " to ".join(f"{n:,}" for n in sorted({min(numbers, default=0), max(numbers, default=0)}))
