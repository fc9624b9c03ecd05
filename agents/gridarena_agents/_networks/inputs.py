"""Some states as a network reads them: a row for each unit that acts, and nothing for the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from gridarena._core.batch import Array


@dataclass(frozen=True)
class Inputs:
    """The actors of a state are adjacent. A state with none gets one, whose mask is empty."""

    features: Tensor
    """One entry for each actor if `per_actor`, otherwise for each state."""
    per_actor: bool
    masks: Tensor  # bool [actors, choices]
    rows: Tensor  # [actors]: the actor's row in its state's mask and actions
    counts: Tensor  # [states]: the number of actors

    @classmethod
    def from_env(
        cls,
        observations: Array,
        masks: Array,
        per_actor: bool,
        device: torch.device,
        every_row: bool = False,
    ) -> "Inputs":
        acting = (masks[:, :, 0] != 0) | every_row
        acting[:, 0] |= ~acting.any(axis=1)
        states, rows = acting.nonzero()
        features = observations[states, rows] if per_actor else observations.copy()
        arrays = features, masks[states, rows] != 0, rows, acting.sum(axis=1)
        moved = [_on_device(array, device) for array in arrays]
        return cls(moved[0], per_actor, *moved[1:])

    @classmethod
    def concatenate(cls, parts: Sequence["Inputs"]) -> "Inputs":
        columns = zip(*((p.features, p.masks, p.rows, p.counts) for p in parts), strict=True)
        features, masks, rows, counts = (torch.cat(column) for column in columns)
        return cls(features, parts[0].per_actor, masks, rows, counts)

    @property
    def states(self) -> Tensor:
        """[actors]: the state that each actor belongs to."""
        return torch.repeat_interleave(self.counts, output_size=len(self.rows))

    def select(self, states: Tensor) -> tuple["Inputs", Tensor]:
        """Some of the states, and the indices that their actors had here."""
        counts = self.counts[states]
        shifts = self.counts.cumsum(0)[states] - counts.cumsum(0)
        shift_of_actor = torch.repeat_interleave(shifts, counts)
        actors = torch.arange(len(shift_of_actor), device=counts.device) + shift_of_actor
        features = self.features.index_select(0, actors if self.per_actor else states)
        masks = self.masks.index_select(0, actors)
        return Inputs(features, self.per_actor, masks, self.rows[actors], counts), actors

    def to_env(self, actions: Tensor, rows: int) -> Array:
        """Spread the actors' actions over the environment's flat action array."""
        spread = np.zeros((len(self.counts), rows, actions.shape[1]), np.int32)
        spread[self.states.cpu().numpy(), self.rows.cpu().numpy()] = actions.cpu().numpy()
        return spread.reshape(len(spread), -1)

    def of_actors(self, actions: Array, components: int) -> Tensor:
        """The reverse of `to_env`."""
        by_row = actions.reshape(len(actions), -1, components)
        chosen = by_row[self.states.cpu().numpy(), self.rows.cpu().numpy()]
        return _on_device(chosen.astype(np.int64), self.rows.device)


def _on_device(array: Array, device: torch.device) -> Tensor:
    """From pinned memory the copies to a GPU queue up, instead of each waiting for the last."""
    tensor = torch.from_numpy(array)
    return tensor if device.type == "cpu" else tensor.pin_memory().to(device, non_blocking=True)
