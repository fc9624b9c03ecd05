"""The queue in which delayed instances wait. Each has an entry, and a ticket in a heap."""

from griddly_lite._kernel.board import fail
from griddly_lite._kernel.codes import LARGEST, NONE, Fault
from griddly_lite._kernel.heap import heap_push, ordered_heap_pop
from griddly_lite._kernel.jit import inline, kernel
from griddly_lite._kernel.memory import Span, part_of
from griddly_lite._kernel.operands import copy_values, metadata_of
from griddly_lite._kernel.program import Frame, Program
from griddly_lite._kernel.world import Instance, World


@inline
def entry_metadata(program: Program, world: World, entry: int) -> Span[int]:
    return part_of(world.entry_metadata, entry * program.metadata_names, program.metadata_names)


@inline
def new_entry(program: Program, world: World, site: int) -> int:
    """NONE if the pool is used up."""
    entry = world.free_entry
    if entry != NONE:
        world.free_entry = world.entries[entry].source
    elif world.used_entries < len(world.entries):
        entry = world.used_entries
        world.used_entries += 1
    else:
        fail(program, Fault.TOO_MANY_DELAYED, site, 0)
    return entry


@inline
def release_entry(world: World, entry: int) -> None:
    world.entries[entry].source = world.free_entry  # free entries are chained through this field
    world.free_entry = entry


@inline
def schedule(program: Program, world: World, entry: int) -> None:
    """Give an entry that has been written its ticket, which `queue_scheduled` adds to the heap."""
    instance, ticket = world.entries[entry], program.scheduled[program.scheduled_count]
    instance.serial = world.objects[instance.source].serial
    # Griddly's ticks are unsigned, so a negative delay is due at once, or else almost never.
    due = world.tick + instance.delay
    ticket.key = min(due, LARGEST) if instance.delay > 0 or due >= 0 else LARGEST + due
    ticket.item = entry
    program.scheduled_count += 1


@inline
def postpone(program: Program, world: World, frame: Frame) -> None:
    entry = new_entry(program, world, frame.instance.site)
    if entry != NONE:
        world.entries[entry] = frame.instance
        copy_values(entry_metadata(program, world, entry), metadata_of(program, frame))
        schedule(program, world, entry)


@inline
def queue_scheduled(program: Program, world: World) -> None:
    if len(world.queue) and program.scheduled_count:
        _push_tickets(program, world)


@kernel
def _push_tickets(program: Program, world: World) -> None:
    queued = world.queued
    for ticket in part_of(program.scheduled, 0, program.scheduled_count):
        heap_push(world.queue, queued, ticket.key, ticket.item)
        queued += 1
    world.queued, program.scheduled_count = queued, 0


@inline
def is_any_due(world: World) -> bool:
    return world.queued > 0 and world.queue[0].key <= world.tick


@inline
def pop_entry(world: World) -> int:
    world.queued -= 1
    return ordered_heap_pop(world.queue, world.queued + 1)


@inline
def has_lapsed(world: World, instance: Instance) -> bool:
    """Whether the source of a delayed instance has left the grid."""
    return not instance.serial or world.objects[instance.source].serial != instance.serial
