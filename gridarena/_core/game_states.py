"""The `game_states` of an environment, and of a Python policy's info."""

from collections.abc import Callable, Sequence
from typing import Any

from gridarena._base.errors import Error


class GameStates(Sequence[Any]):
    """The readable state of each slot's game. Each is computed when it is asked for."""

    def __init__(self, slots: int, read: Callable[[int], Any], source: object = None) -> None:
        self.source = source
        """The same object on every step, by which a policy can tell its environments apart."""
        self._slots, self._read = range(slots), read

    def __len__(self) -> int:
        return len(self._slots)

    def __getitem__(self, index: int | slice) -> Any:
        slots = self._slots[index]
        return list(map(self._read, slots)) if isinstance(slots, range) else self._read(slots)


def require_same_step(then: object, now: object) -> None:
    """A policy that read its states later would silently get those of another step."""
    if then != now:
        raise Error(
            "These game_states are from an earlier step. Read them during the call to the "
            'policy, or keep them with list(info["game_states"]).'
        )
