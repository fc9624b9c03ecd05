"""The tasks as Gymnasium environments. The registered option `task` picks one."""

from collections.abc import Callable, Mapping
from typing import Any, Unpack

from numpy.typing import ArrayLike

from gridarena._adapters.single import SingleEnv
from gridarena._adapters.vector import BatchVectorEnv
from gridarena._base.errors import one_of
from gridarena._core.batch import Array, Batch
from gym_microrts._env import METADATA
from gym_microrts._game.state import GameState
from gym_microrts._sim.options import checked_reward_weight
from gym_microrts._tasks.batch import Task, TaskBatch
from gym_microrts._tasks.one_unit import OneUnit
from gym_microrts._tasks.option_table import TaskOptions, TaskVectorOptions
from gym_microrts._tasks.representations import Global, Local
from gym_microrts._tasks.simulation import UnitActionSimulation

TASKS: dict[str, Callable[[object, object, Mapping[str, Any]], Task]] = {
    "UAS": UnitActionSimulation,
    "OneUnit": OneUnit,
    "Global": Global,
    "Local": Local,
}


def _task_batch(num_games: int, threads: int | None, options: dict[str, Any]) -> Batch:
    others = dict(options)
    name = one_of("task", others.pop("task", None), TASKS)
    return TaskBatch(f"MicroRTS-{name}-v0", TASKS[name](num_games, threads, others))


class _TaskAttributes:
    _batch: Any

    @property
    def reward_parts(self) -> tuple[str, ...]:
        """The names of the entries of `info["raw_rewards"]` and `reward_weight`."""
        return tuple(self._batch.task.reward_parts)

    @property
    def reward_weight(self) -> Array:
        """The weights of the reward parts. You can set them between steps."""
        return self._batch.weights  # type: ignore[no-any-return]

    @reward_weight.setter
    def reward_weight(self, weights: ArrayLike) -> None:
        self._batch.weights[:] = checked_reward_weight(weights, self.reward_parts)


class TaskEnv(_TaskAttributes, SingleEnv[GameState]):
    """One game of a paper's task, in which each step gives one order to one unit.

    `gym.make` makes it for ids such as `MicroRTS-Mining10x10-v0` and `MicroRTS-UAS-v0`. It takes
    the keywords in `TaskOptions`, and needs `task` if you call it yourself.
    """

    metadata = METADATA

    def __init__(self, **options: Unpack[TaskOptions]) -> None:
        super().__init__(options)

    @staticmethod
    def _batch_of_one(options: dict[str, Any]) -> Batch:
        return _task_batch(1, 1, options)


class TaskVectorEnv(_TaskAttributes, BatchVectorEnv[GameState]):
    """Many games of a paper's task that step together, with one slot each.

    `gym.make_vec` makes it for a task's id. It takes the keywords in `TaskVectorOptions`, and needs
    `task` if you call it yourself.
    """

    metadata = METADATA

    def __init__(self, num_envs: int = 1, **options: Unpack[TaskVectorOptions]) -> None:
        super().__init__(num_envs, options)

    @staticmethod
    def _batch_of_slots(slots: int, threads: int | None, options: dict[str, Any]) -> Batch:
        return _task_batch(slots, threads, options)

    @staticmethod
    def _batch_of_games(games: int, threads: int | None, options: dict[str, Any]) -> Batch:
        return _task_batch(games, threads, options)
