"""The forms that values take. Each both reads a node and describes itself as JSON Schema."""

import dataclasses
import math
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from griddly_lite._language.nodes import Entries, Items, Node, Nothing, bare_characters
from griddly_lite._language.problems import Place, Problems, Word, quoted, suggestion

Schema = dict[str, Any]
INT32 = range(-(2**31), 2**31)
_QUOTE_NULL = "Write one. A name such as null or ~ needs quotes, or YAML takes it for nothing."
_DEFAULT_IS_USED = "Until it is mended, the default is used, as in Griddly."


class Shape(ABC):
    @abstractmethod
    def read(self, node: Node, problems: Problems) -> Any:
        """The value; or None, after noting the problem."""

    @abstractmethod
    def schema(self) -> Schema: ...


class Text(Shape):
    def read(self, node: Node, problems: Problems) -> Word | None:
        if isinstance(node, Word):
            return node
        advice = _QUOTE_NULL if isinstance(node, Nothing) else "Write one value."
        problems.error(node.place, "a name or a text is needed here", advice)
        return None

    def schema(self) -> Schema:
        return {"type": ["string", "number", "boolean"]}


class _Converted(Shape):
    """A scalar that Griddly silently replaces by its default if it has the wrong form."""

    wanted: str

    def read(self, node: Node, problems: Problems) -> Any:
        value = self.convert(node) if isinstance(node, Word) else None
        if value is None:
            problems.warn(node.place, f"this must be {self.wanted}", _DEFAULT_IS_USED)
        return value

    @abstractmethod
    def convert(self, text: Word) -> Any: ...


class Integer(_Converted):
    def __init__(self, least: int = INT32[0], most: int = INT32[-1]) -> None:
        self.least, self.most = least, most
        self.wanted = "a 32-bit whole number" + (f" of at least {least}" if least >= 0 else "")
        if most < INT32[-1]:
            self.wanted = f"a whole number from {least} to {most}"

    def convert(self, text: Word) -> int | None:
        bases = {
            r"[-+]?0[0-7]{1,12}": 8,
            r"[-+]?0[xX][0-9a-fA-F]{1,8}": 16,
            r"[-+]?[0-9]{1,10}": 10,
        }
        for pattern, base in bases.items():
            if re.fullmatch(pattern, text):
                return int(text, base) if self.least <= int(text, base) <= self.most else None
        return None

    def schema(self) -> Schema:
        return {"type": "integer", "minimum": self.least, "maximum": self.most}


class Number(_Converted):
    """One that is out of range becomes the nearest that is not."""

    def __init__(self, least: float, most: float, advice: str) -> None:
        self.least, self.most, self.advice = least, most, advice
        span = f"from {least} to {most}" if math.isfinite(most) else f"of at least {least}"
        self.wanted = f"a number {span}"

    def read(self, node: Node, problems: Problems) -> float | None:
        value: float | None = super().read(node, problems)
        if value is not None and not self.least <= value <= self.most:
            problems.warn(node.place, f"this must be {self.wanted}", self.advice)
            return float(min(max(value, self.least), self.most))
        return value

    def convert(self, text: Word) -> float | None:
        try:
            return float(text) if math.isfinite(float(text)) else None
        except ValueError:
            return None

    def schema(self) -> Schema:
        most = {"maximum": self.most} if math.isfinite(self.most) else {}
        return {"type": "number", "minimum": self.least, **most}


class Flag(_Converted):
    wanted = "true or false"

    def convert(self, text: Word) -> bool | None:
        if text.lower() in ("true", "yes", "y", "on"):
            return True
        return False if text.lower() in ("false", "no", "n", "off") else None

    def schema(self) -> Schema:
        return {"type": "boolean"}


