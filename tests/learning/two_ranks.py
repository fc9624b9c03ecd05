"""What each rank does in test_ranks.py. It saves its findings in the folder that it is given."""

import sys
from dataclasses import replace
from pathlib import Path

import torch

from gridarena_agents._config.microrts import MicroRTSConfig, TaskConfig
from gridarena_agents._learning.ppo import Minibatch, descend, ppo_loss
from gridarena_agents._parallel import distributed
from gridarena_agents._training.trainer import Trainer
from learners import collector_of

TINY = {"steps": 10**6, "num_envs": 6, "rollout_steps": 8, "width": 16, "threads": 1, "seed": 1}
WHOLE_GAME = MicroRTSConfig(max_grad_norm=1e9, clip_value=True, minibatch_steps=16, **TINY)
GUIDED = TaskConfig(
    task="Mining4x4",
    network="mining",
    guide_reward_weight=(1.0,) * 8,
    positive_learning=True,
    **TINY,
)


def gradient(states, ratio_per):
    """Of PPO's loss over some states of a rollout that is the same in every process."""
    config = replace(WHOLE_GAME, ratio_per=ratio_per)
    network = Trainer(config).network
    rollout, _ = collector_of(network, config).collect(lambda: network, 8)
    inputs, actors = rollout.inputs.select(states)
    old = rollout.log_probs[actors] + 0.3 * actors.sin()
    by_state = 3 + states.sin() * states, states.cos(), states.sqrt()
    batch = Minibatch(inputs, rollout.actions[actors], old, *by_state)
    loss, _ = ppo_loss(network, batch, config, 0.01)
    descend(torch.optim.SGD(network.parameters(), 0.0), loss, config)
    return torch.cat([parameter.grad.flatten() for parameter in network.parameters()])


def trained(config):
    trainer = Trainer(config)
    for _ in range(3):
        trainer.train_once()
    saved = trainer.checkpoint()
    return {**saved.network.state_dict(), **saved.helpers}


def main(folder):
    with distributed.joined("cpu"):
        states = torch.arange(48).split([13, 35])[distributed.index()]
        trainer = Trainer(WHOLE_GAME)
        findings = {
            "gradients": {per: gradient(states, per) for per in ("unit", "step")},
            "weights": [trained(config) for config in (WHOLE_GAME, WHOLE_GAME, GUIDED)],
            "actions": trainer.games.play(lambda: trainer.network, None)[0].actions.tolist(),
        }
        torch.save(findings, folder / f"{distributed.index()}.pt")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
