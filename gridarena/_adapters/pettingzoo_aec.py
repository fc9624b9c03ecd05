"""A parallel environment as a PettingZoo AEC environment."""

from copy import copy
from typing import Any

from gymnasium import Space
from pettingzoo import AECEnv

from gridarena._adapters.base import ResetNeededError
from gridarena._adapters.forking import Games
from gridarena._adapters.pettingzoo import ByAgent, make_parallel_env
from gridarena._base.errors import InputError, one_of


class BatchAECEnv(AECEnv):  # type: ignore[misc]
    """A PettingZoo AEC environment of one game, which steps when the last agent has acted.

    If any action of a round was bad, that step raises `InputError`, and all agents are asked again.
    """

    agent_selection: str
    """The agent whose turn it is."""
    terminations: ByAgent
    """By agent, whether the game has ended by its rules."""
    truncations: ByAgent
    """By agent, whether the game has run out of time."""
    _actions: ByAgent
    _cumulative_rewards: ByAgent

    def __init__(self, env_id: str, options: dict[str, Any]) -> None:
        if "num_games" in options:
            raise InputError("An AEC environment has one game. For a batch use parallel_env.")
        super().__init__()
        self._game = make_parallel_env(env_id, None, options)
        self.envs = self._game.envs
        """The vector environment underneath, which has the engine's own attributes."""
        self.metadata = self._game.metadata
        self.render_mode = self._game.render_mode
        """What `render` does: `"human"`, `"rgb_array"`, `"ansi"`, or None for nothing."""
        self.possible_agents = self._game.possible_agents
        self.agents: list[str] = []
        """The agents that are still in the game."""
        self._observations: ByAgent = {}

    def observation_space(self, agent: str) -> Space[Any]:
        return self._game.observation_space(agent)

    def action_space(self, agent: str) -> Space[Any]:
        return self._game.action_space(agent)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        with self.envs._batch.lock:
            self._begin(*self._game.reset(seed, options))

    def observe(self, agent: str) -> Any:
        self._require_reset()
        return self._observations[one_of("agent", agent, self.possible_agents)]

    def last(self, observe: bool = True) -> Any:
        self._require_reset()
        return super().last(observe)

    def step(self, action: Any) -> None:
        if not self.agents:
            raise ResetNeededError(f"{self.metadata['name']}: no game is running. Call reset().")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            if action is not None:
                raise InputError(f"The game has ended for {agent}, so it must step with None.")
            self._was_dead_step(action)
            return
        # Copied, because callers often fill one buffer for each agent in turn.
        self._actions[agent] = copy(action)
        self._cumulative_rewards[agent] = 0.0
        self._clear_rewards()
        self.agent_selection = self.agents[len(self._actions) % len(self.agents)]
        if len(self._actions) == len(self.agents):
            actions, self._actions = self._actions, {}
            self._observations, self.rewards, *ends, self.infos = self._game.step(actions)
            self.terminations, self.truncations = ends
            self._accumulate_rewards()

    def sample_actions(self) -> ByAgent:
        """Return a random legal action for every agent."""
        return self._game.sample_actions()

    @property
    def state_space(self) -> Space[Any]:
        """The space of what `state` returns."""
        return self._game.state_space

    def state(self) -> Any:
        """Return the whole game as an array, with nothing hidden, for a central critic."""
        return self._game.state()

    @property
    def game_states(self) -> ByAgent:
        """The current game as named units or objects, by agent."""
        return self._game.game_states

    def get_state(self, game: int | None = None) -> bytes:
        """Return a snapshot of the game, without the actions already given in this round."""
        return self._game.get_state(game)

    def set_state(self, state: bytes, games: Games = None, seed: int | None = None) -> None:
        """Load a snapshot from `get_state`, and start a round with the first agent."""
        with self.envs._batch.lock:
            self._begin(*self._game.set_state(state, games, seed))

    def render(self) -> Any:
        return self._game.render()

    def close(self) -> None:
        self.agents = []
        self._game.close()

    def _require_reset(self) -> None:
        if not self._observations:
            raise ResetNeededError(f"{self.metadata['name']}: no game has begun. Call reset().")

    def _begin(self, observations: ByAgent, infos: ByAgent) -> None:
        batch = self.envs._batch
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self._observations, self.infos = observations, infos
        self._actions = {}
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict(zip(self.agents, batch.terminated.tolist(), strict=True))
        self.truncations = dict(zip(self.agents, batch.truncated.tolist(), strict=True))
