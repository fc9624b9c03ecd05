"""The local representation (Huang and Ontañón 2019), for the whole game of µRTS."""

import torch
from torch import Tensor, nn

from gridarena._base.errors import whole_number
from gridarena_agents._config.parts import register
from gridarena_agents._networks.base import Network, NetworkSpec, head, initialised
from gridarena_agents._networks.inputs import Inputs


@register("window")
class Window(Network):
    """One MLP reads the planes within `radius` cells of each acting unit, on a map of any size.

    Beyond the map's edge every plane is 0. A state's value is the mean over its acting units.
    """

    any_size = True

    @classmethod
    def fitted(cls, spec: NetworkSpec) -> NetworkSpec | None:
        return spec if spec.observation == "planes" and spec.orders_cells else None

    def __init__(self, spec: NetworkSpec, radius: int = 3) -> None:
        super().__init__(spec)
        self.radius = whole_number("radius", radius, 0, 64)
        width = spec.width
        self.trunk = initialised(nn.Linear((2 * radius + 1) ** 2 * spec.features, width))
        self.actor = head(width, width, sum(spec.choices), gain=0.01)
        self.critic = head(width, width // 2, spec.value_heads, gain=1.0)

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        windows = self.windows(inputs)
        # Scaling the weights is the same as scaling the planes, and there are fewer of them.
        weight = self.trunk.weight * self.scale.repeat(windows.shape[1])
        hidden = nn.functional.linear(windows.flatten(1).float(), weight, self.trunk.bias).relu_()
        return self.actor(hidden), inputs.mean_over_actors(self.critic(hidden).squeeze(1))

    def windows(self, inputs: Inputs) -> Tensor:
        """[actors, cells of the window row by row, planes]."""
        radius, width = self.radius, inputs.features.shape[2]
        padded = nn.functional.pad(inputs.features, (0, 0, *[radius] * 4))
        _, rows, columns, planes = padded.shape
        corners = (inputs.states * rows + inputs.rows // width) * columns + inputs.rows % width
        steps = torch.arange(2 * radius + 1, device=corners.device)
        cells = corners[:, None] + (steps[:, None] * columns + steps).flatten()
        return padded.reshape(-1, planes).index_select(0, cells.flatten()).view(*cells.shape, -1)
