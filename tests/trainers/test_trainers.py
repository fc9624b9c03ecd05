"""Other libraries on our environments. `make test-trainers` runs these, not `make test`."""

import os
import re
import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import pytest
import torch
from torchrl.envs import GymEnv, GymWrapper
from torchrl.modules import MaskedCategorical

import gridarena
import griddly_lite  # noqa: F401
import gym_microrts  # noqa: F401

EXAMPLES = Path(__file__).parents[2] / "examples"


def output_of(script, *arguments, **environment):
    command = [sys.executable, EXAMPLES / script, *arguments]
    done = subprocess.run(
        command, capture_output=True, text=True, timeout=900, env=os.environ | environment
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("engine", ["microrts", "grid"])
@pytest.mark.parametrize("library", ["torchrl", "rllib", "tianshou"])
def test_an_example_doubles_its_return(library, engine):
    output = output_of(f"trainers/{library}_ppo.py", engine)
    returns = [float(number) for number in re.findall(r"mean return (-?[\d.]+)", output)]
    print(library, engine, returns)
    assert returns[-1] > 2 * returns[0] > 0


def test_the_minari_example_reopens_its_environment(tmp_path):
    output = output_of("minari_dataset.py", MINARI_DATASETS_PATH=str(tmp_path))
    assert "4 episodes" in output
    assert "the first observation is the same: True" in output


@pytest.mark.parametrize("env_id", ["MicroRTS-v0", "GridGame-v0"])
def test_torchrl_makes_an_environment_by_its_id(env_id):
    assert GymEnv(env_id, categorical_action_encoding=True).rollout(3).shape == (3,)


def test_torchrls_stock_distribution_draws_from_our_masks():
    envs = gym.make_vec("MicroRTS-v0", 2, observation="units", autoreset_mode="Disabled")
    env = GymWrapper(gridarena.mask_in_observation(envs), categorical_action_encoding=True)
    legal = env.reset()["action_mask"].bool()
    actions = MaskedCategorical(torch.zeros(legal.shape), mask=legal).sample()
    assert legal.gather(-1, actions.unsqueeze(-1)).all()
