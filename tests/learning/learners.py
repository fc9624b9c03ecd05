"""Shortcuts for the tests of the agents."""

import json

import torch

from gridarena_agents._learning.acting import Agent
from gridarena_agents._learning.masking import new_transform
from gridarena_agents._learning.rollout import Collector
from gridarena_agents._training.environments import Games

# Keywords for a run of two updates.
TINY = {"num_envs": 4, "rollout_steps": 8, "width": 8, "threads": 1, "steps": 64, "seed": 1}
TINY |= {"eval_games": 0, "quiet": True}


def weights(module):
    return torch.cat([parameter.detach().flatten() for parameter in module.parameters()])


def agent_of(network, masks="full"):
    return Agent(network, new_transform(masks, network.spec, {}), torch.Generator().manual_seed(0))


def collector_of(network, config, envs=None):
    return Collector(envs or Games(config).envs, agent_of(network, config.masks), config, 0)


def as_json(cli, *arguments):
    status, output, errors = cli(*arguments, "--json")
    assert status == 0, errors
    return json.loads(output)
