"""The bytes of `get_state`, for a whole batch and for one game."""

import hashlib
import json
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarena._base.errors import InputError
from gridarena._core.snapshot import SnapshotFormat, digest_of, has_option
from griddly_lite._language.levels import Level
from griddly_lite._sim.options import ENV_ID, Options

Numbers = NDArray[np.int32]

_BATCH_FORMAT, _GAME_FORMAT = 2, 1
_KEY_BYTES = 8
_UNLISTED = -1

SEATING = np.dtype([("stream", "<u8"), ("seat", "<u4")])
"""Of a game with opponents: the stream for seats and random players, and the caller's seat."""


def with_seating(state: bytes, seating: NDArray[Any]) -> bytes:
    """A snapshot of a batch or of one game, inside one that adds the seating."""
    return _seating_format(state, len(seating)).pack(seating.tobytes() + state)


def split_seating(state: bytes, games: int, players: int) -> tuple[bytes, NDArray[Any]]:
    """Any environment takes a snapshot with a seating, and one without."""
    if not has_option(state, "seating"):
        return state, np.array([(game, 0) for game in range(games)], SEATING)
    payload, size = _seating_format(state, games).unpack(state), games * SEATING.itemsize
    if len(payload) > size:
        seating = np.frombuffer(payload, SEATING, games)
        if seating["seat"].max() >= players:
            raise InputError("This state is of a game with more players. Use another.")
        return payload[size:], seating
    raise InputError("This state is damaged: it has the wrong length. Use another.")


def _seating_format(state: bytes, games: int) -> SnapshotFormat:
    scope = {"num_envs": f"{games} games"} if has_option(state, "num_envs") else {}
    return SnapshotFormat({"env": ENV_ID, "format": 1, "seating": True, **scope})


class Snapshots:
    """Both kinds hold the games as the kernel's codec writes them, and say which level is played.

    A batch's starts with each game's index in the list of levels; format 1 did not. One game's
    starts with a hash of its level and the size of its batch's spaces, for use with other lists.
    """

    def __init__(self, options: Options, games: int) -> None:
        self._options, self._games = options, games

    def pack_batch(self, numbers: Numbers, levels: Numbers) -> bytes:
        return self._batch_format.pack(_as_bytes(levels) + _as_bytes(numbers))

    def unpack_batch(self, state: bytes) -> tuple[Numbers, Numbers]:
        """The numbers, and the index of each game's level."""
        listed = len(self._options.levels)
        state, _ = split_seating(state, self._games, self._options.game.rules.players)
        if isinstance(state, bytes) and b'"format": 1,' in state[:100]:
            levels = np.full(self._games, 0 if listed == 1 else _UNLISTED, np.int32)
            return _as_numbers(self._format_of_batches(1).unpack(state), 0), levels
        levels, numbers = np.split(
            _as_numbers(self._batch_format.unpack(state), self._games), [self._games]
        )
        if not ((levels >= _UNLISTED) & (levels < listed)).all():
            raise InputError("This state is damaged: it names a level that is not there.")
        return numbers, levels

    def pack_game(self, numbers: Numbers, level: int) -> bytes:
        key = bytes(_KEY_BYTES) if level == _UNLISTED else self._keys[level]
        return self._game_format.pack(key + _as_bytes(np.r_[self._options.size, numbers]))

    def unpack_game(self, state: bytes) -> tuple[Numbers, int]:
        state, _ = split_seating(state, 1, self._options.game.rules.players)
        payload = self._game_format.unpack(state)
        numbers = _as_numbers(payload[_KEY_BYTES:], 4)
        their_spaces, board = tuple(numbers[:2].tolist()), tuple(numbers[2:4].tolist())
        if their_spaces != self._options.size and board not in self._board_sizes:
            raise InputError(
                "This state is of a {}×{} board, and this environment is for {}×{}. ".format(
                    *board, *self._options.size
                )
                + f"Make it with the same levels, or with max_level_size={their_spaces}."
            )
        return numbers[2:], self._index_of_key.get(payload[:_KEY_BYTES], _UNLISTED)

    def index_of(self, level: Level) -> int | None:
        """Where a level with these contents first stands in the list."""
        return self._index_of_key.get(_key_of(level))

    @cached_property
    def _board_sizes(self) -> set[tuple[int, int]]:
        return {self._options.size, *((one.width, one.height) for one in self._options.levels)}

    @cached_property
    def _keys(self) -> list[bytes]:
        return [_key_of(level) for level in self._options.levels]

    @cached_property
    def _index_of_key(self) -> dict[bytes, int]:
        return {key: index for index, key in reversed(list(enumerate(self._keys)))}

    @cached_property
    def _rules(self) -> dict[str, object]:
        return {"env": ENV_ID, "game": digest_of(self._options.game.essence())}

    @cached_property
    def _game_format(self) -> SnapshotFormat:
        return SnapshotFormat({**self._rules, "format": _GAME_FORMAT, "scope": "game"})

    @cached_property
    def _batch_format(self) -> SnapshotFormat:
        return self._format_of_batches(_BATCH_FORMAT)

    def _format_of_batches(self, version: int) -> SnapshotFormat:
        """A state fits any batch whose games go the same way, whatever it observes."""
        options = self._options
        described = {
            **self._rules,
            "num_envs": self._games * options.game.rules.players,
            "level": digest_of([_contents(level) for level in options.levels]),
            "max_steps": options.max_steps,
        }
        return SnapshotFormat({**described, "format": version})


def _as_bytes(numbers: Numbers) -> bytes:
    return numbers.astype("<i4").tobytes()


def _as_numbers(payload: bytes, fewest: int) -> Numbers:
    if len(payload) % 4 or len(payload) < 4 * fewest:
        raise InputError("This state is damaged: it has the wrong length. Use another.")
    return np.frombuffer(payload, "<i4")


def _contents(level: Level) -> list[object]:
    pieces = [(one.type, one.owner, one.x, one.y, one.facing) for one in level.pieces]
    return [level.width, level.height, pieces]


def _key_of(level: Level) -> bytes:
    return hashlib.sha256(json.dumps(_contents(level)).encode()).digest()[:_KEY_BYTES]
