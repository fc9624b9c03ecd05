"""Our networks for µRTS. Both play any map size."""

import torch
from torch import Tensor, nn

from gridarena_agents._config.parts import register
from gridarena_agents._networks.base import Network, NetworkSpec, head, initialised
from gridarena_agents._networks.inputs import Inputs


@register("units")
class UnitNetwork(Network):
    """One small MLP scores every acting unit. A state's value is the mean over its units."""

    per_actor = True

    @classmethod
    def fitted(cls, spec: NetworkSpec) -> NetworkSpec | None:
        return spec if spec.observation == "units" else None

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec)
        width = spec.width
        self.trunk = initialised(nn.Linear(spec.features, width))
        self.actor = head(width, width, sum(spec.choices), gain=0.01)
        self.critic = head(width, width // 2, spec.value_heads, gain=1.0)

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        # Scaling the weights is the same as scaling the features, and there are fewer of them.
        weight = self.trunk.weight * self.scale
        hidden = nn.functional.linear(inputs.features.float(), weight, self.trunk.bias).relu_()
        values = inputs.mean_over_actors(self.critic(hidden).squeeze(1))
        return self.actor(hidden), values


@register("grid")
class PlanesNetwork(Network):
    """Convolutions over the whole grid, with the policy head run only where a unit acts."""

    any_size = True

    @classmethod
    def fitted(cls, spec: NetworkSpec) -> NetworkSpec | None:
        return spec if spec.observation == "planes" and spec.orders_cells else None

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec)
        width, channels = spec.width, max(1, spec.width // 4)
        layers: list[nn.Module] = []
        for layer, dilation in enumerate((1, 2, 4)):
            before = channels if layer else spec.features
            convolution = nn.Conv2d(before, channels, 3, padding=dilation, dilation=dilation)
            layers += [initialised(convolution), nn.ReLU()]
        self.trunk = nn.Sequential(*layers)
        self.actor = head(3 * channels, width, sum(spec.choices), gain=0.01)
        self.critic = head(2 * channels, width, spec.value_heads, gain=1.0)

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        cells = self.trunk((inputs.features * self.scale).permute(0, 3, 1, 2)).flatten(2)
        summary = torch.cat([cells.mean(2), cells.amax(2)], dim=1)
        states = inputs.states
        logits = self.actor(torch.cat([cells[states, :, inputs.rows], summary[states]], dim=1))
        return logits, self.critic(summary).squeeze(1)
