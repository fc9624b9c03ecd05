"""The rules and the maps of the µRTS competition, as it was played in 2023.

`gym.make_vec("MicroRTS-v0", map=OPEN_MAPS, **RULES)` plays under them, and so does
`play_match(a, b, map, on_error="lose", **RULES)`. Most of the maps and two of the opponents need
`gridarena install microrts`.
"""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any

__all__ = [
    "BUDGET_MS",
    "HIDDEN_MAPS",
    "OPEN_MAPS",
    "OPPONENTS",
    "OVERRUN_MS",
    "RULES",
    "TIME_LIMITS",
    "maps",
    "time_limit",
]

RULES: Mapping[str, Any] = MappingProxyType(
    {"unit_types": 2, "conflict_strategy": None, "partial_obs": False, "max_steps": "competition"}
)
"""The competition's rules, as keywords for `MicroRTS-v0` and for `play_match`."""

OPEN_MAPS = (
    "basesWorkers8x8A",
    "FourBasesWorkers8x8",
    "NoWhereToRun9x8",
    "basesWorkers16x16A",
    "TwoBasesBarracks16x16",
    "DoubleGame24x24",
    "BWDistantResources32x32",
    "(4)BloodBath.scmB",
)
"""The maps that entrants know in advance. Only these decide the ranking."""
HIDDEN_MAPS = ("itsNotSafe", "basesWorkers24x24A", "basesWorkers32x32A", "chambers32x32")
"""The maps that entrants did not know in advance."""

OPPONENTS = ("POWorkerRush", "POLightRush", "coacAI", "mayari")
"""The bots that papers report their scores against."""

BUDGET_MS = 100
"""A player's time for each tick, in milliseconds."""
OVERRUN_MS = BUDGET_MS + 20
"""The time beyond which a decision loses the game, if the tournament checks times."""

TIME_LIMITS = ((8 * 8, 3000), (16 * 16, 4000), (24 * 24, 5000), (32 * 32, 6000), (2**31 - 1, 8000))
"""Pairs of a number of cells and the time limit, in ticks, for maps of up to that size."""


def time_limit(width: int, height: int) -> int:
    """Return the tick at which a game on a map of this size ends in a draw."""
    return next(ticks for cells, ticks in TIME_LIMITS if width * height <= cells)


def maps(names: Iterable[Any] = ()) -> list[Any]:
    """Return the map names with `"open"` and `"hidden"` expanded. The default is the open maps."""
    groups = {"open": OPEN_MAPS, "hidden": HIDDEN_MAPS}
    listed = [groups[name] if name in tuple(groups) else [name] for name in names]
    return [name for group in listed or [OPEN_MAPS] for name in group]
