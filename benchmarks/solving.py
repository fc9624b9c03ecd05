"""How many levels `solve` wins: ours, and those of Griddly's single-player games.

    python benchmarks/solving.py            # searches the levels that the results file lacks
    python benchmarks/solving.py --table    # only writes the table into docs/debugging.md

Levels with the same map and rules count once. Each search stops at its first win. Delete the
results file to measure again. Griddly's games need `gridarena install griddly`.
"""

import argparse
import json
import warnings
from pathlib import Path

import griddly_lite
from gridarena._base.files import write_atomically
from gridarena._base.machine import processor_name, usable_cores
from griddly_lite._language.catalogue import bundled, find_game
from griddly_lite._search.traits import is_competitive

DOCS = Path(__file__).parent.with_name("docs")
RESULTS, PAGE = DOCS / "solving.json", DOCS / "debugging.md"


def distinct_levels():
    seen = set()
    for name in griddly_lite.game_names():
        game = find_game(name)
        if game.rules.players > 1 and name not in bundled():
            continue
        rules = game.essence()
        rules["Environment"].pop("Name", None)
        for number, one in enumerate(game.levels):
            key = json.dumps([rules, one.level.width, one.level.height, one.level.pieces])
            if key not in seen and not is_competitive(game.rules, one.level):
                seen.add(key)
                yield name, number


def measure(path, seconds, threads):
    setting = {"processor": processor_name(), "threads": threads, "seconds": seconds}
    results = json.loads(path.read_bytes()) if path.exists() else {"setting": setting, "levels": []}
    if results["setting"] != setting:
        raise SystemExit(f"{path} was measured with {results['setting']}. Delete it, or use --out.")
    done = {(row["game"], row["level"]) for row in results["levels"]}
    for game, level in distinct_levels():
        if (game, level) not in done:
            found = griddly_lite.solve(game, level, seconds=seconds, threads=threads, shorten=False)
            row = {
                "game": game,
                "level": level,
                "status": found.status,
                "steps": None if found.actions is None else len(found.actions),
                "seconds": round(found.seconds, 3),
                "steps_searched": found.steps_searched,
            }
            print(*row.values(), flush=True)
            results["levels"].append(row)
            write_atomically(
                path, (json.dumps(results).replace('{"game', '\n{"game') + "\n").encode()
            )


def table(results):
    setting, rows = results["setting"], results["levels"]
    ours = [row for row in rows if row["game"] in bundled()]
    theirs = [row for row in rows if row not in ours]
    groups = {f"`{game}`": [] for game in dict.fromkeys(row["game"] for row in theirs)}
    for row in theirs:
        groups[f"`{row['game']}`"].append(row)
    lines = [
        f"With up to {setting['seconds']:g} s a level and {setting['threads']} threads, on "
        f"{setting['processor']}:\n",
        "| Games | Levels won | Slowest first win, s | Not won |\n|---|--:|--:|---|",
    ]
    for name, group in {"**All bundled**": ours, "**All of Griddly's**": theirs, **groups}.items():
        times = [row["seconds"] for row in group if row["status"] == "won"]
        others = [f"{row['level']}: {row['status']}" for row in group if row["status"] != "won"]
        slowest = f"{max(times):.2f}" if times else ""
        listed = "; ".join(others) if name in groups else len(others) or ""
        lines.append(f"| {name} | {len(times)} of {len(group)} | {slowest} | {listed} |")
    return "\n".join(lines) + "\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--threads", type=int, default=min(2, usable_cores()))
    parser.add_argument("--out", type=Path, default=RESULTS)
    parser.add_argument("--table", action="store_true")
    chosen = parser.parse_args()
    warnings.simplefilter("ignore", griddly_lite.GameFileWarning)
    if not chosen.table:
        measure(chosen.out, chosen.seconds, chosen.threads)
    text = table(json.loads(chosen.out.read_bytes()))
    print(text)
    if chosen.out == RESULTS:
        head, start, rest = PAGE.read_text(encoding="utf-8").partition("<!-- results -->\n")
        PAGE.write_text(head + start + text + rest[rest.index("<!-- end -->") :], encoding="utf-8")


if __name__ == "__main__":
    main()
