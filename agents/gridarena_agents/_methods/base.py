"""Plain PPO, which every other method extends."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partialmethod
from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from gridarena._base.errors import InputError
from gridarena_agents._config.parts import METHOD, Part, blamed_on, find_part, register
from gridarena_agents._config.training import TrainConfig
from gridarena_agents._learning.ppo import Learner, Minibatch, ppo_loss
from gridarena_agents._learning.rollout import Rollout, Teaching
from gridarena_agents._networks.base import Network
from gridarena_agents._parallel import distributed


@dataclass(frozen=True)
class MethodSetup:
    """What the trainer gives to a `Method`'s constructor."""

    config: Any
    """The run's settings, as attributes. Which there are depends on the environment."""
    new_network: Callable[[], Network]
    """A function that makes a network of the run's kind with fresh weights, on its device."""
    generator: torch.Generator
    """The run's source of random numbers. Use it, so that a seed repeats the run."""
    reward_parts: tuple[str, ...]
    """The names along the last axis of `rollout.reward_parts`."""
    part: Part
    """:meta private:"""


@register("ppo")
class Method:
    """PPO, and the base class of learning methods. Override `loss` or `learn`, and `register` it.

    A module or parameter that `__init__` keeps as an attribute is trained by the agent's optimiser,
    and saved in checkpoints. `progress` runs from 0 to 1 over the training.
    """

    part_kind: ClassVar[str] = METHOD
    """:meta private:"""

    def __init__(self, setup: MethodSetup) -> None:
        self.config = setup.config
        """The run's settings, as attributes."""
        self.generator = setup.generator
        """The run's source of random numbers."""
        self._part = setup.part
        self._has_checked_parameters = False
        self.main = self.new_learner(setup.new_network())
        """The `Learner` of the agent that the run trains."""
        self.helpers: dict[str, tuple[nn.Module, Optimizer | None]] = {}
        """Other modules to save in checkpoints, by name, each with its own optimiser or None."""

    @property
    def network(self) -> Network:
        """The network of the agent that the run trains."""
        return self.main.network

    def loss(
        self, network: Network, batch: Minibatch, entropy_weight: float
    ) -> tuple[Tensor, dict[str, Tensor]]:
        """Return the loss of a minibatch, and statistics whose means become metrics.

        All must be scalars. By default this is PPO's clipped loss.
        """
        return ppo_loss(network, batch, self.config, entropy_weight)

    def learn(self, rollout: Rollout, progress: float) -> dict[str, float]:
        """Make one update from a rollout, and return its metrics.

        Override this to change what is learned from, such as the rewards or the advantages.
        """
        return self.teach(self.main, rollout, progress)

    def actor(self, progress: float) -> Network:
        """Return the network that plays the next step. Overriding this turns off `overlap`."""
        return self.network

    def teaching(self, progress: float) -> Teaching | None:
        """Return the teacher's part in the next rollout, or None not to ask it at all."""
        return None

    def new_learner(self, network: Network) -> Learner:
        """Return a `Learner` that trains another network with this method's loss."""
        return Learner(network, self._checked_loss, self.config, self.generator)

    def teach(self, learner: Learner, rollout: Rollout, progress: float) -> dict[str, float]:
        """Give a learner PPO's update from a rollout, and return the metrics.

        With the setting `positive_learning`, a rollout whose rewards sum to zero is skipped.
        """
        positive_only = getattr(self.config, "positive_learning", False)
        if positive_only and distributed.mean(rollout.rewards.sum()) == 0:
            return {}
        return learner.learn(rollout, progress)

    def _checked_loss(
        self, network: Network, batch: Minibatch, entropy_weight: float
    ) -> tuple[Tensor, dict[str, Tensor]]:
        result = self.loss(network, batch, entropy_weight)
        if type(self).loss is Method.loss:
            return result
        if not (isinstance(result, tuple) and len(result) == 2 and isinstance(result[1], dict)):
            raise InputError(
                f"loss of the {self._part} must return a loss and a dict of statistics."
            )
        loss = result[0]
        statistics = {name: torch.as_tensor(one) for name, one in result[1].items()}
        for name, value in [("loss", torch.as_tensor(loss)), *statistics.items()]:
            if value.numel() != 1:
                raise InputError(
                    f"The {self._part} returned {name} with the shape {list(value.shape)}. It must "
                    "be a scalar: take the mean."
                )
        if self._part.file and not self._has_checked_parameters:
            self._require_owners(loss)
            self._has_checked_parameters = True
        device = network.scale.device
        return loss, {k: v.detach().reshape(()).to(device).float() for k, v in statistics.items()}

    def _require_owners(self, loss: Tensor) -> None:
        """A parameter in a list, or one that is made late, would be neither trained nor saved."""
        modules = [self.network, *(module for module, _ in self.helpers.values())]
        owned = {id(one) for module in modules for one in module.parameters()}
        nodes: list[Any] = [getattr(loss, "grad_fn", None)]
        seen = {None}
        for node in nodes:
            if node not in seen:
                seen.add(node)
                nodes += [following for following, _ in node.next_functions]
                leaf = getattr(node, "variable", None)
                if isinstance(leaf, nn.Parameter) and id(leaf) not in owned:
                    raise InputError(
                        f"The loss of the {self._part} uses a parameter of shape "
                        f"{list(leaf.shape)} that nothing trains or saves. Make its module in "
                        "__init__, and keep it as an attribute, in an nn.ModuleList or in helpers."
                    )


def method_parts(config: TrainConfig) -> list[Part]:
    """The chosen method first, so that its calls of `super()` reach those that settings add."""
    return [
        find_part(METHOD, name) for name in dict.fromkeys([config.method, *config.added_methods])
    ]


def new_method(parts: Sequence[Part], setup: MethodSetup) -> Method:
    def with_options(part: Part) -> type:
        options = part.options_from(setup.config.options)
        start = partialmethod(part.make.__init__, **options)
        return type(part.make.__name__, (part.make,), {"__init__": start})

    bases = [with_options(part) for part in parts if part.make is not Method]
    with blamed_on(setup.part):
        method: Method = type("Method", (*bases, Method), {})(setup)
    if not hasattr(method, "main"):
        raise InputError(f"__init__ of the {setup.part} must call super().__init__(setup).")
    _adopt_attributes(method)
    return method


def _adopt_attributes(method: Method) -> None:
    known = [method.network, *(module for module, _ in method.helpers.values())]
    owner = nn.Module()
    for name, value in vars(method).items():
        if isinstance(value, nn.Module | nn.Parameter) and all(value is not one for one in known):
            setattr(owner, f"own_{name}", value)
    if owner.state_dict():
        owner.to(method.network.scale.device)
        taken = {id(one) for module in known for one in module.parameters()}
        if others := [one for one in owner.parameters() if id(one) not in taken]:
            method.main.optimizer.add_param_group({"params": others})
        method.helpers["method"] = owner, None
