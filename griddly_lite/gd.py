"""The constants of Griddly's native module."""

from enum import Enum

__all__ = ["ObserverType"]


class ObserverType(Enum):
    NONE = 0
    VECTOR = 1
    ENTITY = 2
    ASCII = 3
    ISOMETRIC = 4
    BLOCK_2D = 5
    SPRITE_2D = 6

    def __index__(self) -> int:
        return self.value
