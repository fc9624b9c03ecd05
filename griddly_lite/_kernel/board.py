"""Objects on the grid. Every change to a world's places, rosters and counts is made here."""

from griddly_lite._kernel.codes import (
    BOUNDARY,
    DOWN,
    EMPTY,
    LARGEST,
    LEFT,
    NOBODY,
    NONE,
    RIGHT,
    UNTURNED,
    UP,
    Fault,
    Look,
)
from griddly_lite._kernel.jit import inline, kernel
from griddly_lite._kernel.memory import clear, part_of
from griddly_lite._kernel.program import Program
from griddly_lite._kernel.world import Object, Place, Roster, World

_UNSIGNED = 2**63 - 1
"""Makes a negative number huge, so that one comparison tests both ends of a range."""


@inline
def fail(program: Program, fault: Fault, site: int, value: int) -> None:
    """Note the first fault. The caller carries on harmlessly until a loop sees it."""
    if not program.fault:
        program.fault = fault.value
        program.fault_site = site
        program.fault_value = value


@inline
def spend(program: Program, work: int, site: int) -> None:
    program.work_left -= work
    if program.work_left < 0:
        fail(program, Fault.TOO_MUCH_WORK, site, 0)


@inline
def turned(facing: int, x: int, y: int) -> tuple[int, int]:
    """A vector that is written for an object facing up, for one with this facing."""
    cosine = int(facing <= UP) - int(facing == DOWN)
    sine = int(facing == RIGHT) - int(facing == LEFT)
    return cosine * x - sine * y, sine * x + cosine * y


@inline
def facing_of(x: int, y: int) -> int:
    """NONE if the vector gives no facing."""
    if abs(x) == 1:
        return RIGHT if x == 1 else LEFT
    if abs(y) == 1:
        return DOWN if y == 1 else UP
    return UNTURNED if x == 0 and y == 0 else NONE


@inline
def inside(world: World, x: int, y: int) -> bool:
    return x & _UNSIGNED < world.width and y & _UNSIGNED < world.height


@inline
def place_at(program: Program, world: World, x: int, y: int, layer: int) -> Place:
    return world.places[(y * world.width + x) * program.layers + layer]


@inline
def top_place(program: Program, world: World, x: int, y: int) -> Place:
    """The highest taken place of a cell inside the grid, or an empty one."""
    first = (y * world.width + x) * program.layers
    top = first
    for index in range(first + 1, first + program.layers):
        top = index if world.places[index].type else top
    return world.places[top]


@inline
def lowest_object(program: Program, world: World, x: int, y: int) -> int:
    lowest = NOBODY
    for layer in range(program.layers):
        here = place_at(program, world, x, y, layer).object
        lowest = lowest if lowest else here
    return lowest


@inline
def pseudo_object(kind: int, owner: int) -> int:
    return 1 + 2 * owner + kind


@inline
def object_met(program: Program, world: World, x: int, y: int, originator: int) -> tuple[int, int]:
    """The top object at a position, or else `_empty` or `_boundary`; and its type."""
    if not inside(world, x, y):
        return pseudo_object(BOUNDARY, originator), BOUNDARY
    top = top_place(program, world, x, y)
    return top.object + int(top.object == NOBODY) * pseudo_object(EMPTY, originator), top.type


@inline
def match_for(program: Program, action: int, source_type: int, met: int) -> int:
    return program.actions[action].match_of_pair[source_type * len(program.types) + met]


@inline
def is_free(program: Program, world: World, x: int, y: int, kind: int) -> bool:
    layer = program.types[kind].layer
    return inside(world, x, y) and not place_at(program, world, x, y, layer).object


@inline
def touch(program: Program, world: World, index: int) -> None:
    """Have the observers redraw the object's cell."""
    thing, count = world.objects[index], world.dirty_count
    world.changed = 1
    if not thing.serial:
        return
    if count >= len(program.dirty):
        touch_all(world)
        return
    change = program.dirty[count]
    change.type, change.x, change.y = thing.type, thing.x, thing.y
    if program.observer.look == Look.ENTITY:
        change.object, change.serial = index, thing.serial
    world.dirty_count = count + 1


@inline
def touch_all(world: World) -> None:
    world.changed = 1
    world.dirty_count = LARGEST


@inline
def _put_down(program: Program, world: World, index: int) -> None:
    thing = world.objects[index]
    place = place_at(program, world, thing.x, thing.y, program.types[thing.type].layer)
    place.object, place.type = index, thing.type
    touch(program, world, index)


@inline
def _pick_up(program: Program, world: World, index: int) -> None:
    thing = world.objects[index]
    place = place_at(program, world, thing.x, thing.y, program.types[thing.type].layer)
    place.object, place.type = NOBODY, EMPTY
    touch(program, world, index)


