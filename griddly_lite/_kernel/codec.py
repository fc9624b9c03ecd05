"""A world as a list of numbers that says nothing about its layout in memory.

`griddly_lite._runtime.position.Position` names the numbers, in their order.
"""

from griddly_lite._kernel.board import add_to_grid, clear_world, is_free, new_object
from griddly_lite._kernel.codes import FIRST_TYPE, LARGEST, LEFT, NOBODY, RANDOM_WORDS, Ending
from griddly_lite._kernel.delays import entry_metadata, has_lapsed
from griddly_lite._kernel.jit import inline, kernel
from griddly_lite._kernel.memory import Span, part_of
from griddly_lite._kernel.program import Program
from griddly_lite._kernel.world import World

# A tape's first word is the position of the next; 0 once reading has met something impossible.
_CURSOR = 0


@kernel
def _put(tape: Span[int], value: int) -> None:
    """Past the end of the tape, only the position advances."""
    if tape[_CURSOR] < len(tape):
        tape[tape[_CURSOR]] = value
    tape[_CURSOR] += 1


@kernel
def _put_all(tape: Span[int], values: Span[int]) -> None:
    for value in values:
        _put(tape, value)


@kernel
def _take(tape: Span[int], least: int, most: int) -> int:
    at = tape[_CURSOR]
    if 0 < at < len(tape) and least <= tape[at] <= most:
        tape[_CURSOR] = at + 1
        return tape[at]
    tape[_CURSOR] = 0
    return least


@kernel
def _take_any(tape: Span[int]) -> int:
    return _take(tape, -LARGEST - 1, LARGEST)


@kernel
def _take_all(tape: Span[int], values: Span[int]) -> None:
    for index in range(len(values)):
        values[index] = _take_any(tape)


@inline
def _variables_of(program: Program, world: World, index: int) -> Span[int]:
    return part_of(world.variables, index * program.variables, program.variables)


@kernel
def save_world(program: Program, world: World, tape: Span[int], numbers: Span[int]) -> None:
    """`numbers` is working memory, by object."""
    for value in (world.width, world.height, world.ending, world.tick, world.serial):
        _put(tape, value)
    for value in (world.key, world.episodes, world.samples, world.random_index):
        _put(tape, value)
    _put_all(tape, world.random)
    _put_all(tape, world.globals)
    _put_all(tape, world.contenders)
    count = _save_objects(program, world, tape, numbers, False)
    for seat in part_of(world.players, 1, program.players):
        avatar, newest = numbers[seat.avatar], numbers[seat.newest_avatar]
        for value in (avatar, newest, seat.reward, seat.score, seat.result):
            _put(tape, value)
    _put(tape, count)
    _save_objects(program, world, tape, numbers, True)
    _put(tape, world.queued)
    for ticket in part_of(world.queue, 0, world.queued):
        one = world.entries[ticket.item]
        source = NOBODY if has_lapsed(world, one) else numbers[one.source]
        for value in (ticket.key, one.action, source, one.dx, one.dy):
            _put(tape, value)
        for value in (one.facing_x, one.facing_y, one.delay, one.originator):
            _put(tape, value)
        _put_all(tape, entry_metadata(program, world, ticket.item))


@kernel
def _save_objects(
    program: Program, world: World, tape: Span[int], numbers: Span[int], writes: bool
) -> int:
    """Number those on the grid in roster order, then the removed avatars, and count them."""
    count = numbers[NOBODY] = 0
    for chain in range(len(world.rosters) + len(world.players)):
        on_grid = chain < len(world.rosters)
        if on_grid:
            index = world.rosters[chain].first
        else:
            index = world.players[chain - len(world.rosters)].avatar
        while index and (on_grid or not world.objects[index].serial):
            one = world.objects[index]
            count += 1
            numbers[index] = count
            if writes:
                for value in (one.type - FIRST_TYPE, one.owner, one.x, one.y, one.facing):
                    _put(tape, value)
                for value in (one.dx, one.dy, one.tile, one.first_owner, one.serial):
                    _put(tape, value)
                _put_all(tape, _variables_of(program, world, index))
            index = one.next if on_grid else NOBODY
    return count


