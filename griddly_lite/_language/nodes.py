"""YAML as a tree that keeps positions. Scalars stay text, as they do in Griddly."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import yaml

from griddly_lite._language.problems import File, Place, Problem, Problems, Word, error_from, quoted

_MAX_DEPTH = 100
_MAX_NODES = 500_000
_CHARACTERS_A_NODE = 64
_NULLS = ("", "~", "null", "Null", "NULL")
_BLANK_START = re.compile(r"^\t[ \t]*(?=#|\r?$)", re.MULTILINE)
_BARE_CHARACTER = re.compile(
    r"""^[^#]*?MapCharacter: +([-~#*&!|>%@`,?:'"\[\]{}])(?= *$| +#| *[,}](?!['"]))"""
)
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@dataclass(frozen=True)
class Nothing:
    place: Place


@dataclass(frozen=True)
class Items:
    place: Place
    items: list["Node"]


@dataclass(frozen=True)
class Entries:
    place: Place
    entries: dict[Word, "Node"]


Node: TypeAlias = Word | Nothing | Items | Entries


def without_leading_tabs(text: str) -> str:
    """YAML refuses a tab on a line that is blank or a comment. Griddly's parser does not."""
    return _BLANK_START.sub("", text)


def parse_yaml(text: str, name: str, problems: Problems) -> Node:
    text = without_leading_tabs(text)
    file = File(name, re.split("\r\n|[\n\r\x85\u2028\u2029]", text))
    try:
        return _Composer(file, yaml.parse(text, _LOADER), problems).document()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        place = Place(file, mark.line, mark.column) if mark else Place(file, 0, 0)
        cause = " ".join(filter(None, [error.problem, error.context]))
    except (yaml.YAMLError, UnicodeError) as error:
        found = re.search("[^\t\n\r -~\x85\xa0-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]", text)
        before = text[: found.start() if found else 0].split("\n")
        place, cause = Place(file, len(before) - 1, len(before[-1])), str(error).split("\n")[0]
    if bare := [one for one in bare_characters(file).values() if one.place.line <= place.line]:
        raise error_from(bare)
    advice = "Check the indentation, and put quotes round text that has special characters."
    raise error_from([Problem(place, f"this is not valid YAML: {cause}", advice, is_error=True)])


def bare_characters(file: File) -> dict[str, Problem]:
    """The map characters that YAML takes for its own syntax, because they have no quotes."""
    found = {}
    for number, line in enumerate(file.lines):
        if "MapCharacter" in line and (match := _BARE_CHARACTER.match(line)):
            message = f"YAML gives {match[1]} a meaning of its own, so this is no map character"
            advice = f"Put quotes round it: MapCharacter: {match[1]!r}"
            found[match[1]] = Problem(Place(file, number, match.start(1)), message, advice, True)
    return found


def plain_values(node: Node, without: Collection[str] = ()) -> object:
    """As lists, dicts and text. The keys in `without` are left out everywhere."""
    if isinstance(node, Items):
        return [plain_values(item, without) for item in node.items]
    if isinstance(node, Entries):
        keys = [key for key in node.entries if key not in without]
        return {str(key): plain_values(node.entries[key], without) for key in keys}
    return None if isinstance(node, Nothing) else str(node)


class _Composer:
    """PyYAML's own composer recurses without a limit, and lets aliases multiply without one."""

    def __init__(self, file: File, events: Iterator[Any], problems: Problems) -> None:
        self._file, self._events, self._problems = file, events, problems
        self._anchors: dict[str | None, tuple[Node, int, int]] = {}
        self._size = self._deepest = 0

    def document(self) -> Node:
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                return self._node(event, 0)
        return Nothing(Place(self._file, 0, 0))

    def _node(self, event: Any, depth: int) -> Node:
        start, end = event.start_mark, event.end_mark
        length = end.column - start.column if end.line == start.line else 1
        place = Place(self._file, start.line, start.column, length)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                self._refuse(place, "this alias has no finished anchor", "Define it further up.")
            node, size, height = self._anchors[event.anchor]
            self._grow(place, size, depth + height)
            return node
        size_before, deepest_outside, self._deepest = self._size, self._deepest, depth
        self._grow(place, 1 + len(getattr(event, "value", "")) // _CHARACTERS_A_NODE, depth)
        if isinstance(event, yaml.ScalarEvent):
            is_null = not event.style and event.value in _NULLS
            node = Nothing(place) if is_null else Word(event.value, place, event.style == "|")
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Items(place, self._children(depth))
        else:
            node = Entries(place, self._entries(self._children(depth)))
        if event.anchor:
            self._anchors[event.anchor] = node, self._size - size_before, self._deepest - depth
        self._deepest = max(self._deepest, deepest_outside)
        return node

    def _children(self, depth: int) -> list[Node]:
        children = []
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            children.append(self._node(event, depth + 1))
        return children

    def _entries(self, children: list[Node]) -> dict[Word, Node]:
        entries: dict[Word, Node] = {}
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key, Word):
                self._problems.warn(key.place, "this key is not a name", "Remove it.")
            elif key in entries:
                message = f"the key {quoted(key)} is repeated, and only the first counts"
                self._problems.warn(key.place, message, "Merge the two, or remove one.")
            else:
                entries[key] = value
        return entries

    def _grow(self, place: Place, size: int, depth: int) -> None:
        self._size += size
        self._deepest = max(self._deepest, depth)
        if depth > _MAX_DEPTH:
            self._refuse(place, f"this is nested over {_MAX_DEPTH} levels deep", "Flatten it.")
        if self._size > _MAX_NODES:
            message = f"the file has over {_MAX_NODES:,} values, with its aliases written out"
            self._refuse(place, message, "Make it smaller.")

    def _refuse(self, place: Place, message: str, advice: str) -> None:
        raise error_from([Problem(place, message, advice, is_error=True)])
