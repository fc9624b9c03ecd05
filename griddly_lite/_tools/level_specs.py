"""Levels as the commands name them: numbers, ranges, level files and generators."""

import os
import re
import runpy
import traceback
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gridarena._base.errors import InputError, brief, unknown_name
from gridarena._base.files import read_text, user_path
from griddly_lite import generators
from griddly_lite._language.catalogue import MAX_FILE_BYTES, bundled, find_game
from griddly_lite._language.game import Game, report
from griddly_lite._language.problems import GameFileError

GENERATED = "generated"
_DEFAULT_SEEDS = range(1000)
_MOST_LEVELS = 1_000_000
_SPEC = re.compile(r"(?:(?P<source>.+):)?(?P<first>[0-9]{1,18})(?:-(?P<last>[0-9]{1,18}))?", re.S)
_FUNCTION = re.compile(r"(.+\.py):(\w+)", re.S)
_BLOCK = re.compile(r"(?:^[ \t]*\S.*\n?)+", re.M)


class NamedLevel(NamedTuple):
    name: str
    """As `read_levels` takes it, for this one level."""
    level: int | str
    """As the option `level` takes it."""


def read_levels(
    game: str | os.PathLike[str], specs: Sequence[int | str] | int | str, *, run_code: bool = False
) -> list[NamedLevel]:
    """The levels that `--level` names, checked against the game.

    `3` or `0-4`: the game's own. `levels.txt`: those of a file, with blank lines between them.
    `levels.py:make`: what that function returns for `numpy.random.default_rng(seed)`, with the
    seeds 0 to 999. `generated`: likewise, from the generator of a bundled game. After a source,
    a colon and a range choose from it: `generated:1000-1999`.

    A Python file is run only with `run_code`, so never pass that for specs from a stored file.
    """
    found, listed = find_game(game), [specs] if isinstance(specs, int | str) else specs
    return [level for spec in listed for level in _read(found, str(spec), run_code)]


def _read(game: Game, spec: str, run_code: bool) -> Iterator[NamedLevel]:
    source, numbers = _split(spec)
    if source is None:
        assert numbers is not None
        advice = f" For generated ones, write {GENERATED}:{spec}." * bool(_bundled_generator(game))
        _check_range(numbers, len(game.levels), game.file_name, advice)
        yield from (NamedLevel(str(number), number) for number in numbers)
    elif source == GENERATED or _FUNCTION.fullmatch(source):
        make = _generator(game, source, run_code)
        for seed in numbers or _DEFAULT_SEEDS:
            yield NamedLevel(f"{source}:{seed}", _generate(game, make, source, seed))
    elif source.endswith(".py"):
        raise InputError(f"{source} needs the name of a generator. Write {source}:make.")
    else:
        text = read_text(user_path(source), MAX_FILE_BYTES).replace("\r\n", "\n")
        blocks = list(_BLOCK.finditer(text))
        _check_range(numbers or range(max(1, len(blocks))), len(blocks), source, "")
        for number in numbers or range(len(blocks)):
            _check_in_file(game, text, blocks[number], source)
            yield NamedLevel(f"{source}:{number}", blocks[number][0])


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


def _generator(game: Game, source: str, run_code: bool) -> Callable[[np.random.Generator], object]:
    if found := _FUNCTION.fullmatch(source):
        if not run_code:
            raise InputError(
                f"{source} is Python code, which only the command line runs. Name it with "
                "--level, or pass the function itself as the option level."
            )
        return _import(found[1], found[2])
    if make := _bundled_generator(game):
        return make
    raise InputError(
        f"Generators come only with {', '.join(generators.__all__)}, not with {game.file_name}. "
        "Write a function from a numpy Generator to a level string, and name it: levels.py:make."
    )


def _import(file: str, name: str) -> Callable[[np.random.Generator], object]:
    read_text(user_path(file), MAX_FILE_BYTES)  # for its message, if there is no such file
    try:
        names = runpy.run_path(str(user_path(file)))
    except Exception as error:
        raise InputError(f"{file} failed:\n{_described(error, file)}") from error
    functions = {key: one for key, one in names.items() if callable(one) and key[:2] != "__"}
    if name not in functions:
        raise unknown_name("function", name, functions, place=file)
    make: Callable[[np.random.Generator], object] = functions[name]
    return make


def _described(error: Exception, source: str) -> str:
    """With the lines of the user's file that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [one for one in frames if str(user_path(source)).startswith(one.filename)]
    return "".join([*traceback.format_list(own), *traceback.format_exception_only(error)]).rstrip()


def _generate(
    game: Game, make: Callable[[np.random.Generator], object], source: str, seed: int
) -> str:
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
