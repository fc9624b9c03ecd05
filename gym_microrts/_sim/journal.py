"""Notes a batch's games for replay files."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridarena._core.batch import Array, Journal
from gym_microrts._game.caption import Caption
from gym_microrts._game.position import Position
from gym_microrts._java.jvm import java_calls
from gym_microrts._sim.java_batch import JavaBatch
from gym_microrts._sim.options import Options, is_self
from gym_microrts._sim.replay_fields import KNOWN_LISTS, ORDER_NUMBERS, fields_of, read_start


class _Games(Protocol):
    """What a journal reads of its batch."""

    options: Options
    infos: dict[str, Array]

    @property
    def first_slots(self) -> NDArray[np.intp]: ...

    def _running_engine(self) -> JavaBatch: ...

    def setting(self, game: int, callers: Sequence[str] = ()) -> Caption: ...

    def position(self, game: int) -> Position: ...


class MicroRTSJournal(Journal):
    """The engine notes the orders as it issues them, whoever gave them."""

    engine = "microrts"

    def __init__(self, batch: _Games) -> None:
        self._batch = batch

    def begin(self, game: int) -> None:
        with java_calls:
            self._batch._running_engine().java.beginJournal(game)

    def note_step(self, actions: ArrayLike) -> None:
        pass

    def end(self, game: int) -> None:
        with java_calls:
            self._batch._running_engine().java.endJournal(game)

    def read(self, game: int, callers: Sequence[str]) -> dict[str, Any]:
        with java_calls:
            tape = np.asarray(self._batch._running_engine().java.readJournal(game)).tolist()
        setting = self._batch.setting(game, callers)
        start, at = read_start(tape, setting.table)
        known = []
        for _ in range(KNOWN_LISTS):
            known.append(tape[at + 1 : at + 1 + tape[at]])
            at += 1 + tape[at]
        orders: list[list[int]] = []
        dropped: list[list[int]] = []
        while at < len(tape):
            following = at + 2 + ORDER_NUMBERS * abs(tape[at + 1])
            (orders if tape[at + 1] > 0 else dropped).append([tape[at], *tape[at + 2 : following]])
            at = following
        return fields_of(setting, start, orders, self._batch.position(game)) | {
            "partial_obs": self._batch.options.rules.fog,
            "agents": self._agents(game),
            "dropped": dropped,
            "known": known if start["start"] and any(known) else None,
        }

    def _agents(self, game: int) -> list[int]:
        """The players whose orders came as actions, rather than from a bot."""
        batch = self._batch
        seat = int(batch.infos["seat"][batch.first_slots[game]])
        opponent = batch.options.opponents[game]
        has_slot = {
            seat: not batch.options.pilots,
            1 - seat: callable(opponent) or is_self(opponent),
        }
        return [player for player in (0, 1) if has_slot[player]]
