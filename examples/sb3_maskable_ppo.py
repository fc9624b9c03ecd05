"""Stable-Baselines3's MaskablePPO learns to mine. Usage: python sb3_maskable_ppo.py [STEPS]"""

import sys

from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecMonitor

import gridarena
from gridarena_agents.sb3 import GridPolicy

mining = {"map": "baseTwoWorkers4x4", "max_steps": 200, "reward_weight": [0, 1, 0, 0, 0, 0]}
envs = VecMonitor(gridarena.sb3_env("MicroRTS-v0", 32, skip_ticks=True, **mining))
# The rollout buffer keeps every mask as float32, so keep n_steps small.
model = MaskablePPO(GridPolicy, envs, learning_rate=3e-3, n_steps=32, batch_size=256, n_epochs=2)
model.learn(int(sys.argv[1]) if sys.argv[1:] else 30_000)
print("mean return", evaluate_policy(model, envs, 32, deterministic=False)[0])
