"""What all networks have: a distribution for every acting unit and a value for every state."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from gridarena._base.errors import InputError
from gridarena._core.batch import Array
from gridarena_agents._config.parts import NETWORK, blamed_on, find_part
from gridarena_agents._networks.action_formats import ACTION_FORMATS, Info
from gridarena_agents._networks.distribution import MaskedCategoricals
from gridarena_agents._networks.inputs import Inputs, on_device

Layer = TypeVar("Layer", nn.Linear, nn.Conv2d, nn.ConvTranspose2d)


@dataclass(frozen=True)
class NetworkSpec:
    """The sizes and kinds that a network is built for. Checkpoints store it."""

    name: str
    """The name under which the network is registered."""
    features: int
    """The length of an actor's features, for a `per_actor` network. For any other, the number of
    planes, channels or columns."""
    choices: tuple[int, ...]
    """The number of values of each component of an actor's action."""
    width: int
    """The run's `width` setting."""
    action_format: str = "rows"
    """How an action is made. `"rows"`: an order for each actor (µRTS). `"one order"` or `"unit
    first"`: one order a step (the tasks). `"joint"`: one choice among all whole actions (grid
    games)."""
    shape: tuple[int, ...] = ()
    """The shape of one observation in training."""
    tile: int = 0
    """For image observations, the side of a cell in pixels; otherwise 0."""
    value_heads: int = 1
    """How many values each state has. With more than one, as for curiosity, values get a last axis.
    """
    observation: str = ""
    """The kind of observation: `"units"`, `"planes"`, `"table"` or `"features"` in µRTS, and
    `"channels"`, `"pictures"` or `"entities"` in grid games."""
    feature_names: tuple[str, ...] = field(default=(), repr=False)
    """The environment's names of the planes, channels or columns."""
    centre_on: tuple[str, ...] = ()
    """The types that the avatar can have, if one avatar moves about in a view of the whole level.
    Otherwise it is empty."""
    action_shape: tuple[int, ...] = ()
    """The shape of one slot's mask."""
    options: dict[str, Any] = field(default_factory=dict, hash=False)
    """The keywords that the network's constructor gets."""
    seats: int = field(default=1, repr=False)
    """How many copies of the network there are: one for each seat with `per_seat`, or else 1."""

    @property
    def orders_cells(self) -> bool:
        """Whether these are µRTS's grid actions, so that an actor's row is its cell."""
        return self.action_format == "rows" and len(self.choices) > 1

    @property
    def channels_first(self) -> bool:
        """Whether an observation's channels are its first axis, as in grid games, or its last."""
        return self.observation in ("channels", "pictures")


