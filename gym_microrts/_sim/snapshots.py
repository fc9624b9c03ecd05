"""The bytes of µRTS's snapshots, of a whole batch and of one game. See docs/formats.md."""

import struct
from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from gridarena._base.errors import InputError
from gridarena._core.batch import Array
from gridarena._core.snapshot import SnapshotFormat, digest_of, has_option
from gym_microrts._game.catalogue import MapChoice
from gym_microrts._game.map import Map
from gym_microrts._play.jar_bot import Bot
from gym_microrts._sim.buffers import SlotGroup
from gym_microrts._sim.options import ENV_ID, Options

VERSION = 2
_GAME_VERSION = 1
UNLISTED = -1
"""The index of a map that is not in the batch's list."""
_CAPACITY = struct.Struct("<I")
_GAME_HEAD = struct.Struct("<Iiq")  # capacity, the map's index, its fingerprint
# Stored snapshots hold a digest of these, so the list must stay as it is.
_UNIT_TYPE_FIELDS = attrgetter(
    *("name", "cost", "hp", "min_damage", "max_damage", "attack_range", "produce_time"),
    *("move_time", "attack_time", "harvest_time", "harvest_amount", "sight_radius"),
    *("is_resource", "is_stockpile", "can_harvest", "can_move", "can_attack", "produces"),
)


class SavedBatch(NamedTuple):
    version: int
    capacity: int
    """The most units that its games can come to have."""
    rest: bytes
    """For `split_batch`."""


class SavedGame(NamedTuple):
    capacity: int
    map_index: int
    """In the list of the batch that reads it."""
    numbers: Array


class Snapshots:
    """Packs and unpacks the states of one batch."""

    def __init__(self, options: Options, against: Sequence[int], wait_ticks: list[int]) -> None:
        self._options, self._against, self._wait_ticks = options, against, wait_ticks

    def pack_batch(self, capacity: int, sides: Sequence[SlotGroup], numbers: Array) -> bytes:
        outcomes = [array for side in sides for array in side.outcome(VERSION)]
        arrays = b"".join(map(_little_endian, [*outcomes, numbers]))
        return self.whole[VERSION].pack(_CAPACITY.pack(capacity) + arrays)

    def unpack_batch(self, state: bytes) -> SavedBatch:
        if not has_option(state, "format"):
            return SavedBatch(1, 1, self.whole[1].unpack(state))
        (capacity,), rest = _split_head(self.whole[VERSION].unpack(state), _CAPACITY)
        return SavedBatch(VERSION, self._possible(capacity), rest)

    def pack_game(self, capacity: int, map_index: int, numbers: Array) -> bytes:
        fingerprint = 0 if map_index == UNLISTED else self._fingerprints[map_index]
        head = _GAME_HEAD.pack(capacity, map_index, fingerprint)
        return self.one_game.pack(head + _little_endian(numbers))

    def unpack_game(self, state: bytes) -> SavedGame:
        (capacity, index, fingerprint), rest = _split_head(self.one_game.unpack(state), _GAME_HEAD)
        same = [i for i, listed in enumerate(self._fingerprints) if listed == fingerprint]
        index = index if index in same else next(iter(same), UNLISTED)
        return SavedGame(self._possible(capacity), index, _numbers(rest))

    @cached_property
    def whole(self) -> dict[int, SnapshotFormat]:
        """By version. It fits any batch whose games go the same way, whatever it observes."""
        options = self._options
        opponents = [
            one if isinstance(one, str) else one.name if isinstance(one, Bot) else side
            for one, side in zip(options.opponents, self._against, strict=True)
        ]
        must_match = self._rules() | {
            "num_envs": len(self._against) + self._against.count(0),
            "map": digest_of(list(map(map_contents, options.rules.maps))),
            "opponent": digest_of(opponents),
            "max_steps": "competition" if options.rules.limits_by_size else options.rules.max_ticks,
            "seat": options.seat,
            "skip_ticks": options.skip_ticks,
            "frame_skip": options.frame_skip,
            "wait_ticks": self._wait_ticks,
        }
        return {
            1: SnapshotFormat(must_match),
            VERSION: SnapshotFormat(must_match | {"format": VERSION}),
        }

    @cached_property
    def one_game(self) -> SnapshotFormat:
        rules = self._options.rules
        size = f"{rules.width}x{rules.height}"
        return SnapshotFormat(
            self._rules() | {"scope": "game", "format": _GAME_VERSION, "board size": size}
        )

    def _rules(self) -> dict[str, object]:
        rules = self._options.rules
        return {
            "env": ENV_ID,
            "unit_types": digest_of(list(map(_UNIT_TYPE_FIELDS, rules.table.types))),
            "conflict_strategy": rules.table.conflict_strategy,
            "partial_obs": rules.fog,
        }

    @cached_property
    def _fingerprints(self) -> list[int]:
        return [int(digest_of(map_contents(one)), 16) for one in self._options.rules.maps]

    def _possible(self, capacity: int) -> int:
        if not 1 <= capacity <= self._options.rules.width * self._options.rules.height:
            raise impossible_state()
        return capacity


def split_batch(saved: SavedBatch, sides: Sequence[SlotGroup]) -> tuple[list[Array], Array]:
    """The values of the sides' outcomes, in their order, and the engine's numbers."""
    values, rest = [], memoryview(saved.rest)
    for array in (array for side in sides for array in side.outcome(saved.version)):
        if len(rest) < array.nbytes:
            raise _wrong_length()
        stored = np.frombuffer(rest, array.dtype.newbyteorder("<"), array.size)
        values.append(stored.reshape(array.shape))
        rest = rest[array.nbytes :]
    return values, _numbers(bytes(rest))


def map_contents(layout: MapChoice) -> object:
    if not isinstance(layout, Map):
        return layout.name
    units = [(u.id, u.type, u.owner, u.x, u.y, u.hp, u.load) for u in layout.units]
    return [layout.width, layout.height, layout.stock, sorted(layout.walls), units]


def impossible_state() -> InputError:
    return InputError("This state is damaged: it describes no possible game. Use another.")


def _wrong_length() -> InputError:
    return InputError("This state is damaged: it has the wrong length. Use another.")


def _split_head(payload: bytes, head: struct.Struct) -> tuple[tuple[int, ...], bytes]:
    if len(payload) < head.size:
        raise _wrong_length()
    return head.unpack_from(payload), payload[head.size :]


def _numbers(content: bytes) -> Array:
    if not content or len(content) % 4:
        raise _wrong_length()
    return np.frombuffer(content, "<i4")


def _little_endian(array: Array) -> bytes:
    return array.astype(array.dtype.newbyteorder("<")).tobytes()
