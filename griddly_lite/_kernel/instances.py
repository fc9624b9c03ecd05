"""Making action instances: the stack they run on, and their inputs."""

from griddly_lite._kernel.board import (
    add_to_grid,
    fail,
    hand_over_avatar,
    is_free,
    new_object,
    spend,
    turned,
)
from griddly_lite._kernel.codes import LARGEST, NOBODY, NONE, SPARE_FRAMES, Aim, Ending, Fault
from griddly_lite._kernel.delays import (
    entry_metadata,
    new_entry,
    release_entry,
    schedule,
)
from griddly_lite._kernel.jit import inline, kernel
from griddly_lite._kernel.memory import Span
from griddly_lite._kernel.operands import copy_values, destination_and_type, metadata_of, read
from griddly_lite._kernel.program import Action, Behaviour, Call, Frame, Input, Program
from griddly_lite._kernel.random import draw_below, draw_shuffle
from griddly_lite._kernel.search import first_input_on_path
from griddly_lite._kernel.world import Instance, Object, World


@inline
def open_frame(program: Program, site: int) -> Frame:
    """Put a frame on the stack, for the caller to write an instance in."""
    level = program.depth
    if level < len(program.stack) - SPARE_FRAMES:
        program.depth = level + 1
    else:
        fail(program, Fault.TOO_DEEP, site, 0)
    frame = program.stack[level]
    frame.level, frame.aim, frame.next = level, Aim.BY_VECTOR.value, NONE
    frame.waited = frame.muted = 0
    return frame


@inline
def push(program: Program, action: int, source: int, originator: int, site: int) -> Frame:
    """Put an instance with no vectors, metadata, delay or authority on the stack."""
    frame = open_frame(program, site)
    _start(frame.instance, metadata_of(program, frame), action, source, originator, site)
    return frame


@inline
def _start(
    instance: Instance, metadata: Span[int], action: int, source: int, originator: int, site: int
) -> None:
    instance.action, instance.source, instance.originator = action, source, originator
    instance.dx = instance.dy = instance.facing_x = instance.facing_y = 0
    instance.delay = instance.authority = 0
    instance.site = site
    for name in range(len(metadata)):
        metadata[name] = 0


@inline
def obeys(program: Program, world: World, source: Object, authority: int) -> bool:
    """Whether the player may command the object. The game itself, 0, always may."""
    if not authority:
        return True
    orphaned = source.type == program.avatar_type and not world.players[authority].newest_avatar
    return source.owner == authority and not orphaned


@inline
def kept_behaviour(program: Program, frame: Frame, number: int) -> Behaviour:
    index = program.kept[frame.level * program.most_candidates + number]
    return program.matches[frame.match].behaviours[index]


@inline
def _inherit_vectors(instance: Instance, parent: Instance) -> None:
    instance.dx, instance.dy = parent.dx, parent.dy
    instance.facing_x, instance.facing_y = parent.facing_x, parent.facing_y


@inline
def input_index(action: Action, input_id: int) -> int:
    return action.input_of_id[input_id] if 0 <= input_id < len(action.input_of_id) else NONE


@inline
def apply_input(instance: Instance, metadata: Span[int], chosen: Input) -> None:
    instance.dx, instance.dy = chosen.dx, chosen.dy
    instance.facing_x, instance.facing_y = chosen.facing_x, chosen.facing_y
    for setting in chosen.metadata:
        metadata[setting.name] = setting.value.value


@inline
def turn_instance(instance: Instance, facing: int) -> None:
    instance.dx, instance.dy = turned(facing, instance.dx, instance.dy)
    instance.facing_x, instance.facing_y = turned(facing, instance.facing_x, instance.facing_y)


@inline
def _aim(
    program: Program,
    world: World,
    instance: Instance,
    metadata: Span[int],
    call: Call,
    input_id: int,
) -> None:
    """Choose the input of an `exec` or an initial action. With none, it keeps its vectors."""
    action, source = program.actions[call.action], world.objects[instance.source]
    if action.map_to_grid:
        instance.dx = draw_below(world, world.width) - source.x
        instance.dy = draw_below(world, world.height) - source.y
        instance.facing_x = instance.facing_y = 0
    elif call.randomize or input_id > 0:
        if call.randomize and len(action.inputs):
            index = draw_below(world, len(action.inputs))
        else:
            index = input_index(action, input_id)
        if index == NONE:
            fail(program, Fault.NO_SUCH_INPUT, instance.site, input_id)
            return
        apply_input(instance, metadata, action.inputs[index])
    if action.relative:
        turn_instance(instance, source.facing)


