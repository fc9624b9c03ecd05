"""An action space that samples from our masks, and what else reads masks or actions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import MultiDiscrete, Space, flatdim
from numpy.typing import ArrayLike

from gridarena._base.errors import InputError
from gridarena._core.batch import Array


class MaskedMultiDiscrete(MultiDiscrete):
    """A flat `MultiDiscrete` whose `sample` also takes the whole mask as one array."""

    def sample(self, mask: Any = None, probability: Any = None) -> Array:
        if not isinstance(mask, np.ndarray) or probability is not None:
            return super().sample(mask, probability)
        if mask.size != self.nvec.sum():
            raise InputError(
                f"The mask has {mask.size} entries, but this space needs {self.nvec.sum()}. "
                'Pass info["action_mask"] of one environment.'
            )
        legal = np.flatnonzero(mask)
        ends = np.cumsum(self.nvec)
        counts = np.bincount(np.searchsorted(ends, legal, side="right"), minlength=len(ends))
        some = counts > 0
        chosen = legal[(np.cumsum(counts) - counts)[some] + self.np_random.integers(counts[some])]
        action = np.zeros(self.shape, self.dtype)
        action[some] = chosen - (ends - self.nvec)[some]
        return action


def without_empty_components(masks: Array, space: Space[Any]) -> Array:
    """A copy of one or more masks, in which a component with no legal value allows the value 0.

    The engines ignore such a component, but a stock masked distribution needs something to draw.
    """
    sizes = space.nvec.ravel() if isinstance(space, MultiDiscrete) else np.array([flatdim(space)])
    firsts = np.cumsum(sizes) - sizes
    rows = masks.reshape(-1, sizes.sum()).copy()
    rows[:, firsts] |= ~np.logical_or.reduceat(rows, firsts, axis=1)
    return rows.reshape(masks.shape)


def integer_actions(actions: ArrayLike, shapes: Sequence[tuple[int, ...]], label: str) -> Array:
    """The actions as an array of one of the shapes, each of which begins with the slots."""
    try:
        array = np.asarray(actions)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{label}: the actions are not an array: {error}") from None
    if array.shape not in shapes:
        wanted = " or ".join(str(shape[1:]) for shape in shapes)
        raise InputError(
            f"{label}: actions have shape {array.shape[1:]} for each of "
            f"{array.shape[0] if array.ndim else 0} envs. "
            f"Give shape {wanted} for each of {shapes[0][0]}."
        )
    if array.dtype.kind not in "iu":
        raise InputError(f"{label}: actions must be integers, not {array.dtype}.")
    return array
