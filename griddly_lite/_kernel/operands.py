"""What a running instance refers to: its source and destination, operands and conditions."""

from griddly_lite._kernel.board import (
    fail,
    give_to,
    inside,
    object_met,
    pseudo_object,
    touch,
    touch_all,
)
from griddly_lite._kernel.codes import EMPTY, NONE, TRUE, Aim, Fault, Holder, Source
from griddly_lite._kernel.hints import cases
from griddly_lite._kernel.jit import inline, kernel
from griddly_lite._kernel.memory import Span, part_of
from griddly_lite._kernel.program import Frame, Operand, Program
from griddly_lite._kernel.world import Object, World

# Source and destination are looked up again at every use, as in Griddly. So after `mov: _dest`,
# `_dest` is one cell further on, and a selected unit has become the destination.


@inline
def source_position(program: Program, world: World, frame: Frame) -> tuple[int, int]:
    if program.selects_cells and frame.aim == Aim.FROM_CELL:
        return frame.x, frame.y
    source = world.objects[frame.instance.source]
    return source.x, source.y


@inline
def destination_position(program: Program, world: World, frame: Frame) -> tuple[int, int]:
    if len(program.triggering_types) and frame.aim == Aim.AT_TARGET:
        target = world.objects[frame.target]
        return target.x, target.y
    x, y = source_position(program, world, frame)
    return x + frame.instance.dx, y + frame.instance.dy


@inline
def source_of(program: Program, world: World, frame: Frame) -> int:
    if not program.selects_cells or frame.aim != Aim.FROM_CELL:
        return frame.instance.source
    if not inside(world, frame.x, frame.y):
        return pseudo_object(EMPTY, frame.instance.originator)
    return object_met(program, world, frame.x, frame.y, frame.instance.originator)[0]


@inline
def destination_and_type(program: Program, world: World, frame: Frame) -> tuple[int, int]:
    if len(program.triggering_types) and frame.aim == Aim.AT_TARGET:
        return frame.target, world.objects[frame.target].type
    x, y = destination_position(program, world, frame)
    return object_met(program, world, x, y, frame.instance.originator)


@inline
def metadata_of(program: Program, frame: Frame) -> Span[int]:
    return part_of(program.metadata, frame.level * program.metadata_names, program.metadata_names)


@inline
def copy_values(to: Span[int], source: Span[int]) -> None:
    for index in range(len(to)):
        to[index] = source[index]


@inline
def _holder_of(program: Program, world: World, frame: Frame, this: int, operand: Operand) -> int:
    if operand.holder == Holder.SELF:
        return this
    if operand.holder == Holder.SOURCE:
        return source_of(program, world, frame)
    return destination_and_type(program, world, frame)[0]


@inline
def _is_own_variable(program: Program, thing: Object, operand: Operand) -> bool:
    return operand.value != NONE and program.types[thing.type].has_variable[operand.value] != 0


@inline
def global_value(world: World, operand: Operand, player: int) -> int:
    if operand.source == Source.LITERAL:
        return operand.value
    if operand.source == Source.STEPS:
        return world.tick
    return world.globals[operand.global_slot + operand.per_player * player]


@inline
def value_on(program: Program, world: World, index: int, operand: Operand) -> int:
    """A built-in or a variable of the object, or else the global of that name."""
    thing = world.objects[index]
    if operand.source == Source.VARIABLE:
        if _is_own_variable(program, thing, operand):
            return world.variables[index * program.variables + operand.value]
        if operand.global_slot != NONE:
            return global_value(world, operand, thing.first_owner)
        fail(program, Fault.NO_SUCH_VARIABLE, operand.site, thing.type)
        return 0
    if operand.source == Source.OWNER:
        return thing.owner
    if operand.source == Source.X:
        return thing.x
    if operand.source == Source.Y:
        return thing.y
    if operand.source == Source.DX:
        return thing.dx
    if operand.source == Source.DY:
        return thing.dy
    return thing.tile if operand.source == Source.TILE else world.tick


@kernel
def _look_up(program: Program, world: World, frame: Frame, this: int, operand: Operand) -> int:
    if operand.source == Source.METADATA:
        return metadata_of(program, frame)[operand.value]
    return value_on(program, world, _holder_of(program, world, frame, this, operand), operand)


@inline
def read(program: Program, world: World, frame: Frame, this: int, operand: Operand) -> int:
    if operand.source == Source.LITERAL:
        return operand.value
    return _look_up(program, world, frame, this, operand)


@kernel
def write(
    program: Program, world: World, frame: Frame, this: int, operand: Operand, value: int
) -> None:
    """Writes to literals, metadata, positions and the clock are lost."""
    index = _holder_of(program, world, frame, this, operand)
    thing = world.objects[index]
    if operand.source == Source.VARIABLE:
        if _is_own_variable(program, thing, operand):
            world.variables[index * program.variables + operand.value] = value
        elif operand.global_slot != NONE:
            world.globals[operand.global_slot + operand.per_player * thing.first_owner] = value
            if operand.value != NONE:  # objects' variables share its name, and so their channel
                touch_all(world)
        else:
            fail(program, Fault.NO_SUCH_VARIABLE, operand.site, thing.type)
    elif operand.source == Source.TILE:
        thing.tile = value
    elif operand.source == Source.DX:
        thing.dx = value
    elif operand.source == Source.DY:
        thing.dy = value
    elif operand.source == Source.OWNER:
        if 0 <= value <= program.players:
            give_to(program, world, index, value)
        else:
            fail(program, Fault.NO_SUCH_PLAYER, operand.site, value)
    touch(program, world, index)


@inline
def compares(holds_if: int, left: int, right: int) -> bool:
    return holds_if >> int(left >= right) + int(left > right) & 1 != 0


@kernel
def holds(program: Program, world: World, frame: Frame, this: int, first_test: int) -> bool:
    """Follow a chain of tests, which only ever leads to earlier ones."""
    index = first_test
    while cases(index) >= 0:
        test = program.tests[index]
        left = read(program, world, frame, this, test.left)
        right = read(program, world, frame, this, test.right)
        index = test.if_true if compares(test.holds_if, left, right) else test.if_false
        program.work_left -= 1
    return index == TRUE
