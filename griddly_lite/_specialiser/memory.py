"""The operations of the kernel's `memory`, where a read of the rules costs nothing."""

import ast
from collections.abc import Callable, Iterable
from typing import Any, get_args, get_origin

import numpy as np
from llvmlite import ir

from griddly_lite._compiler.packing import Block
from griddly_lite._kernel import memory
from griddly_lite._kernel.lowering import emit_prefetch
from griddly_lite._kernel.memory import Span, Struct, words_of
from griddly_lite._kernel.program import FIRST_WORKING_WORD, Program
from griddly_lite._kernel.world import World
from griddly_lite._specialiser.arithmetic import calculate
from griddly_lite._specialiser.values import (
    BYTE,
    DOUBLE,
    FLOAT,
    LONG,
    POINTER,
    RULES,
    WORD,
    Items,
    Options,
    Record,
    Table,
    Unknown,
    Value,
    code_of,
    known_or,
    options_of,
)

_STORED = {
    int: WORD,
    float: FLOAT,
    np.int32: WORD,
    np.uint8: BYTE,
    np.int64: LONG,
    np.float64: DOUBLE,
}


def _bytes_of(kind: Any) -> int:
    return np.dtype(kind).itemsize if issubclass(kind, np.number) else 4 * words_of(kind)


