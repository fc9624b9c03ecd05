"""Warns of each public name that has no docstring, or that no page of the site lists."""

import inspect
import pkgutil
import re
from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from types import FunctionType, ModuleType
from typing import Any

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.pycode import ModuleAnalyzer
from sphinx.util import logging

PACKAGES = ("gridarena", "gym_microrts", "griddly_lite", "gridarena_agents")
_SHARED = {"InputError", "__version__"}  # The reference's first page has them, for all packages.
_OPTIONS = "Options"  # So end the TypedDicts whose fields make_reference.py checks and lists.
_METHODS = (FunctionType, classmethod, staticmethod, property, cached_property)
_log = logging.getLogger(__name__)


def setup(app: Sphinx) -> None:
    app.connect("autodoc-skip-member", skip_options)
    app.connect("autodoc-process-docstring", check_docstring)
    app.connect("env-check-consistency", check_modules)


def skip_options(app: Sphinx, owner: str, *member: Any) -> bool | None:
    is_option = owner != "module" and app.env.current_document.autodoc_class.endswith(_OPTIONS)
    return is_option or None


def check_docstring(
    app: Sphinx, kind: str, name: str, value: Any, options: Any, lines: list[str]
) -> None:
    """Autodoc does not call this for every variable, so classes and modules check their own."""
    if kind in ("attribute", "data"):
        return
    text, is_class = "".join(lines).strip(), kind in ("class", "exception")
    # Python writes a signature as the docstring of a dataclass or a named tuple that has none.
    is_signature = re.fullmatch(rf"{name.rpartition('.')[2]}\(.*\)", text)
    if not text or is_signature or (is_class and not value.__doc__):
        _warn(name)
    if is_class and not name.endswith(_OPTIONS):
        for attribute in _undocumented_attributes(value):
            _warn(f"{name}.{attribute}")


def _undocumented_attributes(kind: type) -> list[str]:
    """Of those that the class body or `__init__` assigns. Other projects document their own."""
    assigned, documented = set(), set()
    for base in kind.__mro__:
        if base.__module__.partition(".")[0] in PACKAGES:
            source = ModuleAnalyzer.for_module(base.__module__)
            documented |= {
                name for owner, name in source.find_attr_docs() if owner == base.__name__
            }
            documented |= {name for name, one in vars(base).items() if isinstance(one, _METHODS)}
            places = (one.partition(".") for one in source.tagorder)
            assigned |= {name for owner, _, name in places if owner == base.__name__}
        else:
            documented |= {*vars(base), *inspect.get_annotations(base)}
    # A name in CapWords is a class that `__init__` imports.
    return sorted(
        one for one in assigned - documented if re.fullmatch(r"[a-z]\w*|[A-Z][A-Z_\d]*", one)
    )


def check_modules(app: Sphinx, env: BuildEnvironment) -> None:
    listed = env.domains.python_domain.objects
    for module in _public_modules():
        places = [module.__name__]
        documented = ModuleAnalyzer.for_module(module.__name__).find_attr_docs()
        for name in sorted({*getattr(module, "__all__", ())} - _SHARED):
            value = getattr(module, name)
            if callable(value) or inspect.ismodule(value) or ("", name) in documented:
                places.append(f"{module.__name__}.{name}")
            else:
                _warn(f"{module.__name__}.{name}")
        for place in places:
            if place not in listed:
                _log.warning("%s is public, and no page in docs/reference/python lists it", place)


def _public_modules() -> Iterator[ModuleType]:
    """Those with no underscore at the start of any part of their names."""
    names = list(PACKAGES)
    for name in names:
        yield (module := import_module(name))
        inner = pkgutil.iter_modules(getattr(module, "__path__", []))
        names += [f"{name}.{one.name}" for one in inner if not one.name.startswith("_")]


def _warn(name: str) -> None:
    _log.warning("%s is public, and has no docstring", name)
