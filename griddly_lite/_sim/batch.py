"""Grid games behind the batch protocol."""

import secrets
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium.spaces import Box, Discrete
from numpy.typing import ArrayLike, NDArray

from gridarena._base.errors import InputError, whole_number
from gridarena._core.batch import Array, Batch, Journal, read_only
from gridarena._spaces import MaskedMultiDiscrete
from griddly_lite._compiler.views import ObserverOptions, View
from griddly_lite._drawing.colours import Colour, owner_colours
from griddly_lite._drawing.observers import picture_observers
from griddly_lite._kernel.program import Event, Tally
from griddly_lite._language.levels import Level
from griddly_lite._language.looks import IMAGE_KINDS
from griddly_lite._language.problems import GameRuleError
from griddly_lite._sim.actions import ActionBuffer
from griddly_lite._sim.options import ENV_ID, Options
from griddly_lite._sim.planes import plane_names, state_planes
from griddly_lite._sim.snapshots import Snapshots

if TYPE_CHECKING:
    from griddly_lite._drawing.canvas import Canvas
    from griddly_lite._drawing.frames import Frame, Framer
    from griddly_lite._drawing.observations import ImageObserver
    from griddly_lite._runtime.games import Games
    from griddly_lite._runtime.position import Position
    from griddly_lite._sim.state import GameState
    from griddly_lite._sim.trace import BehaviourCount, Trace


