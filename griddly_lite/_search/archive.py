"""States that a search has found, for a trainer to start episodes from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Archive:
    """A tree of the distinct states that a search reached, for a trainer to start episodes from.

    State 0 is the level's start. The game has not ended in any of them.
    """

    parents: NDArray[np.int64]
    """The parent of each state, which comes before it; −1 for state 0."""
    moves: NDArray[np.int64]
    """The actions that lead to each state from its parent: [states, players, action parts]."""
    depths: NDArray[np.int32]
    """The number of steps from the start to each state."""

    def __len__(self) -> int:
        return len(self.parents)

    def line(self, state: int) -> NDArray[np.int64]:
        """Return the actions that reach a state after a reset with the search's seed."""
        path = [range(len(self))[state]]
        while path[-1]:
            path.append(int(self.parents[path[-1]]))
        return as_actions(self.moves[path[-2::-1]])


def as_actions(moves: NDArray[np.int64]) -> NDArray[np.int64]:
    """By step, as `step` takes them: with no axis for a single player, or for a single part."""
    return moves.reshape(len(moves), *(size for size in moves.shape[1:] if size > 1))
