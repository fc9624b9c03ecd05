"""The errors of the whole project, and checks of users' values that raise them."""

import contextlib
import difflib
import numbers
from collections.abc import Collection, Iterable, Iterator

import numpy as np


class Error(Exception):
    """The base class of every error that gridarena raises."""


class InputError(Error, ValueError):
    """Raised for a bad argument, action or file. The message names the cause and the fix.

    It is also a `ValueError`, and for an unknown keyword a `TypeError`.
    """


class UnknownOptionError(InputError, TypeError):
    """Also a `TypeError`, as for any function, because TorchRL tries keywords and catches that."""


_EXTRA_OF_MODULE = {
    **dict.fromkeys(["torch", "safetensors", "scipy", "tensorboard"], "train"),
    **dict.fromkeys(["choix", "filelock", "loky", "matplotlib"], "train"),
    **dict.fromkeys(["stable_baselines3", "sb3_contrib"], "sb3"),
    "imageio_ffmpeg": "video",
    "wandb": "wandb",
}


@contextlib.contextmanager
def needs_extra(user: str) -> Iterator[None]:
    """Turns the absence of an optional dependency into advice."""
    try:
        yield
    except ModuleNotFoundError as error:
        extra = _EXTRA_OF_MODULE.get(error.name or "")
        if extra is None:
            raise
        raise Error(
            f"{user} needs {error.name}, from the `{extra}` extra. Install gridarena again with "
            f'it: pip install ".[{extra}]" in a clone, "FILE.whl[{extra}]" for a wheel, or '
            f'"gridarena[{extra}] @ git+URL".'
        ) from None


@contextlib.contextmanager
def errors_in(place: object) -> Iterator[None]:
    """Puts the place before the message of any `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def unknown_name(kind: str, name: object, known: Iterable[str], *, place: str = "") -> InputError:
    """An error that suggests the nearest known names, or lists them if none is near."""
    cause = f"unknown {kind} {brief(name)}. {_suggestion(name, known)}"
    return InputError(f"{place}: {cause}" if place else cause)


def unknown_option(name: object, known: Iterable[str], *, place: str) -> InputError:
    """For a keyword of an environment. It has Python's own words, which libraries look for."""
    return UnknownOptionError(
        f"{place} got an unexpected keyword argument {brief(name)}. {_suggestion(name, known)}"
    )


def _suggestion(name: object, known: Iterable[str]) -> str:
    by_folded = {candidate.casefold(): candidate for candidate in known}
    typed = str(name).casefold()[:100]
    near = difflib.get_close_matches(typed, by_folded, n=3)
    near.sort(key=lambda match: not match.startswith(typed))
    if near:
        return "Did you mean " + " or ".join(repr(by_folded[match]) for match in near) + "?"
    return "Choose from: " + ", ".join(by_folded.values()) + "."


def brief(value: object) -> str:
    """A value as it should appear in a message."""
    try:
        text = repr(value)
    except (RecursionError, ValueError):  # Python refuses to write out a huge integer.
        text = f"a huge {type(value).__name__}"
    return text if len(text) <= 120 else text[:117] + "..."


def one_of(what: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise unknown_name(what, value, choices)
    return value


def whole_number(what: str, value: object, least: int, most: int | None = None) -> int:
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        number = int(value)
        if least <= number and (most is None or number <= most):
            return number
    bounds = f"of at least {least}" if most is None else f"from {least} to {most}"
    raise InputError(f"{what} must be a whole number {bounds}, not {brief(value)}.")


def real_number(what: str, value: object, least: float = -1e30, most: float = 1e30) -> float:
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        with contextlib.suppress(OverflowError):
            if least <= float(value) <= most:
                return float(value)
    bounds = f" from {least:g} to {most:g}" if most < 1e30 else f" of at least {least:g}"
    kind = "a finite number" if least == -1e30 else "a number" + bounds
    raise InputError(f"{what} must be {kind}, not {brief(value)}.")


def flag(what: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{what} must be True or False, not {brief(value)}.")
    return bool(value)
