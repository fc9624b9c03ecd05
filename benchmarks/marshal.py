"""marshal's score by map and opponent over both seats, and its ticks a second beside a rush bot's.

By default this is the competition's table. A win counts 1 and a draw a half, games have the
competition's lengths, and identical games count once. Intervals are 95% Wilson intervals.
"""

import json
import statistics
import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import tyro

from gridarena._base.report import print_table
from gridarena_agents._policies.scores import by_map, wilson_interval
from gym_microrts import Bot, bot_edition, competition, is_map_name, play_match
from gym_microrts._play.bots import BUILT_IN
from gym_microrts._sim.batch import MicroRTSBatch
from gym_microrts._sim.options import resolve_options
from held_out import HELD_OUT
from peers import hardware

MAPS = {
    "open": competition.OPEN_MAPS,
    # The installed release lacks one, which can be given as a file.
    "hidden": tuple(name for name in competition.HIDDEN_MAPS if name != "basesWorkers32x32A"),
    "bundled": (
        *("basesWorkers8x8", "pillars8x8", "basesWorkers10x10", "basesWorkers12x12"),
        *("twoGates12x12", "basesWorkers16x16", "courtyard16x16", "basesWorkers24x24"),
        *("canyons24x24", "basesWorkers32x32"),
    ),
    "generated": ("random8x8", "random12x12", "random16x16", "random24x24", "random32x32"),
    "held-out": HELD_OUT,
}


def play_cell(map, opponent, seeds, rules, budget_ms):
    """marshal's wins, draws and losses in the distinct games. A seed's parity is its seat."""
    fog = rules["partial_obs"]
    rival = opponent if opponent in BUILT_IN else Bot(opponent, sees_all=fog, budget_ms=budget_ms)
    outcomes = {}
    for seed in seeds:
        seat = seed % 2
        players = (rival, "marshal") if seat else ("marshal", rival)
        game = play_match(*players, map, seed=seed, **rules)
        outcome = "draws" if game.winner < 0 else "wins" if game.winner == seat else "losses"
        outcomes[seat, game.digest] = outcome
    counts = {one: [*outcomes.values()].count(one) for one in ("wins", "draws", "losses")}
    name = map if is_map_name(map) else Path(map).stem
    cell = {"map": name, "opponent": opponent, "played": len(seeds), **counts}
    print(*(f"{key} {value}" for key, value in cell.items()), sep=", ", file=sys.stderr)
    return cell


def distinct(cell):
    return cell["wins"] + cell["draws"] + cell["losses"]


def score(cell):
    return (cell["wins"] + cell["draws"] / 2) / distinct(cell)


def print_scores(cells):
    scores = {cell["map"]: {} for cell in cells}
    for cell in cells:
        scores[cell["map"]][cell["opponent"]] = score(cell)
    print_table(by_map(scores))
    for opponent in dict.fromkeys(cell["opponent"] for cell in cells):
        own = [cell for cell in cells if cell["opponent"] == opponent]
        mean = statistics.fmean(map(score, own))
        # The maps weigh the same, so one with few distinct games widens the interval.
        games = len(own) * statistics.harmonic_mean(map(distinct, own))
        low, high = wilson_interval(mean, games)
        print(
            f"{opponent}: {100 * mean:.1f} ({100 * low:.0f}–{100 * high:.0f}), "
            f"{sum(map(distinct, own))} distinct games"
        )


def ticks_per_second(bot, opponent, unit_types, seconds, games=16):
    """The bots play in the engine, with one step for up to a thousand ticks."""
    given = {"map": "basesWorkers16x16", "seat": "random", "observation": "units"}
    options = resolve_options(games, 1, given | {"max_steps": 4000, "unit_types": unit_types})
    players = {"pilots": (bot,) * games, "opponents": (opponent,) * games}
    with closing(MicroRTSBatch(replace(options, **players, skip_ticks=True))) as batch:
        batch.reset(seeds=list(range(games)))
        no_orders = np.zeros((games, *batch.action_space.shape), np.int8)
        ticks, start = 0, time.perf_counter()
        while time.perf_counter() - start < seconds:
            batch.step(no_orders)
            ticks += int(batch.infos["elapsed_ticks"].sum())
        return ticks / (time.perf_counter() - start)


def speed_rows(unit_types, rounds=5):
    """Whole games on one thread, the engine and both bots included. The pairs take turns."""
    pairs = [("lightRushAI", "lightRushAI"), ("marshal", "lightRushAI"), ("marshal", "marshal")]
    for pair in pairs:
        ticks_per_second(*pair, unit_types, seconds=3)
    samples = [
        [ticks_per_second(*pair, unit_types, seconds=1) for pair in pairs] for _ in range(rounds)
    ]
    speeds = [statistics.median(column) for column in zip(*samples, strict=True)]
    return [
        {
            "game": " against ".join(pair),
            "ticks/s": round(speed),
            "ratio": f"{speed / speeds[0]:.2f}",
        }
        for pair, speed in zip(pairs, speeds, strict=True)
    ]


def main(
    maps: tuple[str, ...] = ("open",),
    opponents: tuple[str, ...] = competition.OPPONENTS,
    games: int = 20,
    unit_types: int = 2,
    fog: bool = False,
    budget_ms: float = 100,
    seed: int = 1000,
    speed: bool = True,
    out: Path | None = None,
):
    """
    Args:
        maps: Sets of maps (open, hidden, bundled, generated, held-out) or single maps.
        games: For each map and opponent.
        unit_types: The unit table.
        fog: Competition bots cannot play under it, so they still see everything.
        budget_ms: For a search bot's decision.
        seed: Of the first game of each cell. marshal was tuned on seeds below 1000.
        out: A file that gains a line of JSON for each table, with the rules and the hardware.
    """
    rules = {**competition.RULES, "unit_types": unit_types, "partial_obs": fog}
    about = {"hardware": hardware(), "edition": bot_edition("marshal"), "rules": rules}

    def store(**table):
        if out:
            with out.open("a", encoding="utf-8") as file:
                file.write(json.dumps(about | table) + "\n")

    print(f"{hardware()}; unit table {unit_types}")
    if speed:
        rows = speed_rows(unit_types)
        print_table(rows)
        store(speed=rows)
    seeds = range(seed, seed + games)
    for name in maps:
        cells = [
            play_cell(map, opponent, seeds, rules, budget_ms)
            for map in MAPS.get(name, (name,))
            for opponent in opponents
        ]
        print_scores(cells)
        store(seed=seed, budget_ms=budget_ms, cells=cells)


if __name__ == "__main__":
    tyro.cli(main, description=__doc__)
