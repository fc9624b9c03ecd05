"""The rules that games are played under, and their form in the engine."""

import math
import numbers
from dataclasses import astuple, dataclass
from typing import Any

from gridarena._base.errors import InputError, brief, flag, whole_number
from gym_microrts import competition
from gym_microrts._game.catalogue import MapChoice, resolve_maps
from gym_microrts._game.map import GeneratedMaps, Map
from gym_microrts._game.unit_tables import UnitTableLike, load_unit_table
from gym_microrts._game.unit_types import UnitTable
from gym_microrts._java.jvm import engine_class, int_array

MAX_TICKS = 1_000_000_000
ORIGINAL_LIMIT = 2000
_TICKS_PER_SIDE = 250
# The most units and resources. A plain map gives each player a Base, two Workers, six piles of 30
# and a stock of 5; a varied one 5 buildings, 9 other units, nine such piles, five of 10 in a
# barrier and a stock of 20.
_MOST_ON_PLAIN_MAPS, _MOST_ON_VARIED_MAPS = (18, 370), (56, 680)


@dataclass(frozen=True)
class Rules:
    table: UnitTable
    maps: tuple[MapChoice, ...]
    fog: bool = False
    max_ticks: int = MAX_TICKS
    limits_by_size: tuple[tuple[int, int], ...] = ()
    """Pairs of cells and ticks. The first with room for a map replaces `max_ticks` there."""

    @classmethod
    def from_options(
        cls,
        maps: object,
        max_steps: object,
        partial_obs: object,
        unit_types: UnitTableLike,
        conflict_strategy: int | None,
    ) -> "Rules":
        table = load_unit_table(unit_types, conflict_strategy)
        layouts = resolve_maps(maps, table)
        fog = flag("partial_obs", partial_obs)
        if isinstance(max_steps, str) and max_steps == competition.RULES["max_steps"]:
            return cls(table, layouts, fog, limits_by_size=competition.TIME_LIMITS)
        return cls(table, layouts, fog, _limit(max_steps, layouts))

    def time_limit(self, cells: int) -> int:
        return next((ticks for most, ticks in self.limits_by_size if cells <= most), self.max_ticks)

    @property
    def width(self) -> int:
        return max(layout.width for layout in self.maps)

    @property
    def height(self) -> int:
        return max(layout.height for layout in self.maps)

    @property
    def max_units(self) -> int:
        """No game has more units than cells, or than its resources can pay for."""
        return max(1, *(self._max_units(layout) for layout in self.maps))

    def map_to_reset_on(self, given: object) -> int | MapChoice:
        """The option `map` of a reset: the map's index in the list, or else the map itself."""
        if isinstance(given, numbers.Number):
            return whole_number("map, as an index in the list,", given, 0, len(self.maps) - 1)
        if isinstance(given, list | tuple):
            raise InputError(f"A reset takes one map, or an index in the list; not {brief(given)}.")
        (layout,) = resolve_maps(given, self.table)
        if layout.width > self.width or layout.height > self.height:
            raise InputError(
                f"The map {layout.name} is {layout.width}×{layout.height}, and this environment's "
                f"board is {self.width}×{self.height}. Make one with this map in its list."
            )
        return self.maps.index(layout) if layout in self.maps else layout

    def to_java(self, capacity: int | None = None) -> tuple[Any, Any]:
        """The engine's `Setup`, with room for so many units, and its list of `MapSource`."""
        ids = {name: index for index, name in enumerate(self.table.names)}
        types = [
            engine_class("rules.UnitType")(
                ids[row.name], *astuple(row)[:-1], int_array([ids[name] for name in row.produces])
            )
            for row in self.table.types
        ]
        table = engine_class("rules.UnitTable")(types, self.table.conflict_strategy)
        grid = engine_class("rules.Grid")(self.width, self.height)
        setup = engine_class("rules.Setup")(table, grid, capacity or self.max_units, self.fog)
        sources = [_java_map(layout, table, ids) for layout in self.maps]
        return setup, sources

    def _max_units(self, layout: MapChoice) -> int:
        cells = layout.width * layout.height
        types = self.table.types
        products = [row for row in types if any(row.name in maker.produces for maker in types)]
        if any(row.cost == 0 or row.is_resource for row in products) or any(
            row.is_resource and row.can_harvest for row in types
        ):
            return cells
        if isinstance(layout, Map):
            units = len(layout.units)
            resources = sum(layout.stock) + sum(unit.load for unit in layout.units)
        else:
            units, resources = _MOST_ON_VARIED_MAPS if layout.varied else _MOST_ON_PLAIN_MAPS
        # The last harvest from a pile yields a full load, however little was left.
        resources += units * max(row.harvest_amount for row in types)
        return min(cells, units + resources // min((row.cost for row in products), default=1))


def _limit(max_steps: object, maps: tuple[MapChoice, ...]) -> int:
    if max_steps is None:
        return MAX_TICKS
    if isinstance(max_steps, str) and max_steps == "auto":
        cells = max(layout.width * layout.height for layout in maps)
        return max(ORIGINAL_LIMIT, round(_TICKS_PER_SIDE * math.sqrt(cells)))
    name = 'max_steps, unless it is None, "auto" or "competition",'
    return whole_number(name, max_steps, 1, MAX_TICKS)


def _java_map(layout: MapChoice, table: Any, ids: dict[str, int]) -> Any:
    size = layout.width, layout.height
    if isinstance(layout, GeneratedMaps):
        generator = "rules.VariedMapGenerator" if layout.varied else "rules.MapGenerator"
        return engine_class(generator)(*size, *map(table.named, layout.type_names))
    units = [(u.id, ids[u.type], u.owner, u.x, u.y, u.hp, u.load) for u in layout.units]
    arrays = int_array(layout.stock), int_array(list(layout.walls)), int_array(units)
    return engine_class("rules.FixedMap")(*size, *arrays)
