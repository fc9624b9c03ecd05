"""What the search sees of a state: its keys, its novelty, and how far it is from a win."""

import numpy as np

from griddly_lite._kernel.board import roster_of
from griddly_lite._kernel.codes import LARGEST, NONE, Source
from griddly_lite._kernel.delays import entry_metadata, has_lapsed
from griddly_lite._kernel.jit import inline, kernel
from griddly_lite._kernel.memory import Span, part_of
from griddly_lite._kernel.operands import compares, global_value
from griddly_lite._kernel.program import Operand, Program
from griddly_lite._kernel.world import Object, World
from griddly_lite._search.kernel.structs import WINDOW, Run

_BITS = (1 << 62) - 1  # so that two keys can be added
_LOW = 0xFFFFFFFF
_MOST_COMPARED = 48


@inline
def mix(key: int, value: int) -> int:
    key = _times(key ^ value, 0x1E3779B97F4A7C15)
    key = _times(key ^ key >> 31, 0x3F58476D1CE4E5B9)
    return key ^ key >> 29


@inline
def _times(value: int, factor: int) -> int:
    """Unsigned, because Numba takes signed products never to overflow."""
    product = np.multiply(np.uint64(value & _BITS), np.uint64(factor))
    return int(np.int64(product & np.uint64(_BITS)))


@inline
def _place_of(thing: Object) -> int:
    return thing.x & 0xFFFFF | (thing.y & 0xFFFFF) << 20 | thing.type << 40


@inline
def _note_atom(run: Run, atom: int) -> None:
    if run.atom_count < len(run.atoms):
        run.atoms[run.atom_count] = atom & LARGEST
        run.atom_count += 1


@kernel
def describe(program: Program, run: Run, world: World) -> tuple[int, int, int]:
    """Keys of the state, of all in it but the avatars and the time, and of its counts of objects.

    Objects of one type are interchangeable. Leaves the state's atoms in `run`: where each moving
    object is, and what value each variable of a player's has.
    """
    scenery = driven = counts = focus = run.atom_count = 0
    for kind in run.changing:
        for owned in range(2):
            index, rank = roster_of(world, kind, owned).first, 0
            while index:
                thing = world.objects[index]
                atom = mix(_place_of(thing), thing.facing << 56)
                key = mix(atom, thing.owner | thing.first_owner << 9 | (thing.tile & _LOW) << 18)
                key = mix(key, thing.dx & _LOW | (thing.dy & 0x3FFFFFFF) << 32)
                for name in range(program.variables):
                    value = world.variables[index * program.variables + name]
                    key = mix(key, value & _LOW)
                    if owned:
                        _note_atom(run, mix(kind << 16 | name, (value & _LOW) << 30))
                if run.exact and run.ordered[kind]:
                    key = mix(key, rank)
                if kind == program.avatar_type:
                    driven, focus = driven + key & _BITS, focus ^ atom
                else:
                    scenery = scenery + key & _BITS
                    if run.moves[kind]:
                        _note_atom(run, atom)
                index, rank = thing.next, rank + 1
            counts = mix(counts + 1, rank)
            run.effort += rank
    for slot in range(len(world.globals)):
        atom = mix(slot + 1, (world.globals[slot] & _LOW) << 30)
        _note_atom(run, atom)
        scenery = scenery + atom & _BITS
    run.focus = focus & LARGEST
    return mix(mix(scenery, 1), driven) ^ _hidden_key(program, run, world), scenery, counts


@inline
def _hidden_key(program: Program, run: Run, world: World) -> int:
    """Of what is not on the board. Ties among delayed actions run in the order of their heap."""
    key = mix(1, min(world.tick, run.horizon))
    if run.exact:
        key = mix(key, world.random_index | (world.random[0] & _LOW) << 10)
    for seat in part_of(world.players, 1, program.players):
        key = mix(key, (seat.score + seat.reward) * run.keeps_score & _LOW)
        if seat.newest_avatar:
            key = mix(key, _place_of(world.objects[seat.avatar]))
            key = mix(key, _place_of(world.objects[seat.newest_avatar]))
    for at in range(world.queued):
        ticket = world.queue[at]
        one, own = (
            world.entries[ticket.item],
            mix(at * run.exact + 1, ticket.key - world.tick << 24),
        )
        if not has_lapsed(world, one):
            own = mix(mix(own, _place_of(world.objects[one.source])), one.action)
            for value in (one.dx, one.dy, one.facing_x, one.facing_y, one.delay, one.originator):
                own = mix(own, value & _LOW)
            for value in entry_metadata(program, world, ticket.item):
                own = mix(own, value & _LOW)
        elif not run.exact:
            own = 0
        key = key + own & _BITS
    return key


