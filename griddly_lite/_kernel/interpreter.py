"""Runs the instances on the stack: finds each one's behaviours and carries out their commands."""

from griddly_lite._kernel.board import (
    facing_of,
    fail,
    match_for,
    recycle_removed,
    remove,
    spend,
    touch,
    try_move,
)
from griddly_lite._kernel.codes import NOBODY, NONE, UNTURNED, Fault, Happening, Op
from griddly_lite._kernel.delays import postpone
from griddly_lite._kernel.hints import cases, one_of
from griddly_lite._kernel.history import log, log_beginning, log_finish
from griddly_lite._kernel.instances import (
    create,
    execute_call,
    kept_behaviour,
    obeys,
    push_cascade,
    push_initial_actions,
)
from griddly_lite._kernel.jit import inline, kernel
from griddly_lite._kernel.operands import (
    destination_and_type,
    destination_position,
    holds,
    read,
    source_of,
    source_position,
    write,
)
from griddly_lite._kernel.program import Command, Frame, Program
from griddly_lite._kernel.random import draw_chance
from griddly_lite._kernel.world import World


@kernel
def run(program: Program, world: World) -> None:
    """Queue or execute everything on the stack, depth first."""
    while program.depth and not program.fault:
        frame = program.stack[program.depth - 1]
        if len(program.resumptions) and frame.next != NONE:
            at = one_of(frame.next, program.resumptions)
        else:
            spend(program, 1, frame.instance.site)
            if len(world.queue) and frame.instance.delay and not frame.waited:
                postpone(program, world, frame)
                program.depth -= 1
                continue
            at = _begin(program, world, frame, frame.instance.action)
        _resume(program, world, frame, at)
    program.depth = 0
    recycle_removed(world)


@inline
def run_due(program: Program, world: World, frame: Frame) -> None:
    """The same for the only instance on the stack, which has waited.

    Some games spend nearly all their time on recurring actions, so these get code of their own.
    """
    action = cases(program.recurring[frame.instance.action])
    if action != NONE:
        spend(program, 1, frame.instance.site)
        _resume(program, world, frame, _begin(program, world, frame, action))
    if program.depth or world.removed:
        run(program, world)


@inline
def _resume(program: Program, world: World, frame: Frame, at: int) -> None:
    if _carry_on(program, world, frame, at):
        program.depth -= 1
        if program.keeps_history:
            log_finish(program, frame)


@inline
def _begin(program: Program, world: World, frame: Frame, action: int) -> int:
    """Choose the behaviours to run. Returns their first command, or NONE if there are none."""
    frame.source = source_of(program, world, frame)
    frame.destination, met = destination_and_type(program, world, frame)
    if program.keeps_history:
        log_beginning(program, world, frame)
    source = world.objects[frame.source]
    if frame.source == NOBODY or not obeys(program, world, source, frame.instance.authority):
        return NONE
    chosen = cases(match_for(program, action, source.type, met))
    match = program.matches[chosen]
    if program.most_candidates == 1 and match.certain and not program.keeps_history:
        # The usual case, in which the frame needs no notes.
        for only in match.behaviours:
            if not match.guarded or holds(program, world, frame, frame.source, only.precondition):
                return only.destination_code or only.source_code
        return NONE
    frame.match = chosen
    kept = number = 0
    at = NONE
    for behaviour in match.behaviours:
        if not match.guarded or holds(program, world, frame, frame.source, behaviour.precondition):
            program.kept[frame.level * program.most_candidates + kept] = number
            at = at if kept else behaviour.destination_code
            kept += 1
        number += 1  # noqa: SIM113 (a span cannot be enumerated)
    frame.kept, frame.part = kept, 0
    if not kept or not (match.certain or _any_behaviour_passes(program, world, frame)):
        return NONE
    if len(match.behaviours) == 1:
        only = match.behaviours[0]
        frame.part = int(not only.destination_code)
        return only.destination_code or only.source_code
    return at


@kernel
def _any_behaviour_passes(program: Program, world: World, frame: Frame) -> bool:
    """Each draws, but one success lets all of them run, as in Griddly."""
    passed = False
    for number in range(frame.kept):
        probability = kept_behaviour(program, frame, number).probability
        passed |= probability >= 1 or draw_chance(world, probability)
    return passed


