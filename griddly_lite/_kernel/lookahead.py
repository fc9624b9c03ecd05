"""Fetches the memory of the next games while the present one is played.

A large batch does not fit in the nearer caches, and a step follows a chain of indices: from the
world's header to an avatar, and from there to its cell. Each link is fetched one game earlier.
"""

from griddly_lite._kernel.codes import NONE, RANDOM_WORDS
from griddly_lite._kernel.jit import inline, kernel
from griddly_lite._kernel.memory import Span, part_of, prefetch
from griddly_lite._kernel.program import Program
from griddly_lite._kernel.random import TWIST_DISTANCE
from griddly_lite._kernel.world import World

_WORDS_PER_LINE = 16
_FIRST_LINES = 8


@kernel
def look_ahead(program: Program, first: World, second: World, third: Span[int]) -> None:
    for line in range(_FIRST_LINES):
        prefetch(third, line * _WORDS_PER_LINE)
    _fetch_avatars(program, second)
    if program.avatar_type != NONE:
        _fetch_surroundings(program, first)


@inline
def fetch_chosen_cells(program: Program, world: World, actions: Span[int]) -> None:
    """Those of the players' first actions, in a game of unit selection."""
    start, length = 0, len(actions) // program.players
    for _ in range(program.players if length else 0):
        cell = actions[start + 1] * world.width + actions[start]
        prefetch(world.places, cell * program.layers)
        start += length


@inline
def _fetch_avatars(program: Program, world: World) -> None:
    for seat in part_of(world.players, 1, program.players):
        prefetch(world.objects, seat.avatar)
        prefetch(world.objects, seat.avatar + 1)  # it may straddle two lines
    if len(world.queue) and world.queued:
        prefetch(world.queue, 0)
    if program.players > 1 or (len(world.queue) and world.queued):
        prefetch(world.random, world.random_index)
        prefetch(world.random, (world.random_index + TWIST_DISTANCE) % RANDOM_WORDS)


@inline
def _fetch_surroundings(program: Program, world: World) -> None:
    row = world.width * program.layers
    for seat in part_of(world.players, 1, program.players):
        avatar = world.objects[seat.avatar]
        here = avatar.y * row + avatar.x * program.layers
        for dy in range(-2, 3):  # a move, and then the masks' look round
            prefetch(world.places, here + dy * row + program.layers - 1)
        prefetch(world.places, here - program.layers)
        prefetch(world.places, here + 3 * program.layers - 1)
