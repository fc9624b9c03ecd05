"""Grid games in replay files: the game's text, a state with its random stream, and the actions."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridarena._core.batch import AGENT, Journal
from gridarena._core.replay_file import digest
from griddly_lite._drawing.looks import portable_text
from griddly_lite._sim.options import Options

if TYPE_CHECKING:
    from griddly_lite._runtime.position import Position


class Source(Protocol):
    """What a journal reads of its batch."""

    options: Options

    @property
    def num_games(self) -> int: ...

    def state_of(self, game: int) -> NDArray[np.int32]: ...

    def position(self, game: int) -> "Position": ...


class GridJournal(Journal):
    engine = "grid"

    def __init__(self, batch: Source) -> None:
        self._batch = batch
        self._text = portable_text(batch.options.game)
        self._episodes: dict[int, tuple[list[int], list[list[int]]]] = {}

    def begin(self, game: int) -> None:
        self._episodes[game] = self._batch.state_of(game).tolist(), []

    def note_step(self, actions: ArrayLike) -> None:
        rows = np.reshape(actions, (self._batch.num_games, -1)).tolist()
        for game, (_, steps) in self._episodes.items():
            steps.append(rows[game])

    def end(self, game: int) -> None:
        del self._episodes[game]

    def read(self, game: int, callers: Sequence[str]) -> dict[str, Any]:
        options, (state, steps) = self._batch.options, self._episodes[game]
        return {
            "players": list(callers or [AGENT] * options.game.rules.players),
            "file": Path(options.game.file_name).name,
            "game": self._text,
            "max_level_size": list(options.size),
            "actions_per_step": options.actions_per_step,
            "max_steps": options.max_steps,
            "limits": options.limits,
            "state": state,
            "end": digest_of_game(self._batch, game),
            "orders": steps,
        }


def digest_of_game(batch: Source, game: int) -> str:
    """Without the count of sampled actions, which is no part of the game."""
    position = batch.position(game)
    return digest(replace(position, header=replace(position.header, samples=0)).encode())