@inline
def _carry_on(program: Program, world: World, frame: Frame, at: int) -> bool:
    """Run commands until the instance has finished (True) or has put others above it (False)."""
    while cases(at) != NONE:
        command = program.code[at]
        at += 1
        program.work_left -= 1
        if program.keeps_history:
            frame.next = at
        this = frame.source if command.on_source else frame.destination
        if command.op == Op.END:
            at = _next_list(program, frame, command)
        elif command.op == Op.JUMP:
            at = command.jump
        elif command.op == Op.JUMP_UNLESS:
            if not holds(program, world, frame, this, command.argument):
                at = command.jump
        elif not _execute(program, world, frame, this, command):
            return True
        elif command.can_push and program.depth != frame.level + 1:
            frame.next = at
            return False
        if program.fault:
            return False
    return True


@inline
def _next_list(program: Program, frame: Frame, end: Command) -> int:
    """Those of all the behaviours for the destination come before those for the source."""
    if program.most_candidates > 1 or program.keeps_history:
        frame.part += 1
    is_shared = not end.on_source and end.jump == NONE  # the end of every empty list
    if program.most_candidates == 1 or (not is_shared and frame.kept == 1):
        return end.jump
    return _list_of_part(program, frame) if frame.part < 2 * frame.kept else NONE


@inline
def _list_of_part(program: Program, frame: Frame) -> int:
    if frame.part < frame.kept:
        return kept_behaviour(program, frame, frame.part).destination_code
    return kept_behaviour(program, frame, frame.part - frame.kept).source_code


@inline
def _execute(program: Program, world: World, frame: Frame, this: int, command: Command) -> bool:
    """False aborts the instance."""
    op = command.op
    if op <= Op.MOVE_TO:
        x, y = _where_to(program, world, frame, this, command)
        return try_move(program, world, this, x, y)
    if op == Op.ROTATE:
        _rotate(program, world, frame, this, command)
    elif op == Op.EXEC:
        execute_call(program, world, frame, this, program.calls[command.argument])
    elif op == Op.CASCADE:
        push_cascade(program, world, frame, command.site)
    elif op == Op.REMOVE:
        remove(program, world, this)
    elif Op.SPAWN <= op <= Op.CHANGE_TO:
        _spawn(program, world, frame, this, command)
    elif op == Op.REWARD:
        _reward(program, world, frame, this, read(program, world, frame, this, command.first))
    elif Op.SET <= op <= Op.SUBTRACT:
        value = read(program, world, frame, this, command.second)
        if op != Op.SET:
            before = read(program, world, frame, this, command.first)
            value = before + value if op == Op.ADD else before - value
        write(program, world, frame, this, command.first, value)
    elif op == Op.PRINT:
        value = read(program, world, frame, this, command.first)
        log(program, Happening.PRINTED, command.argument, value)
    elif op == Op.FAIL:
        fail(program, Fault.BROKEN_RULE, command.site, 0)
    return op != Op.ABORT


@inline
def _where_to(
    program: Program, world: World, frame: Frame, this: int, command: Command
) -> tuple[int, int]:
    if command.op == Op.MOVE_TO_DESTINATION:
        return destination_position(program, world, frame)
    if command.op == Op.MOVE_TO_SOURCE:
        return source_position(program, world, frame)
    x = read(program, world, frame, this, command.first)
    return x, read(program, world, frame, this, command.second)


@inline
def _rotate(program: Program, world: World, frame: Frame, this: int, command: Command) -> None:
    x, y = frame.instance.facing_x, frame.instance.facing_y
    facing = facing_of(x, y)
    if facing == NONE:
        fail(program, Fault.NO_SUCH_FACING, command.site, 0)
    else:
        thing = world.objects[this]
        thing.facing, thing.dx, thing.dy = facing, x, y
        touch(program, world, this)


@kernel
def _spawn(program: Program, world: World, frame: Frame, this: int, command: Command) -> None:
    thing, kind = world.objects[this], command.argument
    if command.op == Op.CHANGE_TO:
        remove(program, world, this)
        x, y = thing.x, thing.y
    else:
        x, y = destination_position(program, world, frame)
    index = create(program, world, kind, thing.owner, x, y, UNTURNED, command.site)
    if len(program.types[kind].initial_actions):
        push_initial_actions(program, world, kind, index)


@inline
def _reward(program: Program, world: World, frame: Frame, this: int, amount: int) -> None:
    owner = world.objects[this].owner
    player = owner if owner else frame.instance.originator
    if not frame.muted:
        world.players[player].reward += amount
    if program.keeps_history:
        log(program, Happening.REWARDED, player, amount)