@inline
def roster_of(world: World, kind: int, owner: int) -> Roster:
    return world.rosters[2 * kind + int(owner > 0)]


@inline
def _enrol(program: Program, world: World, index: int) -> None:
    thing = world.objects[index]
    world.counts[thing.type * (program.players + 1) + thing.owner] += 1
    roster = roster_of(world, thing.type, thing.owner)
    thing.previous, thing.next = roster.last, NOBODY
    if roster.last:
        world.objects[roster.last].next = index
    else:
        roster.first = index
    roster.last = index


@inline
def _strike_off(program: Program, world: World, thing: Object) -> None:
    world.counts[thing.type * (program.players + 1) + thing.owner] -= 1
    roster = roster_of(world, thing.type, thing.owner)
    if thing.previous:
        world.objects[thing.previous].next = thing.next
    else:
        roster.first = thing.next
    if thing.next:
        world.objects[thing.next].previous = thing.previous
    else:
        roster.last = thing.previous


@inline
def try_move(program: Program, world: World, index: int, x: int, y: int) -> bool:
    """Whether the way was free. An object that is not on the grid stays where it is."""
    thing = world.objects[index]
    if not is_free(program, world, x, y, thing.type):
        return False
    if thing.serial:
        _pick_up(program, world, index)
        thing.x, thing.y = x, y
        _put_down(program, world, index)
    return True


@kernel
def give_to(program: Program, world: World, index: int, owner: int) -> None:
    thing = world.objects[index]
    if thing.serial:
        _strike_off(program, world, thing)
        thing.owner = owner
        _enrol(program, world, index)
    elif thing.type > BOUNDARY:
        thing.owner = owner


@inline
def new_object(
    program: Program, world: World, kind: int, owner: int, x: int, y: int, facing: int
) -> int:
    """An object that is not on the grid yet; NOBODY if the pool is used up."""
    index = world.free_object
    if index:
        world.free_object = world.objects[index].next
    elif world.used_objects < len(world.objects):
        index = world.used_objects
        world.used_objects += 1
    else:
        return NOBODY
    thing = world.objects[index]
    thing.type, thing.owner, thing.first_owner = kind, owner, owner
    thing.x, thing.y, thing.facing = x, y, facing
    thing.dx, thing.dy = turned(facing, 0, -int(facing != UNTURNED))
    thing.tile = thing.serial = 0
    initial_values = program.types[kind].initial_values
    for variable in range(len(initial_values)):
        world.variables[index * program.variables + variable] = initial_values[variable]
    return index


@inline
def add_to_grid(program: Program, world: World, index: int, serial: int) -> None:
    """The object's place must be free."""
    world.objects[index].serial = serial
    _put_down(program, world, index)
    _enrol(program, world, index)


@inline
def _discard(world: World, index: int) -> None:
    world.objects[index].next = world.removed
    world.removed = index


@kernel
def hand_over_avatar(world: World, player: int, index: int) -> None:
    seat = world.players[player]
    if seat.avatar and not world.objects[seat.avatar].serial:
        _discard(world, seat.avatar)
    seat.avatar = index
    touch_all(world)


@kernel
def remove(program: Program, world: World, index: int) -> None:
    thing = world.objects[index]
    if not thing.serial:
        return
    _pick_up(program, world, index)
    _strike_off(program, world, thing)
    thing.serial = 0
    seat = world.players[thing.first_owner]
    if seat.newest_avatar == index:
        seat.newest_avatar = NOBODY
    if seat.avatar != index:
        _discard(world, index)
    elif seat.newest_avatar:
        hand_over_avatar(world, thing.first_owner, seat.newest_avatar)
    else:
        touch_all(world)


@inline
def recycle_removed(world: World) -> None:
    """Only while no instance is running, since commands go on after their object's removal."""
    while world.removed:
        index = world.removed
        world.removed = world.objects[index].next
        world.objects[index].next = world.free_object
        world.free_object = index


@kernel
def clear_world(program: Program, world: World, width: int, height: int) -> None:
    """An empty grid at tick 0. The random streams go on."""
    world.width, world.height = width, height
    world.ending = world.tick = world.serial = world.queued = world.used_entries = 0
    world.removed = world.free_object = NOBODY
    world.free_entry = NONE
    touch_all(world)
    clear(world.players)
    clear(world.counts)
    clear(world.rosters)
    clear(world.contenders)
    clear(part_of(world.places, 0, width * height * program.layers))
    for slot in range(len(world.globals)):
        world.globals[slot] = program.initial_globals[slot]
    world.used_objects = 1
    for index in range(2 * (program.players + 1)):
        new_object(program, world, index & 1, index >> 1, -1, -1, UNTURNED)
