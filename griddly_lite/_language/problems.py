"""Places in a game file, and what is wrong at them."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from gridarena._base.errors import Error, InputError, brief

_SHOWN_COLUMNS = 120
_MOST_LISTED = 30


class GameFileError(InputError):
    """Raised when a game file or a level has mistakes. The message lists them with their lines."""


class GameFileWarning(UserWarning):
    """Warns of something in a game file that Griddly accepts, but that is probably a mistake."""


class GameRuleError(Error):
    """Raised in play when a rule cannot be carried out, or never ends. Call `reset` afterwards."""


@dataclass(frozen=True, eq=False)
class File:
    name: str
    lines: list[str] = field(repr=False)


@dataclass(frozen=True)
class Place:
    file: File
    line: int  # from 0, as is the column
    column: int
    length: int = 1

    def __str__(self) -> str:
        return f"{self.file.name}:{self.line + 1}:{self.column + 1}"

    def quote(self) -> str:
        """The source line, with the place underlined."""
        line = self.file.lines[self.line] if self.line < len(self.file.lines) else ""
        start = max(0, self.column - _SHOWN_COLUMNS // 2) if len(line) > _SHOWN_COLUMNS else 0
        shown = "".join(c if c.isprintable() else " " for c in line[start : start + _SHOWN_COLUMNS])
        column = self.column - start
        carets = "^" * max(1, min(self.length, len(shown) - column))
        return f"{self.line + 1:5} | {shown}\n      | {' ' * column}{carets}"


class Word(str):
    """A scalar of the file, which remembers where it stands."""

    place: Place
    is_block: bool

    def __new__(cls, text: str, place: Place, is_block: bool = False) -> "Word":
        word = super().__new__(cls, text)
        word.place, word.is_block = place, is_block
        return word

    def __getnewargs__(self) -> tuple[Any, ...]:
        return str(self), self.place, self.is_block


@dataclass(frozen=True)
class Problem:
    place: Place
    message: str
    advice: str
    is_error: bool
    fatal_with: frozenset[str] = frozenset()
    """A warning becomes an error if a level that is played holds one of these types."""

    def __str__(self) -> str:
        label = "" if self.is_error else "warning: "
        return f"{self.place}: {label}{self.message}\n{self.place.quote()}\n{self.advice}"


class Problems:
    """Collects every problem, so that a user sees all of them at once."""

    def __init__(self) -> None:
        self._found: dict[tuple[Place, str], Problem] = {}

    def error(self, place: Place, message: str, advice: str) -> None:
        self.add(Problem(place, message, advice, is_error=True))

    def warn(self, place: Place, message: str, advice: str) -> None:
        self.add(Problem(place, message, advice, is_error=False))

    def add(self, problem: Problem) -> None:
        if len(self._found) >= 200:
            raise error_from([*self.in_order()], "There are more; mend these first.")
        known = self._found.setdefault((problem.place, problem.message), problem)
        if problem.is_error and not known.is_error:
            self._found[problem.place, problem.message] = problem

    def in_order(self) -> tuple[Problem, ...]:
        return tuple(sorted(self._found.values(), key=lambda p: (p.place.line, p.place.column)))


def error_from(problems: list[Problem], *last_words: str) -> GameFileError:
    return GameFileError("\n\n".join([*map(str, problems), *last_words]))


def suggestion(name: str, known: Iterable[str], what: str) -> str:
    """Names the nearest valid name, and lists the others."""
    names = list(dict.fromkeys(map(str, known)))
    if not names:
        return f"There are no {what} here. Declare it first."
    by_folded = {candidate.casefold()[:100]: candidate for candidate in names[:2000]}
    near = difflib.get_close_matches(name.casefold()[:100], by_folded, n=1, cutoff=0.5)
    question = f"Did you mean {quoted(by_folded[near[0]])}? " if near else ""
    more = ", ..." if len(names) > _MOST_LISTED else "."
    return f"{question}The {what} are: {', '.join(names[:_MOST_LISTED])}{more}"


def quoted(name: str) -> str:
    return f'"{name}"' if name.isprintable() and len(name) < 100 else brief(str(name))
