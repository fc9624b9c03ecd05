"""Levels as the commands name them: numbers, ranges, level files and generators."""

import os
import re
import runpy
import traceback
from collections.abc import Callable, Iterator, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from gridarena._base.errors import InputError, brief, unknown_name
from gridarena._base.files import read_text, user_path
from gridarena._core.batch import name_of
from griddly_lite import generators
from griddly_lite._language.catalogue import MAX_FILE_BYTES, bundled, find_game
from griddly_lite._language.game import Game, report
from griddly_lite._language.problems import GameFileError

GENERATED = "generated"
_DEFAULT_SEEDS = range(1000)
_MOST_LEVELS = 1_000_000
_SPEC = re.compile(r"(?:(?P<source>.+):)?(?P<first>[0-9]{1,18})(?:-(?P<last>[0-9]{1,18}))?", re.S)
_FUNCTION = re.compile(r"(.+\.py):([^:/\\]+)", re.S)
_BLOCK = re.compile(r"(?:^[ \t]*\S.*\n?)+", re.M)

_Generator: TypeAlias = Callable[[np.random.Generator], object]
LevelSpec: TypeAlias = int | str | os.PathLike[str] | _Generator


class NamedLevel(NamedTuple):
    """A level that `read_levels` has found."""

    name: str
    """A name by which `read_levels` finds this one level again."""
    level: int | str
    """The level's number or string, as the option `level` takes it."""


def read_levels(
    game: str | os.PathLike[str],
    specs: LevelSpec | Sequence[LevelSpec],
    *,
    seeds: Sequence[int] = _DEFAULT_SEEDS,
    run_code: bool | Callable[[str], _Generator] = False,
) -> list[NamedLevel]:
    """Return the levels that `specs` name, as the flag `--level` does, checked against the game.

    A spec is one of these, and `specs` may be a list of them:

    - `3` or `"0-4"`: levels in the game's file.
    - `"levels.txt"`: the levels in that file, which has blank lines between them.
    - `"levels.py:make"`: what that function returns for `numpy.random.default_rng(seed)`, for each
      of `seeds`.
    - `"generated"`: the same, with the generator of a bundled game.
    - A generator function, or a level string.

    Add a colon and a range to choose from a file or a generator, as in `"generated:1000-1999"`.

    A Python file is run only with `run_code=True`, so never pass that for specs that you do not
    trust. `run_code` may instead be a function that returns the generator for `"levels.py:make"`.
    """
    found = find_game(game)
    listed = specs if isinstance(specs, list | tuple | range | np.ndarray) else [specs]
    return [level for spec in listed for level in _read(found, spec, seeds, run_code)]


def _read(game: Game, given: object, seeds: Sequence[int], run_code: Any) -> Iterator[NamedLevel]:
    if callable(given):
        name = name_of(given) if hasattr(given, "__name__") else "generator"
        yield from (NamedLevel(f"{name}:{n}", _generate(game, given, name, n)) for n in seeds)
        return
    if isinstance(given, bool) or not isinstance(given, str | Integral | os.PathLike):
        raise InputError(
            f"Levels are numbers, ranges, files, generators or level strings, not {brief(given)}."
        )
    spec = str(given)
    source, numbers = (spec, None) if "\n" in spec else _split(spec)
    if source == spec and _is_level_string(game, spec):
        report(game.read_level(spec, "<level>").problems, strict=False, warn=False)
        yield NamedLevel(spec, spec)
    elif source is None:
        assert numbers is not None
        advice = f" For generated ones, write {GENERATED}:{spec}." * bool(_bundled_generator(game))
        _check_range(numbers, len(game.levels), game.file_name, advice)
        yield from (NamedLevel(str(number), number) for number in numbers)
    elif source == GENERATED or _FUNCTION.fullmatch(source):
        make = _generator(game, source, run_code)
        for seed in numbers or seeds:
            yield NamedLevel(f"{source}:{seed}", _generate(game, make, source, seed))
    elif source.endswith(".py"):
        raise InputError(f"{source} needs the name of a generator. Write {source}:make.")
    else:
        text = read_text(user_path(source), MAX_FILE_BYTES)
        blocks = list(_BLOCK.finditer(text))
        _check_range(numbers or range(max(1, len(blocks))), len(blocks), source, "")
        for number in numbers or range(len(blocks)):
            _check_in_file(game, text, blocks[number], source)
            yield NamedLevel(f"{source}:{number}", blocks[number][0])


