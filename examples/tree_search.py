"""Monte Carlo search: each decision forks the game into a batch, and plays it out at random.

The search does not know its opponent. Its playouts meet other bots, with fresh random numbers.
"""

import argparse

import gymnasium as gym
import numpy as np

RULES = {"map": "basesWorkers8x8", "observation": "units", "strict_masks": True}
RULES |= {"skip_ticks": True, "wait_ticks": 10}
HORIZON = 100  # ticks


def search(model, snapshot, seed):
    """For each unit, the choice whose playouts went best on average."""
    _, info = model.set_state(snapshot, seed=seed)
    values, ticks = np.zeros(model.num_envs), np.zeros(model.num_envs)
    playing = np.ones(model.num_envs, bool)
    actions = first = model.sample_actions().copy()
    while playing.any():
        _, rewards, terminated, truncated, info = model.step(actions)
        ticks += info["elapsed_ticks"]
        values += playing * rewards * 0.99**ticks
        playing &= (ticks < HORIZON) & ~terminated & ~truncated
        actions = model.sample_actions()
    return [max(set(tried), key=lambda one: values[tried == one].mean()) for tried in first.T]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1)
    parser.add_argument("--playouts", type=int, default=64, help="for each decision")
    parser.add_argument("--max-steps", type=int, default=2000, help="the time limit in ticks")
    arguments = parser.parse_args()
    env_id = "gym_microrts:MicroRTS-v0"
    env = gym.make(env_id, opponent="lightRushAI", max_steps=arguments.max_steps, **RULES).unwrapped
    model = gym.make_vec(
        env_id,
        arguments.playouts,
        opponent=["randomBiasedAI", "workerRushAI"],
        reward_weight=[10, 1, 1, 0, 1, 1],
        material_weight=1,
        copy=False,
        threads=1,
        **RULES,
    )
    wins = 0
    for game in range(arguments.games):
        env.reset(seed=game)
        seeds = np.random.default_rng(game)
        terminated = truncated = False
        while not (terminated or truncated):
            action = search(model, env.get_state(game=0), int(seeds.integers(2**62)))
            _, _, terminated, truncated, info = env.step(action)
        wins += info["result"] == 1
        print(f"game {game}: result {info['result']} on tick {env.game_state.tick}")
    print(f"{wins} wins in {arguments.games} games")


if __name__ == "__main__":
    main()
