"""Griddly's state dict, to and from a position."""

import base64
import hashlib
import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from gridarena._errors import InputError, unknown_name
from griddly_lite._compiler.symbols import Symbols
from griddly_lite._language.levels import FACINGS
from griddly_lite._language.spec import PSEUDO_TYPES
from griddly_lite._position import Delayed, Position, Seat, Thing

State = dict[str, Any]

_EXACT, _EXACT_FORMAT = "Exact", "1:"
"""The key for what Griddly's dict loses: random state, metadata and the order of ties."""
_UNIT_VECTORS = ((0, 0), (0, -1), (1, 0), (0, 1), (-1, 0))


def describe_state(position: Position, symbols: Symbols) -> State:
    rules, header = symbols.rules, position.header
    names, actions = list(rules.types), list(rules.actions)
    order = sorted(
        (number for number, one in enumerate(position.things) if one.serial),
        key=lambda n: ((one := position.things[n]).x, one.y, one.owner, one.type),
    )
    index_of = {number + 1: index for index, number in enumerate(order)}
    objects = [
        _object(names[one.type], [one.x, one.y], one.facing, one.owner, one.tile)
        | {"Variables": _variables(one, names[one.type], symbols)}
        for one in (position.things[number] for number in order)
    ]
    for owner in range(rules.players + 1):
        objects += [_object(name, [-1, -1], 0, owner, 0) for name in PSEUDO_TYPES]
    delayed = [
        {
            "Priority": one.due,
            "PlayerId": 0,
            "SourceObjectIdx": index_of[one.source],
            "ActionName": actions[one.action],
            "VectorToDest": [one.dx, one.dy],
            "Orientation": [one.facing_x, one.facing_y],
            "OriginatingPlayerId": one.originator,
        }
        for one in position.delayed
        if one.source in index_of
    ]
    delayed.sort(key=lambda one: list(one.values()))
    variables = global_variables(position.globals, symbols)
    digest = hashlib.sha256(json.dumps([variables, objects, delayed]).encode()).digest()
    return {
        "GameTicks": header.tick,
        "PlayerCount": rules.players,
        "Grid": {"Width": header.width, "Height": header.height},
        "GlobalVariables": {**variables, "_steps": [header.tick]},
        "Objects": objects,
        "DelayedActions": delayed,
        "Hash": int.from_bytes(digest[:8], "little"),
    }


def full_state(position: Position, symbols: Symbols) -> State:
    position = replace(position, header=replace(position.header, episodes=0))
    exact = base64.b64encode(np.array(position.encode(), "<i4").tobytes()).decode()
    return {**describe_state(position, symbols), _EXACT: _EXACT_FORMAT + exact}


def global_variables(values: list[int], symbols: Symbols) -> dict[str, list[int]]:
    rules = symbols.rules
    return {
        name: values[first : first + (rules.players + 1 if rules.globals[name].per_player else 1)]
        for name, first in symbols.global_slots.items()
    }


def _object(name: str, location: list[int], facing: int, owner: int, tile: int) -> State:
    return {
        "Name": name,
        "Location": location,
        "Orientation": FACINGS[facing],
        "PlayerId": owner,
        "RenderTileId": tile,
        "Variables": {},
    }


def _variables(thing: Thing, kind: str, symbols: Symbols) -> dict[str, int]:
    names = (name for name in symbols.rules.variables_of[kind] if not name.startswith("_"))
    return {name: thing.variables[symbols.variables[name]] for name in names}


def position_from(state: State, present: Position, symbols: Symbols) -> Position:
    """Exact for a state as `full_state` made it. One that was edited is taken at its word."""
    try:
        if _EXACT in state:
            if not state[_EXACT].startswith(_EXACT_FORMAT):
                raise InputError("This state has a newer format. Upgrade gridarena.")
            packed = base64.b64decode(state[_EXACT].removeprefix(_EXACT_FORMAT))
            present = Position.decode(np.frombuffer(packed, "<i4").tolist(), symbols)
            if all(state[key] == value for key, value in describe_state(present, symbols).items()):
                return present
        return _rebuilt(state, present, symbols)
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, StopIteration) as error:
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
