"""The learner of Huang and Ontañón (2020), in the points where it is not the standard PPO."""

import math
from dataclasses import replace

import torch
from torch import Tensor, nn

from gridarena._base.errors import InputError
from gridarena_agents._config.parts import register
from gridarena_agents._learning.ppo import Minibatch, advantages, value_errors
from gridarena_agents._learning.rollout import Rollout
from gridarena_agents._methods.base import Method, MethodSetup
from gridarena_agents._networks.base import Network
from gridarena_agents._networks.distribution import MaskedCategoricals
from gridarena_agents._networks.inputs import Inputs


@register("masking-paper")
class MaskingPaper(Method):
    """Each component of an action has its own clipped ratio, and −p log p of the chosen ones is
    added to the loss. Advantages are normalized over the rollout, and a time limit is an ending.
    The policy and the value start from PyTorch's default weights, and are clipped apart.
    """

    def __init__(self, setup: MethodSetup) -> None:
        config = setup.config
        super().__init__(replace(setup, config=replace(config, max_grad_norm=math.inf)))
        # The rollout has only the sum of the components' log-probabilities, so this method must
        # be able to work them out again from the network that it trains.
        if config.added_methods or config.overlap:
            raise InputError(
                "The method 'masking-paper' needs rollouts that its current network played "
                "alone. Leave out overlap, and any teacher, guide or curiosity."
            )
        if config.action_format == "rows" or self.network.spec.name not in ("mining", "mlp"):
            raise InputError(
                "The method 'masking-paper' needs a task, and separate networks for the policy and "
                "the value. Use the recipe masking, or --task with --network mining or mlp."
            )
        for layer in self.network.modules():
            if isinstance(layer, nn.Linear | nn.Conv2d):
                layer.reset_parameters()

        def clip_apart(*_: object) -> None:
            for name in ("actor", "critic"):
                parameters = self.network.get_submodule(name).parameters()
                nn.utils.clip_grad_norm_(parameters, config.max_grad_norm, foreach=True)

        self.main.optimizer.register_step_pre_hook(clip_apart)

    def learn(self, rollout: Rollout, progress: float) -> dict[str, float]:
        rollout = replace(rollout, terminated=rollout.terminated | rollout.truncated)
        estimates = advantages(rollout, self.config.discount, self.config.gae_lambda)
        self._spread, self._centre = torch.std_mean(estimates[rollout.played], correction=0)
        with torch.no_grad():
            self._old_log_probs, _ = _by_component(self.network, rollout.inputs, rollout.actions)
        return super().learn(rollout, progress)

    def loss(
        self, network: Network, batch: Minibatch, entropy_weight: float
    ) -> tuple[Tensor, dict[str, Tensor]]:
        clip, advantage = self.config.clip, batch.advantages[:, None]
        if self.config.normalize_advantages:
            advantage = (advantage - self._centre) / (self._spread + 1e-8)
        log_probs, values = _by_component(network, batch.inputs, batch.actions)
        # In a task a state has one actor, so they have the same index.
        log_ratio = log_probs - self._old_log_probs[batch.states]
        ratio = log_ratio.exp()
        clipped = ratio.clamp(1 - clip, 1 + clip)
        policy_loss = -torch.minimum(ratio * advantage, clipped * advantage).mean()
        entropy = -(log_probs.exp() * log_probs).mean()
        value_loss = 0.5 * value_errors(values, batch, self.config).mean()
        return policy_loss + entropy_weight * entropy + self.config.value_weight * value_loss, {
            "policy_loss": policy_loss,
            "value_loss": value_loss,
            "entropy": entropy,
            "last_kl": -log_ratio.mean(),
            "clip_fraction": (ratio != clipped).float().mean(),
        }


def _by_component(network: Network, inputs: Inputs, actions: Tensor) -> tuple[Tensor, Tensor]:
    """The actions' log-probabilities, [states, components], and the states' values."""
    logits, values = network.outputs(inputs)
    sizes = network.spec.choices
    parts = zip(logits.split(sizes, 1), inputs.masks.split(sizes, 1), actions.T, strict=True)
    log_probs = [MaskedCategoricals(*part).log_prob(chosen[:, None]) for *part, chosen in parts]
    return torch.stack(log_probs, dim=1), values
