"""Masked PPO with TorchRL. Usage: python torchrl_ppo.py [microrts|grid]"""

import sys

import gymnasium as gym
import torch
from tensordict.nn import TensorDictModule
from torch import nn
from torchrl.collectors import Collector
from torchrl.envs import GymWrapper, RewardSum, TransformedEnv
from torchrl.modules import MaskedCategorical, ProbabilisticActor, ValueOperator
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

import gridarena

# Easy games, which take a minute to learn: mining on a small map, and a first puzzle.
MINING = {"map": "baseTwoWorkers4x4", "max_steps": 200, "reward_weight": [0, 1, 0, 0, 0, 0]}
UNITS = {"observation": "units", "max_acting_units": 4, "skip_ticks": True}
GAMES = {
    "microrts": ("gym_microrts:MicroRTS-v0", MINING | UNITS),
    "grid": ("griddly_lite:GridGame-v0", {"game": "crates", "level": 0, "max_steps": 40}),
}
env_id, options = GAMES[sys.argv[1] if sys.argv[1:] else "microrts"]
torch.manual_seed(0)
torch.set_num_threads(1)

# TorchRL then resets the games that end, and sees their last observations.
envs = gym.make_vec(env_id, 32, autoreset_mode="Disabled", **options)
seen = envs.single_observation_space
envs = gridarena.mask_in_observation(envs, mask_key="legal")
# The mask has a row for each acting unit in µRTS, and is one row in a grid game.
*rows, choices = envs.single_observation_space["legal"].shape
row_size = gym.spaces.flatdim(seen) // (rows[0] if rows else 1)
env = TransformedEnv(GymWrapper(envs, categorical_action_encoding=True), RewardSum())
env.set_seed(0)


class Network(nn.Module):
    def __init__(self, inputs, outputs):
        super().__init__()
        self.shape = inputs
        self.layers = nn.Sequential(nn.Linear(inputs[-1], 64), nn.Tanh(), nn.Linear(64, outputs))

    def forward(self, observations):
        return self.layers(observations.flatten(-len(seen.shape)).unflatten(-1, self.shape).float())


class MaskedRows(torch.distributions.Independent):
    def __init__(self, logits, legal):
        super().__init__(MaskedCategorical(logits, mask=legal.bool()), len(rows))

    @property
    def deterministic_sample(self):
        return self.mode


actor = ProbabilisticActor(
    TensorDictModule(Network([*rows, row_size], choices), ["observation"], ["logits"]),
    in_keys=["logits", "legal"],
    distribution_class=MaskedRows,
    return_log_prob=True,
)
critic = ValueOperator(Network([gym.spaces.flatdim(seen)], 1), in_keys=["observation"])
advantages = GAE(gamma=0.99, lmbda=0.95, value_network=critic)
ppo = ClipPPOLoss(actor, critic, normalize_advantage=True)
optimizer = torch.optim.Adam(ppo.parameters(), 3e-3)

for rollout in Collector(env, actor, frames_per_batch=2048, total_frames=15 * 2048):
    with torch.no_grad():
        steps = advantages(rollout).reshape(-1)
    for _ in range(4):
        for indices in torch.randperm(len(steps)).split(256):
            losses = ppo(steps[indices])
            optimizer.zero_grad()
            (losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]).backward()
            optimizer.step()
    returns = steps["next", "episode_reward"][steps["next", "done"]]
    if len(returns):
        print(f"mean return {returns.mean():.2f}")
