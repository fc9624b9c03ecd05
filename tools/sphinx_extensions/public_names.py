"""Warns of each public name that has no docstring, or that no page of the site lists."""

import inspect
import pkgutil
import re
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.pycode import ModuleAnalyzer
from sphinx.util import logging

PACKAGES = ("gridarena", "gym_microrts", "griddly_lite", "gridarena_agents")
_SHARED = ("InputError", "__version__")  # The reference's first page has them, for all packages.
_log = logging.getLogger(__name__)


def setup(app: Sphinx) -> None:
    app.connect("autodoc-process-docstring", check_docstring)
    app.connect("env-check-consistency", check_listed)


def check_docstring(
    app: Sphinx, kind: str, name: str, value: Any, options: Any, lines: list[str]
) -> None:
    text = "".join(lines).strip()
    # Python writes these for a dataclass or a named tuple that has no docstring, and for a field.
    made_up = re.match(rf"{name.rpartition('.')[2]}\(.*\)$|Alias for field number", text)
    is_class = kind in ("class", "exception")
    if not text or made_up or (is_class and not value.__doc__):
        _log.warning("%s is public, and has no docstring", name)
    if is_class:
        for attribute in _undeclared_attributes(value):
            _log.warning("%s.%s is public, and has no docstring", name, attribute)


def _undeclared_attributes(kind: type) -> list[str]:
    """Autodoc passes over what `__init__` assigns to `self`, unless it has a docstring."""
    assigned, declared = set(), set(dir(kind))
    for base in kind.__mro__:
        declared |= inspect.get_annotations(base).keys()
        if base.__module__.partition(".")[0] in PACKAGES:
            source = ModuleAnalyzer.for_module(base.__module__)
            declared |= {name for owner, name in source.find_attr_docs() if owner == base.__name__}
            places = (one.partition(".") for one in source.tagorder)
            assigned |= {name for owner, _, name in places if owner == base.__name__}
    return sorted(name for name in assigned - declared if name[:1].isalpha() and "." not in name)


def check_listed(app: Sphinx, env: BuildEnvironment) -> None:
    listed = env.domains.python_domain.objects
    for name in public_names():
        if name not in listed:
            _log.warning("%s is public, and no page in docs/reference/python lists it", name)


def public_names() -> Iterator[str]:
    """Every module with no underscore at the start of its path's parts, and its `__all__`."""
    modules = list(PACKAGES)
    for name in modules:
        module = import_module(name)
        inner = pkgutil.iter_modules(getattr(module, "__path__", []))
        modules += [f"{name}.{one.name}" for one in inner if not one.name.startswith("_")]
        yield name
        yield from (f"{name}.{one}" for one in getattr(module, "__all__", ()) if one not in _SHARED)
