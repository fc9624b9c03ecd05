"""Stores one side of games between bots as a Minari dataset, and reopens its environment.

Minari keeps datasets in ~/.minari, or in $MINARI_DATASETS_PATH.
Usage: python minari_dataset.py [ID]
"""

import sys
import tempfile
from pathlib import Path

import gymnasium as gym
import minari
import numpy as np
from minari.data_collector import EpisodeBuffer

import gridarena
import gym_microrts

dataset_id = sys.argv[1] if sys.argv[1:] else "microrts/light-rush-v0"
MAP, OPPONENT = "basesWorkers8x8", "randomBiasedAI"


def episode(replay):
    steps = list(gridarena.transitions(replay, player=0))
    return EpisodeBuffer(
        observations=np.array([steps[0].observation, *(step.next_observation for step in steps)]),
        actions=np.array([step.action for step in steps]),
        rewards=[step.reward for step in steps],
        terminations=[step.terminated for step in steps],
        truncations=[step.truncated for step in steps],
        infos={
            "action_mask": np.array([steps[0].action_mask, *(s.info["action_mask"] for s in steps)])
        },
    )


with tempfile.TemporaryDirectory() as folder:
    for seed in range(4):
        gym_microrts.play_match("lightRushAI", OPPONENT, map=MAP, seed=seed, record=folder)
    episodes = [episode(replay) for replay in sorted(Path(folder).iterdir())]

env = gym.make("MicroRTS-v0", map=MAP, opponent=OPPONENT)
# Minari would otherwise take some boards for photographs, and compress them with losses.
minari.create_dataset_from_buffers(
    dataset_id, episodes, env, algorithm_name="lightRushAI", jpeg_encoding=False
)

dataset = minari.load_dataset(dataset_id)
print(f"{dataset.total_episodes} episodes, {dataset.total_steps} steps")
observation, _ = dataset.recover_environment().reset(seed=0)
print("the first observation is the same:", (observation == dataset[0].observations[0]).all())
