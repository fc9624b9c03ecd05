"""Replay files, and playing them back. docs/formats.md describes the format."""

import gzip
import hashlib
import importlib
import json
from abc import abstractmethod
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from gridarena._base.errors import Error, InputError, brief, whole_number
from gridarena._base.files import gunzip, parse_json, read_bytes
from gridarena._viewer.watchable import Watchable

SUFFIX = ".replay"
_FORMAT, _VERSION = "gridarena replay", 1
_ENGINES = {"microrts": "gym_microrts._sim.journal", "grid": "griddly_lite._sim.journal"}
_MAX_BYTES = 256 << 20
_GZIP, _ZIP = b"\x1f\x8b", b"PK"
_MOST_KEYFRAMES, _LEAST_STRIDE = 200, 50

Field = TypeVar("Field")


class Fields:
    """Those of a replay, checked as they are read."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self._values = values

    def get(self, name: str, kind: type[Field]) -> Field:
        value = self._values.get(name)
        if not isinstance(value, kind):
            raise InputError(f"{name} is {brief(value)}, which is no {kind.__name__}.")
        return value

    def optional(self, name: str) -> Any:
        return self._values.get(name)

    def number(self, name: str, least: int, most: int = 2**31 - 1) -> int:
        return whole_number(name, self._values.get(name), least, most)

    def names(self, name: str, count: int) -> list[str]:
        names = self.get(name, list)
        if len(names) != count or not all(isinstance(one, str) for one in names):
            raise InputError(f"{name} is {brief(names)}, and must be {count} names.")
        return names


def integers(what: str, values: object) -> NDArray[np.int32]:
    if not isinstance(values, list) or not all(
        type(value) is int and -(2**31) <= value < 2**31 for value in values
    ):
        raise InputError(f"{what} is {brief(values)}, and must be a list of 32-bit integers.")
    return np.array(values, np.int32)


def digest(state: object) -> str:
    """Of a last state, so that playing back can tell whether it got there."""
    return hashlib.sha256(json.dumps(state).encode()).hexdigest()[:16]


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


def pack_replay(engine: str, fields: Mapping[str, Any]) -> bytes:
    document = {"format": _FORMAT, "version": _VERSION, "engine": engine, **fields}
    return gzip.compress(json.dumps(document, separators=(",", ":")).encode(), 6, mtime=0)


def open_replay(path: Path) -> Playback:
    """A replay, or one of µRTS's own traces."""
    content = read_bytes(path, _MAX_BYTES)
    if content.startswith(_ZIP) or content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        traces = importlib.import_module(_ENGINES["microrts"])
        return play_back("microrts", traces.fields_of_trace(path, content.startswith(_ZIP)), path)
    document = _unpack(content, path)
    return play_back(document["engine"], document, path)


def check_replay(path: Path) -> str:
    with closing(open_replay(path)) as playback:
        return (
            f"replay of {playback.stop - playback.start} {playback.unit}s, which ends as recorded"
        )


def play_back(engine: str, values: Mapping[str, Any], path: Path) -> Playback:
    fields = Fields(values)
    try:
        playback: Playback = importlib.import_module(_ENGINES[engine]).playback_of(fields, path)
        playback.rehearse(fields.get("end", str))
    except InputError as error:
        raise _damaged(path, str(error)) from None
    return playback


def _unpack(content: bytes, path: Path) -> dict[str, Any]:
    not_ours = InputError(
        f"{path}: this is not a replay. Give a {SUFFIX} file, which the option record writes, "
        "or a trace of µRTS (.zip or .xml)."
    )
    if not content.startswith(_GZIP):
        raise not_ours
    text = gunzip(content, _MAX_BYTES, path)
    try:
        document = parse_json(text.decode(), path)
    except ValueError:
        raise not_ours from None
    if not isinstance(document, dict) or document.get("format") != _FORMAT:
        raise not_ours
    version, engine = document.get("version"), document.get("engine")
    if type(version) is not int or version < 1 or not isinstance(engine, str):
        raise _damaged(path, "it has no version or no engine.")
    if version > _VERSION or engine not in _ENGINES:
        raise InputError(
            f"{path}: this replay, of format version {version} and engine {brief(engine)}, is from "
            "a newer release. Upgrade gridarena."
        )
    return document


def _damaged(path: Path, cause: str) -> Error:
    return InputError(f"{path}: this replay is damaged: {cause} Use another copy, or record again.")
