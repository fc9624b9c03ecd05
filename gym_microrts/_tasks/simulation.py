"""Unit action simulation, from the Gym-µRTS paper. The engine plays its trial ticks."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from gridarena._base.errors import InputError, one_of, whole_number
from gridarena._core.batch import Array
from gym_microrts._game.rules import MAX_TICKS, ORIGINAL_LIMIT
from gym_microrts._sim.batch import MicroRTSBatch
from gym_microrts._sim.option_table import defaults_of
from gym_microrts._sim.options import REWARD_PARTS
from gym_microrts._tasks.batch import Task
from gym_microrts._tasks.settings import games_for, with_defaults


class UnitActionSimulation(Task):
    reward_parts = REWARD_PARTS
    ignores_illegal_orders = False
    defaults: ClassVar[dict[str, Any]] = {
        **defaults_of("map", "opponent", "seat", "observation", "reward_weight", "material_weight"),
        **defaults_of("skip_ticks", "wait_ticks", "strict_masks"),
        "max_ticks": ORIGINAL_LIMIT,
        "max_steps": None,
    }

    def __init__(self, num_envs: object, threads: object, given: Mapping[str, Any]) -> None:
        values = with_defaults(given, self.defaults)
        in_steps, max_ticks = "max_steps" in given, values.pop("max_ticks")
        if in_steps and "max_ticks" in given:
            raise InputError("This task has one time limit. Give max_ticks or max_steps, not both.")
        if not in_steps:
            if max_ticks is not None:
                whole_number("max_ticks, unless it is None,", max_ticks, 1, MAX_TICKS)
            values["max_steps"] = max_ticks
        one_of("observation", values["observation"], ("planes", "planes27", "rich"))
        games = games_for(num_envs, threads, **values)
        self.options = replace(games, simulation=True, counts_trials=in_steps)
        self.components = {"cell": self.options.encoding.rows, **self.options.encoding.components}
        self.reward_weight = self.options.weights[:-1]

    def masks(self, games: MicroRTSBatch) -> Array:
        by_cell = games.infos["action_mask"]
        idle = self.candidates(games)
        slots, cells = idle.nonzero()
        firsts = np.flatnonzero(np.diff(slots, prepend=-1))
        for_any_unit = np.zeros_like(by_cell[:, 0])
        for_any_unit[slots[firsts]] = np.bitwise_or.reduceat(by_cell[slots, cells], firsts)
        return np.concatenate([idle, for_any_unit], axis=1)

    def shaping(self, games: MicroRTSBatch) -> Array | float:
        *of_parts, of_material = self.options.weights
        return games.rewards - games.infos["raw_rewards"] @ of_parts if of_material else 0.0

    def orders(self, games: MicroRTSBatch, actions: Array) -> tuple[Array, Array]:
        return actions[:, 0], actions[:, 1:]

    def actions(self, games: MicroRTSBatch, cells: Array, orders: Array) -> Array:
        return np.column_stack([cells, orders])
