"""Numba's version of `memory`: a struct is a pointer, and a span is a pointer and a length.

Numba's own arrays are seven words each, are reference-counted and test for negative indices,
which together cost an interpreter most of its speed. With `NUMBA_BOUNDSCHECK=1` every index is
checked against its own span.
"""

import operator
from typing import Any, get_args, get_origin

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global, signature
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    typeof_impl,
)

from griddly_lite._kernel.memory import (
    Span,
    Struct,
    atomic_add,
    atomic_load,
    atomic_store,
    clear,
    copy,
    part_of,
    prefetch,
    row_of,
    struct_in,
)

_INT32, _INT64 = ir.IntType(32), ir.IntType(64)


class StructType(types.Type):
    def __init__(self, layout: type[Struct]) -> None:
        self.layout = layout
        super().__init__(layout.__name__)


class LayoutType(types.Dummy):
    """A struct's class, as the argument of `struct_in`."""

    def __init__(self, layout: type[Struct]) -> None:
        self.layout = layout
        super().__init__(f"type[{layout.__name__}]")


class SpanType(types.IterableType):
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"Span[{item}]")

    @property
    def iterator_type(self) -> Any:
        return SpanIteratorType(self)


class SpanIteratorType(types.SimpleIteratorType):
    def __init__(self, span: SpanType) -> None:
        self.span = span
        super().__init__(f"iter({span})", _value_type(span.item))


register_model(StructType)(models.OpaqueModel)
register_model(LayoutType)(models.OpaqueModel)


@register_model(SpanType)
class _SpanModel(models.StructModel):
    def __init__(self, manager: Any, span: SpanType) -> None:
        super().__init__(manager, span, [("start", types.voidptr), ("length", types.int64)])


@register_model(SpanIteratorType)
class _SpanIteratorModel(models.StructModel):
    def __init__(self, manager: Any, iterator: SpanIteratorType) -> None:
        members = [("span", iterator.span), ("index", types.EphemeralPointer(types.int64))]
        super().__init__(manager, iterator, members)


_typeof_class = typeof_impl.dispatch(type)


@typeof_impl.register(type)
def _typeof_layout(value: type, context: Any) -> Any:
    return LayoutType(value) if issubclass(value, Struct) else _typeof_class(value, context)


def _stored_type(kind: Any) -> Any:
    if get_origin(kind) is Span:
        return SpanType(_stored_type(get_args(kind)[0]))
    return {int: types.int32, float: types.float32}.get(kind) or StructType(kind)


def _value_type(stored: Any) -> Any:
    """Numbers are widened when loaded, so that no function is compiled for several widths."""
    if isinstance(stored, types.Integer):
        return types.int64
    return types.float64 if isinstance(stored, types.Float) else stored


def _bytes_of(stored: Any) -> int:
    return int(4 * stored.layout.WORDS if isinstance(stored, StructType) else stored.bitwidth // 8)


def _advance(builder: Any, pointer: Any, count: Any, size: int) -> Any:
    return builder.gep(pointer, [builder.mul(count, _INT64(size))], inbounds=True)


def _make_span(context: Any, builder: Any, span: SpanType, start: Any, length: Any) -> Any:
    value = cgutils.create_struct_proxy(span)(context, builder)
    value.start, value.length = start, length
    return value._getvalue()


def _load(context: Any, builder: Any, pointer: Any, stored: Any) -> Any:
    if isinstance(stored, StructType):
        return pointer
    if isinstance(stored, SpanType):
        words = builder.bitcast(pointer, _INT32.as_pointer())
        offset, length = (builder.load(builder.gep(words, [_INT64(i)])) for i in range(2))
        for word in (offset, length):  # never rewritten, so loops need not load them again
            word.set_metadata("invariant.load", builder.module.add_metadata([]))
        start = _advance(builder, pointer, builder.sext(offset, _INT64), 4)
        return _make_span(context, builder, stored, start, builder.sext(length, _INT64))
    value = builder.load(builder.bitcast(pointer, context.get_value_type(stored).as_pointer()))
    return context.cast(builder, value, stored, _value_type(stored))


def _store(context: Any, builder: Any, pointer: Any, stored: Any, value: Any, given: Any) -> None:
    if isinstance(stored, StructType):
        cgutils.raw_memmove(builder, pointer, value, _INT64(_bytes_of(stored)), 1, align=4)
    else:
        value = context.cast(builder, value, given, stored)
        builder.store(value, builder.bitcast(pointer, value.type.as_pointer()))


def _check(context: Any, builder: Any, index: Any, limit: Any) -> None:
    if context.enable_boundscheck:
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, limit)):
            context.call_conv.return_user_exc(builder, IndexError, ("index is out of bounds",))


