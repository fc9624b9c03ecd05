"""The actions of a batch, checked before any game changes."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridarena._base.errors import InputError
from gridarena._core.batch import read_only
from griddly_lite._compiler.plan import Plan
from griddly_lite._sim.options import ENV_ID

_ACTIONS_AT_ONCE = 128


class ActionBuffer:
    def __init__(
        self, plan: Plan, games: int, players: int, actions_per_step: int, label: str = ENV_ID
    ) -> None:
        """For so many `players` of each game. Errors begin with the `label`."""
        from griddly_lite._kernel.entry import copy_actions

        self._copy_actions, self._label = copy_actions, label
        rules, parts = plan.game.rules, plan.action_parts
        slots, length = games * players, len(parts) * actions_per_step
        self._shape = (slots,) if length == 1 else (slots, length)
        self._shapes = {self._shape, (slots, length), (slots, actions_per_step, len(parts))}
        if len(parts) == 1:
            self._shapes.add((slots, actions_per_step))
        cell, kind = (
            ([] if rules.avatar else ["x", "y"]),
            ["type"] * (len(rules.external_actions) > 1),
        )
        self._part_names = [*cell, *kind, "id"]
        self._length = length
        self._sizes = np.tile(np.array([parts], np.int64), _ACTIONS_AT_ONCE)
        self.rows = np.zeros((games, players * length), np.int64)
        self._flat = self.rows.reshape(1, -1)
        self.sampled_rows = np.zeros((games, players * length), np.int64)
        self.sampled = read_only(self.sampled_rows.reshape(self._shape))

    def checked(self, actions: ArrayLike) -> NDArray[np.int64]:
        """Returns `rows`, which has one for each game, and which the next call rewrites."""
        try:
            given = np.asarray(actions)
        except (TypeError, ValueError, RuntimeError) as error:
            raise InputError(f"{self._label}: the actions are not an array: {error}") from None
        if given.dtype.kind not in "iu":
            raise InputError(f"{self._label}: actions must be integers, not {given.dtype}.")
        if given.shape not in self._shapes:
            raise InputError(
                f"{self._label}: the actions have the shape {given.shape}, but {self._shape} is "
                f"needed: for each env, {', '.join(self._part_names)}."
            )
        row = np.ascontiguousarray(given, np.int64).reshape(1, -1)
        if not self._copy_actions(
            row if row.flags.aligned else row.copy(), self._flat, self._sizes
        ):
            index = int(np.argmax((row < 0) | (row >= np.resize(self._sizes, row.shape))))
            raise InputError(
                f"{self._label}: in the action of env {index // self._length}, "
                f"{self._part_names[index % len(self._part_names)]} is {given.flat[index]}, but "
                f"must be from 0 to {self._sizes[0, index % self._sizes.size] - 1}."
            )
        return self.rows
