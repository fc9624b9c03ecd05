"""The settings for µRTS: the whole game, and the tasks that give one order a step."""

from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from gridarena._base.errors import (
    InputError,
    brief,
    one_of,
    real_number,
    unknown_name,
    whole_number,
)
from gridarena._base.files import user_path
from gridarena_agents._config.training import TrainConfig

SELF, PAST = "self", "past"
# Per-unit actions: from this choice on, each product has one for each direction.
_FIRST_PRODUCE = 7
_PRODUCTS = ("Base", "Barracks", "Worker", "Light", "Heavy", "Ranged")


@dataclass(frozen=True)
class GuidanceConfig(TrainConfig):
    """Action guidance needs a reward in parts, which every µRTS environment has."""

    guide_reward_weight: tuple[float, ...] = ()
    """Action guidance: a second agent learns from these weights, and acts for the first."""
    guide_shift: float = 0.2
    """For this share of the run the guide takes 95% of the steps."""
    guide_adaptation: float = 0.7
    """Over this further share of the run, its part falls to the end value."""
    guide_end: float = 0.0
    """The share of the steps that the guide takes from then on."""
    positive_learning: bool = False
    """An agent does not learn from a rollout in which its rewards sum to zero."""

    def checked(self) -> Self:
        for weight in self.guide_reward_weight:
            real_number("Each guide_reward_weight", weight)
        for name in ("map", "warmup_map", "opponent", "warmup_opponent", "warmup_without"):
            if not all(isinstance(entry, str) for entry in getattr(self, name, ())):
                raise InputError(f"{name} must be names, not {brief(getattr(self, name))}.")
        return super().checked()


@dataclass(frozen=True)
class EnvSettings:
    map: tuple[str, ...] = ("basesWorkers8x8",)
    """Names or paths of maps, or randomWxH and variedWxH. Each episode draws one."""
    opponent: tuple[str, ...] = ("workerRushAI", "lightRushAI", "randomBiasedAI")
    """Bots, "self", or "past" for a pool of earlier selves; dealt round the games."""
    seat: Literal[0, 1, "random"] = "random"
    """The agent's seat against a bot."""
    max_steps: int = 2000
    """The time limit of a game, in ticks."""
    observation: Literal["units", "planes", "planes27", "rich"] = "units"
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
class MicroRTSConfig(GuidanceConfig, EnvSettings):
    """For the whole game."""

    env_id: ClassVar[str] = "MicroRTS-v0"

    warmup_map: tuple[str, ...] = ()
    """Maps to play first. On small ones a random policy finds the enemy, and learns to attack."""
    warmup_opponent: tuple[str, ...] = ()
    """Bots to play first. Against those that it cannot beat yet, a policy learns only to hide."""
    warmup_without: tuple[str, ...] = ()
    """Unit types that the agent may not make meanwhile, so that it learns to use the others."""
    warmup_steps: int = 400_000
    """Steps on those maps and against those bots. They count toward the budget."""
    teacher: str | None = None
    """A bot to imitate before PPO begins."""
    cloning_share: float = 0.2
    """The share of the run that is spent on that."""
    cloning_rate: float = 2e-3
    """The learning rate meanwhile."""
    pool_size: int = 8
    """How many earlier selves "past" draws from."""
    pool_steps: int = 1_000_000
    """The agent replaces the oldest of them after each so many steps."""
    redeal_steps: int | None = None
    """After each so many steps, start new games: more against bots whose results are in doubt."""
    final_reward_weight: tuple[float, ...] = ()
    """The reward weights move linearly to these."""
    final_material_weight: float | None = None
    """The material weight moves linearly to this."""

    def stage(self, steps: int) -> Self:
        if steps >= self.warmup_steps:
            return replace(self, warmup_without=())
        opponent = self.warmup_opponent or self.opponent
        return replace(self, map=self.warmup_map or self.map, opponent=opponent)

    def withheld_choices(self) -> list[int]:
        firsts = [_FIRST_PRODUCE + 4 * _PRODUCTS.index(name) for name in self.warmup_without]
        return [first + direction for first in firsts for direction in range(4)]

    def going_on_from(self, before: "MicroRTSConfig", steps: int, seconds: float) -> Self:
        """A larger budget does not send a run back to its teacher, unless that is asked for."""
        same_lessons = (self.teacher, self.cloning_share) == (before.teacher, before.cloning_share)
        if same_lessons and before.progress_after(steps, seconds) >= before.cloning_share:
            share = min(self.cloning_share, self.progress_after(steps, seconds))
            return replace(self, cloning_share=share)
        return self

    def redeals_between(self, earlier_steps: int, steps: int) -> bool:
        period = self.redeal_steps
        return period is not None and steps // period != earlier_steps // period

    def weights_at(self, progress: float) -> tuple[list[float], float]:
        """Of the reward parts and of the material balance."""
        first = *self.reward_weight, self.material_weight
        *parts, material = (
            start + progress * (end - start)
            for start, end in zip(first, self._final_weights(), strict=True)
        )
        return parts, material

    def checked(self) -> Self:
        super().checked()
        if self.seat != "random":
            whole_number('seat, unless it is "random",', self.seat, 0, 1)
        for weight in (*self.reward_weight, self.material_weight, *self._final_weights()):
            real_number("Each reward weight", weight)
        if len(self.final_reward_weight) not in (0, len(self.reward_weight)):
            raise InputError("final_reward_weight must have as many numbers as reward_weight.")
        if {SELF, PAST} & set(self.warmup_opponent):
            raise InputError(f'warmup_opponent takes bots. Give "{SELF}" or "{PAST}" as opponent.')
        for name in self.warmup_without:
            if name not in _PRODUCTS:
                raise unknown_name("unit type", name, _PRODUCTS, place="warmup_without")
        can_withhold = self.observation == "units" and self.masks != "none" and not self.teacher
        if self.warmup_without and not can_withhold:
            raise InputError('warmup_without needs the observation "units", masks and no teacher.')
        if self.teacher is not None and self.guide_reward_weight:
            raise InputError("A run has a teacher or a guide, not both. Leave one out.")
        return self

    def self_contained(self) -> Self:
        table = self.unit_types
        if isinstance(table, str):
            table = str(user_path(table).absolute())
        maps, first_maps = _embedded(self.map), _embedded(self.warmup_map)
        return replace(self, map=maps, warmup_map=first_maps, unit_types=table)

    def env_kwargs(self) -> dict[str, Any]:
        options = {field.name: getattr(self, field.name) for field in fields(EnvSettings)}
        if set(self.opponent) == {SELF}:
            del options["seat"]
        if PAST in self.opponent:
            # Only a run has a pool.
            others = tuple(one for one in self.opponent if one != PAST)
            options["opponent"] = others or EnvSettings.opponent
        return options

    def _final_weights(self) -> tuple[float, ...]:
        material = self.final_material_weight
        parts = self.final_reward_weight or self.reward_weight
        return *parts, self.material_weight if material is None else material


