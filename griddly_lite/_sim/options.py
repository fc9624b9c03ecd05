"""The options of `GridGame-v0`, checked and resolved without loading the interpreter."""

import numbers
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from gridarena._base.errors import (
    InputError,
    brief,
    one_of,
    unknown_option,
    whole_number,
)
from gridarena._base.machine import usable_cores
from gridarena._core.options import checked_values
from griddly_lite._compiler.limits import checked_limits
from griddly_lite._compiler.plan import Plan, make_plan
from griddly_lite._compiler.views import ObserverOptions
from griddly_lite._drawing.observers import picture_observer
from griddly_lite._language.catalogue import find_game
from griddly_lite._language.game import CheckedLevel, Game, report
from griddly_lite._language.levels import MAX_CELLS, Level
from griddly_lite._language.looks import IMAGE_KINDS
from griddly_lite._sim.option_table import OPTIONS, LevelGenerator

ENV_ID = "GridGame-v0"
RANDOM, IDLE, SELF = "random", "idle", "self"

_SLOTS_PER_THREAD = 256
_MOST_SHOWN = 4000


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
    trace: bool
    limits: dict[str, int]
    opponents: tuple[Any, ...]
    seat: int | None
    """None for a random one."""

    @property
    def sight(self) -> tuple[str, int | None]:
        return self.observer, self.tile_size

    def sight_of(self, policy: object) -> tuple[str, int | None]:
        """A trained policy observes as it did in its training."""
        wanted = getattr(policy, "env_kwargs", None)
        if not isinstance(wanted, Mapping):
            return self.sight
        observer = ObserverOptions.named(self.game.rules, wanted.get("observer", self.observer))
        return observer.name, _tile_size(wanted.get("tile_size"), observer)

    def plan(self) -> Plan:
        """The interpreter leaves images to the painter."""
        observer = ObserverOptions.named(self.game.rules, self.observer)
        if observer.kind in IMAGE_KINDS:
            observer = ObserverOptions.named(self.game.rules, "None")
        return make_plan(self.game, observer, self.size, self.limits, max_steps=self.max_steps)

    def generate_level(self, seed: int, episode: int) -> Level:
        """For the game with this seed, after that many episodes."""
        assert self.generator is not None
        checked = _generated(self.game, self.generator, [seed, episode], self.strict, self.size)
        return checked.level

    def levels_to_reset_on(self, level: Any, games: int) -> list[Level]:
        """For the option `level` of a reset: one for all the games, or a list with one for each."""
        if not is_list(level):
            return [self.one_level(level)] * games
        if len(level) != games:
            raise InputError(f"Give one level, or one for each of {games} games; not {len(level)}.")
        return [self.one_level(one) for one in level]

    def one_level(self, level: object) -> Level:
        checked = choose_level(self.game, level)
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
            wanted = whole_number("threads", threads, 1, 1024)
        else:
            wanted = min(usable_cores(), games * self.game.rules.players // _SLOTS_PER_THREAD)
        return 1 if self.trace else max(1, min(games, wanted))


def resolve_options(given: Mapping[str, Any]) -> Options:
    for name in given:
        if name not in OPTIONS:
            raise unknown_option(name, OPTIONS, place=ENV_ID)
    values = checked_values(OPTIONS, given)
    game, level, strict = find_game(values["game"]), values["level"], values["strict"]
    generator = level if callable(level) else None
    if generator:
        levels = [_generated(game, generator, 0, strict)]
    else:
        levels = [choose_level(game, one) for one in (level if is_list(level) else [level])]
    if not levels:
        raise InputError("The list of levels is empty. Give at least one.")
    report(game.problems_with(levels), strict)
    return _options(game, [one.level for one in levels], generator, values)


def options_without_levels(game: Game, given: Mapping[str, Any]) -> Options:
    """For a batch that only ever continues from states."""
    if given.get("max_level_size") is None:
        raise InputError("max_level_size is missing.")
    return _options(game, [], None, checked_values(OPTIONS, {"observer": "None", **given}))


def _options(
    game: Game, levels: list[Level], generator: LevelGenerator | None, values: Mapping[str, Any]
) -> Options:
    observer = ObserverOptions.named(game.rules, values["observer"])
    shown = values["render_observer"]
    if shown is None and observer.kind in IMAGE_KINDS:
        shown = observer.name
    return Options(
        game,
        () if generator else tuple(levels),
        generator,
        _size(levels, values["max_level_size"]),
        observer.name,
        _tile_size(values["tile_size"], observer),
        picture_observer(game.rules, shown, for_player=False).name,
        _viewing_player(values["render_view"], game.rules.players),
        values["actions_per_step"],
        values["max_steps"],
        values["strict"],
        values["trace"],
        checked_limits(values["limits"]),
        _opponents(game, values["opponent"]),
        _seat(values["seat"], game.rules.players, values["opponent"]),
    )


def is_list(value: Any) -> bool:
    return isinstance(value, list | tuple | range) or np.ndim(value) == 1


def _opponents(game: Game, given: Any) -> tuple[Any, ...]:
    if given is None:
        return ()
    if not (listed := list(given) if isinstance(given, list | tuple) else [given]):
        raise InputError("The list of opponents is empty. Give at least one.")
    for one in listed:
        if isinstance(one, str):
            one_of("opponent in a grid game", one, [RANDOM, IDLE, SELF])
        elif not callable(one) or getattr(one, "env_id", ENV_ID) != ENV_ID:
            raise InputError(
                f'An opponent is "random", "idle", "self" or a policy for a grid game, not '
                f"{brief(one)}."
            )
        if game.rules.players == 1 and one != SELF:
            raise InputError(
                f"{game.rules.name} has one player, and so no opponents. Leave them out."
            )
    instances = {one: one() for one in {one: None for one in listed if isinstance(one, type)}}
    return tuple(instances[one] if isinstance(one, type) else one for one in listed)


def _seat(seat: object, players: int, opponent: object) -> int | None:
    is_random = isinstance(seat, str) and seat == RANDOM
    number = (
        None if is_random else whole_number('seat, unless it is "random",', seat, 0, players - 1)
    )
    if number != 0 and opponent is None:
        raise InputError('seat needs an opponent for the other seats, such as opponent="random".')
    return number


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


def _generated(
    game: Game,
    generator: LevelGenerator,
    seed: int | list[int],
    strict: bool,
    size: tuple[int, int] | None = None,
) -> CheckedLevel:
    text = generator(np.random.default_rng(seed))
    try:
        if not isinstance(text, str):
            raise InputError(f"A level generator must return a level string, not {brief(text)}.")
        checked = game.read_level(text, "<generated level>", keep=False)
        report(game.problems_with([checked]), strict, warn=False)
        if size is not None:
            _check_fits(checked.level, size)
    except InputError as error:
        shown = f":\n{text[:_MOST_SHOWN]}" if isinstance(text, str) else "."
        error.args = (
            f"{error}\nThe generator made this from np.random.default_rng({seed}){shown}",
        )
        raise
    return checked


def _tile_size(given: object, observer: ObserverOptions) -> int | None:
    if given is not None and observer.kind not in IMAGE_KINDS:
        raise InputError(
            f"tile_size has no effect on the observer {observer.name!r}. Leave it out, or pass "
            'an image observer, like observer="Block2D".'
        )
    size: int | None = OPTIONS["tile_size"].checked("tile_size", given)
    return size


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
            "Make the environment with max_level_size=(width, height) of the largest level."
        )
