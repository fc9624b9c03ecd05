"""Actions that fire while objects are near each other."""

from griddly_lite._kernel.board import place_at, roster_of, spend, turned
from griddly_lite._kernel.codes import UNTURNED, Aim
from griddly_lite._kernel.instances import push
from griddly_lite._kernel.interpreter import run
from griddly_lite._kernel.jit import inline, kernel
from griddly_lite._kernel.memory import part_of
from griddly_lite._kernel.program import Handle, Program, Trigger
from griddly_lite._kernel.world import World


@kernel
def run_triggers(program: Program, world: World) -> None:
    """Sources go by type and then by age, targets row by row. Removed objects are skipped."""
    for source in part_of(program.triggering, 0, _list_sources(program, world)):
        if not _is_present(world, source):
            continue
        thing = world.objects[source.object]
        for trigger in program.types[thing.type].triggers:
            if program.fault or not _is_present(world, source):
                break
            count = _list_targets(program, world, source.object, trigger)
            for target in part_of(program.triggered, 0, count):
                if _is_present(world, source) and _is_present(world, target):
                    site = program.actions[trigger.action].site
                    frame = push(program, trigger.action, source.object, thing.owner, site)
                    frame.aim, frame.target = Aim.AT_TARGET.value, target.object
                    frame.instance.dx = world.objects[target.object].x - thing.x
                    frame.instance.dy = world.objects[target.object].y - thing.y
                    run(program, world)


@inline
def _is_present(world: World, handle: Handle) -> bool:
    return world.objects[handle.object].serial == handle.serial


@inline
def _list_sources(program: Program, world: World) -> int:
    count = 0
    for kind in program.triggering_types:
        for owned in range(2):
            index = roster_of(world, kind, owned).first
            while index:
                handle = program.triggering[count]
                handle.object, handle.serial = index, world.objects[index].serial
                count += 1
                index = world.objects[index].next
    return count


@inline
def _list_targets(program: Program, world: World, source: int, trigger: Trigger) -> int:
    thing, reach = world.objects[source], trigger.range
    facing = thing.facing if trigger.relative else UNTURNED
    dx, dy = turned(facing, trigger.offset_x, trigger.offset_y)
    centre_x, centre_y = thing.x + dx, thing.y + dy
    left, right = max(centre_x - reach, 0), min(centre_x + reach + 1, world.width)
    count = 0
    for y in range(max(centre_y - reach, 0), min(centre_y + reach + 1, world.height)):
        spend(program, 1 + max(right - left, 0) // 8, program.actions[trigger.action].site)
        for x in range(left, right):
            if trigger.boundary_only and max(abs(x - centre_x), abs(y - centre_y)) != reach:
                continue
            for layer in range(program.layers):
                place = place_at(program, world, x, y, layer)
                if trigger.is_target[place.type] and place.object != source:
                    handle = program.triggered[count]
                    handle.object, handle.serial = place.object, world.objects[place.object].serial
                    count += 1
    return count
