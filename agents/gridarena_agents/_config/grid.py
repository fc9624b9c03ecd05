"""The settings for grid games."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Self

import griddly_lite
from gridarena._base.errors import InputError
from gridarena_agents._config.fields import Count, Range
from gridarena_agents._config.training import TrainConfig

_OBSERVATION_KINDS = {
    "Vector": "channels",
    "Entity": "entities",
    **dict.fromkeys(["Block2D", "Sprite2D", "Isometric"], "pictures"),
}


@dataclass(frozen=True)
class GridSettings:
    game: str = "crates"
    """A grid game's name or path. In a game of several players, one policy plays them all."""
    level: tuple[int | str, ...] = (0,)
    """Each episode draws one of these levels."""
    max_level_size: tuple[int, ...] = ()
    """The width and height of the largest level that the agent is to play, now or later."""
    max_steps: Count = 200
    """The time limit of an episode."""
    observer: str = "Vector"
    """Vector, Entity, or one that makes pictures: Block2D, Sprite2D or Isometric."""
    tile_size: Annotated[int, Range(1)] = 8
    """For pictures, the side of a cell in pixels."""


@dataclass(frozen=True)
class GridConfig(TrainConfig, GridSettings):
    env_id: ClassVar[str] = "GridGame-v0"
    action_format: ClassVar[str] = "joint"

    entropy_weight: float = 0.03
    discount: float = 0.98
    gae_lambda: float = 0.9
    exploration: Literal["search", "counts", "none"] = "none"
    """counts rewards wins and rarely seen states. search also looks for a win first, and starts
    episodes along the line that it finds. none is plain PPO on the game's own reward."""
    level_replay: bool = False
    """Prioritised level replay: play most the levels on which the value is most often wrong."""

    @property
    def explores_by(self) -> str:
        return self.exploration

    @property
    def replays_levels(self) -> bool:
        return self.level_replay

    @property
    def centre_on(self) -> tuple[str, ...]:
        game = griddly_lite.load_game(self.game)
        moves_with_avatar = game.tracks_avatar(self.observer)
        return () if moves_with_avatar or game.players > 1 else game.avatar_types

    @property
    def has_several_levels(self) -> bool:
        return len(set(self.env_kwargs()["level"])) > 1

    def checked(self) -> Self:
        super().checked()
        if self.env_options.get("actions_per_step", 1) != 1:
            raise InputError("An agent takes one action a step. Leave actions_per_step out.")
        return self

    @property
    def slots(self) -> int:
        """Rounded up to whole games."""
        players = griddly_lite.load_game(self.game).players
        return -(-self.num_envs // players) * players

    @property
    def observation_kind(self) -> str:
        kind = griddly_lite.load_game(self.game).observer_kind(self.observer)
        if kind not in _OBSERVATION_KINDS:
            raise InputError(
                f"Training needs a Vector or Entity observer, or pictures, and {self.observer!r} "
                "gives none of these."
            )
        return _OBSERVATION_KINDS[kind]

    @property
    def tile(self) -> int:
        return self.tile_size * (self.observation_kind == "pictures")

    def env_kwargs(self) -> dict[str, Any]:
        options = self._options_in(GridSettings)
        if not self.max_level_size:
            del options["max_level_size"]
        if not self.tile:
            del options["tile_size"]
        return options
