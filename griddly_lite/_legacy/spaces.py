"""The spaces of the old API, and its many forms of an action."""

from typing import Any

import numpy as np
from gymnasium import Space
from gymnasium.spaces import Discrete, MultiDiscrete
from numpy.typing import NDArray

from gridarena._errors import InputError, brief
from griddly_lite._compiler.plan import MAX_ACTIONS_PER_STEP
from griddly_lite._language.rules import Rules

# The columns of [x, y, type, id] that a row of each length gives.
_COLUMNS = {1: [3], 2: [2, 3], 3: [0, 1, 3], 4: [0, 1, 2, 3]}


class ActionTypeError(InputError, IndexError):
    """Griddly raises an `IndexError` for an action type that does not exist."""


class SpaceList(list[Any]):
    """One space for each player."""

    def sample(self) -> list[Any]:
        return [space.sample() for space in self]

    def seed(self, seed: int | None = None) -> None:
        for space in self:
            space.seed(seed)

    def contains(self, values: Any) -> bool:
        return len(values) == len(self) and all(
            one in space for space, one in zip(self, values, strict=True)
        )


class EntitySpace(Space[Any]):
    def __init__(self, features: dict[str, list[str]]) -> None:
        super().__init__()
        self.features = features

    def contains(self, x: Any) -> bool:
        return isinstance(x, dict) and set(x.get("Entities", [None])) <= set(self.features)


def for_players(spaces: list[Any]) -> Any:
    return spaces[0] if len(spaces) == 1 else SpaceList(spaces)


def action_space(parts: list[int]) -> Space[Any]:
    return Discrete(parts[0]) if len(parts) == 1 else MultiDiscrete(parts)


def action_row(action: Any, rules: Rules) -> NDArray[np.int64]:
    """Everybody's actions as the engine takes them. Shorter lists are padded with dropped ids."""
    if rules.players == 1:
        lists = [_rows(action)]
    elif np.iterable(action) and len(action := list(action)) == rules.players:
        lists = [_rows(one) for one in action]
    else:
        raise InputError(
            f"Give an action for each of {rules.players} players, not {brief(action)}."
        )
    full = np.zeros((rules.players, max(1, *map(len, lists)), 4), np.int64)
    full[:, :, 3] = -1
    for player, rows in enumerate(lists):
        full[player][: len(rows), _COLUMNS[rows.shape[1]]] = rows
    types = len(rules.external_actions)
    if not all(0 <= kind < types for kind in full[:, :, 2].flat):
        raise ActionTypeError(f"Action types go from 0 to {types - 1}, unlike in {brief(action)}.")
    parts = full[:, :, _COLUMNS[len(rules.action_parts(1, 1))]]
    return np.ascontiguousarray(parts.clip(-1, 2**31 - 1).reshape(1, -1))


def _rows(action: Any) -> NDArray[np.int64]:
    try:
        rows = np.atleast_2d(np.asarray(0 if action is None else action).astype(np.int64))
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"An action is made of whole numbers, unlike {brief(action)}.") from None
    if rows.size == 0:
        return np.zeros((0, 1), np.int64)
    if rows.ndim > 2 or rows.shape[1] > 4 or len(rows) > MAX_ACTIONS_PER_STEP:
        raise InputError(
            f"An action has 1 to 4 parts, and a step up to {MAX_ACTIONS_PER_STEP} actions; this "
            f"has the shape {rows.shape}."
        )
    return rows
