"""µRTS in replay files: a map, the state of the rules' random stream, and the orders."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gridarena._base.errors import InputError, brief, whole_number
from gridarena._base.files import read_text
from gridarena._core.batch import Journal
from gridarena._core.replay_file import Fields, digest, integers
from gym_microrts._game.caption import Caption
from gym_microrts._game.map import Map
from gym_microrts._game.position import IDLE, UNIT_NUMBERS, WAIT, Order, Position, Unit
from gym_microrts._game.unit_types import UnitTable, table_to_json
from gym_microrts._game.xml import parse_xml
from gym_microrts._java.jvm import java_calls
from gym_microrts._recordings.compare import MAX_BYTES, checked_order
from gym_microrts._recordings.trace import play_trace, read_zipped_trace
from gym_microrts._sim.batch import MicroRTSBatch
from gym_microrts._sim.options import is_self

_ORDER_NUMBERS = len(Order._fields)
_RANDOM_NUMBERS = 2


class MicroRTSJournal(Journal):
    """The engine notes the orders as it issues them, whoever gave them."""

    engine = "microrts"

    def __init__(self, batch: MicroRTSBatch) -> None:
        self._batch = batch

    def begin(self, game: int) -> None:
        with java_calls:
            self._batch._running_engine().java.beginJournal(game)

    def note_step(self, actions: ArrayLike) -> None:
        pass

    def end(self, game: int) -> None:
        with java_calls:
            self._batch._running_engine().java.endJournal(game)

    def read(self, game: int, callers: Sequence[str]) -> dict[str, Any]:
        with java_calls:
            tape = np.asarray(self._batch._running_engine().java.readJournal(game)).tolist()
        setting = self._batch.setting(game, callers)
        start, at = _read_start(tape, setting.table)
        orders: list[list[int]] = []
        dropped: list[list[int]] = []
        while at < len(tape):
            following = at + 2 + _ORDER_NUMBERS * abs(tape[at + 1])
            (orders if tape[at + 1] > 0 else dropped).append([tape[at], *tape[at + 2 : following]])
            at = following
        return _fields(setting, start, orders, self._batch.position(game)) | {
            "partial_obs": self._batch.options.rules.fog,
            "agents": self._agents(game),
            "dropped": dropped,
        }

    def _agents(self, game: int) -> list[int]:
        """The players whose orders came as actions, rather than from a bot."""
        batch = self._batch
        seat = int(batch.infos["seat"][np.searchsorted(batch.game_of_slot, game)])
        opponent = batch.options.opponents[game]
        has_slot = {
            seat: not batch.options.pilots,
            1 - seat: callable(opponent) or is_self(opponent),
        }
        return [player for player in (0, 1) if has_slot[player]]


def fields_of_trace(path: Path, zipped: bool) -> dict[str, Any]:
    root = read_zipped_trace(path) if zipped else parse_xml(read_text(path, MAX_BYTES), str(path))
    trace = play_trace(root)
    start, _ = _read_start(trace.start, trace.table)
    return _fields(Caption(trace.table, ("player 0", "player 1")), start, trace.orders, trace.end)


def _fields(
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


def _read_start(tape: list[int], table: UnitTable) -> tuple[dict[str, Any], int]:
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
    """The reverse of `_read_start`."""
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
    if len(values) % _ORDER_NUMBERS != 1:
        raise InputError(f"{brief(numbers)} is not a list of orders.")
    tick, orders = int(values[0]), map(Order._make, values[1:].reshape(-1, _ORDER_NUMBERS).tolist())
    # A bot from a jar may wait for any time.
    return tick, [o if o.kind == WAIT else checked_order(f"tick {tick}", o, table) for o in orders]
