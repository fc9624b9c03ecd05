"""The settings of a training run. Each is a key of recipes and a flag of `gridarena train`."""

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from gridarena._errors import (
    InputError,
    brief,
    flag,
    one_of,
    real_number,
    unknown_name,
    whole_number,
)
from gridarena._machine import usable_cores


@dataclass(frozen=True)
class EnvSettings:
    map: tuple[str, ...] = ("basesWorkers8x8",)
    """Names or paths of maps, or randomWxH for the generator. Each episode draws one."""
    opponent: tuple[str, ...] = ("workerRushAI", "lightRushAI", "randomBiasedAI")
    """Bots, or "self", dealt round the games."""
    seat: Literal[0, 1, "random"] = "random"
    """The agent's seat against a bot."""
    max_steps: int = 2000
    """The time limit of a game, in ticks."""
    observation: Literal["units", "planes", "rich"] = "units"
    """With "units" the fast per-unit policy is trained; otherwise a convolutional one."""
    partial_obs: bool = False
    """Fog of war."""
    strict_masks: bool = True
    """Also mask claimed cells and committed stock."""
    wait_ticks: int = 10
    """How long a wait lasts if nothing happens."""
    skip_ticks: bool = True
    """Skip the ticks on which there is nothing to decide."""
    unit_types: int | str = 1
    """The unit table: 1, 2, 3 or a file."""
    reward_weight: tuple[float, ...] = (1.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    """Weights of the result, gathering, workers, buildings, attacks and soldiers."""
    material_weight: float = 0.05
    """Weight of the change in material balance."""


@dataclass(frozen=True)
class Training(ABC):
    env_id: ClassVar[str]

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
    """Threads for the games and for torch. Default: the cores, up to 8."""
    width: int = 128
    """The size of the network's hidden layers."""
    num_envs: int = 256
    rollout_steps: int = 32
    """Steps of each slot between two updates."""
    epochs: int = 2
    minibatch_steps: int = 1024
    learning_rate: float = 1e-3
    entropy_weight: float = 0.01
    final_fraction: float = 0.1
    """The learning rate and the entropy weight fall linearly to this share of their start."""
    discount: float = 0.998
    """For each tick."""
    gae_lambda: float = 0.99
    """For each tick."""
    clip: float = 0.2
    value_weight: float = 0.5
    max_grad_norm: float = 0.5
    save_seconds: float = 30.0
    """Time between checkpoints."""
    eval_games: int = 200
    """Games against each bot, or on each level, when training has ended; 0 for none."""

    def checked(self) -> Self:
        """The environment checks names and paths when it is made."""
        if self.steps is None and self.minutes is None:
            raise InputError("The run has no budget. Give steps or minutes.")
        for name, (least, most) in _WHOLE_NUMBERS.items():
            if getattr(self, name) is not None or name not in ("steps", "threads"):
                whole_number(name, getattr(self, name), least, most)
        for name, bounds in _REAL_NUMBERS.items():
            if getattr(self, name) is not None or name != "minutes":
                real_number(name, getattr(self, name), *bounds)
        flag("half_precision", self.half_precision)
        return self

    @property
    def thread_count(self) -> int:
        return self.threads or min(8, usable_cores())

    @abstractmethod
    def env_kwargs(self) -> dict[str, Any]: ...

    @abstractmethod
    def self_contained(self) -> Self:
        """With the text of files in place of their paths, so that the run can be moved."""

    def stage(self, steps: int) -> Self:
        """The settings whose games are played after so many steps."""
        return self

    @property
    def slots(self) -> int:
        return self.num_envs


@dataclass(frozen=True)
class Config(Training, EnvSettings):
    """For µRTS."""

    env_id = "MicroRTS-v0"

    warmup_map: tuple[str, ...] = ()
    """Maps to play first. On small ones a random policy finds the enemy, and learns to attack."""
    warmup_steps: int = 400_000
    """Steps on those maps. They count toward the budget."""

    def stage(self, steps: int) -> Self:
        warming_up = self.warmup_map and steps < self.warmup_steps
        return replace(self, map=self.warmup_map) if warming_up else self

    def checked(self) -> Self:
        super().checked()
        for name in ("max_steps", "wait_ticks", "warmup_steps"):
            whole_number(name, getattr(self, name), 1)
        for name in ("map", "warmup_map", "opponent"):
            if not all(isinstance(entry, str) for entry in getattr(self, name)):
                raise InputError(f"{name} must be names, not {brief(getattr(self, name))}.")
        one_of("observation", self.observation, ("units", "planes", "rich"))
        for name in ("partial_obs", "strict_masks", "skip_ticks"):
            flag(name, getattr(self, name))
        if self.seat != "random":
            whole_number('seat, unless it is "random",', self.seat, 0, 1)
        for weight in (*self.reward_weight, self.material_weight):
            real_number("Each reward weight", weight)
        return self

    def self_contained(self) -> Self:
        import gym_microrts

        def embedded(maps: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(
                str(gym_microrts.load_map(one)) if "\n" not in one and Path(one).suffix else one
                for one in maps
            )

        table = self.unit_types
        if isinstance(table, str):
            table = str(Path(table).expanduser().resolve())
        maps, first_maps = embedded(self.map), embedded(self.warmup_map)
        return replace(self, map=maps, warmup_map=first_maps, unit_types=table)

    def env_kwargs(self) -> dict[str, Any]:
        options = {field.name: getattr(self, field.name) for field in fields(EnvSettings)}
        if set(self.opponent) == {"self"}:
            del options["seat"]
        return options


@dataclass(frozen=True)
class GridSettings:
    game: str = "crates"
    """A grid game's name or path. In a game of several players, one policy plays them all."""
    level: tuple[int | str, ...] = (0,)
    """Each episode draws one of these levels."""
    max_steps: int = 200
    """The time limit of an episode."""
    observer: str = "Vector"
    """An observer of the Vector kind."""


@dataclass(frozen=True)
class GridConfig(Training, GridSettings):
    """For a grid game."""

    env_id = "GridGame-v0"

    entropy_weight: float = 0.03
    discount: float = 0.98
    gae_lambda: float = 0.9

    @property
    def slots(self) -> int:
        """Rounded up to whole games."""
        from griddly_lite._catalogue import find_game

        players = find_game(self.game).rules.players
        return -(-self.num_envs // players) * players

    def self_contained(self) -> Self:
        from griddly_lite._catalogue import find_game

        is_file = os.path.isfile(os.path.expanduser(self.game))  # noqa: PTH111, PTH113 (never raise)
        return replace(self, game=find_game(self.game).text) if is_file else self

    def env_kwargs(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(GridSettings)}


_WHOLE_NUMBERS = {
    "steps": (1, 10**18),
    "seed": (0, 2**32 - 1),
    "threads": (1, 1024),
    "width": (2, 8192),
    "num_envs": (1, 1 << 20),
    "rollout_steps": (2, 1 << 20),
    "epochs": (1, 1000),
    "minibatch_steps": (1, None),
    "eval_games": (0, 1_000_000),
}
_REAL_NUMBERS = {
    **dict.fromkeys(["final_fraction", "discount", "gae_lambda", "learning_rate"], (0.0, 1.0)),
    **dict.fromkeys(["minutes", "clip", "max_grad_norm"], (1e-6, 1e30)),
    **dict.fromkeys(["entropy_weight", "value_weight", "save_seconds"], (0.0, 1e30)),
}


def config_from(values: Mapping[str, Any], source: Path) -> Config | GridConfig:
    """Settings from a recipe or a checkpoint. They are not checked yet."""
    kind = GridConfig if "game" in values else Config
    names = [field.name for field in fields(kind)]
    settings = {}
    for key, value in values.items():
        name = key.replace("-", "_")
        if name not in names:
            raise unknown_name("setting", key, names, place=str(source))
        if name in ("map", "warmup_map", "opponent", "reward_weight", "level"):
            value = tuple(value) if isinstance(value, list) else (value,)
        settings[name] = value
    return kind(**settings)
