"""What a study is made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

from gridarena_agents._config.recipes import load_recipe
from gridarena_agents._config.training import TrainConfig

Preset: TypeAlias = Literal["quick", "long", "paper"]
"""In the order of their cost."""
Row: TypeAlias = Mapping[str, float]
Scores: TypeAlias = dict[str, float | None]
Cell: TypeAlias = dict[str, Any]

FINAL = "final_win_rate"
"""The score of a run's final evaluation: the mean over its opponents or levels."""
FINAL_RETURN = "final_return"
FINAL_SEEN = "final_seen_win_rate"
"""On the training levels, where the other two are on held-out ones."""


@dataclass(frozen=True)
class Evaluation:
    """Fresh games of the main agent alone, at even intervals of its training and at the end."""

    games: int
    times: int = 10
    changes: Mapping[str, Any] = field(default_factory=dict)
    """To the settings, for these games."""
    method: str | None = None
    """With a name they are reported as a method of their own; without, in place of training's."""
    max_ticks: int | None = None
    """A time limit that is the same for all, where the environments count theirs differently."""
    from_start: bool = False
    """Play after the first update too, which shows what is won with next to no training."""


@dataclass(frozen=True)
class Condition:
    task: str
    method: str
    config: TrainConfig
    evaluation: Evaluation | None = None
    evaluated: bool = False
    """Whether each run ends with the evaluation that `train` would give it."""
    code: Mapping[str, str] = field(default_factory=dict)
    """A digest of each of the user's parts and players, by its description."""

    @property
    def label(self) -> str:
        """What `--only` searches."""
        return f"{self.task}: {self.method}"

    @property
    def methods(self) -> list[str]:
        """The names under which its runs are reported."""
        second = self.evaluation and self.evaluation.method
        return [self.method, second] if second else [self.method]


@dataclass(frozen=True)
class Table:
    """Methods by tasks."""

    title: str
    score: str
    format: str = ".1f"
    paper: Mapping[str, Sequence[float | None]] = field(default_factory=dict)
    """By method, the authors' figure for each of the study's tasks."""
    best: Sequence[float] = ()
    """If given, each task's scores are divided by its entry and pooled in a last column."""
    timed: bool = False
    """Whether the score depends on the machine. It then comes from the runs of one alone."""


@dataclass(frozen=True)
class Plot:
    """A panel for each task, and a curve for each method."""

    name: str
    metric: str
    label: str
    against: Literal["steps", "seconds", "cpu_seconds"] = "steps"
    same_axes: bool = False


@dataclass(frozen=True)
class Claim:
    """That the first scores higher than the second. Each is a task and a method, or a number."""

    text: str
    score: str
    """That of one of the tables."""
    first: tuple[str, str] | float
    second: tuple[str, str] | float
    margin: float = 0.0
    """The largest difference between two methods that are level."""
    level: bool = False
    """Whether the claim is, instead, that they are level."""
    preset: Preset = "quick"
    """The least whose runs are long enough. Two methods that have not learned yet are level."""

    @property
    def cells(self) -> list[tuple[str, str]]:
        return [one for one in (self.first, self.second) if isinstance(one, tuple)]


@dataclass(frozen=True)
class Study:
    name: str
    title: str
    tasks: Sequence[str]
    settings: Callable[[Preset], list[Condition]]
    seeds: Mapping[Preset, int]
    """For each preset that it has."""
    scores: Callable[[Sequence[Row]], Scores]
    """Of one run, from the metrics of all its updates or trials. None where one is undefined."""
    tables: Sequence[Table]
    plots: Sequence[Plot]
    claims: Sequence[Claim] = ()


# The papers' learners take small steps on few games, which suits a GPU with days to spare. These
# settings learn the same tasks several times sooner on a core.
QUICK_PPO: Mapping[str, Any] = {
    "num_envs": 64,
    "rollout_steps": 32,
    "epochs": 2,
    "minibatch_steps": 256,
    "learning_rate": 1e-3,
    "clip": 0.2,
}


def recipe(name: str, **changes: Any) -> TrainConfig:
    return replace(load_recipe(name), overlap=False, **changes)


def last(rows: Sequence[Row], metric: str) -> float | None:
    return rows[-1].get(metric)


def share_of_steps_until(rows: Sequence[Row], reached: Callable[[float], bool]) -> float | None:
    """Until the recent episodes' mean reward first meets the condition."""
    steps = (
        row["steps"] for row in rows if "episode_reward" in row and reached(row["episode_reward"])
    )
    return next((first / rows[-1]["steps"] for first in steps), None)
