"""The masked distribution over one unit's action."""

from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import Tensor

from gridarena_agents._networks.inputs import constant


class MaskedCategoricals:
    """A categorical distribution for each component of each actor's action, under a mask.

    The components lie side by side in `logits` and in the bool `mask`: [actors, sum(sizes)].

    A masked entry has probability 0 and gets no gradient. A component with no legal entry yields 0
    and adds nothing to the log-probability or the entropy.
    """

    def __init__(self, logits: Tensor, mask: Tensor, sizes: Sequence[int] = ()) -> None:
        # Arithmetic on floats is twice as fast as selecting by booleans, on a CPU.
        legal = mask.bool().view(torch.uint8).float()
        # In float32 even under autocast: half precision cannot hold the offset.
        lowered = logits.float().add(legal - 1, alpha=1e30)
        self._sizes = list(sizes) or [logits.shape[1]]
        parts = [part.log_softmax(1) for part in lowered.split(self._sizes, dim=1)]
        self._log_probs = (torch.cat(parts, dim=1) if len(parts) > 1 else parts[0]) * legal
        self._probs = self._log_probs.exp() * legal

    def sample(self, generator: torch.Generator | None = None) -> Tensor:
        """Draw an action for each actor: [actors, components]."""
        shape = len(self._sizes), len(self._probs), 1
        draws = torch.rand(shape, generator=generator, device=self._probs.device)
        chosen = []
        for probs, draw in zip(self._probs.split(self._sizes, dim=1), draws, strict=True):
            totals = probs.cumsum(1)
            chosen.append(torch.searchsorted(totals, draw * totals[:, -1:], right=True))
        if len(chosen) == 1:
            return chosen[0] % self._sizes[0]
        return torch.cat(chosen, dim=1) % constant(tuple(self._sizes), draws.device)

    @property
    def probabilities(self) -> Tensor:
        """The probability of every value of every component: [actors, sum(sizes)]."""
        return self._probs

    def mode(self) -> Tensor:
        """Return each actor's likeliest action: [actors, components]."""
        return torch.stack([p.argmax(1) for p in self._probs.split(self._sizes, dim=1)], dim=1)

    def log_prob(self, actions: Tensor) -> Tensor:
        """Return the log-probability of each actor's action, summed over its components."""
        if len(self._sizes) == 1:
            return self._log_probs.gather(1, actions)[:, 0]
        return self._log_probs.gather(1, columns_of(actions, self._sizes)).sum(1)

    def entropy(self) -> Tensor:
        """Return the entropy of each actor's distribution, summed over its components."""
        return -(self._probs * self._log_probs).sum(1)


def columns_of(actions: Tensor, sizes: Sequence[int]) -> Tensor:
    """Where each component's value lies among the logits."""
    return actions + constant((0, *accumulate(sizes[:-1])), actions.device)
