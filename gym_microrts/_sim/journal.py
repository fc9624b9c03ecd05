"""µRTS in replay files: a map, the state of the rules' random stream, and the orders."""

import bisect
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from gridarena._base.errors import Error, InputError, brief, whole_number
from gridarena._base.files import read_text
from gridarena._core.batch import Journal
from gridarena._core.replay_file import Fields, Playback, digest, integers
from gym_microrts._game.caption import Caption
from gym_microrts._game.map import Map, check_types
from gym_microrts._game.map_text import parse_map
from gym_microrts._game.position import IDLE, UNIT_NUMBERS, WAIT, Position, Unit
from gym_microrts._game.rules import MAX_TICKS, Rules
from gym_microrts._game.unit_tables import table_from_json, table_to_json
from gym_microrts._game.unit_types import UnitTable
from gym_microrts._game.xml import parse_xml
from gym_microrts._java.jvm import java_calls
from gym_microrts._play.match import Match, Order
from gym_microrts._recordings.compare import MAX_BYTES, checked_order
from gym_microrts._recordings.trace import play_trace, read_zipped_trace
from gym_microrts._sim.batch import MicroRTSBatch

if TYPE_CHECKING:
    from gridarena._viewer.scene import Scene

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

    def end(self, game: int, callers: Sequence[str]) -> dict[str, Any]:
        with java_calls:
            tape = np.asarray(self._batch._running_engine().java.endJournal(game)).tolist()
        setting = self._batch.setting(game, callers)
        start, at = _read_start(tape, setting.table)
        orders = []
        while at < len(tape):
            following = at + 2 + _ORDER_NUMBERS * tape[at + 1]
            orders.append([tape[at], *tape[at + 2 : following]])
            at = following
        return _fields(setting, start, orders, self._batch.position(game))


class MicroRTSPlayback(Playback):
    unit, rate = "tick", 60

    def __init__(self, fields: Fields, path: Path) -> None:
        self.title = path.name
        table = table_from_json(fields.get("unit_types", dict), "unit_types")
        first, second = fields.names("players", 2)
        limit = None if fields.optional("max_steps") is None else fields.number("max_steps", 1)
        self.setting = Caption(table, (first, second), limit)
        self.start = fields.number("start", 0, MAX_TICKS)
        self.stop = fields.number("stop", self.start, MAX_TICKS)
        self._orders = [_checked_list(one, table) for one in fields.get("orders", list)]
        self._ticks = [tick for tick, _ in self._orders]
        if [self.start, *self._ticks] != sorted([self.start, *self._ticks]):
            raise InputError("its orders are not in the order of their ticks.")
        layout = parse_map(fields.get("map", str), "map")
        check_types(layout, table)
        self._match = Match(Rules(table, (layout,)))
        self._match.load(_write_start(fields, layout, table))

    @property
    def time(self) -> int:
        return self._match.time

    def position(self) -> Position:
        return self._match.position()

    def legal_actions(self, x: int, y: int) -> list[Order]:
        return self._match.legal_actions(x, y)

    def make_scene(self) -> "Scene":
        from gym_microrts._viewing.scene import BoardScene

        return BoardScene(self)

    def close(self) -> None:
        pass

    def _advance(self, time: int) -> None:
        """A tick's orders are issued as it is left."""
        due = slice(*(bisect.bisect_left(self._ticks, tick) for tick in (self.time, time)))
        try:
            for tick, orders in self._orders[due]:
                self._match.tick(tick - self.time)
                self._match.issue(orders)
            self._match.tick(time - self.time)
        except Error:
            raise InputError(f"the orders of tick {self.time} do not fit the game.") from None

    def _save(self) -> list[int]:
        return self._match.save()

    def _load(self, saved: list[int]) -> None:
        self._match.load(saved)

    def _digest(self) -> str:
        return _digest_of(self.position())


playback_of = MicroRTSPlayback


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
        "end": _digest_of(end),
        "orders": orders,
    }


def _digest_of(position: Position) -> str:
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


def _write_start(fields: Fields, layout: Map, table: UnitTable) -> list[int]:
    """The reverse of `_read_start`."""
    units = {
        (u.x, u.y): Unit(u.id, u.type, u.owner, u.x, u.y, u.hp, u.load, IDLE, (0, 0), 0, 0)
        for u in layout.units
    }
    queue: list[int] = []
    for tick, orders in (_checked_list(one, table) for one in fields.get("under_way", list)):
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


def _checked_list(numbers: object, table: UnitTable) -> tuple[int, list[Order]]:
    """A tick, and then one player's orders."""
    values = integers("a list of orders", numbers)
    if len(values) % _ORDER_NUMBERS != 1:
        raise InputError(f"{brief(numbers)} is not a list of orders.")
    tick, orders = int(values[0]), map(Order._make, values[1:].reshape(-1, _ORDER_NUMBERS).tolist())
    # A bot from a jar may wait for any time.
    return tick, [o if o.kind == WAIT else checked_order(f"tick {tick}", o, table) for o in orders]
