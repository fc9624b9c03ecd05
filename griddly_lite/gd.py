"""The constants of Griddly's native module."""

from enum import Enum

__all__ = ["ObserverType"]


class ObserverType(Enum):
    """The kinds of observation that a `GymWrapper` can make."""

    NONE = 0
    """No observation."""
    VECTOR = 1
    """One-hot planes."""
    ENTITY = 2
    """Lists of the objects' features."""
    ASCII = 3
    """The level's characters."""
    ISOMETRIC = 4
    """An image of isometric sprites."""
    BLOCK_2D = 5
    """An image of coloured shapes."""
    SPRITE_2D = 6
    """An image of sprites, seen from above."""

    def __index__(self) -> int:
        return self.value
