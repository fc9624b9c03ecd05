"""Which actions a game can ever start, and which behaviours they can reach.

It errs on the side of "can": whatever it leaves out cannot happen in any level.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from griddly_lite._language.commands import Exec, Simple
from griddly_lite._language.game import Game
from griddly_lite._language.problems import Word
from griddly_lite._language.rules import flattened, height_of
from griddly_lite._language.spec import PSEUDO_TYPES, Action, Destination

_EITHER = frozenset({False, True})


class Start(NamedTuple):
    """An action that an object of some type performs."""

    action: str
    source: str
    directed: bool
    """Without a direction, it meets the top object of its own cell."""


class Inheritance(NamedTuple):
    """An `exec` or an initial action that keeps the direction of the action before it."""

    call: Word
    source: str
    parent: str


def names_of_commands(*sides: Destination) -> set[str]:
    commands = flattened(command for side in sides for command in side.commands)
    return {str(one.name) if isinstance(one, Simple) else "exec" for one in commands if _acts(one)}


def _acts(command: object) -> bool:
    return isinstance(command, Simple | Exec)


class Reach:
    def __init__(self, game: Game) -> None:
        self.rules = rules = game.rules
        placed = {piece.type for one in game.levels for piece in one.level.pieces}
        # Other levels than the game's own can be played, so any type with a character can exist.
        self.types = {name for name, one in rules.types.items() if one.character or name in placed}
        self.starts: set[Start] = set()
        self.inheritances: dict[tuple[object, str], Inheritance] = {}
        self._placed, self._run = sorted(self.types), set[tuple[str, int, bool]]()
        size = -1
        while size < (size := len(self.types) + len(self.starts)):
            self._spread()

    def layer(self, kind: str) -> int:
        return height_of(self.rules.types[kind].z)

    def pairs(self, action: Action, number: int) -> list[tuple[str, str]]:
        """The sources and destinations of a behaviour that can exist."""
        behaviour, possible = action.behaviours[number], {*self.types, *PSEUDO_TYPES}
        sources = [one for one in dict.fromkeys(behaviour.src.types) if one in possible]
        met = [one for one in dict.fromkeys(behaviour.dst.types) if one in possible]
        return [(source, destination) for source in sources for destination in met]

    def directions(self, action: Action, source: str, met: str) -> set[bool]:
        """With which the source can meet that type in this action."""
        found = {one for one in _EITHER if Start(action.name, source, one) in self.starts}
        return found if self.can_be_on_top(source, met) else found - {False}

    def can_be_on_top(self, source: str, met: str) -> bool:
        """Of the source's own cell."""
        types = self.rules.types
        return met == source or (
            {met, source} <= types.keys() and self.layer(met) > self.layer(source)
        )

    def _spread(self) -> None:
        rules = self.rules
        for kind in self._placed:
            self._create(kind, "", False)
        for action in rules.actions.values():
            if action.trigger:
                self._start(action.name, self.types, _EITHER)
            elif action.name in rules.external_actions:
                sources = [rules.avatar] if rules.avatar in rules.types else self.types
                self._start(action.name, sources, _directions_of(action))
            for number in range(len(action.behaviours)):
                pairs = self.pairs(action, number)
                for directed in {one for pair in pairs for one in self.directions(action, *pair)}:
                    if (action.name, number, directed) not in self._run:
                        self._run.add((action.name, number, directed))
                        self._follow(action, number, directed)

    def _start(self, action: str, sources: Iterable[str], directions: Iterable[bool]) -> None:
        self.starts |= {Start(str(action), str(one), way) for way in directions for one in sources}

    def _follow(self, action: Action, number: int, directed: bool) -> None:
        behaviour = action.behaviours[number]
        for side in (behaviour.dst, behaviour.src):
            # An object that has left the grid can meet anything in the cell where it was.
            is_gone = bool(names_of_commands(side) & {"remove", "change_to"})
            for command in flattened(side.commands):
                if isinstance(command, Exec):
                    for source in side.types:
                        ways = set(self._exec(command, source, action.name, directed))
                        self._start(command.action, [source], _EITHER if is_gone else ways)
                elif isinstance(command, Simple) and command.name == "cascade":
                    self._start(action.name, [*self.rules.types, *PSEUDO_TYPES], [directed])
                elif isinstance(command, Simple) and command.name in ("spawn", "change_to"):
                    self._create(command.arguments[0], action.name, directed)

    def _exec(self, command: Exec, source: str, parent: str, directed: bool) -> Iterator[bool]:
        number = self.rules.number_in(command.input_id or "0")
        if command.search or number is None:
            yield from _EITHER
        else:
            yield from self._call(
                command.action, number, command.randomize, source, parent, directed
            )

    def _create(self, kind: str, parent: str, directed: bool) -> None:
        if kind in self.rules.types:
            self.types.add(str(kind))
            for one in self.rules.types[kind].initial_actions:
                ways = self._call(one.action, one.input_id, one.randomize, kind, parent, directed)
                self._start(one.action, [kind], ways)

    def _call(
        self, name: Word, number: int, randomize: bool, source: str, parent: str, directed: bool
    ) -> Iterable[bool]:
        action = self.rules.actions.get(name)
        if action is None or action.map_to_grid:
            return _EITHER
        if randomize:
            return _directions_of(action)
        if number > 0:
            return [any(action.inputs[number].vector)] if number in action.inputs else _EITHER
        if directed:
            self.inheritances.setdefault((name.place, source), Inheritance(name, source, parent))
        return [directed]


def _directions_of(action: Action) -> set[bool]:
    return {any(one.vector) for one in action.inputs.values()}
