"""Runs a user's Python file. Only a caller can ask for that: no stored file leads here."""

import importlib.util
import itertools
import os
import sys
from pathlib import Path
from types import ModuleType

import cloudpickle

from gridarena._base.errors import Error, InputError, brief
from gridarena._base.files import user_path
from gridarena_agents._config.parts import failure

imported: dict[Path, ModuleType] = {}
"""By resolved path."""


def import_file(file: str | os.PathLike[str]) -> ModuleType:
    """Run a Python file once, as `--import` does, so that its parts and players can be named."""
    path = user_path(file)
    if path.suffix != ".py" or not os.path.isfile(path):  # noqa: PTH113 (never raises)
        raise InputError(f"{brief(str(file))} is not a Python file that exists. Check the path.")
    path = path.resolve()
    if path not in imported:
        imported[path] = _already_running(path) or _run(path)
    return imported[path]


def _already_running(path: Path) -> ModuleType | None:
    for module in (sys.modules["__main__"], sys.modules.get(path.stem)):
        if Path(getattr(module, "__file__", None) or "").resolve() == path:
            return module
    return None


def _run(path: Path) -> ModuleType:
    # As with `python FILE`, it can import its neighbours; but they hide no installed module.
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    stem = path.stem.replace(".", "_")
    names = itertools.chain([stem], (f"{stem}_{number}" for number in itertools.count(1)))
    name = next(one for one in names if _is_free(one, path))
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        if isinstance(error, Error):
            raise InputError(f"{path}: {error}") from error
        raise failure(f"{path} cannot be imported", error) from error
    # Worker processes then get the code as it is now, whatever happens to the file.
    cloudpickle.register_pickle_by_value(module)
    return module


def _is_free(name: str, path: Path) -> bool:
    if name in sys.modules:
        return False
    found = importlib.util.find_spec(name)
    return found is None or found.origin == str(path)
