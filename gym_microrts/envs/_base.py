"""What the old vector classes share: arguments, stepping, drawing and SB3's hooks."""

import os
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast

import numpy as np
from gymnasium.spaces import Space
from numpy.typing import ArrayLike

from gridarena._base.errors import InputError, brief, one_of, whole_number
from gridarena._core.batch import Array
from gym_microrts._game.catalogue import load_original_path, maps_root
from gym_microrts._game.map import Map
from gym_microrts._game.unit_types import STANDARD, table_to_json
from gym_microrts._java.start import add_flags
from gym_microrts._play.bots import BotLike
from gym_microrts._play.jar_bot import Bot
from gym_microrts._sim.batch import MicroRTSBatch
from gym_microrts._sim.options import SELF, Options, checked_reward_weight

if TYPE_CHECKING:
    from gridarena._viewer.display import Window

AI: TypeAlias = BotLike | Callable[[Any], BotLike]
MapPath: TypeAlias = str | os.PathLike[str]
_Method = TypeVar("_Method", bound=Callable[..., Any])
DEFAULT_MAPS = ("maps/10x10/basesTwoWorkers10x10.xml",)
DEFAULT_WEIGHT = (0.0, 1.0, 0.0, 0.0, 0.0, 5.0)
_REWARD_NAMES = (
    "WinLoss",
    "ResourceGather",
    "ProduceWorker",
    "ProduceBuilding",
    "Attack",
    "ProduceCombatUnit",
)


class CountError(InputError, AssertionError):
    """Gym-µRTS checked these with `assert`."""


def listed(values: Any) -> list[Any]:
    """Scripts give a list, a single entry or None."""
    if values is None:
        return []
    return list(values) if isinstance(values, list | tuple | np.ndarray) else [values]


def bots_of(ais: Iterable[AI]) -> list[BotLike]:
    bots = [ai(STANDARD) if callable(ai) else ai for ai in ais]
    for bot in bots:
        if not isinstance(bot, str | Bot) or bot == SELF:
            raise InputError(
                f"{brief(bot)} is not a bot. Use a function of microrts_ai or, for a Java class of "
                "your own, gym_microrts.Bot.from_jar."
            )
    return bots


