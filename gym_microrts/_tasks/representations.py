"""The global and the local representation of the mining task of Huang and Ontañón (2019)."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from gymnasium.spaces import Box

from gridarena._base.errors import InputError, whole_number
from gridarena._core.batch import Array
from gym_microrts._game.features import TABLE_GROUP
from gym_microrts._game.map import Map
from gym_microrts._sim.batch import MicroRTSBatch
from gym_microrts._sim.options import checked_reward_weight
from gym_microrts._tasks.batch import Task
from gym_microrts._tasks.settings import games_for, with_defaults
from gym_microrts.actions import DIRECTIONS, GRID, MOVE, PRODUCE

_COLUMN = {feature.name: index for index, feature in enumerate(TABLE_GROUP.features)}
_FEATURES, _CLASSES = 5, 7
_WORKER = 3
_KINDS = PRODUCE  # Those before it: wait, move, harvest, return.


class _Mining(Task):
    reward_parts = ("harvested", "delivered")
    defaults: ClassVar[dict[str, Any]] = {
        "map": "baseTwoWorkersMaxResources4x4",
        "opponent": "passiveAI",
        "max_steps": 2000,
        "reward_weight": (10, 10),
    }

    def __init__(self, num_envs: object, threads: object, values: dict[str, Any]) -> None:
        self.reward_weight = checked_reward_weight(values.pop("reward_weight"), self.reward_parts)
        self.options = games_for(num_envs, threads, observation="table", **values)
        layout, *others = self.options.rules.maps
        if others or not isinstance(layout, Map):
            raise InputError("This task is played on one fixed map. Give a single name or path.")
        self._map = self.only_map = layout
        self._max_units = self.options.rules.max_units

    def note(self, games: MicroRTSBatch, actions: Array) -> Array:
        return self._gathered(games)

    def outcome(self, games: MicroRTSBatch, note: Array) -> dict[str, Array]:
        return {"raw_rewards": self._gathered(games) - note}

    def _gathered(self, games: MicroRTSBatch) -> Array:
        """Resources taken from piles, and resources in stock."""
        units = self._units(games)
        stock = units["own_stock"][:, 0]
        return np.column_stack([stock + (units["load"] * (units["owner"] == 1)).sum(axis=1), stock])

    def _units(self, games: MicroRTSBatch) -> dict[str, Array]:
        table = games.observations[:, : self._max_units]
        return {name: table[:, :, column] for name, column in _COLUMN.items()}

    def _classes(self, games: MicroRTSBatch, margin: int = 0) -> Array:
        """[slots, features, x, y]: hit points, resources, owner, type and action; 0 if empty."""
        units = self._units(games)
        at = slots, _ = units["present"].nonzero()
        values = [units["hp"], units["load"], units["owner"], units["type"] + 1, units["action"]]
        size = self._map.width + 2 * margin, self._map.height + 2 * margin
        grid = np.zeros((games.num_slots, _FEATURES, *size), np.uint8)
        classes = np.column_stack([value[at] for value in values]).clip(0, _CLASSES - 1)
        grid[slots, :, units["x"][at] + margin, units["y"][at] + margin] = classes
        return grid

    def _order_masks(self, games: MicroRTSBatch) -> Array:
        """The kinds and the directions that are legal for any candidate. Waiting always is."""
        slots, cells = self.candidates(games).nonzero()
        first, end = GRID.starts[MOVE], GRID.starts[_KINDS]
        rows = np.zeros((games.num_slots, end), bool)
        unit, entry = games.infos["action_mask"][slots, cells, :end].nonzero()
        rows[slots[unit], entry] = True
        rows[:, 0] = True
        directions = rows[:, first:].reshape(len(rows), -1, len(DIRECTIONS)).any(axis=1)
        return np.column_stack([rows[:, :_KINDS], directions])

    def _grid_orders(self, actions: Array) -> Array:
        orders = np.zeros((len(actions), len(GRID.sizes)), np.int64)
        orders[:, 0], orders[:, 1:_KINDS] = actions[:, -2], actions[:, -1:]
        return orders

    def _kinds_and_directions(self, orders: Array) -> Array:
        kinds = orders[:, 0] * (orders[:, 0] < _KINDS)
        return np.column_stack([kinds, orders[np.arange(len(orders)), kinds] * (kinds > 0)])


class Global(_Mining):
    """The agent sees the whole map, and names the cell of the unit that it orders."""

    def __init__(self, num_envs: object, threads: object, given: Mapping[str, Any]) -> None:
        super().__init__(num_envs, threads, with_defaults(given, self.defaults))
        size = {"x": self._map.width, "y": self._map.height}
        self.components = {**size, "action type": _KINDS, "direction": len(DIRECTIONS)}

    def observation_space(self, games: MicroRTSBatch) -> Box:
        return Box(0, 1, (_FEATURES, self._map.width * self._map.height, _CLASSES), np.uint8)

    def observe(self, games: MicroRTSBatch) -> Array:
        classes = self._classes(games).reshape(games.num_slots, _FEATURES, -1)
        return np.eye(_CLASSES, dtype=np.uint8).take(classes, axis=0)

    def masks(self, games: MicroRTSBatch) -> Array:
        idle = self.candidates(games).reshape(-1, self._map.height, self._map.width)
        return np.column_stack([idle.any(axis=1), idle.any(axis=2), self._order_masks(games)])

    def orders(self, games: MicroRTSBatch, actions: Array) -> tuple[Array, Array]:
        cells = actions[:, 1] * self._map.width + actions[:, 0]
        return cells, self._grid_orders(actions)

    def actions(self, games: MicroRTSBatch, cells: Array, orders: Array) -> Array:
        y, x = np.divmod(cells, self._map.width)
        return np.column_stack([x, y, self._kinds_and_directions(orders)])


class Local(_Mining):
    """The workers take turns, a tick each, busy or not. The agent sees a window round that one."""

    defaults: ClassVar[dict[str, Any]] = {**_Mining.defaults, "window": 1}

    def __init__(self, num_envs: object, threads: object, given: Mapping[str, Any]) -> None:
        values = with_defaults(given, self.defaults)
        self._radius = whole_number("window", values.pop("window"), 1, 32)
        super().__init__(num_envs, threads, values)
        self.components = {"action type": _KINDS, "direction": len(DIRECTIONS)}
        floor = np.ones((self._map.width, self._map.height), np.uint8)
        for wall in self._map.walls:
            floor[wall] = 0
        self._floor = np.pad(floor, self._radius)

    def observation_space(self, games: MicroRTSBatch) -> Box:
        return Box(0, 1, (_FEATURES, (2 * self._radius + 1) ** 2, _CLASSES + 1), np.uint8)

    def observe(self, games: MicroRTSBatch) -> Array:
        # Class 0 is what lies outside the map, and walls.
        classes = self._classes(games, self._radius) + self._floor
        y, x = np.divmod(self._cell_in_turn(games), self._map.width)
        slots, window = np.arange(len(x))[:, None, None], np.arange(2 * self._radius + 1)
        seen = classes[slots, :, x[:, None, None] + window[:, None], y[:, None, None] + window]
        by_feature = seen.reshape(len(x), -1, _FEATURES).swapaxes(1, 2)
        return np.asarray(np.eye(_CLASSES + 1, dtype=np.uint8).take(by_feature, axis=0))

    def candidates(self, games: MicroRTSBatch) -> Array:
        idle = super().candidates(games)
        return np.asarray(idle & (np.arange(idle.shape[1]) == self._cell_in_turn(games)[:, None]))

    def masks(self, games: MicroRTSBatch) -> Array:
        return self._order_masks(games)

    def orders(self, games: MicroRTSBatch, actions: Array) -> tuple[Array, Array]:
        cells = self._cell_in_turn(games)
        return cells, self._grid_orders(actions)

    def actions(self, games: MicroRTSBatch, cells: Array, orders: Array) -> Array:
        return self._kinds_and_directions(orders)

    def _cell_in_turn(self, games: MicroRTSBatch) -> Array:
        """With no worker left, the cell of the oldest unit on the map."""
        units = self._units(games)
        workers = ((units["owner"] == 1) & (units["type"] == _WORKER)).cumsum(axis=1)
        turn = units["time"][:, :1] % workers[:, -1:].clip(min=1)
        at = np.arange(len(turn)), (workers > turn).argmax(axis=1)
        return np.asarray(units["y"][at] * self._map.width + units["x"][at])
