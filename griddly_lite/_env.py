"""`GridGame-v0`, single and vector. docs/grid-env.md lists the options."""

from typing import Any

from gymnasium.vector import AutoresetMode

from gridarena._adapter import RENDER_MODES
from gridarena._batch import Batch
from gridarena._errors import InputError
from gridarena._recorder import Record
from gridarena._single_env import SingleEnv
from gridarena._vector_env import BatchVectorEnv
from griddly_lite._batch import GridBatch
from griddly_lite._options import resolve_options

_METADATA = {"render_modes": list(RENDER_MODES), "render_fps": 10}


class _GridAttributes:
    _batch: Batch

    @property
    def player_count(self) -> int:
        """The slots of each game."""
        return self._grid.options.game.rules.players

    @property
    def action_names(self) -> tuple[str, ...]:
        """By type index."""
        return tuple(self._grid.options.game.rules.external_actions)

    @property
    def feature_names(self) -> tuple[str, ...]:
        """A name for each channel of the observation, or for each column of an entity table."""
        return self._grid.feature_names

    @property
    def _grid(self) -> GridBatch:
        assert isinstance(self._batch, GridBatch)
        return self._batch


class GridEnv(_GridAttributes, SingleEnv):
    metadata = _METADATA

    def __init__(
        self, *, render_mode: str | None = None, record: Record = None, **given: Any
    ) -> None:
        for name in ("num_envs", "autoreset_mode", "threads", "copy"):
            if name in given:
                raise InputError(f"{name} is an option of vector environments: use gym.make_vec.")
        options = resolve_options(given)
        if (players := options.game.rules.players) > 1:
            raise InputError(
                f"{options.game.file_name} has {players} players, and a single environment has one "
                f"slot. Use gridarena.parallel_env, or gym.make_vec(..., num_envs={players})."
            )
        super().__init__(GridBatch(options, 1, 1), render_mode, record)


class GridVectorEnv(_GridAttributes, BatchVectorEnv):
    metadata = _METADATA

    def __init__(
        self,
        num_envs: int = 1,
        *,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int | None = None,
        copy: bool = True,
        record: Record = None,
        **given: Any,
    ) -> None:
        options = resolve_options(given)
        batch = GridBatch(options, options.games_in(num_envs), threads)
        super().__init__(batch, render_mode, autoreset_mode, copy, record)

    @staticmethod
    def multiplayer_batch(num_games: int, threads: int | None, options: dict[str, Any]) -> Batch:
        return GridBatch(resolve_options(options), num_games, threads)
