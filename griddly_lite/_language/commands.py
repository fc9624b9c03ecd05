"""Conditions and commands: one-key mappings whose key says what the value looks like."""

from dataclasses import dataclass, replace
from typing import TypeAlias

from griddly_lite._language.nodes import Entries, Items, Node, Nothing
from griddly_lite._language.problems import Place, Problems, Word, quoted, suggestion
from griddly_lite._language.shapes import (
    COUNT,
    FLAG,
    NAMES,
    PAIR,
    TEXT,
    Forgiving,
    ListOf,
    MapOf,
    OneOf,
    Record,
    Schema,
    Shape,
    closed_object,
    key,
)

COMPARISONS = ("eq", "neq", "gt", "gte", "lt", "lte")

# name: (fewest arguments, most arguments, an example, what it does)
_SIMPLE_COMMANDS = {
    "mov": (
        1,
        2,
        "_dest",
        "Move to _dest, _src or [x, y]. If the way is blocked, the action ends.",
    ),
    "rot": (1, 1, "_dir", "Face along the action's orientation vector."),
    "cascade": (1, 1, "_dest", "Have the destination object perform the same action."),
    "remove": (1, 1, "true", "Take this object off the grid."),
    "spawn": (1, 1, "arrow", "Create an object at the destination."),
    "change_to": (1, 1, "ash", "Replace this object by one of another type."),
    "reward": (1, 1, "1", "Reward this object's owner, or else the player who caused the action."),
    "set": (2, 2, "[health, 3]", "Set a variable."),
    "add": (2, 2, "[health, 3]", "Add to a variable."),
    "sub": (2, 2, "[health, 3]", "Subtract from a variable."),
    "incr": (1, 1, "health", "Add 1 to a variable."),
    "decr": (1, 1, "health", "Subtract 1 from a variable."),
    "set_tile": (1, 1, "1", "Choose which of the object's pictures is drawn."),
    "print": (1, 100, "[health is, health]", "Log words and values."),
    "nop": (1, 1, "true", "Do nothing."),
}


@dataclass(frozen=True)
class Broken:
    """A command or condition that cannot run. Griddly minds only once its object exists."""

    place: Place
    message: str
    advice: str
    only_if_run: bool = False
    """Some it minds later still."""


@dataclass(frozen=True)
class Comparison:
    name: Word
    left: Word
    right: Word


@dataclass(frozen=True)
class Combination:
    needs_all: bool
    parts: tuple["Condition", ...]


Condition: TypeAlias = Comparison | Combination | Broken


class Conditions(Shape):
    """A condition; or a bare list of them, where that has a meaning."""

    def __init__(self, list_needs_all: bool | None = None) -> None:
        self.list_needs_all = list_needs_all

    def read(self, node: Node, problems: Problems) -> Condition:
        if isinstance(node, Items) and self.list_needs_all is not None:
            parts = tuple(self.read(item, problems) for item in node.items)
            return Combination(self.list_needs_all, parts)
        if not isinstance(node, Entries) or len(node.entries) != 1:
            advice = 'Write one like "eq: [health, 0]", or join several with "and:" or "or:".'
            return Broken(node.place, "one condition is needed here", advice)
        ((name, value),) = node.entries.items()
        if name in ("and", "or"):
            return Conditions(name == "and").read(value, problems)
        if name not in COMPARISONS:
            advice = suggestion(name, [*COMPARISONS, "and", "or"], "conditions")
            return Broken(name.place, f"unknown condition {quoted(name)}", advice)
        return _comparison(name, value, problems)

    def schema(self) -> Schema:
        one = {"$ref": "#/definitions/condition"}
        many = {"type": "array", "items": one}
        return one if self.list_needs_all is None else {"anyOf": [one, many]}


def _arguments(
    name: Word, value: Node, fewest: int, most: int, example: str, problems: Problems
) -> tuple[Word, ...] | Broken:
    items = value.items if isinstance(value, Items) else [value]
    words = tuple(item for item in items if isinstance(item, Word))
    advice = f'Write it like "{name}: {example}".'
    if len(words) < max(fewest, len(items)):
        message = f"{quoted(name)} has the wrong arguments"
        return Broken(name.place, message, advice, only_if_run=True)
    if len(words) > most:
        problems.warn(words[most].place, f"{quoted(name)} ignores this argument", advice)
    return words[:most]


def _comparison(name: Word, value: Node, problems: Problems) -> Comparison | Broken:
    operands = _arguments(name, value, 2, 2, "[health, 0]", problems)
    return operands if isinstance(operands, Broken) else Comparison(name, *operands)