def _locate(context: Any, builder: Any, span: SpanType, value: Any, index: Any) -> Any:
    _check(context, builder, index, builder.extract_value(value, 1))
    return _advance(builder, builder.extract_value(value, 0), index, _bytes_of(span.item))


def _field(builder: Any, struct: StructType, pointer: Any, name: str) -> tuple[Any, Any]:
    offset, kind = struct.layout.FIELDS[name]
    return _advance(builder, pointer, _INT64(offset), 4), _stored_type(kind)


@infer_getattr
class _Fields(AttributeTemplate):
    key = StructType

    def generic_resolve(self, struct: StructType, name: str) -> Any:
        field = struct.layout.FIELDS.get(name)
        return None if field is None else _value_type(_stored_type(field[1]))


@lower_getattr_generic(StructType)
def _get_field(context: Any, builder: Any, struct: StructType, pointer: Any, name: str) -> Any:
    return _load(context, builder, *_field(builder, struct, pointer, name))


@lower_setattr_generic(StructType)
def _set_field(context: Any, builder: Any, sig: Any, args: Any, name: str) -> None:
    _store(context, builder, *_field(builder, sig.args[0], args[0], name), args[1], sig.args[1])


def _operation(function: Any, first: type, result_and_rest: Any) -> Any:
    """Declare `function` for a first argument of type `first`, and decorate its lowering."""

    @infer_global(function)
    class Template(AbstractTemplate):
        def generic(self, args: Any, keywords: Any) -> Any:
            if not args or not isinstance(args[0], first):
                return None
            result, *rest = result_and_rest(*args)
            return signature(result, args[0], *rest)

    return lower_builtin(function, first, types.VarArg(types.Any))


