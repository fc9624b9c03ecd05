"""A game's whole state as one array, for a central critic."""

import numpy as np
from numpy.typing import NDArray

from griddly_lite._compiler.symbols import Symbols
from griddly_lite._language.rules import Rules
from griddly_lite._runtime.position import THING, Sections
from griddly_lite._sim.state import FACING_NAMES


def plane_names(rules: Rules) -> tuple[str, ...]:
    """Of the channels of `state_planes`."""
    players = range(1, rules.players + 1)
    return (
        *rules.types,
        *(f"owner {player}" for player in players),
        *(f"facing {facing}" for facing in FACING_NAMES[1:]),
        *rules.variable_names,
        *(
            f"global {name}{suffix}"
            for name, variable in rules.globals.items()
            for suffix in ([f" of player {n}" for n in players] if variable.per_player else [""])
        ),
        "tick",
    )


def state_planes(
    numbers: NDArray[np.int32], symbols: Symbols, size: tuple[int, int]
) -> NDArray[np.int32]:
    """[channel, x, y]. The objects of a cell add up, so a floor does not hide what stands on it."""
    parts, rules = Sections.of(numbers, symbols), symbols.rules
    things = parts.things[parts.things[:, THING["serial"]] > 0]

    def one_hot(field: str, first: int, count: int) -> NDArray[np.bool_]:
        return np.equal(things[:, [THING[field]]], np.arange(first, first + count))

    features = np.hstack(
        [
            one_hot("type", 0, len(rules.types)),
            one_hot("owner", 1, rules.players),
            one_hot("facing", 1, len(FACING_NAMES) - 1),
            things[:, THING["variables"] :],
        ]
    )
    neutral = [
        slot for name, slot in symbols.global_slots.items() if rules.globals[name].per_player
    ]
    everywhere = np.r_[np.delete(parts.globals, neutral), parts.header.tick]
    local = features.shape[1]
    planes = np.zeros((local + len(everywhere), *size), np.int32)
    cells = things[:, THING["x"]], things[:, THING["y"]]
    np.add.at(planes[:local].transpose(1, 2, 0), cells, features)
    planes[local:] = everywhere[:, np.newaxis, np.newaxis]
    return planes