@kernel
def is_new(keys: Span[int], key: int) -> bool:
    """Add a key to the table, which is never full."""
    at = _slot_of(keys, key)
    was_free = keys[at] == 0
    keys[at] = key + 1
    return was_free


@inline
def is_known(keys: Span[int], key: int) -> bool:
    return keys[_slot_of(keys, key)] != 0


@inline
def _slot_of(keys: Span[int], key: int) -> int:
    at = (key >> 31) * len(keys) >> 31
    while keys[at] and keys[at] != key + 1:
        at = at + 1 if at + 1 < len(keys) else 0
    return at


@kernel
def count_novelty(run: Run, counters: Span[int], partition: int) -> int:
    """Count the atoms of the state just described, alone and paired with the avatars' place.

    This is width-based novelty (Lipovetzky and Geffner), graded by counts once nothing is new.
    """
    if not _count_atoms(run, counters, mix(partition, 1), run.focus):
        _count_atoms(run, counters, mix(mix(partition, 2), run.focus), 0)
        return 0
    rarest, novelty = _count_atoms(run, counters, mix(mix(partition, 2), run.focus), 0), 1
    while rarest:
        rarest, novelty = rarest >> 2, novelty + 1
    return novelty


@kernel
def _count_atoms(run: Run, counters: Span[int], key: int, extra: int) -> int:
    """Returns how often the rarest had been seen."""
    window = part_of(counters, (key >> 31) * (len(counters) - WINDOW) >> 31, WINDOW)
    rarest = _count(window, extra)
    for atom in part_of(run.atoms, 0, run.atom_count):
        rarest = min(rarest, _count(window, atom))
    return rarest


@inline
def _count(window: Span[int], atom: int) -> int:
    seen = window[atom & WINDOW - 1]
    window[atom & WINDOW - 1] = min(seen + 1, 255)
    return seen


@kernel
def goal_gap(program: Program, world: World) -> int:
    """By how much the numbers in the nearest Win rule are off."""
    nearest, stack = LARGEST, program.verdicts
    for rule in program.end_rules:
        total = 0
        for player in range(1, program.players + 1):
            depth = gap = 0
            for term in rule.terms:
                if term.holds_if:
                    stack[depth], depth = gap, depth + 1
                    left = _end_value(program, world, term.left, player)
                    right = _end_value(program, world, term.right, player)
                    holds = compares(term.holds_if, left, right)
                    gap = 0 if holds else min(1 + abs(left - right), 1 << 20)
                else:
                    depth -= 1
                    gap = gap + stack[depth] if term.needs_both else min(gap, stack[depth])
            total += gap
        nearest = min(nearest, total) if rule.result == 1 else nearest
    return nearest


@kernel
def _end_value(program: Program, world: World, operand: Operand, player: int) -> int:
    if operand.source == Source.COUNT:
        first = operand.value * (program.players + 1)
        return world.counts[first] + world.counts[first + player]
    if operand.source == Source.SCORE:
        return world.players[player].score + world.players[player].reward
    return global_value(world, operand, player)


@kernel
def meeting_distance(run: Run, world: World) -> int:
    """The sum, over objects that can make progress, of the way to the nearest that they need."""
    total = first = 0
    while first < len(run.meetings):
        end = first
        while end < len(run.meetings) and run.meetings[end] == run.meetings[first]:
            end += 2
        for owned in range(2):
            index, left = roster_of(world, run.meetings[first], owned).first, _MOST_COMPARED
            while index and left:
                total += max(0, _nearest(run, world, index, first, end))
                index, left = world.objects[index].next, left - 1
        first = end
    return total


@inline
def _nearest(run: Run, world: World, seeker: int, first: int, end: int) -> int:
    nearest, thing = NONE, world.objects[seeker]
    for at in range(first + 1, end, 2):
        for owned in range(2):
            index, left = roster_of(world, run.meetings[at], owned).first, _MOST_COMPARED
            while index and left:
                other = world.objects[index]
                way = abs(other.x - thing.x) + abs(other.y - thing.y)
                if index != seeker and (nearest == NONE or way < nearest):
                    nearest = way
                index, left = other.next, left - 1
            run.effort += _MOST_COMPARED - left >> 2
    return nearest
