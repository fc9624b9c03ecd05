"""Some states as a network reads them: a row for each unit that acts, and nothing for the rest."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np
import torch
from torch import Tensor

from gridarena._core.batch import Array


@dataclass(frozen=True)
class History:
    """Where the states lie in the steps of some slots, for a network with memory."""

    memory: Tensor  # [slots, memory_size], before the first step
    starts: Tensor  # bool [steps, slots]: the state is the first of its episode
    places: Tensor  # [states]: step * slots + slot

    def select(self, states: Tensor) -> "History":
        places, slots = self.places[states], len(self.memory)
        kept, columns = (places % slots).unique(return_inverse=True)
        places = places // slots * len(kept) + columns
        return History(self.memory[kept], self.starts[:, kept], places)


@dataclass(frozen=True)
class Inputs:
    """A batch of states as a network gets them, packed so that only acting units take up room.

    An *actor* is a unit that gets an order in this step; in a task or a grid game it is the player.
    The actors of a state are adjacent. A state in which nobody acts gets one stand-in actor with an
    empty mask, so that it still has a value.
    """

    features: Tensor
    """[actors, features] for a `per_actor` network, and otherwise [states, ...] whole observations.
    They have the environment's dtype, so multiply them by the network's `scale`."""
    per_actor: bool
    """Whether `features` has a row for each actor."""
    masks: Tensor
    """The masks that the policy learns under: bool [actors, choices]."""
    legal: Tensor
    """The environment's own masks, before any mask transform: bool [actors, choices]."""
    rows: Tensor
    """Each actor's row in its state's mask, [actors]. With grid actions, that is its cell."""
    counts: Tensor
    """The number of actors in each state, [states]."""
    info: Mapping[str, Tensor] = field(default_factory=dict)
    """The entries of the environment's info that the network lists in `info_keys`, [states, ...].
    """
    history: History | None = None
    """:meta private:"""

    @classmethod
    def pack(
        cls,
        observations: Array,
        masks: Array,
        per_actor: bool = True,
        device: torch.device | str = "cpu",
        every_row: bool = False,
    ) -> "Inputs":
        """Make inputs of the rows that have a legal choice. The masks are [states, rows, choices].

        With `per_actor`, the observations must have the same rows. With `every_row`, all are kept.
        """
        count, length, _ = masks.shape
        if length == 1:
            rows, counts = np.zeros(count, np.int64), np.ones(count, np.int64)
            legal = masks[:, 0] != 0
        else:
            acting = np.ones((count, length), bool) if every_row else _acting(masks)
            states, rows = np.divmod(np.flatnonzero(acting), length)
            counts, legal = np.bincount(states), masks[states, rows] != 0
        if per_actor and length > 1:
            features = observations.reshape(count, length, -1)[states, rows]
        else:
            features = (observations.reshape(count, -1) if per_actor else observations).copy()
        where = torch.device(device)
        packed, allowed, *places = (on_device(a, where) for a in (features, legal, rows, counts))
        return cls(packed, per_actor, allowed, allowed, places[0], places[1])

    @classmethod
    def concatenate(cls, parts: Sequence["Inputs"]) -> "Inputs":
        """Join successive steps of the same slots. State `t * slots + s` is slot s at step t."""
        first = parts[0]
        columns = zip(*((p.features, p.masks, p.rows, p.counts) for p in parts), strict=True)
        features, masks, rows, counts = (torch.cat(column) for column in columns)
        unchanged = all(part.legal is part.masks for part in parts)
        legal = masks if unchanged else torch.cat([part.legal for part in parts])
        info = {key: torch.cat([part.info[key] for part in parts]) for key in first.info}
        history = None
        if first.history:
            starts = torch.cat([part.history.starts for part in parts if part.history])
            places = torch.arange(len(counts), device=counts.device)
            history = History(first.history.memory, starts, places)
        return cls(features, first.per_actor, masks, legal, rows, counts, info, history)

    @cached_property
    def states(self) -> Tensor:
        """Each actor's state, [actors]. `x[inputs.states]` spreads states' values over actors."""
        return torch.repeat_interleave(self.counts, output_size=len(self.rows))

    @property
    def one_actor_each(self) -> bool:
        """Whether every state has just one actor, as it always does in a task or a grid game."""
        return len(self.rows) == len(self.counts)

    def sum_over_actors(self, values: Tensor) -> Tensor:
        """Sum values over each state's actors, from [actors, ...] to [states, ...]."""
        totals = values.new_zeros(len(self.counts), *values.shape[1:])
        return totals.index_add_(0, self.states, values)

    def mean_over_actors(self, values: Tensor) -> Tensor:
        """Average values over each state's actors, from [actors, ...] to [states, ...]."""
        counts = self.counts.view(-1, *[1] * (values.ndim - 1))
        return self.sum_over_actors(values.float()) / counts

    def unroll(self, cell: Callable[[Tensor, Tensor], Tensor], by_state: Tensor) -> Tensor:
        """Run `memory = cell(input, memory)` through time, and return [states, memory_size].

        `by_state` has the input of each state. A state gets the memory of its slot's previous
        state, or zeros if it starts an episode.
        """
        if self.history is None:
            raise ValueError("unroll needs a network whose memory_size is above 0.")
        memory, starts, places = self.history.memory, self.history.starts, self.history.places
        # A state that is left out is the last of its episode, so its zeros reach no other state.
        spread = by_state.new_zeros(starts.numel(), by_state.shape[1])
        steps = spread.index_copy(0, places, by_state).view(*starts.shape, -1)
        memories = []
        for step, goes_on in zip(steps.unbind(), ~starts[:, :, None], strict=True):
            memory = cell(step, memory * goes_on)
            memories.append(memory)
        return torch.cat(memories).index_select(0, places)

    def select(self, states: Tensor) -> tuple["Inputs", Tensor]:
        """Return the inputs of some states, and the indices that their actors have here.

        For a network with memory, give all the played states of each slot that you choose.
        """
        return next(self.select_each([states]))

    def select_each(self, groups: Sequence[Tensor]) -> Iterator[tuple["Inputs", Tensor]]:
        """Yield what `select` returns for each group of states, waiting for a GPU only once."""
        for states, actors in zip(groups, self._actors_of(groups), strict=True):
            features = self.features.index_select(0, actors if self.per_actor else states)
            masks = self.masks.index_select(0, actors)
            legal = masks if self.legal is self.masks else self.legal.index_select(0, actors)
            info = {key: values.index_select(0, states) for key, values in self.info.items()}
            history = self.history and self.history.select(states)
            places = self.rows.index_select(0, actors), self.counts.index_select(0, states)
            yield Inputs(features, self.per_actor, masks, legal, *places, info, history), actors

    def _actors_of(self, groups: Sequence[Tensor]) -> Sequence[Tensor]:
        if self.one_actor_each:
            return groups
        states = torch.cat(list(groups))
        counts = self.counts[states]
        sizes = torch.stack([one.sum() for one in counts.split(list(map(len, groups)))]).tolist()
        shifts = self.counts.cumsum(0)[states] - counts.cumsum(0)
        shift_of_actor = torch.repeat_interleave(shifts, counts, output_size=sum(sizes))
        actors = torch.arange(len(shift_of_actor), device=counts.device) + shift_of_actor
        return torch.split(actors, sizes)

    def unpack(self, actions: Tensor, rows: int) -> Array:
        """Spread the actors' actions, [actors, components], over an environment's action array."""
        spread = np.zeros((len(self.counts), rows, actions.shape[1]), np.int32)
        # As one table, since each copy from a GPU waits for it.
        table = torch.column_stack([self.states, self.rows, actions]).cpu().numpy()
        spread[table[:, 0], table[:, 1]] = table[:, 2:]
        return spread.reshape(len(spread), -1)


def _acting(masks: Array) -> Array:
    """[states, rows]: those with a legal choice, or else the first, as a stand-in."""
    acting = np.zeros(masks.shape[:2], bool)
    # Masks are nearly empty, so this is many times faster than `any` along the rows.
    flags = masks.view(bool) if masks.itemsize == 1 else masks
    acting.ravel()[flags.ravel().nonzero()[0] // masks.shape[2]] = True
    acting[:, 0] |= ~acting.any(axis=1)
    return acting


@cache
def constant(numbers: tuple[int, ...], device: torch.device) -> Tensor:
    """Kept, since making a tensor on a GPU waits for it."""
    return on_device(np.array(numbers, np.int64), device)


def on_device(array: Array, device: torch.device) -> Tensor:
    """From pinned memory the copies to a GPU queue up, instead of each waiting for the last."""
    tensor = torch.from_numpy(array)
    return tensor if device.type == "cpu" else tensor.pin_memory().to(device, non_blocking=True)
