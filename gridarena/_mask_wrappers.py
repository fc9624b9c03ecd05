"""Wrappers that move the action mask from the info into a Dict observation."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

import gymnasium as gym
import numpy as np
from gymnasium.spaces import Box, Dict
from gymnasium.vector import VectorEnv, VectorWrapper
from gymnasium.vector.utils import batch_space
from pettingzoo import AECEnv, ParallelEnv
from pettingzoo.utils import BaseParallelWrapper, BaseWrapper

from gridarena._adapters.base import BatchAdapter
from gridarena._base.errors import InputError, brief


@dataclass(frozen=True)
class _Layout:
    observation_key: str
    mask_key: str
    mask_shape: tuple[int, ...]

    def space(self, observations: gym.Space[Any], leading: tuple[int, ...] = ()) -> Dict:
        masks = Box(0, 1, (*leading, *self.mask_shape), np.int8)
        return Dict({self.observation_key: observations, self.mask_key: masks})

    def join(self, observation: Any, info: dict[str, Any]) -> dict[str, Any]:
        return {self.observation_key: observation, self.mask_key: info["action_mask"]}

    def join_batch(self, observations: Any, info: dict[str, Any]) -> dict[str, Any]:
        """Also rewrites the final observations in the info."""
        for slot in np.flatnonzero(info.get("_final_obs", ())):
            last = {"action_mask": info["final_info"]["action_mask"][slot]}
            info["final_obs"][slot] = self.join(info["final_obs"][slot], last)
        return self.join(observations, info)


def wrap(env: Any, observation_key: str, mask_key: str) -> Any:
    if observation_key == mask_key:
        raise InputError(
            f"The observation and the mask both have the key {mask_key!r}. Change one."
        )
    inner = getattr(env, "unwrapped", None)
    adapter = getattr(inner, "envs", inner)
    wrappers = {gym.Env: _Single, VectorEnv: _Vector, ParallelEnv: _Parallel, AECEnv: _InTurns}
    for kind, wrapper in wrappers.items():
        if isinstance(env, kind) and isinstance(adapter, BatchAdapter):
            return wrapper(env, _Layout(observation_key, mask_key, adapter._batch.mask_shape))
    raise InputError(f"{brief(env)} is not a Gymnasium or PettingZoo environment of gridarena.")


class _Single(gym.Wrapper[Any, Any, Any, Any], gym.utils.RecordConstructorArgs):
    def __init__(self, env: gym.Env[Any, Any], layout: _Layout) -> None:
        gym.utils.RecordConstructorArgs.__init__(self, layout=layout)
        super().__init__(env)
        self._layout = layout
        self.observation_space = layout.space(env.observation_space)

    def reset(self, **kwargs: Any) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.reset(**kwargs)
        return self._layout.join(observation, info), info

    def set_state(self, state: bytes) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.get_wrapper_attr("set_state")(state)
        return self._layout.join(observation, info), info

    def step(self, action: Any) -> tuple[Any, ...]:
        observation, *outcome, info = self.env.step(action)
        return self._layout.join(observation, info), *outcome, info


class _Vector(VectorWrapper):  # type: ignore[type-arg, unused-ignore]
    def __init__(self, env: VectorEnv[Any, Any, Any], layout: _Layout) -> None:
        super().__init__(env)
        self._layout = layout
        self.single_observation_space = layout.space(env.single_observation_space)

    @cached_property
    def observation_space(self) -> gym.Space[Any]:  # type: ignore[override]
        return batch_space(self.single_observation_space, self.num_envs)

    def reset(self, **kwargs: Any) -> tuple[Any, dict[str, Any]]:
        observations, info = self.env.reset(**kwargs)
        return self._layout.join(observations, info), info

    def set_state(self, state: bytes) -> tuple[Any, dict[str, Any]]:
        observations, info = cast(Any, self.unwrapped).set_state(state)
        return self._layout.join(observations, info), info

    def step(self, actions: Any) -> tuple[Any, ...]:
        observations, *outcome, info = self.env.step(actions)
        return self._layout.join_batch(observations, info), *outcome, info


def _agent_spaces(env: Any, layout: _Layout) -> dict[str, Dict]:
    games = getattr(env.unwrapped, "num_games", None)
    leading = () if games is None else (games,)
    return {one: layout.space(env.observation_space(one), leading) for one in env.possible_agents}


class _Parallel(BaseParallelWrapper):  # type: ignore[misc]
    def __init__(self, env: Any, layout: _Layout) -> None:
        super().__init__(env)
        self._layout = layout
        self._spaces = _agent_spaces(env, layout)

    def observation_space(self, agent: str) -> Dict:
        return self._spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[Any, Any]:
        observations, infos = self.env.reset(seed=seed, options=options)
        return self._join(observations, infos), infos

    def step(self, actions: Any) -> tuple[Any, ...]:
        observations, *outcome, infos = self.env.step(actions)
        return self._join(observations, infos), *outcome, infos

    def set_state(self, state: bytes) -> tuple[Any, Any]:
        observations, infos = self.env.set_state(state)
        return self._join(observations, infos), infos

    def _join(self, observations: dict[str, Any], infos: dict[str, Any]) -> dict[str, Any]:
        return {
            one: self._layout.join_batch(seen, infos[one]) for one, seen in observations.items()
        }


class _InTurns(BaseWrapper):  # type: ignore[misc]
    def __init__(self, env: Any, layout: _Layout) -> None:
        super().__init__(env)
        self._layout = layout
        self._spaces = _agent_spaces(env, layout)

    def observation_space(self, agent: str) -> Dict:
        return self._spaces[agent]

    def observe(self, agent: str) -> dict[str, Any]:
        # An agent that has left has no info any more.
        gone = {"action_mask": np.zeros(self._layout.mask_shape, np.int8)}
        return self._layout.join(self.env.observe(agent), self.env.infos.get(agent, gone))
