"""One thread's work on a chunk of games: stepping them, or sampling their actions."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

from griddly_lite._kernel.board import touch_all
from griddly_lite._kernel.codes import NONE, Ending, Happening, Look
from griddly_lite._kernel.entities import update_entities
from griddly_lite._kernel.episode import play_step, start_episode
from griddly_lite._kernel.history import log
from griddly_lite._kernel.jit import inline, kernel
from griddly_lite._kernel.lookahead import (
    fetch_actors,
    fetch_header,
    fetch_random,
    fetch_surroundings,
)
from griddly_lite._kernel.masks import sample_action, write_masks
from griddly_lite._kernel.memory import part_of, prefetch, row_of, struct_in
from griddly_lite._kernel.program import Program
from griddly_lite._kernel.random import LEVEL_STREAM, side_draw
from griddly_lite._kernel.views import update_pictures
from griddly_lite._kernel.world import Level, World

Array: TypeAlias = NDArray[Any]
Arrays: TypeAlias = tuple[Any, ...]

# Orders to a game. STEP starts the next episode of one that has ended.
STEP, RESTART, REFRESH, KEEP = range(4)
# The rows of `outcomes`, which has a column for each slot.
TERMINATED, TRUNCATED, RESULT, STARTED = range(4)


@kernel
def advance_games(
    program: Program, worlds: Array, first: int, end: int, inputs: Arrays, outputs: Arrays
) -> None:
    """Carry out the orders of some games, and write their results.

    An episode plays the row of `levels` that `next_levels` names, or one of the first `listed`.
    """
    levels, listed, next_levels, orders, actions = inputs
    pictures, tables, joint_masks, component_masks, rewards, outcomes, played = outputs
    each = actions.shape[1] // (program.players * program.parts)
    view, size = program.observer, pictures.shape[1] // program.players
    for game in range(first, end):
        if orders[game] == KEEP:
            continue
        world = struct_in(World, worlds, game)
        program.work_left = program.max_work
        if program.traces:
            log(program, Happening.TURNED_TO_GAME, 0, game)
        looks_ahead = game + 4 < worlds.shape[0]
        if looks_ahead:
            fetch_header(program, row_of(worlds, game + 4))
            fetch_random(program, struct_in(World, worlds, game + 1))
        if orders[game] == STEP and not world.ending:
            play_step(program, world, row_of(actions, game), each)
        elif orders[game] != REFRESH:
            row = int(next_levels[game])
            if row == NONE:
                row = side_draw(world, LEVEL_STREAM, world.episodes, listed)
            for slot in range(game * program.players, (game + 1) * program.players):
                played[slot] = row if row < listed else NONE
            start_episode(program, world, struct_in(Level, levels, row))
        if looks_ahead:
            fetch_actors(program, struct_in(World, worlds, game + 3), row_of(actions, game + 3))
        if world.changed or program.masks_read_clock:
            write_masks(program, world, row_of(joint_masks, game), row_of(component_masks, game))
        if program.fault:
            program.fault_game = game
            touch_all(world)  # the list of its changes stays behind in the program
            return
        if world.dirty_count or len(view.globals) or view.reads_globals:
            if view.look == Look.ENTITY:
                update_entities(program, world, row_of(tables, game))
            elif view.look != Look.NOTHING:
                update_pictures(program, world, row_of(pictures, game), size)
        if looks_ahead:
            fetch_surroundings(
                program, struct_in(World, worlds, game + 2), row_of(actions, game + 2)
            )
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
    row_of(outcomes, STARTED)[slot] = int(world.tick == 0)


@kernel
def sample_games(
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
