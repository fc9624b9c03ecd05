"""What can be known of a game without playing it."""

import os
from dataclasses import dataclass, field
from functools import cached_property

from griddly_lite._compiler.views import ObserverOptions
from griddly_lite._drawing.looks import portable_text
from griddly_lite._language.catalogue import find_game
from griddly_lite._language.commands import Simple
from griddly_lite._language.game import Game
from griddly_lite._language.rules import comparisons, flattened
from griddly_lite._sim.options import choose_level


@dataclass(frozen=True)
class Layout:
    """The contents of a level. Two layouts of the same level are equal, however written."""

    width: int
    """The number of columns."""
    height: int
    """The number of rows."""
    pieces: tuple[tuple[int, int, str, int, int], ...] = field(repr=False)
    """The x, y, type, owner and facing of each object, sorted."""
    text: str = field(compare=False)
    """The level string."""


class GridGame:
    """A game that `load_game` has read and checked.

    `str(game)` is its YAML text with its author's images embedded, which the option `game` takes on
    any machine.
    """

    def __init__(self, game: Game) -> None:
        self._game = game

    @property
    def name(self) -> str:
        """The `Name` in the game's file."""
        return self._game.rules.name

    @property
    def players(self) -> int:
        """The number of players."""
        return self._game.rules.players

    @property
    def levels(self) -> int:
        """The number of levels in the game's file."""
        return len(self._game.levels)

    @property
    def has_avatar(self) -> bool:
        """Whether each player steers one object. If not, an action starts with a unit's cell."""
        return self._game.rules.avatar is not None

    @property
    def avatar_types(self) -> tuple[str, ...]:
        """The avatar's type, and all that it can change to. Empty without an avatar."""
        rules = self._game.rules
        types = [rules.avatar] if rules.avatar else []
        for known in types:
            for side in rules.sides:
                for command in flattened(side.commands) if known in side.types else ():
                    if isinstance(command, Simple) and command.name == "change_to":
                        types += {str(command.arguments[0])} - set(types)
        return tuple(types)

    @property
    def is_competitive(self) -> bool:
        """Whether one player can win while another loses, judging by the Win and Lose rules."""
        rules = self._game.rules
        personal = {"_score", *(name for name, one in rules.globals.items() if one.per_player)}
        personal |= {f"{kind}:count" for kind in self._owned_types}
        tests = (comparisons(rule.condition) for result, rule in rules.end_rules if result)
        return self.players > 1 and any(one.left in personal for test in tests for one in test)

    @property
    def variables(self) -> tuple[str, ...]:
        """The names of a player's variables: the globals, and those of its own objects."""
        rules = self._game.rules
        types = self.avatar_types or self._owned_types
        own = (name for kind in types for name in rules.variables_of.get(kind, ()))
        return tuple(dict.fromkeys(map(str, [*rules.globals, *own])))

    @property
    def _owned_types(self) -> list[str]:
        """Those that the levels give to a player, or leave for the rules to make."""
        pieces = [piece for one in self._game.levels for piece in one.level.pieces]
        neutral = {one.type for one in pieces} - {one.type for one in pieces if one.owner}
        return [kind for kind in self._game.rules.types if kind not in neutral]

    def has_rules_of(self, game: str | os.PathLike[str]) -> bool:
        """Return whether another game has the same rules, whatever its looks and levels."""
        return self._game.essence() == find_game(game).essence()

    def layout(self, level: int | str) -> Layout:
        """Return the contents of one of the game's levels, or of a level string."""
        read = choose_level(self._game, level).level
        # An avatar without an owner is the first player's.
        pieces = (
            one._replace(owner=1) if one.type == self._game.rules.avatar and not one.owner else one
            for one in read.pieces
        )
        return Layout(read.width, read.height, tuple(sorted(pieces)), read.text)

    def observer_kind(self, observer: str) -> str:
        """Return an observer's kind: Vector, ASCII, Entity, None or one of the image kinds."""
        return ObserverOptions.named(self._game.rules, observer).kind

    def tracks_avatar(self, observer: str) -> bool:
        """Return whether an observer is a window that moves with the avatar."""
        return bool(ObserverOptions.named(self._game.rules, observer).get("tracks"))

    @cached_property
    def _text(self) -> str:
        return portable_text(self._game)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<GridGame {self.name!r}: players={self.players}, levels={self.levels}>"


def load_game(game: str | os.PathLike[str]) -> GridGame:
    """Read and check a game, given by name, by path or as YAML text, without playing it."""
    return GridGame(find_game(game))
