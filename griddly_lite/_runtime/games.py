"""The arrays of some games of one kind, and the calls into the kernel that change them."""

import math
import time
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarena._base.errors import InputError
from gridarena._base.machine import require_memory
from griddly_lite._compiler.plan import Plan, pack_level
from griddly_lite._compiler.views import View
from griddly_lite._kernel import advance, entry, jit
from griddly_lite._kernel.advance import Array
from griddly_lite._kernel.codes import NONE
from griddly_lite._kernel.memory import struct_in
from griddly_lite._kernel.program import Program
from griddly_lite._kernel.world import World
from griddly_lite._language.levels import Level
from griddly_lite._runtime.events import EventLog
from griddly_lite._runtime.faults import rule_error
from griddly_lite._runtime.position import Position
from griddly_lite._runtime.specialisation import Specialisation, specialisation_for
from griddly_lite._runtime.threads import Call, ThreadPool

_INTERPRETER: Callable[..., Call] = partial(partial, entry.work)


class Games:
    """Each episode draws one of `levels`. Without any, `set_level` gives each game its own.

    The result arrays have a row for each slot, and are rewritten in place. One thread at a time may
    call in: the batch's adapters and the old API hold locks.
    """

    def __init__(self, plan: Plan, games: int, threads: int, levels: Sequence[Level] = ()) -> None:
        jit.prepare()
        self.plan, self.games = plan, games
        self.players = plan.game.rules.players
        seen = math.prod(plan.view.shape) * (4 if plan.view.is_table else 1)
        size = 4 * plan.world.size + self.players * (seen + math.prod(plan.action_parts))
        require_memory(games * size, f"{games:,} games of {plan.game.file_name}", "Use fewer.")
        if plan.tables.printed:
            # Threads take games as they come free, which would shuffle the lines.
            threads = 1
        try:
            self._allocate(threads)
        except (MemoryError, OSError, ValueError):
            raise InputError(
                f"{games:,} games of {plan.game.file_name} do not fit in memory. Use fewer."
            ) from None
        self.events = EventLog(plan, self._programs)
        self._thread_pool = ThreadPool(threads, games)
        self.limit_threads = self._thread_pool.limit
        self._orders, self._all_step = np.zeros(games, np.uint8), False
        self._actions = self._samples = np.zeros((games, 0), np.int64)
        self._listed = len(levels)
        self._bind_work = _INTERPRETER
        self._awaited: Specialisation | None = None
        # After the listed levels comes a row for one that is played once.
        self._levels = np.zeros((len(levels) + 1 if levels else games, 1), np.int32)
        self._next_levels = (
            np.full(games, NONE, np.int32) if levels else np.arange(games, dtype=np.int32)
        )
        self._bind()
        for row, level in enumerate(levels):
            self.set_level(row, level)
        self._spare_worlds: NDArray[np.int32] | None = None
        self._tape_for_a_game = 4096

    def _allocate(self, threads: int) -> None:
        plan, slots = self.plan, self.games * self.players
        self._programs = plan.program.sparse_rows(threads)
        self._worlds = plan.world.rows(self.games)
        dtype = np.int32 if plan.view.is_table else np.uint8
        self.observations: Array = np.zeros((slots, *plan.view.shape), dtype)
        self.joint_masks = np.zeros((slots, *plan.action_parts), np.int8)
        self.component_masks = np.zeros((slots, sum(plan.action_parts)), np.int8)
        self.rewards = np.zeros(slots)
        outcomes = np.zeros((4, slots), np.uint8)
        self.terminated = outcomes[advance.TERMINATED].view(bool)
        self.truncated = outcomes[advance.TRUNCATED].view(bool)
        self.results = outcomes[advance.RESULT].view(np.int8)
        self.episode_starts = outcomes[advance.STARTED].view(bool)
        self.played_levels = np.full(slots, NONE, np.int32)
        """The index in `levels`, or NONE."""
        pictures, joint, components = (
            array.reshape(self.games, -1).view(np.uint8)
            for array in (self.observations, self.joint_masks, self.component_masks)
        )
        tables = (
            self.observations.reshape(self.games, -1)
            if plan.view.is_table
            else np.zeros((0, 0), np.int32)
        )
        self._outputs = (
            pictures,
            tables,
            joint,
            components,
            self.rewards,
            outcomes,
            self.played_levels,
        )

    @property
    def _arguments(self) -> tuple[Any, ...]:
        games = self._programs, self._worlds, self._levels, self._listed, self._next_levels
        return *games, self._orders, self._actions, self._samples, *self._outputs

    def _bind(self) -> None:
        """After any of the arrays has been replaced."""
        self._thread_pool.bind(self._bind_work, *self._arguments)

    def read_actions_from(self, rows: NDArray[np.int64]) -> None:
        """From now on, a `step` that is given this array need not copy it."""
        self._actions, self._bind_work, self._awaited = rows, _INTERPRETER, None
        if not self.program.keeps_history:
            self._awaited = specialisation_for(self.plan, self.games, rows.shape[1])
        self._bind()

    def specialise(self) -> None:
        """Go over to the game's own machine code without waiting for it to be due."""
        arguments = self._thread_pool.board, 0, entry.ADVANCE, *self._arguments
        if self._awaited and (function := self._awaited.compile(self.plan, arguments)):
            self._bind_work = function.bind
            self._bind()
        self._awaited = None

    def keep_interpreting(self) -> None:
        self._awaited = None

    @property
    def is_specialised(self) -> bool:
        return self._bind_work is not _INTERPRETER

    @property
    def program(self) -> Program:
        return struct_in(Program, self._programs, 0)

    @property
    def memory(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The programs and the worlds, for compiled code to read. `load` replaces the worlds."""
        return self._programs, self._worlds

    def world(self, game: int) -> World:
        return struct_in(World, self._worlds, game)

    def set_level(self, row: int, level: Level) -> None:
        assert level.width <= self.plan.width, "callers check the size"
        assert level.height <= self.plan.height, "callers check the size"
        words = pack_level(level, self.plan.tables.symbols)
        if (lacking := len(words) - self._levels.shape[1]) > 0:
            self._levels = np.pad(self._levels, [(0, 0), (0, lacking + len(words) // 4)])
            self._bind()
        self._levels[row, : len(words)] = words

    def seed(self, seeds: Sequence[int | None]) -> None:
        folded = [-1 if seed is None else seed % (2**63 - 1) for seed in seeds]
        entry.seed_games(self._worlds, np.array(folded, np.int64))

    def reseed(self, games: NDArray[np.integer[Any]], seeds: Sequence[int]) -> None:
        """Give games under way fresh random streams."""
        try:
            folded = np.array(seeds, np.int64)
        except OverflowError:
            folded = np.array([seed % (2**63 - 1) for seed in seeds], np.int64)
        assert len(folded) == len(games)
        entry.reseed_games(self._worlds, self._indices(games), folded)

    def restart(self, games: NDArray[np.bool_] | None = None) -> None:
        self._advance(
            advance.RESTART if games is None else np.where(games, advance.RESTART, advance.KEEP)
        )

    def restart_in(self, level: Level | int, games: NDArray[np.bool_]) -> None:
        """Start this level, or the listed one of this index, in place of a drawn one."""
        if not isinstance(level, int):
            self.set_level(self._listed, level)
        chosen = self._next_levels.copy()
        self._next_levels[:] = level if isinstance(level, int) else self._listed
        try:
            self.restart(games)
        finally:
            self._next_levels[:] = chosen

    def choose_levels(self, levels: NDArray[np.integer[Any]]) -> None:
        """By game, the index of the listed level that its next episodes play, or NONE to draw."""
        assert self._listed and NONE <= levels.min() <= levels.max() < self._listed  # noqa: PT018
        self._next_levels[:] = levels

    def step(self, actions: NDArray[np.int64]) -> None:
        """A row for each game. Action types must be in range; nothing else need be."""
        if actions is not self._actions:
            if actions.shape != self._actions.shape:
                self.read_actions_from(np.zeros(actions.shape, np.int64))
            self._actions[:] = actions
        if self._awaited and self._awaited.is_due:
            self.specialise()
        if self._awaited is None:
            self._advance()
            return
        began = time.thread_time()
        self._advance()
        self._awaited.seconds_interpreted += time.thread_time() - began

    def step_single(self, actions: list[int]) -> None:
        """The same for an engine of one game, without the cost of making an array."""
        if len(actions) != self._actions.size:
            self.step(np.array([actions], np.int64))
            return
        self._actions[0] = actions
        self._advance()

    def _advance(self, orders: Array | int | None = None) -> None:
        """Without orders, every game steps."""
        if orders is not None or not self._all_step:
            self._all_step = False
            self._orders[:] = advance.STEP if orders is None else orders
            self._all_step = orders is None
        failed = self._thread_pool.run(entry.ADVANCE)
        if self.plan.tables.printed:
            self.events.write_prints()
        if failed != NONE:
            raise rule_error(self.plan, struct_in(Program, self._programs, failed))

    def sample(self, actions: NDArray[np.int64]) -> None:
        if actions is not self._samples:
            self._samples = actions
            self._bind()
        self._thread_pool.run(entry.SAMPLE)

    def observe(self, view: View, player: int) -> Array:
        """Game 0 in a new array, for any view. Player 0 is the global observer."""
        flat = np.zeros((1, math.prod(view.shape)), np.int32 if view.is_table else np.uint8)
        state = self._programs, view.packed, self._worlds
        if view.is_table:
            entry.tabulate_one(*state, player, flat)
        elif view.options.kind != "None":
            entry.draw_one(*state, player, flat)
        return flat.reshape(view.shape)

    def valid_ids(self, x: int, y: int, action: str) -> list[int]:
        number, found = self.plan.tables.symbols.actions[action], self._found
        count = entry.list_valid_ids(self._programs, self._worlds, x, y, number, found)
        ids: list[int] = found[0, :count].tolist()
        return ids

    def actors(self, player: int) -> list[list[int]]:
        """x, y and type of each of the player's objects in game 0 that can act."""
        count = entry.list_actors(self._programs, self._worlds, player, self._found)
        actors: list[list[int]] = self._found[0, : 3 * count].reshape(count, 3).tolist()
        return actors

    @cached_property
    def _found(self) -> NDArray[np.int32]:
        """Room for the lists that the kernel writes: of actors, of objects and of ids."""
        world, actions = self.world(0), self.plan.tables.fields["actions"]
        lengths = [3 * len(world.places), len(world.objects), *(len(a["inputs"]) for a in actions)]
        return np.empty((1, max(lengths)), np.int32)

    def copy(self) -> "Games":
        """The same games, on one thread and without history."""
        other = Games(self.plan, self.games, 1)
        other._levels, other._listed = self._levels.copy(), self._listed
        other._next_levels = self._next_levels.copy()
        other._bind()
        other._worlds[:] = self._worlds
        for theirs, ours in zip(other._outputs, self._outputs, strict=True):
            theirs[:] = ours
        return other

    def save(self, first: int = 0, end: int | None = None) -> NDArray[np.int32]:
        """The games in the format of the kernel's codec."""
        end = self.games if end is None else end
        # The position on the tape is an int32.
        if (end - first) * self.plan.world.size >= 1 << 31:
            raise InputError(f"{end - first:,} such games are too many for a snapshot. Use fewer.")
        while True:
            length = (end - first) * self._tape_for_a_game
            tape = np.empty((1, length), np.int32)
            tape[0, 0] = 1
            entry.save_games(self._programs, self._worlds, first, end, tape, self._found)
            if tape[0, 0] <= length:
                return tape[0, 1 : tape[0, 0]]
            self._tape_for_a_game = 2 * int(tape[0, 0]) // (end - first)

    def load(self, numbers: NDArray[np.int32]) -> None:
        """If the numbers describe no possible games, the present ones stay as they are."""
        if self._spare_worlds is None:
            what = f"Loading a state of {self.games:,} games"
            require_memory(2 * self._worlds.nbytes, what, "Use fewer.")
            self._spare_worlds = self.plan.world.rows(self.games)
        self._decode(numbers, self._spare_worlds)
        self._worlds, self._spare_worlds = self._spare_worlds, self._worlds
        self.joint_masks[:] = 0
        self.played_levels[:] = NONE
        self._bind()
        self._advance(advance.REFRESH)

    def load_game(
        self, numbers: NDArray[np.int32], games: NDArray[np.integer[Any]], level: int
    ) -> None:
        """Put one saved game, which plays the listed `level` or NONE, in the place of `games`."""
        self._decode(numbers, self._spare_world)
        self._fork(self._spare_world, games, level)

    def copy_game(self, source: int, games: NDArray[np.integer[Any]]) -> None:
        assert 0 <= source < self.games
        level = self.played_levels[source * self.players]
        self._fork(self._worlds[source : source + 1], games, level)

    def _fork(self, source: NDArray[np.int32], games: NDArray[np.integer[Any]], level: int) -> None:
        games = self._indices(games)
        entry.copy_games(self._programs, self._worlds, games, source)
        self.played_levels.reshape(self.games, -1)[games] = level
        orders = np.full(self.games, advance.KEEP, np.uint8)
        orders[games] = advance.REFRESH
        self._advance(orders)

    def _indices(self, games: NDArray[np.integer[Any]]) -> NDArray[np.int64]:
        """The kernel checks no index."""
        indices = np.array(games, np.int64)
        assert (indices.view(np.uint64) < self.games).all(), "the adapters check the games"
        return indices

    @cached_property
    def _spare_world(self) -> NDArray[np.int32]:
        return self.plan.world.rows(1)

    def _decode(self, numbers: NDArray[np.int32], worlds: NDArray[np.int32]) -> None:
        tape = np.concatenate([np.ones(1, np.int32), numbers], dtype=np.int32)[np.newaxis]
        entry.load_games(self._programs, worlds, tape)
        if tape[0, 0] != tape.shape[1]:
            raise InputError(
                "This state describes no possible game within this environment's size and "
                "limits. Use another state, or make the environment with the options that the "
                "state came from."
            )

    def position(self, game: int = 0) -> Position:
        return Position.decode(self.save(game, game + 1), self.plan.tables.symbols)

    def close(self) -> None:
        self._thread_pool.close()
