"""The settings for grid games."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Annotated, Any, ClassVar, Literal, Self

import tyro

import griddly_lite
from gridarena._base.errors import InputError, unknown_name
from gridarena_agents._config.fields import Count, Range
from gridarena_agents._config.training import PAST, SELF, TrainConfig

_OBSERVATION_KINDS = {
    "Vector": "channels",
    "Entity": "entities",
    **dict.fromkeys(["Block2D", "Sprite2D", "Isometric"], "pictures"),
}


@dataclass(frozen=True)
class GridSettings:
    game: str = "crates"
    """The grid game to train on, by name or path."""
    level: tuple[int | str, ...] = (0,)
    """The levels to train on: numbers, ranges (0-4), level files, or generators with their seeds
    (levels.py:make:0-1999, or generated:0-1999 for a bundled game's). Each episode draws one."""
    opponent: tuple[str, ...] = (SELF,)
    """Who plays the other seats: self, past (the agent's earlier selves), random, idle or any
    player. Several are assigned to the games in turn."""
    seat: Annotated[int | Literal["random"], Range(0)] = "random"
    """Which seat the agent takes against an opponent, from 0; or random for each episode."""
    max_level_size: tuple[int, ...] = ()
    """The width and height of the largest level that the agent is to play, now or later. Default:
    the largest training level's."""
    max_steps: Count = 200
    """The time limit of an episode, in steps."""
    observer: str = "Vector"
    """What the agent sees: Vector, Entity, or an image (Block2D, Sprite2D or Isometric)."""
    tile_size: Annotated[int, Range(1)] = 8
    """For an image observer, the side of a cell in pixels."""


@dataclass(frozen=True)
class GridConfig(TrainConfig, GridSettings):
    env_id: ClassVar[str] = "GridGame-v0"
    action_format: ClassVar[str] = "joint"

    eval_level: tuple[int | str, ...] = ()
    """Held-out levels for the final evaluation, written like the training levels. Any that equal a
    training level are left out."""
    seen_level: tyro.conf.Suppress[tuple[str, ...]] = ()
    """The levels that the run trained on before it was resumed with others."""
    per_seat: bool = False
    """Train a network for each seat, instead of one for all."""
    variable: tuple[str, ...] = ()
    """Variables of the game to report for each seat, with their values at the end of an episode."""
    pool_size: Annotated[int, Range(1, 100)] = 8
    """How many earlier selves the opponent past draws from."""
    pool_steps: Count = 200_000
    """Every this many steps, replace the oldest earlier self with a copy of the agent."""

    entropy_weight: float = 0.03
    discount: float = 0.98
    gae_lambda: float = 0.9
    exploration: Literal["search", "counts", "none"] = "none"
    """Help for levels that random play never wins. counts adds rewards for wins and for rarely seen
    states. search also looks for a win first, and starts episodes partway along it. none is plain
    PPO on the game's own reward."""
    level_replay: bool = False
    """Use prioritised level replay: play most the levels on which the value estimates are worst."""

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
        require_variables(self.game, self.variable)
        if self.per_seat and self.seat != "random" and SELF not in self.opponent:
            raise InputError("With per_seat the agent must play every seat. Leave seat out.")
        return self

    @property
    def slots(self) -> int:
        """Rounded up to whole games."""
        seats = self.seats
        by_game = [seats if name == SELF else 1 for name in self.opponent or [SELF]]
        rounds, left = divmod(self.num_envs, sum(by_game))
        return rounds * sum(by_game) + next(n for n in accumulate([0, *by_game]) if n >= left)

    @property
    def seats(self) -> int:
        return griddly_lite.load_game(self.game).players

    @property
    def opponents(self) -> tuple[str, ...]:
        return () if self.opponent == (SELF,) and self.seats == 1 else self.opponent

    @property
    def meets_only_itself(self) -> bool:
        """In a game in which one side's win is another's loss."""
        return (
            set(self.opponent) <= {SELF, PAST} and griddly_lite.load_game(self.game).is_competitive
        )

    @property
    def past_selves(self) -> tuple[int, int]:
        return self.pool_size * (PAST in self.opponent), self.pool_steps

    def going_on_from(self, before: TrainConfig, steps: int, seconds: float) -> Self:
        config = super().going_on_from(before, steps, seconds)
        if not isinstance(before, GridConfig) or (before.game, before.level) == (
            self.game,
            self.level,
        ):
            return config
        layout = griddly_lite.load_game(before.game).layout
        seen = (*before.seen_level, *(layout(one).text for one in before.level))
        return replace(config, seen_level=tuple(dict.fromkeys(seen)))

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
        if set(self.opponent) == {SELF}:
            del options["seat"]
        if self.opponent and not self.opponents:
            del options["opponent"]
        return options


def require_variables(game: str, names: Sequence[str]) -> None:
    for name in names:
        if name not in (known := griddly_lite.load_game(game).variables):
            raise unknown_name("variable of a player", name, known)
