"""Wrappers of the old API."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from gridarena._base.errors import one_of, whole_number
from gridarena._core.batch import Array

__all__ = ["ValidActionSpaceWrapper"]


class ValidActionSpaceWrapper:
    """Gives masks, and an action space that samples valid actions. All else is the env's."""

    def __init__(self, env: Any) -> None:
        self.env = env
        self.action_space = _ValidActionSpace(env)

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


class _ValidActionSpace:
    def __init__(self, env: Any) -> None:
        self._env = env
        self._random = np.random.default_rng()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._env.action_space, name)

    def __getitem__(self, player: int) -> Any:
        return self._env.action_space[player]

    def seed(self, seed: int | None = None) -> None:
        self._random = np.random.default_rng(seed)

    def sample(self, player_id: int | None = None) -> Any:
        """Uniformly a cell, then an action type, then an id. Without a player, for everybody."""
        trees = self._env.game.build_valid_action_trees()
        if player_id is None and len(trees) > 1:
            return [self._draw(tree) for tree in trees]
        return self._draw(trees[whole_number("player_id", player_id or 1, 1, len(trees)) - 1])

    def _draw(self, tree: dict[int, Any]) -> list[int]:
        parts = len(self._env.action_space_parts)
        if not tree:
            return [0] * parts
        action = []
        if not self._env.has_avatar:
            action = self._one_of([[x, y] for x in tree for y in tree[x]])
            tree = tree[action[0]][action[1]]
        if self._env.action_count > 1:
            action.append(self._one_of(list(tree)))
            tree = tree[action[-1]]
        return [*action, self._one_of([number for number in tree if number])]

    def _one_of(self, choices: list[Any]) -> Any:
        return choices[self._random.integers(len(choices))]