class Character(_Converted):
    wanted = "one character"

    def read(self, node: Node, problems: Problems) -> Any:
        if not isinstance(node, Word) or not node:
            for one in bare_characters(node.place.file).values():
                if one.place.line == node.place.line:
                    problems.add(dataclasses.replace(one, is_error=False))
                    return None
        return super().read(node, problems)

    def convert(self, text: Word) -> Word | None:
        return text if len(text) == 1 else None

    def schema(self) -> Schema:
        return {"type": ["string", "integer"], "maxLength": 1, "minimum": 0, "maximum": 9}


class OneOf(Shape):
    def __init__(self, *names: str) -> None:
        self.names = names

    def read(self, node: Node, problems: Problems) -> Word | None:
        if isinstance(node, Word) and node in self.names:
            return node
        advice = suggestion(node if isinstance(node, Word) else "", self.names, "choices")
        if isinstance(node, Word):
            problems.error(node.place, f"unknown value {quoted(node)}", advice)
        else:
            problems.warn(node.place, "one word is needed here, so this is ignored", advice)
        return None

    def schema(self) -> Schema:
        return {"enum": list(self.names)}


class Pair(Shape):
    def __init__(self, *, or_x: bool = False) -> None:
        self.or_x = or_x

    def read(self, node: Node, problems: Problems) -> tuple[int, int] | None:
        if self.or_x and isinstance(node, Word):
            node = Items(node.place, [node, Word("0", node.place)])
        if not isinstance(node, Items) or len(node.items) != 2:
            problems.warn(node.place, "this must be a pair, like [1, 0]", _DEFAULT_IS_USED)
        if not isinstance(node, Items):
            return None
        x, y, *_ = [Integer().read(item, problems) or 0 for item in node.items] + [0, 0]
        return x, y

    def schema(self) -> Schema:
        pair = {"type": "array", "items": {"type": "integer"}, "minItems": 2, "maxItems": 2}
        return {"anyOf": [pair, {"type": "integer"}]} if self.or_x else pair


class Prose(Shape):
    """Text for people. Griddly does not read it, so any other form is passed over."""

    def read(self, node: Node, problems: Problems) -> Word | None:
        return node if isinstance(node, Word) else None

    def schema(self) -> Schema:
        return {}


