"""`ObserverAvatarMode`: how a global picture marks what the avatars see."""

import numpy as np
from numpy.typing import NDArray

from griddly_lite._compiler.views import ObserverOptions, compile_view
from griddly_lite._drawing.canvas import Canvas
from griddly_lite._drawing.colours import from_fractions
from griddly_lite._kernel import program
from griddly_lite._kernel.memory import struct_in
from griddly_lite._kernel.views import visible_box
from griddly_lite._runtime.games import Games

_USUAL_HIGHLIGHT = (1, 1, 1)


def with_sight_marked(canvas: Canvas, engine: Games) -> NDArray[np.uint8]:
    """The canvas's first picture, or a changed copy if it is a global one and the game asks."""
    picture: NDArray[np.uint8] = canvas.pixels[0]
    options, (game, player) = canvas.view.options, canvas.seats[0].tolist()
    shader = options.get("shader")
    if player or not options.rules.avatar or not shader or shader.avatar_mode == "NONE":
        return picture
    mode, seen = shader.avatar_mode, _seen_pixels(canvas, engine, game)
    if mode == "HIGHLIGHT":
        tint = np.array(from_fractions(shader.highlight_colour or _USUAL_HIGHLIGHT), np.uint8)
        return np.where(seen, picture - picture // 4 + tint.reshape(3, 1, 1) // 4, picture)
    if mode == "GRAYSCALE":
        return np.where(seen, picture, (picture // 3).sum(axis=0, dtype=np.uint8))
    return np.where(seen, picture, picture - picture // 3 if mode == "DARKEN" else 0)


def _seen_pixels(canvas: Canvas, engine: Games, game: int) -> NDArray[np.bool_]:
    plan, stage, world = engine.plan, canvas.stage, engine.world(game)
    options = ObserverOptions(plan.game.rules, canvas.view.options.name, for_player=True)
    window = compile_view(options, plan.tables.symbols, plan.width, plan.height).packed
    x, y = np.ogrid[: stage.width, : stage.height]
    columns, rows = canvas.projection.from_pixel(x + 0.5, y + 0.5, stage.rows)
    seen = np.zeros((stage.width, stage.height), bool)
    for player in range(1, engine.players + 1):
        if world.objects[world.players[player].avatar].serial:
            left, top, width, height = visible_box(
                struct_in(program.View, window, 0), world, player
            )
            left, top = left - stage.corner_x, top - stage.corner_y
            is_across = (columns >= left) & (columns < left + width)
            seen |= is_across & ((rows >= top) & (rows < top + height))
    return seen
