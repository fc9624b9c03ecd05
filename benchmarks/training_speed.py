"""Game ticks a second of training on basesWorkers16x16, beside a plain dense GridNet PPO on
gym-microrts 0.6.0. All three meet the paper's diverse opponents and use two threads."""

import argparse
import json
import time
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path
from statistics import median

import torch

from gridarena._base.report import print_table
from gridarena_agents._config.recipes import load_recipe
from gridarena_agents._training.trainer import Trainer
from peers import hardware, run_peer


def ours(config, seconds=15):
    with closing(Trainer(config)) as trainer:
        trainer.train_once()
        ticks, start = trainer.progress.ticks, time.perf_counter()
        while time.perf_counter() - start < seconds:
            trainer.train_once()
        return (trainer.progress.ticks - ticks) / (time.perf_counter() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    gridnet = replace(load_recipe("gridnet"), threads=2)
    per_unit = replace(load_recipe("rush16"), opponent=gridnet.opponent, warmup_map=(), threads=2)
    peer = Path(torch.__file__).parent.parent, json.dumps(asdict(gridnet)), 1
    trainers = {
        "dense GridNet on the original": lambda: float(run_peer("original_gridnet.py", *peer)),
        "our GridNet, same network and settings": lambda: ours(gridnet),
        "our per-unit recipe": lambda: ours(per_unit),
    }
    rounds = [[run() for run in trainers.values()] for _ in range(parser.parse_args().rounds)]
    print(hardware())
    print_table(
        [
            {
                "trainer": name,
                "ticks/s": f"{median(speeds[index] for speeds in rounds):,.0f}",
                "ratio in each round": ", ".join(f"{one[index] / one[0]:.1f}" for one in rounds),
            }
            for index, name in enumerate(trainers)
        ]
    )


if __name__ == "__main__":
    main()
