"""A batch's image observations."""

from typing import TYPE_CHECKING

import numpy as np
from gymnasium.spaces import Box

from griddly_lite._compiler.plan import Plan
from griddly_lite._compiler.views import ObserverOptions, compile_view
from griddly_lite._drawing.looks import Style
from griddly_lite._drawing.observers import picture_shape

if TYPE_CHECKING:
    from griddly_lite._drawing.canvas import Canvas
    from griddly_lite._runtime.games import Games


class ImageObserver:
    """Knows its space without loading the interpreter."""

    def __init__(
        self, plan: Plan, options: ObserverOptions, tile_size: int | None, strict: bool
    ) -> None:
        self._view = compile_view(options, plan.tables.symbols, plan.width, plan.height)
        self._style = Style.read(plan.game, options, strict)
        own = self._style.projection
        self._projection = own.with_tile_width(tile_size or own.tile_width)
        self.space = Box(0, 255, picture_shape(self._view, self._projection), np.uint8)

    def canvas(self, engine: "Games") -> "Canvas":
        """With a picture for each slot."""
        from griddly_lite._drawing.canvas import Canvas

        games, players = np.divmod(np.arange(engine.games * engine.players), engine.players)
        seats = np.column_stack([games, players + 1])
        return Canvas(engine, self._style, self._projection, self._view, seats)
