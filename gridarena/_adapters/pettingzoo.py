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

from gridarena._adapters.base import ResetNeededError
from gridarena._adapters.forking import Games
from gridarena._adapters.vector import BatchVectorEnv, Info
from gridarena._base.errors import InputError, brief, one_of, whole_number
from gridarena._core.batch import Array
from gridarena._core.options import VECTOR_OPTIONS
from gridarena._core.registry import vector_class

ByAgent = dict[str, Any]

# PettingZoo's API tests pass this to `reset`, and expect it to be ignored.
_DUMMY_OPTION = "options"


def make_parallel_env(
    env_id: str, num_games: int | None, given: Mapping[str, Any]
) -> "OneGame | ManyGames":
    env_class, options = vector_class(env_id, given)
    if num_games is None:
        for name in VECTOR_OPTIONS:
            if name in options and name != "max_episode_steps":
                raise InputError(f"{name} is an option of batched environments: give num_games.")
        return OneGame(env_id, env_class._of_games(1, options), 1)
    games = whole_number("num_games", num_games, 1, 1 << 19)
    return ManyGames(env_id, env_class._of_games(games, options), games)


class _Players(ParallelEnv, ABC):  # type: ignore[misc]
    """What one game and many games have in common."""

    def __init__(self, env_id: str, envs: BatchVectorEnv[Any], games: int) -> None:
        self.envs = envs
        """The vector environment underneath, which has the engine's own attributes."""
        self.render_mode = envs.render_mode
        """What `render` does: `"human"`, `"rgb_array"`, `"ansi"`, or None for nothing."""
        self.metadata = {**envs.metadata, "name": env_id, "is_parallelizable": True}
        """PettingZoo's description of the environment."""
        self.possible_agents = [f"player_{seat}" for seat in range(envs.num_envs // games)]
        """`player_0`, `player_1` and so on: one for each seat that no opponent takes."""
        self.agents: list[str] = []
        """The agents that must act in the next step."""
        self._games = games
        self._spaces: dict[tuple[str, str], Space[Any]] = {}

    def observation_space(self, agent: str) -> Space[Any]:
        """Return the space of an agent's observations."""
        return self._space("observation", agent, self.envs.single_observation_space)

    def action_space(self, agent: str) -> Space[Any]:
        """Return the space of an agent's actions."""
        return self._space("action", agent, self.envs.single_action_space)

    def reset(
        self, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[ByAgent, ByAgent]:
        """Start new episodes, and return the observations and infos by agent.

        A list of seeds, and a `reset_mask` in the options, have an entry for each game.
        """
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
        """Play every agent's action, and return PettingZoo's five dicts by agent.

        The next legal actions are in `infos[agent]["action_mask"]`.
        """
        *arrays, info = self.envs.step(self._join(actions))
        return (*map(self._split, arrays), self._split_info(info))

    def sample_actions(self) -> ByAgent:
        """Return a random legal action for every agent."""
        return self._split(self.envs.sample_actions())

    @cached_property
    def state_space(self) -> Space[Any]:
        """The space of what `state` returns."""
        return self._agent_space(self.envs._batch.global_state_space)

    def state(self) -> Array:
        """Return the whole game as an array, with nothing hidden, for a central critic."""
        with self.envs._batch.lock:
            batch = self.envs._running_batch("state")
            return self._of_games([batch.global_state(game) for game in range(self._games)])

    @property
    def game_states(self) -> ByAgent:
        """The current game as named units or objects, by agent."""
        with self.envs._batch.lock:
            return self._split(self.envs.game_states)

    def get_state(self, game: int | None = None) -> bytes:
        """Return a snapshot of all the games, or of one, for `set_state`."""
        return self.envs.get_state(game)

    def set_state(
        self, state: bytes, games: Games = None, seed: int | None = None
    ) -> tuple[ByAgent, ByAgent]:
        """Load a snapshot from `get_state`, and return its observations and infos by agent."""
        return self._begin(self.envs.set_state, state, games, seed)

    def close(self) -> None:
        """Free the games. A later `reset` opens the environment again."""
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
    """A PettingZoo parallel environment of one game. All agents leave when the game ends."""

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ...]:
        with self.envs._batch.lock:
            observations, *scalars, infos = super().step(actions)
            self.agents = self._agents_in_play()
        plain = ({agent: value.item() for agent, value in one.items()} for one in scalars)
        return observations, *plain, infos

    def render(self) -> Any:
        """Return a picture or text of the game, or update the window, as `render_mode` says."""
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
    """A PettingZoo parallel environment of many games, in which every value is an array over them.

    Games restart by themselves, as in a vector environment, so the agents never leave.
    """

    @property
    def num_games(self) -> int:
        """The number of games."""
        return self._games

    def copy_game(
        self, source: int, games: Games = None, seed: int | None = None
    ) -> tuple[ByAgent, ByAgent]:
        """Copy the game numbered `source` over `games`, and return the observations and infos."""
        return self._begin(self.envs.copy_game, source, games, seed)

    def render(self) -> Any:
        """Return a picture or text for each game, or show the first game in the window."""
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
