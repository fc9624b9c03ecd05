"""How threads share out the games of one job, without locks or the GIL.

Each has a share, which it takes chunk by chunk, so its games stay in its own cache; then it takes
what is left of the others'. So the caller never waits for a helper to wake. Each row of `board`,
a cache line of its own, is one thread's.
"""

from typing import Any

from numpy.typing import NDArray

from griddly_lite._kernel.codes import NONE
from griddly_lite._kernel.jit import inline
from griddly_lite._kernel.memory import atomic_add, atomic_load, atomic_store, row_of

BOARD_WIDTH = 32
# In a thread's row. A helper is PRESENT from when it is sent for until it leaves the kernel, which
# it does once it has looked for a job PATIENCE times in vain.
NEXT, FIRST, END, CHUNK, PRESENT, PATIENCE = range(6)
# In the caller's row, a cache line further on.
JOB, GAMES_DONE = 16, 17


@inline
def open_job(board: NDArray[Any], job: int) -> None:
    row_of(board, 0)[JOB] = job
    atomic_store(row_of(board, 0), GAMES_DONE, 0)
    for thread in range(board.shape[0]):
        atomic_store(row_of(board, thread), NEXT, row_of(board, thread)[FIRST])


@inline
def claim_games(board: NDArray[Any], thread: int) -> tuple[int, int]:
    """The first and the end of a chunk that is now this thread's; NONE if none is left."""
    for turn in range(board.shape[0]):
        share = row_of(board, (thread + turn) % board.shape[0])
        if atomic_load(share, NEXT) < share[END]:
            first = atomic_add(share, NEXT, share[CHUNK])
            if first < share[END]:
                return first, min(first + share[CHUNK], share[END])
    return NONE, NONE


@inline
def is_patient(board: NDArray[Any], thread: int, looks: int) -> bool:
    return looks < atomic_load(row_of(board, thread), PATIENCE)


@inline
def report_done(board: NDArray[Any], games: int) -> None:
    atomic_add(row_of(board, 0), GAMES_DONE, games)


@inline
def is_all_done(board: NDArray[Any]) -> bool:
    return atomic_load(row_of(board, 0), GAMES_DONE) == row_of(board, board.shape[0] - 1)[END]
