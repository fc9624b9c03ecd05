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
from gridarena._spaces import without_empty_components


@dataclass(frozen=True)
class _Layout:
    observation_key: str
    mask_key: str
    mask_shape: tuple[int, ...]
    action_space: gym.Space[Any]

    def space(self, observations: gym.Space[Any], leading: tuple[int, ...] = ()) -> Dict:
        masks = Box(0, 1, (*leading, *self.mask_shape), np.int8)
        return Dict({self.observation_key: observations, self.mask_key: masks})

    def join(self, observation: Any, info: dict[str, Any]) -> dict[str, Any]:
        mask = without_empty_components(info["action_mask"], self.action_space)
        return {self.observation_key: observation, self.mask_key: mask}

    def join_batch(self, observations: Any, info: dict[str, Any]) -> dict[str, Any]:
        """Also rewrites the final observations in the info."""
        for slot in np.flatnonzero(info.get("_final_obs", ())):
            last = {"action_mask": info["final_info"]["action_mask"][slot]}
            info["final_obs"][slot] = self.join(info["final_obs"][slot], last)
        return self.join(observations, info)


def wrap(env: Any, observation_key: str, mask_key: str) -> Any:
    if isinstance(env, gym.Env):
        return _Single(env, {"observation_key": observation_key, "mask_key": mask_key})
    for kind, wrapper in {VectorEnv: _Vector, ParallelEnv: _Parallel, AECEnv: _AEC}.items():
        if isinstance(env, kind):
            return wrapper(env, observation_key, mask_key)
    raise _not_ours(env)


def _layout_of(env: Any, observation_key: str, mask_key: str) -> _Layout:
    if observation_key == mask_key:
        raise InputError(
            f"The observation and the mask both have the key {mask_key!r}. Change one."
        )
    adapter = getattr(env.unwrapped, "envs", env.unwrapped)
    if not isinstance(adapter, BatchAdapter):
        raise _not_ours(env)
    return _Layout(
        observation_key, mask_key, adapter._batch.mask_shape, adapter._batch.action_space
    )


def _not_ours(env: object) -> InputError:
    return InputError(f"{brief(env)} is not a Gymnasium or PettingZoo environment of gridarena.")


class _Single(gym.Wrapper[Any, Any, Any, Any], gym.utils.RecordConstructorArgs):
    """Stored environment specs name this class and its arguments, so they must stay."""

    def __init__(self, env: gym.Env[Any, Any], layout: dict[str, Any]) -> None:
        gym.utils.RecordConstructorArgs.__init__(self, layout=layout)
        super().__init__(env)
        self._layout = _layout_of(env, layout["observation_key"], layout["mask_key"])
        self.observation_space = self._layout.space(env.observation_space)

    def reset(self, **kwargs: Any) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.reset(**kwargs)
        return self._layout.join(observation, info), info

    def set_state(self, state: bytes, *args: Any, **kwargs: Any) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.get_wrapper_attr("set_state")(state, *args, **kwargs)
        return self._layout.join(observation, info), info

    def step(self, action: Any) -> tuple[Any, ...]:
        observation, *outcome, info = self.env.step(action)
        return self._layout.join(observation, info), *outcome, info


class _Vector(VectorWrapper):  # type: ignore[type-arg, unused-ignore]
    def __init__(self, env: VectorEnv[Any, Any, Any], observation_key: str, mask_key: str) -> None:
        super().__init__(env)
        self._layout = _layout_of(env, observation_key, mask_key)
        self.single_observation_space = self._layout.space(env.single_observation_space)
        # TorchRL reads this attribute rather than the metadata.
        self.autoreset_mode = env.metadata["autoreset_mode"]

    @cached_property
    def observation_space(self) -> gym.Space[Any]:  # type: ignore[override]
        return batch_space(self.single_observation_space, self.num_envs)

    def reset(self, **kwargs: Any) -> tuple[Any, dict[str, Any]]:
        observations, info = self.env.reset(**kwargs)
        return self._layout.join(observations, info), info

    def set_state(self, state: bytes, *args: Any, **kwargs: Any) -> tuple[Any, dict[str, Any]]:
        observations, info = cast(Any, self.unwrapped).set_state(state, *args, **kwargs)
        return self._layout.join(observations, info), info

    def copy_game(self, *args: Any, **kwargs: Any) -> tuple[Any, dict[str, Any]]:
        observations, info = cast(Any, self.unwrapped).copy_game(*args, **kwargs)
        return self._layout.join(observations, info), info

    def step(self, actions: Any) -> tuple[Any, ...]:
        observations, *outcome, info = self.env.step(actions)
        return self._layout.join_batch(observations, info), *outcome, info


class _AgentSpaces:
    """What the two PettingZoo wrappers share."""

    def __init__(self, env: Any, observation_key: str, mask_key: str) -> None:
        super().__init__(env)  # type: ignore[call-arg]
        self._layout = _layout_of(env, observation_key, mask_key)
        games = getattr(env.unwrapped, "num_games", None)
        leading = () if games is None else (games,)
        self._spaces = {
            one: self._layout.space(env.observation_space(one), leading)
            for one in env.possible_agents
        }

    def observation_space(self, agent: str) -> Dict:
        return self._spaces[agent]


class _Parallel(_AgentSpaces, BaseParallelWrapper):  # type: ignore[misc]
    def reset(self, seed: int | None = None, options: Any = None) -> tuple[Any, Any]:
        observations, infos = self.env.reset(seed=seed, options=options)
        return self._join(observations, infos), infos

    def step(self, actions: Any) -> tuple[Any, ...]:
        observations, *outcome, infos = self.env.step(actions)
        return self._join(observations, infos), *outcome, infos

    def set_state(self, state: bytes, *args: Any, **kwargs: Any) -> tuple[Any, Any]:
        observations, infos = self.env.set_state(state, *args, **kwargs)
        return self._join(observations, infos), infos

    def copy_game(self, *args: Any, **kwargs: Any) -> tuple[Any, Any]:
        observations, infos = self.env.copy_game(*args, **kwargs)
        return self._join(observations, infos), infos

    def _join(self, observations: dict[str, Any], infos: dict[str, Any]) -> dict[str, Any]:
        return {
            one: self._layout.join_batch(seen, infos[one]) for one, seen in observations.items()
        }


class _AEC(_AgentSpaces, BaseWrapper):  # type: ignore[misc]
    def observe(self, agent: str) -> dict[str, Any]:
        # An agent that has left has no info any more.
        gone = {"action_mask": np.zeros(self._layout.mask_shape, np.int8)}
        return self._layout.join(self.env.observe(agent), self.env.infos.get(agent, gone))
