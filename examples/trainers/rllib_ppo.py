"""Masked PPO with RLlib, on this machine alone. Usage: python rllib_ppo.py [microrts|grid]"""

import os
import sys

# Ray reads these as it is imported. Despite its name, the first keeps it on loopback on Linux too.
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"

import gymnasium as gym
import ray
import torch
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.columns import Columns
from ray.rllib.core.distribution.torch.torch_distribution import TorchMultiCategorical
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.core.rl_module.torch import TorchRLModule
from torch import nn

import gridarena

# Easy games, which take a minute to learn: mining on a small map, and a first puzzle.
MINING = {"map": "baseTwoWorkers4x4", "max_steps": 200, "reward_weight": [0, 1, 0, 0, 0, 0]}
UNITS = {"observation": "units", "max_acting_units": 4, "skip_ticks": True}
GAMES = {
    "microrts": ("gym_microrts:MicroRTS-v0", MINING | UNITS),
    "grid": ("griddly_lite:GridGame-v0", {"game": "crates", "level": 0, "max_steps": 40}),
}
env_id, options = GAMES[sys.argv[1] if sys.argv[1:] else "microrts"]
torch.set_num_threads(1)


def layers(inputs, outputs):
    return nn.Sequential(nn.Linear(inputs, 64), nn.Tanh(), nn.Linear(64, outputs))


class MaskedModule(TorchRLModule, ValueFunctionAPI):
    def setup(self):
        # The mask has a row for each acting unit in µRTS, and is one row in a grid game.
        *rows, choices = self.observation_space["action_mask"].shape
        size = gym.spaces.flatdim(self.observation_space["observation"])
        self.actor = layers(size // (rows[0] if rows else 1), choices)
        self.critic = layers(size, 1)
        if rows:
            self.action_dist_cls = TorchMultiCategorical.get_partial_dist_cls(
                input_lens=[choices] * rows[0]
            )

    def _forward(self, batch, **kwargs):
        seen, legal = batch[Columns.OBS]["observation"], batch[Columns.OBS]["action_mask"].bool()
        logits = self.actor(seen.float().reshape(*legal.shape[:-1], -1))
        return {Columns.ACTION_DIST_INPUTS: logits.masked_fill(~legal, -1e9).flatten(1)}

    def compute_values(self, batch, embeddings=None):
        return self.critic(batch[Columns.OBS]["observation"].float().flatten(1))[:, 0]


# Even with the dashboard and usage statistics off, Ray starts a dashboard process that asks the
# clouds' metadata addresses where it runs. No setting stops that, and training does not need it.
ray._private.node.Node.start_api_server = lambda *args, **kwargs: None
ray.init(address="local", num_cpus=1, include_dashboard=False)

ray.tune.register_env("game", lambda _: gridarena.mask_in_observation(gym.make(env_id, **options)))
ppo = (
    PPOConfig()
    .environment("game")
    .env_runners(num_env_runners=0, num_envs_per_env_runner=16)
    .rl_module(rl_module_spec=RLModuleSpec(MaskedModule))
    .training(train_batch_size_per_learner=2048, minibatch_size=256, num_epochs=4, lr=3e-3)
    .training(lambda_=0.95, entropy_coeff=0.01, use_kl_loss=False)
    .debugging(seed=0)
    .build_algo()
)
for _ in range(15):
    print(f"mean return {ppo.train()['env_runners']['episode_return_mean']:.2f}")
ppo.stop()
ray.shutdown()
