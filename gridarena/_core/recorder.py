"""The `record` option: a replay file for each episode."""

import itertools
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridarena._base.errors import Error, InputError, brief
from gridarena._base.files import user_path, write_atomically
from gridarena._core.batch import Batch
from gridarena._core.replay_file import SUFFIX, pack_replay

_ENDINGS = {1: "win", 0: "draw", -1: "loss"}


@dataclass(frozen=True)
class Recording:
    """What our own commands give as `record`, where users give only the folder."""

    folder: Path
    callers: Sequence[str] = ()
    """Names for whoever plays the slots of a game."""
    prefix: str = ""
    first_game: int = 0
    first_episodes_only: bool = False

    def make_folder(self) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except (OSError, ValueError) as error:
            raise InputError(
                f"record: {str(self.folder)!r} cannot be made a folder for replays: "
                f"{getattr(error, 'strerror', error)}. Choose another path."
            ) from None


class _Replay(NamedTuple):
    game: int
    episode: int
    ending: str
    content: bytes


Record: TypeAlias = str | os.PathLike[str] | Recording | None


def driver_of(batch: Batch, record: Record, callers: Sequence[str] = ()) -> "Batch | Recorder":
    """What to reset, step and close. With nothing to record, that is the batch itself."""
    if record is None:
        return batch
    if isinstance(record, Recording):
        return Recorder(batch, record)
    if not isinstance(record, str | os.PathLike):
        raise InputError(f"record must be the path of a folder for replays, not {brief(record)}.")
    return Recorder(batch, Recording(user_path(record), callers))


class Recorder:
    """Drives a batch, and writes each episode when it ends or is abandoned."""

    def __init__(self, batch: Batch, recording: Recording) -> None:
        recording.make_folder()
        self._batch, self._recording, self._journal = batch, recording, batch.journal()
        self._folder = recording.folder.resolve()
        self._episodes = np.zeros(batch.num_games, int)
        self._played = np.zeros(batch.num_games, bool)
        self._open = np.zeros(batch.num_games, bool)

    def reset(
        self,
        games: NDArray[np.bool_] | None = None,
        seeds: Sequence[int | None] | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        with self.replacing(np.ones_like(self._open) if games is None else games):
            self._batch.reset(games, seeds, options)

    def step(self, actions: ArrayLike) -> None:
        restarting = self._ended()
        self._batch.step(actions)
        self._journal.note_step(actions)
        self._played[:] = True
        self._begin(restarting)
        self.end(self._ended())

    @contextmanager
    def replacing(self, games: NDArray[np.bool_]) -> Iterator[None]:
        """For a block that resets, loads or reseeds the games. If it is refused, they go on."""
        replays, refused = self._read(games), False
        try:
            yield
        except InputError:
            refused = self._batch.running
            raise
        finally:
            if not refused:
                self._stop(games)
                if self._batch.running:
                    self._begin(games & ~self._ended())
                self._write(replays)

    def end(self, games: NDArray[np.bool_]) -> None:
        """Write what the games have played. Each is recorded again from its next episode."""
        replays = self._read(games)
        self._stop(games)
        self._write(replays)

    def close(self) -> None:
        try:
            self.end(self._open)
        finally:
            self._batch.close()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy records from its next episode, so that a search over copies writes nothing."""
        return Recorder, (self._batch, self._recording)

    def _ended(self) -> NDArray[np.bool_]:
        return (self._batch.terminated | self._batch.truncated)[self._batch.first_slots]

    def _begin(self, games: NDArray[np.bool_]) -> None:
        if self._recording.first_episodes_only:
            games = games & (self._episodes == 0)
        for game in np.flatnonzero(games).tolist():
            self._journal.begin(game)
            self._open[game], self._played[game] = True, False

    def _read(self, games: NDArray[np.bool_]) -> list[_Replay]:
        if not self._batch.running:  # It has failed, and its games are gone.
            self._open[:] = False
        replays = []
        for game in np.flatnonzero(games & self._open & self._played).tolist():
            result = int(self._batch.infos["result"][self._batch.first_slots[game]])
            ending = _ENDINGS[result] if self._ended()[game] else "unfinished"
            fields = self._journal.read(game, self._recording.callers)
            content = pack_replay(self._journal.engine, fields)
            replays.append(_Replay(game, int(self._episodes[game]), ending, content))
        return replays

    def _stop(self, games: NDArray[np.bool_]) -> None:
        for game in np.flatnonzero(games & self._open).tolist():
            self._open[game] = False
            self._episodes[game] += self._played[game]
            if self._batch.running:
                self._journal.end(game)

    def _write(self, replays: list[_Replay]) -> None:
        for game, episode, ending, content in replays:
            number = self._recording.first_game + game
            stem = f"{self._recording.prefix}game{number}-episode{episode}-{ending}"
            for copy in itertools.count(1):
                name = f"{stem}-{copy}" if copy > 1 else stem
                if _write_new(self._folder / (name + SUFFIX), content):
                    break


def _write_new(path: Path, content: bytes) -> bool:
    """Unless the name is taken. Earlier runs and other processes may write to the same folder."""
    claim = path.with_name(f".{path.stem}.claim")
    try:
        claim.touch(exist_ok=False)
    except FileExistsError:
        return False
    except OSError as error:
        raise Error(f"{path}: cannot be written: {error.strerror}.") from None
    try:
        if is_free := not os.path.lexists(path):
            write_atomically(path, content)
        return is_free
    finally:
        claim.unlink(missing_ok=True)
