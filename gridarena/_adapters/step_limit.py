"""Gymnasium's `max_episode_steps`, which its `TimeLimit` wrapper gives to single environments."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridarena._base.errors import whole_number
from gridarena._core.batch import Batch
from gridarena._core.recorder import Recorder


class StepLimit:
    """Truncates episodes after a number of calls to `step`, whatever those are in game time."""

    def __init__(self, batch: Batch, driver: Batch | Recorder, steps: int) -> None:
        self._batch, self._driver = batch, driver
        self._limit = whole_number("max_episode_steps", steps, 1, 2**62)
        self._steps = np.zeros(batch.num_games, np.int64)

    @property
    def truncated(self) -> NDArray[np.bool_]:
        """By slot, whether by this limit or by the game's own."""
        return self._batch.truncated | (self._steps >= self._limit)[self._batch.game_of_slot]

    def restart(self, games: NDArray[np.bool_] | None) -> None:
        self._steps[... if games is None else games] = 0

    def step(self, actions: ArrayLike) -> None:
        ended = (self._batch.terminated | self._batch.truncated)[self._batch.first_slots]
        # The batch does not know that these have ended, so it steps them and they are then reset.
        cut_off = (self._steps >= self._limit) & ~ended
        self._driver.step(actions)
        if cut_off.any():
            self._driver.reset(cut_off)
        self._steps += 1
        self._steps[ended | cut_off] = 0
        if isinstance(self._driver, Recorder):
            self._driver.end(self._steps >= self._limit)
