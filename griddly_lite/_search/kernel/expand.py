"""Best-first search with exact duplicate detection. A `Strategy` decides only the order."""

import hashlib
from pathlib import Path

from griddly_lite._kernel.advance import Array
from griddly_lite._kernel.codes import LARGEST, Ending
from griddly_lite._kernel.jit import Function, entry_point, inline, kernel
from griddly_lite._kernel.memory import Span, part_of, row_of, struct_in
from griddly_lite._kernel.program import Program
from griddly_lite._kernel.world import World
from griddly_lite._search.kernel.features import (
    count_novelty,
    describe,
    goal_gap,
    is_known,
    is_new,
    meeting_distance,
    mix,
)
from griddly_lite._search.kernel.frontier import draw, pop, push
from griddly_lite._search.kernel.structs import (
    BY_COUNTS,
    BY_ORIGIN,
    EXHAUSTED,
    FAULT,
    FIRST_TIER,
    FULL,
    MOST_CHILDREN,
    PARENT,
    ROOT,
    RUNNING,
    TIERS,
    WON,
    Run,
    State,
)
from griddly_lite._search.kernel.worlds import (
    choices_of,
    copy_world,
    list_options,
    options_of,
    play,
    play_child,
    restore,
)

_EFFORT_A_CALL = 400_000
"""A few milliseconds, after which the caller looks at the clock."""
_ON_THE_LINE = 3


def _named_by_sources(function: Function) -> Function:
    """Numba's cache goes by name, and watches only this file of the folder."""
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    function.__qualname__ += "_" + hashlib.sha256(sources).hexdigest()[:12]
    return function


@entry_point("int64(int32[:, ::1], int32[:, ::1], int32[:, ::1], int64[:, ::1], uint8[:, ::1])")
@_named_by_sources
def search_on(programs: Array, worlds: Array, runs: Array, keys: Array, counters: Array) -> int:
    """Go on with a run for a moment, and say how it stands."""
    program, run = struct_in(Program, programs, 0), struct_in(Run, runs, 0)
    run.effort = run.steps = 0
    if not run.count:
        _begin(program, run, worlds, row_of(keys, 0))
    while run.effort < _EFFORT_A_CALL:
        if run.count + MOST_CHILDREN >= len(run.nodes):
            return FULL
        index = pop(run)
        if not index:
            return EXHAUSTED
        restore(program, run, worlds, index)
        outcome = _expand(program, run, worlds, index, row_of(keys, 0), row_of(counters, 0))
        if outcome != RUNNING:
            return outcome
    return RUNNING


@inline
def _begin(program: Program, run: Run, worlds: Array, keys: Span[int]) -> None:
    world = struct_in(World, worlds, PARENT)
    copy_world(run, worlds, PARENT, ROOT)
    is_new(keys, describe(program, run, world)[0])
    for start in range(0, len(run.line), program.players):
        is_new(keys, mix(describe(program, run, world)[1], _ON_THE_LINE))
        play(program, run, world, part_of(run.line, start, program.players))
    run.count, run.snapshot_end = 2, 1
    run.nodes[1].tier = run.lowest = run.highest = FIRST_TIER
    push(run, 1, 0)


@inline
def _expand(
    program: Program, run: Run, worlds: Array, index: int, keys: Span[int], counters: Span[int]
) -> int:
    parent, world, strategy = run.nodes[index], struct_in(World, worlds, PARENT), run.strategy
    _, old_scenery, old_counts = describe(program, run, world)
    old_gap = goal_gap(program, world) if strategy.goal else 0
    list_options(program, run, world)
    joint = _count_joint_options(program, run)
    most = strategy.children or MOST_CHILDREN
    run.skipped |= int(joint > most)
    shift = draw(run, joint)
    for number in range(min(joint, most)):
        # Doing nothing comes first, so that no action without an effect stands in for it.
        _choose(program, run, number and 1 + (number + shift) % (joint - 1), joint > most)
        child, node = play_child(program, run, worlds, run.count), run.nodes[run.count]
        node.parent, node.depth = index, parent.depth + 1
        if program.fault or (child.ending and _all_have_won(program, child)):
            run.winner = run.count
            run.count += 1
            return FAULT if program.fault else WON
        run.cut |= int(child.ending == Ending.TRUNCATED)
        if child.ending or node.depth + 1 >= run.bound:
            continue
        key, scenery, counts = describe(program, run, child)
        node.changes = parent.changes + int(scenery != old_scenery)
        if len(run.line) and is_known(keys, mix(scenery, _ON_THE_LINE)):
            node.changes = 0
        if node.changes > run.radius:
            run.skipped = 1
        elif is_new(keys, key):
            gained = old_gap - goal_gap(program, child) if strategy.goal else 0
            _rank(program, run, child, parent, node, gained, counts != old_counts)
            is_fresh = node.tier != parent.tier or counts != old_counts
            node.origin = scenery & LARGEST if is_fresh else parent.origin
            _admit(run, child, node, counters, counts)
    return RUNNING


@inline
def _count_joint_options(program: Program, run: Run) -> int:
    joint = 1
    for player in range(1, program.players + 1):
        joint = min(joint * options_of(program, run, player)[0], MOST_CHILDREN + 1)
    return joint


@inline
def _choose(program: Program, run: Run, number: int, samples: bool) -> None:
    """Give the next node the joint action of this number or, of too many, a random one."""
    choices, is_sampled = choices_of(program, run, run.count), samples and number > 0
    for player in range(1, program.players + 1):
        own = options_of(program, run, player)
        choices[player - 1] = own[1 + (draw(run, own[0]) if is_sampled else number % own[0])]
        number //= own[0]


@kernel
def _all_have_won(program: Program, world: World) -> bool:
    winners = 0
    for seat in part_of(world.players, 1, program.players):
        winners += int(seat.result == 1)
    return winners == program.players


@inline
def _rank(
    program: Program,
    run: Run,
    world: World,
    parent: State,
    node: State,
    gained: int,
    is_event: bool,
) -> None:
    """Only the signs count, so that the scale of a game's numbers does not matter."""
    reward, strategy = 0, run.strategy
    for seat in part_of(world.players, 1, program.players):
        reward += seat.reward
    tier = parent.tier + strategy.goal * max(-1, min(gained, 1))
    tier += strategy.reward * max(-1, min(reward, 1)) + strategy.event * int(is_event)
    node.tier = max(0, min(tier, TIERS - 1))


@inline
def _admit(run: Run, world: World, node: State, counters: Span[int], counts: int) -> None:
    strategy, partition = run.strategy, node.tier
    if strategy.partition == BY_COUNTS:
        partition = mix(counts, node.tier)
    elif strategy.partition == BY_ORIGIN:
        partition = node.origin << 10 | node.tier
    node.novelty = count_novelty(run, counters, partition)
    priority = strategy.novelty * node.novelty + strategy.depth * node.depth
    priority += strategy.changes * node.changes + draw(run, strategy.noise + 1)
    if strategy.distance:
        priority += strategy.distance * meeting_distance(run, world)
    push(run, run.count, priority)
    run.count += 1
