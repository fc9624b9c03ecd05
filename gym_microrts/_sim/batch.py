"""µRTS games behind the batch protocol."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridarena._base.errors import InputError
from gridarena._core.batch import AGENT, Array, Batch, Journal, Policy, name_of
from gridarena._core.snapshot import SnapshotFormat, digest_of
from gym_microrts._game.caption import Caption
from gym_microrts._game.map import Map
from gym_microrts._game.position import Order, Position
from gym_microrts._game.rules import MAX_TICKS
from gym_microrts._java.jvm import int_array, java_calls
from gym_microrts._play.jar_bot import Bot
from gym_microrts._play.match import orders_at
from gym_microrts._sim.buffers import SlotGroup, check_size
from gym_microrts._sim.java_batch import NO_SIDE, JavaBatch
from gym_microrts._sim.options import SELF, Options

ENV_ID = "MicroRTS-v0"
# Stored snapshots hold a digest of these, so the list must stay as it is.
_UNIT_TYPE_FIELDS = attrgetter(
    *("name", "cost", "hp", "min_damage", "max_damage", "attack_range", "produce_time"),
    *("move_time", "attack_time", "harvest_time", "harvest_amount", "sight_radius"),
    *("is_resource", "is_stockpile", "can_harvest", "can_move", "can_attack", "produces"),
)


class MicroRTSBatch(Batch):
    """Java starts at the first reset, so that a batch can be made before workers are forked."""

    env_id = ENV_ID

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
        for encoding, slots, _ in self._side_plans:
            check_size(encoding, slots)
        self.observation_space = options.encoding.observation_space()
        self.action_space = options.encoding.action_space()
        self.mask_shape = options.encoding.mask_shape
        self._engine: JavaBatch | None = None

    @property
    def running(self) -> bool:
        return self._engine is not None and self._engine.is_open

    def reset(
        self,
        games: NDArray[np.bool_] | None = None,
        seeds: Sequence[int | None] | None = None,
        maps: Array | None = None,
    ) -> None:
        """`maps` gives each game the index of its next map, which it would otherwise draw."""
        if self.running:
            self._running_engine().reset(games, seeds, maps)
            return
        engine = self._make_engine()
        given = seeds or [None] * self.num_games
        engine.reset(None, [secrets.randbits(63) if one is None else one for one in given], maps)
        self._adopt(engine)

    def step(self, actions: ArrayLike, chosen_cells: Array | None = None) -> None:
        """With unit action simulation, only the action at each slot's chosen cell is read."""
        engine = self._running_engine()
        engine.sides[0].submit(actions)
        if chosen_cells is not None:
            engine.sides[0].choose_cells(chosen_cells)
        if self._policies:
            for policy, side in zip(self._policies, engine.sides[1:], strict=True):
                side.submit(policy(side.views["observations"], dict(side.infos)))
        engine.step()

    def sample_actions(self, copy: bool) -> Array:
        engine = self._running_engine()
        with java_calls:
            engine.java.sample()
        return engine.sides[0].collect_sample(copy)

    def teacher_actions(self, copy: bool) -> Array:
        if self.options.teacher is None:
            raise InputError('There is no teacher. Make the environment with teacher="marshal".')
        engine = self._running_engine()
        engine.advise()
        return engine.sides[0].collect_sample(copy)

    def get_state(self) -> bytes:
        engine = self._running_engine()
        with java_calls:
            games = np.asarray(engine.java.save(), "<i4").tobytes()
        return self._snapshots.pack(b"".join(side.save_outcome() for side in engine.sides) + games)

    def set_state(self, state: bytes) -> None:
        payload = self._snapshots.unpack(state)
        engine = self._running_engine() if self.running else self._make_engine()
        ends = np.cumsum([len(side.save_outcome()) for side in engine.sides]).tolist()
        if len(payload) <= ends[-1] or (len(payload) - ends[-1]) % 4:
            raise InputError("This state is damaged: it has the wrong length. Use another.")
        outcomes = b"".join(side.save_outcome() for side in engine.sides)
        with java_calls:
            games = int_array(np.frombuffer(payload, "<i4", offset=ends[-1]))
            loaded = engine.java.load(games, engine.java.save() if self.running else None)
        for side, start in zip(engine.sides, [0, *ends], strict=False):
            side.load_outcome((payload if loaded else outcomes)[start:])
        if not loaded:
            raise InputError("This state is damaged: it describes no possible game. Use another.")
        self._adopt(engine)

    def position(self, game: int) -> Position:
        with java_calls:
            description = self._running_engine().java.describe(game)
        return Position.from_java(description, self.options.rules.table.names)

    def legal_actions(self, game: int, x: int, y: int) -> list[Order]:
        """Of a player's unit, other than waiting."""
        with java_calls:
            return orders_at(x, y, self._running_engine().java.legalActions(game, x, y))

    def journal(self) -> Journal:
        from gym_microrts._sim.journal import MicroRTSJournal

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
        seat = self.infos["seat"][np.searchsorted(self.game_of_slot, game)]
        # Under unit action simulation the limit counts steps.
        limit = None if options.simulation or rules.max_ticks == MAX_TICKS else rules.max_ticks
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

    def _make_engine(self) -> JavaBatch:
        sides = [SlotGroup(*plan) for plan in self._side_plans]
        return JavaBatch(self.options, sides, self._against, self.weights)

    def _adopt(self, engine: JavaBatch) -> None:
        views = engine.sides[0].views
        self.observations, self.rewards = views["observations"], views["rewards"]
        self.terminated, self.truncated = views["terminated"], views["truncated"]
        self.infos = engine.sides[0].infos
        self._engine = engine

    def _running_engine(self) -> JavaBatch:
        assert self._engine is not None, "the adapters check that the batch is running"
        return self._engine

    @cached_property
    def _snapshots(self) -> SnapshotFormat:
        """A state fits any batch whose games go the same way, whatever it observes."""
        options, rules = self.options, self.options.rules
        maps = [_contents(one) if isinstance(one, Map) else one.name for one in rules.maps]
        opponents = [
            one if isinstance(one, str) else one.name if isinstance(one, Bot) else side
            for one, side in zip(options.opponents, self._against, strict=True)
        ]
        return SnapshotFormat(
            {
                "env": ENV_ID,
                "num_envs": self.num_slots,
                "map": digest_of(maps),
                "opponent": digest_of(opponents),
                "unit_types": digest_of(list(map(_UNIT_TYPE_FIELDS, rules.table.types))),
                "conflict_strategy": rules.table.conflict_strategy,
                "partial_obs": rules.fog,
                "max_steps": rules.max_ticks,
                "seat": options.seat,
                "skip_ticks": options.skip_ticks,
                "frame_skip": options.frame_skip,
                "wait_ticks": [encoding.wait_ticks for encoding, _, _ in self._side_plans],
            }
        )


def _contents(layout: Map) -> list[object]:
    units = [(u.id, u.type, u.owner, u.x, u.y, u.hp, u.load) for u in layout.units]
    return [layout.width, layout.height, layout.stock, sorted(layout.walls), units]
