"""Unit action simulation, from the Gym-µRTS paper. The engine plays its trial ticks."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from gridarena._base.errors import one_of
from gridarena._core.batch import Array
from gym_microrts._sim.batch import MicroRTSBatch
from gym_microrts._sim.option_table import defaults_of
from gym_microrts._sim.options import REWARD_PARTS
from gym_microrts._tasks.batch import Task
from gym_microrts._tasks.settings import games_for, with_defaults

_DEFAULTS = defaults_of("map", "opponent", "seat", "max_steps", "observation", "reward_weight")


class UnitActionSimulation(Task):
    reward_parts = REWARD_PARTS
    ignores_illegal_orders = False

    def __init__(self, num_envs: object, threads: object, given: Mapping[str, Any]) -> None:
        values = with_defaults(given, _DEFAULTS)
        one_of("observation", values["observation"], ("planes", "planes27", "rich"))
        self.options = replace(games_for(num_envs, threads, **values), simulation=True)
        self.components = {"cell": self.options.encoding.rows, **self.options.encoding.components}
        self.reward_weight = self.options.weights[:-1]

    def masks(self, games: MicroRTSBatch) -> Array:
        by_cell = games.infos["action_mask"]
        slots, cells = by_cell[:, :, 0].nonzero()
        for_any_unit = np.zeros_like(by_cell[:, 0])
        np.maximum.at(for_any_unit, slots, by_cell[slots, cells])
        return np.concatenate([by_cell[:, :, 0], for_any_unit], axis=1)

    def orders(self, games: MicroRTSBatch, actions: Array) -> tuple[Array, Array]:
        return actions[:, 0], actions[:, 1:]

    def actions(self, games: MicroRTSBatch, cells: Array, orders: Array) -> Array:
        return np.column_stack([cells, orders])
