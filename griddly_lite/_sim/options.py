"""The options of `GridGame-v0`, checked and resolved without loading the interpreter."""

import numbers
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from gridarena._base.errors import (
    InputError,
    brief,
    flag,
    unknown_option,
    whole_number,
)
from gridarena._base.machine import usable_cores
from griddly_lite._compiler.limits import checked_limits
from griddly_lite._compiler.plan import MAX_ACTIONS_PER_STEP, Plan, make_plan
from griddly_lite._compiler.views import IMAGE_KINDS, ObserverOptions
from griddly_lite._drawing.observers import picture_observer
from griddly_lite._language.catalogue import find_game
from griddly_lite._language.game import CheckedLevel, Game, report
from griddly_lite._language.levels import MAX_CELLS, Level
from griddly_lite._language.looks import LARGEST_TILE

ENV_ID = "GridGame-v0"
LevelGenerator = Callable[[np.random.Generator], str]

_SLOTS_PER_THREAD = 256
_DEFAULTS: dict[str, Any] = {
    "game": "crates",
    "level": 0,
    "max_level_size": None,
    "observer": "Vector",
    "tile_size": None,
    "render_observer": None,
    "render_view": "global",
    "actions_per_step": 1,
    "max_steps": None,
    "strict": False,
    "limits": None,
}


@dataclass(frozen=True)
class Options:
    game: Game
    levels: tuple[Level, ...]
    """None, if there is a generator."""
    generator: LevelGenerator | None
    size: tuple[int, int]
    observer: str
    tile_size: int | None
    render_observer: str
    render_player: int
    """From 1; 0 is the global view."""
    actions_per_step: int
    max_steps: int | None
    strict: bool
    limits: dict[str, int]

    def plan(self) -> Plan:
        """The interpreter leaves images to the painter."""
        observer = ObserverOptions.named(self.game.rules, self.observer)
        if observer.kind in IMAGE_KINDS:
            observer = ObserverOptions.named(self.game.rules, "None")
        return make_plan(self.game, observer, self.size, self.limits, max_steps=self.max_steps)

    def generate_level(self, random: np.random.Generator) -> Level:
        assert self.generator is not None
        checked = _generated(self.game, self.generator, random)
        report(self.game.problems_with([checked]), self.strict, warn=False)
        _check_fits(checked.level, self.size)
        return checked.level

    def games_in(self, num_envs: object) -> int:
        players, slots = self.game.rules.players, whole_number("num_envs", num_envs, 1, 1 << 24)
        if slots % players:
            raise InputError(
                f"A game of {self.game.file_name} takes {players} slots, one for each player, and "
                f"num_envs={slots} is no multiple of that. Use {-(-slots // players) * players}."
            )
        return slots // players

    def threads_for(self, games: int, threads: object) -> int:
        if threads is not None:
            return min(games, whole_number("threads", threads, 1, 1024))
        return max(
            1, min(usable_cores(), games, games * self.game.rules.players // _SLOTS_PER_THREAD)
        )


def resolve_options(given: Mapping[str, Any]) -> Options:
    for name in given:
        if name not in _DEFAULTS:
            raise unknown_option(name, _DEFAULTS, place=ENV_ID)
    values = _DEFAULTS | dict(given)
    game, level, strict = (
        find_game(values["game"]),
        values["level"],
        flag("strict", values["strict"]),
    )
    generator = level if callable(level) else None
    if generator:
        levels = [_generated(game, generator, np.random.default_rng(0))]
    else:
        is_list = isinstance(level, list | tuple | range) or np.ndim(level) == 1
        levels = [choose_level(game, one) for one in (level if is_list else [level])]
    if not levels:
        raise InputError("The list of levels is empty. Give at least one.")
    report(game.problems_with(levels), strict)
    return _options(game, [one.level for one in levels], generator, values)


def options_without_levels(game: Game, given: Mapping[str, Any]) -> Options:
    """For a batch that only ever continues from states."""
    if given.get("max_level_size") is None:
        raise InputError("max_level_size is missing.")
    return _options(game, [], None, _DEFAULTS | {"observer": "None"} | dict(given))


def _options(
    game: Game, levels: list[Level], generator: LevelGenerator | None, values: Mapping[str, Any]
) -> Options:
    observer = ObserverOptions.named(game.rules, values["observer"])
    shown = values["render_observer"]
    if shown is None and observer.kind in IMAGE_KINDS:
        shown = observer.name
    max_steps = values["max_steps"]
    return Options(
        game,
        () if generator else tuple(levels),
        generator,
        _size(levels, values["max_level_size"]),
        observer.name,
        _tile_size(values["tile_size"], observer),
        picture_observer(game.rules, shown, for_player=False).name,
        _viewing_player(values["render_view"], game.rules.players),
        whole_number("actions_per_step", values["actions_per_step"], 1, MAX_ACTIONS_PER_STEP),
        None if max_steps is None else whole_number("max_steps", max_steps, 1, 2**31 - 2),
        bool(values["strict"]),
        checked_limits(values["limits"]),
    )


def choose_level(game: Game, level: object) -> CheckedLevel:
    if isinstance(level, str):
        return game.read_level(level, "<level>")
    if not isinstance(level, numbers.Integral):
        raise InputError(f"A level is a number or a level string, not {brief(level)}.")
    if not game.levels:
        raise InputError(f"{game.file_name} has no Levels. Add some, or pass a level string.")
    return game.levels[
        whole_number(f"The level of {game.file_name}", level, 0, len(game.levels) - 1)
    ]


def _generated(game: Game, generator: LevelGenerator, random: np.random.Generator) -> CheckedLevel:
    text = generator(random)
    if not isinstance(text, str):
        raise InputError(f"A level generator must return a level string, not {brief(text)}.")
    return game.read_level(text, "<generated level>")


def _tile_size(given: object, observer: ObserverOptions) -> int | None:
    if given is not None and observer.kind not in IMAGE_KINDS:
        raise InputError(
            f"tile_size has no effect on the observer {observer.name!r}. Leave it out, or pass "
            'an image observer, like observer="Block2D".'
        )
    return None if given is None else whole_number("tile_size", given, 1, LARGEST_TILE)


def _viewing_player(view: object, players: int) -> int:
    if isinstance(view, str) and view == "global":
        return 0
    return 1 + whole_number('render_view, unless it is "global",', view, 0, players - 1)


def _size(levels: list[Level], given: object) -> tuple[int, int]:
    if given is None:
        size = max(one.width for one in levels), max(one.height for one in levels)
        if size[0] * size[1] > MAX_CELLS:
            raise InputError(
                f"Together the levels need {size[0]}×{size[1]} cells, and the limit is "
                f"{MAX_CELLS:,}. Play the wide ones and the tall ones in separate environments."
            )
        return size
    if not isinstance(given, list | tuple) or len(given) != 2:
        raise InputError(f"max_level_size must be (width, height), not {brief(given)}.")
    width = whole_number("The width of max_level_size", given[0], 1, MAX_CELLS)
    size = width, whole_number("The height of max_level_size", given[1], 1, MAX_CELLS // width)
    for level in levels:
        _check_fits(level, size)
    return size


def _check_fits(level: Level, size: tuple[int, int]) -> None:
    if level.width > size[0] or level.height > size[1]:
        raise InputError(
            f"A level is {level.width}×{level.height}, but the spaces are for {size[0]}×{size[1]}. "
            "Pass max_level_size=(width, height) with room for every level."
        )