class Network(nn.Module, ABC):
    """The base class of networks. Write `__init__(self, spec)` and `forward`, and `register` it.

    A network maps a batch of states to logits for each actor and a value for each state. An *actor*
    is a unit that gets an order in this step; in a task or a grid game it is the player. The
    trainer applies the masks.
    """

    part_kind: ClassVar[str] = NETWORK
    """:meta private:"""
    per_actor = False
    """Set this to get a row of `inputs.features` for each actor, instead of whole observations. In
    a task or a grid game, that row is the flattened observation."""
    any_size = False
    """Set this if the network can read observations of other sizes than those of its training."""
    memory_size = 0
    """Set this to carry that many numbers from one step to the next; see `Inputs.unroll`."""
    info_keys: Sequence[str] = ()
    """List here the entries of the environment's `info` that you want in `inputs.info`."""
    scale: Tensor
    """A factor for each feature, [spec.features], that brings it to about −1 to 1."""

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__()
        self.spec = spec
        """What the network was built for."""
        self.action_format = ACTION_FORMATS[spec.action_format](spec.choices)
        """:meta private:"""
        self.half_precision = False
        """Whether `outputs` runs the network in bfloat16."""
        self.register_buffer("scale", torch.ones(spec.features))

    @abstractmethod
    def forward(self, inputs: Inputs) -> tuple[Tensor, ...]:
        """Override this to return logits, [actors, sum(spec.choices)], and values, [states].

        A network with memory also returns each state's new memory, [states, memory_size].
        """

    @classmethod
    def fitted(cls, spec: NetworkSpec) -> NetworkSpec | None:
        """Return the spec to build this network from, or None if it cannot play the game."""
        if not cls.per_actor:
            return spec
        if spec.action_format != "rows":
            return replace(spec, features=math.prod(spec.shape))
        has_rows = spec.observation == ("planes" if spec.orders_cells else "units")
        return spec if has_rows else None

    def after_update(self, inputs: Inputs) -> None:
        """Override this to learn without gradients. It gets each rollout's states."""

    def distribution_and_values(self, inputs: Inputs) -> tuple[MaskedCategoricals, Tensor]:
        """Run the network, and return the policy under `inputs.masks` and each state's value."""
        logits, values, *_ = self.outputs(inputs)
        sizes = self.action_format.sizes(inputs.masks)
        return MaskedCategoricals(logits, inputs.masks, sizes), values

    def outputs(self, inputs: Inputs) -> tuple[Tensor, ...]:
        """Run `forward` in the run's precision, check its shapes, and return its results."""
        part = find_part(NETWORK, self.spec.name)
        autocast = torch.autocast(self.scale.device.type, torch.bfloat16, self.half_precision)
        with blamed_on(part, f" on features of shape {list(inputs.features.shape)}"), autocast:
            outputs = self(inputs)
        states, heads = len(inputs.counts), self.spec.value_heads
        wanted = {
            "logits [actors, choices]": inputs.masks.shape,
            "values [states, value_heads]" if heads > 1 else "values [states]": (
                (states, heads) if heads > 1 else (states,)
            ),
            **({"memory [states, size]": (states, self.memory_size)} if self.memory_size else {}),
        }
        several = outputs if isinstance(outputs, tuple | list) else [outputs]
        shapes = [getattr(one, "shape", ()) for one in several]
        if shapes != list(wanted.values()):
            needed = " and ".join(f"{name} = {list(shape)}" for name, shape in wanted.items())
            raise InputError(
                f"The {part} returned the shapes {[list(shape) for shape in shapes]}. Its forward "
                f"must return {needed}."
            )
        return outputs[0], *(one.float() for one in outputs[1:])

    @property
    def keys_read(self) -> tuple[str, ...]:
        """The entries of `info` that the network needs in order to act. The first is the mask."""
        starts = ["episode_start"] if self.memory_size else []
        return *self.action_format.info_keys, *self.info_keys, *starts

    def read(self, observations: Array, info: Info, every_row: bool = False) -> Inputs:
        """Pack a vector environment's observations and info as this network's `Inputs`.

        With `every_row`, rows that have no legal choice become actors too.
        """
        masks = self.action_format.by_actor(info[self.action_format.info_keys[0]])
        device = self.scale.device
        inputs = Inputs.pack(observations, masks, self.per_actor, device, every_row)
        if not self.info_keys:
            return inputs
        entries = {key: on_device(np.array(info[key]), device) for key in self.info_keys}
        return replace(inputs, info=entries)

    def can_read(self, observations: Array, masks: Array) -> bool:
        """Return whether a batch of observations and masks has shapes that the network can read."""
        spec, states = self.spec, len(masks)
        if spec.action_format == "rows":
            if masks.ndim != 3 or masks.shape[2] != sum(spec.choices):
                return False
            rows = math.prod(observations.shape[1:-1])
            if (self.per_actor or spec.orders_cells) and rows != masks.shape[1]:
                return False
        elif masks.size != states * sum(spec.choices):
            return False
        if not self.any_size and not (self.per_actor and spec.action_format == "rows"):
            return observations.shape == (states, *spec.shape)
        axis = 1 if spec.channels_first else -1
        return (observations.ndim, len(observations)) == (1 + len(spec.shape), states) and (
            observations.shape[axis] == spec.features
        )


def head(inputs: int, hidden: int, outputs: int, gain: float) -> nn.Module:
    """Return two linear layers with a ReLU between them. A small `gain` starts outputs near 0."""
    return nn.Sequential(
        initialised(nn.Linear(inputs, hidden)),
        nn.ReLU(inplace=True),
        initialised(nn.Linear(hidden, outputs), gain),
    )


def initialised(layer: Layer, gain: float = 2**0.5) -> Layer:
    """Give a layer orthogonal weights and a zero bias, as is usual for PPO, and return it."""
    nn.init.orthogonal_(layer.weight, gain)
    assert layer.bias is not None
    nn.init.zeros_(layer.bias)
    return layer
