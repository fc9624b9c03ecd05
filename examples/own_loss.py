"""An extra loss, which teaches the network its masks: `python examples/own_loss.py [STEPS]`.

Or: gridarena train quickstart --import examples/own_loss.py --method learn-masks
"""

import sys

import gridarena_agents as agents


@agents.register("learn-masks")
class LearnMasks(agents.Method):
    """Masked logits get no gradient from PPO. This loss pushes their probability down."""

    def __init__(self, setup, weight=0.1):
        super().__init__(setup)
        self.weight = weight

    def loss(self, network, batch, entropy_weight):
        loss, statistics = super().loss(network, batch, entropy_weight)
        logits, legal = network(batch.inputs)[0], batch.inputs.legal
        acts = legal.any(1)  # A state in which nobody acts has a stand-in with an empty mask.
        on_invalid = ((logits.softmax(1) * ~legal).sum(1) * acts).mean()
        return loss + self.weight * on_invalid, statistics | {"on_invalid": on_invalid}


if __name__ == "__main__":
    steps = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    run = agents.train("quickstart", method="learn-masks", steps=steps, eval_games=0)
    print("Probability on invalid actions:", run.metrics[-1]["invalid_probability"])
    agents.print_scores(agents.evaluate(run, "workerRushAI", games=20, masked=False))
