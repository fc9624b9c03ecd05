"""The networks. Each gives a distribution for every acting unit and a value for every state."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from gridarena._batch import Array
from gridarena._errors import InputError, brief
from gridarena_agents._distribution import MaskedCategoricals
from gridarena_agents._inputs import Inputs

Layer = TypeVar("Layer", nn.Linear, nn.Conv2d)


@dataclass(frozen=True)
class Architecture:
    kind: str
    features: int
    """The length of the observation's last axis; in grid games, its channels or its whole size."""
    choices: tuple[int, ...]
    """The number of values of each component of a unit's action."""
    width: int

    def build(self) -> "Network":
        kinds: dict[str, Callable[[Architecture], Network]] = {
            "units": UnitNetwork,
            "grid": GridNetwork,
            "flat": FlatNetwork,
            "cells": CellNetwork,
        }
        return kinds[self.kind](self)


class Network(nn.Module, ABC):
    per_actor: bool
    mask_key = "action_mask"
    """The entry of `info` that `read` takes."""
    scale: Tensor
    """Brings each feature to about −1 to 1."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = architecture
        self.half_precision = False
        self.register_buffer("scale", torch.ones(architecture.features))

    def read(self, observations: Array, masks: Array) -> Inputs:
        return Inputs.from_env(observations, masks, self.per_actor, self.scale.device)

    def to_env(self, inputs: Inputs, actions: Tensor, masks: Array) -> Array:
        return inputs.to_env(actions, masks.shape[1])

    def can_read(self, observations: Array, masks: Array) -> bool:
        shape = self.architecture
        return bool(
            (observations.ndim, masks.ndim) == (3 if self.per_actor else 4, 3)
            and (observations.shape[-1], masks.shape[-1]) == (shape.features, sum(shape.choices))
            and masks.shape[:2] == (len(observations), math.prod(observations.shape[1:-1]))
        )

    def is_one_state(self, observations: Array, masks: Array) -> bool:
        return masks.ndim == 2

    def forward(self, inputs: Inputs) -> tuple[MaskedCategoricals, Tensor]:
        with torch.autocast(self.scale.device.type, torch.bfloat16, enabled=self.half_precision):
            logits, values = self.logits_and_values(inputs)
        return MaskedCategoricals(logits, inputs.masks, self.sizes(logits)), values.float()

    def sizes(self, logits: Tensor) -> tuple[int, ...]:
        return self.architecture.choices

    @abstractmethod
    def logits_and_values(self, inputs: Inputs) -> tuple[Tensor, Tensor]: ...


class UnitNetwork(Network):
    """One small MLP scores every acting unit. A state's value is the mean over its units."""

    per_actor = True

    def __init__(self, architecture: Architecture) -> None:
        super().__init__(architecture)
        width = architecture.width
        self.trunk = _initialised(nn.Linear(architecture.features, width))
        self.actor = _head(width, width, sum(architecture.choices), gain=0.01)
        self.critic = _head(width, width // 2, 1, gain=1.0)

    def logits_and_values(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        # Scaling the weights is the same as scaling the features, and there are fewer of them.
        weight = self.trunk.weight * self.scale
        hidden = nn.functional.linear(inputs.features.float(), weight, self.trunk.bias).relu_()
        by_actor = self.critic(hidden).squeeze(1).float()
        totals = by_actor.new_zeros(len(inputs.counts)).index_add(0, inputs.states, by_actor)
        return self.actor(hidden), totals / inputs.counts


class GridNetwork(Network):
    """Convolutions over the whole grid, with the policy head run only where a unit acts."""

    per_actor = False

    def __init__(self, architecture: Architecture) -> None:
        super().__init__(architecture)
        width, channels = architecture.width, max(1, architecture.width // 4)
        layers: list[nn.Module] = []
        for layer, dilation in enumerate((1, 2, 4)):
            before = channels if layer else architecture.features
            convolution = nn.Conv2d(before, channels, 3, padding=dilation, dilation=dilation)
            layers += [_initialised(convolution), nn.ReLU()]
        self.trunk = nn.Sequential(*layers)
        self.actor = _head(3 * channels, width, sum(architecture.choices), gain=0.01)
        self.critic = _head(2 * channels, width, 1, gain=1.0)

    def logits_and_values(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        cells = self.trunk((inputs.features * self.scale).permute(0, 3, 1, 2)).flatten(2)
        summary = torch.cat([cells.mean(2), cells.amax(2)], dim=1)
        states = inputs.states
        logits = self.actor(torch.cat([cells[states, :, inputs.rows], summary[states]], dim=1))
        return logits, self.critic(summary).squeeze(1)


class JointNetwork(Network):
    """For grid games: a player is one actor, who chooses one entry of its exact joint mask."""

    per_actor = False
    mask_key = "joint_action_mask"

    def read(self, observations: Array, masks: Array) -> Inputs:
        legal = masks != 0
        legal[..., 0] = False
        legal = legal.reshape(len(masks), 1, -1)
        legal[:, :, 0] = True  # of the many ways to do nothing, this one stays
        return Inputs.from_env(observations, legal, False, self.scale.device)

    def to_env(self, inputs: Inputs, actions: Tensor, masks: Array) -> Array:
        parts = np.unravel_index(actions[:, 0].cpu().numpy(), masks.shape[1:])
        return np.stack(parts, axis=1) if len(parts) > 1 else parts[0]

    def is_one_state(self, observations: Array, masks: Array) -> bool:
        return observations.ndim == 3

    def sizes(self, logits: Tensor) -> tuple[int, ...]:
        return (logits.shape[1],)


class FlatNetwork(JointNetwork):
    """An MLP over the whole observation, for games with an avatar."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__(architecture)
        width = architecture.width
        self.trunk = _initialised(nn.Linear(architecture.features, width))
        self.actor = _head(width, width, sum(architecture.choices), gain=0.01)
        self.critic = _head(width, width // 2, 1, gain=1.0)

    def can_read(self, observations: Array, masks: Array) -> bool:
        sizes = math.prod(observations.shape[1:]), math.prod(masks.shape[1:])
        wanted = self.architecture.features, *self.architecture.choices
        return len(observations) == len(masks) and sizes == wanted

    def logits_and_values(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        features, weight = inputs.features.flatten(1).float(), self.trunk.weight * self.scale
        hidden = nn.functional.linear(features, weight, self.trunk.bias).relu_()
        return self.actor(hidden), self.critic(hidden).squeeze(1)


class CellNetwork(JointNetwork):
    """Convolutions that score every action of every cell, for games with unit selection."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__(architecture)
        channels = max(1, architecture.width // 4)
        self.trunk = nn.Sequential(
            _initialised(nn.Conv2d(architecture.features, channels, 3, padding=1)),
            nn.ReLU(),
            _initialised(nn.Conv2d(channels, channels, 3, padding=2, dilation=2)),
            nn.ReLU(),
        )
        self.actor = _initialised(nn.Linear(channels, sum(architecture.choices)), gain=0.01)
        self.critic = _head(2 * channels, architecture.width, 1, gain=1.0)

    def can_read(self, observations: Array, masks: Array) -> bool:
        wanted = *masks.shape[:1], self.architecture.features, *masks.shape[1:3]
        return (
            observations.shape == wanted
            and (math.prod(masks.shape[3:]),) == self.architecture.choices
        )

    def logits_and_values(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        planes = inputs.features * self.scale[:, None, None]
        cells = self.trunk(planes.contiguous(memory_format=torch.channels_last))
        cells = cells.permute(0, 2, 3, 1).flatten(1, 2)
        summary = torch.cat([cells.mean(1), cells.amax(1)], dim=1)
        return self.actor(cells).flatten(1), self.critic(summary).squeeze(1)


def checked_device(name: object) -> torch.device:
    try:
        device = torch.device(name) if isinstance(name, str) else None
    except RuntimeError:
        device = None
    if device is None or device.type not in ("cpu", "cuda"):
        raise InputError(f"device must be cpu, cuda or cuda:N, not {brief(name)}.")
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise InputError(
            f"device is {name}, but torch {torch.__version__} finds {torch.cuda.device_count()} "
            "CUDA devices. Use cpu, or install a CUDA build of torch."
        )
    return device


def _head(inputs: int, hidden: int, outputs: int, gain: float) -> nn.Module:
    return nn.Sequential(
        _initialised(nn.Linear(inputs, hidden)),
        nn.ReLU(inplace=True),
        _initialised(nn.Linear(hidden, outputs), gain),
    )


def _initialised(layer: Layer, gain: float = 2**0.5) -> Layer:
    nn.init.orthogonal_(layer.weight, gain)
    assert layer.bias is not None
    nn.init.zeros_(layer.bias)
    return layer
