"""A game's state for users' own code, as named values."""

from collections import Counter
from dataclasses import dataclass

from griddly_lite._compiler.symbols import Symbols
from griddly_lite._language.rules import height_of
from griddly_lite._runtime.position import Position, Thing

FACING_NAMES = (None, "up", "right", "down", "left")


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
        place = thing.x, thing.y, rules.types[name].z, FACING_NAMES[thing.facing]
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
