"""A bot of a dozen lines in Python: train Workers, walk toward the enemy and strike."""

import gymnasium as gym
import numpy as np

from gym_microrts import play_match

WAIT, MOVES, TRAIN_WORKER, ATTACKS = 0, slice(1, 5), slice(15, 19), slice(31, 35)


class Swarm:
    def __init__(self):
        # As an opponent it is shown the game with these options, whatever the other player sees.
        self.env_kwargs = {"observation": "units", "strict_masks": True}
        names = gym.make_vec("MicroRTS-v0", **self.env_kwargs).feature_names
        self.steps = [names.index(f"to_enemy_{way}") for way in ("up", "right", "down", "left")]

    def __call__(self, observations, info):
        scores = np.zeros(info["action_mask"].shape)
        scores[..., WAIT] = 0.5
        scores[..., MOVES] = -observations[..., self.steps]
        scores[..., TRAIN_WORKER] = scores[..., ATTACKS] = 2
        return np.where(info["action_mask"], scores, -np.inf).argmax(axis=-1)


for rival in ("passiveAI", "randomBiasedAI", "workerRushAI"):
    print(rival, play_match(Swarm(), rival, map="basesWorkers8x8", seed=0))
