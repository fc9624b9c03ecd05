"""The masked distribution over one unit's action."""

from collections.abc import Sequence

import torch
from torch import Tensor


class MaskedCategoricals:
    """Independent components, side by side in `logits` and `mask`: [actors, sum(sizes)].

    A masked entry has probability 0 and gets no gradient. A component with no legal entry yields 0
    and adds nothing to the log-probability or the entropy.
    """

    def __init__(self, logits: Tensor, mask: Tensor, sizes: Sequence[int]) -> None:
        # In float32 even under autocast: half precision cannot hold the fill value.
        filled = torch.where(mask, logits.float(), -1e30)
        parts = [part.log_softmax(1) for part in filled.split(list(sizes), dim=1)]
        self._sizes = list(sizes)
        self._log_probs = torch.where(mask, torch.cat(parts, dim=1), 0.0)
        self._probs = self._log_probs.exp() * mask

    def sample(self, generator: torch.Generator | None) -> Tensor:
        """[actors, components]."""
        chosen = []
        for probs in self._probs.split(self._sizes, dim=1):
            totals = probs.cumsum(1)
            draw = torch.rand(len(probs), 1, generator=generator, device=probs.device)
            chosen.append((totals <= draw * totals[:, -1:]).sum(1) % probs.shape[1])
        return torch.stack(chosen, dim=1)

    @property
    def probabilities(self) -> Tensor:
        return self._probs

    def mode(self) -> Tensor:
        return torch.stack([p.argmax(1) for p in self._probs.split(self._sizes, dim=1)], dim=1)

    def log_prob(self, actions: Tensor) -> Tensor:
        sizes = actions.new_tensor(self._sizes)
        return self._log_probs.gather(1, actions + sizes.cumsum(0) - sizes).sum(1)

    def entropy(self) -> Tensor:
        return -(self._probs * self._log_probs).sum(1)
