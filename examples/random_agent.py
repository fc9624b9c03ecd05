"""Random legal actions in 64 games against a bot."""

import gymnasium as gym

envs = gym.make_vec("gym_microrts:MicroRTS-v0", 64, map="basesWorkers8x8", opponent="randomAI")
observations, info = envs.reset(seed=0)
results = []
while len(results) < 64:
    observations, rewards, terminated, truncated, info = envs.step(envs.sample_actions())
    results += info["result"][terminated | truncated].tolist()
print(f"{results.count(1)} wins, {results.count(0)} draws, {results.count(-1)} losses")
