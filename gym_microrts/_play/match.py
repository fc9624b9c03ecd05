"""A single game without observations, driven order by order."""

import secrets
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from gridarena._base.errors import InputError, flag, whole_number
from gym_microrts._game.map import GeneratedMaps, Map
from gym_microrts._game.position import Order, Position
from gym_microrts._game.rules import Rules
from gym_microrts._game.unit_types import STANDARD
from gym_microrts._java.jvm import engine_class, int_array, java_calls
from gym_microrts._play.bots import BotLike, java_factory


class Match:
    def __init__(
        self, rules: Rules, bots: Sequence[BotLike] = ("passiveAI", "passiveAI"), seed: int = 0
    ) -> None:
        self._type_names = rules.table.names
        with java_calls:
            self._java = engine_class("env.Match")(
                *rules.to_java(), [java_factory(bot) for bot in bots], to_int64(seed)
            )

    @property
    def time(self) -> int:
        return int(self._java.time())

    @property
    def is_over(self) -> bool:
        return bool(self._java.isOver())

    @property
    def winner(self) -> int:
        return int(self._java.winner())

    def position(self) -> Position:
        with java_calls:
            return Position.from_java(self._java.describe(), self._type_names)

    def ask(self, player: int) -> list[Order]:
        """What a player's bot would order now. Each bot must be asked once on every tick."""
        with java_calls:
            return [Order(*row) for row in np.reshape(self._java.ask(player), (-1, 5)).tolist()]

    def issue(self, orders: Sequence[Order]) -> None:
        """Each order must be well formed and name a unit of one and the same player."""
        with java_calls:
            self._java.issue(int_array(orders))

    def legal_actions(self, x: int, y: int) -> list[Order]:
        """Of a player's unit, other than waiting."""
        with java_calls:
            return orders_at(x, y, self._java.legalActions(x, y))

    def save(self) -> list[int]:
        """The game, without the bots' memories."""
        with java_calls:
            return list(np.asarray(self._java.save()).tolist())

    def load(self, saved: Sequence[int]) -> None:
        with java_calls:
            if not self._java.load(int_array(saved)):
                raise InputError("its first state describes no possible game.")

    def tick(self, ticks: int = 1) -> None:
        with java_calls:
            for done in range(0, ticks, 1 << 20):
                self._java.tick(min(ticks - done, 1 << 20))


def orders_at(x: int, y: int, actions: ArrayLike) -> list[Order]:
    """From the engine's list of one unit's actions."""
    return [Order(x, y, *action) for action in np.reshape(actions, (-1, 3)).tolist()]


def generate_map(width: int, height: int, *, seed: int | None = None, varied: bool = False) -> Map:
    """Generate a fair map on which the players can reach each other.

    It is the first map that `"randomWxH"`, or with `varied` `"variedWxH"`, plays with this seed.
    """
    maps = GeneratedMaps(width, height, flag("varied", varied))
    seed = secrets.randbits(63) if seed is None else whole_number("seed", seed, 0)
    return Match(Rules(STANDARD, (maps,)), seed=seed).position().as_map(maps.name)


def to_int64(seed: int) -> int:
    return (seed + 2**63) % 2**64 - 2**63
