"""A network with memory, for fog and partial views."""

import torch
from torch import Tensor, nn

import gridarena_agents as agents


@agents.register("recurrent")
class RecurrentNetwork(agents.Network):
    """An MLP over each actor, and a GRU over the mean of a state's actors.

    The memory belongs to the player and not to a unit, so what one unit has seen, all remember.
    """

    per_actor = True

    def __init__(self, spec: agents.NetworkSpec, memory_size: int = 64) -> None:
        super().__init__(spec)
        self.memory_size, width = memory_size, spec.width
        self.trunk = agents.initialised(nn.Linear(spec.features, width))
        self.cell = nn.GRUCell(width, memory_size)
        with torch.no_grad():
            # The update gate starts mostly shut, so that early gradients reach far back.
            self.cell.bias_hh[memory_size : 2 * memory_size] = 2.0
        self.actor = agents.head(width + memory_size, width, sum(spec.choices), gain=0.01)
        self.critic = agents.head(width + memory_size, width // 2, spec.value_heads, gain=1.0)

    def forward(self, inputs: agents.Inputs) -> tuple[Tensor, Tensor, Tensor]:
        by_actor = self.trunk(inputs.features * self.scale).relu_()
        by_state = inputs.mean_over_actors(by_actor)
        memory = inputs.unroll(self.cell, by_state)
        logits = self.actor(torch.cat([by_actor, memory.index_select(0, inputs.states)], dim=1))
        return logits, self.critic(torch.cat([by_state, memory], dim=1)).squeeze(1), memory
