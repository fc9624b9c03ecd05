"""States that a search has found, for a trainer to start episodes from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Archive:
    """A tree of distinct states, in none of which the game has ended. State 0 is the start."""

    parents: NDArray[np.int64]
    """Of each state. A parent comes before its children, and that of state 0 is -1."""
    moves: NDArray[np.int64]
    """The actions that lead from its parent to each state, by state, player and part."""
    depths: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.parents)

    def line(self, state: int) -> NDArray[np.int64]:
        """The actions that reach a state after a reset with the search's seed."""
        path = [range(len(self))[state]]
        while path[-1]:
            path.append(int(self.parents[path[-1]]))
        return as_actions(self.moves[path[-2::-1]])


def as_actions(moves: NDArray[np.int64]) -> NDArray[np.int64]:
    """By step, as `step` takes them: with no axis for a single player, or for a single part."""
    return moves.reshape(len(moves), *(size for size in moves.shape[1:] if size > 1))
