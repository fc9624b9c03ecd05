"""The open lists: one for each priority within each tier."""

from griddly_lite._kernel.codes import LARGEST
from griddly_lite._kernel.jit import inline, kernel
from griddly_lite._search.kernel.features import mix
from griddly_lite._search.kernel.structs import PRIORITIES, Run


@inline
def draw(run: Run, limit: int) -> int:
    run.random = run.random + 1 & LARGEST
    return (mix(run.random, 1 << 40) >> 31) * limit >> 31


@inline
def push(run: Run, index: int, priority: int) -> None:
    node, priority = run.nodes[index], min(priority, PRIORITIES - 1)
    tier = node.tier
    node.next = run.heads[tier * PRIORITIES + priority]
    run.heads[tier * PRIORITIES + priority] = index
    run.least[tier] = min(run.least[tier], priority) if run.sizes[tier] else priority
    run.sizes[tier] += 1
    run.lowest, run.highest = min(run.lowest, tier), max(run.highest, tier)


@kernel
def pop(run: Run) -> int:
    """The next node to expand, or 0.

    Progress can be a trap, as when a box is stowed and blocks the rest, so every tier gets turns.
    """
    while run.lowest <= run.highest and not run.sizes[run.highest]:
        run.highest -= 1
    while run.lowest <= run.highest and not run.sizes[run.lowest]:
        run.lowest += 1
    if run.lowest > run.highest:
        return 0
    if draw(run, 16) < run.strategy.greed:
        tier = _best_tier(run)
    else:
        tier = run.lowest + draw(run, run.highest - run.lowest + 1)
        while not run.sizes[tier]:
            tier += 1
    at = _first_list(run, tier)
    index = run.heads[at]
    run.heads[at] = run.nodes[index].next
    run.sizes[tier] -= 1
    return index


@kernel
def _first_list(run: Run, tier: int) -> int:
    while not run.heads[tier * PRIORITIES + run.least[tier]]:
        run.least[tier] += 1
    return tier * PRIORITIES + run.least[tier]


@inline
def _best_tier(run: Run) -> int:
    """The highest of those whose next node is the most novel."""
    best, least = run.highest, LARGEST
    for tier in range(run.highest, run.lowest - 1, -1):
        if run.sizes[tier]:
            novelty = max(run.nodes[run.heads[_first_list(run, tier)]].novelty, 1)
            if novelty < least:
                best, least = tier, novelty
            if least == 1:
                break
    return best
