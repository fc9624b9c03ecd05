"""One order a step, with frame skip: the tasks of the masking and action guidance papers."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from gridarena._base.errors import flag, whole_number
from gridarena._core.batch import Array
from gym_microrts._sim.batch import MicroRTSBatch
from gym_microrts._sim.options import REWARD_PARTS, checked_reward_weight
from gym_microrts._tasks.batch import Task
from gym_microrts._tasks.settings import games_for, with_defaults
from gym_microrts.actions import ATTACK, ATTACK_OFFSET, GRID, KIND, WAIT

_OWN, _ENEMY, _EMPTY, _PILE, _BASE, _WAITING = 11, 12, 13, 14, 15, 21
_MOBILE = slice(17, 21)
_NO_UNIT, _NOT_OWN, _BUSY = 1, 2, 3


class OneUnit(Task):
    reward_parts = (*REWARD_PARTS, "approach", "invalid")
    defaults: ClassVar[dict[str, Any]] = {
        "map": "basesWorkers10x10",
        "opponent": "passiveAI",
        "seat": 0,
        "max_steps": 200,
        "frame_skip": 9,
        "until_mined": False,
        "reward_weight": (10, 1, 1, 0.2, 1, 4, 0, 0),
    }

    def __init__(self, num_envs: object, threads: object, given: Mapping[str, Any]) -> None:
        values = with_defaults(given, self.defaults)
        self.until_mined = flag("until_mined", values.pop("until_mined"))
        self.reward_weight = checked_reward_weight(values.pop("reward_weight"), self.reward_parts)
        if values["max_steps"] is not None:
            ticks_per_step = 1 + whole_number("frame_skip", values["frame_skip"], 0)
            values["max_steps"] = ticks_per_step * whole_number("max_steps", values["max_steps"], 1)
        self.options = games_for(num_envs, threads, observation="planes27", **values)
        encoding = self.options.encoding
        self.components = {
            "cell": encoding.rows,
            **encoding.components,
            "attack target": encoding.rows,
        }
        del self.components["attack offset"]
        self._y, self._x = np.divmod(np.arange(encoding.rows), self.options.rules.width)

    def masks(self, games: MicroRTSBatch) -> Array:
        """As in the papers, only the unit and the target are masked."""
        planes = self._planes(games)
        unmasked = np.ones((len(planes), GRID.starts[ATTACK_OFFSET]), np.int8)
        idle_enemies = planes[:, :, _ENEMY] & planes[:, :, _WAITING]
        return np.concatenate([self.candidates(games), unmasked, idle_enemies], axis=1)

    def orders(self, games: MicroRTSBatch, actions: Array) -> tuple[Array, Array]:
        cells, targets = actions[:, 0], actions[:, -1]
        dx, dy = self._x[targets] - self._x[cells], self._y[targets] - self._y[cells]
        return cells, np.column_stack([actions[:, 1:-1], GRID.attack_offset(dx, dy)])

    def actions(self, games: MicroRTSBatch, cells: Array, orders: Array) -> Array:
        dx, dy = GRID.attack_step(orders[:, ATTACK_OFFSET])
        targets = cells + dy * self.options.rules.width + dx
        return np.column_stack([cells, orders[:, :-1], targets * (orders[:, KIND] == ATTACK)])

    def note(self, games: MicroRTSBatch, actions: Array) -> tuple[Array, Array]:
        chosen = np.arange(len(actions)), actions[:, 0]
        planes = self._planes(games)[chosen]
        busy = (self.candidates(games)[chosen] == 0) & (actions[:, 1] != WAIT)
        faults = [planes[:, _EMPTY] == 1, planes[:, _OWN] == 0, busy]
        return self._distance_to_enemy_base(games), np.select(faults, [_NO_UNIT, _NOT_OWN, _BUSY])

    def outcome(self, games: MicroRTSBatch, note: tuple[Array, Array]) -> dict[str, Array]:
        distance_before, invalid = note
        approach = np.nan_to_num(distance_before - self._distance_to_enemy_base(games))
        parts = games.infos["result"], games.infos["raw_rewards"][:, 1:], approach, invalid > 0
        outcome = {"raw_rewards": np.column_stack(parts).clip(-1, 1), "invalid_action": invalid}
        if self.until_mined:
            outcome["terminated"] = self._planes(games)[:, :, _PILE].max(axis=1) == 0
        return outcome

    def _planes(self, games: MicroRTSBatch) -> Array:
        return games.observations.reshape(games.num_slots, len(self._x), -1)

    def _distance_to_enemy_base(self, games: MicroRTSBatch) -> Array:
        """From the nearest own mobile unit; NaN if either is missing."""
        planes = self._planes(games)
        owned = planes[:, :, _OWN] | planes[:, :, _ENEMY]
        slots, cells = np.divmod(np.flatnonzero(owned.view(bool)), len(self._x))
        units = planes[slots, cells]
        mobile = units[:, _OWN] & units[:, _MOBILE].any(axis=1)
        bases = np.flatnonzero(units[:, _ENEMY] & units[:, _BASE])
        # Each base is paired with the units of its own slot, which are adjacent in these arrays.
        first, last = (np.searchsorted(slots, slots[bases], side) for side in ("left", "right"))
        base = np.repeat(bases, last - first)
        unit = np.arange(len(base)) + np.repeat(last - np.cumsum(last - first), last - first)
        dx, dy = (axis[cells[base]] - axis[cells[unit]] for axis in (self._x, self._y))
        least = np.full(len(planes), np.nan)
        np.fmin.at(least, slots[base], np.where(mobile[unit], np.hypot(dx, dy), np.nan))
        return least
