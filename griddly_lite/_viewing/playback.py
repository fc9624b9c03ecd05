"""A grid game replay, played back."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from gridarena._base.errors import Error
from gridarena._core.replay_file import Fields, integers
from gridarena._viewer.playback import Playback
from griddly_lite._sim.batch import GridBatch
from griddly_lite._sim.journal import digest_of_game
from griddly_lite._sim.reenact import batch_at_start, play_recorded_step

if TYPE_CHECKING:
    from gridarena._viewer.scene import Scene

STEPS_A_SECOND = 8


class GridPlayback(Playback):
    unit, rate, has_trace = "step", STEPS_A_SECOND, True

    def __init__(self, fields: Fields, path: Path) -> None:
        self.title = path.name
        self.batch = batch_at_start(fields, {"trace": True})
        self.names = fields.names("players", self.batch.num_slots)
        self._time: int = self.batch.position(0).header.tick
        self._orders = [integers("a step", step) for step in fields.get("orders", list)]
        self._trace = self.time, ""
        self.start = self.time
        self.stop = self.start + len(self._orders)

    @property
    def time(self) -> int:
        return self._time

    def trace(self) -> str:
        time = self.time
        if time == self.start:
            return "The replay begins here."
        if self._trace[0] != time:
            # A seek may have loaded this position, and not stepped to it.
            self.seek(time - 1)
            self.step()
            self._trace = time, trace_text(self.batch)
        return self._trace[1]

    def make_scene(self) -> "Scene":
        from griddly_lite._viewing.scene import GridScene

        return GridScene(self.batch, self.names)

    def close(self) -> None:
        self.batch.close()

    def _advance(self, time: int) -> None:
        for actions in self._orders[self._time - self.start : time - self.start]:
            play_recorded_step(self.batch, actions, self._time)
            self._time += 1

    def _save(self) -> NDArray[np.int32]:
        return self.batch.state_of(0)

    def _load(self, saved: NDArray[np.int32]) -> None:
        self.batch.load(saved)
        self._time = self.batch.position(0).header.tick

    def _digest(self) -> str:
        return digest_of_game(self.batch, 0)


def trace_text(batch: GridBatch) -> str:
    try:
        text = str(batch.trace(0))
    except Error as error:
        return str(error)
    return "Here, as in the game's file, players count from 1.\n" * (batch.num_slots > 1) + text
