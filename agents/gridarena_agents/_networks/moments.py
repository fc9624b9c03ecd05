"""Running means and variances."""

import torch
from torch import Tensor, nn

from gridarena_agents._parallel import distributed


class RunningMoments(nn.Module):
    mean: Tensor
    variance: Tensor
    count: Tensor

    def __init__(self, shape: tuple[int, ...]) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(shape))
        self.register_buffer("variance", torch.ones(shape))
        self.register_buffer("count", torch.tensor(1e-4))

    def add(self, samples: Tensor) -> None:
        """Merges the moments of [samples, *shape] into these (Chan et al. 1979).

        Every rank must give as many.
        """
        samples = samples.float()
        mean = distributed.mean(samples.mean(0))
        variance = distributed.mean((samples - mean).square().mean(0))
        added = len(samples) * distributed.count()
        self.count += added
        share, shift = added / self.count, mean - self.mean
        self.mean += share * shift
        self.variance += share * (variance - self.variance + (1 - share) * shift.square())

    def standardized(self, samples: Tensor, limit: float) -> Tensor:
        return (samples - self.mean).mul_((self.variance + 1e-8).rsqrt()).clamp_(-limit, limit)
