"""Level strings."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from griddly_lite._language.nodes import bare_characters
from griddly_lite._language.orders import cell_hash, hash_order
from griddly_lite._language.problems import File, Place, Problem, Problems, Word, quoted, suggestion
from griddly_lite._language.rules import Rules

FACINGS = ("NONE", "UP", "RIGHT", "DOWN", "LEFT")
MAX_CELLS = 1 << 20
_FACING_OF_SUFFIX = {None: 0, "U": 1, "R": 2, "D": 3, "L": 4}
_TOKEN = re.compile(r"(?:\.|(?P<character>[^ \t])(?P<owner>[0-9]{0,9})(?:\[(?P<facing>.?)\])?)(/?)")


class Piece(NamedTuple):
    x: int
    y: int
    type: str
    owner: int
    facing: int


@dataclass(frozen=True)
class Level:
    text: str
    width: int
    height: int
    pieces: tuple[Piece, ...]
    """Row by row."""

    def in_creation_order(self) -> list[Piece]:
        """Griddly fills the cells in hash order, which initial actions can see."""
        by_cell: dict[tuple[int, int], list[Piece]] = {}
        for piece in self.pieces:
            by_cell.setdefault((piece.x, piece.y), []).append(piece)
        return [piece for cell in hash_order(by_cell, cell_hash) for piece in by_cell[cell]]


def level_word(text: str, name: str) -> Word:
    """A level that comes from no game file, as a block whose first line is line 1."""
    return Word(text, Place(File(name, text.split("\n")), -1, 0), is_block=True)


class LevelReader:
    """Errors go to `problems`, and those that matter only if the level is played to `if_played`."""

    def __init__(self, text: Word, rules: Rules, problems: Problems, if_played: Problems) -> None:
        self._text, self._rules, self._problems, self._if_played = text, rules, problems, if_played
        self._lines = [line.removesuffix("\r") for line in text.split("\n")]
        self._pieces: list[Piece] = []
        self._avatars: dict[int, Place] = {}

    def read(self) -> Level:
        filled = [number for number, line in enumerate(self._lines) if line.strip(" \t")]
        start = self._place(filled[0], 0, 1) if filled else self._start()
        if not filled:
            self._if_played.warn(start, "this level is empty", "Draw it, with a line for each row.")
            return Level(str(self._text), 1, 1, ())
        numbers = range(filled[0], filled[-1] + 1)
        widths = [self._read_row(number, y) for y, number in enumerate(numbers)]
        for number, width in zip(numbers, widths, strict=True):
            if width != widths[0]:
                place = self._place(number, 0, len(self._lines[number]))
                message = f"this row has {width} cells, but the level's first row has {widths[0]}"
                self._problems.error(place, message, 'Make them equal. An empty cell is ".".')
        if not widths[0]:
            self._problems.error(start, 'this row ends in "/"', "Put an object after it.")
        if widths[0] * len(widths) > MAX_CELLS:
            self._problems.error(start, f"this level has over {MAX_CELLS:,} cells", "Shrink it.")
        self._check_every_player_has_an_avatar(start)
        return Level(str(self._text), widths[0], len(widths), tuple(self._pieces))

    def _read_row(self, number: int, y: int) -> int:
        x = 0
        layers: set[int] = set()
        for token in _TOKEN.finditer(self._lines[number]):
            if token["character"] and (piece := self._piece(token, number, x, y)):
                self._pieces.append(piece)
                if self._rules.types[piece.type].z in layers:
                    message = f"this {piece.type} is dropped, because its layer is taken"
                    advice = "Objects in one cell need different values of Z."
                    self._if_played.warn(self._at(token, number), message, advice)
                layers.add(self._rules.types[piece.type].z)
            if not token[4]:
                x += 1
                layers.clear()
        return x

    def _piece(self, token: re.Match[str], number: int, x: int, y: int) -> Piece | None:
        rules, character, owner = self._rules, token["character"], int(token["owner"] or 0)
        kind = rules.type_of_character.get(character)
        if kind is None and character in self._bare_characters:
            self._problems.add(self._bare_characters[character])
        elif kind is None or kind not in rules.types:
            advice = suggestion(character, [*rules.type_of_character, "."], "map characters")
            message = f"no object has the map character {quoted(character)}"
            self._problems.error(self._at(token, number), message, advice)
        elif token["facing"] not in _FACING_OF_SUFFIX:
            advice = "Write [U], [R], [D] or [L]."
            self._problems.error(self._at(token, number), "unknown facing", advice)
        elif owner > rules.players:
            message = f"this belongs to player {owner}, but the game has {rules.players}"
            advice = "Raise Player.Count. If the digit is a map character, put a space before it."
            self._if_played.error(self._at(token, number), message, advice)
        else:
            if kind == rules.avatar:
                self._note_avatar(max(owner, 1), self._at(token, number))
            return Piece(x, y, kind, owner, _FACING_OF_SUFFIX[token["facing"]])
        return None

    @cached_property
    def _bare_characters(self) -> dict[str, Problem]:
        return bare_characters(self._rules.document.place.file)

    def _note_avatar(self, player: int, place: Place) -> None:
        if self._avatars.setdefault(player, place) is not place:
            advice = "A player drives only one. Remove this one, or put another owner after it."
            self._if_played.warn(place, f"player {player} has a second avatar", advice)

    def _check_every_player_has_an_avatar(self, place: Place) -> None:
        rules = self._rules
        lacking = [str(one) for one in range(1, rules.players + 1) if one not in self._avatars]
        if lacking and rules.avatar in rules.types:
            character = rules.types[rules.avatar].character or "?"
            owner = lacking[0] if rules.players > 1 else ""
            message = f"this level has no avatar for player {', '.join(lacking[:20])}"
            self._if_played.warn(place, message, f'Put "{character}{owner}" in it.')

    def _start(self) -> Place:
        return replace(self._text.place, line=max(self._text.place.line, 0))

    def _at(self, token: re.Match[str], number: int) -> Place:
        return self._place(number, token.start(), len(token[0]))

    def _place(self, number: int, column: int, length: int) -> Place:
        start = self._text.place
        line = start.line + 1 + number
        if not self._text.is_block or line >= len(start.file.lines):
            return start
        indent = max(0, len(start.file.lines[line].removesuffix("\r")) - len(self._lines[number]))
        return Place(start.file, line, indent + column, length)
