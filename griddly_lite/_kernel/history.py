"""The log behind `info["History"]`, the `print` command and traces."""

from griddly_lite._kernel.board import fail, match_for
from griddly_lite._kernel.codes import NOBODY, NONE, TRUE, Fault, Happening
from griddly_lite._kernel.instances import kept_behaviour, obeys
from griddly_lite._kernel.jit import inline, kernel
from griddly_lite._kernel.operands import compares, destination_position, read, source_position
from griddly_lite._kernel.program import Event, Frame, Program
from griddly_lite._kernel.world import World


@kernel
def log(program: Program, happening: Happening, player: int, value: int) -> Event:
    """The last event is overwritten when the log is full."""
    if program.event_count < len(program.events):
        program.event_count += 1
    elif program.keeps_history and not program.traces:
        fail(program, Fault.HISTORY_TOO_LONG, program.stack[0].instance.site, 0)
    event = program.events[program.event_count - 1]
    event.happening, event.player, event.value = happening.value, player, value
    return event


@kernel
def log_beginning(program: Program, world: World, frame: Frame) -> None:
    instance = frame.instance
    event = log(program, Happening.BEGAN, instance.authority, instance.action)
    event.tick, event.delay, event.muted = world.tick, instance.delay, frame.muted
    source, destination = world.objects[frame.source], world.objects[frame.destination]
    event.has_source = int(frame.source != NOBODY)
    event.source_type, event.source_owner = source.type, source.owner
    event.destination_type, event.destination_owner = destination.type, destination.owner
    event.source_x, event.source_y = source_position(program, world, frame)
    event.destination_x, event.destination_y = destination_position(program, world, frame)
    if program.traces:
        frame.kept = 0
        if frame.source != NOBODY and obeys(program, world, source, instance.authority):
            _log_candidates(program, world, frame)
        else:
            log(program, Happening.DISOBEYED, 0, 0)


@inline
def _log_candidates(program: Program, world: World, frame: Frame) -> None:
    """Tests the preconditions a second time, so that the interpreter's own tests log nothing."""
    source, met = world.objects[frame.source], world.objects[frame.destination]
    match = program.matches[match_for(program, frame.instance.action, source.type, met.type)]
    for behaviour in match.behaviours:
        index = behaviour.precondition
        while index >= 0:
            test = program.tests[index]
            left = read(program, world, frame, frame.source, test.left)
            right = read(program, world, frame, frame.source, test.right)
            if compares(test.holds_if, left, right):
                index = test.if_true
            else:
                event = log(program, Happening.TEST_FAILED, 0, index)
                event.left, event.right, index = left, right, test.if_false
        tally = program.tallies[behaviour.number]
        tally.met += 1
        if index == TRUE:
            log(program, Happening.KEPT, 0, behaviour.number)
        else:
            tally.stopped += 1
            log(program, Happening.STOPPED, 0, behaviour.number)


@kernel
def log_finish(program: Program, frame: Frame) -> None:
    if program.traces and frame.kept:
        if frame.next == NONE:
            log(program, Happening.UNLUCKY, 0, 0)
        else:
            for number in range(frame.kept):
                program.tallies[kept_behaviour(program, frame, number).number].ran += 1
            if frame.part < 2 * frame.kept:
                log(program, Happening.ABORTED, 0, program.code[frame.next - 1].site)
    log(program, Happening.FINISHED, 0, 0)
