"""Copying, storing and stepping worlds. Most of a world is unused room, which is left alone."""

from griddly_lite._kernel.advance import Array
from griddly_lite._kernel.board import roster_of, touch_all
from griddly_lite._kernel.codes import NONE
from griddly_lite._kernel.episode import play_step
from griddly_lite._kernel.jit import inline, kernel
from griddly_lite._kernel.memory import Span, copy, part_of, row_of, struct_in
from griddly_lite._kernel.program import Program
from griddly_lite._kernel.world import World
from griddly_lite._search.kernel.structs import CHILD, PARENT, ROOT, Region, Run

_COSTLY_REPLAY = 250
_STEP_EFFORT = 20
"""What a step costs besides its commands, in the interpreter's units of work."""


@inline
def _length(region: Region, objects: int, entries: int) -> int:
    return region.words + objects * region.per_object + entries * region.per_entry


@kernel
def _copy(run: Run, to: Span[int], source: Span[int], objects: int, entries: int) -> None:
    for region in run.regions:
        length = _length(region, objects, entries)
        copy(part_of(to, region.start, length), part_of(source, region.start, length))
        run.effort += length >> 7


@inline
def copy_world(run: Run, worlds: Array, to: int, source: int) -> None:
    world = struct_in(World, worlds, source)
    _copy(run, row_of(worlds, to), row_of(worlds, source), world.used_objects, world.used_entries)


@kernel
def _store(run: Run, worlds: Array, node: int) -> None:
    """Note how the parent differs from the root. When the room is used up, all are forgotten."""
    world, tape = struct_in(World, worlds, PARENT), run.snapshots
    ours, roots = row_of(worlds, PARENT), row_of(worlds, ROOT)
    if run.snapshot_end + 3 + 2 * len(ours) > len(tape):
        for one in part_of(run.nodes, 0, run.count):
            one.snapshot = 0
        run.snapshot_end = 1
    start, at = run.snapshot_end, run.snapshot_end + 3
    for region in run.regions:
        length = _length(region, world.used_objects, world.used_entries)
        run.effort += length >> 3
        for index in range(region.start, region.start + length):
            if ours[index] != roots[index]:
                tape[at], tape[at + 1] = index, ours[index]
                at += 2
    tape[start], tape[start + 1], tape[start + 2] = at, world.used_objects, world.used_entries
    run.nodes[node].snapshot, run.snapshot_end = start, at


@kernel
def restore(program: Program, run: Run, worlds: Array, index: int) -> None:
    """Make a node the parent, by playing on from its nearest ancestor that is stored.

    In most games a step is far cheaper than a stored world, so only a costly way leaves one behind:
    half way back, where it also serves the node's cousins.
    """
    steps = 0
    while run.nodes[index].parent and not run.nodes[index].snapshot:
        run.path[steps], index = index, run.nodes[index].parent
        steps += 1
    tape, start, row = run.snapshots, run.nodes[index].snapshot, row_of(worlds, PARENT)
    if start:
        _copy(run, row, row_of(worlds, ROOT), tape[start + 1], tape[start + 2])
        for at in range(start + 3, tape[start], 2):
            row[tape[at]] = tape[at + 1]
    else:
        copy_world(run, worlds, PARENT, ROOT)
    world, effort = struct_in(World, worlds, PARENT), run.effort
    for left in range(steps - 1, -1, -1):
        play(program, run, world, choices_of(program, run, run.path[left]))
        each = (run.effort - effort) // (steps - left)
        if left & 31 == min(steps >> 1, 4) and each * steps > _COSTLY_REPLAY:
            _store(run, worlds, run.path[left])


@inline
def choices_of(program: Program, run: Run, index: int) -> Span[int]:
    return part_of(run.choices, index * program.players, program.players)


@kernel
def play(program: Program, run: Run, world: World, choices: Span[int]) -> None:
    kinds = len(program.external_actions)
    for player in range(program.players):
        parts = part_of(run.actions, player * program.parts, program.parts)
        rest = choices[player] // program.action_ids
        parts[len(parts) - 1] = choices[player] - rest * program.action_ids
        if kinds > 1:
            parts[len(parts) - 2], rest = rest % kinds, rest // kinds
        if program.avatar_type == NONE:
            parts[0], parts[1] = rest // program.grid_height, rest % program.grid_height
    program.work_left, program.event_count = program.max_work, 0
    touch_all(world)  # nothing is drawn, so changes need no listing
    play_step(program, world, run.actions, 1)
    run.effort += _STEP_EFFORT + program.max_work - program.work_left
    run.steps += 1


@inline
def play_child(program: Program, run: Run, worlds: Array, index: int) -> World:
    parent, child = struct_in(World, worlds, PARENT), struct_in(World, worlds, CHILD)
    copy_world(run, worlds, CHILD, PARENT)
    play(program, run, child, choices_of(program, run, index))
    at = parent.random_index
    run.drew |= int(child.random_index != at or child.random[at] != parent.random[at])
    return child


@inline
def options_of(program: Program, run: Run, player: int) -> Span[int]:
    room = len(run.options) // program.players
    return part_of(run.options, (player - 1) * room, room)


@kernel
def list_options(program: Program, run: Run, world: World) -> None:
    """Doing nothing, and every input of every object that a player can order.

    The mask is no help: an action that it forbids can work after another player has moved.
    """
    for player in range(1, program.players + 1):
        own = options_of(program, run, player)
        own[0], own[1] = 1, 0
        if program.avatar_type != NONE and world.players[player].avatar:
            _add_options(program, run, own, world.objects[world.players[player].avatar].type, 0)
    for kind in program.choosing_types:
        index = roster_of(world, kind, 1).first if program.avatar_type == NONE else 0
        while index:
            thing = world.objects[index]
            cell = thing.x * program.grid_height + thing.y
            _add_options(program, run, options_of(program, run, thing.owner), kind, cell)
            index = thing.next


@kernel
def _add_options(program: Program, run: Run, own: Span[int], kind: int, cell: int) -> None:
    for choice in program.types[kind].choices:
        first = (cell * len(program.external_actions) + choice) * program.action_ids
        for one in program.actions[program.external_actions[choice]].inputs:
            # With an input 0, the action of all zeros may not be a way to do nothing.
            run.skipped |= int(own[0] + 1 == len(own) or one.id == 0)
            if own[0] + 1 < len(own):
                own[0] += 1
                own[own[0]] = first + one.id
