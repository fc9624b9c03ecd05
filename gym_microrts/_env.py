"""`MicroRTS-v0`, single and vector."""

from typing import Any, Unpack

from numpy.typing import ArrayLike

from gridarena._adapters.single import SingleEnv
from gridarena._adapters.vector import BatchVectorEnv
from gridarena._base.errors import InputError, real_number
from gridarena._core.batch import Array, Batch, Policy
from gridarena._core.options import RENDER_MODES
from gym_microrts._game.state import GameState
from gym_microrts._play.bots import BotLike
from gym_microrts._sim.batch import MicroRTSBatch
from gym_microrts._sim.option_table import MicroRTSOptions, MicroRTSVectorOptions
from gym_microrts._sim.options import (
    REWARD_PARTS,
    SELF,
    checked_reward_weight,
    is_self,
    listed_opponents,
    resolve_options,
)

METADATA = {"render_modes": list(RENDER_MODES), "render_fps": 60}


class _MicroRTSAttributes:
    _batch: Batch

    @property
    def reward_parts(self) -> tuple[str, ...]:
        """The names of the entries of `info["raw_rewards"]` and `reward_weight`."""
        return REWARD_PARTS

    @property
    def reward_weight(self) -> Array:
        """The weights of the six reward parts. You can set them between steps."""
        return self._microrts.weights[:-1]

    @reward_weight.setter
    def reward_weight(self, weights: ArrayLike) -> None:
        self._microrts.weights[:-1] = checked_reward_weight(weights)

    @property
    def material_weight(self) -> float:
        """The reward's weight on the change in material balance. You can set it between steps."""
        return float(self._microrts.weights[-1])

    @material_weight.setter
    def material_weight(self, weight: float) -> None:
        self._microrts.weights[-1] = real_number("material_weight", weight)

    @property
    def feature_names(self) -> tuple[str, ...]:
        """A name for each entry along the observation's last axis."""
        return tuple(feature.name for feature in self._microrts.options.encoding.features)

    @property
    def opponents(self) -> tuple[BotLike | Policy, ...]:
        """Each slot's opponent: a bot, a policy or `"self"`."""
        return tuple(self._microrts.options.opponents[game] for game in self._batch.game_of_slot)

    @property
    def _microrts(self) -> MicroRTSBatch:
        assert isinstance(self._batch, MicroRTSBatch)
        return self._batch


class MicroRTSEnv(_MicroRTSAttributes, SingleEnv[GameState]):
    """One game of µRTS against an opponent: what `gym.make("MicroRTS-v0")` makes.

    It takes the keywords in `MicroRTSOptions`. Java starts at the first `reset`. To train, use
    `MicroRTSVectorEnv`, which steps many games far faster than many of these.
    """

    metadata = METADATA

    def __init__(self, **options: Unpack[MicroRTSOptions]) -> None:
        super().__init__(options)

    @staticmethod
    def _batch_of_one(options: dict[str, Any]) -> Batch:
        if any(map(is_self, listed_opponents(options.get("opponent")))):
            raise InputError(
                "A self-play game has two slots, and a single environment has one. Use "
                'gym.make_vec(..., num_envs=2, opponent="self"), or gridarena.parallel_env.'
            )
        return MicroRTSBatch(resolve_options(1, 1, options))

    def teacher_actions(self) -> Array:
        """Return the action that the `teacher` would take now, in the form that `step` takes."""
        with self._batch.lock:
            self._running_batch("teacher_actions")
            action: Array = self._microrts.teacher_actions()[0]
        return action


class MicroRTSVectorEnv(_MicroRTSAttributes, BatchVectorEnv[GameState]):
    """Many games of µRTS that step together: what `gym.make_vec("MicroRTS-v0")` makes.

    ::

        envs = MicroRTSVectorEnv(256, map="basesWorkers8x8", opponent="lightRushAI")
        observations, info = envs.reset(seed=0)
        observations, rewards, terminated, truncated, info = envs.step(envs.sample_actions())

    It takes the keywords in `MicroRTSVectorOptions`. `num_envs` counts slots: a slot is one player
    in one game, and one row of every array. A game against an opponent has one slot, and a
    self-play game two adjacent ones.

    Java starts at the first `reset`, and does not survive a fork after that.
    """

    metadata = METADATA

    def __init__(self, num_envs: int = 1, **options: Unpack[MicroRTSVectorOptions]) -> None:
        super().__init__(num_envs, options)

    def teacher_actions(self) -> Array:
        """Return the actions that the `teacher` would take now, in the form that `step` takes.

        An order that the mask forbids, or that per-unit actions cannot express, becomes a wait.
        """
        with self._batch.lock:
            self._running_batch("teacher_actions")
            return self._microrts.teacher_actions()

    @staticmethod
    def _batch_of_slots(slots: int, threads: int | None, options: dict[str, Any]) -> Batch:
        return MicroRTSBatch(resolve_options(slots, threads, options))

    @staticmethod
    def _batch_of_games(games: int, threads: int | None, options: dict[str, Any]) -> Batch:
        opponent = options.get("opponent", SELF)
        self_play = set(map(is_self, listed_opponents(opponent)))
        if len(self_play) > 1:
            raise InputError(
                'In PettingZoo all games need the same agents: do not mix "self" with other '
                "opponents."
            )
        slots = games * (2 if True in self_play else 1)
        return MicroRTSBatch(resolve_options(slots, threads, {**options, "opponent": opponent}))
