"""The base class of scripted bots."""

import copy
import random
import traceback
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from gridarena._base.errors import InputError, brief, one_of
from gridarena._core.batch import Array
from gym_microrts._game.position import Order
from gym_microrts._game.state import GameState, UnitState
from gym_microrts._scripting.board import Cell, manhattan
from gym_microrts._scripting.job_list import JobList
from gym_microrts._scripting.jobs import Attack, Build, Harvest, Move, Train
from gym_microrts.actions import KINDS, encode_grid, encode_units

_GENERATORS = random.Random, np.random.Generator, np.random.RandomState

_PACKAGE = str(Path(__file__).parents[1])


class ScriptedBot:
    """The base class of µRTS bots written in Python. Subclass it, and give jobs to units in `act`.

    A unit keeps its job until that is done, cannot be done, or is replaced. One instance can play
    any number of games at once, as an opponent, a teacher or in `play_match`. Each episode is
    played by a deep copy of it, so attributes are that episode's own memory. Class attributes and
    random generators are shared between the copies.
    """

    name = "ScriptedBot"
    """The bot's name in replays, pictures and errors. By default it is the class's name."""
    __jobs: JobList | None = None

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "name" not in vars(cls):
            cls.name = cls.__name__

    def start(self, state: GameState) -> None:
        """Override this to prepare for an episode. It is called once, before the first `act`."""

    def act(self, state: GameState) -> None:
        """Override this to give jobs. It is called whenever some unit can do more than wait."""
        raise InputError(f"{self.name} has no act(self, state) method. Write one.")

    def move(self, unit: UnitState, cell: Cell) -> None:
        """Send a unit to a cell, or next to it if a wall, a building or a pile is there."""
        jobs = self.__running()
        own = jobs.own(unit, "move", "can_move")
        jobs.give(own, Move(jobs.on_map(cell, "move")))

    def harvest(self, unit: UnitState, pile: UnitState | None = None) -> None:
        """Have a worker carry resources home from a pile, or the nearest, until none are left."""
        jobs = self.__running()
        own = jobs.own(unit, "harvest", "can_harvest")
        jobs.give(own, Harvest(None if pile is None else jobs.pile(pile).cell))

    def build(self, unit: UnitState, product: str, cell: Cell | None = None) -> None:
        """Have a worker put up one building on a cell, or by default nearby and out of the way.

        The building's cost is held back from `train`. Until the stock covers it, the worker
        harvests.
        """
        jobs = self.__running()
        own = jobs.maker(unit, "build", product)
        jobs.give(own, Build(product, None if cell is None else jobs.on_map(cell, "build")))

    def train(self, unit: UnitState, product: str) -> None:
        """Have a building make one unit, as soon as the stock and a free cell allow."""
        jobs = self.__running()
        jobs.give(jobs.maker(unit, "train", product), Train(product))

    def attack(self, unit: UnitState, target: UnitState | None = None) -> None:
        """Have a unit chase an enemy until it dies or is lost from sight.

        Without a target, the unit fights whichever enemy is nearest, and explores if fog hides them
        all.
        """
        jobs = self.__running()
        own = jobs.own(unit, "attack", "can_attack")
        jobs.give(own, Attack(None if target is None else jobs.enemy(target).id))

    def stop(self, unit: UnitState) -> None:
        """Take away the unit's job. An action under way still completes."""
        jobs = self.__running()
        jobs.by_unit.pop(jobs.own(unit, "stop").id, None)

    def job(self, unit: UnitState) -> str | None:
        """Return the name of the method that gave the unit its job, such as "harvest", or None."""
        jobs = self.__running()
        job = jobs.by_unit.get(jobs.own(unit, "job").id)
        return None if job is None else job.name

    def count(self, unit_type: str) -> int:
        """Count your units of a type, including those being made and those that jobs will make."""
        jobs = self.__running()
        one_of("unit type", unit_type, jobs.state.unit_table.names)
        units = jobs.state.own_units
        made = sum((unit.type == unit_type) + (unit.product == unit_type) for unit in units)
        return made + jobs.planned().count(unit_type)

    def spare_stock(self) -> int:
        """Return the stock, less the cost of what is being made and of what jobs will make."""
        return self.__running().spare_stock()

    @staticmethod
    def nearest(unit: UnitState, others: Iterable[UnitState]) -> UnitState | None:
        """Return the nearest of `others` by Manhattan distance, or None if there are none."""
        return min(others, key=lambda other: manhattan(unit.cell, other.cell), default=None)

    def __call__(self, observations: object, info: Mapping[str, Any]) -> Array:
        """Return every slot's action. `info` must include the environment's `game_states`."""
        if "game_states" not in info or np.ndim(info["action_mask"]) != 3:
            raise InputError(
                f"{self.name} reads the games of a vector environment, which it is given as an "
                "opponent, as a teacher and in play_match. In your own loop, call "
                'bot(observations, info | {"game_states": envs.game_states}).'
            )
        states, masks, cells = info["game_states"], info["action_mask"], info.get("unit_cells")
        players = self.__players(getattr(states, "source", ScriptedBot))
        for slot in np.flatnonzero(info["episode_start"]).tolist():
            players.pop(slot, None)
        if cells is None:
            asked = masks[:, :, 0] != 0
            actions = np.zeros((*masks.shape[:2], 7), np.int32)
            has_choice = masks[:, :, 1 : len(KINDS)].any(axis=(1, 2))
        else:
            actions = np.zeros(cells.shape, np.int32)
            has_choice = (cells >= 0).any(axis=1)
        for slot in np.flatnonzero(has_choice).tolist():
            state = states[slot]
            if cells is None:
                orders = self.__orders(players, slot, state, np.flatnonzero(asked[slot]))
                actions[slot] = encode_grid(orders, state)
            else:
                orders = self.__orders(players, slot, state, cells[slot])
                actions[slot] = encode_units(orders, state, cells[slot])
        return actions.reshape(len(actions), -1)

    def __repr__(self) -> str:
        return self.name

    def __getstate__(self) -> dict[str, Any]:
        """A copy has no games of its own yet."""
        return {key: value for key, value in vars(self).items() if key != "_players_by_source"}

    def __players(self, source: object) -> dict[int, "ScriptedBot"]:
        """By slot. One instance may play in several environments, or on both sides of one."""
        by_source = vars(self).setdefault("_players_by_source", WeakKeyDictionary())
        players: dict[int, ScriptedBot] = by_source.setdefault(source, {})
        return players

    def __orders(
        self, players: dict[int, "ScriptedBot"], slot: int, state: GameState, asked: Array
    ) -> list[Order]:
        if not (state.fog or state.enemy_units):
            return []  # The last observation of a game that has been won.
        player = players.get(slot)
        if player is None or not player.__running().advance(state):
            player = self.__new_player(state)
            player.start(state)
            players[slot] = player
        try:
            player.act(state)
        except InputError as error:
            # A command prints no traceback, so the message must lead to the author's line.
            frames = traceback.extract_tb(error.__traceback__)
            *_, last = (
                one for one in frames if one is frames[0] or not one.filename.startswith(_PACKAGE)
            )
            raise InputError(f"{error} ({last.filename}:{last.lineno})") from None
        return player.__running().orders(set(asked.tolist()))

    def __new_player(self, state: GameState) -> "ScriptedBot":
        # Copies of a generator would draw the same numbers in every game.
        shared = {id(one): one for one in vars(self).values() if isinstance(one, _GENERATORS)}
        try:
            player = copy.deepcopy(self, shared)
        except TypeError as error:
            raise InputError(
                f"{self.name} is copied for each episode, and {brief(str(error))}. Make that "
                "object a class attribute, or create it in start()."
            ) from None
        player.__jobs = JobList(state)
        return player

    def __running(self) -> JobList:
        if self.__jobs is None:
            raise InputError(f"{self.name} is in no game. Give jobs within start() or act().")
        return self.__jobs