class Forgiving(Shape):
    """Another shape, with warnings for its errors, where Griddly plays on in spite of them."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape

    def read(self, node: Node, problems: Problems) -> Any:
        own = Problems()
        value = self.shape.read(node, own)
        for problem in own.in_order():
            problems.add(dataclasses.replace(problem, is_error=False))
        return value

    def schema(self) -> Schema:
        return self.shape.schema()


class ListOf(Shape):
    def __init__(self, item: Shape, *, or_one: bool = False, ignores_mapping: bool = False) -> None:
        self.item, self.or_one, self.ignores_mapping = item, or_one, ignores_mapping

    def read(self, node: Node, problems: Problems) -> tuple[Any, ...] | None:
        if not isinstance(node, Items) and not self.or_one:
            is_refused = isinstance(node, Entries) and node.entries and not self.ignores_mapping
            report = problems.error if is_refused else problems.warn
            report(node.place, "a list is needed here", 'Start each of its items with "- ".')
            return None
        items = node.items if isinstance(node, Items) else [node]
        values = [self.item.read(item, problems) for item in items]
        return tuple(value for value in values if value is not None)

    def schema(self) -> Schema:
        many = {"type": "array", "items": self.item.schema()}
        return {"anyOf": [self.item.schema(), many]} if self.or_one else many


class Names(ListOf):
    """One name, or a list. Griddly takes a mapping for no names."""

    def __init__(self) -> None:
        super().__init__(Text(), or_one=True)

    def read(self, node: Node, problems: Problems) -> tuple[Word, ...] | None:
        if isinstance(node, Entries):
            advice = "Write one name, or a list like [box, wall]."
            problems.warn(node.place, "names are needed here, so this is ignored", advice)
            return None
        return super().read(node, problems) or None


class MapOf(Shape):
    def __init__(self, value: Shape) -> None:
        self.value = value

    def read(self, node: Node, problems: Problems) -> dict[Word, Any] | None:
        if not isinstance(node, Entries):
            problems.warn(node.place, "a mapping is needed here", 'Write lines of "name: value".')
            return None
        values = {key: self.value.read(item, problems) for key, item in node.entries.items()}
        return {key: value for key, value in values.items() if value is not None}

    def schema(self) -> Schema:
        return {"type": "object", "additionalProperties": self.value.schema()}


def key(
    name: str,
    shape: Shape,
    meaning: str,
    default: Any = dataclasses.MISSING,
    read_by: Sequence[str] = (),
) -> Any:
    """A field of a dataclass that `Record` reads. Without a default the key is required.

    `read_by` lists the kinds of observer that the key has an effect on, if that is not all.
    """
    about = {"key": name, "shape": shape, "meaning": meaning, "default": default}
    return dataclasses.field(metadata={**about, "read_by": read_by})


def keys_without_effect(record: "Keyed", kind: str) -> list[tuple[Word, Sequence[str]]]:
    """Those given that observers of this kind do not read, each with the kinds that do."""
    abouts = [one.metadata for one in dataclasses.fields(record) if one.metadata]
    readers = {about["key"]: about["read_by"] for about in abouts if about["read_by"]}
    return [(name, readers[name]) for name in record.given if kind not in readers.get(name, [kind])]


@dataclasses.dataclass(frozen=True)
class Keyed:
    """A record that remembers which keys the file gives."""

    place: Place
    given: tuple[Word, ...]


class Record(Shape):
    """A mapping with fixed keys, read into a dataclass. Its field `place` gets the position."""

    def __init__(self, definition: type) -> None:
        self.definition = definition
        fields = dataclasses.fields(definition)
        self._keys = {one.metadata["key"]: one for one in fields if one.metadata}

    def read(self, node: Node, problems: Problems) -> Any:
        if not isinstance(node, Entries | Nothing):
            advice = suggestion(node if isinstance(node, Word) else "", self._keys, "keys")
            problems.warn(node.place, "a mapping is needed here, so this is ignored", advice)
        entries = node.entries if isinstance(node, Entries) else {}
        for name in entries:
            if name not in self._keys:
                advice = suggestion(name, self._keys, "keys")
                problems.warn(name.place, f"unknown key {quoted(name)}", advice)
        values: dict[str, Any] = {}
        complete = True
        for name, field in self._keys.items():
            given, default = entries.get(name), field.metadata["default"]
            shape = field.metadata["shape"]
            if isinstance(given, Nothing) and isinstance(shape, Record | MapOf):
                given = Entries(given.place, {})  # so a bare `Trigger:` is a trigger
            absent = given is None or isinstance(given, Nothing)
            value = None if absent else shape.read(given, problems)
            if value is None and default is dataclasses.MISSING:
                complete = False
                if isinstance(given, Nothing):
                    problems.error(given.place, f"{quoted(name)} has no value", _QUOTE_NULL)
                elif absent:
                    advice = f"Add it. {field.metadata['meaning']}"
                    problems.error(node.place, f"the key {quoted(name)} is missing", advice)
            values[field.name] = default if value is None else value
        if issubclass(self.definition, Keyed):
            values["given"] = tuple(entries)
        return self.definition(place=node.place, **values) if complete else None

    def schema(self) -> Schema:
        properties, required = {}, []
        for name, field in self._keys.items():
            about = field.metadata
            only = f" Read by {', '.join(about['read_by'])}." if about["read_by"] else ""
            properties[name] = {**about["shape"].schema(), "description": about["meaning"] + only}
            if about["default"] is dataclasses.MISSING:
                required.append(name)
        return closed_object(properties, required)


def closed_object(properties: Schema, required: Sequence[str] = ()) -> Schema:
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return {**schema, "required": list(required)} if required else schema


TEXT, FLAG, PAIR, PROSE = Text(), Flag(), Pair(), Prose()
INTEGER, COUNT = Integer(), Integer(0)
PROBABILITY = Number(0, 1, "Write 0.25 for 25%.")
NAMES = Names()
