"""`GridGame-v0`, single and vector."""

from itertools import cycle, islice
from typing import TYPE_CHECKING, Any, Unpack

from numpy.typing import ArrayLike

from gridarena._adapters.single import SingleEnv
from gridarena._adapters.vector import BatchVectorEnv
from gridarena._base.errors import InputError
from gridarena._core.batch import Batch, Policy
from gridarena._core.options import RENDER_MODES
from griddly_lite._sim.batch import GridBatch
from griddly_lite._sim.option_table import GridOptions, GridVectorOptions
from griddly_lite._sim.options import SELF, Options, resolve_options
from griddly_lite._sim.seats import SeatedBatch, dealt
from griddly_lite._sim.state import GameState

if TYPE_CHECKING:
    from griddly_lite._sim.trace import BehaviourCount, Trace

_METADATA = {"render_modes": list(RENDER_MODES), "render_fps": 10}


class _GridAttributes:
    _batch: Batch

    @property
    def player_count(self) -> int:
        """The number of players in each game."""
        return self._grid.options.game.rules.players

    @property
    def num_games(self) -> int:
        """The number of games, which is less than that of slots if a game has several."""
        return self._batch.num_games

    @property
    def opponents(self) -> tuple[str | Policy, ...]:
        """Each slot's opponent: `"random"`, `"idle"`, `"self"` or a policy."""
        batch = self._batch
        if isinstance(batch, SeatedBatch):
            return tuple(batch.opponents[game] for game in batch.game_of_slot)
        return (SELF,) * batch.num_slots

    @property
    def action_names(self) -> tuple[str, ...]:
        """The name of each type of action, by its index in an action."""
        return tuple(self._grid.options.game.rules.external_actions)

    @property
    def object_names(self) -> tuple[str, ...]:
        """The name of each type of object, by its Vector channel.

        The `type` column of an Entity observation is the index here, plus 1.
        """
        return tuple(self._grid.options.game.rules.types)

    @property
    def max_level_size(self) -> tuple[int, int]:
        """The width and height that observations and actions are sized for."""
        return self._grid.options.size

    @property
    def feature_names(self) -> tuple[str, ...]:
        """A name for each channel of the observation, or for each column of an entity table."""
        return self._grid.feature_names

    @property
    def global_state_names(self) -> tuple[str, ...]:
        """A name for each channel of PettingZoo's `state()`."""
        return self._grid.global_state_names

    def choose_levels(self, levels: ArrayLike) -> None:
        """Choose the level that each game plays in its next episodes, for a curriculum.

        Give each game an index in the option `level`'s list, or −1 to draw one as usual. Episodes
        under way go on. Snapshots do not hold this choice.
        """
        with self._batch.lock:
            self._running_batch("choose_levels")  # type: ignore[attr-defined]
            batch = self._batch if isinstance(self._batch, SeatedBatch) else self._grid
            batch.choose_levels(levels)

    def trace(self, game: int = 0) -> "Trace":
        """Return the actions of a game's last step, and why their behaviours ran or did not.

        It needs the option `trace=True`.
        """
        with self._batch.lock:
            return self._grid.trace(game)

    def behaviour_counts(self) -> "list[BehaviourCount]":
        """Return how often each behaviour was met, was stopped and ran, in all games so far.

        It needs the option `trace=True`.
        """
        with self._batch.lock:
            return self._grid.behaviour_counts()

    @property
    def _grid(self) -> GridBatch:
        batch = self._batch.whole if isinstance(self._batch, SeatedBatch) else self._batch
        assert isinstance(batch, GridBatch)
        return batch


class GridEnv(_GridAttributes, SingleEnv[GameState]):
    """One grid game with one agent: what `gym.make("GridGame-v0")` makes.

    It takes the keywords in `GridOptions`. A game of several players needs an `opponent`. To train,
    use `GridVectorEnv`, which steps many games far faster than many of these.
    """

    metadata = _METADATA

    def __init__(self, **options: Unpack[GridOptions]) -> None:
        super().__init__(options)

    @staticmethod
    def _batch_of_one(given: dict[str, Any]) -> Batch:
        options = resolve_options(given)
        if len(options.opponents) > 1:
            raise InputError(
                "A single environment has one opponent. For several, use gym.make_vec."
            )
        if _has_opponents(options):
            return SeatedBatch(options, options.opponents, 1)
        if (players := options.game.rules.players) > 1:
            raise InputError(
                f"{options.game.file_name} has {players} players, and a single environment has one "
                f'slot. Give the others to opponent="random" or to a policy; or use '
                f"gridarena.parallel_env, or gym.make_vec(..., num_envs={players})."
            )
        return GridBatch(options, 1, 1)


class GridVectorEnv(_GridAttributes, BatchVectorEnv[GameState]):
    """Many grid games that step together: what `gym.make_vec("GridGame-v0")` makes.

    ::

        envs = GridVectorEnv(1024, game="crates", level=[0, 1, 2], max_steps=100)
        observations, info = envs.reset(seed=0)
        observations, rewards, terminated, truncated, info = envs.step(envs.sample_actions())

    It takes the keywords in `GridVectorOptions`. `num_envs` counts slots: a slot is one player in
    one game, and one row of every array. A game of P players has P adjacent slots, or just one if
    an `opponent` takes the other seats.

    The first `reset` on a machine pauses to compile the interpreter, which is then cached.
    """

    metadata = _METADATA

    def __init__(self, num_envs: int = 1, **options: Unpack[GridVectorOptions]) -> None:
        super().__init__(num_envs, options)

    @staticmethod
    def _batch_of_slots(slots: int, threads: int | None, given: dict[str, Any]) -> Batch:
        options = resolve_options(given)
        if _has_opponents(options):
            return SeatedBatch(options, dealt(options, slots), threads)
        return GridBatch(options, options.games_in(slots), threads)

    @staticmethod
    def _batch_of_games(games: int, threads: int | None, given: dict[str, Any]) -> Batch:
        options = resolve_options(given)
        if not _has_opponents(options):
            return GridBatch(options, games, threads)
        if SELF in options.opponents:
            raise InputError(
                'In PettingZoo all games have the same agents, so "self" cannot be mixed with '
                "other opponents. Use gym.make_vec."
            )
        return SeatedBatch(options, list(islice(cycle(options.opponents), games)), threads)


def _has_opponents(options: Options) -> bool:
    return any(one != SELF for one in options.opponents)
