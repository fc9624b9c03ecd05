"""Plays the current policy and keeps what PPO needs."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from gridarena._batch import Array
from gridarena_agents._inputs import Inputs
from gridarena_agents._networks import Network


@dataclass(frozen=True)
class Rollout:
    """State `t * slots + slot` of `inputs` is that slot's step t."""

    inputs: Inputs
    actions: Tensor  # [actors, components]
    log_probs: Tensor  # [actors]
    values: Tensor  # [steps + 1, slots]; the others are [steps, slots]
    rewards: Tensor
    elapsed_ticks: Tensor
    terminated: Tensor
    truncated: Tensor
    played: Tensor
    """False for the step after an ending, which only starts the next episode."""


@dataclass(frozen=True)
class Episode:
    slot: int
    result: int
    total_reward: float
    ticks: int


class Collector:
    """Steps a vector environment that resets on the step after an ending."""

    def __init__(self, envs: Any, seed: int, generator: torch.Generator) -> None:
        self._envs = envs
        self._generator = generator
        self._observations, self._info = envs.reset(seed=seed)
        self._ended = np.zeros(envs.num_envs, bool)
        self._total_rewards = np.zeros(envs.num_envs)
        self._ticks = np.zeros(envs.num_envs, np.int64)

    @torch.no_grad()
    def collect(self, network: Network, steps: int) -> tuple[Rollout, list[Episode]]:
        inputs, episodes = [], []
        decided: dict[str, list[Tensor]] = defaultdict(list)
        happened: dict[str, list[Array]] = defaultdict(list)
        for _ in range(steps):
            masks = self._info[network.mask_key]
            inputs.append(network.read(self._observations, masks))
            distribution, values = network(inputs[-1])
            actions = distribution.sample(self._generator)
            decided["actions"].append(actions)
            decided["log_probs"].append(distribution.log_prob(actions))
            decided["values"].append(values)

            stepped = self._envs.step(network.to_env(inputs[-1], actions, masks))
            self._observations, rewards, terminated, truncated, self._info = stepped
            happened["rewards"].append(rewards.astype(np.float32))
            ticks = self._info.get("elapsed_ticks", ~self._ended)
            happened["elapsed_ticks"].append(ticks.astype(np.float32))
            happened["terminated"].append(terminated.copy())
            happened["truncated"].append(truncated.copy())
            happened["played"].append(~self._ended)
            self._ended = terminated | truncated
            episodes += self._tally(rewards, ticks)

        _, last_values = network(network.read(self._observations, self._info[network.mask_key]))
        device = last_values.device
        return Rollout(
            Inputs.concatenate(inputs),
            torch.cat(decided["actions"]),
            torch.cat(decided["log_probs"]),
            torch.stack([*decided["values"], last_values]),
            **{key: torch.from_numpy(np.stack(rows)).to(device) for key, rows in happened.items()},
        ), episodes

    def _tally(self, rewards: Array, ticks: Array) -> list[Episode]:
        self._total_rewards += rewards
        self._ticks += ticks
        slots = np.flatnonzero(self._ended)
        columns = slots, self._info["result"][slots], self._total_rewards[slots], self._ticks[slots]
        self._total_rewards[slots] = self._ticks[slots] = 0
        return [Episode(*row) for row in zip(*(one.tolist() for one in columns), strict=True)]
