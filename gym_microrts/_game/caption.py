"""What a picture shows besides the position: who plays, under which rules, and whose view it is."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from gym_microrts._game.position import Position
from gym_microrts._game.unit_types import UnitTable


@dataclass(frozen=True)
class Caption:
    table: UnitTable
    names: tuple[str, str]
    time_limit: int | None = None
    viewer: int | None = None
    """The player whose fog is shown."""

    def seen_by(self, viewer: int | None) -> "Caption":
        return replace(self, viewer=viewer)

    def sight(self, position: Position) -> NDArray[np.bool_]:
        """By [y, x], whether the viewer sees the cell."""
        visible = np.zeros((position.height, position.width), bool)
        ys, xs = np.ogrid[: position.height, : position.width]
        for unit in position.units:
            if unit.owner == self.viewer:
                radius = self.table.by_name[unit.type].sight_radius
                visible |= (xs - unit.x) ** 2 + (ys - unit.y) ** 2 <= radius**2
        return visible

    def seen(self, position: Position) -> Position:
        """Without the units that the viewer does not see."""
        if self.viewer is None:
            return position
        visible = self.sight(position)
        return replace(position, units=tuple(u for u in position.units if visible[u.y, u.x]))

    def outcome(self, position: Position) -> str | None:
        """None while the game goes on."""
        alive = {unit.owner for unit in position.units if unit.owner >= 0}
        if len(alive) == 1:
            winner = alive.pop()
            same = self.names[0] == self.names[1]
            return f"{('Blue', 'Orange')[winner] if same else self.names[winner]} wins"
        if not alive:
            return "Draw"
        timed_out = self.time_limit is not None and position.time >= self.time_limit
        return "Time is up" if timed_out else None
