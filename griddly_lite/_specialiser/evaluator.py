"""Runs the kernel's syntax trees, and writes LLVM IR for what cannot be worked out yet.

It takes the part of Python that the kernel is written in. An `@inline` function is evaluated in
place. A `@kernel` function is written once for each set of things known about its arguments.
"""

import ast
import builtins
from collections import deque
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from llvmlite import ir

from griddly_lite._kernel.hints import cases, one_of
from griddly_lite._kernel.jit import INLINED, SOURCES
from griddly_lite._specialiser.arithmetic import (
    FUNCTIONS,
    bits_of,
    calculate,
    compare,
    select,
    truth_of,
)
from griddly_lite._specialiser.memory import Memory
from griddly_lite._specialiser.values import (
    LONG,
    RULES,
    Items,
    MismatchError,
    Record,
    Unknown,
    Value,
    code_of,
    feed,
    known_or,
    merged,
    options_of,
    unknowns_in,
    widened,
    with_unknowns,
)

Names: TypeAlias = dict[str, Value]
Ways: TypeAlias = list[tuple[Any, Names]]
"""Blocks that are yet to be joined, each with its variables."""

_MOST_UNROLLED = 16
_MOST_LISTED = 64
_MOST_BLOCKS = 8000
_MOST_INLINED_BLOCKS = 60
_RESULT = "#result"


@cache
def _functions_in(file: str) -> dict[str, Any]:
    tree = ast.parse(SOURCES[Path(file).name])
    return {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}


@cache
def _assigned_in(loop: ast.AST) -> list[str]:
    names = (one for one in ast.walk(loop) if isinstance(one, ast.Name))
    return sorted({one.id for one in names if isinstance(one.ctx, ast.Store)})


def _is_call_to(function: Any, node: Any) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == function.__name__


class TooLargeError(Exception):
    """The code would take too long to compile."""


class Module:
    """The functions written so far."""

    def __init__(self, code: Any, memory: Memory) -> None:
        self.code, self.memory = code, memory
        self._written: dict[Any, Any] = {}
        self._blocks = 0

    def new_block(self, builder: Any) -> Any:
        self._blocks += 1
        if self._blocks > _MOST_BLOCKS:
            raise TooLargeError
        return builder.append_basic_block()

    def call(self, builder: Any, function: Any, arguments: tuple[Value, ...]) -> Value:
        key = function, with_unknowns(arguments, lambda one: (str(one.code.type), one.options))
        given = [one.code for one in unknowns_in(arguments)]
        if key not in self._written:
            self._written[key] = self._write(function, arguments, [one.type for one in given])
        code = builder.call(self._written[key], given)
        return Unknown(code) if code.type == LONG else None

    def _write(self, function: Any, arguments: tuple[Value, ...], types: list[Any]) -> Any:
        returns = function.__annotations__["return"] in (int, bool)
        kind = ir.FunctionType(LONG if returns else ir.VoidType(), types)
        written = ir.Function(self.code, kind, self.code.get_unique_name(function.__name__))
        written.linkage = "internal"
        written.attributes.add("nounwind")
        builder, parameters = ir.IRBuilder(written.append_basic_block()), iter(written.args)
        own = with_unknowns(arguments, lambda one: Unknown(next(parameters), one.options))
        result = _Call(self, builder, function).evaluate(own)
        if returns:
            builder.ret(code_of(result))
        else:
            builder.ret_void()
        if len(written.blocks) > _MOST_INLINED_BLOCKS:
            written.attributes.add("noinline")
        return written


