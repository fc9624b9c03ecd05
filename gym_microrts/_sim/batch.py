"""µRTS games behind the batch protocol."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import ArrayLike, NDArray

from gridarena._base.errors import Error, InputError
from gridarena._core.batch import AGENT, Array, Batch, Journal, Policy, name_of
from gridarena._core.game_states import GameStates, require_same_step
from gym_microrts._game.caption import Caption
from gym_microrts._game.position import Order, Position
from gym_microrts._game.rules import MAX_TICKS
from gym_microrts._game.state import GameState
from gym_microrts._java.jvm import int_array, java_calls
from gym_microrts._play.match import orders_at
from gym_microrts._sim.buffers import SlotGroup, check_size
from gym_microrts._sim.encoding import Encoding
from gym_microrts._sim.java_batch import NO_SIDE, JavaBatch
from gym_microrts._sim.journal import MicroRTSJournal
from gym_microrts._sim.options import ENV_ID, SELF, Options
from gym_microrts._sim.snapshots import (
    VERSION,
    SavedBatch,
    Snapshots,
    impossible_state,
    split_batch,
)


class MicroRTSBatch(Batch):
    """Java starts at the first reset, so that a batch can be made before workers are forked."""

    env_id = ENV_ID
    reset_options = ("map",)

    def __init__(self, options: Options) -> None:
        self.options = options
        self.weights = np.array(options.weights)
        """The engine reads these on every step."""
        slots_of_game = [2 if opponent == SELF else 1 for opponent in options.opponents]
        self.game_of_slot = np.repeat(np.arange(len(slots_of_game)), slots_of_game)

        self._policies: list[Policy] = list(
            {id(one): one for one in options.opponents if callable(one)}.values()
        )
        side_of = {id(policy): side for side, policy in enumerate(self._policies, start=1)}
        self._against = [
            0 if one == SELF else side_of.get(id(one), NO_SIDE) for one in options.opponents
        ]
        self._side_plans = [(options.encoding, self.num_slots, ENV_ID)] + [
            (options.encoding_for(policy), self._against.count(side), f"The opponent {policy!r}")
            for side, policy in enumerate(self._policies, start=1)
        ]
        self._check_sizes()
        self.observation_space = options.encoding.observation_space()
        self.action_space = options.encoding.action_space()
        self.mask_shape = options.encoding.mask_shape
        self._engine: JavaBatch | None = None
        waits = [encoding.wait_ticks for encoding, _, _ in self._side_plans]
        self._snapshots = Snapshots(options, self._against, waits)
        self._games_of_side = [self.game_of_slot] + [
            np.flatnonzero(np.equal(self._against, side)) for side in side_of.values()
        ]
        self._moment = 0
        """Changes whenever the games do."""

    @property
    def running(self) -> bool:
        return self._engine is not None and self._engine.is_open

    def reset(
        self,
        games: NDArray[np.bool_] | None = None,
        seeds: Sequence[int | None] | None = None,
        options: Mapping[str, Any] | None = None,
        *,
        maps: Array | None = None,
    ) -> None:
        """`maps` gives each game the index of its next map, which it would otherwise draw."""
        index: Array | int | None = maps
        other, capacity = None, 1
        if options and options.get("map") is not None:
            rules = self.options.rules
            layout = rules.map_to_reset_on(options["map"])
            if isinstance(layout, int):
                index = layout
            else:
                other, capacity = layout, replace(rules, maps=(layout,)).max_units
        if not self.running:
            given = seeds or [None] * self.num_games
            games, seeds = None, [secrets.randbits(63) if one is None else one for one in given]
        engine = self._engine_with_room(capacity)
        engine.reset(games, seeds, index, other)
        self._adopt(engine)

    def step(self, actions: ArrayLike, chosen_cells: Array | None = None) -> None:
        """With unit action simulation, only the action at each slot's chosen cell is read."""
        engine = self._running_engine()
        if (limit := self.thread_limit) != engine.thread_limit:
            engine.limit_threads(limit)
        if chosen_cells is not None:
            engine.sides[0].choose_cells(chosen_cells)
        if not self._policies:
            self._moment += 1
            engine.step(actions)
            return
        engine.submit(0, actions)
        for side, policy in enumerate(self._policies, start=1):
            observations = engine.sides[side].views["observations"]
            engine.submit(side, policy(observations, self.policy_infos(side)))
        self._moment += 1
        engine.play()

    def sample_actions(self, copy: bool) -> Array:
        return self._running_engine().sample(copy)

    def teacher_actions(self) -> Array:
        teacher, engine = self.options.teacher, self._running_engine()
        if teacher is None:
            raise InputError('There is no teacher. Make the environment with teacher="marshal".')
        if callable(teacher):
            return engine.sides[0].permitted(teacher(self.observations, self.policy_infos()))
        return engine.advise()

    def policy_infos(self, side: int = 0) -> dict[str, Any]:
        """What a Python policy gets as its info. Side 0 is the caller's slots."""
        infos, moment = self._running_engine().sides[side].infos, self._moment
        games = self._games_of_side[side]

        @cache
        def read(slot: int) -> GameState:
            require_same_step(moment, self._moment)
            return self._state_of(int(games[slot]), int(infos["seat"][slot]))

        return {
            **infos,
            "game_states": GameStates(len(games), read, self._running_engine().sides[side]),
        }

    def add_rejected(self, counts: Array) -> None:
        """Count orders of the last step that were turned down before they reached the engine."""
        self._running_engine().sides[0].add_rejected(counts)

    def get_state(self) -> bytes:
        engine = self._running_engine()
        with java_calls:
            numbers = np.asarray(engine.java.save())
        return self._snapshots.pack_batch(engine.capacity, engine.sides, numbers)

    def set_state(self, state: bytes) -> None:
        saved = self._snapshots.unpack_batch(state)
        engine = self._engine_with_room(saved.capacity)
        _load(engine, saved, can_go_back=engine is self._engine)
        self._adopt(engine)

    def get_game(self, game: int) -> bytes:
        engine = self._running_engine()
        with java_calls:
            numbers = np.asarray(engine.java.saveGame(game))
        index = int(self.infos["map"][self.first_slots[game]])
        return self._snapshots.pack_game(engine.capacity, index, numbers)

    def load_game(self, state: bytes, games: Array) -> None:
        self._running_engine()
        saved = self._snapshots.unpack_game(state)
        engine = self._engine_with_room(saved.capacity)
        if not engine.load_game(saved.numbers, saved.map_index, games):
            raise impossible_state()
        self._adopt(engine)

    def copy_game(self, source: int, games: Array) -> None:
        self._moment += 1
        self._running_engine().copy_game(source, np.asarray(games, np.intp))

    def reseed(self, games: Array, seeds: Sequence[int]) -> None:
        self._running_engine().reseed(np.asarray(games, np.intp), seeds)

    def game_state(self, slot: int) -> GameState:
        self._running_engine()
        return self._state_of(int(self.game_of_slot[slot]), int(self.infos["seat"][slot]))

    @cached_property
    def global_state_space(self) -> Box:
        return self._whole_view.observation_space()

    def global_state(self, game: int) -> Array:
        """Player 0's `rich` observation, without fog."""
        return self._running_engine().observe_whole(game, self._whole_view)

    def position(self, game: int) -> Position:
        with java_calls:
            description = self._running_engine().java.describe(game)
        return Position.from_java(description, self.options.rules.table.names)

    def legal_actions(self, game: int, x: int, y: int) -> list[Order]:
        """Of a player's unit, other than waiting."""
        with java_calls:
            return orders_at(x, y, self._running_engine().java.legalActions(game, x, y))

    def journal(self) -> Journal:
        return MicroRTSJournal(self)

    def draw(self, game: int) -> NDArray[np.uint8]:
        from gym_microrts._drawing import draw

        return draw(self.position(game), self.setting(game))

    def describe(self, game: int) -> str:
        return str(self.setting(game).seen(self.position(game)))

    def setting(self, game: int, callers: Sequence[str] = ()) -> Caption:
        """`callers` names whoever plays the game's slots."""
        options, rules = self.options, self.options.rules
        callers, opponent = callers or [AGENT], options.opponents[game]
        home = name_of(options.pilots[game]) if options.pilots else callers[0]
        away = callers[-1] if opponent == SELF else name_of(opponent)
        seat = self.infos["seat"][self.first_slots[game]]
        board = self.position(game) if rules.limits_by_size else rules
        ticks = rules.time_limit(board.width * board.height)
        # Under unit action simulation the limit can count steps too.
        limit = None if options.simulation or ticks == MAX_TICKS else ticks
        names = (away, home) if seat else (home, away)
        return Caption(rules.table, names, limit, options.render_view)

    def close(self) -> None:
        if self._engine is not None:
            self._engine.close()
            self._engine = None
            del self.observations, self.rewards, self.terminated, self.truncated, self.infos

    def __reduce__(self) -> tuple[Any, ...]:
        options = replace(self.options, weights=tuple(self.weights.tolist()))
        return MicroRTSBatch, (options,), self.get_state() if self.running else None

    def __setstate__(self, state: bytes) -> None:
        self.set_state(state)

    @cached_property
    def _whole_view(self) -> Encoding:
        return Encoding.from_options(
            replace(self.options.rules, fog=False), {"observation": "rich"}
        )

    def _state_of(self, game: int, player: int) -> GameState:
        with java_calls:
            view = self._running_engine().java.describeView(game, player)
        return GameState.from_java(view, player, self.options.rules)

    def _check_sizes(self) -> None:
        for encoding, slots, _ in self._side_plans:
            check_size(encoding, slots)

    def _engine_with_room(self, units: int) -> JavaBatch:
        """The running engine, unless games with so many units need a larger copy of it.

        An engine is sized for what its own maps can pay for, and a game from elsewhere may be
        richer. A new engine takes effect with `_adopt`.
        """
        if self.running and units <= self._running_engine().capacity:
            return self._running_engine()
        capacity = max(units, self.options.rules.max_units)
        self._check_sizes()
        sides = [SlotGroup(*plan) for plan in self._side_plans]
        engine = JavaBatch(self.options, sides, self._against, self.weights, capacity)
        if self.running:
            _load(engine, self._snapshots.unpack_batch(self.get_state()), can_go_back=False)
        return engine

    def _adopt(self, engine: JavaBatch) -> None:
        self._moment += 1
        if engine is self._engine:
            return
        if self.running:
            engine.replace(self._running_engine())
        views = engine.sides[0].views
        self.observations, self.rewards = views["observations"], views["rewards"]
        self.terminated, self.truncated = views["terminated"], views["truncated"]
        self.infos = engine.sides[0].infos
        self._engine = engine

    def _running_engine(self) -> JavaBatch:
        engine = self._engine
        if engine is None or not engine.is_open:
            raise Error(f"{ENV_ID}: the environment has been closed. Call reset() to go on.")
        return engine


def _load(engine: JavaBatch, saved: SavedBatch, can_go_back: bool) -> None:
    values, numbers = split_batch(saved, engine.sides)
    before = [(array, array.copy()) for side in engine.sides for array in side.outcome(VERSION)]
    with java_calls:
        fallback = engine.java.save() if can_go_back else None
        loaded = engine.java.load(int_array(numbers), saved.version, fallback)
    arrays = [array for side in engine.sides for array in side.outcome(saved.version)]
    for array, value in zip(arrays, values, strict=True) if loaded else before:
        array[...] = value
    if not loaded:
        raise impossible_state()
