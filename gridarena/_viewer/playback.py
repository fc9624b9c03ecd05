"""Playing a replay back, with keyframes for seeking."""

from abc import abstractmethod
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from gridarena._base.errors import InputError
from gridarena._core.registry import engine_named
from gridarena._core.replay_file import Fields, damaged, read_replay
from gridarena._viewer.watchable import Watchable

_MOST_KEYFRAMES, _LEAST_STRIDE = 200, 50


class Playback(Watchable):
    """A recorded game. It can go to any time from `start` to `stop`."""

    start: int
    stop: int

    @property
    def ended(self) -> bool:
        return self.time >= self.stop

    def step(self) -> None:
        self._advance(self.time + 1)

    def seek(self, time: int) -> None:
        time = min(max(time, self.start), self.stop)
        index = (time - self.start) // self._stride
        if not self.start + index * self._stride <= self.time <= time:
            self._load(self._keyframes[index])
        self._advance(time)

    def rehearse(self, end: str) -> None:
        """Plays it through, which checks it and makes seeking quick, and goes back to the start."""
        self._stride = max(_LEAST_STRIDE, (self.stop - self.start) // _MOST_KEYFRAMES)
        self._keyframes = []
        for time in range(self.start, self.stop + 1, self._stride):
            self._advance(time)
            self._keyframes.append(self._save())
        self._advance(self.stop)
        if self._digest() != end:
            raise InputError("its orders do not lead to the end that it recorded.")
        self.seek(self.start)

    @abstractmethod
    def _advance(self, time: int) -> None: ...

    @abstractmethod
    def _save(self) -> Any: ...

    @abstractmethod
    def _load(self, saved: Any) -> None: ...

    @abstractmethod
    def _digest(self) -> str: ...


def open_replay(path: Path) -> Playback:
    """A replay, or one of µRTS's own traces."""
    return play_back(*read_replay(path), path)


def check_replay(path: Path) -> str:
    with closing(open_replay(path)) as playback:
        return (
            f"replay of {playback.stop - playback.start} {playback.unit}s, which ends as recorded"
        )


def play_back(engine: str, values: Mapping[str, Any], path: Path) -> Playback:
    fields = Fields(values)
    try:
        playback = engine_named(engine).playback(fields, path)
        playback.rehearse(fields.get("end", str))
    except InputError as error:
        raise damaged(path, str(error)) from None
    return playback
