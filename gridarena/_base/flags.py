"""Reads a command's flags with tyro. Repeated lists add up, and bad values get plain errors."""

import contextlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from types import NoneType
from typing import Annotated, Any, TypeVar, get_args, get_origin, get_type_hints

import tyro
from tyro.constructors import ConstructorRegistry, PrimitiveConstructorSpec, PrimitiveTypeInfo

from gridarena._base.annotations import kinds_in, words_in
from gridarena._base.errors import brief

Arguments = TypeVar("Arguments")

_NUMBERS = {int: "a whole number in digits, such as 200", float: "a number, such as 0.5"}
_PLACEHOLDERS = {int: "INT", float: "FLOAT", str: "STR", Path: "PATH"}
_REGISTRY = ConstructorRegistry()


def parse(kind: type[Arguments], words: Sequence[str], command: str, **options: Any) -> Arguments:
    """Fill a dataclass from a command's words. A mistake, or `--help`, prints and exits."""
    parsed: Arguments = tyro.cli(
        kind,
        args=added_up(words, get_origin(kind) or kind),
        prog=f"gridarena {command}",
        config=(tyro.conf.PositionalMetavarFromFieldName,),
        registry=_REGISTRY,
        **options,
    )
    return parsed


@_REGISTRY.primitive_rule
def _plain_values(info: PrimitiveTypeInfo) -> PrimitiveConstructorSpec[Any] | None:
    """For numbers and optional values, where tyro's own errors and help show Python's types."""
    is_list = get_args(info.type)[1:] == (...,)
    hint = get_args(info.type)[0] if is_list else info.type
    kinds, words = kinds_in(hint), words_in(hint)
    makers = [one for one in kinds if one in _PLACEHOLDERS]
    if not makers or kinds in ((str,), (Path,)):
        return None

    def value_of(word: str) -> object:
        if word == "None" and NoneType in kinds:
            return None
        if word in words:
            return word
        for make in makers:
            with contextlib.suppress(ValueError):
                return make(word)
        raise ValueError(f"{brief(word)} is not {', or '.join([_NUMBERS[makers[0]], *words])}.")

    placeholder = "|".join([*(_PLACEHOLDERS[one] for one in makers), *words])
    return PrimitiveConstructorSpec(
        nargs="*" if is_list else 1,
        metavar=f"[{placeholder} ...]" if is_list else placeholder,
        instance_from_str=lambda given: (
            tuple(map(value_of, given)) if is_list else value_of(*given)
        ),
        is_instance=lambda value: True,
        str_from_instance=lambda value: list(map(str, value if is_list else [value])),
    )


def added_up(arguments: Sequence[str], *kinds: type) -> list[str]:
    """Rewrite `--x a --x b` as `--x a b` for each list field. tyro would keep only the last."""
    hints = [pair for kind in kinds for pair in get_type_hints(kind).items()]
    lists = {f"--{name.replace('_', '-')}" for name, hint in hints if _is_list(hint)}
    flags = [word.partition("=")[0].replace("_", "-") for word in arguments]
    end = arguments.index("--") if "--" in arguments else len(arguments)
    others: list[str] = []
    values: dict[str, list[str]] = defaultdict(list)
    into = others
    for word, flag in zip(arguments[:end], flags, strict=False):
        if flag in lists and flags.count(flag) > 1:
            _, equals, value = word.partition("=")
            values[flag] += [value] if equals else []
            into = others if equals else values[flag]
        else:
            into = others if word.startswith("--") or word == "-h" else into
            into.append(word)
    joined = [word for flag, words in values.items() for word in (flag, *words)]
    return [*others, *joined, *arguments[end:]]


def _is_list(hint: Any) -> bool:
    """Weights are one value, which a later flag replaces."""
    hint = get_args(hint)[0] if get_origin(hint) is Annotated else hint
    return get_origin(hint) is dict or (
        get_args(hint)[1:] == (...,) and get_args(hint)[0] is not float
    )
