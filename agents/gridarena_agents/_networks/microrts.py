"""Our networks for µRTS. Both play any map size."""

import math

import torch
from torch import Tensor, nn

from gridarena._core.batch import Array
from gridarena_agents._networks.base import Architecture, Network, head, initialised
from gridarena_agents._networks.inputs import Inputs


class _AnyMapNetwork(Network):
    def can_read(self, observations: Array, masks: Array) -> bool:
        shape = self.architecture
        return bool(
            (observations.ndim, masks.ndim) == (3 if self.per_actor else 4, 3)
            and (observations.shape[-1], masks.shape[-1]) == (shape.features, sum(shape.choices))
            and masks.shape[:2] == (len(observations), math.prod(observations.shape[1:-1]))
        )


class UnitNetwork(_AnyMapNetwork):
    """One small MLP scores every acting unit. A state's value is the mean over its units."""

    per_actor = True

    def __init__(self, architecture: Architecture) -> None:
        super().__init__(architecture)
        width = architecture.width
        self.trunk = initialised(nn.Linear(architecture.features, width))
        self.actor = head(width, width, sum(architecture.choices), gain=0.01)
        self.critic = head(width, width // 2, 1, gain=1.0)

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        # Scaling the weights is the same as scaling the features, and there are fewer of them.
        weight = self.trunk.weight * self.scale
        hidden = nn.functional.linear(inputs.features.float(), weight, self.trunk.bias).relu_()
        by_actor = self.critic(hidden).squeeze(1).float()
        totals = by_actor.new_zeros(len(inputs.counts)).index_add(0, inputs.states, by_actor)
        return self.actor(hidden), totals / inputs.counts


class PlanesNetwork(_AnyMapNetwork):
    """Convolutions over the whole grid, with the policy head run only where a unit acts."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__(architecture)
        width, channels = architecture.width, max(1, architecture.width // 4)
        layers: list[nn.Module] = []
        for layer, dilation in enumerate((1, 2, 4)):
            before = channels if layer else architecture.features
            convolution = nn.Conv2d(before, channels, 3, padding=dilation, dilation=dilation)
            layers += [initialised(convolution), nn.ReLU()]
        self.trunk = nn.Sequential(*layers)
        self.actor = head(3 * channels, width, sum(architecture.choices), gain=0.01)
        self.critic = head(2 * channels, width, 1, gain=1.0)

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        cells = self.trunk((inputs.features * self.scale).permute(0, 3, 1, 2)).flatten(2)
        summary = torch.cat([cells.mean(2), cells.amax(2)], dim=1)
        states = inputs.states
        logits = self.actor(torch.cat([cells[states, :, inputs.rows], summary[states]], dim=1))
        return logits, self.critic(summary).squeeze(1)
