"""One run of the search: its memory, and the tree of states that it leaves."""

import math
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from griddly_lite._compiler.packing import Room, pack
from griddly_lite._compiler.plan import Plan
from griddly_lite._kernel import jit
from griddly_lite._kernel.codes import LARGEST
from griddly_lite._kernel.memory import Span, struct_in, words_of
from griddly_lite._kernel.program import Program
from griddly_lite._kernel.world import World
from griddly_lite._language.problems import GameRuleError
from griddly_lite._runtime.events import EventLog
from griddly_lite._runtime.faults import rule_error
from griddly_lite._runtime.games import Games
from griddly_lite._search.archive import Archive
from griddly_lite._search.kernel.expand import search_on
from griddly_lite._search.kernel.structs import FAULT, PRIORITIES, TIERS, WINDOW, Run, State
from griddly_lite._search.traits import traits_of
from griddly_lite._sim.options import Options

_KEYS, _COUNTERS = 1.5, 12
"""Room for each node."""
_SNAPSHOT_SHARE = 0.25
_DEEPEST_ARCHIVED = 2000
_MOST_ATOMS, _MOST_OPTIONS = 256, 4096
_BY_OBJECT, _BY_ENTRY = ("objects", "variables"), ("queue", "entries", "entry_metadata")


@dataclass(frozen=True)
class Start:
    """A level as it stands after a reset."""

    plan: Plan
    world: NDArray[np.int32]

    @classmethod
    def of(cls, options: Options, seed: int) -> "Start":
        jit.prepare("the search")
        games = Games(options.plan(), 1, 1, options.levels)
        games.seed([seed])
        games.restart()
        return cls(games.plan, games.memory[1][0])

    @property
    def players(self) -> int:
        return self.plan.game.rules.players

    @property
    def drew(self) -> bool:
        """Whether the reset drew a random number, so that it depends on the seed."""
        world = struct_in(World, self.world[np.newaxis], 0)
        return world.random_index != 0 or world.random[0] != world.key

    def nodes_in(self, memory: int) -> int:
        """How many a run can have in this many bytes."""
        room = (1 - _SNAPSHOT_SHARE) * memory - self._bytes_for(0)
        return min(
            int(room // (self._bytes_for(1) - self._bytes_for(0))), (1 << 30) // (9 + self.players)
        )

    def snapshot_room(self, nodes: int, memory: int) -> int:
        """In words: what the nodes leave of the memory, as far as it can be of use."""
        spare = min((memory - self._bytes_for(nodes)) // 4, 500 * nodes, 1 << 29)
        return 4 * len(self.world) + max(0, spare)

    def _bytes_for(self, nodes: int) -> int:
        fixed = 4 * (TIERS * PRIORITIES + 8 * len(self.world) + self.plan.program.size)
        # The archive is picked with some more bytes for each node.
        each = 4 * (State.WORDS + self.players + 1) + int(8 * _KEYS) + _COUNTERS + 10
        return fixed + nodes * each

    def actions(self, choices: NDArray[np.int32]) -> NDArray[np.int64]:
        """By step, player and part."""
        parts = np.unravel_index(choices.reshape(-1, self.players), self.plan.action_parts)
        return np.stack(parts, axis=-1).astype(np.int64)


class SearchRun:
    def __init__(self, start: Start, nodes: int, memory: int, fields: dict[str, Any]) -> None:
        """`fields` are those of a `Run` that differ from run to run."""
        plan, self._start = start.plan, start
        rooms = {
            "actions": start.players * len(plan.action_parts),
            "options": start.players * (2 + min(math.prod(plan.action_parts), _MOST_OPTIONS)),
            "atoms": _MOST_ATOMS,
            "least": TIERS,
            "sizes": TIERS,
            "nodes": nodes,
            "choices": nodes * start.players,
            "path": nodes,
            "snapshots": start.snapshot_room(nodes, memory),
            "heads": TIERS * PRIORITIES,
        }
        values = {"bound": LARGEST, "radius": LARGEST, "regions": _regions(start.world)}
        values |= traits_of(plan.game).tables | fields
        self._runs = pack(Run, values | {name: Room(n) for name, n in rooms.items()}).rows(1)
        self._programs = plan.program.sparse_rows(1)
        self._program = struct_in(Program, self._programs, 0)
        self.events = EventLog(plan, self._programs)
        self._worlds = np.tile(start.world, (3, 1))
        self._keys = np.zeros((1, int(_KEYS * nodes) + len(fields.get("line", ()))), np.int64)
        self._counters = np.zeros((1, _COUNTERS * nodes + 2 * WINDOW), np.uint8)
        self.state = struct_in(Run, self._runs, 0)

    def advance(self) -> int:
        """Search for a few milliseconds, without the GIL. Returns how the run stands."""
        outcome = search_on(self._programs, self._worlds, self._runs, self._keys, self._counters)
        if outcome == FAULT:
            error = rule_error(self._start.plan, self._program)
            actions = self._start.actions(self.line()).squeeze().tolist()
            raise GameRuleError(f"{error}\nThe search met it after the actions {actions}.")
        return outcome

    def line(self) -> NDArray[np.int32]:
        """The choices that lead to the win, by step and player."""
        return self._table(self.state.choices, self._start.players)[self._path()]

    def _path(self) -> list[int]:
        nodes, path = self.state.nodes, [self.state.winner]
        while (parent := nodes[path[-1]].parent) > 1:
            path.append(parent)
        return path[::-1]

    def archive(self, most: int) -> Archive:
        """An even sample of the most novel states, with all that lie on the way to them."""
        nodes = self._table(self.state.nodes, State.WORDS)
        parents, depths, novelty = (
            nodes[:, State.FIELDS[name][0]] for name in ("parent", "depth", "novelty")
        )
        is_novel = (novelty <= 1) & (depths <= _DEEPEST_ARCHIVED)
        is_novel[[0, self.state.winner]] = False
        found = np.flatnonzero(is_novel)
        kept, found = np.zeros(len(nodes), bool), found[:: 1 + len(found) // most]
        kept[:2] = True
        kept[self._path()[:-1]] = True
        while len(found := np.unique(found[~kept[found]])):
            kept[found] = True
            found = parents[found].astype(np.intp)
        order = np.flatnonzero(kept)[1:]
        choices = self._table(self.state.choices, self._start.players)[order]
        numbers = np.where(order > 1, np.searchsorted(order, parents[order]), -1)
        return Archive(numbers, self._start.actions(choices), depths[order])

    def _table(self, span: Span[Any], width: int) -> NDArray[np.int32]:
        return self._runs[0, span.at : span.at + max(self.state.count, 2) * width].reshape(
            -1, width
        )


def _regions(row: NDArray[np.int32]) -> list[dict[str, int]]:
    """The world's header and spans, with those that touch joined."""
    world, spans = struct_in(World, row[np.newaxis], 0), []
    for name, (_, kind) in World.FIELDS.items():
        if get_args(kind) and name != "mask_rows" and len(span := getattr(world, name)):
            words = len(span) * words_of(get_args(kind)[0])
            if name in _BY_OBJECT:
                spans.append({"start": span.at, "per_object": words // len(world.objects)})
            elif name in _BY_ENTRY:
                spans.append({"start": span.at, "per_entry": words // len(world.entries)})
            else:
                spans.append({"start": span.at, "words": words})
    regions = [{"start": 0, "words": World.WORDS}]
    for one in sorted(spans, key=lambda one: one["start"]):
        last = regions[-1]
        if last.keys() == {"start", "words"} and last["start"] + last["words"] == one["start"]:
            regions[-1] = one | {
                "start": last["start"],
                "words": last["words"] + one.get("words", 0),
            }
        else:
            regions.append(one)
    return regions
