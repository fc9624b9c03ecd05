"""`GymWrapper`."""

import os
import threading
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import gymnasium

from gridarena._base.errors import Error, InputError, brief, unknown_name, whole_number
from griddly_lite._compiler.limits import checked_limits
from griddly_lite._compiler.views import ObserverOptions
from griddly_lite._language.game import report
from griddly_lite._language.levels import Level
from griddly_lite._legacy.actions import action_numbers
from griddly_lite._legacy.history import history_of
from griddly_lite._legacy.loader import GriddlyLoader, LoadedGame
from griddly_lite._legacy.observers import Observer
from griddly_lite._legacy.process import GameProcess, locked
from griddly_lite._legacy.spaces import (
    MultiAgentActionSpace,
    MultiAgentObservationSpace,
    action_space,
    for_players,
)
from griddly_lite._legacy.state import State
from griddly_lite._sim.options import choose_level
from griddly_lite.gd import ObserverType

if TYPE_CHECKING:
    from gridarena._viewer.display import Window

_OBSERVER_NAMES = dict(
    zip(
        ObserverType,
        ("None", "Vector", "Entity", "ASCII", "Isometric", "Block2D", "Sprite2D"),
        strict=True,
    )
)
_RESET_OPTIONS = ("level", "level_id", "level_string", "global_observations")
_TYPE_OF_KIND = {name: kind for kind, name in _OBSERVER_NAMES.items()}


class NotRunningError(Error, RuntimeError):
    """Griddly raises a `RuntimeError` for a step before `reset` or after the end."""


