"""One small setting of each engine, for tests of what the adapters do for both."""

import gymnasium as gym
import pytest

MICRORTS = "gym_microrts:MicroRTS-v0", {"map": "basesWorkers8x8", "opponent": "randomBiasedAI"}
TASK = "gym_microrts:MicroRTS-OneUnit-v0", {"map": "basesWorkers8x8", "opponent": "randomBiasedAI"}
GRID = "griddly_lite:GridGame-v0", {"game": "crates", "level": 2}
MICRORTS_DUEL = "gym_microrts:MicroRTS-v0", {"map": "basesWorkers8x8", "opponent": "self"}
GRID_DUEL = "griddly_lite:GridGame-v0", {"game": "coin_rush", "level": 2}

each_engine = pytest.mark.parametrize("game", [MICRORTS, GRID], ids=["microrts", "grid"])
each_batch = pytest.mark.parametrize(
    "game", [MICRORTS, TASK, GRID], ids=["microrts", "task", "grid"]
)
each_duel = pytest.mark.parametrize("game", [MICRORTS_DUEL, GRID_DUEL], ids=["microrts", "grid"])


def started(game, slots, seed=0, **options):
    envs = gym.make_vec(game[0], slots, **game[1] | options)
    envs.reset(seed=seed)
    return envs


def play(envs, steps):
    """Random steps. Returns what the last one gave."""
    for _ in range(steps):
        outcome = envs.step(envs.unwrapped.sample_actions())
    return outcome
