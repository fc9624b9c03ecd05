"""µRTS's trace files: a snapshot and the orders of each tick on which anyone gave one."""

import io
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

from gridarena._base.errors import InputError, unknown_name
from gridarena._base.files import ARCHIVE_ERRORS, decode, read_bytes, read_text
from gym_microrts._game.caption import Caption
from gym_microrts._game.map import Map, MapUnit, check_types
from gym_microrts._game.map_xml import map_from_xml, read_stocks, read_units
from gym_microrts._game.position import ATTACK, PRODUCE, Order, Position
from gym_microrts._game.rules import MAX_TICKS, Rules
from gym_microrts._game.unit_tables import table_from_xml
from gym_microrts._game.unit_types import UnitTable
from gym_microrts._game.xml import Element, parse_xml
from gym_microrts._play.match import Match
from gym_microrts._recordings.compare import MAX_BYTES, expect_position
from gym_microrts._sim.replay_fields import checked_order, fields_of, read_start


class Trace(NamedTuple):
    table: UnitTable
    start: list[int]
    """From `Match.save`."""
    orders: list[list[int]]
    """Each list is a tick and then one player's orders."""
    end: Position


def fields_of_trace(path: Path, zipped: bool) -> dict[str, Any]:
    root = read_zipped_trace(path) if zipped else parse_xml(read_text(path, MAX_BYTES), str(path))
    trace = play_trace(root)
    start, _ = read_start(trace.start, trace.table)
    return fields_of(Caption(trace.table, ("player 0", "player 1")), start, trace.orders, trace.end)


def replay_zipped_trace(path: Path) -> str:
    return replay_trace(read_zipped_trace(path))


def read_zipped_trace(path: Path) -> Element:
    try:
        with zipfile.ZipFile(io.BytesIO(read_bytes(path, MAX_BYTES))) as archive:
            members = archive.infolist()
            if len(members) != 1 or members[0].file_size > MAX_BYTES:
                raise InputError(f"{path}: a zipped trace holds one XML file of at most 1 GiB.")
            content = archive.read(members[0])
    except InputError:
        raise
    except ARCHIVE_ERRORS as error:
        raise InputError(f"{path}: this is not a whole zip file: {error}.") from None
    return parse_xml(decode(content, path), str(path))


def replay_trace(root: Element) -> str:
    ticks = play_trace(root).end.time
    return f"trace of {ticks} ticks, {len(root.child('entries').children)} snapshots equal"


def play_trace(root: Element) -> Trace:
    """Fails at the first snapshot that the engine does not reach."""
    table = table_from_xml(root.expect("rts.Trace").child("rts.units.UnitTypeTable"))
    entries = root.child("entries")
    start = _snapshot(entries.child("rts.TraceEntry"))
    check_types(start, table)
    match = Match(Rules(table, (start,)))
    saved, issued = match.save(), []
    for entry in entries.children:
        match.tick(entry.integer("time", match.time, MAX_TICKS) - match.time)
        # It is only compared with the game, so it need not be checked as a map, which is slow.
        snapshot = entry.child("rts.PhysicalGameState")
        units, place = read_units(snapshot), f"{entry.place}: tick {match.time}"
        rows = [(u.type, u.owner, u.x, u.y, u.hp, u.load) for u in units]
        expect_position(place, match.position(), read_stocks(snapshot), rows)
        for orders in _orders_by_player(entry.child("actions"), units, table):
            match.issue(orders)
            if orders:
                issued.append([match.time, *(number for order in orders for number in order)])
    return Trace(table, saved, issued, match.position())


def _snapshot(entry: Element) -> Map:
    element = entry.child("rts.PhysicalGameState")
    return map_from_xml(element, element.place)


def _orders_by_player(
    actions: Element, units: tuple[MapUnit, ...], table: UnitTable
) -> list[list[Order]]:
    owned = {unit.id: unit for unit in units if unit.owner >= 0}
    orders: list[list[Order]] = [[], []]
    for element in actions.children:
        unit = owned.get(element.integer("unitID"))
        if unit is None:
            raise InputError(f"{element.place}: no player has a unit with this ID in the snapshot.")
        order = Order(unit.x, unit.y, *_action(element.child("UnitAction"), table))
        orders[unit.owner].append(checked_order(element.place, order, table))
    return orders


def _action(element: Element, table: UnitTable) -> tuple[int, int, int]:
    kind = element.integer("type")
    if kind == ATTACK:
        return kind, element.integer("x"), element.integer("y")
    parameter = element.integer("parameter") if "parameter" in element.attributes else -1
    if kind != PRODUCE:
        return kind, parameter, 0
    product = element.string("unitType")
    if product not in table.names:
        raise unknown_name("unit type", product, table.names, place=element.place)
    return kind, parameter, table.names.index(product)
