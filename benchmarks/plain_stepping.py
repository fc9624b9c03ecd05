"""The worker of beside_release.py. It uses only names that the first release has.

For each line that it reads, it plays the same seeded steps and prints the CPU time inside `step`.
"""

import json
import sys
import time

import gymnasium as gym

env_id, slots, steps, options = json.loads(sys.argv[1])
if slots:
    envs = gym.make_vec(env_id, slots, threads=1, **options)
else:
    envs = gym.make(env_id, **options).unwrapped
for _ in sys.stdin:
    envs.reset(seed=0)
    seconds = 0.0
    for _ in range(steps):
        actions = envs.sample_actions()
        start = time.thread_time()
        outcome = envs.step(actions)
        seconds += time.thread_time() - start
        if not slots and (outcome[2] or outcome[3]):
            envs.reset()
    print(seconds, flush=True)
