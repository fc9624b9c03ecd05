"""Loading and copying games, for `set_state` and `copy_game` of every adapter."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridarena._base.errors import InputError, brief, whole_number
from gridarena._core.batch import Array, Batch
from gridarena._core.recorder import Recorder
from gridarena._core.snapshot import is_of_one_game

Games: TypeAlias = int | Sequence[int] | Array | None
"""The numbers of some games, or a flag for each game. None means all."""


def chosen_games(games: Games, count: int) -> NDArray[np.bool_]:
    if games is None:
        return np.ones(count, bool)
    try:
        given = np.atleast_1d(games)
    except (TypeError, ValueError, RuntimeError):
        given = np.array([None])
    if given.dtype == bool and given.shape == (count,):
        return given.copy()
    are_numbers = given.ndim == 1 and (given.dtype.kind in "iu" or not given.size)
    if not are_numbers or ((given < 0) | (given >= count)).any():
        raise InputError(
            f"games must be numbers from 0 to {count - 1}, or {count} flags; not {brief(games)}."
        )
    chosen = np.zeros(count, bool)
    chosen[given.astype(np.intp)] = True
    return chosen


def load(
    batch: Batch, driver: Batch | Recorder, state: bytes, games: NDArray[np.bool_], seed: int | None
) -> None:
    """From a snapshot of one game or of a whole batch."""
    seeds = _seeds(games, seed)
    with _replacing(driver, games):
        if is_of_one_game(state):
            _load_game(batch, state, games)
        elif games.all():
            batch.set_state(state)
        else:
            raise InputError(
                "With games, set_state needs the bytes from get_state(game=...), not those of a "
                f"whole batch or anything else: {brief(state)}."
            )
        if seeds:
            batch.reseed(np.flatnonzero(games), seeds)


def copy_game(
    batch: Batch, driver: Batch | Recorder, source: int, games: NDArray[np.bool_], seed: int | None
) -> NDArray[np.bool_]:
    """Returns which games changed. The source is among them only if it was reseeded."""
    source, seeds = whole_number("source", source, 0, batch.num_games - 1), _seeds(games, seed)
    others = games & (np.arange(batch.num_games) != source)
    changed = games if seeds else others
    with _replacing(driver, changed):
        batch.copy_game(source, np.flatnonzero(others))
        if seeds:
            batch.reseed(np.flatnonzero(games), seeds)
    return changed


def _load_game(batch: Batch, state: bytes, games: NDArray[np.bool_]) -> None:
    was_running = batch.running
    if not was_running:
        batch.reset()
    try:
        batch.load_game(state, np.flatnonzero(games))
    except InputError:
        if not was_running:
            batch.close()
        raise


def _seeds(games: NDArray[np.bool_], seed: int | None) -> list[int]:
    if seed is None:
        return []
    first = whole_number("seed", seed, 0)
    return [first + game for game in np.flatnonzero(games).tolist()]


def _replacing(driver: Batch | Recorder, games: NDArray[np.bool_]) -> AbstractContextManager[None]:
    return driver.replacing(games) if isinstance(driver, Recorder) else nullcontext()
