"""What a scripted bot remembers of the map."""

from itertools import product

from gym_microrts._game.state import GameState
from gym_microrts._scripting.board import Cell


class MapMemory:
    """Under fog it keeps piles that are out of sight, and the cells that are left to explore."""

    def __init__(self, state: GameState) -> None:
        self.floor = frozenset(product(range(state.width), range(state.height))) - state.walls
        self.piles: set[Cell] = set()
        self.unexplored = set(self.floor) if state.fog else set()

    def update(self, state: GameState) -> None:
        types = state.unit_table.by_name
        self.piles = {cell for cell in self.piles if not state.sees(*cell)}
        self.piles |= {unit.cell for unit in state.units if types[unit.type].is_resource}
        for unit in state.own_units if state.fog else ():
            sight = types[unit.type].sight_radius
            self.unexplored -= {
                (unit.x + dx, unit.y + dy)
                for dx, dy in product(range(-sight, sight + 1), repeat=2)
                if dx * dx + dy * dy <= sight * sight
            }

    def explore_again(self) -> None:
        self.unexplored = set(self.floor)
