"""A network for grid games that carries over to other levels and sizes."""

import torch
from torch import Tensor, nn

from gridarena_agents._config.parts import register
from gridarena_agents._networks.base import Network, NetworkSpec, head, initialised
from gridarena_agents._networks.inputs import Inputs

_OBJECTS_IN_A_LEVEL = 40


@register("centred")
class CentredNetwork(Network):
    """An MLP over the level as it lies round the avatar. What is beyond `reach` shows at the edge.

    Few cells hold anything, so the first layer adds up a vector for each entry that is not 0.
    """

    any_size = True

    @classmethod
    def fitted(cls, spec: NetworkSpec) -> NetworkSpec | None:
        return spec if spec.observation == "channels" and spec.centre_on else None

    def __init__(self, spec: NetworkSpec, reach: int = 8) -> None:
        super().__init__(spec)
        self.reach, self.side, width = reach, 2 * reach + 1, spec.width
        self.avatars = [spec.feature_names.index(name) for name in spec.centre_on]
        size = spec.features * self.side**2, width
        self.entries = nn.Parameter(torch.randn(size) * 0.5 / _OBJECTS_IN_A_LEVEL**0.5)
        self.trunk = initialised(nn.Linear(width, width))
        self.actor = head(width, width, sum(spec.choices), gain=0.01)
        self.critic = head(width, width // 2, spec.value_heads, gain=1.0)

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        levels = inputs.features
        height, reach = levels.shape[3], self.reach
        centres = levels[:, self.avatars].amax(1).flatten(1).argmax(1)
        states, channels, x, y = levels.nonzero(as_tuple=True)
        across = (x - (centres // height)[states]).clamp_(-reach, reach) + reach
        down = (y - (centres % height)[states]).clamp_(-reach, reach) + reach
        hidden = nn.functional.embedding_bag(
            (channels * self.side + across) * self.side + down,
            self.entries,
            torch.searchsorted(states.contiguous(), torch.arange(len(levels), device=x.device)),
            mode="sum",
            per_sample_weights=levels[states, channels, x, y] * self.scale[channels],
        ).relu()
        hidden = hidden + self.trunk(hidden).relu_()
        return self.actor(hidden), self.critic(hidden).squeeze(1)
