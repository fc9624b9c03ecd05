"""The networks of the µRTS papers. Each is built for one map size."""

import math
from abc import abstractmethod
from itertools import pairwise

import torch
from torch import Tensor, nn

from gridarena._base.errors import InputError
from gridarena_agents._config.parts import register
from gridarena_agents._networks.base import Network, NetworkSpec, initialised
from gridarena_agents._networks.inputs import Inputs
from gridarena_agents._networks.moments import RunningMoments


class _FixedMapNetwork(Network):
    @classmethod
    def fitted(cls, spec: NetworkSpec) -> NetworkSpec | None:
        by_unit = spec.action_format == "rows" and not spec.orders_cells
        return spec if spec.observation == "planes" and not by_unit else None

    def planes(self, inputs: Inputs) -> Tensor:
        """Channels stay last in memory, which is several times faster for pooling on a CPU."""
        return inputs.features.float().mul_(self.scale).permute(0, 3, 1, 2)

    def logit_count(self) -> int:
        """GridNet has logits for every cell, and the tasks for one order."""
        shape = self.spec
        return sum(shape.choices) * (
            math.prod(shape.shape[:2]) if shape.action_format == "rows" else 1
        )

    def logits(self, layer: nn.Linear, hidden: Tensor, inputs: Inputs) -> Tensor:
        """The layer's outputs for the actors, of which GridNet has a few among many cells."""
        choices = sum(self.spec.choices)
        cells = layer.out_features // choices
        all_act = len(inputs.rows) == len(hidden) * cells
        # On a GPU one large product costs less than a small one for each cell.
        if all_act or hidden.is_cuda:
            every: Tensor = layer(hidden).view(-1, choices)
            return every if all_act else every[inputs.states * cells + inputs.rows]
        order = inputs.rows.argsort(stable=True)
        used, counts = inputs.rows[order].unique_consecutive(return_counts=True)
        weights = layer.weight.view(cells, choices, -1).index_select(0, used)
        groups = hidden.index_select(0, inputs.states[order]).split(counts.tolist())
        by_cell = torch.cat(list(map(nn.functional.linear, groups, weights)))
        biases = layer.bias.view(cells, choices).index_select(0, inputs.rows)
        return by_cell.index_select(0, order.argsort()) + biases


class _SharedTrunk(_FixedMapNetwork):
    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec)
        self.trunk = _then_linear(self.convolutions(), spec)
        self.actor = initialised(nn.Linear(spec.width, self.logit_count()), gain=0.01)
        self.critic = initialised(nn.Linear(spec.width, spec.value_heads), gain=1.0)

    @abstractmethod
    def convolutions(self) -> list[nn.Module]: ...

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        hidden = self.trunk(self.planes(inputs))
        return self.logits(self.actor, hidden, inputs), self.critic(hidden).squeeze(1)


@register("small")
class Small(_SharedTrunk):
    """Of the Gym-µRTS and action guidance papers. A map under 5×5 has no room for its stride."""

    def convolutions(self) -> list[nn.Module]:
        stride = 2 if min(self.spec.shape[:2]) >= 5 else 1
        return [*_convolution(self.spec.features, 16, 3, stride), *_convolution(16, 32, 2)]


@register("impala")
class Impala(_SharedTrunk):
    """IMPALA-CNN (Espeholt et al. 2018). Its convolutions keep PyTorch's initialisation."""

    def convolutions(self) -> list[nn.Module]:
        layers: list[nn.Module] = []
        for before, after in pairwise((self.spec.features, 16, 32, 32)):
            layers += [nn.Conv2d(before, after, 3, padding=1), nn.MaxPool2d(3, 2, padding=1)]
            layers += [_Residual(after), _Residual(after)]
        return [*layers, nn.ReLU()]


class _Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.first, self.second = (nn.Conv2d(channels, channels, 3, padding=1) for _ in range(2))

    def forward(self, planes: Tensor) -> Tensor:
        change: Tensor = self.second(self.first(planes.relu()).relu_())
        return planes + change


@register("encoder-decoder")
class EncoderDecoder(_FixedMapNetwork):
    """GridNet's. A map that is down to one cell before the fourth stage gets fewer stages."""

    channels: tuple[int, ...] = (32, 64, 128, 256)
    rectifies_code = False

    @classmethod
    def fitted(cls, spec: NetworkSpec) -> NetworkSpec | None:
        return super().fitted(spec) if spec.orders_cells else None

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec)
        height, width, features = spec.shape
        channels = self.channels[: max(1, (max(height, width) - 1).bit_length())]
        self.encoder = nn.ModuleList(
            initialised(nn.Conv2d(before, after, 3, padding=1))
            for before, after in pairwise((features, *channels))
        )
        self.decoder = nn.ModuleList(
            initialised(nn.ConvTranspose2d(before, after, 3, 2, padding=1, output_padding=1))
            for before, after in pairwise((*channels[::-1], sum(spec.choices)))
        )
        shrink = 2 ** len(channels)
        code = channels[-1] * math.ceil(height / shrink) * math.ceil(width / shrink)
        self.critic = nn.ModuleList(
            [
                initialised(nn.Linear(code, 128), gain=1.0),
                initialised(nn.Linear(128, spec.value_heads), gain=1.0),
            ]
        )

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        planes = self.planes(inputs)
        for layer in self.encoder:
            planes = nn.functional.max_pool2d(layer(planes), 3, 2, padding=1)
            if self.rectifies_code or layer is not self.encoder[-1]:
                planes = planes.relu()
        values = self.critic[1](self.critic[0](planes.flatten(1)).relu_()).squeeze(1)
        *hidden, last = self.decoder
        for layer in hidden:
            planes = layer(planes).relu_()
        assert isinstance(last, nn.ConvTranspose2d)
        height, width, _ = self.spec.shape
        if len(inputs.rows) == len(planes) * height * width:
            return last(planes)[:, :, :height, :width].permute(0, 2, 3, 1).flatten(0, 2), values
        y, x = inputs.rows // width, inputs.rows % width
        return _transposed_at(last, planes, inputs.states, y, x), values


