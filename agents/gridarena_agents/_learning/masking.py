"""The masking regimes of Huang and Ontañón (2020) and Huang et al. (2021).

A regime has one mask for drawing an action, and one for the log-probability that PPO learns from.
The rollout stores the second, so the update is the same for all of them.
"""

from collections.abc import Mapping
from typing import Any, ClassVar

import torch
from torch import Tensor

from gridarena._base.errors import InputError
from gridarena_agents._config.parts import MASKS, Part, blamed_on, find_part, register
from gridarena_agents._networks.action_formats import ACTION_FORMATS
from gridarena_agents._networks.base import NetworkSpec


class MaskTransform:
    """Changes the masks that an agent acts and learns under. The setting `masks` names one.

    Masks are bool tensors, [actors, choices]. Return new ones, and leave the arguments as they are.
    """

    part_kind: ClassVar[str] = MASKS
    part: Part
    allows_invalid = True
    """Whether an order can be invalid. If so, such orders are counted, and can be penalised."""
    orders_every_cell = False
    """Whether a network over the grid must order every cell, not knowing which hold its units."""
    progress = 1.0
    """From 0 to 1 over the training, for schedules. A loaded agent has that of its checkpoint."""

    def __init__(self, spec: NetworkSpec) -> None:
        self.spec = spec
        self.action_format = ACTION_FORMATS[spec.action_format](spec.choices)

    def for_acting(self, legal: Tensor, generator: torch.Generator) -> Tensor:
        """The mask under which actions are drawn. Draw any random numbers from `generator`."""
        return legal

    def for_learning(self, legal: Tensor, acting: Tensor) -> Tensor:
        """The mask under which PPO computes log-probabilities. It must allow all of `acting`."""
        return acting


def new_transform(name: str, spec: NetworkSpec, options: Mapping[str, Any]) -> MaskTransform:
    part = find_part(MASKS, name)
    with blamed_on(part):
        transform: MaskTransform = part.make(spec, **part.options_from(options))
    transform.part = part
    return transform


@register("full")
class Full(MaskTransform):
    allows_invalid = False


@register("naive")
class Naive(Full):
    def for_learning(self, legal: Tensor, acting: Tensor) -> Tensor:
        # A component with no legal entry was not drawn, so there is nothing to learn about it.
        parts = legal.split(self.action_format.sizes(legal), dim=1)
        return torch.cat([part.any(1, keepdim=True).expand_as(part) for part in parts], dim=1)


@register("none")
class Unmasked(MaskTransform):
    orders_every_cell = True

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec)
        self._masked_components = self.action_format.always_masked

    def for_acting(self, legal: Tensor, generator: torch.Generator) -> Tensor:
        kept = sum(self.action_format.sizes(legal)[: self._masked_components])
        return legal | (torch.arange(legal.shape[1], device=legal.device) >= kept)


@register("partial")
class Partial(Unmasked):
    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec)
        if self.action_format.partly_masked is None or len(spec.choices) == 1:
            raise InputError(
                'masks is "partial", which needs µRTS\'s grid actions or unit action simulation. '
                "Here use full, naive or none."
            )
        self._masked_components = self.action_format.partly_masked
