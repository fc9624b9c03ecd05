"""Steps a second through Stable-Baselines3, beside the same games without it.

Stepping is with random legal actions, on one thread, and includes getting the masks. Training is on
all cores, with the same observations, batch sizes and epochs on both sides.
"""

import time
from contextlib import closing
from statistics import median

import gymnasium as gym
import torch
import tyro
from sb3_contrib import MaskablePPO

import gridarena
from gridarena._base.machine import usable_cores
from gridarena._base.report import print_table
from gridarena_agents._config.settings import config_from
from gridarena_agents._training.trainer import Trainer
from gridarena_agents.sb3 import GridPolicy
from peers import hardware

ROLLOUT_STEPS, MINIBATCH, EPOCHS = 16, 512, 2
# The id, the slots, the options and SB3's policy.
CASES = {
    "basesWorkers8x8": (
        "gym_microrts:MicroRTS-v0",
        64,
        {"map": "basesWorkers8x8", "opponent": "lightRushAI", "observation": "planes"},
        GridPolicy,
    ),
    "crates": ("griddly_lite:GridGame-v0", 256, {"game": "crates"}, "MlpPolicy"),
}


def rate(work, steps, seconds, before=lambda: None):
    calls, spent = 0, 0.0
    while spent < seconds:
        given, start = before(), time.perf_counter()
        work(given)
        calls, spent = calls + 1, spent + time.perf_counter() - start
    return calls * steps / spent


def stepping(env_id, slots, options, policy, rounds, seconds):
    plain = gym.make_vec(env_id, slots, threads=1, **options)
    sb3 = gridarena.sb3_env(env_id.partition(":")[2], slots, threads=1, **options)
    with closing(plain), closing(sb3):
        plain.reset(seed=0)
        sb3.reset()

        def step(actions):
            sb3.step(actions)
            sb3.action_masks()

        sides = (step, sb3.sample_actions), (plain.step, plain.sample_actions)
        return [
            [rate(work, slots, seconds, draw) for work, draw in sides] for _ in range(1 + rounds)
        ]


def training(env_id, slots, options, policy, rounds, seconds):
    learner = {"rollout_steps": ROLLOUT_STEPS, "minibatch_steps": MINIBATCH, "epochs": EPOCHS}
    config = config_from(options | learner | {"num_envs": slots, "steps": 10**9, "overlap": True})
    sb3, steps = (
        gridarena.sb3_env(env_id.partition(":")[2], slots, **options),
        slots * ROLLOUT_STEPS,
    )
    model = MaskablePPO(policy, sb3, n_steps=ROLLOUT_STEPS, batch_size=MINIBATCH, n_epochs=EPOCHS)

    def learn(_):
        torch.set_num_threads(usable_cores())
        model.learn(steps, reset_num_timesteps=False)

    with closing(Trainer(config)) as trainer, closing(sb3):
        sides = learn, lambda _: trainer.train_once()
        return [[rate(work, steps, seconds) for work in sides] for _ in range(1 + rounds)]


def main(rounds: int = 3, seconds: float = 1.0):
    rows = []
    for measure in (stepping, training):
        for name, case in CASES.items():
            pairs = measure(*case, rounds, seconds)[1:]  # The first round warms up.
            sb3, ours = map(median, zip(*pairs, strict=True))
            share = median(one / other for one, other in pairs)
            row = {"work": measure.__name__, "game": name, "through SB3": f"{sb3:,.0f}"}
            rows.append(row | {"without it": f"{ours:,.0f}", "share": f"{share:.0%}"})
    print(hardware())
    print_table(rows)


if __name__ == "__main__":
    tyro.cli(main, description=__doc__)
