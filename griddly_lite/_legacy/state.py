"""Griddly's state dict, to and from a position."""

import base64
import hashlib
import itertools
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarena._base.errors import InputError, unknown_name
from griddly_lite._compiler.symbols import Symbols
from griddly_lite._language.levels import FACINGS
from griddly_lite._language.shapes import INT32
from griddly_lite._language.spec import PSEUDO_TYPES
from griddly_lite._runtime.games import Games
from griddly_lite._runtime.position import (
    HEADER,
    THING,
    Delayed,
    Numbers,
    Position,
    Seat,
    Sections,
    Thing,
)

State = dict[str, Any]

_EXACT, _EXACT_FORMAT = "Exact", "1:"
"""The key for what Griddly's dict loses: random state, metadata and the order of ties."""
_UNIT_VECTORS = ((0, 0), (0, -1), (1, 0), (0, 1), (-1, 0))
_SHOWN = [THING[name] for name in ("type", "x", "y", "facing", "owner", "tile")]
_LAST_KEY_FIRST = [THING[name] for name in ("type", "owner", "y", "x")]
_DELAYED_KEYS = (
    "Priority",
    "PlayerId",
    "SourceObjectIdx",
    "ActionName",
    "VectorToDest",
    "Orientation",
    "OriginatingPlayerId",
)


def describe_state(numbers: Numbers, symbols: Symbols) -> State:
    """`numbers` are one game as the engine saves it."""
    parts, rules = Sections.of(numbers, symbols), symbols.rules
    on_grid = np.flatnonzero(parts.things[:, THING["serial"]])
    order = on_grid[np.lexsort(parts.things[on_grid].T[_LAST_KEY_FIRST])]
    things = parts.things[order]
    shown, values = things[:, _SHOWN], things[:, THING["variables"] :]
    delayed = _delayed_actions(parts.delayed, order, symbols)
    digest = hashlib.sha256(parts.globals.tobytes() + shown.tobytes() + values.tobytes())
    digest.update(repr(delayed).encode())
    tick = parts.header.tick
    return {
        "GameTicks": tick,
        "PlayerCount": rules.players,
        "Grid": {"Width": parts.header.width, "Height": parts.header.height},
        "GlobalVariables": {**global_variables(parts.globals.tolist(), symbols), "_steps": [tick]},
        "Objects": _objects(shown, values, symbols),
        "DelayedActions": [dict(zip(_DELAYED_KEYS, one, strict=True)) for one in delayed],
        "Hash": int.from_bytes(digest.digest()[:8], "little"),
    }


def full_state(numbers: Numbers, symbols: Symbols) -> State:
    exact = numbers.astype("<i4")
    exact[HEADER["episodes"]] = 0
    encoded = base64.b64encode(exact.tobytes()).decode()
    return {**describe_state(numbers, symbols), _EXACT: _EXACT_FORMAT + encoded}


def _objects(shown: Numbers, values: Numbers, symbols: Symbols) -> list[State]:
    rules = symbols.rules
    names = [*rules.types, *PSEUDO_TYPES]
    columns = [
        [(name, symbols.variables[name]) for name in own if not name.startswith("_")]
        for own in rules.variables_of.values()
    ] + [[]] * len(PSEUDO_TYPES)
    pseudo_objects = [
        (kind, -1, -1, 0, owner, 0, ())
        for owner in range(rules.players + 1)
        for kind in range(len(rules.types), len(names))
    ]
    rows = itertools.chain(zip(*shown.T.tolist(), values.tolist(), strict=True), pseudo_objects)
    return [
        {
            "Name": names[kind],
            "Location": [x, y],
            "Orientation": FACINGS[facing],
            "PlayerId": owner,
            "RenderTileId": tile,
            "Variables": {name: own[at] for name, at in columns[kind]} if columns[kind] else {},
        }
        for kind, x, y, facing, owner, tile, own in rows
    ]


def _delayed_actions(table: Numbers, order: NDArray[np.intp], symbols: Symbols) -> list[Any]:
    """The values of `_DELAYED_KEYS`, sorted. `order` lists the things as "Objects" does."""
    if not len(table):
        return []
    index_of = {number: index for index, number in enumerate((order + 1).tolist())}
    actions = list(symbols.actions)
    return sorted(
        (due, 0, index_of[source], actions[action], [dx, dy], [facing_x, facing_y], originator)
        for due, action, source, dx, dy, facing_x, facing_y, _, originator, *_ in table.tolist()
        if source in index_of
    )


