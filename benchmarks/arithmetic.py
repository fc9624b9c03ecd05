"""The trainer's matrix multiplications, as a share of what one core can do at its peak.

Torch counts the operations of every other update, and the updates in between are timed.
"""

import time
import tomllib
from contextlib import closing
from statistics import median

import torch
import tyro
from torch.utils.flop_counter import FlopCounterMode

from gridarena._base.report import print_table
from gridarena_agents._config.recipes import read_recipe
from gridarena_agents._config.settings import config_from
from gridarena_agents._training.trainer import Trainer
from peers import hardware
from trainers import VARIED


def peak(size=1024):
    matrix, seconds = torch.randn(size, size), []
    for _ in range(10):
        start = time.perf_counter()
        torch.mm(matrix, matrix)
        seconds.append(time.perf_counter() - start)
    return 2 * size**3 / min(seconds)


def shares(trainer):
    """The peak, and the shares of it while learning and in a whole update."""
    learn, flops = trainer.method.learn, {}

    def counted(rollout, progress):
        before = counter.get_total_flops()
        losses = learn(rollout, progress)
        flops["learning"] = counter.get_total_flops() - before
        return losses

    trainer.method.learn = counted
    with FlopCounterMode(display=False) as counter:
        trainer.train_once()
    trainer.method.learn = learn
    start = time.perf_counter()
    share_learning = trainer.train_once()["share_learning"]
    possible = (time.perf_counter() - start) * (rate := peak())
    return rate, flops["learning"] / possible / share_learning, counter.get_total_flops() / possible


def main(rounds: int = 5, warm_up_updates: int = 5):
    rows, recipes = [], {name: read_recipe(name) for name in ("quickstart", "sokoban")}
    for name, recipe in ({"varied": tomllib.loads(VARIED)} | recipes).items():
        config = config_from(recipe | {"seed": 1, "threads": 1, "overlap": False})
        with closing(Trainer(config)) as trainer:
            for _ in range(warm_up_updates):
                trainer.train_once()
            measured = [shares(trainer) for _ in range(rounds)]
        rate, learning, whole = map(median, zip(*measured, strict=True))
        row = {"workload": name, "peak, GFLOP/s": f"{rate / 1e9:.0f}"}
        rows.append(row | {"while learning": f"{learning:.0%}", "in all": f"{whole:.0%}"})
    print(hardware())
    print_table(rows)


if __name__ == "__main__":
    tyro.cli(main, description=__doc__)
