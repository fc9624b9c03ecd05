"""Tells whether a user's code has changed since results were stored with it."""

import hashlib
import inspect
from contextlib import suppress

import gym_microrts


def digest_of_code(code: object) -> str:
    """Of a function, or of the methods of a class and of its bases in the same module.

    It goes function by function, for in a notebook a class has no source.
    """
    kind = code if isinstance(code, type) else type(code)
    members = [
        one
        for base in kind.__mro__
        if base.__module__ == kind.__module__
        for one in vars(base).values()
    ]
    sources = [repr(code) if isinstance(code, gym_microrts.Bot) else ""]
    for function in filter(inspect.isfunction, [code, *members]):
        with suppress(OSError):
            sources.append(inspect.getsource(function))
    return hashlib.sha256(ascii(sources).encode()).hexdigest()
