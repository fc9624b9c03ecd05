"""The arrays that one group of slots shares with the engine, and the way its actions get there."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gridarena._base.errors import InputError
from gridarena._base.machine import require_memory
from gridarena._core.batch import Array, read_only
from gridarena._spaces import integer_actions
from gym_microrts._java.jvm import engine_class, int_array, share
from gym_microrts._sim.encoding import Encoding
from gym_microrts._sim.options import REWARD_PARTS

_MAX_BUFFER_BYTES = 2**31 - 1
_FIRST_OUTCOME = ("rewards", "raw_rewards", "terminated", "truncated", "result", "elapsed_ticks")
# By the version of a snapshot.
_OUTCOMES = {1: _FIRST_OUTCOME, 2: (*_FIRST_OUTCOME, "rejected_orders", "episode_start")}


def check_size(encoding: Encoding, slots: int, capacity: int) -> None:
    """Java indexes a buffer with an int."""
    order_bytes = max(8, 4 * len(encoding.components)) * min(encoding.rows, capacity)
    largest = max(_observation_bytes(encoding), math.prod(encoding.mask_shape), order_bytes)
    if slots * largest > _MAX_BUFFER_BYTES:
        raise InputError(
            f"{slots} slots of this size need an array of {slots * largest / 2**30:.1f} GiB, and "
            f"the limit is 2 GiB. Use num_envs={_MAX_BUFFER_BYTES // largest} or fewer."
        )
    size = slots * (_observation_bytes(encoding) + math.prod(encoding.mask_shape))
    require_memory(size, f"{slots:,} slots", "Use fewer.")


def _observation_bytes(encoding: Encoding) -> int:
    return math.prod(encoding.observation_shape) * np.dtype(encoding.observation_dtype).itemsize


class SlotGroup:
    """The caller's slots, or those of one opponent policy. It must outlive the engine's batch."""

    def __init__(self, encoding: Encoding, slots: int, label: str, capacity: int) -> None:
        """`capacity` is the most units that a game can have."""
        self._encoding = encoding
        self._label = label
        components = len(encoding.components)
        self._flat_shape = (slots, encoding.rows * components)
        self._row_shape = (slots, encoding.rows, components)
        by_unit = encoding.actions == "units"
        # In the order of the engine's `Buffers`.
        self._arrays: dict[str, Array] = {
            "observations": np.zeros(
                (slots, *encoding.observation_shape), encoding.observation_dtype
            ),
            "action_mask": np.zeros((slots, *encoding.mask_shape), np.int8),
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
        most_actors = slots * min(encoding.rows, capacity)
        self._actors = np.zeros(1 + most_actors, np.int64)
        self._orders = np.zeros((most_actors, components), np.int32)
        self._submitted: Array = self._orders
        self._sampled: Array | None = None
        self._sampled_rows = self._actors[:0]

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
        shared = map(share, [*self._arrays.values(), self._actors, self._orders])
        return engine_class("env.SlotGroup")(java_encoding, engine_class("env.Buffers")(*shared))

    def submit(self, actions: ArrayLike) -> None:
        """Copy the actions of the units that can act to where the engine reads them."""
        array = integer_actions(actions, (self._flat_shape, self._row_shape), self._label)
        rows = self._acting_rows()
        by_row, orders = array.reshape(-1, self._row_shape[2]), self._orders[: len(rows)]
        if array.dtype == orders.dtype:
            self._submitted = by_row.take(rows, 0, orders, "clip")
            return
        self._submitted = by_row.take(rows, 0)
        orders[...] = self._submitted
        if array.itemsize > orders.itemsize and (orders != self._submitted).any():
            # A huge value could otherwise wrap round into the valid range.
            self.check_ranges()

    def choose_cells(self, cells: Array) -> None:
        self._arrays["unit_cells"][:, 0] = cells

    def add_rejected(self, counts: Array) -> None:
        self._arrays["rejected_orders"] += counts

    def wait_where_forbidden(self) -> None:
        """Turn the submitted actions that the mask forbids into waits. They must be in range."""
        rows = self._acting_rows()
        orders = self._orders[: len(rows)]
        masks = self._arrays["action_mask"].reshape(-1, self._encoding.mask_shape[1])[rows]
        orders[~self._encoding.allowed(orders, masks)] = 0

    def check_ranges(self) -> None:
        """Name the first submitted value that is out of range, if there is one."""
        rows, orders = self._acting_rows(), self._submitted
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

    def collect_sample(self, copy: bool) -> Array:
        """Spread what the engine has chosen over an action array that is zero elsewhere."""
        rows = self._acting_rows()
        components = self._row_shape[2]
        if copy:
            actions = np.zeros(self._flat_shape, np.int32)
        else:
            if self._sampled is None:
                self._sampled = np.zeros(self._flat_shape, np.int32)
            actions = self._sampled
            actions.reshape(-1, components)[self._sampled_rows] = 0
            self._sampled_rows = rows.copy()
        actions.reshape(-1, components)[rows] = self._orders[: len(rows)]
        return actions if copy else read_only(actions)

    def outcome(self, version: int) -> list[Array]:
        """The last step's rewards and flags, which a snapshot holds beside the engine's state."""
        return [self._arrays[name] for name in _OUTCOMES[version]]

    def _acting_rows(self) -> Array:
        return self._actors[1 : 1 + self._actors[0]]
