"""Plays the current policy and keeps what PPO needs."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from gridarena._core.batch import Array
from gridarena_agents._config import TrainConfig
from gridarena_agents._learning.episodes import Episode, EpisodeStats
from gridarena_agents._learning.masking import decide
from gridarena_agents._networks import Network
from gridarena_agents._networks.inputs import Inputs


@dataclass(frozen=True)
class Rollout:
    """State `t * slots + slot` of `inputs` is that slot's step t."""

    inputs: Inputs
    last_inputs: Inputs
    """The states after the last step."""
    actions: Tensor  # [actors, components]; the teacher's, if it was asked
    log_probs: Tensor  # [actors], under the network that acted
    values: Tensor  # [steps + 1, slots]; the others are [steps, slots]
    rewards: Tensor
    durations: Tensor
    """How many times the discount applies over the step."""
    terminated: Tensor
    truncated: Tensor
    played: Tensor
    """False for the step after an ending, which only starts the next episode."""
    reward_parts: Tensor | None = None  # [steps, slots, parts]

    def played_states(self) -> Tensor:
        return self.played.flatten().nonzero().squeeze(1)


class Collector:
    """Steps a vector environment that resets on the step after an ending."""

    def __init__(
        self, envs: Any, config: TrainConfig, seed: int, generator: torch.Generator
    ) -> None:
        self._envs = envs
        self._config = config
        self._generator = generator
        self._withheld = config.withheld_choices()
        self._observations, info = envs.reset(seed=seed)
        self._info = self._narrowed(info)
        self._ended = np.zeros(envs.num_envs, bool)
        self._tally = EpisodeStats(envs.num_envs, config.masks)
        self.ticks = 0

    @torch.no_grad()
    def collect(
        self, actor: Callable[[], Network], steps: int, teacher_share: float | None = None
    ) -> tuple[Rollout, list[Episode]]:
        """`actor` names the network that takes the next step, in every slot.

        With a `teacher_share`, the teacher labels all slots and plays that share of them.
        """
        config, inputs, episodes = self._config, [], []
        decided: dict[str, list[Tensor]] = defaultdict(list)
        happened: dict[str, list[Array]] = defaultdict(list)
        every_slot = np.ones_like(self._ended)
        for _ in range(steps):
            network, played = actor(), ~self._ended
            decision = decide(
                network,
                self._observations,
                self._info,
                config.masks,
                lambda distribution: distribution.sample(self._generator),
            )
            inputs.append(decision.inputs)
            decided["actions"].append(decision.actions)
            decided["log_probs"].append(decision.distribution.log_prob(decision.actions))
            decided["values"].append(decision.values)

            actions = network.controls.to_env(decision.inputs, decision.actions, self._info)
            if teacher_share is not None:
                advice, taught = self._envs.teacher_actions(), round(teacher_share * len(actions))
                actions[:taught] = advice[:taught]
                components = decision.actions.shape[1]
                decided["actions"][-1] = decision.inputs.of_actors(advice, components)
            self._observations, rewards, terminated, truncated, info = self._envs.step(actions)
            self._info = self._narrowed(info)
            ticks = self._info.get("elapsed_ticks", played)
            invalid = self._tally.invalid_orders(network.controls, decision, every_slot, self._info)
            penalties = config.invalid_penalty * invalid.sum(axis=1)
            durations = ticks if config.discount_per == "tick" else played
            happened["rewards"].append((rewards - penalties).astype(np.float32))
            happened["durations"].append(durations.astype(np.float32))
            happened["terminated"].append(terminated.copy())
            happened["truncated"].append(truncated.copy())
            happened["played"].append(played)
            if "raw_rewards" in self._info:
                happened["reward_parts"].append(self._info["raw_rewards"].astype(np.float32))
            self._ended = terminated | truncated
            self.ticks += int(ticks.sum())
            self._tally.add(rewards, ticks, invalid, played)
            episodes += self._tally.close(self._ended, self._info["result"])

        last_inputs = network.read(self._observations, self._info)
        _, last_values = network.logits_and_values(last_inputs)
        device = last_values.device
        return Rollout(
            Inputs.concatenate(inputs),
            last_inputs,
            torch.cat(decided["actions"]),
            torch.cat(decided["log_probs"]),
            torch.stack([*decided["values"], last_values]),
            **{key: torch.from_numpy(np.stack(rows)).to(device) for key, rows in happened.items()},
        ), episodes

    def _narrowed(self, info: dict[str, Array]) -> dict[str, Array]:
        if not self._withheld:
            return info
        # The environment updates its own masks in place.
        masks = info["action_mask"].copy()
        masks[..., self._withheld] = 0
        return {**info, "action_mask": masks}
