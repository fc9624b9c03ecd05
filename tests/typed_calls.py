"""What an editor knows of our keywords. mypy checks this file, and nothing runs it.

Each `type: ignore` marks a mistake, and mypy fails if it does not find that mistake.
"""

from typing import assert_type

import gridarena
import gridarena_agents as agents
import griddly_lite
import gym_microrts


def environments() -> None:
    envs = gym_microrts.MicroRTSVectorEnv(8, map=["random8x8"], seat="random", copy=False)
    assert_type(envs.game_states[0], gym_microrts.GameState)
    gym_microrts.MicroRTSVectorEnv(8, oponent="self")  # type: ignore[call-arg]
    gym_microrts.MicroRTSEnv(observation="plane")  # type: ignore[arg-type]
    gym_microrts.MicroRTSEnv(threads=2)  # type: ignore[call-arg]
    gym_microrts.TaskEnv(task="Local", window="2")  # type: ignore[arg-type]
    env = griddly_lite.GridEnv(game="maze", level=griddly_lite.generators.maze)
    assert_type(env.game_state, griddly_lite.GameState)
    griddly_lite.GridVectorEnv(8, map="random8x8")  # type: ignore[call-arg]
    gridarena.parallel_env("GridGame-v0", game="coin_rush", num_games=4)
    gridarena.sb3_env("MicroRTS-v0", 4, mapp="random8x8")  # type: ignore[call-overload]


def training(network: type[agents.Network]) -> None:
    run = agents.train(network=network, opponent=["self", "marshal"], learning_rate=1e-3)
    agents.train(learning_rat=1e-3)  # type: ignore[call-arg]
    agents.evaluate(run, "lightRushAI", map="random8x8")
    agents.evaluate(run, maps=["random8x8"])  # type: ignore[call-arg]
