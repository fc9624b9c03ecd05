"""marshal's scores under the competition's rules, and its ticks a second beside a rush bot's."""

import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from statistics import fmean, harmonic_mean
from typing import Any

import numpy as np

from figures import Benchmark, Results, Rounds, beside_first, markdown, take_turns
from gridarena_agents._policies.scores import wilson_interval
from gym_microrts import competition, play_match
from gym_microrts._sim.batch import MicroRTSBatch
from gym_microrts._sim.options import resolve_options

SEEDS = range(1000, 1020)  # marshal was tuned on lower ones.
MAP = "basesWorkers16x16"
OUTCOMES = ("wins", "draws", "losses")
PAIRS = [("lightRushAI", "lightRushAI"), ("marshal", "lightRushAI"), ("marshal", "marshal")]

Cell = dict[str, Any]


def cells() -> list[str]:
    return [f"{name} {bot}" for name in competition.OPEN_MAPS for bot in competition.OPPONENTS]


def play_cell(case: str, quick: bool) -> Cell:
    """marshal's wins, draws and losses in the distinct games. A seed's parity is its seat."""
    map_name, opponent = case.split()
    rules = {**competition.RULES, "max_steps": 50} if quick else competition.RULES
    seeds, outcomes = SEEDS[:2] if quick else SEEDS, {}
    for seed in seeds:
        seat = seed % 2
        players = (opponent, "marshal") if seat else ("marshal", opponent)
        game = play_match(*players, map_name, seed=seed, **rules)
        outcome = "draws" if game.winner < 0 else "wins" if game.winner == seat else "losses"
        outcomes[seat, game.digest] = outcome
    return {"played": len(seeds)} | {one: [*outcomes.values()].count(one) for one in OUTCOMES}


def distinct(cell: Cell) -> int:
    return sum(cell[one] for one in OUTCOMES)


def score(cell: Cell) -> float:
    return (cell["wins"] + cell["draws"] / 2) / distinct(cell)


def mean_score(column: Sequence[Cell]) -> str:
    mean = fmean(map(score, column))
    # The maps weigh the same, so one with few distinct games widens the interval.
    low, high = wilson_interval(mean, len(column) * harmonic_mean(map(distinct, column)))
    return f"{100 * mean:.1f} ({100 * low:.0f}–{100 * high:.0f})"


def score_table(results: Results) -> str:
    rows: dict[str, dict[str, str]] = {}
    columns: dict[str, list[Cell]] = {}
    for case, cell in results.items():
        map_name, opponent = case.split()
        rows.setdefault(map_name, {"Map": map_name})[f"`{opponent}`"] = f"{100 * score(cell):.0f}"
        columns.setdefault(f"`{opponent}`", []).append(cell)
    means = {opponent: mean_score(column) for opponent, column in columns.items()}
    return markdown([*rows.values(), {"Map": "Mean"} | means])


def ticks_per_second(bot: str, opponent: str, seconds: float, games: int) -> float:
    """The bots play in the engine, with one step for up to a thousand ticks."""
    given = {"map": MAP, "seat": "random", "observation": "units"}
    options = resolve_options(games, 1, given | {"max_steps": 4000, "unit_types": 2})
    players = {"pilots": (bot,) * games, "opponents": (opponent,) * games}
    with closing(MicroRTSBatch(replace(options, **players, skip_ticks=True))) as batch:
        batch.reset(seeds=list(range(games)))
        no_orders = np.zeros((games, *batch.action_space.shape), np.int8)
        ticks, start = 0, time.perf_counter()
        while time.perf_counter() - start < seconds:
            batch.step(no_orders)
            ticks += int(batch.infos["elapsed_ticks"].sum())
        return ticks / (time.perf_counter() - start)


def speeds(case: str, quick: bool) -> Rounds:
    seconds, games = (0.01, 2) if quick else (2, 16)
    sides = {
        "`{}` against `{}`".format(*pair): partial(ticks_per_second, *pair, seconds, games)
        for pair in PAIRS
    }
    return take_turns(sides, 1 if quick else 5, warm_up=True)


SCORES = Benchmark(cells, play_cell, score_table)
SPEED = Benchmark(lambda: [MAP], speeds, partial(beside_first, "Ticks/s"))
