"""The settings for µRTS: the whole game, and the tasks that give one order a step."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any, ClassVar, Literal, Self

import gymnasium

from gridarena._base.errors import InputError, errors_in, one_of, unknown_name
from gridarena_agents._config.fields import (
    Count,
    Options,
    Positive,
    Range,
    Share,
    Weight,
    check_field,
)
from gridarena_agents._config.training import PAST, SELF, TrainConfig
from gym_microrts import actions, load_unit_table

GROUP_SETTINGS = ("map", "opponent", "seat", "max_steps", "unit_types")
_TYPES = load_unit_table(1).names
_PRODUCTS = tuple(dict.fromkeys(_TYPES[one.product] for one in actions.UNIT_CHOICES if one.product))


@dataclass(frozen=True)
class GuidanceConfig(TrainConfig):
    """Action guidance needs a reward in parts, which every µRTS environment has."""

    guide_reward_weight: tuple[float, ...] = ()
    """Turn on action guidance: a second agent, the guide, learns from these reward weights, and
    takes some of the main agent's steps for it."""
    guide_shift: Share = 0.2
    """Fraction of the run, from its start, in which the guide takes 95% of the steps."""
    guide_adaptation: Share = 0.7
    """Fraction of the run, after that, over which the guide's share of the steps falls to its final
    value."""
    guide_end: Share = 0.0
    """The guide's final share of the steps."""
    positive_learning: bool = False
    """Skip an agent's update when its rewards over the rollout sum to zero."""

    @property
    def added_methods(self) -> list[str]:
        return super().added_methods + ["guidance"] * bool(self.guide_reward_weight)


