"""A task: another view of the µRTS batch, in which an action is one order to one unit."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import ArrayLike, NDArray

from gridarena._base import splitmix
from gridarena._base.errors import InputError
from gridarena._core.batch import Array, Batch, Journal, read_only
from gridarena._core.snapshot import SnapshotFormat, digest_of
from gridarena._spaces import MaskedMultiDiscrete, integer_actions
from gym_microrts._game.map import Map
from gym_microrts._game.position import Position
from gym_microrts._game.state import GameState
from gym_microrts._sim.batch import MicroRTSBatch
from gym_microrts._sim.options import Options
from gym_microrts._sim.snapshots import map_contents
from gym_microrts.actions import GRID, KIND, WAIT

_STATE_FORMAT = 1
_INFOS_OF_THE_GAMES = ("result", "elapsed_ticks", "seat", "map", "episode_start", "rejected_orders")


class Task(ABC):
    """It keeps no state: everything is read from the games. Arrays have an entry for each slot."""

    options: Options
    components: dict[str, int]
    """The name and the number of values of each component of an action."""
    reward_parts: tuple[str, ...]
    reward_weight: Sequence[float]
    until_mined = False
    ignores_illegal_orders = True
    """As in most of these papers. Otherwise such an order stalls its unit."""
    only_map: Map | None = None
    """If the task can be played on no other."""

    def observation_space(self, games: MicroRTSBatch) -> Box:
        assert isinstance(games.observation_space, Box)
        return games.observation_space

    def observe(self, games: MicroRTSBatch) -> Array:
        return games.observations

    @abstractmethod
    def masks(self, games: MicroRTSBatch) -> Array:
        """An entry for each value of each component."""

    @abstractmethod
    def orders(self, games: MicroRTSBatch, actions: Array) -> tuple[Array, Array]:
        """The cell that each action is for, and its seven grid components."""

    @abstractmethod
    def actions(self, games: MicroRTSBatch, cells: Array, orders: Array) -> Array:
        """The reverse of `orders`."""

    def candidates(self, games: MicroRTSBatch) -> Array:
        """By cell, whether an order can go there now."""
        return games.infos["action_mask"][:, :, WAIT]

    def note(self, games: MicroRTSBatch, actions: Array) -> Any:
        """Whatever `outcome` needs to know of the position before the step."""
        return None

    def outcome(self, games: MicroRTSBatch, note: Any) -> dict[str, Array]:
        """A step's `raw_rewards`, and any other info. A `terminated` here adds to the games'."""
        return {"raw_rewards": games.infos["raw_rewards"]}

    def shaping(self, games: MicroRTSBatch) -> Array | float:
        """What a step pays beside its weighted parts."""
        return 0.0


class TaskBatch(Batch):
    reset_options = ("map",)

    def __init__(self, env_id: str, task: Task) -> None:
        self.env_id = env_id
        self.task = task
        self.weights = np.array(task.reward_weight, float)
        self._games = games = MicroRTSBatch(task.options)
        self.game_of_slot = games.game_of_slot
        self.observation_space = space = task.observation_space(games)
        self.action_space = MaskedMultiDiscrete(list(task.components.values()))
        self._slots = np.arange(self.num_slots)
        self._grid_actions = np.zeros(
            (self.num_slots, games.mask_shape[0], len(GRID.sizes)), np.int16
        )
        self._shown = np.zeros((self.num_slots, *space.shape), space.dtype)
        self._masks = np.zeros((self.num_slots, *self.mask_shape), np.int8)
        fields = [
            ("draws", "<u8"),
            ("reward", "<f8"),
            ("terminated", "?"),
            ("invalid_action", "i1"),
        ]
        # Together with the games, this is the whole state. Snapshots store it in this layout.
        self._own = np.zeros(self.num_slots, [*fields, ("raw_rewards", "<f8", len(self.weights))])
        must_match = {"env": env_id, "format": _STATE_FORMAT, "until_mined": task.until_mined}
        self._snapshots = SnapshotFormat(must_match | {"num_envs": self.num_slots})
        only_map = digest_of(task.only_map and map_contents(task.only_map))
        self._one_game = SnapshotFormat(must_match | {"scope": "game", "map": only_map})

    @property
    def running(self) -> bool:
        return self._games.running

    def reset(
        self,
        games: NDArray[np.bool_] | None = None,
        seeds: Sequence[int | None] | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        wanted = (options or {}).get("map")
        rules, was_running = self.task.options.rules, self.running
        if self.task.only_map and wanted is not None and rules.map_to_reset_on(wanted) != 0:
            raise InputError(
                f"{self.env_id} is played on one fixed map. For another, make a new environment."
            )
        self._games.reset(games, seeds, options)
        chosen = np.ones(self.num_games, bool) if games is None else games
        for game in np.flatnonzero(chosen).tolist():
            seed = seeds[game] if seeds else None
            if seed is not None or not was_running:
                self._own["draws"][game] = secrets.randbits(64) if seed is None else seed % 2**64
        self._clear_outcome(chosen)
        self._show()

    def step(self, actions: ArrayLike) -> None:
        games, checked = self._games, self._checked(actions)
        restarting = self.terminated | self.truncated
        ended_by_task = restarting & ~(games.terminated | games.truncated)
        note = self.task.note(games, checked)
        cells, orders = self.task.orders(games, checked)
        masks = games.infos["action_mask"][self._slots, cells]
        # The engine counts what it rejects itself, but never sees an order for another cell.
        ignored = masks[:, WAIT] == 0
        if self.task.ignores_illegal_orders:
            ignored = ~GRID.allowed(orders, masks)
        rejected = ignored & (orders[:, KIND] != WAIT) & ~restarting
        self._grid_actions[self._slots, cells] = orders * ~ignored[:, np.newaxis]
        games.thread_limit = self.thread_limit
        try:
            games.step(self._grid_actions, cells)
        finally:
            self._grid_actions[self._slots, cells] = 0
        games.add_rejected(rejected)
        outcome = self.task.outcome(games, note)
        self._own["terminated"] = games.terminated | outcome.pop("terminated", False)
        for name, values in outcome.items():
            self._own[name] = values
        self._own["reward"] = self._own["raw_rewards"] @ self.weights + self.task.shaping(games)
        if ended_by_task.any():
            games.reset(ended_by_task)
        self._clear_outcome(restarting)
        self._show()

    def sample_actions(self, copy: bool) -> Array:
        running_totals = self.task.candidates(self._games).cumsum(axis=1)
        picks = self._draw() % running_totals[:, -1].clip(min=1).astype(np.uint64)
        cells = (running_totals > picks[:, np.newaxis]).argmax(axis=1)
        orders = self._games.sample_actions(copy=False).reshape(self._grid_actions.shape)
        chosen = orders[self._slots, cells] * (running_totals[:, -1:] > 0)
        actions = self.task.actions(self._games, cells, chosen).astype(np.int32)
        return actions if copy else read_only(actions)

    def policy_infos(self) -> dict[str, Any]:
        return {**self.infos, "game_states": self._games.policy_infos()["game_states"]}

    def get_state(self) -> bytes:
        return self._snapshots.pack(self._own.tobytes() + self._games.get_state())

    def set_state(self, state: bytes) -> None:
        payload = self._snapshots.unpack(state)
        self._games.set_state(payload[self._own.nbytes :])
        self._own[:] = np.frombuffer(payload, self._own.dtype, len(self._own))
        self._show()

    def get_game(self, game: int) -> bytes:
        return self._one_game.pack(self._own[game].tobytes() + self._games.get_game(game))

    def load_game(self, state: bytes, games: Array) -> None:
        payload = self._one_game.unpack(state)
        self._games.load_game(payload[self._own.itemsize :], games)
        self._own[games] = np.frombuffer(payload, self._own.dtype, 1)
        self._show()

    def copy_game(self, source: int, games: Array) -> None:
        self._games.copy_game(source, games)
        self._own[games] = self._own[source]
        self._show()

    def reseed(self, games: Array, seeds: Sequence[int]) -> None:
        self._games.reseed(games, seeds)
        self._own["draws"][games] = np.array([int(seed) % 2**64 for seed in seeds], np.uint64)

    def game_state(self, slot: int) -> GameState:
        return self._games.game_state(slot)

    @property
    def global_state_space(self) -> Box:
        return self._games.global_state_space

    def global_state(self, game: int) -> Array:
        return self._games.global_state(game)

    def position(self, game: int) -> Position:
        return self._games.position(game)

    def journal(self) -> Journal:
        return self._games.journal()

    def draw(self, game: int) -> NDArray[np.uint8]:
        return self._games.draw(game)

    def describe(self, game: int) -> str:
        return self._games.describe(game)

    def close(self) -> None:
        self._games.close()

    def __reduce__(self) -> tuple[Any, ...]:
        state = self.weights, self.get_state() if self.running else None
        return TaskBatch, (self.env_id, self.task), state

    def __setstate__(self, state: tuple[Array, bytes | None]) -> None:
        self.weights[:] = state[0]
        if state[1] is not None:
            self.set_state(state[1])

    def _clear_outcome(self, slots: NDArray[np.bool_]) -> None:
        for name in ("reward", "terminated", "invalid_action", "raw_rewards"):
            self._own[name][slots] = 0

    def _show(self) -> None:
        games = self._games
        self._shown[...] = self.task.observe(games)
        self._masks[...] = self.task.masks(games)
        self.observations = read_only(self._shown)
        self.rewards = read_only(self._own["reward"].copy())
        self.terminated = read_only(self._own["terminated"].copy())
        self.truncated = read_only(games.truncated & ~self.terminated)
        self.infos = {key: games.infos[key] for key in _INFOS_OF_THE_GAMES}
        self.infos |= {
            "action_mask": read_only(self._masks),
            "unit_masks": games.infos["action_mask"],
        }
        for name in ["raw_rewards", *["invalid_action"] * ("invalid" in self.task.reward_parts)]:
            self.infos[name] = read_only(self._own[name].copy())

    def _checked(self, actions: ArrayLike) -> Array:
        names, sizes = zip(*self.task.components.items(), strict=True)
        array = integer_actions(actions, [(self.num_slots, len(names))], self.env_id)
        for slot, component in np.argwhere((array < 0) | (array >= np.array(sizes))):
            raise InputError(
                f"{self.env_id}: env {slot}: component {component} ({names[component]}) is "
                f"{array[slot, component]}. It must be from 0 to {sizes[component] - 1}."
            )
        return array.astype(np.int64)

    def _draw(self) -> Array:
        """A random number from each slot's own stream: SplitMix64, as in the engine."""
        self._own["draws"] += splitmix.GAMMA
        return splitmix.mixed(self._own["draws"])
