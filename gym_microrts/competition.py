"""The rules and the maps of the µRTS competition, as it was played in 2023.

`gym.make_vec("MicroRTS-v0", map=OPEN_MAPS, **RULES)` plays under them, and so does
`play_match(a, b, map, on_error="lose", **RULES)`. Most of the maps and two of the opponents need
`gridarena install microrts`.
"""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any

RULES: Mapping[str, Any] = MappingProxyType(
    {"unit_types": 2, "conflict_strategy": None, "partial_obs": False, "max_steps": "competition"}
)
"""As options of `MicroRTS-v0` and of `play_match`."""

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
"""Entrants know these, and only these decide the ranking."""
HIDDEN_MAPS = ("itsNotSafe", "basesWorkers24x24A", "basesWorkers32x32A", "chambers32x32")

OPPONENTS = ("POWorkerRush", "POLightRush", "coacAI", "mayari")
"""The columns of the table that papers print."""

BUDGET_MS = 100
"""For a tick."""
OVERRUN_MS = BUDGET_MS + 20
"""With the tournament's time check on, a call that lasts longer loses the game."""

TIME_LIMITS = ((8 * 8, 3000), (16 * 16, 4000), (24 * 24, 5000), (32 * 32, 6000), (2**31 - 1, 8000))
"""The most cells, and the ticks. They give each of the competition's maps its own length."""


def time_limit(width: int, height: int) -> int:
    """The tick at which a game on a map of this size is a draw."""
    return next(ticks for cells, ticks in TIME_LIMITS if width * height <= cells)


def maps(names: Iterable[Any] = ()) -> list[Any]:
    """The names, with "open" and "hidden" spelled out. Without any, the open maps."""
    groups = {"open": OPEN_MAPS, "hidden": HIDDEN_MAPS}
    listed = [groups[name] if name in tuple(groups) else [name] for name in names]
    return [name for group in listed or [OPEN_MAPS] for name in group]
