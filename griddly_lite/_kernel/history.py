"""The log behind `info["History"]` and the `print` command."""

from griddly_lite._kernel.board import fail
from griddly_lite._kernel.codes import NOBODY, Fault, Happening
from griddly_lite._kernel.jit import kernel
from griddly_lite._kernel.operands import destination_position, source_position
from griddly_lite._kernel.program import Event, Frame, Program
from griddly_lite._kernel.world import World


@kernel
def log(program: Program, happening: Happening, player: int, value: int) -> Event:
    """The last event is overwritten when the log is full."""
    if program.event_count < len(program.events):
        program.event_count += 1
    elif program.keeps_history:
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
    event.source_x, event.source_y = source_position(world, frame)
    event.destination_x, event.destination_y = destination_position(world, frame)
