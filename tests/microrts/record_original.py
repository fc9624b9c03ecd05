"""Records random play of gym-microrts 0.6.0 beside each given map. It runs under the original."""

import os
import sys
from pathlib import Path

import numpy as np

import gym_microrts
from gym_microrts import microrts_ai
from gym_microrts.envs.vec_env import MicroRTSGridModeVecEnv

SIZES = [6, 4, 4, 4, 4, 7, 49]
UNMASKED_SHARE = 0.02


def record(path, rng):
    # The original takes only paths relative to its own folder.
    relative = os.path.relpath(path, Path(gym_microrts.__path__[0], "microrts"))
    envs = MicroRTSGridModeVecEnv(
        4, 1, max_steps=700, ai2s=[microrts_ai.passiveAI], map_paths=[relative]
    )
    data = {"obs": [envs.reset()], "masks": [], "actions": [], "raw_rewards": [], "dones": []}
    for _ in range(900):
        masks = envs.get_action_mask()
        allowed = masks | (rng.random((*masks.shape[:2], 1)) < UNMASKED_SHARE)
        parts = np.split(allowed * (1 + rng.random(masks.shape)), np.cumsum(SIZES)[:-1], axis=2)
        actions = np.stack([part.argmax(axis=2) for part in parts], axis=2)
        observations, _, dones, infos = envs.step(actions)
        step = observations, masks, actions, [info["raw_rewards"] for info in infos], dones
        for rows, row in zip(data.values(), step, strict=True):
            rows.append(np.array(row, np.int8))
    np.savez(path.with_suffix(".npz"), **data)


for index, argument in enumerate(sys.argv[1:]):
    record(Path(argument), np.random.default_rng(index))