class Memory:
    """For the code of one module. Each method writes at the `builder` that it is given."""

    def __init__(self, module: Any, program: Block, world: Block) -> None:
        self._module, self._rules = module, program.words.tolist()
        self._headers = {Program: self._rules, World: world.words.tolist()}
        data = bytearray(program.words.tobytes())
        self._constant = ir.GlobalVariable(module, ir.ArrayType(BYTE, len(data)), RULES)
        self._constant.initializer = self._constant.value_type(data)
        self._constant.global_constant, self._constant.linkage = True, "internal"
        self._constant.align = 64
        self._aliases = {"": module.add_metadata(["memory"])}
        self._tags: dict[str, Any] = {}
        self.functions: dict[Any, Callable[..., Value]] = {
            len: lambda _, items: items.length,
            memory.row_of: self._row_of,
            memory.struct_in: self._struct_in,
            memory.part_of: self._part_of,
            memory.clear: self._clear,
            memory.copy: self._copy,
            memory.prefetch: self._prefetch,
            memory.atomic_load: self._atomic_load,
            memory.atomic_store: self._atomic_store,
            memory.atomic_add: self._atomic_add,
        }

    def field(self, builder: Any, record: Record, name: str) -> Value:
        offset, kind = record.layout.FIELDS[name]
        if record.path == RULES:
            return self._read_rules(
                builder, kind, calculate(builder, ast.Add, record.address, offset)
            )
        path = f"{record.path}.{name}"
        if get_origin(kind) is Span and record.layout in self._headers:
            distance, length = self._headers[record.layout][offset : offset + 2]
            if record.layout is World or offset >= FIRST_WORKING_WORD:
                start = self._step(builder, record.address, offset + distance, 4)
                return Items(get_args(kind)[0], path, start, length)
        if record.layout is Program and offset < FIRST_WORKING_WORD:
            return self._read_rules(builder, kind, offset)
        return self._load(builder, kind, path, self._step(builder, record.address, offset, 4))

    def set_field(self, builder: Any, record: Record, name: str, value: Value) -> None:
        offset, kind = record.layout.FIELDS[name]
        address = self._step(builder, record.address, offset, 4)
        self._store(builder, kind, f"{record.path}.{name}", address, value)

    def item(self, builder: Any, items: Items, index: Value) -> Value:
        if items.path != RULES:
            return self._load(builder, items.kind, items.path, self._place(builder, items, index))
        size, indices = words_of(items.kind), options_of(index)
        places = frozenset(
            start + size * one
            for start, length in items.extents or ()
            for one in indices or range(length)
            if 0 <= one < length
        )

        def emit() -> Any:
            distance = calculate(builder, ast.Mult, index, size)
            return code_of(calculate(builder, ast.Add, items.address, distance))

        return self._read_rules(builder, items.kind, known_or(places, emit))

    def set_item(self, builder: Any, items: Items, index: Value, value: Value) -> None:
        self._store(builder, items.kind, items.path, self._place(builder, items, index), value)

    def values_in(self, items: Items) -> Options:
        """Of a span of integers in the rules."""
        assert items.extents is not None
        return self._words_at(at + one for at, length in items.extents for one in range(length))

    def _words_at(self, places: Iterable[int]) -> frozenset[int]:
        return frozenset(self._rules[at] for at in places)

    def _read_rules(self, builder: Any, kind: Any, at: Value) -> Value:
        places = options_of(at)

        def load(kind: Any, offset: int = 0) -> Any:
            start = Unknown(self._constant.bitcast(POINTER))
            address = self._step(builder, start, calculate(builder, ast.Add, at, offset), 4)
            return self._load(builder, kind, RULES, address).code

        if kind is int:
            return known_or(places and self._words_at(places), lambda: load(int))
        if kind is float:
            words = self._words_at(places or ())
            return (
                float(np.int32(min(words)).view(np.float32))
                if len(words) == 1
                else Unknown(load(float))
            )
        if get_origin(kind) is not Span:
            return Record(kind, RULES, at)
        rules = self._rules
        extents = frozenset((one + rules[one], rules[one + 1]) for one in places or ())
        starts, lengths = map(frozenset, zip(*extents, strict=True)) if extents else (None, None)
        start = known_or(starts, lambda: builder.add(code_of(at), load(int)))
        length = known_or(lengths, lambda: load(int, 1))
        return Items(get_args(kind)[0], RULES, start, length, extents or None)

    def _step(self, builder: Any, address: Unknown, count: Value, size: int) -> Unknown:
        distance = calculate(builder, ast.Mult, count, size)
        return Unknown(builder.gep(address.code, [code_of(distance)])) if distance else address

    def _place(self, builder: Any, items: Items, index: Value) -> Unknown:
        assert items.path != RULES, "the rules are only read, item by item"
        return self._step(builder, items.address, index, _bytes_of(items.kind))

    def _tagged(self, instruction: Any, path: str) -> Any:
        """LLVM takes two paths to overlap only if one begins with the other."""
        if path not in self._tags:
            node = self._alias(path)
            self._tags[path] = self._module.add_metadata([node, node, LONG(0)])
        instruction.set_metadata("tbaa", self._tags[path])
        return instruction

    def _alias(self, path: str) -> Any:
        if path not in self._aliases:
            parent = self._alias(path.rpartition(".")[0])
            self._aliases[path] = self._module.add_metadata([path, parent, LONG(0)])
        return self._aliases[path]

    def _load(self, builder: Any, kind: Any, path: str, address: Unknown) -> Value:
        if get_origin(kind) is Span:
            distance = self._load(builder, int, path, address)
            length = self._load(builder, int, path, self._step(builder, address, 1, 4))
            return Items(get_args(kind)[0], path, self._step(builder, address, distance, 4), length)
        if issubclass(kind, Struct):
            return Record(kind, path, address)
        stored = _STORED[kind]
        code = self._tagged(builder.load(builder.bitcast(address.code, stored.as_pointer())), path)
        if stored in (FLOAT, DOUBLE):
            return Unknown(builder.fpext(code, DOUBLE))
        return Unknown((builder.zext if stored == BYTE else builder.sext)(code, LONG))

    def _store(self, builder: Any, kind: Any, path: str, address: Unknown, value: Value) -> None:
        if issubclass(kind, Struct):
            whole = LONG if kind.WORDS == 2 else ir.VectorType(WORD, kind.WORDS)
            source = builder.bitcast(value.address.code, whole.as_pointer())
            code = self._tagged(builder.load(source, align=4), value.path)
        elif (code := code_of(value)).type == DOUBLE:
            code = builder.fptrunc(code, _STORED[kind])
        else:
            convert = builder.sitofp if _STORED[kind] in (FLOAT, DOUBLE) else builder.trunc
            code = convert(code, _STORED[kind])
        pointer = builder.bitcast(address.code, code.type.as_pointer())
        self._tagged(builder.store(code, pointer, align=min(_bytes_of(kind), 4)), path)

    def _row_of(self, builder: Any, table: Table, row: Value) -> Items:
        first = calculate(builder, ast.Mult, row, table.shape[1])
        start = self._step(builder, table.address, first, _bytes_of(table.kind))
        return Items(table.kind, table.path, start, table.shape[1])

    def _struct_in(self, builder: Any, layout: Any, table: Table, row: Value) -> Record:
        return Record(layout, layout.__name__, self._row_of(builder, table, row).address)

    def _part_of(self, builder: Any, items: Items, start: Value, length: Value) -> Items:
        return Items(items.kind, items.path, self._place(builder, items, start), length)

    def _size(self, builder: Any, items: Items) -> Any:
        return code_of(calculate(builder, ast.Mult, items.length, _bytes_of(items.kind)))

    def _clear(self, builder: Any, items: Items) -> None:
        function = self._module.declare_intrinsic("llvm.memset", [POINTER, LONG])
        arguments = items.address.code, BYTE(0), self._size(builder, items), ir.IntType(1)(0)
        self._tagged(builder.call(function, arguments), items.path)

    def _copy(self, builder: Any, to: Items, source: Items) -> None:
        function = self._module.declare_intrinsic("llvm.memmove", [POINTER, POINTER, LONG])
        size = self._size(builder, to)
        builder.call(function, [to.address.code, source.address.code, size, ir.IntType(1)(0)])

    def _prefetch(self, builder: Any, items: Items, index: Value) -> None:
        emit_prefetch(builder, self._place(builder, items, index).code, _bytes_of(items.kind))

    def _shared_word(self, builder: Any, items: Items, index: Value) -> Any:
        return builder.bitcast(self._place(builder, items, index).code, WORD.as_pointer())

    def _atomic_load(self, builder: Any, items: Items, index: Value) -> Value:
        word = builder.load_atomic(self._shared_word(builder, items, index), "seq_cst", 4)
        return Unknown(builder.sext(word, LONG))

    def _atomic_store(self, builder: Any, items: Items, index: Value, value: Value) -> None:
        word = builder.trunc(code_of(value), WORD)
        builder.store_atomic(word, self._shared_word(builder, items, index), "seq_cst", 4)

    def _atomic_add(self, builder: Any, items: Items, index: Value, amount: Value) -> Value:
        place, word = self._shared_word(builder, items, index), builder.trunc(code_of(amount), WORD)
        return Unknown(builder.sext(builder.atomic_rmw("add", place, word, "seq_cst"), LONG))
