"""Each option of `GridGame-v0`, once: its type, its default, its bounds and its help."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Literal, TypeAlias, TypedDict

import numpy as np

from gridarena._core.batch import Policy
from gridarena._core.options import CommonOptions, Option, VectorOptions, options_of
from griddly_lite._compiler.plan import MAX_ACTIONS_PER_STEP
from griddly_lite._language.looks import LARGEST_TILE

LevelGenerator: TypeAlias = Callable[[np.random.Generator], str]
Opponent: TypeAlias = Literal["random", "idle", "self"] | Policy | Callable[[], Policy]


class GameOptions(TypedDict, total=False):
    game: Annotated[str | os.PathLike[str], Option("crates")]
    """The game to play: a name from `game_names()`, the path of a YAML file, or its text."""
    level: Annotated[int | str | Sequence[int | str] | LevelGenerator, Option(0)]
    """The level to play: its number in the game's file, or a level string. From a list, each
    episode draws one. A generator, which is a function from a `numpy.random.Generator` to a level
    string, makes a new level for each episode."""
    opponent: Annotated[Opponent | Sequence[Opponent] | None, Option(None)]
    """Who plays the other seats: `"random"` takes random legal actions, `"idle"` does nothing, and
    a Python policy can play too. With `"self"`, as by default, every seat has a slot. A list is
    assigned to the games in turn."""
    seat: Annotated[int | Literal["random"], Option(0)]
    """Which player you are against an `opponent`. Seat 0 is the level's player 1. `"random"` draws
    a seat for each episode."""
    max_level_size: Annotated[tuple[int, int] | None, Option(None)]
    """The `(width, height)` that observations and actions are sized for; by default, that of the
    largest level given. A smaller level lies in the top left corner."""
    observer: Annotated[str, Option("Vector")]
    """What the agent sees: `"Vector"` (one-hot planes), `"ASCII"`, `"Entity"` (a row for each
    object), `"None"`, an image (`"Block2D"`, `"Sprite2D"` or `"Isometric"`), or an observer that
    the game defines under `Observers`."""
    tile_size: Annotated[int | None, Option(None, (1, LARGEST_TILE))]
    """The width of a cell in an image observation, in pixels. By default the game decides."""
    render_observer: Annotated[str | None, Option(None)]
    """The image observer that `render()` draws with. By default it is `observer` if that makes
    images, and otherwise one that suits the game."""
    render_view: Annotated[int | Literal["global"], Option("global")]
    """Render the whole level, or only what the player in this seat sees."""
    actions_per_step: Annotated[int, Option(1, (1, MAX_ACTIONS_PER_STEP))]
    """How many actions each player takes in one step."""
    max_steps: Annotated[int | None, Option(None, (1, 2**31 - 2))]
    """Truncate an episode after exactly this many steps."""
    strict: Annotated[bool, Option(False)]
    """Raise a `GameFileError` for anything in the game's file that would otherwise be a warning."""
    trace: Annotated[bool, Option(False)]
    """Record what the rules do in each step, for `trace()` and `behaviour_counts()`. The games then
    step on one thread, and more slowly."""
    limits: Annotated[Mapping[str, int] | None, Option(None)]
    """Change the limits that stop a runaway rule, as in `{"depth": 100_000}`. They are `depth`,
    `work`, `objects`, `delayed`, `search` and `history`."""


class GridOptions(GameOptions, CommonOptions, total=False):
    """The keywords of `GridEnv`, and of `gym.make("GridGame-v0")`."""


class GridVectorOptions(GridOptions, VectorOptions, total=False):
    """The keywords of `GridVectorEnv`, and of `gym.make_vec("GridGame-v0")`."""


OPTIONS = options_of(GameOptions)
