"""Replay files. docs/formats.md describes the format."""

import gzip
import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from gridarena._base.errors import Error, InputError, brief, whole_number
from gridarena._base.files import gunzip, parse_json, read_bytes
from gridarena._core.registry import ENGINE_NAMES, engines

SUFFIX = ".replay"
_FORMAT, _VERSION = "gridarena replay", 1
_MAX_BYTES = 256 << 20
_GZIP = b"\x1f\x8b"

Field = TypeVar("Field")


class Fields:
    """Those of a replay, checked as they are read."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self._values = values

    def get(self, name: str, kind: type[Field]) -> Field:
        value = self._values.get(name)
        if not isinstance(value, kind):
            raise InputError(f"{name} is {brief(value)}, which is not of the type {kind.__name__}.")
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


def pack_replay(engine: str, fields: Mapping[str, Any]) -> bytes:
    document = {"format": _FORMAT, "version": _VERSION, "engine": engine, **fields}
    return gzip.compress(json.dumps(document, separators=(",", ":")).encode(), 6, mtime=0)


def read_replay(path: Path) -> tuple[str, dict[str, Any]]:
    """The engine's name and the fields of a replay, or of one of µRTS's own traces."""
    content = read_bytes(path, _MAX_BYTES)
    for engine in [] if content.startswith(_GZIP) else engines():
        if (fields := engine.read_trace(path, content)) is not None:
            return engine.name, fields
    document = _unpack(content, path)
    return document["engine"], document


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
        raise damaged(path, "it has no version or no engine.")
    if version > _VERSION or engine not in ENGINE_NAMES:
        raise InputError(
            f"{path}: this replay, of format version {version} and engine {brief(engine)}, is from "
            "a newer release. Upgrade gridarena."
        )
    return document


def damaged(path: Path, cause: str) -> Error:
    return InputError(f"{path}: this replay is damaged: {cause} Use another copy, or record again.")
