"""Wrappers of the old API."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from gridarena._base.errors import one_of
from gridarena._core.batch import Array
from griddly_lite.util.action_space import ValidatedActionSpace

__all__ = ["ValidActionSpaceWrapper"]


class ValidActionSpaceWrapper:
    """Wraps a `GymWrapper` to add masks, and an action space that samples only valid actions."""

    def __init__(self, env: Any) -> None:
        self.env = env
        """The wrapped environment, which supplies all other attributes."""
        self.action_space = ValidatedActionSpace(env.action_space, env)
        """The space that samples only valid actions."""

    def __getattr__(self, name: str) -> Any:
        if name == "env" or name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.env, name)

    def seed(self, seed: int | None = None) -> None:
        """Seed the game and the samples."""
        self.env.seed(seed)
        self.action_space.seed(1234 if seed is None else seed)

    def clone(self) -> "ValidActionSpaceWrapper":
        """Return a wrapped clone of the environment."""
        return ValidActionSpaceWrapper(self.env.clone())

    def get_unit_location_mask(self, player_id: int, mask_type: str = "full") -> Any:
        """Return a [W, H] mask of the cells whose units the player can command.

        With `"reduced"`, return a mask of the columns and a mask of the rows instead.
        """
        one_of("mask_type", mask_type, ("full", "reduced"))
        mask = np.zeros((self.env.grid_width, self.env.grid_height))
        for x, y in self.env.game.get_available_actions(player_id):
            mask[x, y] = 1
        return mask if mask_type == "full" else (mask.max(axis=1), mask.max(axis=0))

    def get_unit_action_mask(
        self, location: Sequence[int], action_names: Iterable[str], padded: bool = True
    ) -> dict[str, Array]:
        """Return, for each named action, a mask of the ids that the unit on a cell can take."""
        masks = {}
        for name, ids in self.env.game.get_available_action_ids(location, action_names).items():
            length = self.env.max_action_ids if padded else self.env.num_action_ids[name]
            masks[name] = np.isin(np.arange(length), [0, *ids]).astype(float)
        return masks
