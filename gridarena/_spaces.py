"""An action space that can sample from the masks that our environments give."""

from typing import Any

import numpy as np
from gymnasium.spaces import MultiDiscrete

from gridarena._batch import Array
from gridarena._errors import InputError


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
