"""`env.game`: one running game."""

import copy
import functools
import math
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from typing import Any, TypeVar, cast

import numpy as np

from gridarena._base.errors import InputError, brief, unknown_name, whole_number
from griddly_lite._compiler.plan import make_plan
from griddly_lite._compiler.tables import compile_rules
from griddly_lite._compiler.views import ObserverOptions, compile_view
from griddly_lite._kernel.codes import NOBODY
from griddly_lite._language.game import Game
from griddly_lite._language.levels import MAX_CELLS, Level
from griddly_lite._language.shapes import INT32
from griddly_lite._legacy.observers import Observer
from griddly_lite._legacy.state import State, full_state, global_values, numbers_from
from griddly_lite._runtime.games import Games
from griddly_lite._runtime.position import HEADER, Numbers

Tree = dict[int, Any]
_DEFAULT_SEED = 5489
Method = TypeVar("Method", bound=Callable[..., Any])


def locked(method: Method) -> Method:
    """The kernel releases the GIL, and two threads inside one game would corrupt it."""

    @functools.wraps(method)
    def guarded(self: Any, *args: Any, **kwargs: Any) -> Any:
        with self._lock:
            return method(self, *args, **kwargs)

    return cast(Method, guarded)


class GameProcess:
    def __init__(
        self,
        game: Game,
        level: Level,
        observers: Sequence[ObserverOptions],
        max_steps: int | None,
        limits: Mapping[str, int],
    ) -> None:
        """`observers` starts with the global one."""
        self._lock = threading.RLock()
        self.rules, self.symbols = game.rules, compile_rules(game).symbols
        self._game, self._observer_options = game, observers
        self._max_steps, self._limits = max_steps, limits
        self.level = level
        self._choices = compile_rules(game).choices
        self._build((level.width, level.height))
        self.engine.seed([_DEFAULT_SEED])
        self.restart(level)

    def _build(self, size: tuple[int, int]) -> None:
        options = self._observer_options
        plan = make_plan(
            self._game, options[1], size, self._limits, lose_after=self._max_steps, with_cells=True
        )
        self._loaded: Level | None = None
        self._views = [compile_view(one, self.symbols, *size) for one in options]
        self._adopt(Games(plan, 1, 1))

    def _adopt(self, engine: Games) -> None:
        self.engine = engine
        self.observers = [Observer(engine, view, player) for player, view in enumerate(self._views)]

    def _resize(self, size: tuple[int, int]) -> None:
        """The random stream goes on in a new engine."""
        old = self.engine
        if size != (old.plan.width, old.plan.height):
            self._build(size)
            ours, theirs = self.engine.world(0), old.world(0)
            ours.random_index = theirs.random_index
            for index, word in enumerate(theirs.random):
                ours.random[index] = word
            self.engine.program.keeps_history = old.program.keeps_history

    def restart(self, level: Level) -> None:
        self._resize((level.width, level.height))
        if level is not self._loaded:
            self.engine.set_level(0, level)
        self.level = self._loaded = level
        self.engine.restart()

    @locked
    def save(self) -> Numbers:
        return self.engine.save()

    def restore(self, numbers: Numbers) -> None:
        size = int(numbers[HEADER["width"]]), int(numbers[HEADER["height"]])
        if min(size) < 1 or math.prod(size) > MAX_CELLS:
            raise InputError(f"This state has the impossible size {size}. Use another.")
        self._resize(size)
        self.engine.load(numbers)

    def load_state(self, state: State) -> "GameProcess":
        """A new game in that state."""
        numbers = numbers_from(state, self.save(), self.symbols)
        other = self.clone()
        other.restore(numbers)
        return other

    @locked
    def clone(self) -> "GameProcess":
        other = copy.copy(self)
        other._lock = threading.RLock()
        other._adopt(self.engine.copy())
        return other

    def resume(self) -> None:
        """Let a game that has ended be stepped further."""
        self.engine.world(0).ending = self.engine.terminated[0] = self.engine.truncated[0] = 0

    @locked
    def seed(self, seed: int) -> None:
        self.engine.seed([whole_number("seed", seed, 0)])

    @locked
    def observe(self) -> Any:
        """The global view."""
        return self.observers[0].observe()

    def get_state(self) -> State:
        return full_state(self.save(), self.symbols)

    def get_width(self) -> int:
        return self.engine.plan.width

    def get_height(self) -> int:
        return self.engine.plan.height

    def get_object_names(self) -> list[str]:
        return list(self.rules.types)

    def get_object_variable_names(self) -> list[str]:
        return list(self.rules.variable_names)

    def get_object_variable_map(self) -> dict[str, list[str]]:
        return {name: list(own) for name, own in self.rules.variables_of.items()}

    def get_global_variable_names(self) -> list[str]:
        return sorted({*self.rules.globals, "_steps"})

    @locked
    def get_global_variable(self, names: Iterable[str]) -> dict[str, dict[int, int]]:
        values = global_values(self.engine)
        for name in (names := list(names)):
            if name not in values:
                raise unknown_name("global variable", name, values)
        return {name: dict(enumerate(values[name])) for name in names}

    def has_avatar(self, player: int) -> bool:
        return self.engine.world(0).players[player].avatar != NOBODY

    @locked
    def get_available_actions(self, player: int) -> dict[tuple[int, int], set[str]]:
        """What the player's objects could do, by cell. Conditions are not tested."""
        available: dict[tuple[int, int], set[str]] = {}
        for x, y, kind in self.engine.actors(_int32("player", player)):
            available[x, y] = self._choices[kind].union(available.get((x, y), ()))
        return available

    @locked
    def get_available_action_ids(
        self, location: Sequence[int], action_names: Iterable[str]
    ) -> dict[str, list[int]]:
        if not isinstance(location, Sized) or len(location) != 2:
            raise InputError(f"A location is (x, y), not {brief(location)}.")
        x, y = _int32("x", location[0]), _int32("y", location[1])
        ids = {}
        for name in action_names:
            if name not in self.rules.actions:
                raise unknown_name("action", name, self.rules.actions)
            ids[name] = self.engine.valid_ids(x, y, name)
        return ids

    @locked
    def build_valid_action_trees(self) -> list[Tree]:
        trees: list[Tree] = [{} for _ in range(self.rules.players)]
        masks = self.engine.joint_masks
        leaves = np.unravel_index(masks.view(bool).ravel().nonzero()[0], masks.shape)
        players, *parts = (axis.tolist() for axis in leaves)
        branches = [trees[player] for player in players]
        for values in parts:
            branches = [one.setdefault(v, {}) for one, v in zip(branches, values, strict=True)]
        # A lone leaf is the "do nothing" that keeps our masks from being empty.
        return [tree if players.count(player) > 1 else {} for player, tree in enumerate(trees)]


def _int32(name: str, value: object) -> int:
    if type(value) is int and value in INT32:
        return value
    return whole_number(name, value, INT32[0], INT32[-1])
