"""Copying one world over another that has the same layout."""

from griddly_lite._kernel.board import touch_all
from griddly_lite._kernel.jit import kernel
from griddly_lite._kernel.memory import copy, part_of
from griddly_lite._kernel.program import Program
from griddly_lite._kernel.world import World


@kernel
def copy_world(program: Program, to: World, source: World) -> None:
    """Copies only the parts of the pools that are in use.

    `to` keeps its notes on what its masks and tables hold, so that a refresh can clear them.
    """
    to.ending, to.tick, to.serial = source.ending, source.tick, source.serial
    to.width, to.height = source.width, source.height
    to.removed, to.free_object, to.free_entry = (
        source.removed,
        source.free_object,
        source.free_entry,
    )
    to.used_objects, to.used_entries = source.used_objects, source.used_entries
    to.queued, to.random_index = source.queued, source.random_index
    to.key, to.episodes, to.samples = source.key, source.episodes, source.samples
    copy(to.players, source.players)
    copy(to.globals, source.globals)
    copy(to.counts, source.counts)
    copy(to.rosters, source.rosters)
    copy(to.contenders, source.contenders)
    copy(to.random, source.random)
    copy(part_of(to.places, 0, to.width * to.height * program.layers), source.places)
    copy(part_of(to.objects, 0, to.used_objects), source.objects)
    copy(part_of(to.variables, 0, to.used_objects * program.variables), source.variables)
    copy(part_of(to.queue, 0, to.queued), source.queue)
    copy(part_of(to.entries, 0, to.used_entries), source.entries)
    metadata = part_of(to.entry_metadata, 0, to.used_entries * program.metadata_names)
    copy(metadata, source.entry_metadata)
    touch_all(to)
