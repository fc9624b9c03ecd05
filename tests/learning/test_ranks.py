"""Two ranks under torchrun, on loopback."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
import torch

import two_ranks
from gridarena_agents import allow_code
from gridarena_agents._policies.checkpoint import load_checkpoint
from gridarena_agents._training.run_folder import read_metrics

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface"),
]


def torchrun(*arguments):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    launcher += ["--master-addr=127.0.0.1", f"--master-port={port}"]
    environment = {**os.environ, "GLOO_SOCKET_IFNAME": "lo"}
    return subprocess.Popen([*launcher, *map(str, arguments)], env=environment)


def test_ranks_keep_equal_weights_and_have_the_gradient_of_one_process(tmp_path):
    with torchrun(two_ranks.__file__, tmp_path) as ranks:
        alone = {per: two_ranks.gradient(torch.arange(48), per) for per in ("unit", "step")}
        assert ranks.wait(timeout=300) == 0
    first, second = (torch.load(tmp_path / f"{rank}.pt", weights_only=True) for rank in range(2))
    assert first["actions"] != second["actions"]
    torch.testing.assert_close(first["weights"], second["weights"], rtol=0, atol=0)
    torch.testing.assert_close(first["weights"][0], first["weights"][1], rtol=0, atol=0)
    torch.testing.assert_close(first["gradients"], alone, rtol=1e-4, atol=1e-6)


@pytest.mark.usefixtures("sandbox")
def test_a_users_network_resumes_from_its_last_checkpoint_after_a_rank_is_killed(tmp_path):
    example = Path(__file__).parents[2] / "examples" / "own_network.py"
    train = ["-m", "gridarena", "train", "--out", tmp_path, "--import", example, "--network=deep"]
    tiny = ["--num-envs=4", "--rollout-steps=8", "--width=8", "--eval-games=0"]
    metrics = tmp_path / "metrics.jsonl"
    with torchrun(*train, *tiny, "--minutes=5", "--save-seconds=0") as ranks:
        while ranks.poll() is None and not (metrics.exists() and metrics.stat().st_size > 2000):
            time.sleep(0.05)
        psutil.Process(ranks.pid).children()[-1].kill()
        assert ranks.wait(timeout=120) != 0
    allow_code(example)
    saved = load_checkpoint(tmp_path).progress
    assert saved.steps == 2 * 32 * saved.updates > 0
    with torchrun(*train, "--resume", "--steps", saved.steps + 128) as ranks:
        assert ranks.wait(timeout=300) == 0
    assert [row["updates"] for row in read_metrics(tmp_path)] == list(range(1, saved.updates + 3))
