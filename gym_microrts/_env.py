"""`MicroRTS-v0`, single and vector. docs/microrts.md lists the options."""

from typing import Any

from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike

from gridarena._adapter import RENDER_MODES
from gridarena._batch import Array, Batch, Policy
from gridarena._errors import InputError, real_number
from gridarena._recorder import Record
from gridarena._single_env import SingleEnv
from gridarena._vector_env import BatchVectorEnv
from gym_microrts._batch import MicroRTSBatch
from gym_microrts._bots import BotLike
from gym_microrts._options import SELF, checked_reward_weight, resolve_options

METADATA = {"render_modes": list(RENDER_MODES), "render_fps": 60}


class _MicroRTSAttributes:
    _batch: Batch

    @property
    def reward_weight(self) -> Array:
        """The weights of the six reward parts. A change takes effect from the next step."""
        return self._microrts.weights[:-1]

    @reward_weight.setter
    def reward_weight(self, weights: ArrayLike) -> None:
        self._microrts.weights[:-1] = checked_reward_weight(weights)

    @property
    def material_weight(self) -> float:
        """The weight of the change in material balance. It can change between steps too."""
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
        """The opponent of each slot."""
        return tuple(self._microrts.options.opponents[game] for game in self._batch.game_of_slot)

    @property
    def _microrts(self) -> MicroRTSBatch:
        assert isinstance(self._batch, MicroRTSBatch)
        return self._batch


class MicroRTSEnv(_MicroRTSAttributes, SingleEnv):
    metadata = METADATA

    def __init__(
        self, *, render_mode: str | None = None, record: Record = None, **options: Any
    ) -> None:
        for name in ("num_envs", "autoreset_mode", "threads", "copy"):
            if name in options:
                raise InputError(f"{name} is an option of vector environments: use gym.make_vec.")
        opponent = options.get("opponent")
        entries = opponent if isinstance(opponent, list | tuple) else [opponent]
        if any(isinstance(entry, str) and entry == SELF for entry in entries):
            raise InputError(
                "A self-play game has two slots, and a single environment has one. Use "
                'gym.make_vec(..., num_envs=2, opponent="self"), or gridarena.parallel_env.'
            )
        super().__init__(MicroRTSBatch(resolve_options(1, 1, options)), render_mode, record)

    def teacher_actions(self) -> Array:
        """What the `teacher` would order now."""
        self._running_batch("teacher_actions")
        action: Array = self._microrts.teacher_actions(copy=True)[0]
        return action


class MicroRTSVectorEnv(_MicroRTSAttributes, BatchVectorEnv):
    metadata = METADATA

    def __init__(
        self,
        num_envs: int = 1,
        *,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int | None = None,
        copy: bool = True,
        record: Record = None,
        **options: Any,
    ) -> None:
        batch = MicroRTSBatch(resolve_options(num_envs, threads, options))
        super().__init__(batch, render_mode, autoreset_mode, copy, record)

    def teacher_actions(self) -> Array:
        """What the `teacher` would order now, in every slot."""
        self._running_batch("teacher_actions")
        return self._microrts.teacher_actions(copy=True)

    @staticmethod
    def multiplayer_batch(num_games: int, threads: int | None, options: dict[str, Any]) -> Batch:
        """Self-play; or, against a given opponent, games with one agent each."""
        opponent = options.get("opponent", SELF)
        entries = opponent if isinstance(opponent, list | tuple) else [opponent]
        self_play = {isinstance(entry, str) and entry == SELF for entry in entries}
        if len(self_play) > 1:
            raise InputError(
                'All games need the same agents: do not mix "self" with other opponents.'
            )
        slots = num_games * (2 if True in self_play else 1)
        return MicroRTSBatch(resolve_options(slots, threads, {**options, "opponent": opponent}))
