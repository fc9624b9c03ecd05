"""Acting under the masking regimes of Huang and Ontañón (2020) and Huang et al. (2021).

A regime has one mask for drawing an action, and one for the log-probability that PPO learns from.
The rollout stores the second, so the update is the same for all of them.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from gridarena._base.errors import InputError
from gridarena._core.batch import Array
from gridarena_agents._config import Masks
from gridarena_agents._networks import Network
from gridarena_agents._networks.action_formats import ActionFormat, Info, Rows
from gridarena_agents._networks.distribution import MaskedCategoricals
from gridarena_agents._networks.inputs import Inputs


@dataclass(frozen=True)
class Decision:
    inputs: Inputs
    """With the masks to learn under."""
    legal: Tensor
    actions: Tensor
    distribution: MaskedCategoricals
    """Under the masks of `inputs`."""
    values: Tensor


def decide(
    network: Network,
    observations: Array,
    info: Info,
    regime: Masks,
    draw: Callable[[MaskedCategoricals], Tensor],
) -> Decision:
    controls = network.controls
    # Without masks, a network over the grid cannot tell which cells hold units that can act.
    every_row = regime in ("partial", "none") and isinstance(controls, Rows)
    every_row &= not network.per_actor
    inputs = network.read(observations, info, every_row)
    logits, values = network.logits_and_values(inputs)
    sizes = controls.sizes(inputs.masks)

    def for_acting(legal: Tensor) -> Tensor:
        if regime in ("full", "naive"):
            return legal
        kept = sum(sizes[: _masked_components(controls, regime)])
        lifted = torch.arange(legal.shape[1], device=legal.device) >= kept
        return legal | (lifted if every_row else lifted & legal.any(1, keepdim=True))

    legal = inputs.masks
    distribution = MaskedCategoricals(logits, masks := for_acting(legal), sizes)
    actions = draw(distribution)
    if (narrowed := controls.narrowed(legal, actions, info)) is not None:
        legal = narrowed
        distribution = MaskedCategoricals(logits, masks := for_acting(legal), sizes)
        actions[:, 1:] = draw(distribution)[:, 1:]
    if regime == "naive":
        # A component with no legal entry was not drawn, so there is nothing to learn about it.
        drawn = [part.any(1, keepdim=True).expand_as(part) for part in legal.split(sizes, dim=1)]
        distribution = MaskedCategoricals(logits, masks := torch.cat(drawn, dim=1), sizes)
    return Decision(replace(inputs, masks=masks), legal, actions, distribution, values)


def check_regime(controls: ActionFormat, regime: Masks) -> None:
    if regime == "partial" and (controls.partly_masked is None or len(controls.choices) == 1):
        raise InputError(
            'masks is "partial", which needs µRTS\'s grid actions or unit action simulation. '
            "Here use full, naive or none."
        )


def _masked_components(controls: ActionFormat, regime: Masks) -> int:
    return (controls.partly_masked if regime == "partial" else controls.always_masked) or 0
