"""A per-unit network that judges the four directions with the same weights."""

import torch
from torch import Tensor, nn

from gridarena_agents._config.parts import register
from gridarena_agents._networks.base import Network, NetworkSpec, head, initialised
from gridarena_agents._networks.inputs import Inputs

_FIRST_OF_A_STEP = "up_blocked"
# Wait, harvest, return and four attacks; and for each direction a move and six products.
_UNDIRECTED, _DIRECTED = 7, 7


@register("four-way")
class FourWayNetwork(Network):
    """For the survey observation. What it learns about one direction holds for all four."""

    per_actor = True

    @classmethod
    def fitted(cls, spec: NetworkSpec) -> NetworkSpec | None:
        fits = spec.observation == "units" and _FIRST_OF_A_STEP in spec.feature_names
        return spec if fits else None

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec)
        self._own = spec.feature_names.index(_FIRST_OF_A_STEP)
        self._each = (spec.features - self._own) // 4
        width, narrow = spec.width, max(1, spec.width // 3)
        self.unit = initialised(nn.Linear(self._own, width))
        self.step = initialised(nn.Linear(self._each, narrow))
        self.unit_to_step = initialised(nn.Linear(width, narrow), gain=0.5)
        self.plan = initialised(nn.Linear(width + narrow, width))
        self.step_again = initialised(nn.Linear(narrow, narrow), gain=1.0)
        self.plan_to_step = initialised(nn.Linear(width, narrow), gain=1.0)
        self.undirected = initialised(nn.Linear(width, _UNDIRECTED), gain=0.01)
        self.directed = initialised(nn.Linear(narrow, _DIRECTED), gain=0.01)
        self.critic = head(width + narrow, narrow, spec.value_heads, gain=1.0)

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        own, each = self._own, self._each
        by_step = inputs.features[:, own:].unflatten(1, (4, each)).transpose(0, 1)
        unit = _scaled(self.unit, inputs.features[:, :own], self.scale[:own]).relu_()
        steps = _scaled(self.step, by_step, self.scale[own : own + each])
        steps = (steps + self.unit_to_step(unit)).relu_()  # [4, actors, narrow]
        summary = torch.cat([unit, 0.5 * steps.sum(0)], dim=1)
        plan = self.plan(summary).relu_()
        steps = (self.step_again(steps) + self.plan_to_step(plan)).relu_()
        directed = self.directed(steps).permute(1, 2, 0).flatten(1)
        other = self.undirected(plan)
        # In the order of the choices: wait, moves, harvest and return, products, attacks.
        parts = other[:, :1], directed[:, :4], other[:, 1:3], directed[:, 4:], other[:, 3:]
        return torch.cat(parts, dim=1), inputs.mean_over_actors(self.critic(summary).squeeze(1))


def _scaled(layer: nn.Linear, features: Tensor, scale: Tensor) -> Tensor:
    # Scaling the weights is the same as scaling the features, and there are fewer of them.
    floats = features.to(torch.float32, memory_format=torch.contiguous_format)
    return nn.functional.linear(floats, layer.weight * scale, layer.bias)
