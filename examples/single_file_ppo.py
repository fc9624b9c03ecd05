"""Masked PPO on µRTS in one file, to copy and change: `python examples/single_file_ppo.py --help`.

It has the settings of the `quickstart` recipe. From gridarena it takes the environment, a masked
distribution, and `Inputs`, which packs the few units that act out of the 32 rows of each state.
Running the network on all the rows would be many times slower.

The agent that it writes plays wherever a player is taken, from the folder that holds its file:

    gridarena eval examples/single_file_ppo.py:Player --map basesWorkers8x8
"""

import time
from collections import deque
from dataclasses import dataclass

import gymnasium as gym
import numpy as np
import safetensors.torch
import torch
import tyro
from torch import nn

from gridarena_agents import Inputs, MaskedCategoricals, head, initialised

ENV_ID = "gym_microrts:MicroRTS-v0"
ENCODING = {"observation": "units", "strict_masks": True, "wait_ticks": 10, "skip_ticks": True}
REWARD = {"reward_weight": (1, 0, 0, 0, 0, 0), "material_weight": 0.05}
WEIGHTS = "single_file_ppo.safetensors"


@dataclass
class Args:
    seed: int = 1
    steps: int = 1_000_000
    map: str = "basesWorkers8x8"
    opponents: tuple[str, ...] = ("workerRushAI", "lightRushAI", "workerRushAI", "randomBiasedAI")
    num_envs: int = 256
    rollout_steps: int = 32
    epochs: int = 2
    minibatches: int = 8
    learning_rate: float = 1e-3
    entropy_weight: float = 0.01
    discount: float = 0.998
    """For each tick. One step can take several."""
    gae_lambda: float = 0.99
    clip: float = 0.2
    resume: bool = False
    """Start from the weights that the last run wrote."""


class Agent(nn.Module):
    def __init__(self, features=420, choices=35, width=128):
        super().__init__()
        self.register_buffer("scale", torch.ones(features))
        self.trunk = initialised(nn.Linear(features, width))
        self.actor = head(width, width, choices, gain=0.01)
        self.critic = head(width, width // 2, 1, gain=1.0)

    def forward(self, inputs):
        """A distribution for each acting unit, and a value for each state."""
        hidden = self.trunk(inputs.features.float().mul_(self.scale)).relu_()
        values = inputs.mean_over_actors(self.critic(hidden)[:, 0])
        return MaskedCategoricals(self.actor(hidden), inputs.masks), values


class Player:
    """The trained agent as a policy, for `gridarena eval`, `league` and `play`."""

    env_kwargs = ENCODING

    def __init__(self):
        self.agent = Agent()
        safetensors.torch.load_model(self.agent, WEIGHTS)

    @torch.no_grad()
    def __call__(self, observations, info):
        inputs = Inputs.pack(observations, info["action_mask"])
        return inputs.unpack(self.agent(inputs)[0].sample(), rows=observations.shape[1])


def train(args):
    torch.manual_seed(args.seed)
    games = {"map": args.map, "opponent": args.opponents, "seat": "random"}
    envs = gym.make_vec(ENV_ID, args.num_envs, copy=False, **games, **ENCODING, **REWARD)
    agent, threads = Agent(), torch.get_num_threads()
    agent.scale[:] = torch.tensor(1 / envs.single_observation_space.high[0])
    if args.resume:
        safetensors.torch.load_model(agent, WEIGHTS)
    optimizer = torch.optim.Adam(agent.parameters(), eps=1e-5, fused=True)

    observations, info = envs.reset(seed=args.seed)
    ended, results = np.zeros(args.num_envs, bool), deque(maxlen=600)
    batch_size, start = args.num_envs * args.rollout_steps, time.perf_counter()
    for done in range(0, args.steps, batch_size):
        # Play. Torch's other threads would only take the cores from the games.
        torch.set_num_threads(1)
        states, actions, log_probs, values, outcomes = [], [], [], [], []
        with torch.no_grad():
            for _ in range(args.rollout_steps):
                inputs = Inputs.pack(observations, info["action_mask"])
                distribution, value = agent(inputs)
                action = distribution.sample()
                states.append(inputs)
                actions.append(action)
                log_probs.append(distribution.log_prob(action))
                values.append(value)
                orders = inputs.unpack(action, rows=observations.shape[1])
                observations, reward, terminated, truncated, info = envs.step(orders)
                # The step after an ending only starts the next episode, and is not learned from.
                outcomes.append(
                    np.array([reward, info["elapsed_ticks"], terminated, truncated, ended])
                )
                ended = terminated | truncated
                results.extend(info["result"][ended])
            values.append(agent(Inputs.pack(observations, info["action_mask"]))[1])
        states, actions, log_probs = (
            Inputs.concatenate(states),
            torch.cat(actions),
            torch.cat(log_probs),
        )
        values = torch.stack(values)
        rewards, ticks, terminals, timeouts, resets = torch.tensor(np.stack(outcomes, 1)).float()

        # Generalised advantage estimation. A time limit bootstraps from the last state's value.
        discounts = args.discount**ticks * (1 - terminals)
        advantages = rewards + discounts * values[1:] - values[:-1]
        carried = discounts * args.gae_lambda**ticks * (1 - timeouts)
        for step in reversed(range(args.rollout_steps - 1)):
            advantages[step] += carried[step] * advantages[step + 1]
        advantages, returns = advantages.flatten(), (advantages + values[:-1]).flatten()

        # Learn. The learning rate and the entropy weight fall to a tenth.
        torch.set_num_threads(threads)
        fraction = 1 - 0.9 * done / args.steps
        optimizer.param_groups[0]["lr"] = fraction * args.learning_rate
        played = (resets.flatten() == 0).nonzero()[:, 0]
        for _ in range(args.epochs):
            for chosen in played[torch.randperm(len(played))].tensor_split(args.minibatches):
                inputs, actors = states.select(chosen)
                distribution, value = agent(inputs)
                advantage = advantages[chosen]
                advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
                # Each unit has a ratio of its own, and shares its state's advantage.
                advantage = advantage[inputs.states]
                ratio = (distribution.log_prob(actions[actors]) - log_probs[actors]).exp()
                clipped = ratio.clamp(1 - args.clip, 1 + args.clip)
                gain = torch.minimum(ratio * advantage, clipped * advantage)
                gain = gain + fraction * args.entropy_weight * distribution.entropy()
                acts = inputs.masks.any(1)  # A state in which no unit acts has a stand-in.
                loss = 0.25 * (value - returns[chosen]).square().mean() - gain[acts].mean()
                optimizer.zero_grad()
                loss.backward()
                nn.utils.clip_grad_norm_(agent.parameters(), 0.5, foreach=True)
                optimizer.step()

        speed = (done + batch_size) / (time.perf_counter() - start)
        wins = sum(result == 1 for result in results) / max(1, len(results))
        print(f"{done + batch_size:>9,} steps  {speed:,.0f} steps/s  win rate {wins:.0%}")
    envs.close()
    safetensors.torch.save_model(agent, WEIGHTS)


if __name__ == "__main__":
    train(tyro.cli(Args))
