"""What Python calls. Arrays have a row for each game; `programs` has one for each thread."""

from griddly_lite._kernel.advance import Array, advance_games, sample_games
from griddly_lite._kernel.board import inside, roster_of, top_place
from griddly_lite._kernel.codec import load_world, save_world
from griddly_lite._kernel.codes import NONE
from griddly_lite._kernel.entities import list_entities
from griddly_lite._kernel.forking import copy_world
from griddly_lite._kernel.jit import entry_point
from griddly_lite._kernel.masks import is_valid
from griddly_lite._kernel.memory import atomic_store, copy, part_of, row_of, struct_in
from griddly_lite._kernel.program import Program, View
from griddly_lite._kernel.random import reseed_world, seed_world
from griddly_lite._kernel.sharing import (
    JOB,
    PRESENT,
    claim_games,
    is_all_done,
    is_patient,
    open_job,
    report_done,
)
from griddly_lite._kernel.views import draw_picture
from griddly_lite._kernel.world import World

# Jobs.
ADVANCE, SAMPLE = range(2)

_WORDS, _BYTES, _LONGS = "int32[:, ::1]", "uint8[:, ::1]", "int64[:, ::1]"


@entry_point(
    f"int64({_WORDS}, int64, int64, {_WORDS}, {_WORDS}, {_WORDS}, int64, int32[::1], uint8[::1],"
    f" {_LONGS}, {_LONGS}, {_BYTES}, {_WORDS}, {_BYTES}, {_BYTES}, float64[::1], {_BYTES},"
    " int32[::1])"
)
def work(
    board: Array,
    thread: int,
    job: int,
    programs: Array,
    worlds: Array,
    levels: Array,
    listed: int,
    next_levels: Array,
    orders: Array,
    actions: Array,
    samples: Array,
    pictures: Array,
    tables: Array,
    joint_masks: Array,
    component_masks: Array,
    rewards: Array,
    outcomes: Array,
    played: Array,
) -> int:
    """Thread 0 opens the job, and returns when it is done: with a thread that failed, or NONE.

    The others do their part of whatever jobs come, and leave when none has for a while.
    """
    program, idle, done = struct_in(Program, programs, thread), 0, 0
    inputs = levels, listed, next_levels, orders, actions
    outputs = pictures, tables, joint_masks, component_masks, rewards, outcomes, played
    if thread == 0:
        for one in range(programs.shape[0]):
            theirs = struct_in(Program, programs, one)
            theirs.fault = theirs.depth = theirs.event_count = 0
        open_job(board, job)
    while done or (is_patient(board, thread, idle) if thread else not is_all_done(board)):
        first, end = claim_games(board, thread)
        idle = idle + 1 if first == NONE else 0
        if first == NONE:
            if done:  # once a job, as the count is in a cache line that all threads write
                report_done(board, done)
            done = 0
            continue
        if row_of(board, 0)[JOB] == SAMPLE:
            sample_games(program, worlds, first, end, joint_masks, samples)
        elif not program.fault:
            advance_games(program, worlds, first, end, inputs, outputs)
        done += end - first
    atomic_store(row_of(board, thread), PRESENT, 0)
    for one in range(0 if thread else programs.shape[0]):
        if struct_in(Program, programs, one).fault:
            return one
    return NONE


@entry_point(f"boolean(Array(int64, 2, 'C', readonly=True), {_LONGS}, {_LONGS})", is_brief=True)
def copy_actions(actions: Array, to: Array, sizes: Array) -> bool:
    """Returns whether each number is from 0 to below its size.

    Each array has one row, and `sizes` repeats.
    """
    parts, limits, signs = row_of(to, 0), row_of(sizes, 0), 0
    copy(parts, row_of(actions, 0))
    for start in range(0, len(parts), len(limits)):
        run = part_of(parts, start, min(len(limits), len(parts) - start))
        for index in range(len(run)):  # no early exit, so that it is vectorised
            signs |= run[index] | limits[index] - 1 - max(run[index], 0)
    return signs >= 0


