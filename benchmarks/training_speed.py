"""Game ticks a second of training, beside a plain dense GridNet PPO on gym-microrts 0.6.0."""

import json
import time
from contextlib import closing
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import torch

from figures import Benchmark, Rounds, beside_first, take_turns
from gridarena_agents._config.recipes import load_recipe
from gridarena_agents._config.training import TrainConfig
from gridarena_agents._training.trainer import Trainer
from peers import run_peer

ROUNDS, GRIDNET_UPDATES, PER_UNIT_UPDATES = 3, 4, 40
# A quarter of the recipe's rollout, which is one whole minibatch, so a tick costs the same.
ROLLOUT_STEPS = 64


def ours(config: TrainConfig, updates: int) -> float:
    with closing(Trainer(config)) as trainer:
        trainer.train_once()
        ticks, start = trainer.progress.ticks, time.perf_counter()
        for _ in range(updates):
            trainer.train_once()
        return (trainer.progress.ticks - ticks) / (time.perf_counter() - start)


def original(config: TrainConfig, updates: int) -> float:
    packages = Path(torch.__file__).parents[1]
    return float(run_peer("original_gridnet.py", packages, json.dumps(asdict(config)), updates))


def measure(map_name: str, quick: bool) -> Rounds:
    gridnet = replace(load_recipe("gridnet"), threads=2, rollout_steps=ROLLOUT_STEPS)
    per_unit = replace(load_recipe("rush16"), threads=2, opponent=gridnet.opponent, warmup_map=())
    updates, per_unit_updates = GRIDNET_UPDATES, PER_UNIT_UPDATES
    if quick:
        gridnet = replace(gridnet, num_envs=12, rollout_steps=2, minibatch_steps=24, epochs=1)
        updates = per_unit_updates = 1
    sides = {
        "Dense GridNet on the original": partial(original, gridnet, updates),
        "`gridnet`, with the same network and settings": partial(ours, gridnet, updates),
        "The per-unit policy of `rush16`": partial(ours, per_unit, per_unit_updates),
    }
    return take_turns(sides, 1 if quick else ROUNDS)


SPEED = Benchmark(lambda: ["basesWorkers16x16"], measure, partial(beside_first, "Ticks/s"))
