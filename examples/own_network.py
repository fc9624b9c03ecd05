"""A network of your own, with an option: `python examples/own_network.py [STEPS]`.

Or: gridarena train quickstart --import examples/own_network.py --network deep --options layers=3
"""

import sys

from torch import nn

import gridarena_agents as agents


@agents.register("deep")
class Deep(agents.Network):
    per_actor = True  # `inputs.features` has a row for each unit that acts

    def __init__(self, spec, layers=2):
        super().__init__(spec)
        self.trunk = nn.Sequential()
        for size in [spec.features] + [spec.width] * (layers - 1):
            self.trunk.extend([agents.initialised(nn.Linear(size, spec.width)), nn.GELU()])
        self.policy = agents.initialised(nn.Linear(spec.width, sum(spec.choices)), gain=0.01)
        self.value = agents.initialised(nn.Linear(spec.width, 1), gain=1.0)

    def forward(self, inputs):
        hidden = self.trunk(inputs.features * self.scale)
        return self.policy(hidden), inputs.mean_over_actors(self.value(hidden)[:, 0])


if __name__ == "__main__":
    steps = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    run = agents.train("quickstart", network="deep", steps=steps, eval_games=20)
    agents.print_scores(run.evaluation)
