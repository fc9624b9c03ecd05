"""Steps a second through Stable-Baselines3, beside the same games without it."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

import gymnasium as gym
import torch
from sb3_contrib import MaskablePPO

import gridarena
from figures import Benchmark, Results, Rounds, markdown, ratios, spread, take_turns, typical
from gridarena._base.machine import usable_cores
from gridarena_agents._config.settings import config_from
from gridarena_agents._training.trainer import Trainer
from gridarena_agents.sb3 import GridPolicy

ROLLOUT_STEPS, MINIBATCH, EPOCHS = 16, 512, 2
# The id, the slots, the options and SB3's policy.
GAMES = {
    "basesWorkers8x8": (
        "gym_microrts:MicroRTS-v0",
        64,
        {"map": "basesWorkers8x8", "opponent": "lightRushAI", "observation": "planes"},
        GridPolicy,
    ),
    "crates": ("griddly_lite:GridGame-v0", 256, {"game": "crates"}, "MlpPolicy"),
}


Sides = Iterator[dict[str, Callable[[float], float]]]


def rate(
    work: Callable[[Any], object], steps: int, before: Callable[[], Any], seconds: float
) -> float:
    """Only the time of `work` counts, which takes what `before` returns."""
    calls, spent = 0, 0.0
    while spent < seconds:
        given, start = before(), time.perf_counter()
        work(given)
        calls, spent = calls + 1, spent + time.perf_counter() - start
    return calls * steps / spent


@contextmanager
def stepping(game: str) -> Sides:
    env_id, slots, options, _ = GAMES[game]
    plain = gym.make_vec(env_id, slots, threads=1, **options)
    sb3 = gridarena.sb3_env(env_id.partition(":")[2], slots, threads=1, **options)

    def step(actions: Any) -> None:
        sb3.step(actions)
        sb3.action_masks()

    with closing(plain), closing(sb3):
        plain.reset(seed=0)
        sb3.reset()
        yield {
            "sb3": partial(rate, step, slots, sb3.sample_actions),
            "ours": partial(rate, plain.step, slots, plain.sample_actions),
        }


@contextmanager
def training(game: str) -> Sides:
    env_id, slots, options, policy = GAMES[game]
    learner = {"rollout_steps": ROLLOUT_STEPS, "minibatch_steps": MINIBATCH, "epochs": EPOCHS}
    config = config_from(options | learner | {"num_envs": slots, "steps": 10**9, "overlap": True})
    sb3 = gridarena.sb3_env(env_id.partition(":")[2], slots, **options)
    model = MaskablePPO(policy, sb3, n_steps=ROLLOUT_STEPS, batch_size=MINIBATCH, n_epochs=EPOCHS)
    steps = slots * ROLLOUT_STEPS

    def learn(_: None) -> None:
        torch.set_num_threads(usable_cores())
        model.learn(steps, reset_num_timesteps=False)

    with closing(Trainer(config)) as trainer, closing(sb3):
        yield {
            "sb3": partial(rate, learn, steps, lambda: None),
            "ours": partial(rate, lambda _: trainer.train_once(), steps, lambda: None),
        }


CASES = {
    f"{work.__name__} {game}": partial(work, game)
    for work in (stepping, training)
    for game in GAMES
}


def measure(case: str, quick: bool) -> Rounds:
    seconds, rounds = (0.01, 1) if quick else (1.0, 5)
    with CASES[case]() as sides:
        turns = {name: partial(side, seconds) for name, side in sides.items()}
        return take_turns(turns, rounds, warm_up=True)


def table(results: Results) -> str:
    rows = [
        dict(zip(("Work", "Game"), case.split(), strict=True))
        | {"Through SB3": typical(one["sb3"]), "Without it": typical(one["ours"])}
        | {"Share": spread(ratios(one["sb3"], one["ours"]), ".0%")}
        for case, one in results.items()
    ]
    return markdown(rows, labels=2)


SPEED = Benchmark(CASES.keys, measure, table)
