"""How an environment declares its options, and the options that all environments take.

An option is a field of a `TypedDict`, so that editors complete it. Its annotation holds its default
and its bounds, and its docstring is its help. `make reference` writes them into the docs.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from types import NoneType
from typing import Annotated, Any, Literal, TypedDict, get_args, get_origin

from gymnasium.vector import AutoresetMode

from gridarena._base.annotations import kinds_in, words_in
from gridarena._base.errors import flag, one_of, real_number, whole_number
from gridarena._core.recorder import Record


@dataclass(frozen=True)
class Option:
    default: Any
    bounds: tuple[int, int] | None = None
    """The least and the most, if it is a whole number."""
    kind: Any = None
    """Its type, which `options_of` fills in."""

    @property
    def words(self) -> tuple[str, ...]:
        """The strings that its type lists."""
        return words_in(self.kind)

    def checked(self, name: str, value: object) -> Any:
        """Checks a flag, a number or a choice of words. The environment checks anything else."""
        if isinstance(value, str) and value in self.words:
            return value
        if value is None and NoneType in kinds_in(self.kind):
            return None
        if self.bounds:
            unless = "".join(f', unless it is "{word}",' for word in self.words)
            return whole_number(name + unless, value, *self.bounds)
        if all(one is NoneType or get_origin(one) is Literal for one in kinds_in(self.kind)):
            return one_of(name, value, self.words)
        if self.kind is bool:
            return flag(name, value)
        return real_number(name, value) if self.kind is float else value


def options_of(declaration: type) -> dict[str, Option]:
    """The options that a `TypedDict` declares or inherits, by name."""
    fields = {name: get_args(hint) for name, hint in declaration.__annotations__.items()}
    return {name: replace(option, kind=kind) for name, (kind, option) in fields.items()}


def checked_values(options: Mapping[str, Option], given: Mapping[str, Any]) -> dict[str, Any]:
    """A value for each of the options. Other keys of `given` are ignored."""
    return {name: one.checked(name, given.get(name, one.default)) for name, one in options.items()}


def split_off(
    options: Mapping[str, Option], given: Mapping[str, Any]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """A value for each of the options, and the rest of `given`."""
    rest = {name: value for name, value in given.items() if name not in options}
    return checked_values(options, given), rest


class CommonOptions(TypedDict, total=False):
    render_mode: Annotated[Literal["human", "rgb_array", "ansi"] | None, Option(None)]
    """What `render()` gives: `"rgb_array"` a picture, which needs no display, and `"ansi"` text.
    `"human"` shows the first game in a window after every step."""
    record: Annotated[Record, Option(None)]
    """A folder in which to save a replay of every episode."""


class VectorOptions(TypedDict, total=False):
    autoreset_mode: Annotated[
        Literal["NextStep", "SameStep", "Disabled"] | AutoresetMode, Option("NextStep")
    ]
    """When a game that has ended restarts: on the next step, within the same step, or only when you
    reset it. With `"SameStep"`, the ended game's `result` is in `info["final_info"]`."""
    threads: Annotated[int | None, Option(None, (1, 1024))]
    """How many threads step the games. The default suits the machine and the batch size. Results
    do not depend on it."""
    copy: Annotated[bool, Option(True)]
    """Return new arrays from every call. `False` is faster, and returns read-only views that the
    next step overwrites."""
    max_episode_steps: Annotated[int | None, Option(None)]
    """Truncate an episode after this many calls to `step`, as `gym.make` does. The count starts
    again when a game is loaded from a snapshot or copied."""


COMMON_OPTIONS, VECTOR_OPTIONS = options_of(CommonOptions), options_of(VectorOptions)
RENDER_MODES = COMMON_OPTIONS["render_mode"].words
