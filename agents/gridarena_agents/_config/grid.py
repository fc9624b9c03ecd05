"""The settings for grid games."""

import os
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self

from gridarena._base.errors import InputError, brief
from gridarena_agents._config.training import TrainConfig


@dataclass(frozen=True)
class GridSettings:
    game: str = "crates"
    """A grid game's name or path. In a game of several players, one policy plays them all."""
    level: tuple[int | str, ...] = (0,)
    """Each episode draws one of these levels."""
    max_level_size: tuple[int, ...] = ()
    """The width and height of the largest level that the agent is to play, now or later."""
    max_steps: int = 200
    """The time limit of an episode."""
    observer: str = "Vector"
    """Vector, or one that makes pictures: Block2D, Sprite2D or Isometric."""
    tile_size: int = 8
    """For pictures, the side of a cell in pixels."""


@dataclass(frozen=True)
class GridConfig(TrainConfig, GridSettings):
    env_id: ClassVar[str] = "GridGame-v0"

    entropy_weight: float = 0.03
    discount: float = 0.98
    gae_lambda: float = 0.9
    curiosity: float = 0.0
    """Random network distillation: the weight of its advantage, beside 1 for the game's."""

    @property
    def slots(self) -> int:
        """Rounded up to whole games."""
        from griddly_lite._language.catalogue import find_game

        players = find_game(self.game).rules.players
        return -(-self.num_envs // players) * players

    def self_contained(self) -> Self:
        from griddly_lite._drawing.looks import portable_text
        from griddly_lite._language.catalogue import find_game

        if not isinstance(self.game, str | os.PathLike):
            raise InputError(f"game must be a name or a path, not {brief(self.game)}.")
        is_file = os.path.isfile(os.path.expanduser(self.game))  # noqa: PTH111, PTH113 (never raise)
        return replace(self, game=portable_text(find_game(self.game))) if is_file else self

    def env_kwargs(self) -> dict[str, Any]:
        options = {field.name: getattr(self, field.name) for field in fields(GridSettings)}
        if not self.max_level_size:
            del options["max_level_size"]
        if not self.sees_pictures:
            del options["tile_size"]
        return options

    @property
    def sees_pictures(self) -> bool:
        from griddly_lite._compiler.views import ObserverOptions
        from griddly_lite._language.catalogue import find_game
        from griddly_lite._language.looks import IMAGE_KINDS

        return (
            ObserverOptions.named(find_game(self.game).rules, self.observer, True).kind
            in IMAGE_KINDS
        )
