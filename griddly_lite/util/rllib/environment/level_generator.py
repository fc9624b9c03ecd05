"""The base class of level generators that were written for Griddly."""

from typing import Any

__all__ = ["LevelGenerator"]


class LevelGenerator:
    """The base class of a level generator. Pass its levels to `reset(level_string=...)`."""

    def __init__(self, config: Any) -> None:
        self._config = config

    def generate(self) -> str:
        """Override this to return a level string."""
        raise NotImplementedError(f"{type(self).__name__} must define generate().")
