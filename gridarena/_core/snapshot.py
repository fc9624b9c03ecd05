"""The envelope of a snapshot: it says what wrote the state, and shows any damage."""

import hashlib
import json
import struct
import zlib
from collections.abc import Mapping

from gridarena._base.errors import InputError, brief

_MAGIC = b"gridarena state\n"
_VERSION = 1
_HEAD = struct.Struct("<16sIII")  # magic, version, CRC-32 of the rest, length of the options


class Digest(str):
    """Stands for an option that is too long to store."""


def digest_of(value: object) -> Digest:
    return Digest(hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12])


def is_of_one_game(state: object) -> bool:
    """Rather than of a whole batch. Whichever reader gets a damaged state says what is wrong."""
    return has_option(state, "num_envs") is False


def has_option(state: object, name: str) -> bool | None:
    """None if it is no snapshot."""
    if not isinstance(state, bytes) or len(state) < _HEAD.size or not state.startswith(_MAGIC):
        return None
    return f'"{name}":'.encode() in state[_HEAD.size : _HEAD.size + _HEAD.unpack_from(state)[-1]]


class SnapshotFormat:
    """Packs the states of batches with certain options, and refuses those of other batches."""

    def __init__(self, options: Mapping[str, object]) -> None:
        """The option `format`, if there is one, is the version of the payload's layout."""
        self._options = json.dumps(options, sort_keys=True).encode()
        self._digested = {name for name, value in options.items() if isinstance(value, Digest)}

    def pack(self, payload: bytes) -> bytes:
        body = self._options + payload
        return _HEAD.pack(_MAGIC, _VERSION, zlib.crc32(body), len(self._options)) + body

    def unpack(self, state: object) -> bytes:
        if not isinstance(state, bytes) or len(state) < _HEAD.size or not state.startswith(_MAGIC):
            raise InputError(f"set_state needs the bytes from get_state, not {brief(state)}.")
        _, version, checksum, length = _HEAD.unpack_from(state)
        if version > _VERSION:
            raise InputError(f"This state has format version {version}. Upgrade gridarena.")
        body = state[_HEAD.size :]
        if zlib.crc32(body) != checksum:
            raise InputError("This state is damaged: its checksum does not match. Use another.")
        if body[:length] != self._options:
            raise InputError(self._describe_mismatch(body[:length]))
        return body[length:]

    def _describe_mismatch(self, written: bytes) -> str:
        try:
            theirs = dict(json.loads(written))
        except (TypeError, ValueError):
            return "This state is damaged: its options cannot be read. Use another."
        ours, version = json.loads(self._options), theirs.get("format")
        if type(version) is int and version > ours.get("format", 1):
            return f"This state has format version {version}. Upgrade gridarena."
        differences = [
            f"{name} differs"
            if name in self._digested
            else f"{name} was {brief(theirs.get(name))} and is {brief(value)}"
            for name, value in ours.items()
            if theirs.get(name) != value
        ]
        advice = "Make the environment with the same options."
        if theirs.get("num_envs") != ours.get("num_envs"):
            advice += " Or take one game, which fits a batch of any size: get_state(game=0)."
        return (
            f"This state is from an environment with other options: {'; '.join(differences)}. "
            + advice
        )