def spread_paths(map_paths: MapPath | Sequence[MapPath], slots: int) -> list[MapPath]:
    paths = listed(map_paths)
    if len(paths) not in (1, slots):
        raise CountError(
            f"map_paths has {len(paths)} entries. Give one, or one for each of {slots} envs."
        )
    return paths * (slots // len(paths))


def load_maps(paths: Sequence[MapPath]) -> dict[MapPath, Map]:
    for path in paths:
        if not isinstance(path, str | os.PathLike | Map):
            raise InputError(f"Each map must be a path, not {brief(path)}.")
    maps = {path: load_original_path(path) for path in dict.fromkeys(paths)}
    first = maps[paths[0]]
    for path, layout in maps.items():
        if (layout.width, layout.height) != (first.width, first.height):
            raise InputError(
                f"{path} is {layout.width}×{layout.height}, but {paths[0]} is {first.width}×"
                f"{first.height}. Use maps of one size, or MicroRTS-v0, which pads them."
            )
    return maps


def in_turn(method: _Method) -> _Method:
    """Threads take turns, so that none sees the games half stepped or half closed."""

    @wraps(method)
    def locked(self: "OldVecEnv", *args: Any, **kwargs: Any) -> Any:
        with self._batch.lock:
            return method(self, *args, **kwargs)

    return cast(_Method, locked)


class OldVecEnv(ABC):
    """A game that ends restarts within the step. The games begin when they are first needed."""

    render_mode = "rgb_array"
    """What `render(None)` does."""
    observation_space: Space[Any]
    """The space of one env's observation."""
    num_envs: int
    """The number of envs. A self-play game counts as two."""
    width: int
    """The maps' width."""
    height: int
    """The maps' height."""
    map_paths: list[MapPath]
    """The first map of each env."""
    ai2s: list[AI]
    """The opponent in each game against a bot."""
    partial_obs: bool
    """Whether there is fog of war."""
    max_steps: int
    """The time limit, in ticks."""
    render_theme: int
    """Has no effect, as in Gym-µRTS."""
    _own_space: Space[Any]
    """Of what `_observe` gives. A subclass may show its callers another."""

    def __init__(
        self,
        options: Options,
        map_of_game: Sequence[int],
        map_cycle: Sequence[int],
        reward_weight: ArrayLike,
        jvm_args: Sequence[str],
        seed: int | None,
    ) -> None:
        self._batch = MicroRTSBatch(options)
        self._map_of_game = np.array(map_of_game)
        self._cycle = deque(map_cycle)
        self._window: Window | None = None
        self._usual_mode = "human"
        self.seed(seed)
        add_flags(map(str, listed(jvm_args)))
        self.num_envs = self._batch.num_slots
        self.height, self.width = options.rules.height, options.rules.width
        self.reward_weight = np.array(checked_reward_weight(reward_weight))
        """The weights of the six reward parts."""
        self.rfs = [f"{name}RewardFunction" for name in _REWARD_NAMES]
        """The names of the reward parts."""
        self.utt = table_to_json(STANDARD)
        """The unit table, as a dict in the form of µRTS's JSON."""
        self.real_utt = STANDARD
        """The unit table, as a `UnitTable`."""
        self.microrts_path = str(maps_root())
        """The folder that holds `maps/`."""
        self.metadata = {"render.modes": ["human", "rgb_array"], "video.frames_per_second": 150}
        """The render modes and the frame rate, under old Gym's keys."""

    def seed(self, seed: int | None = None) -> list[int | None]:
        """Set the seed that the next `reset` uses."""
        self._seed = seed if seed is None else whole_number("seed", seed, 0)
        return [self._seed]

    @in_turn
    def reset(self) -> Array:
        """Start all the games, and return their observations."""
        games = range(self._batch.num_games)
        seeds = None if self._seed is None else [self._seed + game for game in games]
        self._batch.reset(None, seeds, maps=self._map_of_game)
        self._seed = None
        return self._observe()

    @in_turn
    def step(self, ac: ArrayLike) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        """Play the actions, and return the observations, rewards, dones and infos.

        A game that ends restarts within the step.
        """
        self.step_async(ac)
        return self.step_wait()

    @abstractmethod
    def step_async(self, actions: ArrayLike) -> None:
        """Keep the actions for `step_wait`."""

    @in_turn
    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        """Play the actions given to `step_async`, and return what `step` does."""
        batch = self._running_batch()
        batch.step(self._pending_actions())
        raw_rewards = batch.infos["raw_rewards"].copy()
        dones = batch.terminated | batch.truncated
        infos: list[dict[str, Any]] = [{"raw_rewards": row} for row in raw_rewards]
        if dones.any():
            # Gym-µRTS sent neither key, so a subclass that converts observations leaves them be.
            if self.observation_space == self._own_space:
                last = self._observe()
                for slot in np.flatnonzero(dones):
                    infos[slot]["terminal_observation"] = last[slot].copy()
                    infos[slot]["TimeLimit.truncated"] = bool(batch.truncated[slot])
            games = np.zeros(batch.num_games, bool)
            games[batch.game_of_slot[dones]] = True
            for game in np.flatnonzero(games) if self._cycle else ():
                self._map_of_game[game] = self._cycle[0]
                self._cycle.rotate(-1)
            batch.reset(games, None, maps=self._map_of_game)
        return self._observe(), raw_rewards @ self.reward_weight, dones, infos

    @in_turn
    def get_stocks(self) -> Array:
        """Return the resources of each env's player and of its opponent: int32 [num_envs, 2]."""
        batch = self._running_batch()
        by_game = np.array(
            [batch.position(game).stock for game in range(batch.num_games)], np.int32
        )
        stocks = by_game[batch.game_of_slot]
        return np.where(batch.infos["seat"][:, np.newaxis], stocks[:, ::-1], stocks)

    @in_turn
    def render(self, mode: str | None = "") -> Array | None:
        """Show the first game in a window, or with `"rgb_array"` return a picture of it.

        Under a Stable-Baselines3 wrapper, the default is the picture.
        """
        chosen = self.render_mode if mode is None else mode or self._usual_mode
        frame = self._running_batch().draw(0)
        if one_of("mode", chosen, ("human", "rgb_array")) == "rgb_array":
            return frame
        if self._window is None:
            from gridarena._viewer.display import Window

            self._window = Window("µRTS", 0, (frame.shape[1], frame.shape[0]))
        self._window.show(frame)
        return None

    @in_turn
    def close(self) -> None:
        """Free the games. Java keeps running, so you can make other environments."""
        if self._window is not None:
            self._window.close()
            self._window = None
        self._batch.close()

    @property
    def unwrapped(self) -> "OldVecEnv":
        """This environment."""
        return self

    def getattr_depth_check(self, name: str, already_found: bool) -> str | None:
        """Tell Stable-Baselines3's wrappers whether an attribute is ambiguous."""
        found_twice = hasattr(self, name) and already_found
        return f"{type(self).__module__}.{type(self).__name__}" if found_twice else None

    def get_attr(self, attr_name: str, indices: object = None) -> list[Any]:
        """Return an attribute once for each env, as Stable-Baselines3 expects."""
        if attr_name == "render_mode":
            # Each wrapper asks this, and then expects a bare render() to return a frame.
            self._usual_mode = self.render_mode
        return [getattr(self, attr_name)] * self._count(indices)

    def has_attr(self, attr_name: str) -> bool:
        """Return whether the attribute exists, for Stable-Baselines3."""
        return hasattr(self, attr_name)

    def env_is_wrapped(self, wrapper_class: type, indices: object = None) -> list[bool]:
        """Return False for each env, for Stable-Baselines3."""
        return [False] * self._count(indices)

    def _count(self, indices: Any) -> int:
        return self.num_envs if indices is None else int(np.size(indices))

    def _running_batch(self) -> MicroRTSBatch:
        if not self._batch.running:
            self.reset()
        return self._batch

    @abstractmethod
    def _pending_actions(self) -> Array: ...

    @abstractmethod
    def _observe(self) -> Array: ...
