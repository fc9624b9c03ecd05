"""The register of parts: networks, methods, mask transforms and wrappers, each under a name."""

import importlib
import inspect
import pkgutil
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import gymnasium

from gridarena._base.errors import Error, InputError, brief, unknown_name

NETWORK, METHOD, MASKS, WRAPPER = "network", "method", "mask transform", "wrapper"
AUTO = "auto"
_PACKAGE = "gridarena_agents"
_FOLDERS_WITH_PARTS = ("_networks", "_learning", "_methods", "_parts")
_LIBRARIES = ("torch", "numpy", "gymnasium", "gridarena", "gym_microrts", "griddly_lite", _PACKAGE)

Made = TypeVar("Made", bound=Callable[..., Any])


class UnknownPartError(InputError):
    """Its file has not been imported, or its name is mistyped."""


@dataclass(frozen=True)
class Part:
    kind: str
    name: str
    make: Any
    """Called with one argument, and with its options as keywords."""
    file: str
    """The name of the file that registered it. Empty for our own."""

    def __str__(self) -> str:
        return f"{self.kind} {self.name!r}"

    @property
    def defaults(self) -> dict[str, Any]:
        """Its options: the parameters after the first."""
        others = list(inspect.signature(self.make).parameters.values())[1:]
        return {
            one.name: one.default
            for one in others
            if one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY)
        }

    def options_from(self, options: Mapping[str, Any]) -> dict[str, Any]:
        return {name: options[name] for name in self.defaults if name in options}


parts: dict[tuple[str, str], Part] = {}


def register(name: str) -> Callable[[Made], Made]:
    """Return a decorator that gives a part a name, by which the settings can choose it.

    A part is a subclass of `Network`, `Method` or `MaskTransform`, or a wrapper: a class or a
    function that takes a Gymnasium vector environment and returns one. Its parameters after the
    first are filled from the setting `options`. A file or a notebook may register one of its own
    names again, but not another file's.
    """
    if not isinstance(name, str) or not name:
        raise InputError(f'register takes a name, as in @register("mine"), not {brief(name)}.')
    caller = sys._getframe(1).f_globals
    is_ours = caller.get("__name__", "").startswith(_PACKAGE + ".")
    file = "" if is_ours else Path(caller.get("__file__", "a notebook")).name

    def decorate(make: Made) -> Made:
        _add(Part(_kind_of(make), name, make, file))
        return make

    return decorate


def name_of_part(kind: str, part: object) -> object:
    """A class or function that is given in place of a name is registered under its own."""
    if not callable(part):
        return part
    if _kind_of(part) != kind:
        raise InputError(f"{brief(part)} is not a {kind}. Derive it from its class in {_PACKAGE}.")
    _load_ours()
    for known in reversed(parts.values()):
        if known.make is part:
            return known.name
    name = getattr(part, "__name__", "")
    if not name.isidentifier():
        raise InputError(f'{brief(part)} has no name. Give it one: register("mine")(part).')
    file = getattr(sys.modules.get(part.__module__), "__file__", None) or "a notebook"
    _add(Part(kind, name, part, Path(file).name))
    return name


def find_part(kind: str, name: str) -> Part:
    _load_ours()
    if (kind, name) not in parts:
        raise UnknownPartError(
            f"{unknown_name(kind, name, names_of(kind))} If it is your own, import the file that "
            "registers it first; in a command, add --import FILE.py."
        )
    return parts[kind, name]


def names_of(kind: str) -> list[str]:
    _load_ours()
    return [name for of_kind, name in parts if of_kind == kind]


def check_options(options: Mapping[str, Any], chosen: Sequence[Part]) -> None:
    known = [name for part in chosen for name in part.defaults]
    for name in options:
        if not known:
            listed = ", ".join(map(str, chosen))
            raise InputError(f"options has {name!r}, but these parts take no options: {listed}.")
        if name not in known:
            raise unknown_name("option", name, known, place="options")


@contextmanager
def blamed_on(part: Part, doing: str = "") -> Iterator[None]:
    """Names a user's part, and the line of theirs, when it raises."""
    try:
        yield
    except Exception as error:
        if isinstance(error, Error) or not part.file:
            raise
        raise failure(f"The {part} failed{doing}", error) from error


def failure(what: str, error: BaseException) -> InputError:
    lines = [
        f" ({frame.f_code.co_filename}:{line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0]
        not in (*_LIBRARIES, *sys.stdlib_module_names)
    ]
    return InputError(f"{what}{''.join(lines[-1:])}: {type(error).__name__}: {error}")


def _kind_of(make: Any) -> str:
    if kind := getattr(make, "part_kind", None):
        return str(kind)
    bases = make.__mro__ if isinstance(make, type) else ()
    if not callable(make) or (bases and gymnasium.vector.VectorEnv not in bases):
        raise InputError(
            f"{brief(make)} is not a part. Derive it from {_PACKAGE}'s Network, Method or "
            "MaskTransform, or from gymnasium.vector.VectorWrapper: training uses a vector "
            "environment."
        )
    return WRAPPER


def _add(part: Part) -> None:
    if part.file:
        _load_ours()
    known = parts.get((part.kind, part.name))
    if part.name == AUTO or (known and known.file != part.file):
        owner = (known and known.file) or "gridarena"
        raise InputError(f"The name of the {part} is taken by {owner}. Choose another.")
    parts[part.kind, part.name] = part


@cache
def _load_ours() -> None:
    """Every module in these folders, so that a new part needs a new file and no other edit."""
    for folder in _FOLDERS_WITH_PARTS:
        package = importlib.import_module(f"{_PACKAGE}.{folder}")
        for module in pkgutil.iter_modules(package.__path__):
            importlib.import_module(f"{package.__name__}.{module.name}")
