"""The settings that do not depend on the environment."""

import math
import os
from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from typing import Any, Literal, Self, TypeAlias, get_args, get_origin

from gridarena._base.errors import InputError, flag, one_of, real_number, whole_number
from gridarena._base.machine import usable_cores

Masks: TypeAlias = Literal["full", "partial", "naive", "none"]


@dataclass(frozen=True)
class TrainConfig(ABC):
    steps: int | None = None
    """Steps to train for, over all slots. The schedules run over them, so a seed repeats a run."""
    minutes: float | None = None
    """Stop after this long. Without a number of steps, the schedules run over this time."""
    seed: int = 1
    device: str = "cpu"
    """Where the network runs: cpu, cuda or cuda:N."""
    half_precision: bool = False
    """Run the network in bfloat16."""
    threads: int | None = None
    """Threads for the games and for torch. Default: the cores (of this rank), up to 8."""
    network: str = "auto"
    """Ours, or a paper's: small, impala, encoder-decoder, shallow, mining, mlp or pooled."""
    width: int = 128
    """The size of the network's hidden layers."""
    masks: Masks = "full"
    """partial: only the unit and the action type. naive: for acting, but not for learning."""
    invalid_penalty: float = 0.0
    """Taken from the reward for each invalid order."""
    num_envs: int = 256
    rollout_steps: int = 32
    """Steps of each slot between two updates."""
    epochs: int = 2
    minibatch_steps: int = 1024
    optimizer: Literal["adam", "rmsprop"] = "adam"
    learning_rate: float = 1e-3
    final_fraction: float = 0.1
    """The learning rate falls linearly to this share of its start."""
    entropy_weight: float = 0.01
    final_entropy_fraction: float = 0.1
    """The entropy weight falls linearly to this share of its start."""
    discount: float = 0.998
    gae_lambda: float = 0.99
    discount_per: Literal["tick", "step"] = "tick"
    """How often the discount and lambda apply."""
    normalize_advantages: bool = True
    """In each minibatch."""
    ratio_per: Literal["unit", "step"] = "unit"
    """Whether each unit's order has a probability ratio of its own."""
    clip: float = 0.2
    clip_value: bool = False
    """Clip the change in value too."""
    value_weight: float = 0.5
    """The weight of half the squared error of the value."""
    max_grad_norm: float = 0.5
    recent_episodes: int = 200
    """The metrics are means over this many episodes against each opponent."""
    save_seconds: float = 30.0
    """Time between checkpoints."""
    video_seconds: float | None = None
    """Film an episode this often, and at the end, into the run's folder. Needs the video extra."""
    eval_games: int = 200
    """Games against each bot, or on each level, when training has ended; 0 for none."""
    eval_without_masks: bool = False
    """Remove the masks for those games."""

    def checked(self) -> Self:
        """The environment checks names and paths when it is made."""
        if self.steps is None and self.minutes is None:
            raise InputError("The run has no budget. Give steps or minutes.")
        for field in fields(self):
            name, value = field.name, getattr(self, field.name)
            if value is None and type(None) in get_args(field.type):
                continue
            if name in _WHOLE_NUMBERS:
                whole_number(name, value, *_WHOLE_NUMBERS[name])
            elif name in _REAL_NUMBERS:
                real_number(name, value, *_REAL_NUMBERS[name])
            elif field.type is bool:
                flag(name, value)
            elif get_origin(field.type) is Literal and name != "seat":
                one_of(name, value, get_args(field.type))
        return self

    @property
    def thread_count(self) -> int:
        ranks_here = int(os.environ.get("LOCAL_WORLD_SIZE", 1))  # torchrun's
        return self.threads or max(1, min(8, usable_cores() // ranks_here))

    @property
    @abstractmethod
    def env_id(self) -> str: ...

    @abstractmethod
    def env_kwargs(self) -> dict[str, Any]: ...

    @abstractmethod
    def self_contained(self) -> Self:
        """With the text of files in place of their paths, so that the run can be moved."""

    def progress_after(self, steps: int, seconds: float) -> float:
        """The point of the schedules, from 0 to 1."""
        return steps / self.steps if self.steps else seconds / (60 * (self.minutes or math.inf))

    def stage(self, steps: int) -> Self:
        """The settings whose games are played after so many steps."""
        return self

    def withheld_choices(self) -> list[int]:
        """Entries of a stage's masks that the agent may not choose, though they are legal."""
        return []

    @property
    def slots(self) -> int:
        return self.num_envs


_WHOLE_NUMBERS: dict[str, tuple[int, int | None]] = {
    "steps": (1, 10**18),
    "seed": (0, 2**32 - 1),
    "threads": (1, 1024),
    "width": (2, 8192),
    "num_envs": (1, 1 << 20),
    "rollout_steps": (2, 1 << 20),
    "epochs": (1, 1000),
    "recent_episodes": (1, 1_000_000),
    "eval_games": (0, 1_000_000),
    "pool_size": (1, 100),
    **dict.fromkeys(["minibatch_steps", "max_steps", "wait_ticks"], (1, None)),
    **dict.fromkeys(["warmup_steps", "pool_steps", "redeal_steps"], (1, None)),
}
_REAL_NUMBERS = {
    **dict.fromkeys(["final_fraction", "final_entropy_fraction", "learning_rate"], (0.0, 1.0)),
    **dict.fromkeys(["discount", "gae_lambda", "cloning_share", "cloning_rate"], (0.0, 1.0)),
    **dict.fromkeys(["guide_shift", "guide_adaptation", "guide_end"], (0.0, 1.0)),
    **dict.fromkeys(["minutes", "clip", "max_grad_norm"], (1e-6, 1e30)),
    **dict.fromkeys(["entropy_weight", "value_weight"], (0.0, 1e30)),
    **dict.fromkeys(["invalid_penalty", "curiosity", "save_seconds", "video_seconds"], (0.0, 1e30)),
}
