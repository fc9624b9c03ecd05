"""A batch in which every player is an agent, as PettingZoo environments."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium import Space
from gymnasium.vector.utils import batch_space
from pettingzoo import ParallelEnv

from gridarena._adapters.base import VECTOR_OPTIONS, ResetNeededError
from gridarena._adapters.forking import Games
from gridarena._adapters.vector import BatchVectorEnv, Info
from gridarena._base.errors import InputError, brief, one_of, whole_number
from gridarena._core.batch import Array
from gridarena._core.registry import vector_class

ByAgent = dict[str, Any]

# PettingZoo's API tests pass this to `reset`, and expect it to be ignored.
_DUMMY_OPTION = "options"


def make_parallel_env(env_id: str, num_games: int | None, given: dict[str, Any]) -> "_Players":
    env_class, options = vector_class(env_id, given)
    render_mode, record = options.pop("render_mode", None), options.pop("record", None)
    if num_games is None:
        for name in VECTOR_OPTIONS:
            if name in options:
                raise InputError(f"{name} is an option of batched environments: give num_games.")
    mode, copy = options.pop("autoreset_mode", "NextStep"), options.pop("copy", True)
    step_limit = options.pop("max_episode_steps", None)
    games = 1 if num_games is None else whole_number("num_games", num_games, 1, 1 << 19)
    batch = env_class._batch_of_games(games, options.pop("threads", None), options)
    # The engine's own class, for its metadata and attributes, but round the batch just made.
    envs = env_class.__new__(env_class)
    envs._adopt(batch, render_mode, mode, copy, record, step_limit)
    return (OneGame if num_games is None else ManyGames)(env_id, envs, games)


class _Players(ParallelEnv, ABC):  # type: ignore[misc]
    """`envs` is the vector environment underneath, with the engine's own attributes."""

    def __init__(self, env_id: str, envs: BatchVectorEnv, games: int) -> None:
        self.envs = envs
        self.render_mode = envs.render_mode
        self.metadata = {**envs.metadata, "name": env_id, "is_parallelizable": True}
        self.possible_agents = [f"player_{seat}" for seat in range(envs.num_envs // games)]
        self.agents: list[str] = []
        self._games = games
        self._spaces: dict[tuple[str, str], Space[Any]] = {}

    def observation_space(self, agent: str) -> Space[Any]:
        return self._space("observation", agent, self.envs.single_observation_space)

    def action_space(self, agent: str) -> Space[Any]:
        return self._space("action", agent, self.envs.single_action_space)

    def reset(
        self, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[ByAgent, ByAgent]:
        """A list of seeds, and a `reset_mask`, have an entry for each game."""
        players = len(self.possible_agents)
        if isinstance(seed, list | tuple):
            if len(seed) != self._games:
                raise InputError(f"Give one seed, or {self._games} seeds; not {len(seed)}.")
            seed = [one for one in seed for _ in range(players)]
        if isinstance(options, Mapping):
            options = dict(options)
            if isinstance(options.get(_DUMMY_OPTION), int):
                del options[_DUMMY_OPTION]
            if isinstance(options.get("reset_mask"), np.ndarray):
                options["reset_mask"] = options["reset_mask"].repeat(players)
        return self._begin(self.envs.reset, seed=seed, options=options)

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ...]:
        *arrays, info = self.envs.step(self._join(actions))
        return (*map(self._split, arrays), self._split_info(info))

    def sample_actions(self) -> ByAgent:
        """Random legal actions for every agent."""
        return self._split(self.envs.sample_actions())

    @cached_property
    def state_space(self) -> Space[Any]:
        return self._agent_space(self.envs._batch.global_state_space)

    def state(self) -> Array:
        """The whole game as an array, with nothing hidden, for a central critic."""
        with self.envs._batch.lock:
            batch = self.envs._running_batch("state")
            return self._of_games([batch.global_state(game) for game in range(self._games)])

    @property
    def game_states(self) -> ByAgent:
        """For each agent, the game in readable form, as that agent may see it."""
        with self.envs._batch.lock:
            return self._split(self.envs.game_states)

    def get_state(self, game: int | None = None) -> bytes:
        return self.envs.get_state(game)

    def set_state(
        self, state: bytes, games: Games = None, seed: int | None = None
    ) -> tuple[ByAgent, ByAgent]:
        """Go to a snapshot from `get_state`, and return its observations and infos."""
        return self._begin(self.envs.set_state, state, games, seed)

    def close(self) -> None:
        self.agents = []
        self.envs.close()

    def _begin(
        self, change: Callable[..., tuple[Array, Info]], *args: Any, **kwargs: Any
    ) -> tuple[ByAgent, ByAgent]:
        with self.envs._batch.lock:
            observations, info = change(*args, **kwargs)
            self.agents = self._agents_in_play()
        return self._split(observations), self._split_info(info)

    def _agents_in_play(self) -> list[str]:
        return list(self.possible_agents)

    def _space(self, kind: str, agent: str, single: Space[Any]) -> Space[Any]:
        """Each agent has its own object, so that seeding one leaves the others alone."""
        if (kind, agent) not in self._spaces:
            one_of("agent", agent, self.possible_agents)
            self._spaces[kind, agent] = self._agent_space(single)
        return self._spaces[kind, agent]

    def _join(self, actions: Mapping[str, Any]) -> Array:
        agents = self.agents
        if not agents:
            raise ResetNeededError(f"{self.metadata['name']}: no game is running. Call reset().")
        if not isinstance(actions, Mapping) or set(actions) != set(agents):
            given = list(actions) if isinstance(actions, Mapping) else actions
            raise InputError(f"step needs a dict of actions for {agents}, not {brief(given)}.")
        try:
            return self._interleave([np.asarray(actions[agent]) for agent in agents])
        except (TypeError, ValueError) as error:
            raise InputError(
                f"The agents' actions must be arrays of one shape, for {self._games} games: {error}"
            ) from None

    def _split(self, values: Any) -> ByAgent:
        return {agent: self._share(values, seat) for seat, agent in enumerate(self.possible_agents)}

    def _split_info(self, info: Info) -> ByAgent:
        return self._split(info)

    def _share(self, values: Any, seat: int) -> Any:
        if isinstance(values, dict):
            return {key: self._share(value, seat) for key, value in values.items()}
        return values[self._slots(seat)]

    @abstractmethod
    def _slots(self, seat: int) -> int | slice: ...

    @abstractmethod
    def _agent_space(self, single: Space[Any]) -> Space[Any]: ...

    @abstractmethod
    def _interleave(self, actions: list[Array]) -> Array: ...

    @abstractmethod
    def _of_games(self, values: list[Array]) -> Array: ...


class OneGame(_Players):
    """All agents leave on the step on which the game ends."""

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ...]:
        with self.envs._batch.lock:
            observations, *scalars, infos = super().step(actions)
            self.agents = self._agents_in_play()
        plain = ({agent: value.item() for agent, value in one.items()} for one in scalars)
        return observations, *plain, infos

    def render(self) -> Any:
        if self.render_mode in (None, "human"):
            return self.envs.render()
        return self.envs._render_game(0)

    def _agents_in_play(self) -> list[str]:
        batch = self.envs._batch
        goes_on = batch.running and not (batch.terminated[0] or self.envs._truncated()[0])
        return list(self.possible_agents) if goes_on else []

    def _split_info(self, info: Info) -> ByAgent:
        return self._split({key: value for key, value in info.items() if not key.startswith("_")})

    def _slots(self, seat: int) -> int:
        return seat

    def _agent_space(self, single: Space[Any]) -> Space[Any]:
        return deepcopy(single)

    def _interleave(self, actions: list[Array]) -> Array:
        return np.stack(actions)

    def _of_games(self, values: list[Array]) -> Array:
        return values[0]


class ManyGames(_Players):
    """Every value is an array over the games. Games restart as in a vector environment."""

    @property
    def num_games(self) -> int:
        return self._games

    def copy_game(
        self, source: int, games: Games = None, seed: int | None = None
    ) -> tuple[ByAgent, ByAgent]:
        """As `set_state(get_state(game=source), games, seed)`, but faster."""
        return self._begin(self.envs.copy_game, source, games, seed)

    def render(self) -> Any:
        frames = self.envs.render()
        return frames and frames[:: len(self.possible_agents)]

    def _slots(self, seat: int) -> slice:
        return slice(seat, None, len(self.possible_agents))

    def _agent_space(self, single: Space[Any]) -> Space[Any]:
        return batch_space(single, self._games)

    def _interleave(self, actions: list[Array]) -> Array:
        stacked = np.stack(actions, axis=1)
        return stacked.reshape(len(stacked) * len(actions), *stacked.shape[2:])

    def _of_games(self, values: list[Array]) -> Array:
        return np.stack(values)
