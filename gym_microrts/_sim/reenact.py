"""A replay played again as an environment, for `gridarena.transitions`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from gridarena._base.errors import Error, InputError, flag, whole_number
from gridarena._core.batch import Array
from gridarena._core.engine import Reenactment
from gridarena._core.replay_file import Fields, integers
from gym_microrts._game.map_text import parse_map
from gym_microrts._game.position import Order
from gym_microrts._game.rules import MAX_TICKS
from gym_microrts._game.unit_tables import table_from_json
from gym_microrts._game.unit_types import UnitTable
from gym_microrts._java.jvm import int_array, java_calls
from gym_microrts._sim.batch import MicroRTSBatch
from gym_microrts._sim.options import SELF, resolve_options
from gym_microrts._sim.replay_fields import (
    KNOWN_LISTS,
    checked_orders,
    digest_of_position,
    write_start,
)
from gym_microrts.actions import encode_grid, encode_units

_FIXED = ("map", "opponent", "seat", "max_steps", "unit_types", "conflict_strategy", "teacher")


def reenact(fields: Fields, player: int, options: Mapping[str, Any]) -> Reenactment:
    """The engine issues the recorded orders itself, so the game is exact under any options."""
    player = whole_number("player", player, 0, 1)
    for name in _FIXED:
        if name in options:
            raise InputError(f"The replay decides the option {name}. Leave it out.")
    table = table_from_json(fields.get("unit_types", dict), "unit_types")
    layout = parse_map(fields.get("map", str), "map")
    start = fields.number("start", 0, MAX_TICKS)
    stop = fields.number("stop", start, MAX_TICKS)
    agents = integers("agents", fields.optional("agents") or []).tolist()
    # With skip_ticks, a step between two agents ends when either has something to decide.
    both = agents == [0, 1]
    given = {
        "partial_obs": flag("partial_obs", fields.optional("partial_obs") or False),
        **options,
        "map": layout,
        "unit_types": table,
        "max_steps": fields.optional("max_steps"),
        **({"opponent": SELF} if both else {"seat": player}),
    }
    batch = MicroRTSBatch(resolve_options(1 + both, 1, given))
    script, by_tick = _script(fields, table, start, 1 + batch.options.frame_skip)
    first = write_start(fields, layout, table) + _known(fields)
    batch.reset(seeds=[0])
    with java_calls:
        if not batch._running_engine().java.reenact(int_array(first), int_array(script), stop):
            batch.close()
            raise InputError("its first state describes no possible game.")
    slot = player if both else 0
    return Reenactment(batch, slot, _play(batch, slot, fields, by_tick, player in agents))


def _known(fields: Fields) -> list[int]:
    lists = fields.get("known", list) if fields.optional("known") else [[]] * KNOWN_LISTS
    return [n for one in lists for n in (len(integers("known", one)), *one)]


def _script(
    fields: Fields, table: UnitTable, start: int, ticks_per_step: int
) -> tuple[list[int], dict[int, list[Order]]]:
    """The engine's list of all orders, where a negative length marks dropped ones; and by tick."""
    dropped = fields.get("dropped", list) if fields.optional("dropped") else []
    lists = [
        (*checked_orders(one, table), sign)
        for stored, sign in ((fields.get("orders", list), 1), (dropped, -1))
        for one in stored
    ]
    script: list[int] = []
    by_tick: dict[int, list[Order]] = defaultdict(list)
    for tick, orders, sign in sorted(lists, key=lambda entry: entry[0]):
        if (tick - start) % ticks_per_step:
            raise InputError(
                f"frame_skip={ticks_per_step - 1} would pass over the orders of tick {tick}. "
                "Give the frame_skip that the game was played with, or none."
            )
        if orders:
            script += tick, sign * len(orders), *(number for order in orders for number in order)
            by_tick[tick] += orders
    return script, by_tick


def _play(
    batch: MicroRTSBatch, slot: int, fields: Fields, by_tick: dict[int, list[Order]], is_agent: bool
) -> Iterator[Array]:
    tick, stop = fields.number("start", 0), fields.number("stop", 0)
    while tick < stop and not (batch.terminated[0] or batch.truncated[0]):
        orders = by_tick.get(tick, [])
        actions = np.stack(
            [_action(batch, one, orders, is_agent) for one in range(batch.num_slots)]
        )
        try:
            batch.step(actions)
        except Error:
            raise InputError(f"the orders from tick {tick} on do not fit the game.") from None
        tick += int(batch.infos["elapsed_ticks"][0])
        yield actions[slot].ravel()
    if digest_of_position(batch.position(0)) != fields.get("end", str):
        raise InputError("its orders do not lead to the end that it recorded.")


def _action(batch: MicroRTSBatch, slot: int, orders: list[Order], is_agent: bool) -> Array:
    """Of a bot's orders, as of a teacher's, those that the mask forbids become waits."""
    encoding, mask = batch.options.encoding, batch.infos["action_mask"][slot]
    action = np.zeros((encoding.rows, len(encoding.components)), np.int32)
    if not orders:
        return action
    state = batch.game_state(slot)
    own_cells = {unit.cell for unit in state.own_units}
    own = [order for order in orders if order[:2] in own_cells]
    if encoding.actions == "grid":
        action = encode_grid(own, state)
    else:
        action[:, 0] = encode_units(own, state, batch.infos["unit_cells"][slot])
    kept = mask.any(axis=1) if is_agent else encoding.allowed(action, mask)
    return np.asarray(action * kept[:, np.newaxis])
