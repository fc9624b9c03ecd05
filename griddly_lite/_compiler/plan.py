"""A whole program, and the size of a world, for one game with one set of options."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gridarena._base.errors import InputError
from griddly_lite._compiler.code import HOLDS_IF
from griddly_lite._compiler.limits import Limits
from griddly_lite._compiler.packing import Block, Room, pack
from griddly_lite._compiler.symbols import Fields, Symbols, literal
from griddly_lite._compiler.tables import Tables, compile_rules
from griddly_lite._compiler.views import ObserverOptions, View, compile_view
from griddly_lite._kernel.codes import LARGEST, RANDOM_WORDS, SPARE_FRAMES, Op, Source
from griddly_lite._kernel.program import Program
from griddly_lite._kernel.world import Level as PackedLevel
from griddly_lite._kernel.world import Player, Roster, World
from griddly_lite._language.game import Game
from griddly_lite._language.levels import Level

MAX_ACTIONS_PER_STEP = 4096
_HOT_ROOMS = {
    "players": Player.WORDS,
    "globals": 1,
    "counts": 1,
    "contenders": 1,
    "rosters": Roster.WORDS,
}


@dataclass(frozen=True)
class Plan:
    game: Game
    tables: Tables
    view: View
    width: int
    height: int
    """No level is larger than this."""
    limits: Limits
    program: Block
    world: Block

    @property
    def action_parts(self) -> list[int]:
        return self.game.rules.action_parts(self.width, self.height)


def make_plan(
    game: Game,
    observer: ObserverOptions,
    size: tuple[int, int],
    limits: Mapping[str, int],
    *,
    max_steps: int | None = None,
    lose_after: int | None = None,
    with_cells: bool = False,
) -> Plan:
    """`max_steps` truncates. `lose_after` is Griddly's time limit: a loss, one step later.

    `with_cells` starts every action with a cell, by which a player with no avatar selects a unit.
    """
    tables, (width, height) = compile_rules(game), size
    view = compile_view(observer, tables.symbols, width, height)
    bounds = Limits.for_grid(width * height, tables.fields["layers"], limits)
    rooms = _world_rooms(tables, width * height, bounds)
    end_rules = list(tables.fields["end_rules"])
    if lose_after is not None:
        late = {"left": {"source": Source.STEPS}, "right": literal(lose_after)}
        end_rules.append({"result": -1, "terms": [{**late, "holds_if": HOLDS_IF["gt"]}]})
    program = {
        **tables.fields,
        **_as_rooms(_scratch_rooms(tables, width * height, bounds, rooms)),
        "end_rules": end_rules,
        "parts": tables.fields["parts"] + 2 * (with_cells and game.rules.avatar is not None),
        "selects_cells": with_cells or game.rules.avatar is None,
        "observer": view.fields,
        "grid_width": width,
        "grid_height": height,
        "max_steps": max_steps or LARGEST,
        "max_work": bounds.work,
        "hot_words": World.WORDS + sum(rooms[name] * words for name, words in _HOT_ROOMS.items()),
    }
    try:
        blocks = pack(Program, program), pack(World, _as_rooms(rooms))
    except MemoryError as error:
        raise InputError(f"{game.file_name} needs {error}. Lower its size or limits.") from None
    return Plan(game, tables, view, width, height, bounds, *blocks)


def _as_rooms(lengths: Mapping[str, int]) -> Fields:
    return {name: Room(length) for name, length in lengths.items()}


def _world_rooms(tables: Tables, cells: int, limits: Limits) -> dict[str, int]:
    """In the order they lie in memory: what every step touches comes first."""
    fields = tables.fields
    owners, types, places = fields["players"] + 1, len(fields["types"]), cells * fields["layers"]
    creates = any(command["op"] in (Op.SPAWN, Op.CHANGE_TO) for command in fields["code"])
    calls = fields["calls"] + [c for one in fields["types"] for c in one.get("initial_actions", ())]
    delayed = limits.delayed if any(call["delay"] != literal(0) for call in calls) else 0
    objects = 1 + 2 * owners + (limits.objects if creates else min(limits.objects, places))
    return {
        "players": owners,
        "globals": len(fields["initial_globals"]),
        "counts": types * owners,
        "contenders": types * owners,
        "rosters": types * 2,
        "places": places,
        "objects": objects,
        "variables": objects * fields["variables"],
        "mask_rows": 0 if tables.symbols.rules.avatar else places + owners,
        "random": RANDOM_WORDS,
        "queue": delayed,
        "entries": delayed,
        "entry_metadata": delayed * fields["metadata_names"],
    }


def _scratch_rooms(
    tables: Tables, cells: int, limits: Limits, world: Mapping[str, int]
) -> dict[str, int]:
    """Memory that is never touched costs nothing, so these can be generous."""
    fields = tables.fields
    frames = limits.depth + SPARE_FRAMES
    nodes = limits.search if any(call["search"] for call in fields["calls"]) else 0
    handles = world["places"] if fields["triggering_types"] else 0
    return {
        "turn_order": fields["players"],
        "verdicts": max((len(rule["terms"]) for rule in fields["end_rules"]), default=0) + 1,
        "dirty": 8 + cells // 2,
        "swaps": frames + fields["players"],
        "stack": frames,
        "metadata": frames * fields["metadata_names"],
        "kept": frames * fields["most_candidates"],
        "due_entries": world["queue"],
        "scheduled": world["queue"],
        "shown": cells + 1,
        "triggering": handles,
        "triggered": handles,
        "nodes": nodes,
        "open_nodes": nodes,
        "first_node": cells if nodes else 0,
        "by_age": world["places"],
        "tallies": len(tables.symbols.behaviours),
        "events": limits.history,
    }


def pack_level(level: Level, symbols: Symbols) -> NDArray[np.int32]:
    head = {"width": level.width, "height": level.height, "placements": Room(len(level.pieces))}
    placements = [
        (x, y, symbols.types[kind], owner, facing)
        for x, y, kind, owner, facing in level.in_creation_order()
    ]
    return np.concatenate([pack(PackedLevel, head).words, np.array(placements, np.int32).ravel()])