@entry_point(f"void({_WORDS}, int64[::1])")
def seed_games(worlds: Array, seeds: Array) -> None:
    """A negative seed leaves its game alone."""
    for game in range(len(seeds)):
        if seeds[game] >= 0:
            seed_world(struct_in(World, worlds, game), seeds[game])


@entry_point(f"void({_WORDS}, int64[::1], int64[::1])")
def reseed_games(worlds: Array, games: Array, seeds: Array) -> None:
    for index in range(len(games)):
        reseed_world(struct_in(World, worlds, games[index]), int(seeds[index]))


@entry_point(f"void({_WORDS}, {_WORDS}, int64[::1], {_WORDS})")
def copy_games(programs: Array, worlds: Array, games: Array, source: Array) -> None:
    """Copy the world in the first row of `source` over each of `games`."""
    program, original = struct_in(Program, programs, 0), struct_in(World, source, 0)
    for index in range(len(games)):
        copy_world(program, struct_in(World, worlds, games[index]), original)


@entry_point(f"void({_WORDS}, {_WORDS}, {_WORDS}, int64, {_BYTES})")
def draw_one(programs: Array, views: Array, worlds: Array, player: int, picture: Array) -> None:
    """A Vector or ASCII picture for any view. Player 0 is the global observer."""
    program, view = struct_in(Program, programs, 0), struct_in(View, views, 0)
    draw_picture(program, view, struct_in(World, worlds, 0), player, row_of(picture, 0))


@entry_point(f"void({_WORDS}, {_WORDS}, {_WORDS}, int64, {_WORDS})")
def tabulate_one(programs: Array, views: Array, worlds: Array, player: int, table: Array) -> None:
    program, view = struct_in(Program, programs, 0), struct_in(View, views, 0)
    list_entities(program, view, struct_in(World, worlds, 0), player, row_of(table, 0))


@entry_point(f"int64({_WORDS}, {_WORDS}, int64, int64, int64, {_WORDS})")
def list_valid_ids(programs: Array, worlds: Array, x: int, y: int, action: int, ids: Array) -> int:
    """Write the ids that are valid for the top object of a cell, in hash order, and count them."""
    program, world = struct_in(Program, programs, 0), struct_in(World, worlds, 0)
    source = top_place(program, world, x, y).object if inside(world, x, y) else 0
    count = 0
    for step in program.actions[action].inputs:
        if source and is_valid(program, world, source, action, step):
            row_of(ids, 0)[count] = step.id
            count += 1
    return count


@entry_point(f"int64({_WORDS}, {_WORDS}, int64, {_WORDS})")
def list_actors(programs: Array, worlds: Array, player: int, found: Array) -> int:
    """Write x, y and type for each of the player's objects that can act, and count them."""
    program, world = struct_in(Program, programs, 0), struct_in(World, worlds, 0)
    count = 0
    for kind in program.choosing_types:
        index = roster_of(world, kind, player).first
        while index:
            thing = world.objects[index]
            if thing.owner == player:
                row = part_of(row_of(found, 0), 3 * count, 3)
                row[0], row[1], row[2] = thing.x, thing.y, kind
                count += 1
            index = thing.next
    return count


@entry_point(f"void({_WORDS}, {_WORDS}, int64, int64, {_WORDS}, {_WORDS})")
def save_games(
    programs: Array, worlds: Array, first: int, end: int, tape: Array, numbers: Array
) -> None:
    program = struct_in(Program, programs, 0)
    for game in range(first, end):
        save_world(program, struct_in(World, worlds, game), row_of(tape, 0), row_of(numbers, 0))


@entry_point(f"void({_WORDS}, {_WORDS}, {_WORDS})")
def load_games(programs: Array, worlds: Array, tape: Array) -> None:
    program = struct_in(Program, programs, 0)
    for game in range(worlds.shape[0]):
        load_world(program, struct_in(World, worlds, game), row_of(tape, 0))
