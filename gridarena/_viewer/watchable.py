"""What the viewer shows: a game that is being played, or played back."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gridarena._viewer.scene import Scene


class Watchable(ABC):
    title: str
    unit: str
    """What its time counts, such as "tick"."""
    rate: float
    """Of those in a second, at normal speed."""
    has_trace = False

    @property
    @abstractmethod
    def time(self) -> int: ...

    @property
    @abstractmethod
    def ended(self) -> bool: ...

    @abstractmethod
    def step(self) -> None:
        """Only before it has ended."""

    def trace(self) -> str:
        """What the rules did in the last step."""
        return ""

    @abstractmethod
    def make_scene(self) -> "Scene":
        """This imports pygame."""

    @abstractmethod
    def close(self) -> None: ...
