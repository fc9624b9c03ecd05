"""The engine protocol: all that the shared package and its commands ask of an engine."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

if TYPE_CHECKING:
    from gridarena._base.releases import Release
    from gridarena._core.batch import Array, Batch
    from gridarena._core.replay_file import Fields
    from gridarena._viewer.live import GameRequest, LiveGame
    from gridarena._viewer.playback import Playback

Catalogue: TypeAlias = Callable[[], list[dict[str, object]]]


class Workload(NamedTuple):
    """An environment for `gridarena bench` to measure."""

    env_id: str
    options: dict[str, Any]
    slots_per_game: int


class Reenactment(NamedTuple):
    """A replay as an environment, from one player's side."""

    batch: "Batch"
    """One game, standing where the replay begins. The caller closes it."""
    slot: int
    """The player's."""
    actions: "Iterator[Array]"
    """Each `next` steps the batch once, and gives the action that the player took in that step.

    It raises an `InputError` if the orders do not fit, or do not lead to the recorded end.
    """


class Engine(Protocol):
    """Each engine has one, as `ENGINE` in its module `_engine`. Methods import what they need."""

    name: str
    """As replay files store it."""
    release: "Release"
    """The makers' own, for `gridarena install`."""
    catalogues: Mapping[str, Catalogue]
    """The tables of `gridarena list`, by kind."""
    suffixes: frozenset[str]
    """Of the files that `gridarena check` looks for in a folder."""
    starter_suffixes: tuple[str, ...]
    """Of the files that `gridarena new` writes."""

    def game_names(self) -> list[str]: ...

    def claims_game(self, name: str) -> bool:
        """For a path or a name that no engine lists. The first engine to claim it gets it."""

    def claims_file(self, path: Path) -> bool:
        """For `gridarena check`. The first engine to claim it gets it."""

    def check(
        self,
        name: str,
        *,
        levels: Sequence[str],
        steps: int,
        seconds: float,
        unit_types: int | Path,
    ) -> str:
        """Say what a file or a built-in game is, or raise an error for what is wrong with it."""

    def write_starter(self, path: Path, like: str | None) -> str:
        """Returns the commands to run next, one on each line."""

    def workload(self, game: str, *, opponent: str, observation: str, observer: str) -> Workload:
        """Each engine takes the options that it has."""

    def open_game(self, request: "GameRequest", level: int | None) -> "LiveGame": ...

    def read_trace(self, path: Path, content: bytes) -> dict[str, Any] | None:
        """The fields of a replay, if the file is a recording in the original's own format."""

    def playback(self, fields: "Fields", path: Path) -> "Playback": ...

    def reenact(self, fields: "Fields", player: int, options: dict[str, Any]) -> Reenactment:
        """`options` are the environment's. Those that the replay itself fixes are refused."""
