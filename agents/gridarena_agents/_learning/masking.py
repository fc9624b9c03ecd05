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
    """The base class of parts that change the masks which an agent acts and learns under.

    Override `for_acting` or `for_learning`, `register` the class, and give its name as the setting
    `masks`. Masks are bool tensors, [actors, choices]. Return new ones, and leave the arguments as
    they are.
    """

    part_kind: ClassVar[str] = MASKS
    """:meta private:"""
    part: Part
    """:meta private:"""
    allows_invalid = True
    """Whether the transform lets invalid orders through. They are then counted, and can be
    penalised."""
    orders_every_cell = False
    """Set this to make a network over the grid order every cell, and not only those with its units.
    """
    progress = 1.0
    """How far training has come, from 0 to 1, for schedules. A loaded agent has its checkpoint's.
    """

    def __init__(self, spec: NetworkSpec) -> None:
        self.spec = spec
        """What the agent's network was built for."""
        self.action_format = ACTION_FORMATS[spec.action_format](spec.choices)
        """:meta private:"""

    def for_acting(self, legal: Tensor, generator: torch.Generator) -> Tensor:
        """Return the mask under which actions are drawn. Take any randomness from `generator`."""
        return legal

    def for_learning(self, legal: Tensor, acting: Tensor) -> Tensor:
        """Return the mask for PPO's log-probabilities. It must allow all that `acting` does."""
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
