"""Runs training commands as a user would, each in a process and a folder of its own."""

import subprocess
import sys
import tempfile
from collections.abc import Sequence
from typing import Any

import psutil

from gridarena_agents import Run

TINY = "--steps 512 --num-envs 16 --rollout-steps 8 --max-steps 30"


def output_of(arguments: Sequence[object], folder: str, cores: int = 2) -> str:
    """What Python prints with these arguments, when it is held to so many cores."""
    command = [sys.executable, *map(str, arguments)]
    usable = psutil.Process().cpu_affinity()
    done = subprocess.run(
        command,
        cwd=folder,
        capture_output=True,
        text=True,
        check=False,
        preexec_fn=lambda: psutil.Process().cpu_affinity(usable[:cores]),
    )
    if done.returncode:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr}")
    return done.stdout


def train(
    arguments: str, cores: int = 2, ranks: int = 1
) -> tuple[list[dict[str, float]], list[dict[str, Any]]]:
    """The metrics and the evaluation of `gridarena train`."""
    torchrun = f"-m torch.distributed.run --standalone --nproc-per-node {ranks} " * (ranks > 1)
    with tempfile.TemporaryDirectory() as folder:
        output_of(f"{torchrun}-m gridarena train {arguments} --out run".split(), folder, cores)
        run = Run(f"{folder}/run")
        return run.metrics, run.evaluation
