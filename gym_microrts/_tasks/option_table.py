"""The tasks' options, with their types and help. Each task's class has its own defaults."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from gridarena._core.batch import Array
from gridarena._core.options import CommonOptions, VectorOptions
from gym_microrts._game.catalogue import MapLike
from gym_microrts._play.bots import BotLike


class OwnOptions(TypedDict, total=False):
    task: Literal["UAS", "OneUnit", "Global", "Local"]
    """The family of the task. A registered id, such as `MicroRTS-Mining4x4-v0`, sets it."""
    map: MapLike | Sequence[MapLike]
    """As in `MicroRTS-v0`. Global and Local take one fixed map."""
    opponent: BotLike | Sequence[BotLike]
    """The bot to play against, or a list to assign to the games in turn."""
    seat: int | Literal["random"]
    """As in `MicroRTS-v0`."""
    max_steps: int | None
    """Truncate an episode after this many steps, or never with `None`. UAS uses it only if you give
    it, in place of `max_ticks`. As in its paper, that shortens the game of a player with many idle
    units."""
    max_ticks: int | None
    """Truncate an episode after this many ticks, or never with `None`. A step whose action is
    ignored counts as a tick."""
    reward_weight: Sequence[float] | Array
    """A weight for each of the task's reward parts, which `env.reward_parts` names."""
    material_weight: float
    """As in `MicroRTS-v0`."""
    observation: Literal["planes", "planes27", "rich"]
    """As in `MicroRTS-v0`."""
    skip_ticks: bool
    """As in `MicroRTS-v0`. A unit that can only wait then takes no step."""
    wait_ticks: int
    """As in `MicroRTS-v0`."""
    strict_masks: bool
    """As in `MicroRTS-v0`."""
    frame_skip: int
    """As in `MicroRTS-v0`."""
    until_mined: bool
    """End the episode when no pile of resources is left."""
    window: int
    """How many cells the worker sees in each direction."""


class TaskOptions(OwnOptions, CommonOptions, total=False):
    """The keywords of `TaskEnv`, and of `gym.make` with a task's id. No task takes them all."""


class TaskVectorOptions(TaskOptions, VectorOptions, total=False):
    """The keywords of `TaskVectorEnv`, and of `gym.make_vec` with a task's id."""