class GymWrapper(gymnasium.Env[Any, Any]):
    """Griddly's environment, with the API of old Gym. New code uses `GridGame-v0`.

    Unknown keywords are ignored, as they are in Griddly.
    """

    metadata = {"render_modes": ["human", "rgb_array"], "render_fps": 30}  # noqa: RUF012
    """The render modes and the frame rate."""
    reward_range = (-float("inf"), float("inf"))
    """Old Gym's bounds on a reward."""
    game: GameProcess
    """The running game, with the methods of Griddly's native object."""

    def __init__(
        self,
        yaml_file: str | os.PathLike[str] | None = None,
        yaml_string: str | None = None,
        level: int | None = 0,
        global_observer_type: object = ObserverType.VECTOR,
        player_observer_type: object = ObserverType.VECTOR,
        max_steps: int | None = None,
        gdy: LoadedGame | None = None,
        game: GameProcess | None = None,
        *,
        strict: bool = False,
        limits: Mapping[str, int] | None = None,
        **ignored: object,
    ) -> None:
        self.gdy = _loaded(yaml_file, yaml_string, gdy)
        """The loaded game."""
        self._rules = rules = self.gdy.game.rules
        self._strict, self._limits = strict, checked_limits(limits)
        self._max_steps = (
            None if max_steps is None else whole_number("max_steps", max_steps, 0, 2**31 - 2)
        )
        self._observers = self._observer_options(global_observer_type, player_observer_type)
        self._history: list[dict[str, Any]] | None = None
        self._windows: dict[object, Window] = {}
        # Programs written for Griddly read these, although they are private there too.
        kinds = [_TYPE_OF_KIND[one.kind] for one in self._observers]
        self._global_observer_type, *self._player_observer_type = kinds
        self._is_clone = game is not None
        self._player_last_observation: list[Any] | None = None

        self.player_count = rules.players
        """The number of players."""
        self.level_count = self.gdy.get_level_count()
        """The number of levels in the game's file."""
        self.avatar_object = rules.avatar or ""
        """The avatar's type, or an empty string."""
        self.has_avatar = rules.avatar is not None
        """Whether each player steers one object."""
        self.action_names = self.gdy.get_action_names()
        """The names of the actions that players can take."""
        self.action_count = len(self.action_names)
        """The number of those actions."""
        self.default_action_name = self.action_names[0]
        """The first of those actions."""
        self.action_input_mappings = self.gdy.get_action_input_mappings()
        """Each action's inputs, under the keys of the game's file."""
        self.num_action_ids = {n: len(rules.actions[n].inputs) + 1 for n in self.action_names}
        """The number of ids of each action, including 0, which does nothing."""
        self.max_action_ids = rules.griddly_action_ids
        """The size of the last part of an action."""
        self.object_names = list(rules.types)
        """The names of the types of object."""
        self.variable_names = list(rules.variable_names)
        """The names of the objects' variables."""

        self.level_id: int | str = level or 0
        """The number of the level being played, or `"custom"` for a level string."""
        self._running = game is not None
        if game is not None:
            if not isinstance(game, GameProcess):
                raise InputError(f"game must be another environment's game, not {brief(game)}.")
            self.game = self._new_process(game.level)
            self.game.restore(game.save())
        else:
            # A game without levels of its own gets one at `reset`.
            first = self._level(level or 0 if self.level_count or level else ".", warn=True)
            self.game = self._new_process(first)
        self._fit_spaces()

    # Spaces cost more than all the rest of a clone, so they are made on demand.
    @cached_property
    def action_space(self) -> Any:  # type: ignore[override]
        """The space of an action, or with several players a list of them."""
        # The players share one space, or a seed would make them all sample alike.
        return for_players(
            [action_space(self.action_space_parts)] * self.player_count, MultiAgentActionSpace
        )

    @cached_property
    def player_observation_space(self) -> Any:
        """The space of a player's observation, or with several players a list of them."""
        return for_players(
            [one.space() for one in self.game.observers[1:]], MultiAgentObservationSpace
        )

    @cached_property
    def observation_space(self) -> Any:  # type: ignore[override]
        """The same as `player_observation_space`."""
        return self.player_observation_space

    @cached_property
    def global_observation_space(self) -> Any:
        """The space of the global observer's observation."""
        return self.game.observers[0].space()

    @locked
    def reset(
        self,
        level_id: int | None = None,
        level_string: str | None = None,
        global_observations: bool = False,
        *,
        seed: int | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> Any:
        """Start an episode, and return its first observation, without an info.

        A new level is kept for later resets, and the spaces change to its size.
        """
        if options is not None:
            given = _reset_options(options)
            level_id = given.get("level", given.get("level_id", level_id))
            level_string = given.get("level_string", level_string)
            global_observations = given.get("global_observations", global_observations)
        level = self.game.level
        if level_string is not None:
            level, self.level_id = self._level(level_string), "custom"
        elif level_id is not None:
            level, self.level_id = self._level(level_id), level_id
        if seed is not None:
            self.seed(seed)
        self._running = False
        self.game.restart(level)
        self._running = True
        if (level.width, level.height) != (self.grid_width, self.grid_height):
            self._fit_spaces()
        if self._history is not None:
            self._history = history_of(self.game.engine.events, self.game.symbols)
        if global_observations:
            return {"global": self.game.observe(), "player": self._observe()}
        return self._observe()

    def step(self, action: Any) -> tuple[Any, Any, bool, dict[str, Any]]:  # type: ignore[override]
        """Play an action, or one for each player, and return observation, reward, done and info."""
        with self.game._lock:  # cheaper than `locked`
            return self._step(action)

    def _step(self, action: Any) -> tuple[Any, Any, bool, dict[str, Any]]:
        engine = self.game.engine
        if not self._running or engine.terminated[0] or engine.truncated[0]:
            raise NotRunningError("The game is not running. Call reset() before step().")
        numbers = action_numbers(action, self._rules, self.game.has_avatar)
        self._running = False
        engine.step_single(numbers)
        self._running = True
        done = bool(engine.terminated[0] or engine.truncated[0])
        info: dict[str, Any] = {}
        if done:
            results = enumerate(engine.results.tolist(), start=1)
            info["PlayerResults"] = {str(n): "Win" if r > 0 else "Lose" for n, r in results if r}
        if self._history is not None:
            info["History"] = self._history + history_of(engine.events, self.game.symbols)
            self._history = []
        if self.player_count == 1:
            self._player_last_observation = views = [self.game.observers[1].observe()]
            return views[0], int(engine.rewards[0]), done, info
        return self._observe(), list(map(int, engine.rewards.tolist())), done, info

    def seed(self, seed: int | None = None) -> None:
        """Seed the game and its spaces. The default seed is 1234."""
        seed = 1234 if seed is None else whole_number("seed", seed, 0)
        self.game.seed(seed)
        self.action_space.seed(seed)
        self.observation_space.seed(seed)

    def render(self, mode: str = "human", observer: int | str = 0) -> Any:
        """Return what a player, from 0, or `"global"` sees. The mode `"human"` also shows it."""
        with self._lock:
            picture = self._observer(observer).render()
        if mode == "human" and isinstance(picture, str):
            print(picture)
        elif mode == "human":
            from gridarena._viewer.display import Window

            if observer not in self._windows:
                self._windows[observer] = Window(self._rules.name, 0, picture.shape[1::-1])
            self._windows[observer].show(picture)
        return picture

    def get_state(self) -> State:
        """Return the game's state as Griddly's dict, for `load_state`."""
        return self.game.get_state()

    def load_state(self, state: State) -> "GymWrapper":
        """Return a new environment in that state. This one does not change."""
        return self._copy_with(self.game.load_state(state))

    def clone(self) -> "GymWrapper":
        """Return a new environment that continues exactly as this one would."""
        return self._copy_with(self.game.clone())

    @locked
    def enable_history(self, enable: bool = True) -> None:
        """Report each step's events in `info["History"]`, or stop doing so."""
        self.game.engine.program.keeps_history = int(enable)
        self._history = (self._history or []) if enable else None

    def get_tile_size(self, player: int = 0) -> list[int]:
        """Return a tile's size in pixels: for a player, from 1, or with 0 for the global view."""
        return list(self._observer(player - 1 if player else "global").tile_size)

    def get_keys_to_action(self) -> dict[tuple[int], int]:
        """Return the action id of each key, for Gym's `play`."""
        return {(ord(key),): number for number, key in enumerate("awdse", start=1)}

    @locked
    def close(self) -> None:
        """Close any windows."""
        while self._windows:
            self._windows.popitem()[1].close()

    def __getstate__(self) -> dict[str, Any]:
        game = self.game.level, self.game.save()
        return {**vars(self), "game": game, "_windows": {}, "_observers": self._observer_names()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._rules = self.gdy.game.rules
        self._observers = self._observer_options(state["_observers"][0], state["_observers"][1:])
        level, numbers = state["game"]
        self.game = self._new_process(level)
        self.game.restore(numbers)
        self.enable_history(self._history is not None)

    @property
    def _lock(self) -> "threading.RLock":
        return self.game._lock

    def _copy_with(self, game: GameProcess) -> "GymWrapper":
        other = object.__new__(type(self))
        vars(other).update(vars(self), game=game, _windows={}, _history=None, _running=True)
        other._is_clone = True
        game.resume()  # a copy is ready to step, as in Griddly
        other._fit_spaces()
        return other

    def _new_process(self, level: Level) -> GameProcess:
        return GameProcess(self.gdy.game, level, self._observers, self._max_steps, self._limits)

    def _level(self, level: object, warn: bool = False) -> Level:
        chosen = choose_level(self.gdy.game, level)
        report(self.gdy.game.problems_with([chosen]), self._strict, warn)
        return chosen.level

    def _observer_options(self, of_all: object, of_players: object) -> list[ObserverOptions]:
        players = self._rules.players
        each = of_players if isinstance(of_players, list | tuple) else [of_players] * players
        if len(each) != players:
            raise InputError(f"Give one player observer, or {players}; not {brief(of_players)}.")
        named = [
            ObserverOptions.named(
                self._rules, _OBSERVER_NAMES[one] if isinstance(one, ObserverType) else one, n > 0
            )
            for n, one in enumerate([of_all, *each])
        ]
        return [replace(one, tracking_hides_globals=True) for one in named]

    def _observer_names(self) -> list[str]:
        return [one.name for one in self._observers]

    def _observer(self, observer: object) -> Observer:
        if observer == "global":
            return self.game.observers[0]
        what = 'observer, unless it is "global",'
        return self.game.observers[1 + whole_number(what, observer, 0, self.player_count - 1)]

    def _observe(self) -> Any:
        views = [observer.observe() for observer in self.game.observers[1:]]
        self._player_last_observation = views
        return views if self.player_count > 1 else views[0]

    def _fit_spaces(self) -> None:
        self.grid_width, self.grid_height = self.game.get_width(), self.game.get_height()
        self.action_space_parts = [*self.game.engine.plan.action_parts[:-1], self.max_action_ids]
        for name in ("action", "observation", "player_observation", "global_observation"):
            vars(self).pop(f"{name}_space", None)


def _reset_options(options: object) -> Mapping[str, Any]:
    if not isinstance(options, Mapping):
        raise InputError(f"The options of reset must be a dict, not {brief(options)}.")
    for name in options:
        if name not in _RESET_OPTIONS:
            raise unknown_name("option of reset", name, _RESET_OPTIONS)
    return options


def _loaded(
    yaml_file: str | os.PathLike[str] | None, yaml_string: str | None, gdy: LoadedGame | None
) -> LoadedGame:
    if yaml_file is not None:
        return GriddlyLoader().load(yaml_file)
    if isinstance(yaml_string, str):
        return GriddlyLoader().load_string(yaml_string)
    if not isinstance(gdy, LoadedGame):
        raise InputError("GymWrapper needs a game. Give yaml_file or yaml_string.")
    return gdy
