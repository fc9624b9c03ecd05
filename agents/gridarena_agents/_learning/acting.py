"""Turns observations into actions, in training, in evaluation and in opponents alike."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from gridarena._base.errors import InputError
from gridarena._core.batch import Array
from gridarena_agents._config.parts import blamed_on
from gridarena_agents._learning.masking import MaskTransform
from gridarena_agents._networks.action_formats import Info
from gridarena_agents._networks.base import Network
from gridarena_agents._networks.distribution import MaskedCategoricals
from gridarena_agents._networks.inputs import History, Inputs, on_device


@dataclass(frozen=True)
class Decision:
    inputs: Inputs
    """With the masks to learn under."""
    actions: Tensor
    """By actor."""
    env_actions: Array
    logits: Tensor
    distribution: MaskedCategoricals
    """Under the masks of `inputs`."""
    values: Tensor


class Agent:
    """A network that plays the slots of one environment, and the memory that it has of each."""

    def __init__(
        self,
        network: Network,
        transform: MaskTransform,
        generator: torch.Generator,
        deterministic: bool = False,
    ) -> None:
        self.network = network
        self.transform = transform
        self._generator = generator
        self._deterministic = deterministic
        self._every_row = (
            transform.orders_every_cell and network.spec.orders_cells and not network.per_actor
        )
        # By slot and seat, so that one agent can play both sides of a game.
        self._memory = network.scale.new_zeros(0, 2, network.memory_size)

    def decide(self, observations: Array, info: Info, slots: Array | None = None) -> Decision:
        """For all slots, or for those of a boolean mask. Their memory moves on by a step."""
        inputs, seen = self.read(observations, info, slots)
        action_format, legal = self.network.action_format, inputs.legal
        logits, values, *memory = self.network.outputs(inputs)
        if memory:
            self._memory[self._places(info, slots)] = memory[0].detach()
        sizes = action_format.sizes(legal)

        acting = self._for_acting(legal, self._generator)
        distribution = MaskedCategoricals(logits, acting, sizes)
        actions = self._draw(distribution)
        if (narrowed := action_format.narrowed(legal, actions, seen)) is not None:
            legal, others = narrowed, self._for_acting(narrowed, self._generator)
            acting = torch.cat([acting[:, : sizes[0]], others[:, sizes[0] :]], dim=1)
            distribution = MaskedCategoricals(logits, acting, sizes)
            actions[:, 1:] = self._draw(distribution)[:, 1:]
        if (learning := self._for_learning(legal, acting)) is not acting:
            distribution = MaskedCategoricals(logits, learning, sizes)
        if learning is not inputs.masks:
            inputs = replace(inputs, masks=learning, legal=legal)
        env_actions = action_format.to_env(inputs, actions, seen)
        return Decision(inputs, actions, env_actions, logits, distribution, values)

    def preview(self, observations: Array, info: Info) -> tuple[Inputs, MaskedCategoricals, Tensor]:
        """The distribution that `decide` would draw from, and the values. Nothing changes."""
        inputs, _ = self.read(observations, info)
        copy = torch.Generator(self._generator.device).set_state(self._generator.get_state())
        inputs = replace(inputs, masks=self._for_acting(inputs.legal, copy))
        return inputs, *self.network.distribution_and_values(inputs)

    def read(
        self, observations: Array, info: Info, slots: Array | None = None
    ) -> tuple[Inputs, Info]:
        """The network's inputs, and the entries of `info` that it needs, for those slots."""
        network, chosen = self.network, slice(None) if slots is None else slots
        if missing := [key for key in network.keys_read if key not in info]:
            raise InputError(
                f"The network {network.spec.name!r} reads info[{missing[0]!r}], which this info "
                f"lacks. It has: {', '.join(key for key in info if key[0] != '_')}."
            )
        seen = {key: info[key][chosen] for key in network.keys_read}
        inputs = network.read(observations[chosen], seen, self._every_row)
        if not network.memory_size:
            return inputs, seen
        if len(self._memory) != len(observations):
            if len(self._memory) and not seen["episode_start"].all():
                raise InputError(
                    f"This agent remembers the games of {len(self._memory)} slots, and now gets "
                    f"{len(observations)} in mid-episode. Load it once for each environment."
                )
            self._memory = self._memory.new_zeros(len(observations), 2, network.memory_size)
        starts = on_device(np.array(seen["episode_start"], bool)[np.newaxis], self._memory.device)
        memory = self._memory[self._places(info, slots)]
        history = History(memory, starts, torch.arange(len(memory), device=memory.device))
        return replace(inputs, history=history), seen

    def _places(self, info: Info, slots: Array | None) -> tuple[Tensor, Tensor]:
        every = np.arange(len(self._memory))
        chosen = every if slots is None else every[slots]
        seats = info["seat"][chosen].astype(int) % 2 if "seat" in info else np.zeros_like(chosen)
        return on_device(chosen, self._memory.device), on_device(seats, self._memory.device)

    def _draw(self, distribution: MaskedCategoricals) -> Tensor:
        return distribution.mode() if self._deterministic else distribution.sample(self._generator)

    def _for_acting(self, legal: Tensor, generator: torch.Generator) -> Tensor:
        with blamed_on(self.transform.part):
            acting = self.transform.for_acting(self._guarded(legal), generator)
        if acting is legal:
            return legal
        self._check(acting, legal, "for_acting")
        # A stand-in for an actor gives no order, whatever the transform allows.
        return acting if self._every_row else acting & legal.any(1, keepdim=True)

    def _for_learning(self, legal: Tensor, acting: Tensor) -> Tensor:
        if type(self.transform).for_learning is MaskTransform.for_learning:
            return acting
        with blamed_on(self.transform.part):
            learning = self.transform.for_learning(self._guarded(legal), self._guarded(acting))
        self._check(learning, legal, "for_learning")
        if self.transform.part.file and (acting & ~learning).any():
            raise InputError(
                f"The {self.transform.part} lets the agent draw actions that for_learning forbids. "
                "Their log-probability would be −∞: return a mask that includes `acting`."
            )
        return learning

    def _guarded(self, masks: Tensor) -> Tensor:
        """A user's transform may well write into its argument."""
        return masks.clone() if self.transform.part.file else masks

    def _check(self, masks: object, legal: Tensor, call: str) -> None:
        if isinstance(masks, Tensor) and (masks.dtype, masks.shape) == (torch.bool, legal.shape):
            return
        got = f"{masks.dtype} {list(masks.shape)}" if isinstance(masks, Tensor) else type(masks)
        raise InputError(
            f"{call} of the {self.transform.part} returned {got}. It must return a bool tensor "
            f"[actors, choices] = {list(legal.shape)}."
        )


def invalid_probability(decision: Decision, sizes: tuple[int, ...]) -> Tensor:
    """What the network would put on masked entries if nothing were masked.

    It is a mean over the components, of all actors, that have a legal entry.
    """
    logits, legal = decision.logits.float().split(sizes, 1), decision.inputs.legal.split(sizes, 1)
    masked = torch.stack([(a.softmax(1) * ~b).sum(1) for a, b in zip(logits, legal, strict=True)])
    counted = torch.stack([part.any(1) for part in legal])
    return (masked * counted).sum() / counted.sum().clamp(min=1)
