"""The arrays that one group of slots shares with the engine, and the way its actions get there."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from gridarena._base.errors import InputError
from gridarena._base.machine import require_memory
from gridarena._core.batch import Array, read_only
from gridarena._spaces import integer_actions
from gym_microrts._java.jvm import MAX_BUFFER_BYTES, engine_class, int_array, share
from gym_microrts._sim.encoding import Encoding
from gym_microrts._sim.options import REWARD_PARTS

_HUGE_PAGE = 2**21
_FIRST_OUTCOME = ("rewards", "raw_rewards", "terminated", "truncated", "result", "elapsed_ticks")
# By the version of a snapshot.
_OUTCOMES = {1: _FIRST_OUTCOME, 2: (*_FIRST_OUTCOME, "rejected_orders", "episode_start")}


def check_size(encoding: Encoding, slots: int) -> None:
    # Eight bytes for each value, and two so that they all lie in one window.
    action_bytes = 10 * len(encoding.components) * encoding.rows
    largest = max(_observation_bytes(encoding), math.prod(encoding.mask_shape), action_bytes)
    if slots * largest > MAX_BUFFER_BYTES:
        raise InputError(
            f"{slots} slots of this size need an array of {slots * largest / 2**30:.1f} GiB, and "
            f"the limit is 2 GiB. Use num_envs={MAX_BUFFER_BYTES // largest} or fewer."
        )
    size = slots * (_observation_bytes(encoding) + math.prod(encoding.mask_shape))
    require_memory(size, f"{slots:,} slots", "Use fewer.")


def _observation_bytes(encoding: Encoding) -> int:
    return math.prod(encoding.observation_shape) * np.dtype(encoding.observation_dtype).itemsize


def _lasting_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    """For an array that steps touch here and there, which is faster on huge pages.

    NumPy asks Linux for those from 4 MiB on, and gets them only for the aligned part of a block.
    """
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if size < _HUGE_PAGE // 2:
        return np.zeros(shape, dtype)
    block = np.zeros(size + 2 * _HUGE_PAGE, np.uint8)
    start = -block.ctypes.data % _HUGE_PAGE
    return block[start : start + size].view(dtype).reshape(shape)


class SlotGroup:
    """The caller's slots, or those of one opponent policy. It must outlive the engine's batch."""

    def __init__(self, encoding: Encoding, slots: int, label: str) -> None:
        self._encoding = encoding
        self._label = label
        components = len(encoding.components)
        self._shapes = (slots, encoding.rows * components), (slots, encoding.rows, components)
        by_unit = encoding.actions == "units"
        # In the order of the engine's `Buffers`.
        self._arrays: dict[str, Array] = {
            "observations": _lasting_zeros(
                (slots, *encoding.observation_shape), encoding.observation_dtype
            ),
            "action_mask": _lasting_zeros((slots, *encoding.mask_shape), np.int8),
            "rewards": np.zeros(slots),
            "raw_rewards": np.zeros((slots, len(REWARD_PARTS))),
            "terminated": np.zeros(slots, bool),
            "truncated": np.zeros(slots, bool),
            "result": np.zeros(slots, np.int8),
            "elapsed_ticks": np.zeros(slots, np.int32),
            "seat": np.zeros(slots, np.int8),
            "map": np.zeros(slots, np.int32),
            "episode_start": np.zeros(slots, bool),
            "rejected_orders": np.zeros(slots, np.int32),
            "unit_cells": np.full((slots, encoding.rows if by_unit else 1), -1, np.int32),
        }

        self.views = {name: read_only(array) for name, array in self._arrays.items()}
        keys = ["action_mask", "result", "raw_rewards", "elapsed_ticks", "seat"]
        keys += "map", "episode_start", "rejected_orders"
        self.infos = {key: self.views[key] for key in keys + ["unit_cells"] * by_unit}
        if encoding.observation == "table":
            # The table's shape does not tell it, and rows of the mask are y * width + x.
            self.infos["board_width"] = read_only(np.full(slots, encoding.rules.width, np.int32))

    def to_java(self) -> Any:
        encoding = self._encoding
        java_encoding = engine_class("env.Encoding")(
            encoding.observation,
            encoding.actions,
            encoding.strict_masks,
            encoding.wait_ticks,
            encoding.rows,
            int_array(list(encoding.components.values())),
            _observation_bytes(encoding),
        )
        shared = map(share, self._arrays.values())
        return engine_class("env.SlotGroup")(java_encoding, engine_class("env.Buffers")(*shared))

    def no_actions(self) -> Array:
        return np.zeros(self._shapes[0], np.int32)

    def readable(self, actions: ArrayLike) -> Array:
        """The actions as an array that the engine can read. Most are that already."""
        array = integer_actions(actions, self._shapes, self._label)
        if array.flags.c_contiguous and array.dtype.isnative:
            return array
        return np.ascontiguousarray(array, array.dtype.newbyteorder("="))

    def choose_cells(self, cells: Array) -> None:
        self._arrays["unit_cells"][:, 0] = cells

    def add_rejected(self, counts: Array) -> None:
        self._arrays["rejected_orders"] += counts

    def permitted(self, actions: ArrayLike) -> Array:
        """A copy in which all that the mask forbids, or does not ask for, is a wait."""
        self.check_ranges(actions)
        rows, orders = self._acting(actions)
        masks = self._arrays["action_mask"].reshape(-1, self._encoding.mask_shape[1])[rows]
        orders = orders.astype(np.int32)
        orders[~self._encoding.allowed(orders, masks)] = 0
        result = self.no_actions()
        result.reshape(-1, orders.shape[1])[rows] = orders
        return result

    def check_ranges(self, actions: ArrayLike) -> None:
        """Name the first value of an acting unit that is out of range, if there is one."""
        rows, orders = self._acting(actions)
        names, sizes = zip(*self._encoding.components.items(), strict=True)
        for actor, component in np.argwhere((orders < 0) | (orders >= np.array(sizes))):
            slot, row = divmod(int(rows[actor]), self._encoding.rows)
            y, x = divmod(row, self._encoding.rules.width)
            where = (
                f"cell {row} (x={x}, y={y})" if self._encoding.actions == "grid" else f"row {row}"
            )
            raise InputError(
                f"{self._label}: env {slot}, {where}: component {component} "
                f"({names[component]}) is {orders[actor, component]}. "
                f"It must be from 0 to {sizes[component] - 1}."
            )

    def outcome(self, version: int) -> list[Array]:
        """The last step's rewards and flags, which a snapshot holds beside the engine's state."""
        return [self._arrays[name] for name in _OUTCOMES[version]]

    def _acting(self, actions: ArrayLike) -> tuple[Array, Array]:
        """The numbers of the acting units' rows, and those rows. Each such unit may wait."""
        rows = np.flatnonzero(self._arrays["action_mask"][..., 0])
        return rows, self.readable(actions).reshape(-1, self._shapes[1][2])[rows]
