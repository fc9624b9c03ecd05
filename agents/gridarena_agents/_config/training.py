"""The settings that do not depend on the environment."""

import math
import os
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, fields, replace
from typing import Annotated, Any, Literal, Self

from gridarena._base.errors import InputError
from gridarena._base.machine import usable_cores
from gridarena_agents._config.fields import (
    Count,
    Options,
    Positive,
    Range,
    Share,
    Weight,
    check_field,
    field_types,
)

SELF, PAST = "self", "past"
RANDOM, IDLE = "random", "idle"
# Arguments of `make_vec` that the trainer chooses, or that change what a step means to it.
RESERVED_ENV_OPTIONS = frozenset(
    {"id", "num_envs", "vectorization_mode", "vector_kwargs", "wrappers"}
    | {"autoreset_mode", "copy", "threads", "teacher"}
)
# These write files or open windows, so they stay with the run and do not follow its agent.
TRAINING_ONLY_ENV_OPTIONS = frozenset({"record", "render_mode"})


@dataclass(frozen=True)
class TrainConfig(ABC):
    steps: Annotated[int | None, Range(1, 10**18)] = None
    """How many steps to train for, summed over all slots. The learning rate and the other schedules
    run over these steps, so a seed repeats its run."""
    minutes: Annotated[float | None, Range(1e-6)] = None
    """Stop after this many minutes. If there is no budget of steps, the schedules run over this
    time instead, and a seed does not repeat its run."""
    seed: Annotated[int | None, Range(0, 2**32 - 1)] = None
    """The seed of all randomness. Default: a new random one, which the run stores."""
    device: str = "cpu"
    """Where the network runs: cpu, cuda or cuda:N."""
    half_precision: bool = False
    """Run the network in bfloat16."""
    threads: Annotated[int | None, Range(1, 1024)] = None
    """Threads for the games and for torch. Default: one for each core, up to 8; under torchrun the
    ranks share the cores."""
    overlap: bool = False
    """Play the next rollout while learning from the last. That is faster, but the network that
    plays is one update old."""
    network: str = "auto"
    """The name of a registered network, such as recurrent, attention, impala or your own. auto
    picks one that suits the observation."""
    width: Annotated[int, Range(2, 8192)] = 128
    """The size of the network's hidden layers."""
    start_from: str | None = None
    """Start with the weights of this run, checkpoint or Gym-µRTS agent_sota.pt, instead of random
    ones. The optimiser and the schedules start afresh."""
    method: str = "ppo"
    """The name of a registered learning method. A teacher, a guide or curiosity is added on top of
    it."""
    wrappers: tuple[str, ...] = ()
    """Names of registered wrappers for the training environment, innermost first. Evaluation does
    not use them."""
    masks: str = "full"
    """How invalid actions are masked: full, none, naive (when acting, but not in the loss), partial
    (only the unit and the action type), or the name of your own mask transform."""
    options: Options = field(default_factory=dict, hash=False)
    """Keywords for the network, method, wrappers and mask transform. Each gets those that its
    constructor takes."""
    env_options: Options = field(default_factory=dict, hash=False)
    """Options of the environment that are not settings themselves, such as frame_skip=2."""
    invalid_penalty: Weight = 0.0
    """Subtract this from the reward for each invalid order. The reported return leaves it out."""
    teacher: str | None = None
    """A bot or another player to imitate before PPO starts."""
    cloning_share: Share = 0.2
    """Fraction of the run spent imitating the teacher before PPO starts."""
    cloning_rate: Share = 2e-3
    """The learning rate while imitating the teacher."""
    curiosity: Weight = 0.0
    """Reward novel states, by random network distillation. This is the weight of that advantage;
    the game's own has the weight 1."""
    num_envs: Annotated[int, Range(1, 1 << 20)] = 256
    """How many slots play at once. A slot is one player in one game."""
    rollout_steps: Annotated[int, Range(2, 1 << 20)] = 32
    """How many steps each slot plays between two updates."""
    epochs: Annotated[int, Range(1, 1000)] = 2
    """How many passes each update makes over its rollout."""
    minibatch_steps: Count = 1024
    """How many of the rollout's steps go into each gradient step."""
    optimizer: Literal["adam", "rmsprop"] = "adam"
    """The optimiser of the network."""
    learning_rate: Share = 1e-3
    """The learning rate at the start of the run."""
    final_fraction: Share = 0.1
    """The learning rate falls linearly over the run, to this fraction of its first value."""
    entropy_weight: Weight = 0.01
    """The weight of the entropy bonus at the start of the run. More keeps the policy random for
    longer."""
    final_entropy_fraction: Share = 0.1
    """The entropy weight falls linearly over the run, to this fraction of its first value."""
    discount: Share = 0.998
    """The discount factor, gamma."""
    gae_lambda: Share = 0.99
    """The lambda of generalised advantage estimation."""
    discount_per: Literal["tick", "step"] = "tick"
    """Apply the discount and lambda once for each tick of the game, or once for each step. They
    differ only when a step takes several ticks."""
    normalize_advantages: bool = True
    """Normalize the advantages in each minibatch."""
    ratio_per: Literal["unit", "step"] = "unit"
    """Give each unit's order a probability ratio that is clipped on its own, or give the whole step
    one."""
    clip: Positive = 0.2
    """How far from 1 a probability ratio may move before PPO clips it."""
    clip_value: bool = False
    """Also clip how far a value may move in one update."""
    value_weight: Weight = 0.5
    """The weight of the value loss, which is half the squared error."""
    max_grad_norm: Positive = 0.5
    """Scale the gradient down if its norm is above this."""
    recent_episodes: Annotated[int, Range(1, 1_000_000)] = 200
    """Average the logged win rates and returns over this many recent episodes against each
    opponent."""
    save_seconds: Weight = 30.0
    """Save the run's checkpoint every this many seconds."""
    keep_steps: Annotated[int | None, Range(1)] = None
    """Every this many steps, keep a numbered checkpoint in the run's checkpoints folder."""
    video_seconds: Annotated[float | None, Range(0)] = None
    """Every this many seconds, and at the end, save a video of an episode in the run's folder.
    Needs the video extra."""
    eval_games: Annotated[int, Range(0, 1_000_000)] = 200
    """After training, play this many games against each opponent, or on each level. 0 skips that.
    """
    eval_without_masks: bool = False
    """Play that final evaluation without masks."""

    def checked(self) -> Self:
        """The environment checks names and paths when it is made."""
        types = field_types(type(self))
        for one in fields(self):
            check_field(one.name, getattr(self, one.name), types[one.name])
        if self.steps is None and self.minutes is None:
            raise InputError("The run has no budget, so it would never end. Give steps or minutes.")
        for name in self.env_options:
            if name in types:
                raise InputError(f"{name} is a setting of its own. Take it out of env_options.")
            if name in RESERVED_ENV_OPTIONS:
                raise InputError(f"The trainer chooses {name}. Take it out of env_options.")
        if len(self.added_methods) > 1:
            raise InputError(
                "A teacher, a guide and curiosity cannot be combined. Give only one of them."
            )
        return self

    @property
    @abstractmethod
    def env_id(self) -> str: ...

    @abstractmethod
    def env_kwargs(self) -> dict[str, Any]:
        """The options of the environment that the agent plays in."""

    @property
    @abstractmethod
    def observation_kind(self) -> str:
        """As in `NetworkSpec`."""

    @property
    @abstractmethod
    def action_format(self) -> str:
        """As in `NetworkSpec`."""

    @property
    def tile(self) -> int:
        """As in `NetworkSpec`."""
        return 0

    @property
    def centre_on(self) -> tuple[str, ...]:
        """As in `NetworkSpec`."""
        return ()

    @property
    def has_several_levels(self) -> bool:
        return False

    @property
    def explores_by(self) -> str:
        return "none"

    @property
    def replays_levels(self) -> bool:
        return False

    @property
    def opponents(self) -> tuple[str, ...]:
        """Dealt round the games. Empty where the environment chooses, or has none."""
        return ()

    @property
    def groups(self) -> dict[str, Self]:
        """The settings of each group of games in a mix, by name. Empty without a mix."""
        return {}

    @property
    def seats(self) -> int:
        """The slots of a self-play game."""
        return 2

    @property
    def players(self) -> list[str]:
        """Everyone who takes part at some point of the run, apart from the agent's own selves."""
        mixed = (name for group in self.groups.values() for name in group.opponents)
        named = (*self.opponents, *self.stage(0).opponents, *mixed, self.teacher)
        return [name for name in dict.fromkeys(named) if name and name not in (SELF, PAST)]

    @property
    def added_methods(self) -> list[str]:
        """The methods that other settings call for."""
        return ["cloning"] * (self.teacher is not None) + ["curiosity"] * bool(self.curiosity)

    @property
    def thread_count(self) -> int:
        ranks_here = int(os.environ.get("LOCAL_WORLD_SIZE", 1))  # torchrun's
        return self.threads or max(1, min(8, usable_cores() // ranks_here))

    @property
    def slots(self) -> int:
        return self.num_envs

    def progress_after(self, steps: int, seconds: float) -> float:
        """The point of the schedules, from 0 to 1."""
        return steps / self.steps if self.steps else seconds / (60 * (self.minutes or math.inf))

    def stage(self, steps: int) -> Self:
        """The settings whose games are played after so many steps."""
        return self

    def withheld_choices(self) -> list[int]:
        """Entries of a stage's masks that the agent may not choose, though they are legal."""
        return []

    def redeals_between(self, earlier_steps: int, steps: int) -> bool:
        return False

    def against(self, opponents: tuple[str, ...]) -> Self:
        return self

    def schedule_rewards(self, envs: Any, progress: float) -> None:  # noqa: B027 (optional)
        """Sets the reward weights of an unwrapped environment for this point of the run."""

    @property
    def past_selves(self) -> tuple[int, int]:
        """The size of the pool of earlier selves, and the steps between two additions to it."""
        return 0, 1

    def going_on_from(self, before: "TrainConfig", steps: int, seconds: float) -> Self:
        """A larger budget does not send a run back to its teacher, unless that is asked for."""
        same_lessons = (self.teacher, self.cloning_share) == (before.teacher, before.cloning_share)
        had_ended = before.progress_after(steps, seconds) >= before.cloning_share
        if self.teacher and same_lessons and had_ended:
            share = min(self.cloning_share, self.progress_after(steps, seconds))
            return replace(self, cloning_share=share)
        return self

    def _options_in(self, kind: type) -> dict[str, Any]:
        """The settings that `kind` declares, and the other options that go with the agent."""
        others = self.env_options.keys() - TRAINING_ONLY_ENV_OPTIONS
        own = {one.name: getattr(self, one.name) for one in fields(kind)}
        return own | {name: self.env_options[name] for name in sorted(others)}
