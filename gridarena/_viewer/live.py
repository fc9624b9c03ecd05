"""What `gridarena play` asks of an engine."""

import secrets
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gridarena._core.batch import Batch
from gridarena._core.recorder import driver_of
from gridarena._viewer.watchable import Watchable

if TYPE_CHECKING:
    from gridarena._viewer.scene import Controls

HUMAN = "human"


@dataclass(frozen=True)
class Request:
    game: str | None
    """None for that of the first trained policy, or else the engine's usual one."""
    players: Sequence[Any]
    """Names and trained policies, for the first seats."""
    level: int | None = None
    seed: int | None = None
    max_steps: int | None = None
    fog: bool = False
    record: Path | None = None

    @property
    def policies(self) -> list[Any]:
        return [player for player in self.players if not isinstance(player, str)]


class LiveGame(Watchable):
    """One game of a batch, played by people, bots and policies."""

    level: int | None = None
    levels = 0
    """How many there are to choose from."""

    def __init__(self, batch: Batch, request: Request, callers: Sequence[str]) -> None:
        self._driver = driver_of(batch, request.record, callers)
        self._given_seed = request.seed

    def restart(self) -> None:
        given = self._given_seed
        self.seed = secrets.randbelow(1_000_000) if given is None else given
        self._driver.reset(seeds=[self.seed])

    @abstractmethod
    def make_controls(self, scene: Any) -> "Controls | None":
        """Over the scene from `make_scene`. None if no person plays."""

    def close(self) -> None:
        self._driver.close()


Opener = Callable[[int | None], LiveGame]
"""Reads a game's files afresh, and starts it on a level, or on the one that was asked for."""
