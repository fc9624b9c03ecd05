"""What Python calls. Arrays have a row for each game; `programs` has one for each thread."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

from griddly_lite._kernel.board import inside, top_place
from griddly_lite._kernel.codec import load_world, save_world
from griddly_lite._kernel.entities import list_entities
from griddly_lite._kernel.episode import play_step, start_episode
from griddly_lite._kernel.jit import entry_point, inline
from griddly_lite._kernel.layout import NONE, Ending, Level, Program, View, World
from griddly_lite._kernel.lookahead import look_ahead
from griddly_lite._kernel.masks import is_valid, sample_action, write_masks
from griddly_lite._kernel.memory import part_of, row_of, struct_in
from griddly_lite._kernel.random import LEVEL_STREAM, seed_world, side_draw
from griddly_lite._kernel.views import draw_picture, update_pictures

Array: TypeAlias = NDArray[Any]

# Orders to a game. STEP starts the next episode of one that has ended.
STEP, RESTART, REFRESH, KEEP = range(4)
# The rows of `outcomes`, which has a column for each slot.
TERMINATED, TRUNCATED, RESULT = range(3)

_WORDS, _BYTES, _LONGS = "int32[:, ::1]", "uint8[:, ::1]", "int64[:, ::1]"


@entry_point(
    f"int64({_WORDS}, int64, int64, int64, {_WORDS}, {_WORDS}, boolean, uint8[::1], {_LONGS},"
    f" {_BYTES}, {_BYTES}, {_BYTES}, float64[::1], {_BYTES})"
)
def advance(
    programs: Array,
    thread: int,
    first: int,
    end: int,
    worlds: Array,
    levels: Array,
    level_per_game: bool,
    orders: Array,
    actions: Array,
    pictures: Array,
    joint_masks: Array,
    component_masks: Array,
    rewards: Array,
    outcomes: Array,
) -> int:
    """Carry out the orders of some games. Returns one that failed, or NONE."""
    program = struct_in(Program, programs, thread)
    program.fault = program.depth = program.event_count = 0
    each = actions.shape[1] // (program.players * program.parts)
    size = pictures.shape[1] // program.players
    for game in range(first, end):
        if orders[game] == KEEP:
            continue
        world = struct_in(World, worlds, game)
        program.work_left = program.max_work
        if game + 3 < end:
            third, second = row_of(worlds, game + 3), struct_in(World, worlds, game + 2)
            look_ahead(program, struct_in(World, worlds, game + 1), second, third)
        if orders[game] == STEP and not world.ending:
            play_step(program, world, row_of(actions, game), each)
        elif orders[game] != REFRESH:
            drawn = side_draw(world, LEVEL_STREAM, world.episodes, levels.shape[0])
            level = struct_in(Level, levels, game if level_per_game else drawn)
            start_episode(program, world, level)
        if world.changed or program.masks_read_clock:
            write_masks(program, world, row_of(joint_masks, game), row_of(component_masks, game))
        if program.fault:
            return game
        if world.dirty_count or len(program.observer.globals):
            update_pictures(program, world, row_of(pictures, game), size)
        world.changed = world.dirty_count = 0
        for player in range(1, program.players + 1):
            slot = game * program.players + player - 1
            rewards[slot] = world.players[player].reward
            _report(world, player, outcomes, slot)
    return NONE


@inline
def _report(world: World, player: int, outcomes: Array, slot: int) -> None:
    row_of(outcomes, TERMINATED)[slot] = int(world.ending == Ending.TERMINATED)
    row_of(outcomes, TRUNCATED)[slot] = int(world.ending == Ending.TRUNCATED)
    row_of(outcomes, RESULT)[slot] = world.players[player].result


@entry_point(f"int64({_LONGS}, {_LONGS})")
def first_out_of_range(actions: Array, sizes: Array) -> int:
    """The flat index of the first part that is not below its size, or NONE."""
    limits = row_of(sizes, 0)
    for game in range(actions.shape[0]):
        parts = row_of(actions, game)
        for index in range(len(limits)):
            if not 0 <= parts[index] < limits[index]:
                return game * len(limits) + index
    return NONE


@entry_point(f"void({_WORDS}, int64[::1])")
def seed_games(worlds: Array, seeds: Array) -> None:
    """A negative seed leaves its game alone."""
    for game in range(len(seeds)):
        if seeds[game] >= 0:
            seed_world(struct_in(World, worlds, game), seeds[game])


@entry_point(f"void({_WORDS}, {_WORDS}, {_BYTES}, {_LONGS})")
def sample_games(programs: Array, worlds: Array, joint_masks: Array, actions: Array) -> None:
    program = struct_in(Program, programs, 0)
    each = actions.shape[1] // (program.players * program.parts)
    for game in range(worlds.shape[0]):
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


@entry_point(f"void({_WORDS}, {_WORDS}, {_WORDS}, int64, int64, int64, int64, {_WORDS})")
def tabulate(
    programs: Array,
    views: Array,
    worlds: Array,
    first: int,
    end: int,
    first_player: int,
    players: int,
    tables: Array,
) -> None:
    """Entity tables. `tables` has `players` rows for each of the games."""
    program, view = struct_in(Program, programs, 0), struct_in(View, views, 0)
    for game in range(first, end):
        for number in range(players):
            world, row = struct_in(World, worlds, game), (game - first) * players + number
            list_entities(program, view, world, first_player + number, row_of(tables, row))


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
