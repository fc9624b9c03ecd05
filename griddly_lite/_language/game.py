"""A game file, read and checked."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from griddly_lite._language.checker import MAX_PLAYERS, check_rules
from griddly_lite._language.levels import Level, LevelReader, level_word
from griddly_lite._language.nodes import parse_yaml, plain_values
from griddly_lite._language.problems import GameFileWarning, Problem, Problems, error_from
from griddly_lite._language.rules import Rules
from griddly_lite._language.shapes import Record
from griddly_lite._language.spec import PSEUDO_TYPES, Document

_NO_RULES = ("Description", "Levels", "Observer", "Observers")
# Some tens of megabytes: 6,000 levels of 9×9.
_MOST_CELLS_KEPT = 500_000


@dataclass(frozen=True)
class CheckedLevel:
    level: Level
    problems: tuple[Problem, ...]
    """Those that matter only if it is played."""


@dataclass(frozen=True, eq=False)
class Game:
    text: str
    file_name: str
    rules: Rules
    levels: tuple[CheckedLevel, ...]
    problems: tuple[Problem, ...]
    _faultless: dict[str, CheckedLevel] = field(default_factory=dict, repr=False)

    def read_level(self, text: str, name: str, keep: bool = True) -> CheckedLevel:
        """Training and evaluation make many environments of the same thousands of levels."""
        if known := self._faultless.get(text):
            return known
        problems = Problems()
        level = LevelReader(level_word(text, name), self.rules, problems, problems).read()
        checked = CheckedLevel(level, problems.in_order())
        has_room = (len(self._faultless) + 1) * level.width * level.height <= _MOST_CELLS_KEPT
        if keep and has_room and not checked.problems:
            self._faultless[text] = checked
        return checked

    def problems_with(self, played: Sequence[CheckedLevel]) -> list[Problem]:
        """Everything that is wrong, as grave as it is when these levels are played."""
        present = {*PSEUDO_TYPES, *(piece.type for one in played for piece in one.level.pieces)}
        found = [
            replace(problem, is_error=True) if problem.fatal_with & present else problem
            for problem in self.problems
        ]
        of_played = dict.fromkeys(problem for one in played for problem in one.problems)
        found += of_played
        for one in self.levels:
            found += [replace(p, is_error=False) for p in one.problems if p not in of_played]
        return sorted(found, key=lambda problem: (problem.place.line, problem.place.column))

    def essence(self) -> object:
        """The file's values that decide how it plays: no comments, layout, looks or levels."""
        return plain_values(parse_yaml(self.text, self.file_name, Problems()), _NO_RULES)

    def __reduce__(self) -> tuple[object, ...]:
        return read_game, (self.text, self.file_name)


def report(problems: Iterable[Problem], strict: bool, warn: bool = True) -> None:
    """Raise one error for all the problems, if any is an error; otherwise warn of each."""
    problems = list(problems)
    if any(strict or problem.is_error for problem in problems):
        raise error_from(problems)
    for problem in problems if warn else ():
        warnings.warn(str(problem), GameFileWarning, stacklevel=2)


@lru_cache(maxsize=16)
def read_game(text: str, file_name: str) -> Game:
    """Raises if the game cannot be played at all. Otherwise its `problems` are still to report."""
    problems = Problems()
    document = Record(Document).read(parse_yaml(text, file_name, problems), problems)
    if document is None:
        raise error_from(list(problems.in_order()))
    rules = Rules(document)
    if not 1 <= rules.players <= MAX_PLAYERS:
        message = f"Count must be from 1 to {MAX_PLAYERS}, not {rules.players}"
        problems.error(document.environment.player.place, message, "Change it.")
        raise error_from(list(problems.in_order()))
    check_rules(rules, problems)
    levels = []
    for word in document.environment.levels:
        if_played = Problems()
        level = LevelReader(word, rules, problems, if_played).read()
        levels.append(CheckedLevel(level, if_played.in_order()))
    game = Game(text, file_name, rules, tuple(levels), problems.in_order())
    if any(problem.is_error for problem in game.problems):
        raise error_from(game.problems_with(levels))
    return game
