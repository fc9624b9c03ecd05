"""A µRTS replay, played back."""

import bisect
from pathlib import Path
from typing import TYPE_CHECKING

from gridarena._base.errors import Error, InputError
from gridarena._core.replay_file import Fields
from gridarena._viewer.playback import Playback
from gym_microrts._game.caption import Caption
from gym_microrts._game.map import check_types
from gym_microrts._game.map_text import parse_map
from gym_microrts._game.position import Order, Position
from gym_microrts._game.rules import MAX_TICKS, Rules
from gym_microrts._game.unit_tables import table_from_json
from gym_microrts._play.match import Match
from gym_microrts._sim.replay_fields import checked_orders, digest_of_position, write_start

if TYPE_CHECKING:
    from gridarena._viewer.scene import Scene


class MicroRTSPlayback(Playback):
    unit, rate = "tick", 60

    def __init__(self, fields: Fields, path: Path) -> None:
        self.title = path.name
        table = table_from_json(fields.get("unit_types", dict), "unit_types")
        first, second = fields.names("players", 2)
        limit = None if fields.optional("max_steps") is None else fields.number("max_steps", 1)
        self.caption = Caption(table, (first, second), limit)
        self.start = fields.number("start", 0, MAX_TICKS)
        self.stop = fields.number("stop", self.start, MAX_TICKS)
        self._orders = [checked_orders(one, table) for one in fields.get("orders", list)]
        self._ticks = [tick for tick, _ in self._orders]
        if [self.start, *self._ticks] != sorted([self.start, *self._ticks]):
            raise InputError("its orders are not in the order of their ticks.")
        layout = parse_map(fields.get("map", str), "map")
        check_types(layout, table)
        self._match = Match(Rules(table, (layout,)))
        self._match.load(write_start(fields, layout, table))

    @property
    def time(self) -> int:
        return self._match.time

    def position(self) -> Position:
        return self._match.position()

    def legal_actions(self, x: int, y: int) -> list[Order]:
        return self._match.legal_actions(x, y)

    def make_scene(self) -> "Scene":
        from gym_microrts._viewing.scene import BoardScene

        return BoardScene(self)

    def close(self) -> None:
        pass

    def _advance(self, time: int) -> None:
        """A tick's orders are issued as it is left."""
        due = slice(*(bisect.bisect_left(self._ticks, tick) for tick in (self.time, time)))
        try:
            for tick, orders in self._orders[due]:
                self._match.tick(tick - self.time)
                self._match.issue(orders)
            self._match.tick(time - self.time)
        except Error:
            raise InputError(f"the orders of tick {self.time} do not fit the game.") from None

    def _save(self) -> list[int]:
        return self._match.save()

    def _load(self, saved: list[int]) -> None:
        self._match.load(saved)

    def _digest(self) -> str:
        return digest_of_position(self.position())
