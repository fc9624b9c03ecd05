"""The champion's win rates in the competition, on unseen maps, and against the paper's 13 bots.

A case is one batch of games. Actions are sampled, and a draw is not a win.
"""

import hashlib
import math
import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from statistics import fmean
from typing import Any

import gymnasium as gym
import torch

from figures import Benchmark, Results, markdown
from gridarena import Error
from gridarena_agents import load
from gridarena_agents._config.players import CHAMPION_FILE
from gridarena_agents._policies.first_episodes import first_episodes
from gridarena_agents._studies.papers.full_game import PAPER_BOTS
from gym_microrts import competition, is_map_name

HELD_OUT = (
    *("basesWorkers8x8H", "basesWorkers8x8K", "basesWorkers8x8Obstacle", "TwoBasesWorkers8x8"),
    *("ThreeBasesWorkers8x8", "basesWorkers12x12H", "basesWorkers12x12K", "TwoBasesWorkers12x12"),
    *("complexBasesWorkers12x12", "basesWorkers16x16H", "basesWorkers16x16K", "basesWorkers24x24H"),
)
RIVALS = ("coacAI", "mayari")
SEARCH_BOTS = ("naiveMCTSAI", "mixedBot", "izanagi", "tiamat", "droplet", "guidedRojoA3N")
SEARCH_GAMES = 20
LARGEST = "(4)BloodBath.scmB"

Cells = dict[str, dict[str, Counter[str]]]


def both_seats(map: str, bot: str, table: int, games: int) -> Iterator[str]:
    """A case is the map, the bot, the unit table, the seat, the first seed and the games."""
    return (f"{map} {bot} {table} {seat} {seat * games // 2} {games // 2}" for seat in (0, 1))


def open_cases() -> Iterator[str]:
    for map in competition.OPEN_MAPS:
        for bot in (*competition.OPPONENTS, "marshal"):
            yield from both_seats(map, bot, 2, 6 if map == LARGEST else 20)


def unseen_cases() -> Iterator[str]:
    for map in (*competition.HIDDEN_MAPS, *HELD_OUT):
        yield from (one for t in (2, 1) for bot in RIVALS for one in both_seats(map, bot, t, 20))


def paper_cases() -> Iterator[str]:
    for bot in (one for one in PAPER_BOTS if one not in SEARCH_BOTS):
        yield from both_seats("basesWorkers16x16", bot, 1, 100)
    # In a batch, a search bot would go on thinking in the slots whose games are over.
    for seed in range(SEARCH_GAMES):
        yield from (f"basesWorkers16x16 {bot} 1 {seed % 2} {seed} 1" for bot in SEARCH_BOTS)


def digest() -> str:
    return hashlib.sha256(CHAMPION_FILE.read_bytes()).hexdigest()[:12]


def play(case: str, quick: bool) -> dict[str, Any]:
    map, bot, *numbers = case.split()
    table, seat, seed, games = (int(one) for one in numbers)
    if not is_map_name(map) and not (map := os.environ.get("HIDDEN_MAP", "")):
        raise SystemExit("gym-microrts 0.6.0 lacks basesWorkers32x32A.xml. Set HIDDEN_MAP to it.")
    torch.set_num_threads(1)
    policy = load("champion", seed=seed)
    options = policy.env_kwargs | competition.RULES | {"unit_types": table, "threads": 1}
    options |= {"map": map, "opponent": bot, "seat": seat} | ({"max_steps": 20} if quick else {})
    try:
        with closing(gym.make_vec(policy.env_id, games, **options)) as envs:
            episodes = first_episodes(envs, policy.agent, seed)
    except Error as error:
        if "install" in str(error) or bot not in str(error):
            raise
        return {"champion": digest(), "games": {"failed": games}}
    names = {1: "won", 0: "drawn", -1: "lost"}
    outcomes = Counter(names[episode.totals["outcome"]] for episode, _ in episodes)
    return {"champion": digest(), "games": dict(outcomes)}


def cells(results: Results, column: str = "`{bot}`") -> Cells:
    by_map: Cells = defaultdict(lambda: defaultdict(Counter))
    for case, result in results.items():
        map, bot, table, *_ = case.split()
        by_map[map][column.format(bot=bot, table=table)].update(result["games"])
    return by_map


def win_rate(games: Counter[str]) -> float:
    """Games in which the bot threw or hung count as not won. A quick trial has empty cells."""
    return 100 * games["won"] / (games.total() or math.nan)


def means(by_map: Cells, maps: tuple[str, ...]) -> dict[str, float]:
    names = by_map[maps[0]]
    return {name: fmean(win_rate(by_map[map][name]) for map in maps) for name in names}


def map_table(by_map: Cells, groups: dict[str, tuple[str, ...]]) -> str:
    rows = [
        {"Map": map} | {name: f"{win_rate(games):.0f}" for name, games in row.items()}
        for map, row in by_map.items()
    ]
    for title, maps in groups.items():
        rows.append({"Map": title} | {k: f"**{v:.1f}**" for k, v in means(by_map, maps).items()})
    total = sum((games for row in by_map.values() for games in row.values()), Counter[str]())
    return f"{markdown(rows)}\n\n{tally(total)}"


def tally(games: Counter[str]) -> str:
    failed = f" In {games['failed']} the bot failed." if games["failed"] else ""
    return f"Of {games.total():,} games it lost {games['lost']} and drew {games['drawn']}.{failed}"


def over_the_four(results: Results) -> float:
    rows = cells(results, "{bot}").values()
    return fmean(win_rate(row[bot]) for row in rows for bot in competition.OPPONENTS)


def open_table(results: Results) -> str:
    smaller = tuple(map for map in competition.OPEN_MAPS if map != LARGEST)
    table = map_table(cells(results), {"Mean": competition.OPEN_MAPS, "Without BloodBath": smaller})
    return f"{table} Its mean against the first four is **{over_the_four(results):.1f}%**."


def open_headline(results: Results, hardware: str) -> str:
    return f"{over_the_four(results):.0f}%"


def unseen_table(results: Results) -> str:
    groups = {"Mean of the hidden maps": competition.HIDDEN_MAPS, "Mean of the others": HELD_OUT}
    groups["Mean of all"] = (*competition.HIDDEN_MAPS, *HELD_OUT)
    return map_table(cells(results, "`{bot}`, table {table}"), groups)


def paper_table(results: Results) -> str:
    [by_bot] = cells(results).values()
    rows = [
        {"Bot": bot, "Won": f"{win_rate(games):.0f}", "Games": games.total()}
        for bot, games in by_bot.items()
    ]
    rows.append({"Bot": "Mean", "Won": f"**{fmean(map(win_rate, by_bot.values())):.1f}**"})
    return f"{markdown(rows)}\n\n{tally(sum(by_bot.values(), Counter[str]()))}"


OPEN = Benchmark(open_cases, play, open_table, open_headline, timed=False)
UNSEEN = Benchmark(unseen_cases, play, unseen_table, timed=False)
PAPER = Benchmark(paper_cases, play, paper_table, timed=False)
