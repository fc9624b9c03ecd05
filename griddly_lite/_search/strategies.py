"""The orders of search that the portfolio tries, as the fields of a `Strategy`."""

from griddly_lite._search.kernel.structs import BY_COUNTS, BY_ORIGIN, BY_TIER

_FIRST = 512
"""A weight with which novelty outranks all else in a tier."""
_WINNING = {"goal": 1, "reward": 1}
_NARROW = {"children": 12}
"""Where there are many actions, trying a few of them in each state gets further."""

BREADTH_FIRST = {"depth": 1}
EXPLORING = {"event": 1, "novelty": _FIRST, "depth": 1, "partition": BY_COUNTS}
STRATEGIES = (
    # Best-first width search.
    _WINNING | {"novelty": _FIRST, "depth": 1, "greed": 8, "partition": BY_COUNTS},
    # Bring together what belongs together, and disturb little else.
    _WINNING | {"novelty": 16, "distance": 4, "changes": 2, "greed": 4, "partition": BY_ORIGIN},
    # Ignore the goal and the rewards, which can mislead.
    {"event": 1, "novelty": _FIRST, "changes": 2, "noise": 4, "greed": 4, "partition": BY_COUNTS},
    # Go on from any novel state, as Go-Explore does.
    {"goal": 1, "event": 1, "novelty": _FIRST, "noise": 64, "greed": 12, "partition": BY_ORIGIN}
    | _NARROW,
    # Weighted A*.
    {"goal": 1, "novelty": 4, "distance": 4, "depth": 1, "greed": 4, "partition": BY_TIER},
    # Start afresh after each gain, with the fewest pushes first.
    _WINNING | {"novelty": _FIRST, "changes": 4, "greed": 8, "partition": BY_ORIGIN},
    # Greedy by distance.
    {"reward": 1, "event": 1, "novelty": 64, "distance": 8, "noise": 8, "greed": 8},
    # Depth first, for a win that takes only staying alive. Among equals, the newest goes first.
    {"goal": 1, "greed": 12} | _NARROW,
)
