"""Plays the current policy and keeps what PPO needs."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import torch
from torch import Tensor

from gridarena._base.errors import InputError
from gridarena._core.batch import Array
from gridarena_agents._config.training import TrainConfig
from gridarena_agents._learning.acting import Agent, Decision, invalid_probability
from gridarena_agents._learning.episodes import Episode, EpisodeStats, invalid_orders
from gridarena_agents._networks.action_formats import Info
from gridarena_agents._networks.base import Network
from gridarena_agents._networks.inputs import Inputs, on_device

Teacher: TypeAlias = Callable[[Array, Info], Array]
NO_ADVICE = -1


@dataclass(frozen=True)
class Teaching:
    """The teacher's part in a rollout."""

    share: float
    """The fraction of the slots that it plays."""
    period: int = 1
    """It is asked on every so many steps, about all slots."""


@dataclass(frozen=True)
class Rollout:
    """The steps that were played between two updates."""

    inputs: Inputs
    """The states before each step. State `t * slots + slot` is that slot's step t."""
    last_inputs: Inputs
    """The states after the last step."""
    actions: Tensor
    """The actions that the network chose: [actors, components]."""
    log_probs: Tensor
    """Their log-probabilities under the network that acted: [actors]."""
    values: Tensor
    """The values of `inputs` and then of `last_inputs`: [steps + 1, slots]."""
    rewards: Tensor
    """Each step's reward: [steps, slots]."""
    durations: Tensor
    """How many times the discount applies over each step: [steps, slots]."""
    terminated: Tensor
    """Whether each step ended its episode by the rules: [steps, slots]."""
    truncated: Tensor
    """Whether each step reached the time limit: [steps, slots]."""
    played: Tensor
    """Whether each step counts: [steps, slots]. The step after an ending only starts the next
    episode."""
    reward_parts: Tensor | None = None
    """The unweighted parts of each reward, where they are kept: [steps, slots, parts]."""
    advice: Tensor | None = None
    """The teacher's actions, shaped like `actions`; −1 on steps when it was not asked."""

    def played_states(self) -> Tensor:
        """Return the indices of the states that there is something to learn from."""
        return self.played.flatten().nonzero().squeeze(1)


class Collector:
    """Steps a vector environment that resets on the step after an ending."""

    def __init__(
        self,
        envs: Any,
        agent: Agent,
        config: TrainConfig,
        seed: int,
        teacher: Teacher | None = None,
    ) -> None:
        self._envs = envs
        self._agent = agent
        self._config = config
        self._teacher = teacher
        self._withheld = config.withheld_choices()
        self._observations, info = envs.reset(seed=seed)
        self._info = self._narrowed(info)
        self._ended = np.zeros(envs.num_envs, bool)
        self._stats = EpisodeStats(envs, getattr(config, "variable", ()))
        self.ticks = 0
        self.invalid_probability = 0.0
        """In the last step of the last rollout."""
        network = agent.network
        if not network.can_read(self._observations, info[network.keys_read[0]]):
            raise InputError(
                f"The network {network.spec.name!r} plays one map size, and cannot read "
                f"observations of shape {self._observations.shape[1:]}. Leave out warmup_map."
            )

    @torch.no_grad()
    def collect(
        self, actor: Callable[[], Network], steps: int, teaching: Teaching | None = None
    ) -> tuple[Rollout, list[Episode]]:
        """`actor` names the network that takes the next step, in every slot."""
        config, agent, inputs, episodes = self._config, self._agent, [], []
        decided: dict[str, list[Tensor]] = defaultdict(list)
        happened: dict[str, list[Array]] = defaultdict(list)
        every_slot = np.ones_like(self._ended)
        for step in range(steps):
            self._switch_to(actor(), step)
            played = ~self._ended
            decision = learned = agent.decide(self._observations, self._info)
            if teaching and step % teaching.period == 0:
                learned = self._taught(decision, teaching.share)
                decided["advice"].append(learned.actions)
            elif teaching:
                decided["advice"].append(torch.full_like(decision.actions, NO_ADVICE))
            inputs.append(learned.inputs)
            decided["actions"].append(decision.actions)
            decided["log_probs"].append(decision.distribution.log_prob(decision.actions))
            decided["values"].append(decision.values)

            self._observations, rewards, terminated, truncated, info = self._envs.step(
                learned.env_actions
            )
            self._info = self._narrowed(info)
            ticks = info.get("elapsed_ticks", played)
            invalid = invalid_orders(agent, decision, every_slot, info)
            penalties = config.invalid_penalty * sum(invalid.values())
            durations = ticks if config.discount_per == "tick" else played
            happened["rewards"].append((rewards - penalties).astype(np.float32))
            happened["durations"].append(durations.astype(np.float32))
            happened["terminated"].append(terminated.copy())
            happened["truncated"].append(truncated.copy())
            happened["played"].append(played)
            if "raw_rewards" in info:
                happened["reward_parts"].append(info["raw_rewards"].astype(np.float32))
            self._ended = terminated | truncated
            self.ticks += int(ticks.sum())
            self._stats.add(rewards, info, played, invalid)
            episodes += self._stats.close(self._ended, terminated, info["result"])

        sizes = agent.network.action_format.sizes(decision.inputs.legal)
        self.invalid_probability = invalid_probability(decision, sizes).item()
        last_inputs, _ = agent.read(self._observations, self._info)
        last_values = agent.network.outputs(last_inputs)[1]
        device = last_values.device
        return Rollout(
            Inputs.concatenate(inputs),
            last_inputs,
            torch.cat(decided["actions"]),
            torch.cat(decided["log_probs"]),
            torch.stack([*decided["values"], last_values]),
            advice=torch.cat(decided["advice"]) if teaching else None,
            **{key: on_device(np.stack(rows), device) for key, rows in happened.items()},
        ), episodes

    def _switch_to(self, network: Network, step: int) -> None:
        if step and network is not self._agent.network and network.memory_size:
            raise InputError(
                f"The network {network.spec.name!r} has memory, so it must take every step, and "
                "this method lets two agents take turns. Choose a network without memory."
            )
        self._agent.network = network

    def _taught(self, decision: Decision, share: float) -> Decision:
        """With the teacher's orders as the actions to learn from."""
        assert self._teacher is not None
        inputs, action_format = decision.inputs, self._agent.network.action_format
        actions = decision.env_actions.copy()
        advice = self._teacher(self._observations, self._info)
        taught = round(share * len(actions))
        actions[:taught] = advice[:taught]
        by_actor = action_format.from_env(inputs, advice, self._info)
        labels = on_device(by_actor.astype(np.int64), inputs.rows.device)
        if (narrowed := action_format.narrowed(inputs.legal, labels, self._info)) is not None:
            inputs = replace(inputs, masks=narrowed, legal=narrowed)
        return replace(decision, inputs=inputs, actions=labels, env_actions=actions)

    def _narrowed(self, info: dict[str, Array]) -> dict[str, Array]:
        if not self._withheld:
            return info
        # The environment updates its own masks in place.
        masks = info["action_mask"].copy()
        masks[..., self._withheld] = 0
        return {**info, "action_mask": masks}