@dataclass(frozen=True)
class TaskOptions:
    """Those that are left empty keep the task's own values."""

    map: tuple[str, ...] = ()
    """Names or paths of maps. Default: the task's."""
    opponent: tuple[str, ...] = ()
    """Bots, dealt round the games. Default: the task's."""
    max_steps: int | None = None
    """The time limit of an episode, in steps. Default: the task's."""
    reward_weight: tuple[float, ...] = ()
    """A weight for each part of the task's reward. Default: the task's."""
    window: int | None = None
    """For the local representation, how many cells a worker sees in each direction."""


@dataclass(frozen=True)
class TaskConfig(GuidanceConfig, TaskOptions):
    """For a task. The defaults are the PPO of the Gym-µRTS and action guidance papers."""

    task: str = "Mining10x10"
    """What stands between "MicroRTS-" and "-v0" in the environment's id."""

    num_envs: int = 8
    rollout_steps: int = 128
    epochs: int = 4
    minibatch_steps: int = 256
    learning_rate: float = 2.5e-4
    final_fraction: float = 0.0
    final_entropy_fraction: float = 1.0
    discount: float = 0.99
    gae_lambda: float = 0.95
    discount_per: Literal["tick", "step"] = "step"
    ratio_per: Literal["unit", "step"] = "step"
    clip: float = 0.1
    clip_value: bool = True

    @property
    def env_id(self) -> str:
        return f"MicroRTS-{self.task}-v0"

    def checked(self) -> Self:
        import gymnasium

        import gym_microrts  # noqa: F401 (registers the tasks)

        tasks = [
            spec.name.removeprefix("MicroRTS-")
            for spec in gymnasium.registry.values()
            if spec.name.startswith("MicroRTS-") and "task" in spec.kwargs
        ]
        one_of("task", self.task, tasks)
        return super().checked()

    def self_contained(self) -> Self:
        return replace(self, map=_embedded(self.map))

    def env_kwargs(self) -> dict[str, Any]:
        options = {field.name: getattr(self, field.name) for field in fields(TaskOptions)}
        return {name: value for name, value in options.items() if value not in (None, ())}


def _embedded(maps: tuple[str, ...]) -> tuple[str, ...]:
    import gym_microrts

    return tuple(
        str(gym_microrts.load_map(one)) if "\n" not in one and Path(one).suffix else one
        for one in maps
    )