def global_variables(values: list[int], symbols: Symbols) -> dict[str, list[int]]:
    rules = symbols.rules
    return {
        name: values[first : first + (rules.players + 1 if rules.globals[name].per_player else 1)]
        for name, first in symbols.global_slots.items()
    }


def global_values(engine: Games) -> dict[str, list[int]]:
    """Those of game 0, with `_steps`."""
    world, symbols = engine.world(0), engine.plan.tables.symbols
    return {**global_variables(list(world.globals), symbols), "_steps": [world.tick]}


def numbers_from(state: State, present: Numbers, symbols: Symbols) -> Numbers:
    """Exact for a state as `full_state` made it. One that was edited is taken at its word."""
    try:
        if _EXACT in state:
            if not state[_EXACT].startswith(_EXACT_FORMAT):
                raise InputError("This state has a newer format. Upgrade gridarena.")
            packed = base64.b64decode(state[_EXACT].removeprefix(_EXACT_FORMAT))
            present = np.frombuffer(packed, "<i4").astype(np.int32)
            described = describe_state(present, symbols)
            if all(state[key] == described[key] for key in described if key != "Hash"):
                return present
        numbers = _rebuilt(state, Position.decode(present, symbols), symbols).encode()
        if not all(number in INT32 for number in numbers):
            raise InputError("This state has a number that does not fit in 32 bits. Change it.")
        return np.array(numbers, np.int32)
    except InputError:
        raise
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
        raise InputError(
            f"load_state needs a dict from this game's get_state ({error!r})."
        ) from None


def _rebuilt(state: State, present: Position, symbols: Symbols) -> Position:
    rules = symbols.rules
    real = [n for n, one in enumerate(state["Objects"]) if one["Name"] not in PSEUDO_TYPES]
    number_of = {index: number for number, index in enumerate(real, start=1)}
    things = [_thing(state["Objects"][index], number_of[index], symbols) for index in real]
    seats = [Seat(0, 0, 0, 0, 0) for _ in range(rules.players)]
    for index, thing in zip(real, things, strict=True):
        if state["Objects"][index]["Name"] == rules.avatar and thing.owner:
            seats[thing.owner - 1] = Seat(thing.serial, thing.serial, 0, 0, 0)
    tick, grid = int(state["GameTicks"]), state["Grid"]
    delayed = [
        Delayed(
            int(one["Priority"]),
            symbols.actions[one["ActionName"]],
            number_of[one["SourceObjectIdx"]],
            *_pair(one["VectorToDest"]),
            *_pair(one["Orientation"]),
            int(one["Priority"]) - tick,
            int(one["OriginatingPlayerId"]),
            [0] * len(symbols.metadata),
        )
        for one in sorted(state["DelayedActions"], key=lambda one: one["Priority"])
    ]
    size = {"width": int(grid["Width"]), "height": int(grid["Height"])}
    header = replace(present.header, **size, ending=0, tick=tick, serial=len(things))
    values = [int(value) for name in rules.globals for value in state["GlobalVariables"][name]]
    return Position(header, present.random, values, present.contenders, seats, things, delayed)


def _pair(values: Any) -> tuple[int, int]:
    x, y = values
    return int(x), int(y)


def _thing(given: Mapping[str, Any], serial: int, symbols: Symbols) -> Thing:
    rules, name = symbols.rules, given["Name"]
    if name not in rules.types:
        raise unknown_name("object", name, rules.types, place="load_state")
    variables = [0] * len(symbols.variables)
    for key, declared in rules.variables_of[name].items():
        variables[symbols.variables[key]] = int(given["Variables"].get(key, declared.initial_value))
    facing, owner = FACINGS.index(given["Orientation"]), int(given["PlayerId"])
    place = *_pair(given["Location"]), facing, *_UNIT_VECTORS[facing]
    kind = list(rules.types).index(name)
    return Thing(kind, owner, *place, int(given["RenderTileId"]), owner, serial, variables)
