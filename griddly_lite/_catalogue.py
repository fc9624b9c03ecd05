"""What can be known of a game without playing it."""

import os
from functools import cached_property

from griddly_lite._compiler.views import ObserverOptions
from griddly_lite._drawing.looks import portable_text
from griddly_lite._language.catalogue import find_game
from griddly_lite._language.game import Game


class GridGame:
    """A game that has been read and checked.

    `str(game)` is its text with its author's images in it. The option `game` takes that text on
    any machine.
    """

    def __init__(self, game: Game) -> None:
        self._game = game

    @property
    def name(self) -> str:
        return self._game.rules.name

    @property
    def players(self) -> int:
        return self._game.rules.players

    @property
    def levels(self) -> int:
        """How many the file has."""
        return len(self._game.levels)

    @property
    def has_avatar(self) -> bool:
        """Without one, an action starts with the cell of the unit that it is for."""
        return self._game.rules.avatar is not None

    def observer_kind(self, observer: str) -> str:
        """Vector, ASCII, Entity, None, Block2D, Sprite2D or Isometric."""
        return ObserverOptions.named(self._game.rules, observer).kind

    @cached_property
    def _text(self) -> str:
        return portable_text(self._game)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<GridGame {self.name!r}: players={self.players}, levels={self.levels}>"


def load_game(game: str | os.PathLike[str]) -> GridGame:
    """Read and check a game, given by name, by path or as YAML text."""
    return GridGame(find_game(game))
