"""The batch protocol: what an engine offers, and all that the adapters use."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import PurePath
from typing import Any, Self, SupportsIndex, TypeAlias

import numpy as np
from gymnasium.spaces import Space, flatdim
from numpy.typing import ArrayLike, NDArray

from gridarena._base.fair_lock import FairLock

Array: TypeAlias = NDArray[Any]
Policy: TypeAlias = Callable[[Array, dict[str, Array]], ArrayLike]

AGENT = "agent"
"""In pictures and replays, the name of whoever steps the environment."""


class Journal(ABC):
    """Notes what a batch's games need in order to be played again."""

    engine: str
    """As replay files name it."""

    @abstractmethod
    def begin(self, game: int) -> None:
        """From where the game stands now."""

    @abstractmethod
    def note_step(self, actions: ArrayLike) -> None:
        """After each step of the batch."""

    @abstractmethod
    def read(self, game: int, callers: Sequence[str]) -> dict[str, Any]:
        """The fields of a replay that stops here. The journal goes on.

        `callers`, if given, names whoever played the game's slots.
        """

    @abstractmethod
    def end(self, game: int) -> None:
        """Stop noting the game, which may have been reset or loaded since it was read."""


class Batch(ABC):
    """Many games that step together. A slot is one player's seat; a game's slots are adjacent.

    The result arrays have one entry for each slot. They exist from the first `reset` or
    `set_state`, are read-only, and are rewritten in place. A batch can be pickled and deep-copied.
    """

    env_id: str
    observation_space: Space[Any]
    action_space: Space[Any]
    game_of_slot: NDArray[np.intp]

    observations: Array
    rewards: NDArray[np.float64]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    infos: dict[str, Array]
    """Holds at least `action_mask`, `result` and `episode_start`.

    The adapters keep what they build from it, so other arrays must come in another dict.
    """
    reset_options: tuple[str, ...] = ()
    """The keys that `reset` takes in its `options`."""
    thread_limit: int | None = None
    """Each step uses at most so many of the batch's threads. Any thread may set it at any time."""
    lock: FairLock
    """A batch is not thread-safe. Whatever hands one to users holds this during each call."""

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        batch = super().__new__(cls)
        batch.lock = FairLock()
        return batch

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        with self.lock:
            return self.__reduce__()

    @property
    def num_slots(self) -> int:
        return len(self.game_of_slot)

    @cached_property
    def mask_shape(self) -> tuple[int, ...]:
        """Of one slot's `action_mask`. By default it has an entry for each value of a component."""
        return (int(flatdim(self.action_space)),)

    @property
    def num_games(self) -> int:
        return int(self.game_of_slot[-1]) + 1

    @cached_property
    def first_slots(self) -> NDArray[np.intp]:
        """By game."""
        return np.searchsorted(self.game_of_slot, np.arange(self.num_games))

    @property
    @abstractmethod
    def running(self) -> bool:
        """Whether the batch has been reset since it was made or closed."""

    @abstractmethod
    def reset(
        self,
        games: NDArray[np.bool_] | None = None,
        seeds: Sequence[int | None] | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        """Start the next episode of the chosen games (default: all).

        A game without a seed continues its random streams, or gets fresh ones the first time.
        `options` hold for this reset of these games. A bad one is refused before anything changes.
        """

    @abstractmethod
    def step(self, actions: ArrayLike) -> None:
        """Step every game. One that has ended starts its next episode instead."""

    def policy_infos(self) -> dict[str, Any]:
        """The info for a Python policy that plays the slots."""
        return dict(self.infos)

    @abstractmethod
    def sample_actions(self, copy: bool) -> Array:
        """Random legal actions. Without `copy`, a read-only array that the next call rewrites."""

    @abstractmethod
    def get_state(self) -> bytes: ...

    @abstractmethod
    def set_state(self, state: bytes) -> None: ...

    @abstractmethod
    def get_game(self, game: int) -> bytes:
        """A snapshot of one game. Unlike a whole batch's, its options have no `num_envs`."""

    @abstractmethod
    def load_game(self, state: bytes, games: NDArray[np.intp]) -> None:
        """A refusal changes nothing."""

    @abstractmethod
    def copy_game(self, source: int, games: NDArray[np.intp]) -> None: ...

    @abstractmethod
    def reseed(self, games: NDArray[np.intp], seeds: Sequence[int]) -> None:
        """Give each of the games fresh random streams, from where it stands."""

    @abstractmethod
    def game_state(self, slot: int) -> Any:
        """The engine's public `GameState`, as the slot's player may see it."""

    @abstractmethod
    def global_state(self, game: int) -> Array:
        """The game with nothing hidden, as a new array."""

    @property
    @abstractmethod
    def global_state_space(self) -> Space[Any]: ...

    @abstractmethod
    def journal(self) -> Journal: ...

    @abstractmethod
    def draw(self, game: int) -> NDArray[np.uint8]:
        """An RGB picture, of the same size for every game."""

    @abstractmethod
    def describe(self, game: int) -> str:
        """The game as text."""

    @abstractmethod
    def close(self) -> None:
        """Free threads and memory. A later `reset` starts afresh."""


def name_of(player: object) -> str:
    """Of a bot, a trained policy or a function, in short."""
    names = [player, *(getattr(player, key, None) for key in ("name", "_name", "__name__"))]
    return next((PurePath(name).name for name in names if isinstance(name, str)), "policy")


def read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view