class Commands(Shape):
    def __init__(self, nested: bool) -> None:
        self.nested = nested

    def read(self, node: Node, problems: Problems) -> "Command":
        """Whatever is wrong with a command matters only to the objects that would run it."""
        own = Problems()
        command = self._read(node, own)
        errors = [one for one in own.in_order() if one.is_error]
        for problem in own.in_order():
            if problem not in errors[:1]:
                problems.add(replace(problem, is_error=False))
        if errors:
            return Broken(errors[0].place, errors[0].message, errors[0].advice)
        assert command is not None, "a record is incomplete only after an error"
        return command

    def _read(self, node: Node, problems: Problems) -> "Command | None":
        if not isinstance(node, Entries) or len(node.entries) != 1:
            advice = 'Give each command a line that starts with "- ", like "- mov: _dest".'
            return Broken(node.place, "a command is a mapping with exactly one key", advice)
        ((name, value),) = node.entries.items()
        if name in ("remove", "nop", "print") and not isinstance(value, Word | Nothing):
            words = [one for one in getattr(value, "items", ()) if isinstance(one, Word)]
            return Simple(name, tuple(words) or (Word("", name.place),))
        if name in _SIMPLE_COMMANDS:
            if isinstance(value, Entries):
                value = value.entries.get(Word("Arguments", name.place), value)
            fewest, most, example, _ = _SIMPLE_COMMANDS[name]
            if name == "mov" and isinstance(value, Items) and len(value.items) not in (1, 2):
                problems.warn(
                    name.place, "this does nothing", 'Write "mov: _dest" or "mov: [x, y]".'
                )
                return Simple(Word("nop", name.place), (name,))
            arguments = _arguments(name, value, fewest, most, example, problems)
            return arguments if isinstance(arguments, Broken) else Simple(name, arguments)
        if name == "exec" and not isinstance(getattr(value, "entries", {}).get("Action"), Word):
            Forgiving(Record(Exec)).read(value, problems)
            advice = 'Write it like "exec: {Action: move, Delay: 1}".'
            return Broken(
                name.place, '"exec" needs the name of an Action', advice, only_if_run=True
            )
        if name in ("exec", "if"):
            command: Exec | If | None = Record(Exec if name == "exec" else If).read(value, problems)
            return command
        if name not in COMPARISONS:
            advice = suggestion(name, [*_SIMPLE_COMMANDS, "exec", "if", *COMPARISONS], "commands")
            return Broken(name.place, f"unknown command {quoted(name)}", advice)
        if self.nested or not isinstance(value, Entries):
            advice = 'Use "if: {Conditions: ..., OnTrue: ...}", which nests anywhere.'
            message = f"{quoted(name)} needs Arguments and Commands, directly in Src or Dst"
            return Broken(name.place, message, advice)
        guarded = Record(_Guarded).read(value, problems)
        if guarded is None:
            return None
        condition = _comparison(name, Items(name.place, list(guarded.arguments)), problems)
        return If(name.place, condition, guarded.commands, ())

    def schema(self) -> Schema:
        return {"$ref": "#/definitions/" + ("nested_command" if self.nested else "command")}


COMMANDS = ListOf(Commands(nested=False))
_NESTED = ListOf(Commands(nested=True))


@dataclass(frozen=True)
class Simple:
    name: Word
    arguments: tuple[Word, ...]


@dataclass(frozen=True)
class Search:
    place: Place
    target: Word | None = key("TargetObjectName", TEXT, "Go to the nearest of this type.", None)
    location: tuple[int, int] = key("TargetLocation", PAIR, "Or else go to this cell.", (0, 0))
    impassable: tuple[Word, ...] = key("ImpassableObjects", NAMES, "Types that block the way.", ())
    max_depth: int = key("MaxDepth", COUNT, "The limit on improvements of nodes.", 100)
    mode: str = key("Mode", OneOf("SEEK", "FLEE"), "Towards the goal, or away from it.", "SEEK")


@dataclass(frozen=True)
class Exec:
    place: Place
    action: Word = key("Action", TEXT, "The action that this object performs.")
    input_id: Word | None = key("ActionId", TEXT, "Its input; 0 keeps the current vectors.", None)
    delay: Word | None = key("Delay", TEXT, "Ticks to wait first.", None)
    randomize: bool = key("Randomize", FLAG, "Choose an input at random.", False)
    executor: str = key(
        "Executor",
        OneOf("action", "object"),
        "Who is credited: the player behind the current action, or this object's owner.",
        "action",
    )
    metadata: dict[Word, Word] = key("MetaData", MapOf(TEXT), "Values for meta.NAME.", {})
    search: Search | None = key("Search", Record(Search), "Choose the input by A*.", None)


@dataclass(frozen=True)
class If:
    place: Place
    condition: Condition = key("Conditions", Conditions(), "One condition, perhaps and/or.")
    on_true: tuple["Command", ...] = key("OnTrue", _NESTED, "Run if it holds.", ())
    on_false: tuple["Command", ...] = key("OnFalse", _NESTED, "Run if it does not.", ())


@dataclass(frozen=True)
class _Guarded:
    place: Place
    arguments: tuple[Word, ...] = key("Arguments", Forgiving(ListOf(TEXT)), "The two operands.", ())
    commands: tuple["Command", ...] = key("Commands", _NESTED, "Run if the comparison holds.", ())


Command: TypeAlias = Simple | Exec | If | Broken


def schema_definitions() -> Schema:
    """What the `$ref`s of conditions and commands point at."""

    def one_key_of(properties: Schema) -> Schema:
        return {**closed_object(properties), "minProperties": 1, "maxProperties": 1}

    def arguments(fewest: int, most: int) -> Schema:
        many = {**ListOf(TEXT).schema(), "minItems": fewest, "maxItems": most}
        return {"anyOf": [TEXT.schema(), many]} if fewest == 1 else many

    anywhere = {
        name: {**arguments(fewest, most), "description": meaning}
        for name, (fewest, most, _, meaning) in _SIMPLE_COMMANDS.items()
    } | {"exec": Record(Exec).schema(), "if": Record(If).schema()}
    joins = dict.fromkeys(["and", "or"], ListOf(Conditions()).schema())
    return {
        "condition": one_key_of(dict.fromkeys(COMPARISONS, arguments(2, 2)) | joins),
        "nested_command": one_key_of(anywhere),
        "command": one_key_of(anywhere | dict.fromkeys(COMPARISONS, Record(_Guarded).schema())),
    }