@_operation(len, SpanType, lambda span: [types.int64])
def _length(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.extract_value(args[0], 1)


@_operation(operator.getitem, SpanType, lambda span, _: [_value_type(span.item), types.int64])
def _get_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return _load(context, builder, _locate(context, builder, sig.args[0], *args), sig.args[0].item)


@_operation(
    operator.setitem, SpanType, lambda span, *_: [types.none, types.int64, _value_type(span.item)]
)
def _set_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    pointer = _locate(context, builder, sig.args[0], *args[:2])
    _store(context, builder, pointer, sig.args[0].item, args[2], sig.args[2])
    return context.get_dummy_value()


@_operation(part_of, SpanType, lambda span, *_: [span, types.int64, types.int64])
def _part_of(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    whole, start, length = args
    limit = builder.add(builder.extract_value(whole, 1), _INT64(1))
    _check(context, builder, start, limit)
    _check(context, builder, length, builder.sub(limit, start))
    size = _bytes_of(sig.args[0].item)
    pointer = _advance(builder, builder.extract_value(whole, 0), start, size)
    return _make_span(context, builder, sig.return_type, pointer, length)


@_operation(clear, SpanType, lambda span: [types.none])
def _clear(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    size = builder.mul(builder.extract_value(args[0], 1), _INT64(_bytes_of(sig.args[0].item)))
    cgutils.memset(builder, builder.extract_value(args[0], 0), size, 0)
    return context.get_dummy_value()


@_operation(copy, SpanType, lambda span, _: [types.none, span])
def _copy(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    (to, length), (source, room) = (cgutils.unpack_tuple(builder, one, 2) for one in args)
    _check(context, builder, length, builder.add(room, _INT64(1)))
    cgutils.raw_memmove(builder, to, source, length, _bytes_of(sig.args[0].item))
    return context.get_dummy_value()


def emit_prefetch(builder: Any, pointer: Any, size: int) -> None:
    kind = ir.FunctionType(ir.VoidType(), [pointer.type, _INT32, _INT32, _INT32])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    for_reading, into_every_cache, as_data = _INT32(0), _INT32(3), _INT32(1)
    for offset in [0, size - 1] if size > 8 else [0]:
        address = builder.gep(pointer, [_INT64(offset)])
        builder.call(function, [address, for_reading, into_every_cache, as_data])


@_operation(prefetch, SpanType, lambda span, _: [types.none, types.int64])
def _prefetch(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    size = _bytes_of(sig.args[0].item)
    offset = builder.mul(args[1], _INT64(size))
    emit_prefetch(builder, builder.gep(builder.extract_value(args[0], 0), [offset]), size)
    return context.get_dummy_value()


def _shared_word(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    pointer = _locate(context, builder, sig.args[0], *args[:2])
    return builder.bitcast(pointer, _INT32.as_pointer())


@_operation(atomic_load, SpanType, lambda *_: [types.int64, types.int64])
def _atomic_load(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    word = builder.load_atomic(_shared_word(context, builder, sig, args), "seq_cst", 4)
    return builder.sext(word, _INT64)


@_operation(atomic_store, SpanType, lambda *_: [types.none, types.int64, types.int32])
def _atomic_store(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    builder.store_atomic(args[2], _shared_word(context, builder, sig, args), "seq_cst", 4)
    return context.get_dummy_value()


@_operation(atomic_add, SpanType, lambda *_: [types.int64, types.int64, types.int32])
def _atomic_add(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    word = builder.atomic_rmw("add", _shared_word(context, builder, sig, args), args[2], "seq_cst")
    return builder.sext(word, _INT64)


def _row(context: Any, builder: Any, kind: Any, value: Any, row: Any) -> tuple[Any, Any]:
    array = context.make_array(kind)(context, builder, value)
    rows, length = cgutils.unpack_tuple(builder, array.shape)
    _check(context, builder, row, rows)
    start = builder.bitcast(array.data, cgutils.voidptr_t)
    return _advance(builder, start, builder.mul(row, length), _bytes_of(kind.dtype)), length


@_operation(row_of, types.Array, lambda array, _: [SpanType(array.dtype), types.int64])
def _row_of(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return _make_span(
        context, builder, sig.return_type, *_row(context, builder, sig.args[0], *args)
    )


@_operation(struct_in, LayoutType, lambda of, array, _: [StructType(of.layout), array, types.int64])
def _struct_in(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return _row(context, builder, sig.args[1], *args[1:])[0]


@lower_builtin("getiter", SpanType)
def _iterate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    iterator = context.make_helper(builder, sig.return_type)
    iterator.span, iterator.index = args[0], cgutils.alloca_once_value(builder, _INT64(0))
    return iterator._getvalue()


@lower_builtin("iternext", SpanIteratorType)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    iterator, span = context.make_helper(builder, sig.args[0], args[0]), sig.args[0].span
    index = builder.load(iterator.index)
    remains = builder.icmp_signed("<", index, builder.extract_value(iterator.span, 1))
    result.set_valid(remains)
    with builder.if_then(remains):
        pointer = _locate(context, builder, span, iterator.span, index)
        result.yield_(_load(context, builder, pointer, span.item))
        builder.store(builder.add(index, _INT64(1)), iterator.index)
