"""Plays exported entries in the original's tournament class, and compares their orders with ours.

python benchmarks/entries.py [PLAYER PLAYER] [--map NAME ...]

Needs `gridarena install microrts` and a JDK. The time check is on, so use an idle machine. The
status is 1 if any game has a crash, an overrun, or an order that is not given here.
"""

import argparse
import gzip
import itertools
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import gridarena_agents as agents
from figures import hardware
from gridarena._base.report import print_table
from gym_microrts import competition, load_map, play_match
from gym_microrts._game.release import RELEASE
from gym_microrts._recordings.trace import play_trace, read_zipped_trace

SEED = 1


def tournament(folder, entrants, map_name, ticks, **properties):
    """The original's row for each game, and what it printed."""
    release = RELEASE.require("The original's tournament")
    [map_file] = [one for one in (release / "maps").rglob("*.xml") if one.stem == map_name]
    properties = {"java.awt.headless": "true", "gridarena.seed": SEED} | properties
    command = ["java", "-Xmx2g", *(f"-D{key}={value}" for key, value in properties.items())]
    command += ["-cp", release / "microrts.jar", Path(__file__).with_name("Tournament.java")]
    command += [folder, map_file, str(ticks), *entrants]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"The tournament died:\n{done.stdout}{done.stderr}")
    text = (folder / "results.tsv").read_text(encoding="utf-8")
    header, *rows = text[text.index("iteration\t") : text.index("Wins:")].splitlines()
    games = [dict(zip(header.split(), map(int, row.split()), strict=True)) for row in rows]
    return games, done.stdout + done.stderr


def orders_there(folder, game):
    trace = read_zipped_trace(folder / f"{game['ai1']}-vs-{game['ai2']}-0-0.zip")
    return _single(play_trace(trace).orders)


def orders_here(players, map_name, ticks, **rules):
    with tempfile.TemporaryDirectory() as folder:
        made = [agents.load_player(one, seed=SEED) for one in players]
        rules = {**competition.RULES, "max_steps": ticks, **rules}
        play_match(*made, map_name, seed=SEED, record=folder, **rules)
        [replay] = Path(folder).rglob("*.replay")
        return _single(json.loads(gzip.decompress(replay.read_bytes()))["orders"])


def _single(lists):
    """Each order as its tick, x, y, kind and two arguments."""
    return [(one[0], *one[at : at + 5]) for one in lists for at in range(1, len(one), 5)]


def play_map(folder, players, jars, map_name):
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
            "mean ms": " v ".join(f"{float(one):.2f}" for one in itertools.islice(means, 2)),
            "crashed": int(game["crashed"] >= 0),
            "overran": int(game["timedout"] >= 0),
            "orders": len(there),
            "differ": sum(a != b for a, b in itertools.zip_longest(there, here)),
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", nargs="*", default=["marshal", "champion"])
    parser.add_argument("--map", nargs="+", action="extend", default=[])
    chosen = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as name:
        jars = [Path(name, f"{number}.jar") for number in range(len(chosen.players))]
        for player, jar in zip(chosen.players, jars, strict=True):
            agents.export(player, jar)
        for number, map_name in enumerate(competition.maps(chosen.map)):
            rows += play_map(Path(name, str(number)), chosen.players, jars, map_name)
    print_table(rows)
    totals = {key: sum(row[key] for row in rows) for key in ("crashed", "overran", "differ")}
    print(f"{len(rows)} games, {sum(row['orders'] for row in rows):,} orders:", totals, hardware())
    return int(any(totals.values()))


if __name__ == "__main__":
    sys.exit(main())
