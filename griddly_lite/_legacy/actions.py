"""The many forms that an action has in the old API."""

from collections.abc import Callable
from typing import Any

import numpy as np

from gridarena._base.errors import InputError, brief
from griddly_lite._compiler.plan import MAX_ACTIONS_PER_STEP
from griddly_lite._language.levels import MAX_CELLS
from griddly_lite._language.rules import Rules

_NUMPY = (np.ndarray, np.generic)
_NO_CELL = [-1, -1]


class ActionTypeError(InputError, IndexError):
    """Griddly raises an `IndexError` for an action type that does not exist."""


def action_numbers(action: Any, rules: Rules, has_avatar: Callable[[int], bool]) -> list[int]:
    """Everybody's actions, each with a cell. Shorter lists are padded with dropped ids."""
    if (numbers := _plain_numbers(action, rules)) is not None:
        return numbers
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
    for player, rows in enumerate(lists, start=1):
        for row in rows + [[-1]] * (each - len(rows)):
            x, y = row[:2] if len(row) > 2 else _NO_CELL if rules.avatar else (0, 0)
            kind = row[-2] if len(row) % 2 == 0 else 0
            if not 0 <= kind < types:
                raise ActionTypeError(f"Action types go from 0 to {types - 1}, not {kind}.")
            cell = [min(max(x, -1), MAX_CELLS), min(max(y, -1), MAX_CELLS)]
            # For an avatar, Griddly takes the x of an action with a cell for its id.
            number = row[0] if len(row) > 2 and has_avatar(player) else row[-1]
            numbers += [*cell, kind, number] if types > 1 else [*cell, number]
    return numbers


def _plain_numbers(action: Any, rules: Rules) -> list[int] | None:
    """A short cut for the usual case: one action each, in the form of the action space."""
    types = len(rules.external_actions)
    parts = 1 + (types > 1) + (0 if rules.avatar else 2)
    each = [action] if rules.players == 1 else _plain(action)
    if type(each) is not list or len(each) != rules.players:
        return None
    numbers: list[int] = []
    for one in each:
        row = [one] if type(one := _plain(one)) is int else one
        if type(row) is not list or len(row) != parts:
            return None
        for number in row:
            if type(number) is not int or not 0 <= number < MAX_CELLS:
                return None
        if types > 1 and row[-2] >= types:
            return None
        numbers += _NO_CELL + row if rules.avatar else row
    return numbers


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, _NUMPY) else value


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
