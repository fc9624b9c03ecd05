"""Times a plain dense GridNet PPO on gym-microrts 0.6.0, in that package's own environment.

Arguments: the folder that holds torch, the settings as JSON, and the number of updates to time.
Prints game ticks a second.
"""

import contextlib
import json
import sys
import time
from itertools import pairwise
from types import SimpleNamespace
from typing import Any

import numpy as np

sys.path.append(sys.argv[1])
import torch
from torch import Tensor, nn

COMPONENTS = [6, 4, 4, 4, 4, 7, 49]


class Agent(nn.Module):
    """The paper's encoder-decoder."""

    def __init__(self) -> None:
        super().__init__()
        encoder, decoder = [], []
        for before, after in pairwise([27, 32, 64, 128, 256]):
            encoder += [nn.Conv2d(before, after, 3, padding=1), nn.MaxPool2d(3, 2, 1), nn.ReLU()]
        for before, after in pairwise([256, 128, 64, 32, 78]):
            decoder += [nn.ConvTranspose2d(before, after, 3, 2, 1, 1), nn.ReLU()]
        self.encoder, self.decoder = nn.Sequential(*encoder[:-1]), nn.Sequential(*decoder[:-1])
        self.critic = nn.Sequential(nn.Flatten(), nn.Linear(256, 128), nn.ReLU(), nn.Linear(128, 1))

    def forward(
        self, observations: Tensor, masks: Tensor, actions: Tensor | None = None
    ) -> tuple[Tensor, ...]:
        code = self.encoder(observations.permute(0, 3, 1, 2))
        logits = self.decoder(code).permute(0, 2, 3, 1).flatten(1, 2)
        parts = torch.where(masks, logits, -1e8).split(COMPONENTS, dim=2)
        heads = [torch.distributions.Categorical(logits=one, validate_args=False) for one in parts]
        if actions is None:
            actions = torch.stack([head.sample() for head in heads], dim=2)
        log_probs = sum(head.log_prob(actions[..., i]) for i, head in enumerate(heads)).sum(1)
        entropies = sum(head.entropy() for head in heads).sum(1)
        return actions, log_probs, entropies, self.critic(code).squeeze(1)


@torch.no_grad()
def play(
    agent: Agent, envs: Any, observations: np.ndarray, steps: int, config: SimpleNamespace
) -> tuple[np.ndarray, list[Tensor]]:
    rows = []
    for _ in range(steps):
        seen = torch.as_tensor(observations, dtype=torch.float32)
        masks = torch.as_tensor(envs.get_action_mask() != 0)
        actions, log_probs, _, values = agent(seen, masks)
        observations, rewards, ends, _ = envs.step(actions.flatten(1).numpy())
        outcome = torch.as_tensor(rewards, dtype=torch.float32), torch.as_tensor(ends)
        rows.append((seen, masks, actions, log_probs, values, *outcome))
    *kept, values, rewards, ends = (torch.stack(column) for column in zip(*rows, strict=True))
    next_values = agent(torch.as_tensor(observations, dtype=torch.float32), masks)[-1]
    advantages, carried = torch.zeros_like(values), 0
    for step in reversed(range(steps)):
        discount = config.discount * ~ends[step]
        error = rewards[step] + discount * next_values - values[step]
        advantages[step] = carried = error + discount * config.gae_lambda * carried
        next_values = values[step]
    return observations, [one.flatten(0, 1) for one in (*kept, values, advantages)]


def learn(
    agent: Agent, optimizer: torch.optim.Adam, batch: list[Tensor], config: SimpleNamespace
) -> None:
    for _ in range(config.epochs):
        for chosen in torch.randperm(len(batch[0])).split(config.minibatch_steps):
            *given, old_log_probs, old_values, advantages = (one[chosen] for one in batch)
            _, log_probs, entropies, values = agent(*given)
            targets = old_values + advantages
            advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
            ratio = (log_probs - old_log_probs).exp()
            clipped = ratio.clamp(1 - config.clip, 1 + config.clip)
            held_back = old_values + (values - old_values).clamp(-config.clip, config.clip)
            errors = torch.maximum((values - targets).square(), (held_back - targets).square())
            loss = (
                -torch.minimum(ratio * advantages, clipped * advantages)
                + config.value_weight * 0.5 * errors
                - config.entropy_weight * entropies
            )
            optimizer.zero_grad()
            loss.mean().backward()
            nn.utils.clip_grad_norm_(agent.parameters(), config.max_grad_norm)
            optimizer.step()


def measure(config: SimpleNamespace, updates: int) -> float:
    from gym_microrts import microrts_ai
    from gym_microrts.envs.vec_env import MicroRTSGridModeVecEnv

    names = (config.opponent * config.num_envs)[: config.num_envs]
    envs = MicroRTSGridModeVecEnv(
        num_selfplay_envs=0,
        num_bot_envs=config.num_envs,
        ai2s=[getattr(microrts_ai, name) for name in names],
        max_steps=config.max_steps,
        map_paths=["maps/16x16/basesWorkers16x16.xml"],
        reward_weight=np.array(config.reward_weight, float),
    )
    torch.set_num_threads(config.threads)
    agent = Agent()
    optimizer = torch.optim.Adam(agent.parameters(), config.learning_rate, eps=1e-5)
    observations, batch = play(agent, envs, envs.reset(), 8, config)
    learn(agent, optimizer, batch, config)
    start = time.perf_counter()
    for _ in range(updates):
        observations, batch = play(agent, envs, observations, config.rollout_steps, config)
        learn(agent, optimizer, batch, config)
    return updates * config.rollout_steps * config.num_envs / (time.perf_counter() - start)


if __name__ == "__main__":
    with contextlib.redirect_stdout(sys.stderr):
        speed = measure(SimpleNamespace(**json.loads(sys.argv[2])), int(sys.argv[3]))
    print(speed)
