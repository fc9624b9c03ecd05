"""Fetches the memory of the next games while the present one is played.

A large batch does not fit in the nearer caches, and a step follows a chain of indices: from the
world's header to an avatar, and from there to its cell. Each link is fetched one game earlier.
The stages are spread over the step, since a processor drops fetches when many come at once.
"""

from griddly_lite._kernel.board import inside, top_place
from griddly_lite._kernel.codes import NONE, RANDOM_WORDS
from griddly_lite._kernel.jit import inline
from griddly_lite._kernel.memory import Span, prefetch
from griddly_lite._kernel.program import Program
from griddly_lite._kernel.random import TWIST_DISTANCE
from griddly_lite._kernel.world import Instance, Place, Ticket, World

_LINE = 16
"""Words in a cache line."""
_TICKETS_A_LINE, _PLACES_A_LINE = _LINE // Ticket.WORDS, _LINE // Place.WORDS
_MOST_LINES = 32


@inline
def fetch_header(program: Program, world: Span[int]) -> None:
    for word in range(0, min(program.hot_words, _MOST_LINES * _LINE), _LINE):
        prefetch(world, word)


@inline
def fetch_random(program: Program, world: World) -> None:
    if program.players > 1 or len(world.queue):
        for ahead in range(0, 3 * _LINE if len(world.queue) else _LINE, _LINE):
            prefetch(world.random, world.random_index + ahead)
            prefetch(world.random, (world.random_index + TWIST_DISTANCE) % RANDOM_WORDS + ahead)


@inline
def fetch_actors(program: Program, world: World, actions: Span[int]) -> None:
    """Once the header is there: the avatars, or the cells of the players' first actions."""
    length = len(actions) // program.players
    for player in range(program.players):
        if program.avatar_type != NONE:
            prefetch(world.objects, world.players[player + 1].avatar)
        elif length:
            cell = actions[player * length + 1] * world.width + actions[player * length]
            prefetch(world.places, cell * program.layers)
    if len(world.queue):
        tickets = min(world.queued + _TICKETS_A_LINE, _MOST_LINES * _TICKETS_A_LINE)
        for ticket in range(0, tickets, _TICKETS_A_LINE):
            prefetch(world.queue, ticket)


@inline
def fetch_surroundings(program: Program, world: World, actions: Span[int]) -> None:
    """Once the actors are there."""
    length, row = len(actions) // program.players, world.width * program.layers
    for player in range(program.players):
        if program.avatar_type != NONE and not _is_grid_fetched_whole(program, world):
            avatar = world.objects[world.players[player + 1].avatar]
            here = avatar.y * row + avatar.x * program.layers
            for dy in range(-2, 3):  # a move, and then the masks' look round
                prefetch(world.places, here + dy * row - program.layers)
                prefetch(world.places, here + dy * row + 2 * program.layers - 1)
        elif program.avatar_type == NONE and length:
            x, y = actions[player * length], actions[player * length + 1]
            if inside(world, x, y):
                prefetch(world.objects, top_place(program, world, x, y).object)
    if _is_grid_fetched_whole(program, world):
        for place in range(0, len(world.places), _PLACES_A_LINE):
            prefetch(world.places, place)
    if (
        program.observer.tracks
        and program.observer.detailed
        and world.used_objects <= 4 * _MOST_LINES
    ):
        for index in range(0, world.used_objects, 2):
            prefetch(world.objects, index)
            prefetch(world.variables, index * program.variables)
    if len(world.queue) and world.queued:
        for number in range(7):  # the top of the heap
            prefetch(world.entries, world.queue[min(number, world.queued - 1)].item)


@inline
def fetch_destination(program: Program, world: World, instance: Instance) -> None:
    source = world.objects[instance.source]
    cell = (source.y + instance.dy) * world.width + source.x + instance.dx
    prefetch(world.places, cell * program.layers)


@inline
def _is_grid_fetched_whole(program: Program, world: World) -> bool:
    """Where that takes hardly more fetches than the avatars' surroundings."""
    return len(world.places) <= 16 * _PLACES_A_LINE and program.avatar_type != NONE
