"""The two leagues that the manual shows. Only the games that they have not stored are played."""

from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

import gridarena_agents as agents
from catalogue import ROOT
from figures import Benchmark, Results, markdown
from gym_microrts import competition

OURS = ("champion", "marshal")


def play(folder: str, quick: bool, entrants: tuple[str, ...], **rules: Any) -> dict[str, Any]:
    if quick:
        with TemporaryDirectory() as empty:
            return agents.league(OURS, out=empty, **rules | {"map": "basesWorkers8x8", "games": 1})
    return agents.league(entrants, out=ROOT / folder, **rules)


def ranking(results: Results) -> str:
    [league] = results.values()
    rows = [
        {
            "Entrant": row["entrant"],
            "Score": f"{row['score']:.1%}",
            "Rating": row["rating"],
            "95% interval": f"{row['low']}–{row['high']}",
            "Wins–draws–losses": f"{row['wins']}–{row['draws']}–{row['losses']}",
        }
        for row in league["table"]
    ]
    return "\n\n".join([markdown(rows), *league["notes"]])


def ranking_and_maps(results: Results) -> str:
    [league] = results.values()
    rows = [
        {"The champion's score on": map} | {name: f"{100 * one:.0f}" for name, one in row.items()}
        for map, row in league["by_map"]["champion"].items()
    ]
    return f"{ranking(results)}\n\n{markdown(rows)}"


COMPETITION = Benchmark(
    lambda: ["docs/competition-standings"],
    partial(play, entrants=(*OURS, *competition.OPPONENTS), competition=True, games=3),
    ranking_and_maps,
    timed=False,
)
ALL_BOTS = Benchmark(lambda: ["docs/standings"], partial(play, entrants=OURS), ranking, timed=False)
