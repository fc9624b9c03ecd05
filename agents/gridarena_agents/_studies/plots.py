"""Learning curves: the interquartile mean over seeds, with its interval as a band."""

import io
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import EngFormatter
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from gridarena_agents._studies.design import Plot
from gridarena_agents._studies.results import Result
from gridarena_agents._studies.statistics import estimate

# Okabe and Ito's colours, which people with colour blindness can tell apart.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000")
_DASHES = ("-", "--", ":")
_PANELS_IN_A_ROW = 4
_MARK = "gridarena plot"


def draw(
    plots: Sequence[Plot], tasks: Sequence[str], methods: Sequence[str], results: Sequence[Result]
) -> bytes:
    """A PNG file, with a panel for each plot and task."""
    played = [task for task in tasks if any(one.task == task for one in results)]
    shown = [(plot, task) for plot in plots for task in played]
    rows = -(-len(shown) // _PANELS_IN_A_ROW)
    columns = -(-len(shown) // rows)
    figure = Figure((max(8, 3 * columns), 1.2 + 2.6 * rows), layout="constrained")
    lines = {}
    for panel, (plot, task) in enumerate(shown, start=1):
        first = figure.axes[0] if plot.same_axes and figure.axes else None
        axes = figure.add_subplot(rows, columns, panel, title=task, sharex=first, sharey=first)
        axes.set(
            xlabel=plot.against.replace("cpu_", "core-"),
            ylabel=plot.label if len(plots) > 1 or (panel - 1) % columns == 0 else None,
        )
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
        for index, method in enumerate(methods):
            if runs := [one for one in results if (one.task, one.method) == (task, method)]:
                _draw_curve(axes, plot, runs, index)
                lines[method] = axes.lines[-1]
    labels = [method for method in methods if method in lines]
    handles = [lines[method] for method in labels]
    columns = 3 if all(len(label) <= 30 for label in labels) else 2
    figure.legend(handles, labels, loc="outside lower center", ncols=columns, frameon=False)
    for text in figure.findobj(Text):
        text.set_parse_math(False)  # A user's label may hold dollar signs.
    mark = PngInfo()
    mark.add_text("Software", _MARK)
    whole, small = io.BytesIO(), io.BytesIO()
    figure.savefig(whole, format="png", dpi=90)
    Image.open(whole).convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(
        small, "png", pnginfo=mark
    )
    return small.getvalue()


def is_our_plot(path: Path) -> bool:
    with suppress(OSError, Image.DecompressionBombError):
        if path.is_file():
            with Image.open(path) as image:
                return bool(image.info.get("Software") == _MARK)
    return False


def _draw_curve(axes: Axes, plot: Plot, runs: Sequence[Result], index: int) -> None:
    curves = []
    for run in runs:
        x = np.array(run.curves[plot.against], float)
        y = np.array(run.curves.get(plot.metric, x * np.nan), float)
        if (known := np.isfinite(y)).any():
            curves.append((x[known], y[known]))
    colour, dashes = _COLOURS[index % len(_COLOURS)], _DASHES[index // len(_COLOURS) % len(_DASHES)]
    if not curves:
        axes.plot([], [], color=colour, linestyle=dashes)
        return
    # Runs differ in their seconds, so they are compared over the span that all of them cover.
    start, end = max(x[0] for x, _ in curves), min(x[-1] for x, _ in curves)
    points = np.linspace(start, end, max(len(x) for x, _ in curves))
    band = estimate([np.column_stack([np.interp(points, x, y) for x, y in curves])], 2000)
    axes.fill_between(points, band.low, band.high, color=colour, alpha=0.15, linewidth=0)
    axes.plot(points, band.iqm, color=colour, linestyle=dashes)
