"""A grid game replay, played back."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from gridarena._base.errors import InputError
from gridarena._core.replay_file import Fields, integers
from gridarena._viewer.playback import Playback
from griddly_lite._language.game import read_game
from griddly_lite._language.problems import GameRuleError
from griddly_lite._sim.batch import GridBatch
from griddly_lite._sim.journal import digest_of_game
from griddly_lite._sim.options import options_without_levels

if TYPE_CHECKING:
    from gridarena._viewer.scene import Scene

STEPS_A_SECOND = 8


class GridPlayback(Playback):
    unit, rate = "step", STEPS_A_SECOND

    def __init__(self, fields: Fields, path: Path) -> None:
        self.title = path.name
        game = read_game(fields.get("game", str), fields.get("file", str))
        self.names = fields.names("players", game.rules.players)
        given = ("max_level_size", "actions_per_step", "max_steps", "limits")
        options = options_without_levels(game, {name: fields.optional(name) for name in given})
        self.batch = GridBatch(options, 1, 1)
        self._load(integers("state", fields.get("state", list)))
        self._orders = [integers("a step", step) for step in fields.get("orders", list)]
        self.start = self.time
        self.stop = self.start + len(self._orders)

    @property
    def time(self) -> int:
        return self._time

    def make_scene(self) -> "Scene":
        from griddly_lite._viewing.scene import GridScene

        return GridScene(self.batch, self.names)

    def close(self) -> None:
        self.batch.close()

    def _advance(self, time: int) -> None:
        batch = self.batch
        for actions in self._orders[self._time - self.start : time - self.start]:
            # A step after the end would start a level, and this batch has none.
            if batch.terminated[0] or batch.truncated[0] or len(actions) % batch.num_slots:
                raise InputError(f"the orders of step {self._time} do not fit the game.")
            try:
                batch.step(actions.reshape(batch.num_slots, -1))
            except GameRuleError as error:
                raise InputError(str(error)) from None
            self._time += 1

    def _save(self) -> NDArray[np.int32]:
        return self.batch.state_of(0)

    def _load(self, saved: NDArray[np.int32]) -> None:
        self.batch.load(saved)
        self._time: int = self.batch.position(0).header.tick

    def _digest(self) -> str:
        return digest_of_game(self.batch, 0)
