"""Makes a repeated list flag add up. tyro would keep only the last."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated, Any, get_args, get_origin, get_type_hints


def added_up(arguments: Sequence[str], *kinds: type) -> list[str]:
    """With `--x a --x b` as `--x a b`, for each field of these dataclasses that is a list."""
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
