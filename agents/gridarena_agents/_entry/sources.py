"""Which of a user's files go into an entry, and under what names."""

import ast
import importlib.util
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from gridarena._base.errors import InputError
from gridarena._base.files import user_path

_OURS = ("gridarena", "gridarena_agents", "gym_microrts", "griddly_lite")


def with_neighbours(file: Path) -> dict[str, Path]:
    """A Python file, and the modules and packages in its folder that it imports at any depth."""
    found, waiting = {}, [file]
    while waiting:
        path = waiting.pop()
        if (name := path.relative_to(file.parent).as_posix()) not in found:
            found[name] = path
            waiting += [one for top in _imports(path) for one in _files_of(top, file.parent)]
    return found


def included(paths: Iterable[str | os.PathLike[str]], home: Path) -> Iterator[tuple[str, Path]]:
    """What lies under `home` keeps its place there. Anything else goes in by its own name."""
    for given in paths:
        path = Path(os.path.abspath(user_path(given)))  # noqa: PTH100 (a link keeps its name)
        if not os.path.exists(path):  # noqa: PTH110 (never raises)
            raise InputError(f"--include {given}: there is no such file or folder. Check the path.")
        path = path.parent.resolve() / path.name
        root = home if path.is_relative_to(home) else path.parent
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            # A folder's hidden files, such as .git and .env, are no part of a player.
            if not file.is_dir() and not any(map(_is_hidden, file.relative_to(path).parts)):
                yield file.relative_to(root).as_posix(), file


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__pycache__"


def _imports(file: Path) -> Iterator[str]:
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):  # If it is ever imported, the trial says so.
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]


def _files_of(module: str, folder: Path) -> list[Path]:
    """Nothing if an installed module of that name is the one that gets imported."""
    file, package = folder / f"{module}.py", folder / module
    if module in _OURS or not (file.is_file() or package.is_dir()):
        return []
    if (spec := importlib.util.find_spec(module)) is None:
        return []
    if package.resolve() in [Path(one).resolve() for one in spec.submodule_search_locations or ()]:
        return sorted(package.rglob("*.py"))
    return [file] if spec.origin and Path(spec.origin).resolve() == file.resolve() else []
