"""Valid actions: the exact joint mask, the mask by component, and sampling.

A player's joint mask is a row of action types × ids for each cell, or a single row when it has an
avatar. The world remembers which rows are in use, so the work does not grow with the grid.
"""

from griddly_lite._kernel.board import inside, match_for, roster_of, top_place, turned
from griddly_lite._kernel.codes import BOUNDARY, NONE, UNTURNED
from griddly_lite._kernel.instances import apply_input, push, turn_instance
from griddly_lite._kernel.jit import inline, kernel
from griddly_lite._kernel.memory import Span, clear, part_of
from griddly_lite._kernel.operands import holds, metadata_of
from griddly_lite._kernel.program import Input, Match, Program
from griddly_lite._kernel.random import SAMPLE_STREAM, side_draw
from griddly_lite._kernel.world import MaskRow, Object, World


@inline
def is_valid(program: Program, world: World, source: int, chosen: int, step: Input) -> bool:
    """Whether a behaviour would be kept. Probabilities and blocked moves are not considered."""
    thing, action = world.objects[source], program.actions[chosen]
    dx, dy = turned(thing.facing if action.relative else UNTURNED, step.dx, step.dy)
    x, y = thing.x + dx, thing.y + dy
    met = top_place(program, world, x, y).type if inside(world, x, y) else BOUNDARY
    index = match_for(program, chosen, thing.type, met)
    if program.matches[index].guarded:
        return _passes_guard(program, world, source, chosen, step, program.matches[index])
    return index != 0


@kernel
def _passes_guard(
    program: Program, world: World, source: int, chosen: int, step: Input, match: Match
) -> bool:
    frame = push(program, chosen, source, 0, NONE)
    program.depth = 0
    apply_input(frame.instance, metadata_of(program, frame), step)
    if program.actions[chosen].relative:
        turn_instance(frame.instance, world.objects[source].facing)
    valid, fault = False, program.fault
    for behaviour in match.behaviours:
        valid = valid or holds(program, world, frame, source, behaviour.precondition)
    # A precondition that cannot be tested is an error only if somebody plays the action.
    valid &= program.fault == fault
    program.fault = fault
    return valid


@inline
def _row_length(program: Program) -> int:
    return len(program.external_actions) * program.action_ids


@inline
def _joint_row(program: Program, joint: Span[int], player: int, x: int, y: int) -> Span[int]:
    row = player - 1
    if program.avatar_type == NONE:
        row = (row * program.grid_width + x) * program.grid_height + y
    return part_of(joint, row * _row_length(program), _row_length(program))


@inline
def _row_at(program: Program, joint: Span[int], row: MaskRow) -> Span[int]:
    return _joint_row(program, joint, row.player, row.x, row.y)


@inline
def _component_lengths(program: Program) -> tuple[int, int]:
    """Of the x and y components together, and of the type component."""
    cells = program.grid_width + program.grid_height if program.avatar_type == NONE else 0
    return cells, len(program.external_actions) if len(program.external_actions) > 1 else 0


@kernel
def write_masks(program: Program, world: World, joint: Span[int], components: Span[int]) -> None:
    """Bring the masks of all the players up to date."""
    cells, types = _component_lengths(program)
    length = cells + types + program.action_ids
    clear(components)
    if cells:
        for row in part_of(world.mask_rows, 0, world.mask_row_count):
            clear(_row_at(program, joint, row))
        world.mask_row_count = 0
    else:
        clear(joint)
    for kind in program.choosing_types:
        index = roster_of(world, kind, 1).first
        while index:
            thing = world.objects[index]
            own = part_of(components, (thing.owner - 1) * length, length)
            if _mark_choices(program, world, kind, thing, joint, own):
                _mark_cell(program, world, thing.owner, thing.x, thing.y, own)
            index = thing.next
    for player in range(1, program.players + 1):
        own = part_of(components, (player - 1) * length, length)
        if not own[cells + types]:
            # No mask is ever empty: with nothing valid, the action of all zeros is.
            _joint_row(program, joint, player, 0, 0)[0] = 1
            own[cells] = 1
            _mark_cell(program, world, player, 0, 0, own)


@inline
def _mark_choices(
    program: Program, world: World, kind: int, thing: Object, joint: Span[int], own: Span[int]
) -> int:
    """As in Griddly, every owned object offers its actions, and the cell's top object is tested."""
    cells, types = _component_lengths(program)
    row = _joint_row(program, joint, thing.owner, thing.x, thing.y)
    source = top_place(program, world, thing.x, thing.y).object
    anything = 0
    for choice in program.types[kind].choices:
        chosen, first = program.external_actions[choice], choice * program.action_ids
        some = 0
        for step in program.actions[chosen].inputs:
            valid = int(is_valid(program, world, source, chosen, step))
            row[first + step.id] |= valid
            own[cells + types + step.id] |= valid
            some |= valid
        row[first] |= some
        own[cells + choice] |= some
        anything |= some
    return anything


@inline
def _mark_cell(program: Program, world: World, player: int, x: int, y: int, own: Span[int]) -> None:
    own[len(own) - program.action_ids] = 1
    if program.avatar_type == NONE:
        own[x] = own[program.grid_width + y] = 1
        row = world.mask_rows[world.mask_row_count]
        row.player, row.x, row.y = player, x, y
        world.mask_row_count += 1


@inline
def _ones(row: Span[int]) -> int:
    count = 0
    for value in row:
        count += value
    return count


@kernel
def sample_action(
    program: Program, world: World, joint: Span[int], player: int, parts: Span[int]
) -> None:
    """Draw uniformly from the player's joint mask."""
    world.samples += 1
    row = _joint_row(program, joint, player, 0, 0)
    if program.avatar_type != NONE:
        skip = side_draw(world, SAMPLE_STREAM, world.samples, _ones(row))
    else:
        rows, total = part_of(world.mask_rows, 0, world.mask_row_count), 0
        for one in rows:
            total += _ones(_row_at(program, joint, one)) if one.player == player else 0
        skip = side_draw(world, SAMPLE_STREAM, world.samples, total)
        for one in rows:
            if one.player == player:
                row = _row_at(program, joint, one)
                parts[0], parts[1] = one.x, one.y
                if skip < _ones(row):
                    break
                skip -= _ones(row)
    index = 0
    for value in row:
        skip -= value
        index += int(skip >= 0)
    if len(program.external_actions) > 1:
        parts[len(parts) - 2] = index // program.action_ids
    parts[len(parts) - 1] = index % program.action_ids
