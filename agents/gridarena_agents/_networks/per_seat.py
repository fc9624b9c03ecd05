"""A network for each seat of a grid game, which the trainer treats as one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from gridarena._core.batch import Array
from gridarena_agents._networks.action_formats import Info
from gridarena_agents._networks.base import Network, NetworkSpec
from gridarena_agents._networks.inputs import Inputs, on_device


class PerSeat(Network):
    """The seats share no weights, and each learns only from its own steps."""

    def __init__(self, spec: NetworkSpec, networks: Sequence[Network]) -> None:
        super().__init__(spec)
        self.seats = nn.ModuleList(networks)
        self.networks = list(networks)
        first = networks[0]
        self.per_actor, self.any_size = first.per_actor, first.any_size
        self.memory_size, self.info_keys = first.memory_size, (*first.info_keys, "seat")

    def forward(self, inputs: Inputs) -> tuple[Tensor, ...]:
        parts = [(states, network(own)) for network, states, own in self._by_seat(inputs)]
        # In a grid game each state has one actor.
        order = torch.cat([states for states, _ in parts]).argsort()
        logits, *rest = (
            torch.cat(one)[order] for one in zip(*(out for _, out in parts), strict=True)
        )
        if self.training and len(parts) < len(self.networks):
            # The ranks exchange gradients, so each must have one for every weight.
            logits = logits + 0 * sum(one.sum() for one in self.parameters())
        return logits, *rest

    def after_update(self, inputs: Inputs) -> None:
        for network, _, own in self._by_seat(inputs):
            network.after_update(own)

    def read(self, observations: Array, info: Info, every_row: bool = False) -> Inputs:
        inputs = self.networks[0].read(observations, info, every_row)
        seats = on_device(np.array(info["seat"]), self.scale.device)
        return replace(inputs, info={**inputs.info, "seat": seats})

    def can_read(self, observations: Array, masks: Array) -> bool:
        return self.networks[0].can_read(observations, masks)

    def _by_seat(self, inputs: Inputs) -> Iterator[tuple[Network, Tensor, Inputs]]:
        """In a game with more seats than it was trained on, the networks take turns."""
        seats = inputs.info["seat"] % len(self.networks)
        for seat, network in enumerate(self.networks):
            if len(states := (seats == seat).nonzero().squeeze(1)):
                yield network, states, inputs.select(states)[0]
