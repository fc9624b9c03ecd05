"""`env.game`: one running game."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from gridarena._errors import InputError, brief, unknown_name, whole_number
from griddly_lite._compiler.plan import make_plan
from griddly_lite._compiler.tables import compile_rules
from griddly_lite._compiler.views import ObserverOptions, compile_view
from griddly_lite._engine import Engine
from griddly_lite._language.game import Game
from griddly_lite._language.levels import MAX_CELLS, Level
from griddly_lite._legacy.observers import Observer
from griddly_lite._legacy.state import State, full_state, global_variables, position_from
from griddly_lite._position import Position

Tree = dict[int, Any]
_DEFAULT_SEED = 5489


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
        self.rules, self.symbols = game.rules, compile_rules(game).symbols
        self._game, self._observer_options = game, observers
        self._max_steps, self._limits = max_steps, limits
        self.level = level
        self._build((level.width, level.height))
        self.engine.seed([_DEFAULT_SEED])
        self.restart(level)

    def _build(self, size: tuple[int, int]) -> None:
        options = self._observer_options
        plan = make_plan(self._game, options[1], size, self._limits, lose_after=self._max_steps)
        self.engine = Engine(plan, 1, 1)
        self._loaded: Level | None = None
        self.observers = [
            Observer(self, compile_view(one, self.symbols, *size), player)
            for player, one in enumerate(options)
        ]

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

    def restore(self, position: Position) -> None:
        size = position.header.width, position.header.height
        numbers = position.encode()
        if min(size) < 1 or math.prod(size) > MAX_CELLS or max(map(abs, numbers)) > 2**31:
            raise InputError("This state has an impossible size or number.")
        self._resize(size)
        self.engine.load(np.array(numbers).astype(np.int32))

    def position_from(self, state: State) -> Position:
        return position_from(state, self.engine.position(), self.symbols)

    def clone(self) -> "GameProcess":
        options = self._observer_options, self._max_steps, self._limits
        other = GameProcess(self._game, self.level, *options)
        other.restore(self.engine.position())
        return other

    def seed(self, seed: int) -> None:
        self.engine.seed([whole_number("seed", seed, 0)])

    def observe(self) -> Any:
        """The global view."""
        return self.observers[0].observe()

    def get_state(self) -> State:
        return full_state(self.engine.position(), self.symbols)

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

    def get_global_variable(self, names: Iterable[str]) -> dict[str, dict[int, int]]:
        world = self.engine.world(0)
        values = {**global_variables(list(world.globals), self.symbols), "_steps": [world.tick]}
        for name in (names := list(names)):
            if name not in values:
                raise unknown_name("global variable", name, values)
        return {name: dict(enumerate(values[name])) for name in names}

    def choices_of(self, channel: int) -> set[str]:
        """The external actions that have this type as a source."""
        name = list(self.rules.types)[channel]
        kind = self.engine.plan.tables.fields["types"][self.symbols.types[name]]
        return {self.rules.external_actions[choice] for choice in kind["choices"]}

    def get_available_actions(self, player: int) -> dict[tuple[int, int], set[str]]:
        """What the player's objects could do, by cell. Conditions are not tested."""
        available: dict[tuple[int, int], set[str]] = {}
        for thing in self.engine.position().on_grid:
            if thing.owner == player and (names := self.choices_of(thing.type)):
                available.setdefault((thing.x, thing.y), set()).update(names)
        return available

    def get_available_action_ids(
        self, location: Sequence[int], action_names: Iterable[str]
    ) -> dict[str, list[int]]:
        if len(location) != 2:
            raise InputError(f"A location is (x, y), not {brief(location)}.")
        x, y = (whole_number("A coordinate", one, -(2**31), 2**31) for one in location)
        for name in (action_names := list(action_names)):
            if name not in self.rules.actions:
                raise unknown_name("action", name, self.rules.actions)
        return {name: self.engine.valid_ids(x, y, name) for name in action_names}

    def build_valid_action_trees(self) -> list[Tree]:
        trees: list[Tree] = []
        for mask in self.engine.joint_masks:
            trees.append({})
            leaves = np.argwhere(mask).tolist()
            # A lone leaf is the "do nothing" that keeps our masks from being empty.
            for leaf in leaves if len(leaves) > 1 else []:
                branch = trees[-1]
                for part in leaf:
                    branch = branch.setdefault(part, {})
        return trees
