"""The envelope of a snapshot: it says what wrote the state, and shows any damage."""

import json
import struct
import zlib
from collections.abc import Mapping

from gridarena._errors import InputError, brief

_MAGIC = b"gridarena state\n"
_VERSION = 1
_HEAD = struct.Struct("<16sIII")  # magic, version, CRC-32 of the rest, length of the options


class SnapshotFormat:
    """Packs the states of batches with certain options, and refuses those of other batches."""

    def __init__(self, options: Mapping[str, object]) -> None:
        self._options = json.dumps(options, sort_keys=True).encode()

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
        differences = [
            f"{name} was {brief(theirs.get(name))} and is {brief(value)}"
            for name, value in json.loads(self._options).items()
            if theirs.get(name) != value
        ]
        return (
            f"This state is from an environment with other options: {'; '.join(differences)}. "
            "Make the environment with the same options."
        )
