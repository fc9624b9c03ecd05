"""Masked PPO with Tianshou. Usage: python tianshou_ppo.py [microrts|grid]"""

import sys

import gymnasium as gym
import numpy as np
import torch
from tianshou.algorithm import PPO
from tianshou.algorithm.modelfree.reinforce import ProbabilisticActorPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv
from tianshou.utils.torch_utils import policy_within_training_step
from torch import nn
from torch.distributions import Categorical, Independent

import gridarena

# Easy games, which take a minute to learn: mining on a small map, and a first puzzle.
MINING = {"map": "baseTwoWorkers4x4", "max_steps": 200, "reward_weight": [0, 1, 0, 0, 0, 0]}
UNITS = {"observation": "units", "max_acting_units": 4, "skip_ticks": True}
GAMES = {
    "microrts": ("gym_microrts:MicroRTS-v0", MINING | UNITS),
    "grid": ("griddly_lite:GridGame-v0", {"game": "crates", "level": 0, "max_steps": 40}),
}
env_id, options = GAMES[sys.argv[1] if sys.argv[1:] else "microrts"]
np.random.seed(0)  # Tianshou shuffles with NumPy's global generator.
torch.manual_seed(0)
torch.set_num_threads(1)


def make_env():
    return gridarena.mask_in_observation(gym.make(env_id, **options), "obs", "mask")


env = make_env()
# The mask has a row for each acting unit in µRTS, and is one row in a grid game.
*rows, choices = env.observation_space["mask"].shape
size = gym.spaces.flatdim(env.observation_space["obs"])


def layers(inputs, outputs):
    return nn.Sequential(nn.Linear(inputs, 64), nn.Tanh(), nn.Linear(64, outputs))


class Actor(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = layers(size // (rows[0] if rows else 1), choices)

    def forward(self, seen, state=None, info=None):
        legal = torch.as_tensor(seen.mask).bool()
        logits = self.layers(torch.as_tensor(seen.obs).float().reshape(*legal.shape[:-1], -1))
        return logits.masked_fill(~legal, -torch.inf), state


class Critic(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = layers(size, 1)

    def forward(self, seen):
        return self.layers(torch.as_tensor(seen.obs).float().flatten(1))


policy = ProbabilisticActorPolicy(
    actor=Actor(),
    dist_fn=lambda logits: Independent(Categorical(logits=logits), len(rows)),
    action_space=env.action_space,
    action_scaling=False,
    action_bound_method=None,
)
ppo = PPO(policy=policy, critic=Critic(), optim=AdamOptimizerFactory(lr=3e-3))
envs = DummyVectorEnv([make_env] * 16)
envs.seed(0)
collector = Collector(ppo, envs, VectorReplayBuffer(2048, 16))
collector.reset()

for _ in range(15):
    with policy_within_training_step(policy):
        returns = collector.collect(n_step=2048).returns
        ppo.update(collector.buffer, batch_size=256, repeat=4)
    collector.reset_buffer(keep_statistics=True)
    if len(returns):
        print(f"mean return {returns.mean():.2f}")