def _is_level_string(game: Game, text: str) -> bool:
    """One of a single row could also be a file's name."""
    if "\n" in text:
        return True
    if text == GENERATED or _FUNCTION.fullmatch(text) or os.path.exists(user_path(text)):  # noqa: PTH110 (never raises)
        return False
    # Without an avatar, say, a word that can be read as a row is more likely a mistyped name.
    is_flawless = not game.read_level(text, "<level>").problems
    return is_flawless or (" " in text and not re.search(r"\w\.\w+$", text))


def _split(spec: str) -> tuple[str | None, range | None]:
    found = _SPEC.fullmatch(spec)
    if found is None:
        if re.fullmatch(r"[-0-9,.: ]*", spec):
            raise InputError(f"{brief(spec)} names no levels. Write them like 3, 0-4 or 0 2 4.")
        return spec, None
    numbers = range(int(found["first"]), int(found["last"] or found["first"]) + 1)
    if not numbers:
        raise InputError(f"The levels {spec} go backwards. Put the smaller number first.")
    if len(numbers) > _MOST_LEVELS:
        raise InputError(f"{spec} names over {_MOST_LEVELS:,} levels. Use fewer.")
    return found["source"], numbers


def _check_range(numbers: range, count: int, where: str, advice: str) -> None:
    if numbers[-1] >= count:
        has = f"the levels 0-{count - 1}" if count else "no levels"
        raise InputError(f"{where} has {has}, so there is no level {numbers[-1]}.{advice}")


def _check(game: Game, text: str, name: str) -> None:
    problems = game.read_level(text, name).problems
    # A level without its avatar is a mistake here, as nobody has looked at it.
    report(problems, strict=True)


def _check_in_file(game: Game, text: str, block: re.Match[str], name: str) -> None:
    try:
        _check(game, block[0], name)
    except GameFileError:  # again, with the file's line numbers
        _check(game, "\n" * text.count("\n", 0, block.start()) + block[0], name)


def _bundled_generator(game: Game) -> Callable[[np.random.Generator], str] | None:
    """Also for a copy of the game with other levels or looks."""
    for name in generators.__all__:
        if find_game(bundled()[name]).essence() == game.essence():
            make: Callable[[np.random.Generator], str] = getattr(generators, name)
            return make
    return None


def _generator(game: Game, source: str, run_code: bool | Callable[[str], _Generator]) -> _Generator:
    if found := _FUNCTION.fullmatch(source):
        if callable(run_code):
            return run_code(source)
        if not run_code:
            raise InputError(
                f"{source} is Python code, which only the command line runs. Name it with "
                "--level, or pass the function itself as the option level."
            )
        return _import(found[1], found[2])
    if make := _bundled_generator(game):
        return make
    raise InputError(
        f"Built-in generators come only with {', '.join(generators.__all__)}, not with "
        f"{game.file_name}. Write a function from a numpy Generator to a level string, and name "
        "it: levels.py:make."
    )


def _import(file: str, name: str) -> _Generator:
    read_text(user_path(file), MAX_FILE_BYTES)  # for its message, if there is no such file
    try:
        names = runpy.run_path(str(user_path(file)))
    except Exception as error:
        raise InputError(f"{file} failed:\n{_described(error, file)}") from error
    functions = {key: one for key, one in names.items() if callable(one) and key[:2] != "__"}
    if name not in functions:
        raise unknown_name("function", name, functions, place=file)
    make: _Generator = functions[name]
    return make


def _described(error: Exception, source: str) -> str:
    """With the lines of the user's file that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    file = Path(source.partition(".py")[0] + ".py").name
    own = [one for one in frames if file == Path(one.filename).name]
    return "".join([*traceback.format_list(own), *traceback.format_exception_only(error)]).rstrip()


def _generate(game: Game, make: _Generator, source: str, seed: int) -> str:
    which = f"{source}, with seed {seed},"
    try:
        text = make(np.random.default_rng(seed))
    except Exception as error:
        raise InputError(f"{which} failed:\n{_described(error, source)}") from error
    if not isinstance(text, str):
        raise InputError(f"{which} returned {brief(text)}. It must return a level string.")
    try:
        _check(game, text, f"<seed {seed}>")
    except GameFileError as error:
        raise GameFileError(
            f"{which} made a bad level:\n{text[:4000].rstrip()}\n\n{error}"
        ) from None
    return text
