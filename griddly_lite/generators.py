"""Generators of levels that can be won, for the bundled games of the same names.

Each is a function of a `numpy.random.Generator`, so you can give it as the option `level`::

    gym.make_vec("GridGame-v0", 64, game="maze", level=generators.maze)

For other sizes, pass `functools.partial(generators.maze, size=13)`.
"""

from typing import TypeAlias

import numpy as np

from gridarena._base.errors import InputError, whole_number

__all__ = ["crates", "maze", "vault"]

_Cell: TypeAlias = tuple[int, int]
_STEPS = ((-1, 0), (0, -1), (1, 0), (0, 1))
_LARGEST = 255
_TRIES = 1000


def maze(random: np.random.Generator, size: int = 9) -> str:
    """Return a square maze with exactly one way between any two cells. `size` must be odd."""
    if whole_number("size", size, 5, _LARGEST) % 2 == 0:
        raise InputError(f"The size of a maze must be odd, not {size}. Use {size + 1}.")
    rooms = [(x, y) for y in range(1, size, 2) for x in range(1, size, 2)]
    start, end, first = _some(random, rooms, 3)
    cells, trail, unseen = {first: "."}, [first], set(rooms) - {first}
    while trail:
        x, y = trail[-1]
        ways = [(dx, dy) for dx, dy in _STEPS if (x + 2 * dx, y + 2 * dy) in unseen]
        if ways:
            dx, dy = ways[random.integers(len(ways))]
            trail.append((x + 2 * dx, y + 2 * dy))
            unseen.remove(trail[-1])
            cells[x + dx, y + dy] = cells[trail[-1]] = "."
        else:
            trail.pop()
    return _text(cells | {start: f"A[{'URDL'[random.integers(4)]}]", end: "x"}, size)


def vault(random: np.random.Generator, size: int = 9, doors: int = 2) -> str:
    """Return a row of rooms with the gem in the last. Each door's key lies somewhere before it."""
    whole_number("size", size, 5, _LARGEST)
    whole_number(f"doors, in a vault of size {size},", doors, 1, (size - 3) // 2)
    # Every room is at least one cell wide.
    gaps = sorted(random.choice(size - 3 - doors, doors, replace=False).tolist())
    walls = [2 + gap + number for number, gap in enumerate(gaps)]
    inside = range(1, size - 1)
    cells = {(x, y): "." for x in inside for y in inside if x not in walls}

    def place(character: str, left: int, right: int) -> None:
        free = [cell for cell, there in cells.items() if there == "." and left < cell[0] < right]
        cells[_some(random, free, 1)[0]] = character

    place("A", 0, walls[0])
    place("g", walls[-1], size)
    for wall in walls:
        key = "rb"[random.integers(2)]
        place(key, 0, wall)
        cells[wall, int(random.integers(1, size - 1))] = key.upper()
    for _ in range(random.integers(4)):
        cells = {(size - 1 - y, x): there for (x, y), there in cells.items()}
    return _text(cells, size)


def crates(random: np.random.Generator, size: int = 7, crates: int = 2, walls: int = 2) -> str:
    """Return a square room with crates to push, none of which starts on a pad."""
    area = (whole_number("size", size, 6, _LARGEST) - 2) ** 2
    whole_number(f"crates, in a room of size {size},", crates, 1, area // 5)
    whole_number(f"walls, in a room of size {size},", walls, 0, area // 4)
    room = [(x, y) for y in range(1, size - 1) for x in range(1, size - 1)]
    for _ in range(_TRIES):
        porter, *rest = _some(random, room, 1 + crates + walls)
        pads, floor = rest[:crates], set(room) - set(rest[crates:])
        pulled = set(pads)
        for _ in range(4 * crates):
            porter = _pull(random, floor, pulled, porter)
        if pulled.isdisjoint(pads):
            cells = (
                dict.fromkeys(floor, ".") | dict.fromkeys(pads, "o") | dict.fromkeys(pulled, "c")
            )
            porter = _some(random, _reachable(floor - pulled, porter), 1)[0]
            return _text(cells | {porter: "A/o" if porter in pads else "A"}, size)
    raise InputError(
        f"{crates} crates and {walls} walls do not fit in a room of size {size}. Use fewer."
    )


def _pull(
    random: np.random.Generator, floor: set[_Cell], crates: set[_Cell], porter: _Cell
) -> _Cell:
    """Walk to a crate and pull it one cell. Returns where the porter ends."""
    free = floor - crates
    pulls = [
        ((x - dx, y - dy), (x, y), (x + dx, y + dy))
        for x, y in _reachable(free, porter)
        for dx, dy in _STEPS
        if (x - dx, y - dy) in crates and (x + dx, y + dy) in free
    ]
    if pulls:
        old, new, porter = pulls[random.integers(len(pulls))]
        crates ^= {old, new}
    return porter


def _reachable(free: set[_Cell], start: _Cell) -> list[_Cell]:
    found, unseen = [start], free - {start}
    for x, y in found:
        for dx, dy in _STEPS:
            if (x + dx, y + dy) in unseen:
                unseen.remove((x + dx, y + dy))
                found.append((x + dx, y + dy))
    return found


def _some(random: np.random.Generator, cells: list[_Cell], count: int) -> list[_Cell]:
    return [cells[index] for index in random.permutation(len(cells))[:count]]


def _text(cells: dict[_Cell, str], size: int) -> str:
    """Whatever is not given is wall."""
    rows = (" ".join(cells.get((x, y), "w") for x in range(size)) for y in range(size))
    return "".join(row + "\n" for row in rows)
