"""The ways in which environments take orders, and how a network's choices become their actions."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, TypeAlias

import numpy as np
import torch
from torch import Tensor

from gridarena._core.batch import Array
from gridarena_agents._networks.distribution import columns_of
from gridarena_agents._networks.inputs import Inputs, constant, on_device
from gym_microrts.actions import COMPONENTS_READ, GRID, KIND, WAIT

Info: TypeAlias = Mapping[str, Array]
_IS_READ = tuple(i in read for read in COMPONENTS_READ for i in range(len(GRID.sizes)))
"""By kind of order, which components of a grid action have an effect."""


class ActionFormat(ABC):
    info_keys: ClassVar[tuple[str, ...]] = ("action_mask",)
    """The entries of `info` that it reads. The first is the mask."""
    always_masked: ClassVar[int] = 0
    """How many leading components keep their masks in every regime."""
    partly_masked: ClassVar[int | None] = None
    """How many keep them with partial masks, if there is such a regime."""

    def __init__(self, choices: Sequence[int]) -> None:
        self.choices = tuple(choices)

    @classmethod
    def choices_in(cls, action_space: Any, mask_shape: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(action_space.nvec.tolist())

    def sizes(self, masks: Tensor) -> tuple[int, ...]:
        """The number of values of each component of an actor's action."""
        return self.choices

    @abstractmethod
    def by_actor(self, masks: Array) -> Array:
        """An environment's masks as [states, actors, choices]."""

    def narrowed(self, legal: Tensor, actions: Tensor, info: Info) -> Tensor | None:
        """What is legal once the first component is chosen, if the others depend on it."""
        return None

    def to_env(self, inputs: Inputs, actions: Tensor, info: Info) -> Array:
        return actions.cpu().numpy()

    def from_env(self, inputs: Inputs, actions: Array, info: Info) -> Array:
        """The reverse of `to_env`."""
        return actions

    def entries_read(self, masks: Tensor, actions: Tensor) -> Tensor:
        """The masks, less the components that an order makes no use of."""
        return masks

    @abstractmethod
    def invalid(self, legal: Tensor, actions: Tensor, info: Info) -> Tensor:
        """By actor, whether its order is one that the masks forbid."""


class Rows(ActionFormat):
    """`MicroRTS-v0`: an order for each row of the mask, which is a cell or a unit."""

    partly_masked = 1

    @classmethod
    def choices_in(cls, action_space: Any, mask_shape: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(action_space.nvec.reshape(mask_shape[0], -1)[0].tolist())

    def by_actor(self, masks: Array) -> Array:
        return masks

    def to_env(self, inputs: Inputs, actions: Tensor, info: Info) -> Array:
        return inputs.unpack(actions, info["action_mask"].shape[1])

    def from_env(self, inputs: Inputs, actions: Array, info: Info) -> Array:
        by_row = actions.reshape(len(actions), -1, len(self.choices))
        states, rows = torch.stack([inputs.states, inputs.rows]).cpu().numpy()
        return np.asarray(by_row[states, rows])

    def invalid(self, legal: Tensor, actions: Tensor, info: Info) -> Tensor:
        allowed = _allowed(legal, actions, self.choices)
        if len(self.choices) == 1:
            return (actions[:, 0] != 0) & ~allowed[:, 0]
        return _invalid_orders(allowed, actions)

    def entries_read(self, masks: Tensor, actions: Tensor) -> Tensor:
        if len(self.choices) == 1:
            return masks
        read = _components_read(actions)
        sizes = constant(self.choices, actions.device)
        return masks & read.repeat_interleave(sizes, dim=1, output_size=masks.shape[1])


class OneOrder(ActionFormat):
    """The papers' tasks: one action of several components, with a flat mask."""

    def by_actor(self, masks: Array) -> Array:
        return masks[:, np.newaxis]

    def invalid(self, legal: Tensor, actions: Tensor, info: Info) -> Tensor:
        """For the two representations, whose actions end with a type and a direction."""
        return (actions[:, -2] != 0) & ~_allowed(legal, actions, self.choices).all(1)


class UnitFirst(OneOrder):
    """Unit action simulation: the unit is drawn first, and its own mask holds for the rest."""

    info_keys = ("action_mask", "unit_masks")
    always_masked = 1
    partly_masked = 2

    def narrowed(self, legal: Tensor, actions: Tensor, info: Info) -> Tensor:
        of_unit = info["unit_masks"][np.arange(len(actions)), actions[:, 0].cpu().numpy()] != 0
        units = legal[:, : self.choices[0]]
        return torch.cat([units, on_device(of_unit, legal.device)], dim=1)

    def invalid(self, legal: Tensor, actions: Tensor, info: Info) -> Tensor:
        return _invalid_orders(_allowed(legal, actions, self.choices)[:, 1:], actions[:, 1:])


class Joint(ActionFormat):
    """Grid games: a player is one actor, who chooses one entry of its exact joint mask."""

    info_keys = ("joint_action_mask",)

    @classmethod
    def choices_in(cls, action_space: Any, mask_shape: tuple[int, ...]) -> tuple[int, ...]:
        return (math.prod(mask_shape),)

    def sizes(self, masks: Tensor) -> tuple[int, ...]:
        return (masks.shape[1],)

    def by_actor(self, masks: Array) -> Array:
        legal: Array = masks != 0
        legal[..., 0] = False
        legal = legal.reshape(len(masks), 1, -1)
        legal[:, :, 0] = True  # of the many ways to do nothing, this one stays
        return legal

    def to_env(self, inputs: Inputs, actions: Tensor, info: Info) -> Array:
        parts = np.unravel_index(actions[:, 0].cpu().numpy(), info["joint_action_mask"].shape[1:])
        return np.stack(parts, axis=1) if len(parts) > 1 else parts[0]

    def from_env(self, inputs: Inputs, actions: Array, info: Info) -> Array:
        parts = actions.reshape(len(actions), -1).T
        joint = np.ravel_multi_index(tuple(parts), info["joint_action_mask"].shape[1:])
        return np.asarray(joint * (parts[-1] != 0))[:, np.newaxis]

    def invalid(self, legal: Tensor, actions: Tensor, info: Info) -> Tensor:
        ids: int = info["joint_action_mask"].shape[-1]
        return (actions[:, 0] % ids != 0) & ~legal.gather(1, actions)[:, 0]


ACTION_FORMATS: dict[str, type[ActionFormat]] = {
    "rows": Rows,
    "one order": OneOrder,
    "unit first": UnitFirst,
    "joint": Joint,
}


def _allowed(legal: Tensor, actions: Tensor, choices: Sequence[int]) -> Tensor:
    return legal.gather(1, columns_of(actions, choices))


def _invalid_orders(allowed: Tensor, orders: Tensor) -> Tensor:
    return (orders[:, KIND] != WAIT) & (_components_read(orders) & ~allowed).any(1)


def _components_read(orders: Tensor) -> Tensor:
    return constant(_IS_READ, orders.device).view(len(COMPONENTS_READ), -1)[orders[:, KIND]] != 0
