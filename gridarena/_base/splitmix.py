"""SplitMix64 (Steele, Lea and Flood 2014) on arrays, so that each game has a stream of its own."""

import numpy as np
from numpy.typing import NDArray

GAMMA = np.uint64(0x9E3779B97F4A7C15)
"""What a stream's state grows by for each number."""


def mixed(states: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The random number of each state."""
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        states = (states ^ (states >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray(states ^ (states >> np.uint64(31)))