@kernel
def load_world(program: Program, world: World, tape: Span[int]) -> None:
    """Checks everything that is ever used as an index. On failure the world must not be played."""
    width = _take(tape, 1, program.grid_width)
    clear_world(program, world, width, _take(tape, 1, program.grid_height))
    world.ending = _take(tape, 0, Ending.TRUNCATED.value)
    world.tick, world.serial = _take(tape, 0, LARGEST), _take(tape, 0, LARGEST)
    world.key, world.episodes, world.samples = _take_any(tape), _take_any(tape), _take_any(tape)
    world.random_index = _take(tape, 0, RANDOM_WORDS - 1)
    _take_all(tape, world.random)
    _take_all(tape, world.globals)
    _take_all(tape, world.contenders)
    before = world.used_objects - 1
    for seat in part_of(world.players, 1, program.players):
        seat.avatar = _take_object(tape, before, LARGEST - before)
        seat.newest_avatar = _take_object(tape, before, LARGEST - before)
        seat.reward, seat.score, seat.result = _take_any(tape), _take_any(tape), _take(tape, -1, 1)
    count = _take(tape, 0, len(world.objects) - world.used_objects)
    for _ in range(count):
        _load_object(program, world, tape)
    world.queued = world.used_entries = _take(tape, 0, len(world.entries))
    for entry in range(world.queued):
        one = world.entries[entry]
        world.queue[entry].item, world.queue[entry].key = entry, _take_any(tape)
        one.action = _take(tape, 0, len(program.actions) - 1)
        one.source = _take_object(tape, before, count)
        one.dx, one.dy = _take_any(tape), _take_any(tape)
        one.facing_x, one.facing_y = _take_any(tape), _take_any(tape)
        one.delay, one.originator = _take_any(tape), _take(tape, 0, program.players)
        one.serial, one.authority = world.objects[one.source].serial, 0
        one.site = program.actions[one.action].site
        _take_all(tape, entry_metadata(program, world, entry))
    if not _is_sound(program, world):
        tape[_CURSOR] = 0


@inline
def _take_object(tape: Span[int], before: int, count: int) -> int:
    number = _take(tape, 0, count)
    return before + number if number else NOBODY


@kernel
def _load_object(program: Program, world: World, tape: Span[int]) -> None:
    kind = FIRST_TYPE + _take(tape, 0, len(program.types) - FIRST_TYPE - 1)
    owner = _take(tape, 0, program.players)
    x, y = _take(tape, 0, world.width - 1), _take(tape, 0, world.height - 1)
    index = new_object(program, world, kind, owner, x, y, _take(tape, 0, LEFT))
    one = world.objects[index]
    one.dx, one.dy, one.tile = _take_any(tape), _take_any(tape), _take_any(tape)
    one.first_owner, serial = _take(tape, 0, program.players), _take(tape, 0, LARGEST)
    _take_all(tape, _variables_of(program, world, index))
    if serial and is_free(program, world, x, y, kind):
        add_to_grid(program, world, index, serial)
    elif serial:
        tape[_CURSOR] = 0


@inline
def _is_sound(program: Program, world: World) -> bool:
    """Avatars are their players' own, and the generator is not stuck at zero."""
    for player in range(1, program.players + 1):
        seat = world.players[player]
        for index in (seat.avatar, seat.newest_avatar):
            if index >= world.used_objects or (
                index and world.objects[index].first_owner != player
            ):
                return False
        if seat.newest_avatar and not world.objects[seat.newest_avatar].serial:
            return False
    zeros = 0
    for word in world.random:
        zeros += int(word == 0)
    return zeros < RANDOM_WORDS - 1
