"""µRTS in replay files: a map, the state of the rules' random stream, and the orders."""

from typing import Any

from gridarena._base.errors import InputError, brief, whole_number
from gridarena._core.replay_file import Fields, digest, integers
from gym_microrts._game.caption import Caption
from gym_microrts._game.map import Map
from gym_microrts._game.position import (
    IDLE,
    UNIT_NUMBERS,
    WAIT,
    Order,
    Position,
    Unit,
)
from gym_microrts._game.unit_types import UnitTable, table_to_json

ORDER_NUMBERS = len(Order._fields)
_RANDOM_NUMBERS = 2
KNOWN_LISTS = 4
"""In the field `known`: each player's wait timers and sightings, in the engine's numbers."""


def fields_of(
    setting: Caption, start: dict[str, Any], orders: list[list[int]], end: Position
) -> dict[str, Any]:
    return {
        "players": list(setting.names),
        "unit_types": table_to_json(setting.table),
        "max_steps": setting.time_limit,
        **start,
        "stop": end.time,
        "end": digest_of_position(end),
        "orders": orders,
    }


def digest_of_position(position: Position) -> str:
    return digest([position.stock, [unit[:7] for unit in position.units]])


def read_start(tape: list[int], table: UnitTable) -> tuple[dict[str, Any], int]:
    """The fields for the game that the engine has saved at the front of a tape, and its length."""
    position = Position.from_java(tape, table.names)
    at = 7 + 2 * len(position.walls) + UNIT_NUMBERS * len(position.units)
    end = at + 1 + 2 * tape[at]
    busy = [position.on_cell[tape[index], tape[index + 1]] for index in range(at + 1, end, 2)]
    toggle, next_id, *seed = tape[end : end + 2 + _RANDOM_NUMBERS]
    start = {
        "map": str(position.as_map("map")),
        "seed": seed,
        "start": position.time,
        "under_way": [[u.issued_at, u.x, u.y, u.action, *u.arguments] for u in busy],
        "toggle": toggle,
        "next_id": next_id,
    }
    return start, end + 2 + _RANDOM_NUMBERS


def write_start(fields: Fields, layout: Map, table: UnitTable) -> list[int]:
    """The reverse of `read_start`."""
    units = {
        (u.x, u.y): Unit(u.id, u.type, u.owner, u.x, u.y, u.hp, u.load, IDLE, (0, 0), 0, 0)
        for u in layout.units
    }
    queue: list[int] = []
    for tick, orders in (checked_orders(one, table) for one in fields.get("under_way", list)):
        for x, y, kind, first, second in orders:
            unit = units.get((x, y))
            if unit is None or unit.owner < 0 or unit.action != IDLE:
                raise InputError(f"under_way: no idle unit of a player stands at ({x}, {y}).")
            units[x, y] = unit._replace(action=kind, arguments=(first, second), issued_at=tick)
            queue += x, y
    seed = integers("seed", fields.get("seed", list)).tolist()
    whole_number("the length of seed", len(seed), _RANDOM_NUMBERS, _RANDOM_NUMBERS)
    tape = [layout.width, layout.height, fields.number("start", 0), *layout.stock]
    tape += len(layout.walls), *(number for wall in layout.walls for number in wall), len(units)
    for u in units.values():
        tape += u.id, table.names.index(u.type), *u[2:8], *u.arguments, u.issued_at, u.due_at
    counters = fields.number("toggle", 0), fields.number("next_id", 0)
    return [*tape, len(queue) // 2, *queue, *counters, *seed]


def checked_orders(numbers: object, table: UnitTable) -> tuple[int, list[Order]]:
    """A tick, and then one player's orders."""
    values = integers("a list of orders", numbers)
    if len(values) % ORDER_NUMBERS != 1:
        raise InputError(f"{brief(numbers)} is not a list of orders.")
    tick, orders = int(values[0]), map(Order._make, values[1:].reshape(-1, ORDER_NUMBERS).tolist())
    # A bot from a jar may wait for any time.
    return tick, [o if o.kind == WAIT else checked_order(f"tick {tick}", o, table) for o in orders]


def checked_order(place: str, order: Order, table: UnitTable) -> Order:
    """The engine trusts that an order is well formed, though not that it is legal."""
    if not order.is_well_formed(len(table.types)):
        raise InputError(f"{place}: {brief(list(order))} is not an action. The file is damaged.")
    return order
