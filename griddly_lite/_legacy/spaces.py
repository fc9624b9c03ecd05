"""The spaces of the old API, and its many forms of an action."""

from typing import Any

import numpy as np
from gymnasium import Space
from gymnasium.spaces import Discrete, MultiDiscrete
from numpy.typing import NDArray

from gridarena._errors import InputError, brief
from griddly_lite._compiler.plan import MAX_ACTIONS_PER_STEP
from griddly_lite._language.levels import MAX_CELLS
from griddly_lite._language.rules import Rules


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
    each, types = max(1, *map(len, lists)), len(rules.external_actions)
    numbers = []
    for rows in lists:
        for row in rows + [[-1]] * (each - len(rows)):
            x, y = row[:2] if len(row) > 2 else (0, 0)
            kind = row[-2] if len(row) % 2 == 0 else 0
            if not 0 <= kind < types:
                raise ActionTypeError(f"Action types go from 0 to {types - 1}, not {kind}.")
            cell = [] if rules.avatar else [min(max(x, -1), MAX_CELLS), min(max(y, -1), MAX_CELLS)]
            numbers += [*cell, kind, row[-1]] if types > 1 else [*cell, row[-1]]
    return np.array([numbers], np.int64)


def _rows(action: Any) -> list[list[int]]:
    """A row is [id], [type, id], [x, y, id] or [x, y, type, id]."""
    try:
        array = np.array(0 if action is None else action, np.int64, ndmin=2)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"An action is made of whole numbers, unlike {brief(action)}.") from None
    if array.ndim > 2 or array.shape[1] > 4 or len(array) > MAX_ACTIONS_PER_STEP:
        raise InputError(
            f"An action has 1 to 4 parts, and a step up to {MAX_ACTIONS_PER_STEP} actions; this "
            f"has the shape {array.shape}."
        )
    return list(array.tolist()) if array.size else []
