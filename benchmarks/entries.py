"""Plays exported entries in the original's tournament class, and compares their orders with ours.

It needs `gridarena install microrts` and a JDK.
"""

import gzip
import itertools
import json
import re
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import gridarena_agents as agents
from figures import Benchmark, markdown
from gym_microrts import competition, load_map, play_match
from gym_microrts._game.release import RELEASE
from gym_microrts._recordings.trace import play_trace, read_zipped_trace

TOURNAMENT = Path(__file__).parents[1] / "examples" / "Tournament.java"
SEED = 1
PLAYERS = ("marshal", "champion")


def tournament(
    folder: Path, entrants: Sequence[str | Path], map_name: str, ticks: int, **properties: object
) -> tuple[list[dict[str, int]], str]:
    """The original's row for each game, and what it printed."""
    release = RELEASE.require("The original's tournament")
    [map_file] = [one for one in (release / "maps").rglob("*.xml") if one.stem == map_name]
    properties = {"java.awt.headless": "true", "gridarena.seed": SEED} | properties
    command = ["java", "-Xmx2g", *(f"-D{key}={value}" for key, value in properties.items())]
    command += ["-cp", release / "microrts.jar", TOURNAMENT]
    command += [folder, map_file, str(ticks), *entrants]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"The tournament died:\n{done.stdout}{done.stderr}")
    text = (folder / "results.tsv").read_text(encoding="utf-8")
    header, *rows = text[text.index("iteration\t") : text.index("Wins:")].splitlines()
    games = [dict(zip(header.split(), map(int, row.split()), strict=True)) for row in rows]
    return games, done.stdout + done.stderr


def orders_there(folder: Path, game: dict[str, int]) -> list[tuple[int, ...]]:
    trace = read_zipped_trace(folder / f"{game['ai1']}-vs-{game['ai2']}-0-0.zip")
    return _single(play_trace(trace).orders)


def orders_here(
    players: Sequence[str], map_name: str, ticks: int, **rules: object
) -> list[tuple[int, ...]]:
    with tempfile.TemporaryDirectory() as folder:
        made = [agents.load_player(one, seed=SEED) for one in players]
        rules = {**competition.RULES, "max_steps": ticks, **rules}
        play_match(*made, map_name, seed=SEED, record=folder, **rules)
        [replay] = Path(folder).rglob("*.replay")
        return _single(json.loads(gzip.decompress(replay.read_bytes()))["orders"])


def _single(lists: Sequence[Sequence[int]]) -> list[tuple[int, ...]]:
    """Each order as its tick, x, y, kind and two arguments."""
    return [(one[0], *one[at : at + 5]) for one in lists for at in range(1, len(one), 5)]


def play_map(
    folder: Path, players: Sequence[str], jars: Sequence[Path], map_name: str
) -> Iterator[dict[str, Any]]:
    layout = load_map(map_name)
    ticks = competition.time_limit(layout.width, layout.height)
    games, log = tournament(folder, jars, map_name, ticks)
    means = iter(re.findall(r"time usage, average: +([\d.E-]+)", log))
    for game in games:
        seated = players[game["ai1"]], players[game["ai2"]]
        there, here = orders_there(folder, game), orders_here(seated, map_name, ticks)
        yield {
            "map": map_name,
            "seats": " v ".join(seated),
            "ticks": game["time"],
            "winner": "" if game["winner"] < 0 else seated[game["winner"]],
            "mean ms": {player: float(next(means)) for player in seated},
            "crashed": int(game["crashed"] >= 0),
            "overran": int(game["timedout"] >= 0),
            "orders": len(there),
            "differ": sum(a != b for a, b in itertools.zip_longest(there, here)),
        }


def measure(map_name: str, quick: bool) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as name:
        jars = [Path(name, f"{player}.jar") for player in PLAYERS]
        for player, jar in zip(PLAYERS, jars, strict=True):
            agents.export(player, jar)
        return list(play_map(Path(name, "games"), PLAYERS, jars, map_name))


def table(results: dict[str, list[dict[str, Any]]]) -> str:
    games = [game for pair in results.values() for game in pair]
    totals = {"Games": len(games)}
    columns = {"Crashes": "crashed", "Overruns": "overran", "Orders": "orders", "Differ": "differ"}
    totals |= {title: f"{sum(game[key] for game in games):,}" for title, key in columns.items()}
    for player in PLAYERS:
        times = [game["mean ms"][player] for game in games]
        totals[f"`{player}`, mean ms a tick"] = f"{min(times):.2f}–{max(times):.2f}"
    return markdown([totals], labels=0)


ENTRIES = Benchmark(lambda: competition.OPEN_MAPS, measure, table)
