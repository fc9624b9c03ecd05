"""A reward of your own, as a Gymnasium vector wrapper: `python examples/own_reward.py [STEPS]`.

Or: gridarena train quickstart --import examples/own_reward.py --wrappers hurry
"""

import sys

import gymnasium as gym

import gridarena_agents as agents


@agents.register("hurry")
class Hurry(gym.vector.VectorWrapper):
    """Every tick costs a little, so that a quick win is worth more than a slow one."""

    def __init__(self, envs, cost=0.0005):
        super().__init__(envs)
        self.cost = cost

    def step(self, actions):
        observations, rewards, terminated, truncated, info = self.env.step(actions)
        rewards = rewards - self.cost * info["elapsed_ticks"]
        return observations, rewards, terminated, truncated, info


if __name__ == "__main__":
    steps = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    runs = [
        agents.train("quickstart", wrappers=wrappers, steps=steps, eval_games=20)
        for wrappers in ([], ["hurry"])
    ]
    for row in agents.compare(runs, metrics=["win_rate", "episode_ticks"], out="hurry.png"):
        print(row["label"], "ticks a game:", row["episode_ticks"])
