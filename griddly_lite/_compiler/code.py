"""Commands and conditions as straight-line code with forward jumps."""

from collections.abc import Sequence
from dataclasses import dataclass

from griddly_lite._compiler.symbols import Fields, Symbols, literal
from griddly_lite._kernel.codes import EQUAL, FALSE, GREATER, LESS, NONE, TRUE, Op, Source
from griddly_lite._language.commands import (
    Broken,
    Combination,
    Command,
    Comparison,
    Condition,
    Exec,
    If,
    Search,
    Simple,
)
from griddly_lite._language.problems import Place, Word
from griddly_lite._language.rules import BUILT_INS, split_operand

HOLDS_IF = {
    "eq": EQUAL,
    "neq": LESS | GREATER,
    "gt": GREATER,
    "gte": GREATER | EQUAL,
    "lt": LESS,
    "lte": LESS | EQUAL,
}
_ARITHMETIC = {
    "set": Op.SET,
    "add": Op.ADD,
    "incr": Op.ADD,
    "sub": Op.SUBTRACT,
    "decr": Op.SUBTRACT,
}
_MOVES = {"_dest": Op.MOVE_TO_DESTINATION, "_src": Op.MOVE_TO_SOURCE}


@dataclass(frozen=True)
class Printed:
    """One argument of a `print`."""

    word: str | None  # None for an operand's value
    ends_line: bool


class Assembler:
    def __init__(self, symbols: Symbols) -> None:
        self._symbols = symbols
        self._self_types: Sequence[str] = ()
        self.code: list[Fields] = [{"op": Op.END, "jump": NONE}]
        self.tests: list[Fields] = []
        self.conditions: list[Comparison | Broken] = []
        """By test."""
        self.calls: list[Fields] = []
        self.printed: list[Printed] = []

    def routine(self, commands: Sequence[Command], self_types: Sequence[str]) -> int:
        """Where the commands start."""
        start, self._self_types = len(self.code), self_types
        for command in commands:
            self._command(command)
        if len(self.code) == start:
            return 0
        self.code.append({"op": Op.END, "jump": NONE})
        return start

    def link(self, destination_code: int, source_code: int) -> None:
        """Make one behaviour of the last two routines."""
        for command in self.code[source_code or len(self.code) :]:
            command["on_source"] = True
        if destination_code:
            self.code[(source_code or len(self.code)) - 1]["jump"] = source_code

    def chain(self, condition: Condition, if_true: int = TRUE, if_false: int = FALSE) -> int:
        """The first of the tests that decide the condition. They short-circuit."""
        if isinstance(condition, Combination):
            first = if_true if condition.needs_all else if_false
            for part in reversed(condition.parts):
                exits = (first, if_false) if condition.needs_all else (if_true, first)
                first = self.chain(part, *exits)
            return first
        if isinstance(condition, Broken):
            test = {"left": self._symbols.operand(Word("", condition.place))}
        else:
            left, right = map(self._symbols.operand, (condition.left, condition.right))
            test = {"left": left, "right": right}
        holds_if = 0 if isinstance(condition, Broken) else HOLDS_IF[condition.name]
        self.tests.append({**test, "holds_if": holds_if, "if_true": if_true, "if_false": if_false})
        self.conditions.append(condition)
        return len(self.tests) - 1

    def _emit(self, op: Op, place: Place, **fields: object) -> Fields:
        self.code.append({"op": op, "site": self._symbols.site(place), **fields})
        return self.code[-1]

    def _command(self, command: Command) -> None:
        if isinstance(command, Broken):
            self._emit(Op.FAIL, command.place)
        elif isinstance(command, If):
            self._if(command)
        elif isinstance(command, Exec):
            self._exec(command)
        else:
            self._simple(command)

    def _if(self, command: If) -> None:
        skip = self._emit(Op.JUMP_UNLESS, command.place, argument=self.chain(command.condition))
        for inner in command.on_true:
            self._command(inner)
        if command.on_false:
            skip["jump"] = len(self.code) + 1
            skip = self._emit(Op.JUMP, command.place)
            for inner in command.on_false:
                self._command(inner)
        skip["jump"] = len(self.code)

    def _simple(self, command: Simple) -> None:
        symbols, name, arguments = self._symbols, command.name, command.arguments
        place, first = name.place, arguments[0]
        if name in _ARITHMETIC:
            amount = symbols.operand(arguments[1]) if len(arguments) > 1 else literal(1)
            self._emit(_ARITHMETIC[name], place, first=symbols.operand(first), second=amount)
        elif name == "set_tile":
            self._emit(Op.SET, place, first={"source": Source.TILE}, second=symbols.operand(first))
        elif name == "reward":
            self._emit(Op.REWARD, place, first=symbols.operand(first))
        elif name == "mov" and len(arguments) == 2:
            x, y = map(symbols.operand, arguments)
            self._emit(Op.MOVE_TO, place, first=x, second=y)
        elif name == "mov":
            if first in _MOVES:
                self._emit(_MOVES[first], place)
        elif name == "rot":
            self._emit(Op.ROTATE if first == "_dir" else Op.FAIL, place)
        elif name == "cascade":
            self._emit(Op.CASCADE if first == "_dest" else Op.ABORT, place, can_push=True)
        elif name == "remove":
            self._emit(Op.REMOVE, place)
        elif name in ("spawn", "change_to") and first in symbols.rules.types:
            op = Op.SPAWN if name == "spawn" else Op.CHANGE_TO
            self._emit(
                op,
                place,
                argument=symbols.types[first],
                can_push=bool(symbols.rules.types[first].initial_actions),
            )
        elif name == "print":
            self._print(arguments)
        elif name != "nop":
            self._emit(Op.FAIL, first.place)

    def _print(self, arguments: Sequence[Word]) -> None:
        rules = self._symbols.rules
        for number, word in enumerate(arguments, start=1):
            is_operand = (
                split_operand(word)[0] in ("src", "dst", "meta")
                or word in (*BUILT_INS, *rules.globals)
                or all(word in rules.variables_of.get(kind, ()) for kind in self._self_types)
            )
            value = self._symbols.operand(word if is_operand else None)
            self._emit(Op.PRINT, word.place, argument=len(self.printed), first=value)
            self.printed.append(Printed(None if is_operand else word, number == len(arguments)))

    def _exec(self, command: Exec) -> None:
        symbols, search = self._symbols, command.search
        if command.action not in symbols.actions:
            self._emit(Op.FAIL, command.action.place)
            return
        if search and search.target is not None and search.target not in symbols.types:
            return
        delay = symbols.operand(command.delay)
        always_waits = delay["source"] == Source.LITERAL and delay["value"]
        self._emit(Op.EXEC, command.place, argument=len(self.calls), can_push=not always_waits)
        self.calls.append(
            {
                "action": symbols.actions[command.action],
                "input_id": symbols.operand(command.input_id),
                "delay": delay,
                "randomize": command.randomize and not search,
                "credits_owner": command.executor == "object",
                "metadata": [
                    {"name": symbols.metadata[name], "value": symbols.operand(value)}
                    for name, value in command.metadata.items()
                ],
                "search": [self._search(search)] if search else [],
                "site": symbols.site(command.action.place),
            }
        )

    def _search(self, search: Search) -> Fields:
        symbols = self._symbols
        return {
            "target_type": NONE if search.target is None else symbols.types[search.target],
            "x": search.location[0],
            "y": search.location[1],
            "max_depth": search.max_depth,
            "sign": -1 if search.mode == "FLEE" else 1,
            "impassable": symbols.is_one_of(set(search.impassable) & set(symbols.rules.types)),
        }