@inline
def execute_call(program: Program, world: World, parent: Frame, this: int, call: Call) -> None:
    """Put the instance of an `exec` on the stack, or with a delay straight into the queue."""
    if len(call.search):
        input_id = first_input_on_path(program, world, call, world.objects[this])
        if input_id == NONE:
            return
    else:
        input_id = read(program, world, parent, this, call.input_id)
    delay = read(program, world, parent, this, call.delay)
    if not delay:
        frame = open_frame(program, call.site)
        frame.muted = parent.muted
        _fill(
            program,
            world,
            parent,
            this,
            call,
            input_id,
            frame.instance,
            metadata_of(program, frame),
        )
        return
    spend(program, 1, call.site)
    entry = new_entry(program, world, call.site)
    if entry != NONE:
        instance, metadata = world.entries[entry], entry_metadata(program, world, entry)
        _fill(program, world, parent, this, call, input_id, instance, metadata)
        instance.delay = delay
        schedule(program, world, entry)


@inline
def _fill(
    program: Program,
    world: World,
    parent: Frame,
    this: int,
    call: Call,
    input_id: int,
    instance: Instance,
    metadata: Span[int],
) -> None:
    originator = world.objects[this].owner if call.credits_owner else parent.instance.originator
    _start(instance, metadata, call.action, this, originator, call.site)
    _inherit_vectors(instance, parent.instance)
    for setting in call.metadata:
        metadata[setting.name] = read(program, world, parent, this, setting.value)
    _aim(program, world, instance, metadata, call, input_id)


@kernel
def push_cascade(program: Program, world: World, parent: Frame, site: int) -> None:
    original = parent.instance
    source, _ = destination_and_type(program, world, parent)
    frame = push(program, original.action, source, original.originator, site)
    frame.muted = parent.muted
    frame.instance.delay = original.delay
    _inherit_vectors(frame.instance, original)
    copy_values(metadata_of(program, frame), metadata_of(program, parent))


@inline
def create(
    program: Program, world: World, kind: int, owner: int, x: int, y: int, facing: int, site: int
) -> int:
    """Put a new object on the grid, without its initial actions. NOBODY if there is no room."""
    if not is_free(program, world, x, y, kind):
        return NOBODY
    is_avatar = kind == program.avatar_type
    owner = max(owner, int(is_avatar))
    index = new_object(program, world, kind, owner, x, y, facing)
    if not index:
        fail(program, Fault.TOO_MANY_OBJECTS, site, kind)
        return NOBODY
    world.serial = world.serial % LARGEST + 1
    add_to_grid(program, world, index, world.serial)
    if owner and world.ending == Ending.RESETTING:
        world.contenders[kind * (program.players + 1)] = 1
        world.contenders[kind * (program.players + 1) + owner] = 1
    if is_avatar:
        seat = world.players[owner]
        seat.newest_avatar = index
        if not world.objects[seat.avatar].serial:
            hand_over_avatar(world, owner, index)
    return index


@kernel
def push_initial_actions(program: Program, world: World, kind: int, index: int) -> None:
    """They inherit from the instance on top of the stack, if any, and their rewards are discarded.

    An object that found no room is NOBODY. Its instances never run, but they still draw random
    numbers and take places in the queue, which affects the order of others.
    """
    base = program.depth
    for call in program.types[kind].initial_actions:
        if call.action == NONE:
            fail(program, Fault.BROKEN_RULE, call.site, 0)
            return
        frame = push(program, call.action, index, 0, call.site)
        frame.muted = 1
        frame.instance.delay = call.delay.value
        if base:
            parent = program.stack[base - 1]
            _inherit_vectors(frame.instance, parent.instance)
            copy_values(metadata_of(program, frame), metadata_of(program, parent))
        _aim(program, world, frame.instance, metadata_of(program, frame), call, call.input_id.value)
    if program.depth > base + 1:
        shuffle_stack(program, world, base)


@kernel
def shuffle_stack(program: Program, world: World, base: int) -> None:
    """Shuffle the two or more instances from `base` up, and put the first of them on top."""
    count = program.depth - base
    draw_shuffle(world, program.swaps, count)
    for index in range(1, count):
        _swap(program, base + index, base + program.swaps[index])
    for index in range(count // 2):
        _swap(program, base + index, program.depth - 1 - index)


@kernel
def _swap(program: Program, first: int, second: int) -> None:
    stack, spare = program.stack, program.depth + 1
    stack[spare] = stack[first]
    stack[first] = stack[second]
    stack[second] = stack[spare]
    stack[first].level, stack[second].level = first, second
    ours, theirs = metadata_of(program, stack[first]), metadata_of(program, stack[second])
    for name in range(len(ours)):
        ours[name], theirs[name] = theirs[name], ours[name]


@inline
def push_entry(program: Program, world: World, entry: int) -> Frame:
    """Move an entry that has left the queue to the stack, which is empty."""
    program.depth = 0
    frame = open_frame(program, world.entries[entry].site)
    frame.instance = world.entries[entry]
    frame.waited = 1
    copy_values(metadata_of(program, frame), entry_metadata(program, world, entry))
    release_entry(world, entry)
    return frame