@dataclass(frozen=True)
class EnvSettings:
    map: tuple[str, ...] = ("basesWorkers8x8",)
    """The maps to train on, by name or path; random12x12 or varied12x12, at any size, generates new
    ones. Each episode draws one."""
    opponent: tuple[str, ...] = ("workerRushAI", "lightRushAI", "randomBiasedAI")
    """The players to train against, assigned to the games in turn. self is self-play, and past
    draws from a pool of the agent's earlier selves."""
    seat: Annotated[int | Literal["random"], Range(0, 1)] = "random"
    """Which player the agent is against an opponent: 0, 1, or random for each episode."""
    max_steps: Annotated[int | Literal["auto", "competition"], Range(1)] = "auto"
    """The time limit of a game, in ticks. auto is 2,000 on 8×8, and grows with the largest map.
    competition gives each map the limit that it has in the µRTS competition."""
    observation: Literal["units", "survey", "planes", "planes27", "rich", "table"] = "units"
    """What the agent sees. That also picks the default network: a fast per-unit one for units and
    survey, attention for table, and convolutions for the others."""
    partial_obs: bool = False
    """Play under fog of war."""
    strict_masks: bool = True
    """Also mask orders that would be dropped because their cell or resources are already claimed.
    """
    wait_ticks: Count = 10
    """After a unit is told to wait, ask for its next order in this many ticks, or sooner if
    something changes near it."""
    skip_ticks: bool = True
    """Skip the ticks on which there is nothing to decide."""
    unit_types: int | str = 1
    """The unit table, which sets the units' costs, strengths and speeds: 1, 2, 3 or a file."""
    reward_weight: tuple[float, ...] = (1.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    """Six reward weights: for the result, then for orders to gather, to make a worker, to make a
    building, to attack and to make a soldier."""
    material_weight: float = 0.05
    """The reward's weight on the change in material balance: the agent's material less the enemy's.
    """


@dataclass(frozen=True)
class MicroRTSConfig(GuidanceConfig, EnvSettings):
    """For the whole game."""

    env_id: ClassVar[str] = "MicroRTS-v0"
    action_format: ClassVar[str] = "rows"

    mix: Options = field(default_factory=dict, hash=False)
    """Groups of games to play side by side, as tables such as [mix.small] in a recipe. Each can set
    its own map, opponent, seat, max_steps and unit_types, and its share of the slots."""
    teacher_weight: Weight = 0.0
    """Keep imitating the teacher during PPO, with this weight in the loss. It falls along with the
    learning rate."""
    warmup_map: tuple[str, ...] = ()
    """Maps to play during the warm-up. On a small map a random policy meets the enemy, and so
    learns to attack."""
    warmup_opponent: tuple[str, ...] = ()
    """Bots to play during the warm-up. Choose weak ones: against a bot that it cannot beat yet, a
    policy learns only to hide."""
    warmup_without: tuple[str, ...] = ()
    """Unit types that the agent may not make during the warm-up, so that it learns to use the
    others."""
    warmup_steps: Count = 400_000
    """The length of the warm-up at the start of the run. These steps count toward the budget."""
    pool_size: Annotated[int, Range(1, 100)] = 8
    """How many earlier selves the opponent past draws from."""
    pool_steps: Count = 1_000_000
    """Every this many steps, replace the oldest earlier self with a copy of the agent."""
    redeal_steps: Annotated[int | None, Range(1)] = None
    """Every this many steps, restart all games and reassign the opponents, giving more games to
    those with a win rate near 50%."""
    final_reward_weight: tuple[float, ...] = ()
    """Move the reward weights linearly to these over the run."""
    final_material_weight: float | None = None
    """Move the material weight linearly to this over the run."""

    def checked(self) -> Self:
        super().checked()
        if len(self.final_reward_weight) not in (0, len(self.reward_weight)):
            raise InputError("final_reward_weight must have as many numbers as reward_weight.")
        if {SELF, PAST} & set(self.warmup_opponent):
            raise InputError(f'warmup_opponent takes bots. Give "{SELF}" or "{PAST}" as opponent.')
        for name in self.warmup_without:
            if name not in _PRODUCTS:
                raise unknown_name("unit type", name, _PRODUCTS, place="warmup_without")
        can_withhold = (
            self.observation_kind == "units" and self.masks != "none" and not self.teacher
        )
        if self.warmup_without and not can_withhold:
            raise InputError('warmup_without needs the observation "units", masks and no teacher.')
        if self.teacher_weight and not (self.teacher and self.observation_kind == "units"):
            raise InputError(
                'teacher_weight needs a teacher, and the observation "units" or "survey".'
            )
        if self.mix and self.observation_kind != "units":
            raise InputError('A mix needs an observation that fits any map: "units" or "survey".')
        for name, group in self.mix.items():
            self._check_group(name, group)
        return self

    @property
    def groups(self) -> dict[str, Self]:
        total = sum(group.get("share", 1) for group in self.mix.values())
        groups = {}
        for name, group in self.mix.items():
            own = replace(self, mix={}, **{k: group[k] for k in GROUP_SETTINGS if k in group})
            # Whole rounds of the opponents, so that each gets its part and no game is split.
            deal = len(own.opponent) + own.opponent.count(SELF)
            rounds = max(1, round(self.num_envs * group.get("share", 1) / total / deal))
            groups[name] = replace(own, num_envs=rounds * deal)
        return groups

    @property
    def slots(self) -> int:
        return sum(group.num_envs for group in self.groups.values()) or self.num_envs

    def env_kwargs(self) -> dict[str, Any]:
        options = self._options_in(EnvSettings)
        if set(self.opponent) == {SELF}:
            del options["seat"]
        return options

    @property
    def observation_kind(self) -> str:
        kinds = {"units": "units", "survey": "units", "table": "table"}
        return kinds.get(self.observation, "planes")

    @property
    def opponents(self) -> tuple[str, ...]:
        return self.opponent

    @property
    def past_selves(self) -> tuple[int, int]:
        return self.pool_size * (PAST in self.opponent), self.pool_steps

    def against(self, opponents: tuple[str, ...]) -> Self:
        return replace(self, opponent=opponents)

    def stage(self, steps: int) -> Self:
        if steps >= self.warmup_steps:
            return replace(self, warmup_without=())
        opponent = self.warmup_opponent or self.opponent
        mix = {} if self.warmup_map or self.warmup_opponent else self.mix
        return replace(self, map=self.warmup_map or self.map, opponent=opponent, mix=mix)

    def withheld_choices(self) -> list[int]:
        return [
            value
            for value, choice in enumerate(actions.UNIT_CHOICES)
            if choice.product and _TYPES[choice.product] in self.warmup_without
        ]

    def redeals_between(self, earlier_steps: int, steps: int) -> bool:
        period = self.redeal_steps
        return period is not None and steps // period != earlier_steps // period

    def schedule_rewards(self, envs: Any, progress: float) -> None:
        first, last = (*self.reward_weight, self.material_weight), self._final_weights()
        # Without a schedule the weights are left alone, for a wrapper may be setting them.
        if first != last:
            *envs.reward_weight, envs.material_weight = (
                start + progress * (end - start) for start, end in zip(first, last, strict=True)
            )

    def _check_group(self, name: str, group: object) -> None:
        if not isinstance(group, dict):
            raise InputError(f"mix.{name} must be a table of settings, as under [mix.{name}].")
        for key in group:
            if key not in (known := (*GROUP_SETTINGS, "share")):
                if key in vars(self):
                    raise InputError(
                        f"mix.{name}: {key} is the same for all groups. Move it above the first."
                    )
                raise unknown_name("setting", key, known, place=f"mix.{name}")
        settings = {key: value for key, value in group.items() if key != "share"}
        with errors_in(f"mix.{name}"):
            check_field("share", group.get("share", 1), Positive)
            own = replace(self, mix={}, **settings).checked()
            if PAST in own.opponent or self.redeal_steps or not own.opponent:
                raise InputError(
                    f'A group needs fixed opponents: no "{PAST}", and no redeal_steps.'
                )

    def _final_weights(self) -> tuple[float, ...]:
        material = self.final_material_weight
        parts = self.final_reward_weight or self.reward_weight
        return *parts, self.material_weight if material is None else material


@dataclass(frozen=True)
class TaskSettings:
    """Those that are left empty keep the task's own values."""

    map: tuple[str, ...] = ()
    """The maps to train on, by name or path. Default: the task's."""
    opponent: tuple[str, ...] = ()
    """The bots to train against, assigned to the games in turn. Default: the task's."""
    max_steps: Annotated[int | None, Range(1)] = None
    """The time limit of an episode, in steps. Default: the task's, which for UAS is in ticks."""
    reward_weight: tuple[float, ...] = ()
    """A weight for each part of the task's reward. Default: the task's."""
    window: int | None = None
    """For the Local tasks, how many cells a worker sees in each direction."""


@dataclass(frozen=True)
class TaskConfig(GuidanceConfig, TaskSettings):
    """For a task. The defaults are the PPO of the Gym-µRTS and action guidance papers."""

    task: str = "Mining10x10"
    """The paper's task to train on, such as Mining4x4 for MicroRTS-Mining4x4-v0."""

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
        tasks = [
            spec.name.removeprefix("MicroRTS-")
            for spec in gymnasium.registry.values()
            if spec.name.startswith("MicroRTS-") and "task" in spec.kwargs
        ]
        one_of("task", self.task, tasks)
        return super().checked()

    def env_kwargs(self) -> dict[str, Any]:
        options = self._options_in(TaskSettings)
        return {name: value for name, value in options.items() if value not in (None, ())}

    @property
    def observation_kind(self) -> str:
        return "planes" if self._family in ("UAS", "OneUnit") else "features"

    @property
    def action_format(self) -> str:
        return "unit first" if self._family == "UAS" else "one order"

    @property
    def opponents(self) -> tuple[str, ...]:
        return self.opponent

    def against(self, opponents: tuple[str, ...]) -> Self:
        return replace(self, opponent=opponents)

    @property
    def _family(self) -> str:
        return str(gymnasium.spec(self.env_id).kwargs["task"])
