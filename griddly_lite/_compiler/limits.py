"""The limits that stop a runaway game."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

from gridarena._base.errors import InputError, brief, unknown_name, whole_number


@dataclass(frozen=True)
class Limits:
    depth: int
    """Instances that have begun and not finished, or wait on the stack for their turn."""
    work: int
    """Instances, commands, comparisons and search nodes in one step of one game."""
    objects: int
    delayed: int
    search: int
    """Nodes of one search."""
    history: int
    """Events in one step."""

    @classmethod
    def for_grid(cls, cells: int, layers: int, given: Mapping[str, int]) -> "Limits":
        defaults = {
            "depth": 20_000 + cells,
            "work": 5_000_000 + 100 * cells,
            "objects": 1024 + cells * layers,
            "delayed": 2048 + 4 * cells,
            "search": 100_000 + 16 * cells,
            "history": 200_000,
        }
        return cls(**{**defaults, **given})


def checked_limits(given: object) -> dict[str, int]:
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise InputError(f'limits must be a dict like {{"depth": 50_000}}, not {brief(given)}.')
    names = [field.name for field in fields(Limits)]
    for name in given:
        if name not in names:
            raise unknown_name("limit", name, names)
    return {
        name: whole_number(f"The limit {name!r}", value, 1, 2**30 if name == "work" else 2**24)
        for name, value in given.items()
    }
