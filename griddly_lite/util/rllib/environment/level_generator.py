"""The base class of level generators that were written for Griddly."""

from typing import Any

__all__ = ["LevelGenerator"]


class LevelGenerator:
    """Pass what `generate` returns to `reset(level_string=...)`."""

    def __init__(self, config: Any) -> None:
        self._config = config

    def generate(self) -> str:
        """A level string. Subclasses define this."""
        raise NotImplementedError(f"{type(self).__name__} must define generate().")
