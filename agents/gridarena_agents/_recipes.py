"""Recipes: TOML files of training settings."""

import os
import tomllib
from dataclasses import replace
from pathlib import Path

from gridarena._errors import InputError, unknown_name
from gridarena._files import read_text
from gridarena_agents._config import Config, config_from

_FOLDER = Path(__file__).with_name("recipes")
_MAX_FILE_BYTES = 1 << 20
_VERSION = 1


def load_recipe(name: str) -> Config:
    """A bundled recipe by name, or a file by path. Its paths are relative to the file."""
    bundled = _bundled()
    path = bundled.get(name, Path(name))
    if name not in bundled and path.name == name and not path.suffix and not path.is_file():
        raise unknown_name("recipe", name, bundled)
    try:
        values = tomllib.loads(read_text(path, _MAX_FILE_BYTES))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: this is not valid TOML: {error}.") from None
    if values.pop("version", _VERSION) != _VERSION:
        raise InputError(f"{path}: this gridarena reads recipes of version {_VERSION}. Upgrade it.")
    config = config_from(values, path)
    try:
        # A recipe may leave the budget to the flags.
        replace(config, steps=1 if config.steps is None else config.steps).checked()
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    maps = tuple(_beside(path, entry) for entry in config.map)
    table = config.unit_types
    return replace(
        config, map=maps, unit_types=_beside(path, table) if isinstance(table, str) else table
    )


def catalogue() -> list[dict[str, object]]:
    return [
        {"recipe": name, "trains": read_text(path, _MAX_FILE_BYTES).splitlines()[0].lstrip("# ")}
        for name, path in _bundled().items()
    ]


def _bundled() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_FOLDER.glob("*.toml"))}


def _beside(recipe: Path, entry: str) -> str:
    if "\n" in entry or not Path(entry).suffix:
        return entry
    path = recipe.parent / Path(entry).expanduser()
    return str(path) if os.path.isfile(path) else entry  # noqa: PTH113 (never raises)
