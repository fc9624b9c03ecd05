"""The old API's action spaces."""

from typing import Any

import numpy as np

from gridarena._base.errors import whole_number
from griddly_lite._legacy.spaces import MultiAgentActionSpace

__all__ = ["MultiAgentActionSpace", "ValidatedActionSpace"]


class ValidatedActionSpace:
    """A view of the environment's action space whose samples are always valid."""

    def __init__(self, action_space: Any, masking_wrapper: Any) -> None:
        self._env = masking_wrapper.unwrapped
        self._random = np.random.default_rng()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._env.action_space, name)

    def __len__(self) -> int:
        return int(self._env.player_count)

    def __getitem__(self, player: int) -> Any:
        if self._env.player_count == 1:
            raise IndexError(
                "The action space of a game with one player is not a list, and cannot be indexed."
            )
        return self._env.action_space[player]

    def seed(self, seed: int | None = None) -> None:
        """Seed the samples."""
        self._random = np.random.default_rng(seed)

    def sample(self, player_id: int | None = None) -> Any:
        """Return a random valid action for a player, from 1, or by default for every player.

        It draws a cell, then a type of action, then an id, each uniformly.
        """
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
