"""marshal's score against other bots over both seats, and its ticks a second beside a rush bot's.

A win counts 1 and a draw a half. Intervals are 95% Wilson intervals over all games of a cell.
"""

import statistics
import time
from contextlib import closing
from dataclasses import replace

import numpy as np
import tyro
from scipy.stats import binomtest

from gridarena._base.report import print_json, print_table
from gym_microrts import Bot
from gym_microrts._play.bots import BUILT_IN
from gym_microrts._sim.batch import MicroRTSBatch
from gym_microrts._sim.options import resolve_options
from held_out import HELD_OUT
from peers import hardware

MAX_TICKS = 4000
RUSHES = ("workerRushAI", "lightRushAI", "heavyRushAI", "rangedRushAI")
MAPS = {
    "bundled": (
        *("basesWorkers8x8", "pillars8x8", "basesWorkers10x10", "basesWorkers12x12"),
        *("twoGates12x12", "basesWorkers16x16", "courtyard16x16", "basesWorkers24x24"),
        *("canyons24x24", "basesWorkers32x32"),
    ),
    "generated": ("random8x8", "random12x12", "random16x16", "random24x24", "random32x32"),
    "held-out": HELD_OUT,
}


def batch_of(bot, opponent, games, **given):
    """Games that two bots play out in the engine, with one step for up to a thousand ticks."""
    options = resolve_options(games, 1, {"max_steps": MAX_TICKS, "observation": "units", **given})
    players = {"pilots": (bot,) * games, "opponents": (opponent,) * games}
    return closing(MicroRTSBatch(replace(options, **players, skip_ticks=True)))


def step(batch):
    batch.step(np.zeros((len(batch.terminated), *batch.action_space.shape), np.int8))


def results(opponent, map, games, fog):
    """The result of each game for marshal, half of them in each seat."""
    for seat in (0, 1):
        with batch_of("marshal", opponent, 1, map=map, seat=seat, partial_obs=fog) as batch:
            for seed in range(seat, games, 2):
                batch.reset(seeds=[seed])
                while not (batch.terminated[0] or batch.truncated[0]):
                    step(batch)
                yield int(batch.infos["result"][0])


def score(outcomes):
    points = sum(1 + outcome for outcome in outcomes) / 2
    low = binomtest(int(np.floor(points)), len(outcomes)).proportion_ci(method="wilson").low
    high = binomtest(int(np.ceil(points)), len(outcomes)).proportion_ci(method="wilson").high
    return f"{100 * points / len(outcomes):.1f} ({100 * low:.0f}–{100 * high:.0f})"


def score_rows(name, opponents, games, fog, budget_ms):
    played = {
        (map, opponent): list(results(rival(opponent, fog, budget_ms), map, games, fog))
        for map in MAPS.get(name, (name,))
        for opponent in opponents
    }
    maps = list(dict.fromkeys(map for map, _ in played))
    groups = {map: [map] for map in maps} | ({f"all {name}": maps} if name in MAPS else {})
    return [
        {"map": label} | {o: score([r for m in group for r in played[m, o]]) for o in opponents}
        for label, group in groups.items()
    ]


def rival(name, fog, budget_ms):
    return name if name in BUILT_IN else Bot(name, sees_all=fog, budget_ms=budget_ms)


def ticks_per_second(bot, opponent, seconds):
    with batch_of(bot, opponent, 16, map="basesWorkers16x16", seat="random") as batch:
        batch.reset(seeds=list(range(16)))
        ticks, start = 0, time.perf_counter()
        while time.perf_counter() - start < seconds:
            step(batch)
            ticks += int(batch.infos["elapsed_ticks"].sum())
        return ticks / (time.perf_counter() - start)


def speed_rows(rounds=5):
    """Whole games on one thread, the engine and both bots included. The pairs take turns."""
    pairs = [("lightRushAI", "lightRushAI"), ("marshal", "lightRushAI"), ("marshal", "marshal")]
    for pair in pairs:
        ticks_per_second(*pair, seconds=3)
    samples = [[ticks_per_second(*pair, seconds=1) for pair in pairs] for _ in range(rounds)]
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
    maps: tuple[str, ...] = tuple(MAPS),
    opponents: tuple[str, ...] = ("coacAI", "mayari", *RUSHES),
    games: int = 20,
    fog: bool = False,
    budget_ms: float = 100,
    speed: bool = True,
    json: bool = False,
):
    """
    Args:
        maps: Sets of maps (bundled, generated, held-out) or single maps.
        games: For each map and opponent.
        fog: Competition bots cannot play under it, so they still see everything.
        budget_ms: For a search bot's decision.
    """
    tables = {"speed": speed_rows()} if speed else {}
    tables |= {name: score_rows(name, opponents, games, fog, budget_ms) for name in maps}
    if json:
        print_json({"hardware": hardware(), **tables})
    else:
        print(hardware())
        for rows in tables.values():
            print_table(rows)


if __name__ == "__main__":
    tyro.cli(main, description=__doc__)
