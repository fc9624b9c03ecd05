"""Python's operators and conversions, on numbers that may be unknown. Integers have 64 bits."""

import ast
import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from griddly_lite._specialiser.values import (
    DOUBLE,
    FLOAT,
    LONG,
    WORD,
    Options,
    Unknown,
    Value,
    code_of,
    known_or,
    options_of,
)

_MOST_PAIRS = 1024
_EITHER = frozenset([0, 1])
# node: (what Python does, the instruction for integers, and for floats)
_OPERATORS: dict[type, tuple[Any, str, str]] = {
    ast.Add: (operator.add, "add", "fadd"),
    ast.Sub: (operator.sub, "sub", "fsub"),
    ast.Mult: (operator.mul, "mul", "fmul"),
    ast.Div: (operator.truediv, "", "fdiv"),
    ast.FloorDiv: (operator.floordiv, "sdiv", ""),
    ast.Mod: (operator.mod, "srem", ""),
    ast.Pow: (operator.pow, "", ""),
    ast.LShift: (operator.lshift, "shl", ""),
    ast.RShift: (operator.rshift, "ashr", ""),
    ast.BitAnd: (operator.and_, "and_", ""),
    ast.BitOr: (operator.or_, "or_", ""),
    ast.BitXor: (operator.xor, "xor", ""),
}
_COMPARISONS: dict[type, tuple[Any, str]] = {
    ast.Eq: (operator.eq, "=="),
    ast.NotEq: (operator.ne, "!="),
    ast.Lt: (operator.lt, "<"),
    ast.LtE: (operator.le, "<="),
    ast.Gt: (operator.gt, ">"),
    ast.GtE: (operator.ge, ">="),
}


def _outcomes(function: Any, left: Value, right: Value) -> Options:
    lefts, rights = options_of(left), options_of(right)
    if lefts is None or rights is None or len(lefts) * len(rights) > _MOST_PAIRS:
        return None
    try:
        return frozenset(int(function(one, other)) for one in lefts for other in rights)
    except (ZeroDivisionError, ValueError):  # a pair that the kernel keeps from meeting
        return None


def _is_float(value: Value) -> bool:
    return isinstance(value, float) or (isinstance(value, Unknown) and value.code.type == DOUBLE)


def _are_known(*values: Value) -> bool:
    return not any(isinstance(one, Unknown) for one in values)


def calculate(builder: Any, node: type, left: Value, right: Value) -> Value:
    function, for_integers, for_floats = _OPERATORS[node]
    if node in (ast.FloorDiv, ast.Mod) and right == 0:
        return 0  # as in Numba
    if _are_known(left, right):
        return function(left, right)
    if _is_float(left) or _is_float(right):
        pair = (code_of(to_float(builder, one)) for one in (left, right))
        return Unknown(getattr(builder, for_floats)(*pair))
    if node in (ast.Mult, ast.BitAnd) and 0 in (left, right):
        return 0
    neutral = {ast.Add: 0, ast.BitOr: 0, ast.Mult: 1}
    if node in neutral and neutral[node] in (left, right):
        return right if left == neutral[node] else left

    def emit() -> Any:
        first, second = code_of(left), code_of(right)
        if node in (ast.FloorDiv, ast.Mod):
            return _floor_division(builder, first, second)[node is ast.Mod]
        flags = ["nsw"] if node in (ast.Add, ast.Sub, ast.Mult) else []
        return getattr(builder, for_integers)(first, second, flags=flags)

    return known_or(_outcomes(function, left, right), emit)


def _floor_division(builder: Any, number: Any, divisor: Any) -> tuple[Any, Any]:
    """The processor rounds towards zero, and stops the process if the divisor is zero."""
    is_zero = builder.icmp_signed("==", divisor, LONG(0))
    number, divisor = (
        builder.select(is_zero, divisor, number),
        builder.select(is_zero, LONG(1), divisor),
    )
    quotient, rest = builder.sdiv(number, divisor), builder.srem(number, divisor)
    signs_differ = builder.icmp_signed("<", builder.xor(rest, divisor), LONG(0))
    is_high = builder.and_(signs_differ, builder.icmp_signed("!=", rest, LONG(0)))
    return (
        builder.sub(quotient, builder.zext(is_high, LONG)),
        builder.select(is_high, builder.add(rest, divisor), rest),
    )


def compare(builder: Any, node: type, left: Value, right: Value) -> Value:
    function, sign = _COMPARISONS[node]
    if _are_known(left, right):
        return function(left, right)
    if len(outcomes := _outcomes(function, left, right) or _EITHER) == 1:
        return min(outcomes)
    if _is_float(left) or _is_float(right):
        test = builder.fcmp_unordered if node is ast.NotEq else builder.fcmp_ordered
        truth = test(sign, *(code_of(to_float(builder, one)) for one in (left, right)))
    else:
        truth = builder.icmp_signed(sign, code_of(left), code_of(right))
    return Unknown(builder.zext(truth, LONG), _EITHER, truth)


def truth_of(builder: Any, value: Value) -> Any:
    """A Python bool if it is known, else a bit."""
    if not (isinstance(value, Unknown) and value.truth):
        value = compare(builder, ast.NotEq, value, 0)
    return value.truth if isinstance(value, Unknown) else bool(value)


def select(builder: Any, condition: Value, chosen: Value, other: Value) -> Value:
    """Without a branch, which the processor could seldom predict."""
    truth = truth_of(builder, condition)
    if isinstance(truth, bool):
        return chosen if truth else other
    if chosen == other:
        return chosen
    code = builder.select(truth, code_of(chosen), code_of(other))
    code.set_metadata("unpredictable", builder.module.add_metadata([]))
    first, second = options_of(chosen), options_of(other)
    return Unknown(code, first and second and first | second)


def to_float(builder: Any, value: Value) -> Value:
    if not isinstance(value, Unknown):
        return float(value)
    convert = builder.sitofp if value.code.type == LONG else builder.fpext
    return Unknown(convert(value.code, DOUBLE))


def _to_single(builder: Any, value: Value) -> Value:
    code = code_of(value)
    return Unknown((builder.sitofp if code.type == LONG else builder.fptrunc)(code, FLOAT))


def bits_of(builder: Any, single: Unknown) -> Value:
    return Unknown(builder.sext(builder.bitcast(single.code, WORD), LONG))


def _to_int(_: Any, value: Value) -> Value:
    assert not _is_float(value), "the kernel rounds nothing"
    return value if isinstance(value, Unknown) else int(value)


def _absolute(builder: Any, value: Value) -> Value:
    if _is_float(value):
        return _intrinsic(builder, "llvm.fabs", value)
    opposite = calculate(builder, ast.Sub, 0, value)
    return select(builder, compare(builder, ast.Lt, value, 0), opposite, value)


def _intrinsic(builder: Any, name: str, value: Value) -> Value:
    return Unknown(builder.call(builder.module.declare_intrinsic(name, [DOUBLE]), [code_of(value)]))


FUNCTIONS: dict[Any, Callable[..., Value]] = {
    int: _to_int,
    float: to_float,
    np.float32: _to_single,
    abs: _absolute,
    min: lambda builder, a, b: select(builder, compare(builder, ast.Lt, b, a), b, a),
    max: lambda builder, a, b: select(builder, compare(builder, ast.Gt, b, a), b, a),
    math.sqrt: lambda builder, value: _intrinsic(builder, "llvm.sqrt", value),
}