class GridBatch(Batch):
    """Every player of every game is a slot. The interpreter is loaded at the first reset."""

    env_id = ENV_ID
    reset_options = ("level",)

    def __init__(self, options: Options, games: int, threads: object) -> None:
        self.options, self.plan = options, options.plan()
        self._threads = options.threads_for(games, threads)
        self._players = options.game.rules.players
        self.game_of_slot = np.repeat(np.arange(games), self._players)
        self._images = images = self._image_observer()
        self.observation_space = images.space if images else _observation_space(self.plan.view)
        self.feature_names = ("red", "green", "blue") if images else self.plan.view.names
        sizes = self.plan.action_parts * options.actions_per_step
        self.action_space = Discrete(sizes[0]) if len(sizes) == 1 else MaskedMultiDiscrete(sizes)
        self._snapshots = Snapshots(options, games)
        self._log = np.zeros((0, Event.WORDS), np.int32)
        self._tallies = np.zeros((len(self.plan.tables.symbols.behaviours), Tally.WORDS), np.int64)
        self._engine: Games | None = None
        self._canvas: Canvas | None = None
        self._framer: Framer | None = None

    @property
    def running(self) -> bool:
        return self._engine is not None

    def reset(
        self,
        games: NDArray[np.bool_] | None = None,
        seeds: Sequence[int | None] | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        named = (options or {}).get("level")
        levels = [] if named is None else self.options.levels_to_reset_on(named, self.num_games)
        engine = self._engine or self._make_engine()
        given = list(seeds or [None] * self.num_games)
        if self._engine is None:
            games, given = None, [secrets.randbits(63) if one is None else one for one in given]
        chosen = np.ones(self.num_games, bool) if games is None else games
        if seeds or self._engine is None:
            engine.seed([seed if on else None for seed, on in zip(given, chosen, strict=True)])
        try:
            self._restart(engine, chosen, levels)
        except GameRuleError:
            self.close()
            raise
        finally:
            if self.options.trace and games is None:  # an autoreset keeps the last step's trace
                self._log = engine.events.rows()
        self._adopt(engine)

    def _restart(self, engine: "Games", games: NDArray[np.bool_], levels: list[Level]) -> None:
        if self.options.generator:
            self._generate_levels(engine, games, levels)
        if self.options.generator or not levels:
            engine.restart(games)
            return
        games_on: dict[int, list[int]] = {}
        for game in np.flatnonzero(games).tolist():
            games_on.setdefault(id(levels[game]), []).append(game)
        for alike in games_on.values():
            chosen, level = np.zeros_like(games), levels[alike[0]]
            chosen[alike], index = True, self._snapshots.index_of(level)
            engine.restart_in(level if index is None else index, chosen)

    def step(self, actions: ArrayLike) -> None:
        engine = self._running_engine()
        checked = self._actions.checked(actions)
        if self.options.generator:
            self._generate_levels(engine, (engine.terminated | engine.truncated)[:: self._players])
        engine.limit_threads(self.thread_limit)
        try:
            engine.step(checked)
        except GameRuleError:
            self.close()  # some games are half way through the step
            raise
        finally:
            if self.options.trace:
                self._log = engine.events.rows()
                self._tallies += engine.events.take_tallies()
        if self.options.actions_per_step > 1:
            self._repeat_masks(engine)
        if self._canvas:
            self._canvas.update()

    def choose_levels(self, levels: ArrayLike) -> None:
        chosen, listed = np.asarray(levels), len(self.options.levels)
        if self.options.generator:
            raise InputError("choose_levels needs a list of levels, and this has a generator.")
        is_whole = chosen.shape == (self.num_games,) and chosen.dtype.kind in "iu"
        if not (is_whole and chosen.min() >= -1 and chosen.max() < listed):
            raise InputError(
                f"choose_levels takes {self.num_games} integers, one for each game: an index in "
                f"the list of levels, from 0 to {listed - 1}, or -1 to draw one."
            )
        self._running_engine().choose_levels(chosen)

    def sample_actions(self, copy: bool) -> Array:
        self._running_engine().limit_threads(self.thread_limit)
        self._running_engine().sample(self._actions.sampled_rows)
        return self._actions.sampled.copy() if copy else self._actions.sampled

    def get_state(self) -> bytes:
        engine = self._running_engine()
        return self._snapshots.pack_batch(engine.save(), engine.played_levels[:: self._players])

    def set_state(self, state: bytes) -> None:
        numbers, levels = self._snapshots.unpack_batch(state)
        self.load(numbers)
        self._running_engine().played_levels[:] = levels.repeat(self._players)

    def get_game(self, game: int) -> bytes:
        level = int(self.infos["level"][game * self._players])
        return self._snapshots.pack_game(self.state_of(game), level)

    def load_game(self, state: bytes, games: NDArray[np.integer[Any]]) -> None:
        numbers, level = self._snapshots.unpack_game(state)
        self._running_engine().load_game(numbers, games, level)
        self._adopt(self._running_engine())

    def copy_game(self, source: int, games: NDArray[np.integer[Any]]) -> None:
        self._running_engine().copy_game(source, games)
        self._adopt(self._running_engine())

    def reseed(self, games: NDArray[np.integer[Any]], seeds: Sequence[int]) -> None:
        self._running_engine().reseed(games, seeds)

    def game_state(self, slot: int) -> "GameState":
        from griddly_lite._sim.state import game_state

        game, seat = divmod(slot, self._players)
        return game_state(self.position(game), self.plan.tables.symbols, seat + 1)

    def global_state(self, game: int) -> Array:
        return state_planes(self.state_of(game), self.plan.tables.symbols, self.options.size)

    @cached_property
    def global_state_names(self) -> tuple[str, ...]:
        return plane_names(self.options.game.rules)

    @cached_property
    def global_state_space(self) -> Box:
        shape = len(self.global_state_names), *self.options.size
        return Box(-(2**31), 2**31 - 1, shape, np.int32)

    def trace(self, game: int) -> "Trace":
        from griddly_lite._sim.trace import read_trace

        self._require_tracing("trace")
        return read_trace(self.plan, self._log, whole_number("game", game, 0, self.num_games - 1))

    def behaviour_counts(self) -> "list[BehaviourCount]":
        from griddly_lite._sim.trace import behaviour_counts

        self._require_tracing("behaviour_counts")
        if self._engine is not None:
            self._tallies += self._engine.events.take_tallies()
        return behaviour_counts(self.plan, self._tallies)

    def _require_tracing(self, call: str) -> None:
        if not self.options.trace:
            raise InputError(f"{ENV_ID}: {call}() needs an environment made with trace=True.")

    def state_of(self, game: int) -> NDArray[np.int32]:
        """What `load` takes in a batch of one game."""
        return self._running_engine().save(game, game + 1).copy()

    def load(self, numbers: NDArray[np.int32]) -> None:
        engine = self._engine or self._make_engine()
        engine.load(numbers)
        self._adopt(engine)

    def position(self, game: int) -> "Position":
        return self._running_engine().position(game)

    def journal(self) -> Journal:
        from griddly_lite._sim.journal import GridJournal

        return GridJournal(self)

    def draw(self, game: int) -> NDArray[np.uint8]:
        return self.frame(game, player=self.options.render_player).pixels

    def frame(
        self,
        game: int = 0,
        observer: str | None = None,
        player: int = 0,
        size: tuple[int, int] | None = None,
    ) -> "Frame":
        """As large as fits in `size`. Player 0 sees the whole level; others, their windows."""
        if self._framer is None:
            from griddly_lite._drawing.frames import Framer

            self._framer = Framer(self._running_engine(), self.options.strict)
        return self._framer.frame(game, observer or self.options.render_observer, player, size)

    @property
    def picture_observers(self) -> tuple[str, ...]:
        """The image observers that the game has looks for, best first."""
        return picture_observers(self.options.game.rules)

    @property
    def owner_colours(self) -> tuple[Colour, ...]:
        """From owner 0, which is neutral. In its own view every player has the colour of 1."""
        return owner_colours(self.options.game.rules)

    def describe(self, game: int) -> str:
        return self.position(game).as_level(self.options.game.rules)

    def close(self) -> None:
        if self._engine is not None:
            self._engine.close()
            self._engine = self._canvas = self._framer = None
            del self.observations, self.rewards, self.terminated, self.truncated, self.infos

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = self.options, self.num_games, self._threads
        return GridBatch, arguments, self.get_state() if self.running else None

    def __setstate__(self, state: bytes) -> None:
        self.set_state(state)

    def _image_observer(self) -> "ImageObserver | None":
        options = self.options
        observer = ObserverOptions.named(options.game.rules, options.observer)
        if observer.kind not in IMAGE_KINDS:
            return None
        from griddly_lite._drawing.observations import ImageObserver

        return ImageObserver(self.plan, observer, options.tile_size, options.strict)

    def _make_engine(self) -> "Games":
        from griddly_lite._runtime.games import Games

        engine = Games(self.plan, self.num_games, self._threads, self.options.levels)
        if self.options.trace:
            engine.events.start_tracing()
        return engine

    def _adopt(self, engine: "Games") -> None:
        repeats = self.options.actions_per_step
        if self._engine is None:
            self._canvas = self._images.canvas(engine) if self._images else None
            self._engine = engine
            self._actions = ActionBuffer(self.plan, self.num_games, self._players, repeats)
            engine.read_actions_from(self._actions.rows)
            masks = engine.component_masks
            self._masks = np.tile(masks, repeats) if repeats > 1 else masks
            seen = self._canvas.pixels if self._canvas else engine.observations
            self.observations, self.rewards = map(read_only, (seen, engine.rewards))
            self.terminated, self.truncated = map(read_only, (engine.terminated, engine.truncated))
            self.infos = {
                "action_mask": read_only(self._masks),
                "joint_action_mask": read_only(engine.joint_masks),
                "result": read_only(engine.results),
                "level": read_only(engine.played_levels),
                "episode_start": read_only(engine.episode_starts),
            }
            if self.options.opponents:
                seats = np.arange(self.num_slots, dtype=np.int32) % self._players
                self.infos["seat"] = read_only(seats)
        elif repeats > 1:
            self._repeat_masks(engine)
        if self._canvas:
            self._canvas.update()

    def _repeat_masks(self, engine: "Games") -> None:
        by_action = self._masks.reshape(self.num_slots, self.options.actions_per_step, -1)
        by_action[:] = engine.component_masks[:, np.newaxis]

    def _generate_levels(
        self, engine: "Games", games: NDArray[np.bool_], given: Sequence[Level] = ()
    ) -> None:
        """A level depends only on its game's seed and on how many episodes went before."""
        for game in np.flatnonzero(games).tolist():
            world = engine.world(game)
            seed = world.key % 2**32, world.episodes % 2**32
            engine.set_level(game, given[game] if given else self.options.generate_level(*seed))

    def _running_engine(self) -> "Games":
        assert self._engine is not None, "the adapters check that the batch is running"
        return self._engine


def _observation_space(view: View) -> Box:
    if view.is_table:
        return Box(-(2**31), 2**31 - 1, view.shape, np.int32)
    largest = np.array(view.largest, np.uint8)[:, np.newaxis, np.newaxis]
    return Box(0, np.broadcast_to(largest, view.shape), view.shape, np.uint8)
