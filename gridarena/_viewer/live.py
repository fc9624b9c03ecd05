"""What `gridarena play` asks of an engine."""

import inspect
import secrets
import traceback
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gridarena._base.errors import Error
from gridarena._core.batch import Batch, name_of
from gridarena._core.recorder import driver_of
from gridarena._viewer.watchable import Watchable

if TYPE_CHECKING:
    from gridarena._viewer.scene import Controls

HUMAN = "human"


@dataclass(frozen=True)
class GameRequest:
    game: str | None
    """None for that of the first trained policy, or else the engine's usual one."""
    players: Sequence[Any]
    """For the first seats: names, bots from jars, policies, and classes of policies."""
    level: Any = None
    """Whatever the environment's option of that name takes."""
    seed: int | None = None
    max_steps: int | None = None
    fog: bool = False
    record: Path | None = None
    competition: bool = False
    """Under the rules of the µRTS competition."""

    @property
    def trained(self) -> list[Any]:
        """The policies that say which environment they were trained on."""
        return [player for player in self.players if hasattr(player, "env_id")]


class LiveGame(Watchable):
    """One game of a batch, played by people, bots and policies."""

    level: int | None = None
    levels = 0
    """How many there are to choose from."""
    can_be_solved = False

    def __init__(self, batch: Batch, request: GameRequest, callers: Sequence[str]) -> None:
        self._driven, self._driver = batch, driver_of(batch, request.record, callers)
        self._given_seed = request.seed
        self._has_failed = False

    @property
    def ended(self) -> bool:
        batch = self._driven
        stopped = self._has_failed or not batch.running
        return stopped or bool(batch.terminated[0] or batch.truncated[0])

    def restart(self) -> None:
        given = self._given_seed
        self.seed = secrets.randbelow(1_000_000) if given is None else given
        self._driver.reset(seeds=[self.seed])
        self._has_failed = False

    def step(self) -> None:
        """A step that fails ends the game, or its policies would be asked for it again."""
        self._has_failed = True
        self._step()
        self._has_failed = False

    def files(self) -> Sequence[Path]:
        """Those that the game's own file names, such as images, whether they exist or not."""
        return ()

    def find_win(self) -> Callable[[], "LiveGame"]:
        """Searches, on any thread. The result opens a game in which the winning line is played."""
        raise NotImplementedError

    @abstractmethod
    def make_controls(self, scene: Any) -> "Controls | None":
        """Over the scene from `make_scene`. None if no person plays."""

    def close(self) -> None:
        self._driver.close()

    @abstractmethod
    def _step(self) -> None: ...


Opener = Callable[[int | None], LiveGame]
"""Reads a game's files afresh, and starts it on a level, or on the one that was asked for."""


@contextmanager
def blaming(player: object) -> Iterator[None]:
    """Round a player's own code, whose exceptions stop the game and not the window."""
    try:
        yield
    except Error:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)[2:][-3:]
        lines = [*traceback.format_list(frames), *traceback.format_exception_only(error)]
        raise Error(f"The player {name_of(player)} failed:\n{''.join(lines).rstrip()}") from error


def instance_of(player: Any) -> Any:
    """A class stands for a new instance of it."""
    with blaming(player):
        return player() if inspect.isclass(player) else player
