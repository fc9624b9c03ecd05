"""Pictures of one size and style that follow their games."""

import math

import numpy as np
from numpy.typing import ArrayLike

from gridarena._base.errors import InputError
from gridarena._base.machine import require_memory
from griddly_lite._compiler.packing import Room, pack
from griddly_lite._compiler.views import View
from griddly_lite._drawing.looks import Style
from griddly_lite._drawing.observers import picture_shape
from griddly_lite._drawing.painter import UNPAINTED, Stage, paint
from griddly_lite._drawing.projection import Projection
from griddly_lite._drawing.sprites import Atlas
from griddly_lite._kernel import jit
from griddly_lite._kernel.codes import NONE
from griddly_lite._kernel.memory import struct_in
from griddly_lite._runtime.games import Games


class Canvas:
    """`pixels` is uint8 [picture, 3, x, y], and is rewritten in place."""

    def __init__(
        self, engine: Games, style: Style, projection: Projection, view: View, seats: ArrayLike
    ) -> None:
        """`seats` has a game and a player for each picture; player 0 is the global observer."""
        jit.prepare("the painter")
        self._engine, self.view, self.seats = engine, view, np.array(seats, np.int32)
        layers = len(engine.plan.tables.symbols.layers)
        self.projection = projection
        self._atlas = atlas = Atlas(style, projection)
        _, columns, rows = view.shape
        shape, places = picture_shape(view, projection), columns * rows * (layers + 1)
        stage = {
            **projection.steps(rows),
            "width": shape[1],
            "height": shape[2],
            "columns": columns,
            "rows": rows,
            "layers": layers + 1,
            "owners": atlas.owners,
            "is_isometric": projection.is_isometric,
            "backdrop": style.backdrop,
            "wardrobes": atlas.wardrobes,
            "sprite_of_mark": Room(atlas.marks),
            "wanted": Room(places),
        }
        what = f"{len(self.seats):,} pictures of {shape[1]}×{shape[2]} pixels"
        advice = "Use fewer games, or smaller tiles."
        require_memory(len(self.seats) * (math.prod(shape) + 4 * places), what, advice)
        try:
            self._stages = pack(Stage, stage).rows(1)
            self.pixels = np.zeros((len(self.seats), *shape), np.uint8)
            self._shown = np.full((len(self.seats), places), UNPAINTED, np.int32)
        except MemoryError:
            raise InputError(f"{what} do not fit in memory. {advice}") from None
        self._rows = self.pixels.reshape(len(self.seats), -1)
        self.stage = struct_in(Stage, self._stages, 0)

    def update(self) -> None:
        engine, atlas, first = self._engine, self._atlas, 0
        while True:
            scenery = self.view.packed, self._stages, atlas.sprites, atlas.pixels
            first = paint(*engine.memory, *scenery, self.seats, self._shown, self._rows, first)
            if first == NONE:
                return
            mark = self.stage.missing_mark
            self.stage.sprite_of_mark[mark] = atlas.add(mark)
            self.stage.reach = atlas.reach