@register("shallow")
class Shallow(EncoderDecoder):
    """The two-stage encoder-decoder of the agent that Gym-µRTS has published since 2023."""

    channels = (32, 64)
    rectifies_code = True


def _transposed_at(
    layer: nn.ConvTranspose2d, planes: Tensor, states: Tensor, y: Tensor, x: Tensor
) -> Tensor:
    """The layer's output at the few cells that act, for kernel 3, stride 2 and padding 1."""
    _, channels, height, width = planes.shape
    taps = torch.arange(3, device=planes.device)
    # Tap k carries input i to output 2i + k − 1.
    twice_y, twice_x = (y[:, None] + 1 - taps)[:, :, None], (x[:, None] + 1 - taps)[:, None]
    used = (twice_y % 2 == 0) & (twice_y < 2 * height) & (twice_x % 2 == 0) & (twice_x < 2 * width)
    sources = ((states[:, None, None] * height + twice_y // 2) * width + twice_x // 2) * used
    cells = planes.permute(0, 2, 3, 1).reshape(-1, channels)
    read = cells.index_select(0, sources.flatten()) * used.view(-1, 1)
    weight = layer.weight.permute(1, 2, 3, 0).flatten(1)
    return nn.functional.linear(read.view(len(states), -1), weight, layer.bias)


@register("mining")
class Mining(_FixedMapNetwork):
    """The masking paper's: separate policy and value networks, over standardized planes."""

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec)
        self.moments = RunningMoments(spec.shape)
        self.actor, self.critic = (
            _then_linear(self._convolutions(), spec).append(
                initialised(nn.Linear(spec.width, outputs), gain)
            )
            for outputs, gain in ((self.logit_count(), 0.01), (spec.value_heads, 1.0))
        )

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        planes = self.moments.standardized(inputs.features, limit=10).permute(0, 3, 1, 2)
        *trunk, last = self.actor
        assert isinstance(last, nn.Linear)
        hidden = nn.Sequential(*trunk)(planes)
        return self.logits(last, hidden, inputs), self.critic(planes).squeeze(1)

    def after_update(self, inputs: Inputs) -> None:
        self.moments.add(inputs.features)

    def _convolutions(self) -> list[nn.Module]:
        side, features = min(self.spec.shape[:2]), self.spec.features
        if side < 5:
            return _convolution(features, 16, 2)
        first = _convolution(features, 16, 3)
        if side <= 16:
            return [*first, *_convolution(16, 32, 3)]
        return [*first, nn.MaxPool2d(2), *_convolution(16, 32, 2), nn.MaxPool2d(2)]


@register("mlp")
class Mlp(Network):
    """The representation paper's: two MLPs over the whole observation."""

    @classmethod
    def fitted(cls, spec: NetworkSpec) -> NetworkSpec | None:
        return spec if spec.action_format in ("one order", "unit first") else None

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec)
        size = math.prod(spec.shape)
        self.actor = _mlp((size, 120, 84, sum(spec.choices)), gain=0.01)
        self.critic = _mlp((size, 64, spec.value_heads), gain=1.0)

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        features = inputs.features.flatten(1).float()
        return self.actor(features), self.critic(features).squeeze(1)


def _mlp(sizes: tuple[int, ...], gain: float) -> nn.Module:
    layers: list[nn.Module] = []
    for before, after in pairwise(sizes[:-1]):
        layers += [initialised(nn.Linear(before, after)), nn.ReLU(inplace=True)]
    return nn.Sequential(*layers, initialised(nn.Linear(sizes[-2], sizes[-1]), gain))


def _convolution(before: int, after: int, kernel: int, stride: int = 1) -> list[nn.Module]:
    return [initialised(nn.Conv2d(before, after, kernel, stride)), nn.ReLU(inplace=True)]


def _then_linear(convolutions: list[nn.Module], spec: NetworkSpec) -> nn.Sequential:
    height, width, features = spec.shape
    layers = nn.Sequential(*convolutions, nn.Flatten())
    try:
        size = layers(torch.zeros(1, features, height, width)).shape[1]
    except RuntimeError:
        raise InputError(
            f"A {width}×{height} map is too small for the network {spec.name!r}. "
            "Choose a larger map or another network."
        ) from None
    return layers.extend([initialised(nn.Linear(size, spec.width)), nn.ReLU(inplace=True)])
