"""The spaces of the old API."""

from collections.abc import Iterable
from typing import Any

from gymnasium import Space, spaces

from griddly_lite._legacy.registry import old_gym


def _for_both_gyms(space: type) -> Any:
    """Gymnasium's class; made one of old Gym's too if that is there, as its wrappers demand."""
    if (old := old_gym()) is None:
        return space
    bases = space, getattr(old.spaces, space.__name__)
    return type(space.__name__, bases, {"__module__": __name__})


Box, MultiDiscrete = _for_both_gyms(spaces.Box), _for_both_gyms(spaces.MultiDiscrete)


class Discrete(_for_both_gyms(spaces.Discrete)):  # type: ignore[misc]
    """Its samples are plain `int`s, as in old Gym."""

    def sample(self, *args: Any, **kwargs: Any) -> int:
        return int(super().sample(*args, **kwargs))


class SpaceList(list[Any]):
    """One space for each player."""

    def sample(self) -> list[Any]:
        """Return a random value from each player's space."""
        return [space.sample() for space in self]

    def seed(self, seed: int | None = None) -> None:
        """Seed every player's space."""
        for space in self:
            space.seed(seed)

    def contains(self, values: Any) -> bool:
        """Return whether these are values of the players' spaces, one for each."""
        return len(values) == len(self) and all(
            one in space for space, one in zip(self, values, strict=True)
        )


class MultiAgentActionSpace(SpaceList):
    """A list with each player's action space."""

    def __init__(self, agents_action_space: Iterable[Any]) -> None:
        super().__init__(agents_action_space)
        self.agents_action_space = list(self)
        """The same spaces, under Griddly's name for them."""


class MultiAgentObservationSpace(SpaceList):
    """A list with each player's observation space."""

    def __init__(self, agents_observation_space: Iterable[Any]) -> None:
        super().__init__(agents_observation_space)


class EntitySpace(Space[Any]):
    def __init__(self, features: dict[str, list[str]]) -> None:
        super().__init__()
        self.features = features

    def contains(self, x: Any) -> bool:
        return isinstance(x, dict) and set(x.get("Entities", [None])) <= set(self.features)


def for_players(each: list[Any], several: type[SpaceList]) -> Any:
    return each[0] if len(each) == 1 else several(each)


def action_space(parts: list[int]) -> Any:
    return Discrete(parts[0]) if len(parts) == 1 else MultiDiscrete(parts)
