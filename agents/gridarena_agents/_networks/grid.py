"""The networks for grid games."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from gridarena._core.batch import Array
from gridarena_agents._config.parts import register
from gridarena_agents._networks.base import Network, NetworkSpec, head, initialised
from gridarena_agents._networks.inputs import Inputs

_TILE_CHANNELS = 16
_FEWEST_ROWS_TO_COMPARE = 64


class Tiles(nn.Module):
    """Makes planes of a picture, [3, x, y], with a convolution that reads one cell at a time."""

    def __init__(self, tile: int, channels: int) -> None:
        super().__init__()
        self.layer = initialised(nn.Conv2d(3, channels, tile, stride=tile))

    def forward(self, pictures: Tensor) -> Tensor:
        planes: Tensor = self.layer(pictures)
        return planes.relu_()


@register("flat")
class FlatNetwork(Network):
    """An MLP over the whole observation, for games with an avatar."""

    background: Tensor
    """Taken from each picture, or its floor and walls would drown the few pixels that change."""

    @classmethod
    def fitted(cls, spec: NetworkSpec) -> NetworkSpec | None:
        if not spec.channels_first:
            return None
        return spec if spec.tile else replace(spec, features=math.prod(spec.shape))

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec)
        width, size = spec.width, spec.features
        if tile := spec.tile:
            self.register_buffer("background", torch.zeros(spec.shape))
            self.tiles = Tiles(tile, _TILE_CHANNELS)
            size = _TILE_CHANNELS * math.prod(side // tile for side in spec.shape[1:])
        self.trunk = initialised(nn.Linear(size, width))
        self.actor = head(width, width, sum(spec.choices), gain=0.01)
        self.critic = head(width, width // 2, spec.value_heads, gain=1.0)

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        if self.spec.tile:
            changes = _scaled(inputs, self.scale).sub_(self.background * self.scale[:, None, None])
            hidden = self.trunk(self.tiles(changes).flatten(1)).relu_()
        else:
            weight = self.trunk.weight * self.scale
            hidden = linear_of_changes(inputs.features.flatten(1), weight, self.trunk.bias).relu_()
        return self.actor(hidden), self.critic(hidden).squeeze(1)


@register("cells")
class CellNetwork(Network):
    """Convolutions that score every action of every cell, for games with unit selection."""

    @classmethod
    def fitted(cls, spec: NetworkSpec) -> NetworkSpec | None:
        choices = (math.prod(spec.action_shape[2:]),)
        return replace(spec, choices=choices) if _selects_cells(spec) else None

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec)
        channels, tile = max(1, spec.width // 4), spec.tile
        self.trunk = nn.Sequential(
            *([Tiles(tile, _TILE_CHANNELS)] if tile else []),
            initialised(
                nn.Conv2d(_TILE_CHANNELS if tile else spec.features, channels, 3, padding=1)
            ),
            nn.ReLU(),
            initialised(nn.Conv2d(channels, channels, 3, padding=2, dilation=2)),
            nn.ReLU(),
        )
        self.actor = initialised(nn.Linear(channels, sum(spec.choices)), gain=0.01)
        self.critic = head(2 * channels, spec.width, spec.value_heads, gain=1.0)

    def can_read(self, observations: Array, masks: Array) -> bool:
        pixels = [side * max(1, self.spec.tile) for side in masks.shape[1:3]]
        return (
            observations.shape == (len(masks), self.spec.features, *pixels)
            and (math.prod(masks.shape[3:]),) == self.spec.choices
        )

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        cells = self.trunk(_scaled(inputs, self.scale)).permute(0, 2, 3, 1).flatten(1, 2)
        summary = torch.cat([cells.mean(1), cells.amax(1)], dim=1)
        return self.actor(cells).flatten(1), self.critic(summary).squeeze(1)


class PooledTrunk(nn.Module):
    """The Griddly paper's: four convolutions and the mean of each channel, for any level size.

    The paper repeats the means 32 times before its linear layer, which adds nothing to what that
    layer can express. They are not repeated here.
    """

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__()
        width, tile = spec.width, spec.tile
        half, whole = max(1, width // 16), max(1, width // 8)
        layers: list[nn.Module] = [Tiles(tile, half)] if tile else []
        sizes = half if tile else spec.features, half, whole, whole, whole
        for before, after in pairwise(sizes):
            layers += [initialised(nn.Conv2d(before, after, 3, padding=1)), nn.ReLU(inplace=True)]
        self.convolutions = nn.Sequential(*layers)
        self.mlp = head(whole, width, width, gain=2**0.5)

    def forward(self, planes: Tensor) -> Tensor:
        features: Tensor = self.mlp(self.convolutions(planes).mean((2, 3)))
        return features


@register("pooled")
class PooledNetwork(Network):
    """The Griddly paper's agent, which has a width of 512."""

    @classmethod
    def fitted(cls, spec: NetworkSpec) -> NetworkSpec | None:
        return spec if spec.channels_first and not _selects_cells(spec) else None

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec)
        width = spec.width
        self.trunk = PooledTrunk(spec)
        self.actor = nn.Sequential(
            initialised(nn.Linear(width, width), gain=0.01),
            nn.ReLU(inplace=True),
            initialised(nn.Linear(width, sum(spec.choices)), gain=0.01),
        )
        self.extra = initialised(nn.Linear(width, width), gain=0.1)
        self.critic = initialised(nn.Linear(width, spec.value_heads), gain=0.01)

    def can_read(self, observations: Array, masks: Array) -> bool:
        return (
            observations.ndim == 4
            and observations.shape[:2] == (len(masks), self.spec.features)
            and (math.prod(masks.shape[1:]),) == self.spec.choices
        )

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        hidden = self.trunk(_scaled(inputs, self.scale))
        return self.actor(hidden), self.critic(hidden + self.extra(hidden).relu()).squeeze(1)


def linear_of_changes(rows: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """`linear`, but what all rows share is multiplied only once. That is most of a level."""
    if rows.is_cuda or len(rows) < _FEWEST_ROWS_TO_COMPARE:
        return nn.functional.linear(rows.float(), weight, bias)
    array = rows.numpy()
    lowest = array.min(0)
    varies = array.max(0) != lowest
    columns = np.flatnonzero(varies)
    shared = torch.from_numpy((lowest * ~varies).astype(np.float32))
    changes = torch.from_numpy(array.take(columns, axis=1)).float()
    weights = weight.index_select(1, torch.from_numpy(columns))
    return nn.functional.linear(changes, weights, bias.addmv(weight, shared))


def _selects_cells(spec: NetworkSpec) -> bool:
    """Whether an action begins with a cell of the observation."""
    cell = spec.action_shape[:-1][:2]
    return (
        spec.channels_first and tuple(side * max(1, spec.tile) for side in cell) == spec.shape[1:]
    )


def _scaled(inputs: Inputs, scale: Tensor) -> Tensor:
    planes = inputs.features * scale[:, None, None]
    return planes.contiguous(memory_format=torch.channels_last)
