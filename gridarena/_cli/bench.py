"""`gridarena bench`."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, NamedTuple

import tyro

from gridarena._base.errors import real_number, whole_number
from gridarena._base.flags import parse
from gridarena._base.machine import usable_cores
from gridarena._base.report import print_json, print_table
from gridarena._core.engine import Workload
from gridarena._core.registry import engine_of_game

_SLOTS = (16, 64, 256, 1024, 4096)
_ROUNDS = 3
_NEARLY = 0.9


@dataclass(frozen=True)
class Arguments:
    """Measure steps a second on this machine, and suggest a batch size and a thread count.

    The actions are random and legal, and only the time inside `step` counts.
    """

    games: tyro.conf.Positional[tuple[str, ...]] = ("basesWorkers16x16", "crates")
    """The µRTS maps or grid games to measure, by name or path."""
    opponent: str = "lightRushAI"
    """In µRTS, the bot to play against, or self."""
    observation: str = "planes"
    """In µRTS, the observation: planes, rich, units or table."""
    observer: str = "Vector"
    """In a grid game, the observer."""
    num_envs: tuple[int, ...] = _SLOTS
    """The batch sizes to try. Each is rounded up to whole games."""
    threads: tuple[int, ...] = ()
    """The thread counts to try. Default: 1, 2, 4 and so on, up to the cores."""
    seconds: float = 0.3
    """How long to measure each batch size and thread count."""
    json: tyro.conf.FlagCreatePairsOff[bool] = False
    """Print JSON instead of tables."""


class Speed(NamedTuple):
    num_envs: int
    threads: int
    steps_per_second: int


def main(arguments: list[str]) -> int:
    chosen = parse(Arguments, arguments, "bench")
    real_number("--seconds", chosen.seconds, 0.001, 3600)
    for name in ("num_envs", "threads"):
        for number in getattr(chosen, name):
            whole_number(f"Each --{name.replace('_', '-')}", number, 1)
    workloads = {
        game: engine_of_game(game).workload(
            game, opponent=chosen.opponent, observation=chosen.observation, observer=chosen.observer
        )
        for game in chosen.games
    }
    report = {}
    for game, workload in workloads.items():
        print(f"Measuring {game}…", file=sys.stderr, flush=True)
        speeds = list(_speeds(workload, chosen))
        best = suggestion(speeds)
        report[game] = {"speeds": [one._asdict() for one in speeds], "suggested": best._asdict()}
        if not chosen.json:
            _print(game, speeds, best)
    if chosen.json:
        print_json(report)
    return 0


def suggestion(speeds: Sequence[Speed]) -> Speed:
    """The fewest threads, and then the fewest slots, that come near the fastest."""
    enough = _NEARLY * max(one.steps_per_second for one in speeds)
    near = [one for one in speeds if one.steps_per_second >= enough]
    return min(near, key=lambda one: (one.threads, one.num_envs))


def _speeds(workload: Workload, chosen: Arguments) -> Iterator[Speed]:
    import gymnasium as gym

    env_id, options, players = workload
    cores = usable_cores()
    counts = chosen.threads or sorted({cores, *(1 << n for n in range(cores.bit_length()))})
    # Java compiles the engine while it runs, so the first batch would otherwise seem slow.
    warm_up = 5 * chosen.seconds
    for slots in sorted({-(-n // players) * players for n in chosen.num_envs or _SLOTS}):
        for threads in counts:
            envs = gym.make_vec(env_id, slots, threads=threads, copy=False, **options)
            with closing(envs):
                envs.reset(seed=0)
                _steps_per_second(envs, warm_up)
                warm_up = chosen.seconds / _ROUNDS
                rounds = sorted(_steps_per_second(envs, warm_up) for _ in range(_ROUNDS))
            yield Speed(slots, threads, round(rounds[_ROUNDS // 2]))


def _steps_per_second(envs: Any, seconds: float) -> float:
    steps, spent = 0, 0.0
    while spent < seconds:
        actions = envs.sample_actions()
        start = time.perf_counter()
        envs.step(actions)
        spent += time.perf_counter() - start
        steps += envs.num_envs
    return steps / spent


def _print(game: str, speeds: Sequence[Speed], best: Speed) -> None:
    rows: dict[int, dict[str, object]] = {}
    for one in speeds:
        row = rows.setdefault(one.num_envs, {"num_envs": one.num_envs})
        row[f"threads={one.threads}"] = f"{one.steps_per_second:>11,}"
    print(f"\n{game}: steps a second, over all slots")
    print_table(list(rows.values()))
    print(f"Suggested: num_envs={best.num_envs}, threads={best.threads}, copy=False")
