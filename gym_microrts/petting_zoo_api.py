"""Gym-µRTS's PettingZoo class, with the API of its day. New code uses `gridarena.aec_env`."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike
from pettingzoo import AECEnv

from gridarena._base.errors import InputError
from gridarena._core.batch import Array
from gym_microrts.envs.vec_env import MicroRTSGridModeSharedMemVecEnv

__all__ = ["PettingZooMicroRTSGridModeSharedMemVecEnv"]


class PettingZooMicroRTSGridModeSharedMemVecEnv(AECEnv):  # type: ignore[misc]
    """A `MicroRTSGridModeSharedMemVecEnv`, with the same arguments, in which each env is an agent.

    It has PettingZoo's early API, with `dones` in place of `terminations` and `truncations`.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()
        self._envs = envs = MicroRTSGridModeSharedMemVecEnv(*args, **kwargs)
        self.metadata = {"render.modes": ["human"], "name": "micrortsEnv-v0"}
        self.possible_agents = [f"player_{slot}" for slot in range(envs.num_selfplay_envs)]
        self.possible_agents += [f"bot_{game}" for game in range(envs.num_bot_envs)]
        self.agent_name_mapping = {agent: slot for slot, agent in enumerate(self.possible_agents)}
        """The index of each agent's env."""
        masks = spaces.Box(0, 1, envs.action_mask.shape[1:], np.int32)
        observed = spaces.Dict({"obs": envs.observation_space, "action_masks": masks})
        self.observation_spaces = dict.fromkeys(self.possible_agents, observed)
        self.action_spaces = dict.fromkeys(self.possible_agents, envs.action_space)
        self.agents: list[str] = []
        self._actions = np.zeros(envs.actions.shape, np.int64)

    def __getattr__(self, name: str) -> Any:
        """The original was also a vector environment, and had all its attributes."""
        if name.startswith("_"):
            raise AttributeError(name)
        if name in ("terminations", "truncations"):
            raise AttributeError(
                f"This class has PettingZoo's early API, with `dones` and no `{name}`. "
                'For current PettingZoo, use gridarena.aec_env("MicroRTS-v0").'
            )
        return getattr(self._envs, name)

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.MultiDiscrete:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        if seed is not None:
            self._envs.seed(seed)
        self._envs.reset()
        self._envs.get_action_mask()
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.dones = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, Array]:
        slot = self.agent_name_mapping[agent]
        return {
            "obs": self._envs.obs[slot].copy(),
            "action_masks": self._envs.action_mask[slot].copy(),
        }

    def last(self, observe: bool = True) -> tuple[Any, float, bool, dict[str, Any]]:
        """Return the current agent's observation, reward, done and info."""
        agent = self.agent_selection
        seen = self.observe(agent) if observe else None
        return seen, self._cumulative_rewards[agent], self.dones[agent], self.infos[agent]

    def step(self, action: ArrayLike | None) -> None:
        """Take the current agent's action. The last agent's call steps all the games.

        An agent that is done must step with None, and then leaves.
        """
        if not self.agents:
            raise InputError("No agent is left. Call reset().")
        agent = self.agent_selection
        if self.dones[agent] != (action is None):
            raise InputError(f"{agent} must step with None if it is done, and only then.")
        if action is None:
            self._remove(agent)
            return
        slot = self.agent_name_mapping[agent]
        self._actions[slot] = self._checked(agent, action)
        if agent == self.agents[-1]:
            self._step_games()
        else:
            self.rewards = dict.fromkeys(self.agents, 0.0)
            self._cumulative_rewards[agent] = 0.0
            self.agent_selection = self.agents[self.agents.index(agent) + 1]

    def render(self, mode: str = "human") -> Array | None:
        return self._envs.render(mode)

    def close(self) -> None:
        self._envs.close()

    def _checked(self, agent: str, action: Any) -> Array:
        """At once, because the games step only when every agent has acted."""
        sizes = self._envs.action_space_dims
        acting = self._envs.action_mask[self.agent_name_mapping[agent], :, 0] == 1
        array = np.asarray(action)
        if array.size != acting.size * len(sizes) or array.dtype.kind not in "iuf":
            raise InputError(f"{agent}'s action must be {acting.size * len(sizes)} whole numbers.")
        rows = array.reshape(acting.size, -1) * acting[:, np.newaxis]
        if not ((rows >= 0) & (rows < sizes) & (rows % 1 == 0)).all():
            raise InputError(
                f"{agent}'s action must have whole numbers below {sizes} in each cell."
            )
        return np.asarray(rows)

    def _step_games(self) -> None:
        _, rewards, dones, _ = self._envs.step(self._actions)
        self._envs.get_action_mask()
        self._actions[...] = 0
        for agent in self.agents:
            slot = self.agent_name_mapping[agent]
            self.rewards[agent] = self._cumulative_rewards[agent] = float(rewards[slot])
            self.dones[agent] = bool(dones[slot])
        self._select_first()

    def _remove(self, agent: str) -> None:
        self.agents.remove(agent)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        del self.dones[agent], self.infos[agent], self._cumulative_rewards[agent]
        if self.agents:
            self._select_first()

    def _select_first(self) -> None:
        self.agent_selection = next((one for one in self.agents if self.dones[one]), self.agents[0])
