"""Wrappers of the old API."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from gridarena._base.errors import one_of
from gridarena._core.batch import Array
from griddly_lite.util.action_space import ValidatedActionSpace

__all__ = ["ValidActionSpaceWrapper"]


class ValidActionSpaceWrapper:
    """Gives masks, and an action space that samples valid actions. All else is the env's."""

    def __init__(self, env: Any) -> None:
        self.env = env
        self.action_space = ValidatedActionSpace(env.action_space, env)

    def __getattr__(self, name: str) -> Any:
        if name == "env" or name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.env, name)

    def seed(self, seed: int | None = None) -> None:
        self.env.seed(seed)
        self.action_space.seed(1234 if seed is None else seed)

    def clone(self) -> "ValidActionSpaceWrapper":
        return ValidActionSpaceWrapper(self.env.clone())

    def get_unit_location_mask(self, player_id: int, mask_type: str = "full") -> Any:
        """[W, H]; or, if "reduced", a mask of the columns and a mask of the rows."""
        one_of("mask_type", mask_type, ("full", "reduced"))
        mask = np.zeros((self.env.grid_width, self.env.grid_height))
        for x, y in self.env.game.get_available_actions(player_id):
            mask[x, y] = 1
        return mask if mask_type == "full" else (mask.max(axis=1), mask.max(axis=0))

    def get_unit_action_mask(
        self, location: Sequence[int], action_names: Iterable[str], padded: bool = True
    ) -> dict[str, Array]:
        masks = {}
        for name, ids in self.env.game.get_available_action_ids(location, action_names).items():
            length = self.env.max_action_ids if padded else self.env.num_action_ids[name]
            masks[name] = np.isin(np.arange(length), [0, *ids]).astype(float)
        return masks
