"""What all networks have: a distribution for every acting unit and a value for every state."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TypeVar

import torch
from torch import Tensor, nn

from gridarena._core.batch import Array
from gridarena_agents._networks.action_formats import ACTION_FORMATS, Info
from gridarena_agents._networks.distribution import MaskedCategoricals
from gridarena_agents._networks.inputs import Inputs

Layer = TypeVar("Layer", nn.Linear, nn.Conv2d, nn.ConvTranspose2d)


@dataclass(frozen=True)
class Architecture:
    kind: str
    features: int
    """The length of the observation's last axis; in grid games, its channels or its whole size."""
    choices: tuple[int, ...]
    """The number of values of each component of a unit's action."""
    width: int
    controls: str = "rows"
    shape: tuple[int, ...] = ()
    """Of one observation, for the networks that are built for it."""
    tile: int = 0
    """For pictures, the side of a cell in pixels."""
    value_heads: int = 1
    """With more than one, values get a last axis."""


class Network(nn.Module, ABC):
    per_actor = False
    """Whether the observation has a row for each unit that acts."""
    scale: Tensor
    """Brings each feature to about −1 to 1."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = architecture
        self.controls = ACTION_FORMATS[architecture.controls](architecture.choices)
        self.half_precision = False
        self.register_buffer("scale", torch.ones(architecture.features))

    @abstractmethod
    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """Logits, [actors, choices], and values, [states]."""

    def read(self, observations: Array, info: Info, every_row: bool = False) -> Inputs:
        masks = self.controls.by_actor(info[self.controls.info_keys[0]])
        return Inputs.from_env(observations, masks, self.per_actor, self.scale.device, every_row)

    def can_read(self, observations: Array, masks: Array) -> bool:
        shape = self.architecture.shape
        rows = math.prod(shape[:-1]) if self.architecture.controls == "rows" else 1
        return observations.shape == (len(masks), *shape) and (
            masks.size == len(masks) * rows * sum(self.architecture.choices)
        )

    def logits_and_values(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        with torch.autocast(self.scale.device.type, torch.bfloat16, enabled=self.half_precision):
            logits, values = self(inputs)
        return logits, values.float()

    def distribution_and_values(self, inputs: Inputs) -> tuple[MaskedCategoricals, Tensor]:
        logits, values = self.logits_and_values(inputs)
        return MaskedCategoricals(logits, inputs.masks, self.controls.sizes(inputs.masks)), values

    def after_update(self, inputs: Inputs) -> None:
        """For what is learned without gradients."""


def head(inputs: int, hidden: int, outputs: int, gain: float) -> nn.Module:
    return nn.Sequential(
        initialised(nn.Linear(inputs, hidden)),
        nn.ReLU(inplace=True),
        initialised(nn.Linear(hidden, outputs), gain),
    )


def initialised(layer: Layer, gain: float = 2**0.5) -> Layer:
    nn.init.orthogonal_(layer.weight, gain)
    assert layer.bias is not None
    nn.init.zeros_(layer.bias)
    return layer
