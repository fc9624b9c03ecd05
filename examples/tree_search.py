"""A small tree search with snapshots wins a fight of three against three."""

import gymnasium as gym

FIGHT = """microrts-map 1
L . . . l
R . . . r
H . . . h
"""
DEPTH, BRANCHES = 4, 5

env = gym.make(
    "gym_microrts:MicroRTS-v0",
    map=FIGHT,
    opponent="lightRushAI",
    observation="units",
    skip_ticks=True,
    wait_ticks=10,
    reward_weight=[10, 0, 0, 0, 0, 0],
    material_weight=1,
).unwrapped


def search(depth):
    """The best of some sampled actions, and the rewards that follow from it."""
    actions = {tuple(env.sample_actions()) for _ in range(BRANCHES)}
    root = env.get_state()
    scored = []
    for action in sorted(actions):
        _, value, terminated, truncated, _ = env.step(action)
        if depth > 1 and not (terminated or truncated):
            value += 0.9 * search(depth - 1)[0]
        scored.append((value, action))
        env.set_state(root)
    return max(scored)


env.reset(seed=0)
terminated = truncated = False
while not (terminated or truncated):
    _, _, terminated, truncated, info = env.step(search(DEPTH)[1])
print("result", info["result"])
