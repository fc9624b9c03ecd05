"""How exact must a mask be? Each entry is dropped from it at random, and so becomes allowed.

gridarena study examples/leaky_masks.toml --import examples/leaky_masks.py
"""

import torch

import gridarena_agents as agents


@agents.register("leaky")
class Leaky(agents.MaskTransform):
    def __init__(self, spec, rate=0.1):
        super().__init__(spec)
        self.rate = rate

    def for_acting(self, legal, generator):
        dropped = torch.rand(legal.shape, generator=generator, device=legal.device) < self.rate
        return legal | dropped
