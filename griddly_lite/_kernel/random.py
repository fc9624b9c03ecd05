"""Random numbers. The rules draw exactly as Griddly does, from an MT19937."""

import numpy as np

from griddly_lite._kernel.codes import RANDOM_WORDS
from griddly_lite._kernel.jit import inline, kernel
from griddly_lite._kernel.memory import Span
from griddly_lite._kernel.world import World

_LOW = 0xFFFFFFFF
TWIST_DISTANCE = 397
LEVEL_STREAM, SAMPLE_STREAM = 0x1234567, 0x7654321


@kernel
def seed_world(world: World, seed: int) -> None:
    word = (seed ^ seed >> 32) & _LOW
    world.key = word
    world.episodes = world.samples = world.random_index = 0
    for index in range(RANDOM_WORDS):
        world.random[index] = word
        word = (1812433253 * (word ^ word >> 30) + index + 1) & _LOW


@inline
def reseed_world(world: World, seed: int) -> None:
    """Fresh streams for a fork. In `seed_world` each word waits for the last; here none does."""
    key, state = (seed ^ seed >> 32) & _LOW, world.random
    world.key = key
    world.episodes = world.samples = world.random_index = 0
    salt = _scramble(key)
    for index in range(RANDOM_WORDS):
        state[index] = _scramble(salt ^ index * 0x9E3779B1 & _LOW)


@inline
def _next_word(world: World) -> int:
    """Twists one word at a time, which gives the standard sequence without the periodic pause."""
    state, index = world.random, world.random_index
    following = index + 1 if index + 1 < RANDOM_WORDS else 0
    far = index + TWIST_DISTANCE
    far -= RANDOM_WORDS * int(far >= RANDOM_WORDS)
    joined = state[index] & 0x80000000 | state[following] & 0x7FFFFFFF
    word = state[far] & _LOW ^ joined >> 1 ^ (joined & 1) * 0x9908B0DF
    state[index] = word
    world.random_index = following
    word ^= word >> 11
    word ^= word << 7 & 0x9D2C5680
    word ^= word << 15 & 0xEFC60000
    return word ^ word >> 18


@inline
def draw_below(world: World, limit: int) -> int:
    while True:
        product = _next_word(world) * limit
        if product & _LOW >= limit or product & _LOW >= (1 << 32) % limit:
            return product >> 32


@kernel
def draw_chance(world: World, probability: float) -> bool:
    fraction = float(np.float32(_next_word(world))) / 2.0**32
    return min(fraction, 1 - 2.0**-24) < probability


@kernel
def draw_shuffle(world: World, swaps: Span[int], count: int) -> None:
    """Plan a shuffle: for each i from 1 in turn, item i is to be swapped with item `swaps[i]`."""
    index = 1
    if count % 2 == 0:
        swaps[1] = draw_below(world, 2)
        index = 2
    while index < count:
        both = draw_below(world, (index + 1) * (index + 2))
        swaps[index] = both // (index + 2)
        swaps[index + 1] = both - swaps[index] * (index + 2)
        index += 2


@inline
def _scramble(word: int) -> int:
    word = (word ^ word >> 16) * 0x21F0AAAD & _LOW
    word = (word ^ word >> 15) * 0x735A2D97 & _LOW
    return word ^ word >> 15


@inline
def side_draw(world: World, stream: int, number: int, limit: int) -> int:
    """The `number`th draw of a stream that leaves the rules' own untouched."""
    return (
        _scramble(_scramble(number + stream & _LOW) + _scramble(world.key & _LOW) & _LOW) * limit
        >> 32
    )
