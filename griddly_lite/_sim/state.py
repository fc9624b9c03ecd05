"""A game's state for users' own code: as named values, and as one array for a central critic."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from griddly_lite._compiler.symbols import Symbols
from griddly_lite._language.rules import Rules, height_of
from griddly_lite._runtime.position import THING, Position, Sections, Thing

_FACINGS = (None, "up", "right", "down", "left")


@dataclass(frozen=True)
class GameObject:
    """One object on the grid at one moment."""

    name: str
    """The name of its type."""
    id: int
    """A number that stays with it for the episode, from 1, as in the Entity observer."""
    owner: int
    """Its player, from 1 as in levels; or 0 for nobody."""
    x: int
    """Its column, from 0 at the left."""
    y: int
    """Its row, from 0 at the top."""
    z: int
    """Its layer. Objects on different layers can share a cell."""
    facing: str | None
    """Where it faces: `"up"`, `"right"`, `"down"` or `"left"`; or None until it is turned."""
    variables: dict[str, int]
    """The values of its own variables."""


@dataclass(frozen=True)
class GameState:
    """One moment of a grid game, as named objects. It holds everything, whatever the players see.

    Players are numbered from 1 here, as in levels, so seat 0 is player 1.
    """

    tick: int
    """The number of steps so far in this episode."""
    width: int
    """The width of the level being played."""
    height: int
    """The height of the level being played."""
    player: int
    """The player whose slot this state was read from."""
    objects: tuple[GameObject, ...]
    """All the objects on the grid, oldest first."""
    avatars: dict[int, GameObject]
    """Each player's avatar, for the players that have one on the grid."""
    variables_by_player: dict[int, dict[str, int]]
    """Each player's global variables: the shared ones, and its own."""
    scores: dict[int, int]
    """Each player's total reward in this episode."""
    own_variables: dict[str, int]
    """This player's globals, and its avatar's variables, even after its removal. In a game without
    an avatar, each variable's sum over the player's objects."""

    @property
    def avatar(self) -> GameObject | None:
        """This player's avatar, or None if it has none on the grid."""
        return self.avatars.get(self.player)

    @property
    def variables(self) -> dict[str, int]:
        """This player's global variables."""
        return self.variables_by_player[self.player]

    def named(self, name: str) -> list[GameObject]:
        """Return the objects of one type."""
        return [one for one in self.objects if one.name == name]

    def at(self, x: int, y: int) -> list[GameObject]:
        """Return the objects on one cell, from the top down."""
        found = [one for one in self.objects if (one.x, one.y) == (x, y)]
        return sorted(found, key=lambda one: height_of(one.z), reverse=True)


def game_state(position: Position, symbols: Symbols, player: int) -> GameState:
    rules, names, header = symbols.rules, list(symbols.rules.types), position.header

    def described(thing: Thing) -> GameObject:
        name = names[thing.type]
        own = {key: thing.variables[symbols.variables[key]] for key in rules.variables_of[name]}
        place = thing.x, thing.y, rules.types[name].z, _FACINGS[thing.facing]
        return GameObject(name, thing.serial, thing.owner, *place, own)

    objects = {n: described(one) for n, one in enumerate(position.things, start=1) if one.serial}
    seats = dict(enumerate(position.seats, start=1))
    variables = {
        owner: {
            name: position.globals[slot + owner * rules.globals[name].per_player]
            for name, slot in symbols.global_slots.items()
        }
        for owner in seats
    }
    own: Counter[str] = Counter()
    if avatar := seats[player].avatar:
        own.update(described(position.things[avatar - 1]).variables)
    for one in () if rules.avatar else objects.values():
        own.update(one.variables if one.owner == player else {})
    return GameState(
        header.tick,
        header.width,
        header.height,
        player,
        tuple(sorted(objects.values(), key=lambda one: one.id)),
        {owner: objects[seat.avatar] for owner, seat in seats.items() if seat.avatar in objects},
        variables,
        {owner: seat.score + seat.reward for owner, seat in seats.items()},
        variables[player] | dict(own),
    )


def plane_names(rules: Rules) -> tuple[str, ...]:
    """Of the channels of `state_planes`."""
    players = range(1, rules.players + 1)
    return (
        *rules.types,
        *(f"owner {player}" for player in players),
        *(f"facing {facing}" for facing in _FACINGS[1:]),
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
            one_hot("facing", 1, len(_FACINGS) - 1),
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
