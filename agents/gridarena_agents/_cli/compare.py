"""`gridarena compare`."""

from dataclasses import dataclass
from typing import Any, Literal

import tyro

import gridarena_agents as agents
from gridarena._base.flags import parse
from gridarena._base.report import print_json, print_table
from gridarena_agents._cli.shared import Switch
from gridarena_agents._studies.labels import shown_setting


@dataclass(frozen=True)
class Arguments:
    """Print a table of some runs, and plot their learning curves.

    Runs that differ only in their seed make one row and one curve.
    """

    runs: tyro.conf.Positional[tuple[str, ...]]
    """The runs' folders."""
    metrics: tuple[str, ...] = ("win_rate", "episode_reward")
    """The logged metrics to show."""
    against: Literal["steps", "seconds"] = "steps"
    """What to put on the plots' horizontal axis."""
    out: str = "compare.png"
    """The PNG file to write the plots to."""
    json: Switch = False
    """Print JSON instead of a table."""


def main(arguments: list[str]) -> int:
    chosen = parse(Arguments, arguments, "compare")
    rows = agents.compare(
        chosen.runs, metrics=chosen.metrics, against=chosen.against, out=chosen.out
    )
    if chosen.json:
        print_json(rows)
        return 0
    print_table(
        [
            {
                "label": row["label"],
                "runs": len(row["runs"]),
                **{name: f"{row[name]['iqm']:,.0f}" for name in ("steps", "seconds")},
                **{name: _figure(row[name]) for name in ("final_win_rate", *chosen.metrics)},
            }
            for row in rows
        ]
    )
    print("Interquartile means over the runs, with 95% bootstrap intervals. Repeats count once.")
    for row in rows:
        if row["settings"] and "=" not in row["label"]:
            shown = (f"{name}={shown_setting(one)[:60]}" for name, one in row["settings"].items())
            print(f"{row['label']}: {', '.join(shown)}")
    print(f"The curves are in {chosen.out}")
    return 0


def _figure(summary: dict[str, Any] | None) -> str:
    if summary is None:
        return ""
    interval = f" [{summary['low']:.3g}, {summary['high']:.3g}]" * (summary["runs"] > 1)
    return f"{summary['iqm']:.3g}{interval}"
