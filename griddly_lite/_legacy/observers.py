"""Observations, spaces and pictures in the old API's forms."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from gridarena._base.errors import InputError
from gridarena._core.batch import Array
from griddly_lite._compiler.views import View, entity_features
from griddly_lite._drawing.colours import distinct_colour
from griddly_lite._drawing.observers import picture_shape, projection_of
from griddly_lite._kernel.codes import ENTITY_COLUMNS, FIRST_TYPE
from griddly_lite._language.looks import IMAGE_KINDS
from griddly_lite._legacy.spaces import Box, EntitySpace
from griddly_lite._legacy.state import global_values
from griddly_lite._runtime.games import Games

if TYPE_CHECKING:
    from griddly_lite._drawing.canvas import Canvas

_FEATURE_NAMES = {"_dx": "ox", "_dy": "oy", "_playerId": "playerId"}
_GLOBAL = "__global__"
_VECTOR_TILE = 10


class Observer:
    """Of one player, or of everything if that is 0."""

    def __init__(self, engine: Games, view: View, player: int) -> None:
        self._engine, self._view, self._player = engine, view, player
        self._kind, self._rules = view.options.kind, engine.plan.game.rules
        self._features = entity_features(view.options) if view.is_table else {}
        self._is_kept_by_engine = view.options == engine.plan.view.options

    @property
    def tile_size(self) -> tuple[int, int]:
        if self._kind not in IMAGE_KINDS:
            return (_VECTOR_TILE,) * 2 if self._kind == "Vector" else (0, 0)
        projection = projection_of(self._view.options)
        return projection.tile_width, projection.tile_height

    def space(self) -> Any:
        if self._view.is_table:
            features = {
                kind: ["x", "y", "z", *(_FEATURE_NAMES.get(name, name) for name in own)]
                for kind, own in self._features.items()
            }
            return EntitySpace(features | ({_GLOBAL: self._globals} if self._globals else {}))
        shape = self._view.shape
        if self._kind in IMAGE_KINDS:
            shape = picture_shape(self._view, projection_of(self._view.options))
        return Box(0, 255, shape, np.uint8)

    def observe(self) -> Any:
        if self._view.is_table:
            return self._entities(self._raw())
        return self._picture().copy() if self._kind in IMAGE_KINDS else self._raw()

    def render(self) -> Any:
        if self._kind in IMAGE_KINDS:
            from griddly_lite._drawing.frames import as_rows

            return as_rows(self._picture())
        raw = self._raw()
        if self._kind == "ASCII":
            return "".join(row.tobytes().decode() + "\n" for row in raw.transpose(2, 1, 0))
        if self._kind in ("Entity", "None"):
            raise InputError(f"The {self._kind} observer has no picture. Render another observer.")
        types = raw[: len(self._rules.types)]
        palette = np.array([(0, 0, 0), *map(distinct_colour, range(len(types)))], np.uint8)
        cells = palette[np.where(types.any(axis=0), types.argmax(axis=0) + 1, 0).T]
        return cells.repeat(_VECTOR_TILE, axis=0).repeat(_VECTOR_TILE, axis=1)

    @property
    def _globals(self) -> list[str]:
        return [str(name) for name in self._view.options.get("globals", ())]

    @cached_property
    def _canvas(self) -> "Canvas":
        from griddly_lite._drawing.canvas import Canvas
        from griddly_lite._drawing.looks import Style

        engine = self._engine
        style = Style.read(engine.plan.game, self._view.options, strict=False)
        return Canvas(engine, style, style.projection, self._view, [(0, self._player)])

    def _picture(self) -> Array:
        from griddly_lite._drawing.sight import with_sight_marked

        self._canvas.update()
        return with_sight_marked(self._canvas, self._engine)

    def _raw(self) -> Array:
        engine = self._engine
        if self._is_kept_by_engine:
            return engine.observations[self._player - 1].copy()  # type: ignore[no-any-return]
        return engine.observe(self._view, self._player)

    def _entities(self, table: Array) -> dict[str, Any]:
        types, fixed = list(self._rules.types), len(ENTITY_COLUMNS)
        entities: dict[str, list[list[float]]] = {}
        ids: dict[str, list[int]] = {}
        locations = {}
        for row in table[table[:, 0] > 0].tolist():
            kind, (serial, x, y, z) = types[row[0] - 1], row[1:fixed]
            extra = (row[self._view.names.index(name, fixed)] for name in self._features[kind])
            entities.setdefault(kind, []).append([float(value) for value in (x, y, z, *extra)])
            ids.setdefault(kind, []).append(serial)
            locations[serial] = [x, y]
        if self._globals:
            entities[_GLOBAL], ids[_GLOBAL] = [list(map(self._global_value, self._globals))], [0]
        actors, masks = self._actors(locations) if self._view.options.get("masks") else ({}, {})
        observation = {"Entities": entities, "Ids": ids, "Locations": locations}
        return {**observation, "ActorIds": actors, "ActorMasks": masks}

    def _global_value(self, name: str) -> float:
        slots = global_values(self._engine).get(name, [0])
        return float(slots[self._player if len(slots) > 1 else 0])

    def _actors(self, visible: dict[int, list[int]]) -> tuple[dict[str, Any], dict[str, Any]]:
        engine = self._engine
        actors: dict[str, list[int]] = {}
        masks: dict[str, list[list[int]]] = {}
        for thing in engine.position().on_grid:
            if thing.owner != self._player or thing.serial not in visible:
                continue
            for name in sorted(engine.plan.tables.choices[FIRST_TYPE + thing.type]):
                valid = {0, *engine.valid_ids(thing.x, thing.y, name)}
                ids = range(len(self._rules.actions[name].inputs) + 1)
                actors.setdefault(name, []).append(thing.serial)
                masks.setdefault(name, []).append([int(number in valid) for number in ids])
        return actors, masks
