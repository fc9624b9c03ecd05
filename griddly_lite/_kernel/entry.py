"""What Python calls. Arrays have a row for each game; `programs` has one for each thread."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

from griddly_lite._kernel.board import inside, roster_of, top_place
from griddly_lite._kernel.codec import load_world, save_world
from griddly_lite._kernel.codes import NONE, Ending, Look
from griddly_lite._kernel.entities import list_entities, update_entities
from griddly_lite._kernel.episode import play_step, start_episode
from griddly_lite._kernel.jit import entry_point, inline, kernel
from griddly_lite._kernel.lookahead import fetch_chosen_cells, look_ahead
from griddly_lite._kernel.masks import is_valid, sample_action, write_masks
from griddly_lite._kernel.memory import atomic_store, part_of, prefetch, row_of, struct_in
from griddly_lite._kernel.program import Program, View
from griddly_lite._kernel.random import LEVEL_STREAM, seed_world, side_draw
from griddly_lite._kernel.sharing import (
    JOB,
    PRESENT,
    claim_games,
    is_all_done,
    open_job,
    report_done,
)
from griddly_lite._kernel.views import draw_picture, update_pictures
from griddly_lite._kernel.world import Level, World

Array: TypeAlias = NDArray[Any]
Arrays: TypeAlias = tuple[Any, ...]

# Jobs.
ADVANCE, SAMPLE = range(2)
# Orders to a game. STEP starts the next episode of one that has ended.
STEP, RESTART, REFRESH, KEEP = range(4)
# The rows of `outcomes`, which has a column for each slot.
TERMINATED, TRUNCATED, RESULT = range(3)

_PATIENCE = 20_000
"""How often a helper looks for a job before it leaves: for some tenths of a millisecond."""
_WORDS, _BYTES, _LONGS = "int32[:, ::1]", "uint8[:, ::1]", "int64[:, ::1]"


@entry_point(
    f"int64({_WORDS}, int64, int64, {_WORDS}, {_WORDS}, {_WORDS}, boolean, uint8[::1], {_LONGS},"
    f" {_LONGS}, {_BYTES}, {_WORDS}, {_BYTES}, {_BYTES}, float64[::1], {_BYTES})"
)
def work(
    board: Array,
    thread: int,
    job: int,
    programs: Array,
    worlds: Array,
    levels: Array,
    level_per_game: bool,
    orders: Array,
    actions: Array,
    samples: Array,
    pictures: Array,
    tables: Array,
    joint_masks: Array,
    component_masks: Array,
    rewards: Array,
    outcomes: Array,
) -> int:
    """Thread 0 opens the job, and returns when it is done: with a thread that failed, or NONE.

    The others do their part of whatever jobs come, and leave when none has for a while.
    """
    program, idle, done = struct_in(Program, programs, thread), 0, 0
    inputs = levels, level_per_game, orders, actions
    outputs = pictures, tables, joint_masks, component_masks, rewards, outcomes
    if thread == 0:
        for one in range(programs.shape[0]):
            theirs = struct_in(Program, programs, one)
            theirs.fault = theirs.depth = theirs.event_count = 0
        open_job(board, job)
    while idle < _PATIENCE if thread else (done > 0 or not is_all_done(board)):
        first, end = claim_games(board, thread)
        idle = idle + 1 if first == NONE else 0
        if first == NONE:
            if done:  # once a job, as the count is in a cache line that all threads write
                report_done(board, done)
            done = 0
            continue
        if row_of(board, 0)[JOB] == SAMPLE:
            _sample(program, worlds, first, end, joint_masks, samples)
        elif not program.fault:
            _advance(program, worlds, first, end, inputs, outputs)
        done += end - first
    atomic_store(row_of(board, thread), PRESENT, 0)
    for one in range(0 if thread else programs.shape[0]):
        if struct_in(Program, programs, one).fault:
            return one
    return NONE


@kernel
def _advance(
    program: Program, worlds: Array, first: int, end: int, inputs: Arrays, outputs: Arrays
) -> None:
    """Carry out the orders of some games, and write their results."""
    levels, level_per_game, orders, actions = inputs
    pictures, tables, joint_masks, component_masks, rewards, outcomes = outputs
    each = actions.shape[1] // (program.players * program.parts)
    view, size = program.observer, pictures.shape[1] // program.players
    for game in range(first, end):
        if orders[game] == KEEP:
            continue
        world = struct_in(World, worlds, game)
        program.work_left = program.max_work
        if game + 3 < worlds.shape[0]:
            third, second = row_of(worlds, game + 3), struct_in(World, worlds, game + 2)
            look_ahead(program, struct_in(World, worlds, game + 1), second, third)
            if program.avatar_type == NONE:
                fetch_chosen_cells(program, second, row_of(actions, game + 2))
        if orders[game] == STEP and not world.ending:
            play_step(program, world, row_of(actions, game), each)
        elif orders[game] != REFRESH:
            drawn = side_draw(world, LEVEL_STREAM, world.episodes, levels.shape[0])
            level = struct_in(Level, levels, game if level_per_game else drawn)
            start_episode(program, world, level)
        if world.changed or program.masks_read_clock:
            write_masks(program, world, row_of(joint_masks, game), row_of(component_masks, game))
        if program.fault:
            program.fault_game = game
            return
        if world.dirty_count or len(view.globals) or view.reads_globals:
            if view.look == Look.ENTITY:
                update_entities(program, world, row_of(tables, game))
            elif view.look != Look.NOTHING:
                update_pictures(program, world, row_of(pictures, game), size)
        world.changed = world.dirty_count = 0
        for player in range(1, program.players + 1):
            slot = game * program.players + player - 1
            rewards[slot] = world.players[player].reward
            _report(world, player, outcomes, slot)


@inline
def _report(world: World, player: int, outcomes: Array, slot: int) -> None:
    row_of(outcomes, TERMINATED)[slot] = int(world.ending == Ending.TERMINATED)
    row_of(outcomes, TRUNCATED)[slot] = int(world.ending == Ending.TRUNCATED)
    row_of(outcomes, RESULT)[slot] = world.players[player].result


@entry_point(f"boolean(Array(int64, 2, 'C', readonly=True), {_LONGS})")
def are_in_range(actions: Array, sizes: Array) -> bool:
    """Whether each number is from 0 to below its size. Each array has one row; `sizes` repeats."""
    parts, limits, signs = row_of(actions, 0), row_of(sizes, 0), 0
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


@kernel
def _sample(
    program: Program, worlds: Array, first: int, end: int, joint_masks: Array, actions: Array
) -> None:
    each = actions.shape[1] // (program.players * program.parts)
    for game in range(first, end):
        prefetch(row_of(worlds, min(game + 4, end - 1)), 0)
        world, start = struct_in(World, worlds, game), 0
        for player in range(1, program.players + 1):
            for _ in range(each):
                parts = part_of(row_of(actions, game), start, program.parts)
                sample_action(program, world, row_of(joint_masks, game), player, parts)
                start += program.parts


@entry_point(f"void({_WORDS}, {_WORDS}, {_WORDS}, int64, int64, {_BYTES})")
def draw_one(
    programs: Array, views: Array, worlds: Array, game: int, player: int, picture: Array
) -> None:
    """A Vector or ASCII picture for any view. Player 0 is the global observer."""
    program, view = struct_in(Program, programs, 0), struct_in(View, views, 0)
    draw_picture(program, view, struct_in(World, worlds, game), player, row_of(picture, 0))


@entry_point(f"void({_WORDS}, {_WORDS}, {_WORDS}, int64, int64, {_WORDS})")
def tabulate_one(
    programs: Array, views: Array, worlds: Array, game: int, player: int, table: Array
) -> None:
    program, view = struct_in(Program, programs, 0), struct_in(View, views, 0)
    list_entities(program, view, struct_in(World, worlds, game), player, row_of(table, 0))


@entry_point(f"int64({_WORDS}, {_WORDS}, int64, int64, int64, int64, {_WORDS})")
def list_valid_ids(
    programs: Array, worlds: Array, game: int, x: int, y: int, action: int, ids: Array
) -> int:
    """Write the ids that are valid for the top object of a cell, in hash order, and count them."""
    program, world = struct_in(Program, programs, 0), struct_in(World, worlds, game)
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
