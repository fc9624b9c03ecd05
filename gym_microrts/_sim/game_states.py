"""`info["game_states"]`, as the batch gives it to a Python policy."""

from collections.abc import Callable, Sequence
from typing import overload

from gym_microrts._game.state import GameState


class GameStates(Sequence[GameState]):
    """The state of each of a policy's slots, computed when it is first asked for."""

    def __init__(self, slots: int, read: Callable[[int], GameState], source: object) -> None:
        self.source = source
        """The same object on every step, by which a policy can tell its environments apart."""
        self._slots, self._read = range(slots), read
        self._known: dict[int, GameState] = {}

    def __len__(self) -> int:
        return len(self._slots)

    @overload
    def __getitem__(self, index: int) -> GameState: ...

    @overload
    def __getitem__(self, index: slice) -> list[GameState]: ...

    def __getitem__(self, index: int | slice) -> GameState | list[GameState]:
        if isinstance(index, slice):
            return [self[slot] for slot in self._slots[index]]
        slot = self._slots[index]
        if slot not in self._known:
            self._known[slot] = self._read(slot)
        return self._known[slot]
