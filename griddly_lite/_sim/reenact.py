"""A replay's game, set up to be stepped through its recorded actions."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarena._base.errors import InputError, unknown_option, whole_number
from gridarena._core.batch import Array
from gridarena._core.engine import Reenactment
from gridarena._core.replay_file import Fields, integers
from griddly_lite._language.game import read_game
from griddly_lite._language.problems import GameRuleError
from griddly_lite._sim.batch import GridBatch
from griddly_lite._sim.journal import digest_of_game
from griddly_lite._sim.option_table import OPTIONS
from griddly_lite._sim.options import ENV_ID, options_without_levels

_STORED = ("max_level_size", "actions_per_step", "max_steps", "limits")
_FIXED = ("game", "level", "actions_per_step", "max_steps", "limits", "opponent", "seat")


def batch_at_start(fields: Fields, options: Mapping[str, Any]) -> GridBatch:
    """One game, where the replay begins."""
    game = read_game(fields.get("game", str), fields.get("file", str))
    stored = {name: fields.optional(name) for name in _STORED}
    batch = GridBatch(options_without_levels(game, {**stored, **options}), 1, 1)
    batch.load(integers("state", fields.get("state", list)))
    return batch


def play_recorded_step(batch: GridBatch, actions: NDArray[np.int32], tick: int) -> Array:
    """Returns the actions with a row for each player."""
    # A step after the end would start a level, and this batch has none.
    if batch.terminated[0] or batch.truncated[0] or len(actions) % batch.num_slots:
        raise InputError(f"the orders of step {tick} do not fit the game.")
    rows = actions.reshape(batch.num_slots, -1)
    try:
        batch.step(rows)
    except GameRuleError as error:
        raise InputError(str(error)) from None
    return rows


def reenact(fields: Fields, player: int, options: Mapping[str, Any]) -> Reenactment:
    for name in options:
        if name in _FIXED:
            raise InputError(f"The replay decides the option {name}. Leave it out.")
        if name not in OPTIONS:
            raise unknown_option(name, [one for one in OPTIONS if one not in _FIXED], place=ENV_ID)
    batch = batch_at_start(fields, {"observer": OPTIONS["observer"].default, **options})
    slot = whole_number("player", player, 0, batch.num_slots - 1)
    return Reenactment(batch, slot, _actions(fields, batch, slot))


def _actions(fields: Fields, batch: GridBatch, slot: int) -> Iterator[Array]:
    steps = fields.get("orders", list)
    for tick, step in enumerate(steps, start=batch.position(0).header.tick):
        rows = play_recorded_step(batch, integers("a step", step), tick)
        yield rows[slot].astype(np.int64).reshape(batch.action_space.shape or ())
    if digest_of_game(batch, 0) != fields.get("end", str):
        raise InputError("its orders do not lead to the end that it recorded.")
