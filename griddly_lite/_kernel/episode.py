"""The start of an episode, and the phases of a step."""

from griddly_lite._kernel.board import clear_world, hand_over_avatar, recycle_removed
from griddly_lite._kernel.codes import NONE, Aim, Ending
from griddly_lite._kernel.delays import (
    has_lapsed,
    is_any_due,
    pop_entry,
    queue_scheduled,
    release_entry,
)
from griddly_lite._kernel.instances import (
    apply_input,
    create,
    input_index,
    push,
    push_entry,
    push_initial_actions,
    shuffle_stack,
    turn_instance,
)
from griddly_lite._kernel.interpreter import run, run_due
from griddly_lite._kernel.jit import inline, kernel
from griddly_lite._kernel.lookahead import fetch_destination
from griddly_lite._kernel.memory import Span, part_of, prefetch
from griddly_lite._kernel.operands import metadata_of
from griddly_lite._kernel.program import Program
from griddly_lite._kernel.random import draw_shuffle
from griddly_lite._kernel.termination import apply_end_rules
from griddly_lite._kernel.triggers import run_triggers
from griddly_lite._kernel.world import Level, World

_LEAD = 4
"""By how many delayed instances each fetch is ahead of the next."""


@kernel
def start_episode(program: Program, world: World, level: Level) -> None:
    clear_world(program, world, level.width, level.height)
    world.episodes += 1
    world.ending = Ending.RESETTING.value
    for one in level.placements:
        index = create(program, world, one.type, one.owner, one.x, one.y, one.facing, NONE)
        if len(program.types[one.type].initial_actions):
            push_initial_actions(program, world, one.type, index)
            run(program, world)
    for player in range(1, program.players + 1):
        if world.players[player].newest_avatar:
            hand_over_avatar(world, player, world.players[player].newest_avatar)
    recycle_removed(world)
    queue_scheduled(program, world)
    world.ending = Ending.RUNNING.value


@kernel
def play_step(program: Program, world: World, actions: Span[int], each: int) -> None:
    """`actions` holds `each` actions for every player."""
    for seat in world.players:
        seat.score += seat.reward
        seat.reward = 0
    shuffled = program.players > 1 and each == 1
    if shuffled:
        _draw_turn_order(program, world)
    length = each * program.parts
    for turn in range(program.players):
        player = program.turn_order[turn] if shuffled else turn + 1
        for number in range(each):
            start = (player - 1) * length + number * program.parts
            _push_choice(program, world, player, part_of(actions, start, program.parts))
        if each > 1 and program.depth > 1:
            shuffle_stack(program, world, 0)
        if program.depth:
            run(program, world)
    world.tick += 1
    queue_scheduled(program, world)
    if len(world.queue) and is_any_due(world):
        _run_due_actions(program, world)
    if len(program.triggering_types):
        run_triggers(program, world)
    queue_scheduled(program, world)
    apply_end_rules(program, world)


@inline
def _draw_turn_order(program: Program, world: World) -> None:
    draw_shuffle(world, program.swaps, program.players)
    order = program.turn_order
    order[0] = 1
    for turn in range(1, program.players):
        order[turn] = order[program.swaps[turn]]
        order[program.swaps[turn]] = turn + 1


@inline
def _push_choice(program: Program, world: World, player: int, parts: Span[int]) -> None:
    """Decode a player's action. One whose id its type does not define is dropped."""
    choices = len(program.external_actions)
    chosen = program.external_actions[parts[len(parts) - 2] if choices > 1 else 0]
    action = program.actions[chosen]
    index = input_index(action, parts[len(parts) - 1])
    avatar = world.players[player].avatar
    if index == NONE or not (avatar or program.selects_cells):
        return
    frame = push(program, chosen, avatar, player, action.site)
    frame.instance.authority = player
    apply_input(frame.instance, metadata_of(program, frame), action.inputs[index])
    if program.selects_cells and not avatar:
        # A selected unit's action is never turned, and has no orientation.
        frame.aim, frame.x, frame.y = Aim.FROM_CELL.value, parts[0], parts[1]
        frame.instance.facing_x = frame.instance.facing_y = 0
    elif action.relative:
        turn_instance(frame.instance, world.objects[avatar].facing)


@kernel
def _run_due_actions(program: Program, world: World) -> None:
    """All leave the queue before any joins it, which decides the order of later ties.

    Each is fetched in stages while earlier ones run: its entry, its source, and then its cell.
    """
    due, count = program.due_entries, 0
    while count < 3 * _LEAD and is_any_due(world):
        due[count] = pop_entry(world)
        prefetch(world.entries, due[count])
        prefetch(world.objects, world.entries[due[max(count - _LEAD, 0)]].source)
        count += 1
    for number in range(max(count - _LEAD, 0), min(count, 2 * _LEAD)):
        prefetch(world.objects, world.entries[due[number]].source)
    for number in range(_LEAD):
        fetch_destination(program, world, world.entries[due[min(number, count - 1)]])
    number = 0
    while number < count and not program.fault:
        if is_any_due(world):
            due[count] = pop_entry(world)
            prefetch(world.entries, due[count])
            count += 1
        prefetch(world.objects, world.entries[due[min(number + 2 * _LEAD, count - 1)]].source)
        fetch_destination(program, world, world.entries[due[min(number + _LEAD, count - 1)]])
        if has_lapsed(world, world.entries[due[number]]):
            release_entry(world, due[number])
        else:
            run_due(program, world, push_entry(program, world, due[number]))
        number += 1