class _Call:
    """One evaluation of one function. `_names` is None where no way leads."""

    def __init__(self, module: Module, builder: Any, function: Any) -> None:
        self._module, self._memory, self._builder = module, module.memory, builder
        self._function = function
        self._names: Any = None
        self._returns: Ways = []
        self._breaks: Ways = []
        self._continues: Ways = []

    def evaluate(self, arguments: Sequence[Value]) -> Value:
        tree = _functions_in(self._function.__code__.co_filename)[self._function.__name__]
        self._names = dict(zip((one.arg for one in tree.args.args), arguments, strict=True))
        self._run([*tree.body, ast.Return(None)])
        self._join(self._returns)
        return self._names[_RESULT]

    # Ways through the code

    def _new_block(self) -> Any:
        return self._module.new_block(self._builder)

    def _enter(self, block: Any, names: Names) -> None:
        self._builder.position_at_end(block)
        self._names = dict(names)

    def _leave(self, ways: Ways) -> None:
        if self._names is not None:
            ways.append((self._builder.block, self._names))
        self._names = None

    def _join(self, ways: Ways) -> None:
        """A variable that the ways do not all have, or have of one kind, is forgotten."""
        if len(ways) <= 1:
            self._enter(*ways[0]) if ways else None
            return
        blocks, joint = [block for block, _ in ways], self._new_block()
        for block in blocks:
            self._builder.position_at_end(block)
            self._builder.branch(joint)
        self._enter(joint, {})
        for name in ways[0][1]:
            try:
                self._names[name] = merged(self._builder, blocks, [one[name] for _, one in ways])
            except (KeyError, MismatchError):
                continue

    def _fork(self, node: Any, if_true: Ways, if_false: Ways) -> None:
        """Leave by one of the two, according to a condition."""
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            self._fork(node.operand, if_false, if_true)
        elif isinstance(node, ast.BoolOp):
            for part in node.values[:-1]:
                onwards: Ways = []
                is_and = isinstance(node.op, ast.And)
                self._fork(part, onwards if is_and else if_true, if_false if is_and else onwards)
                self._join(onwards)
                if not onwards:
                    return
            self._fork(node.values[-1], if_true, if_false)
        else:
            self._fork_on(self._value(node), if_true, if_false)

    def _fork_on(self, value: Value, if_true: Ways, if_false: Ways) -> None:
        truth = truth_of(self._builder, value)
        if isinstance(truth, bool):
            self._leave(if_true if truth else if_false)
            return
        if_true.append((self._new_block(), self._names))
        if_false.append((self._new_block(), self._names))
        self._builder.cbranch(truth, if_true[-1][0], if_false[-1][0])
        self._names = None

    def _either(self, test: Any, if_true: Callable[[], None], if_false: Callable[[], None]) -> None:
        sides: tuple[Ways, Ways] = [], []
        self._fork(test, *sides)
        ends: Ways = []
        for ways, go_on in zip(sides, (if_true, if_false), strict=True):
            if ways:
                self._join(ways)
                go_on()
                self._leave(ends)
        self._join(ends)

    def _switch(self, value: Value) -> dict[int, tuple[Any, Names]]:
        """Leave by a way for each of its options."""
        names, self._names = self._names, None
        if not isinstance(value, Unknown):
            return {value: (self._builder.block, names)}
        assert value.options, "`cases` takes only what comes from the rules"
        blocks = {option: self._new_block() for option in sorted(value.options)}
        switch = self._builder.switch(value.code, blocks[max(blocks)])
        for option in sorted(blocks)[:-1]:
            switch.add_case(LONG(option), blocks[option])
        return {option: (block, names) for option, block in blocks.items()}

    # Statements

    def _run(self, statements: Sequence[Any]) -> None:
        for number, node in enumerate(statements):
            if self._names is None:
                return
            if isinstance(node, ast.Assign) and _is_call_to(cases, node.value):
                self._run_each_case(node, statements[number + 1 :])
                return
            getattr(self, "_" + type(node).__name__.lower())(node)

    def _run_each_case(self, node: Any, rest: Sequence[Any]) -> None:
        ends: Ways = []
        for option, way in self._switch(self._value(node.value.args[0])).items():
            self._enter(*way)
            self._store(node.targets[0], option)
            self._run(rest)
            self._leave(ends)
        self._join(ends)

    def _expr(self, node: Any) -> None:
        self._value(node.value)

    def _assign(self, node: Any) -> None:
        value = self._value(node.value)
        for target in node.targets:
            self._store(target, value)

    def _annassign(self, node: Any) -> None:
        self._store(node.target, self._value(node.value))

    def _augassign(self, node: Any) -> None:
        read, write = self._accessors(node.target)
        before = read()
        write(calculate(self._builder, type(node.op), before, self._value(node.value)))

    def _store(self, target: Any, value: Value) -> None:
        if isinstance(target, ast.Tuple):
            for part, item in zip(target.elts, value, strict=True):
                self._store(part, item)
        else:
            self._accessors(target)[1](value)

    def _accessors(self, node: Any) -> tuple[Callable[[], Value], Callable[[Value], None]]:
        if isinstance(node, ast.Name):
            return lambda: self._names[node.id], lambda new: self._names.update({node.id: new})
        memory, owner = self._memory, (self._builder, self._value(node.value))
        if isinstance(node, ast.Attribute):
            field = *owner, node.attr
            return lambda: memory.field(*field), lambda new: memory.set_field(*field, new)
        item = *owner, self._value(node.slice)
        return lambda: memory.item(*item), lambda new: memory.set_item(*item, new)

    def _return(self, node: Any) -> None:
        self._names = {_RESULT: node.value and self._value(node.value)}
        self._leave(self._returns)

    def _break(self, _: Any) -> None:
        self._leave(self._breaks)

    def _continue(self, _: Any) -> None:
        self._leave(self._continues)

    def _if(self, node: Any) -> None:
        self._either(node.test, lambda: self._run(node.body), lambda: self._run(node.orelse))

    # Loops

    def _run_round(self, loop: Any, exits: Ways) -> None:
        outer = self._breaks, self._continues
        self._breaks, self._continues = exits, []
        self._run(loop.body)
        self._leave(self._continues)
        self._join(self._continues)
        self._breaks, self._continues = outer

    def _while(self, node: Any) -> None:
        def begin(exits: Ways) -> None:
            onwards: Ways = []
            self._fork(node.test, onwards, exits)
            self._join(onwards)

        keys = [one.args[0].id for one in ast.walk(node.test) if _is_call_to(cases, one)]  # type: ignore[attr-defined]
        self._loop(node, _assigned_in(node), begin, *keys)

    def _for(self, node: Any) -> None:
        builder, items, start, step = self._builder, None, 0, 1
        if _is_call_to(range, node.iter):
            bounds = [self._value(one) for one in node.iter.args]
            start, stop, step = (*bounds, 1)[:3] if len(bounds) > 1 else (0, bounds[0], 1)
        else:
            items = self._value(node.iter)
            stop = items.length
        assert step > 0, "ranges go up, by a known step"

        def take(index: Value) -> None:
            self._store(node.target, self._memory.item(builder, items, index) if items else index)

        if isinstance(start, int) and isinstance(stop, int):
            rounds = range(start, stop, step)
            if len(rounds) <= (_MOST_UNROLLED if items and items.path == RULES else 1):
                exits: Ways = []
                for index in rounds:
                    if self._names is not None:
                        take(index)
                        self._run_round(node, exits)
                self._leave(exits)
                self._join(exits)
                return
        starts, stops = options_of(start), options_of(stop)
        reach = range(min(starts), max(stops)) if starts and stops else range(0)
        options = frozenset(reach) if 0 < len(reach) <= _MOST_LISTED else None
        counter = f"#{node.lineno}"

        def begin(exits: Ways) -> None:
            onwards: Ways = []
            index = self._names[counter]
            self._fork_on(compare(builder, ast.Lt, index, stop), onwards, exits)
            self._join(onwards)
            self._names[counter] = calculate(builder, ast.Add, index, step)
            take(known_or(options, lambda: index.code))

        self._names[counter] = start
        self._loop(node, [*_assigned_in(node), counter], begin)

    def _loop(
        self, node: Any, changing: list[str], begin: Callable[[Ways], None], key: str = ""
    ) -> None:
        """The body is written once for each value that the variable `key` takes at its start."""
        before, builder = self._names, self._builder
        carried = [name for name in changing if name in before and name != key]
        heads: dict[int, tuple[Any, Names]] = {}
        unwritten: deque[int] = deque()
        exits: Ways = []

        def go_to_head() -> None:
            for option, (block, names) in self._switch(self._names[key] if key else 0).items():
                if option not in heads:
                    builder.position_at_end(self._new_block())
                    own = {name: widened(builder, before[name]) for name in carried}
                    heads[option] = builder.block, before | own | {key: option}
                    unwritten.append(option)
                for name in carried:
                    feed(heads[option][1][name], block, names[name])
                builder.position_at_end(block)
                builder.branch(heads[option][0])

        go_to_head()
        while unwritten:
            self._enter(*heads[unwritten.popleft()])
            begin(exits)
            self._run_round(node, exits)
            if self._names is not None:
                go_to_head()
        self._join(exits)

    # Expressions

    def _value(self, node: Any) -> Value:
        return getattr(self, "_" + type(node).__name__.lower())(node)

    def _constant(self, node: Any) -> Value:
        return node.value

    def _name(self, node: Any) -> Value:
        if node.id in self._function.__code__.co_varnames:
            return self._names[node.id]
        scope = self._function.__globals__
        return scope[node.id] if node.id in scope else getattr(builtins, node.id)

    def _tuple(self, node: Any) -> Value:
        return tuple(map(self._value, node.elts))

    def _attribute(self, node: Any) -> Value:
        owner = self._value(node.value)
        if isinstance(owner, Record):
            return self._memory.field(self._builder, owner, node.attr)
        return int(owner) if isinstance(owner, IntEnum) else getattr(owner, node.attr)

    def _subscript(self, node: Any) -> Value:
        owner, index = self._value(node.value), self._value(node.slice)
        is_span = isinstance(owner, Items)
        return self._memory.item(self._builder, owner, index) if is_span else owner[index]

    def _binop(self, node: Any) -> Value:
        left, right = self._value(node.left), self._value(node.right)
        return calculate(self._builder, type(node.op), left, right)

    def _unaryop(self, node: Any) -> Value:
        if isinstance(node.op, ast.Not):
            return compare(self._builder, ast.Eq, self._value(node.operand), 0)
        assert isinstance(node.op, ast.USub)
        return calculate(self._builder, ast.Sub, 0, self._value(node.operand))

    def _compare(self, node: Any) -> Value:
        """The parts of a chain are all evaluated."""
        values, result = [*map(self._value, [node.left, *node.comparators])], True
        for number, sign in enumerate(node.ops):
            holds = compare(self._builder, type(sign), *values[number : number + 2])
            result = calculate(self._builder, ast.BitAnd, result, holds) if number else holds
        return result

    def _boolop(self, node: Any) -> Value:
        ends: Ways = []
        for part in node.values:
            value = self._value(part)
            self._names[_RESULT] = value
            if part is node.values[-1]:
                self._leave(ends)
                break
            onwards: Ways = []
            if isinstance(node.op, ast.And):
                self._names[_RESULT] = 0
                self._fork_on(value, onwards, ends)
            else:
                self._fork_on(value, ends, onwards)
            if not onwards:
                break
            self._join(onwards)
        self._join(ends)
        return self._names.pop(_RESULT)

    def _ifexp(self, node: Any) -> Value:
        if all(isinstance(side, ast.Name | ast.Constant) for side in (node.body, node.orelse)):
            return select(self._builder, *map(self._value, (node.test, node.body, node.orelse)))

        def take(side: Any) -> None:
            value = self._value(side)
            self._names[_RESULT] = value

        self._either(node.test, lambda: take(node.body), lambda: take(node.orelse))
        return self._names.pop(_RESULT)

    def _call(self, node: Any) -> Value:
        builder = self._builder
        if getattr(node.func, "attr", "") == "view":
            return bits_of(builder, self._value(node.func.value))
        function, arguments = self._value(node.func), tuple(map(self._value, node.args))
        if built_in := FUNCTIONS.get(function) or self._memory.functions.get(function):
            return built_in(builder, *arguments)
        if function is one_of:
            value, listed = arguments
            return known_or(self._memory.values_in(listed), lambda: code_of(value))
        if function in INLINED:
            return _Call(self._module, builder, function).evaluate(arguments)
        return self._module.call(builder, function, arguments)
