"""Recipes: TOML files of training settings."""

import os
import tomllib
from dataclasses import replace
from pathlib import Path

from gridarena._base.errors import InputError, unknown_name
from gridarena._base.files import read_text, user_path
from gridarena_agents._config import AnyConfig, GridConfig, TaskConfig, config_from

_FOLDER = Path(__file__).parent.with_name("recipes")
_MAX_FILE_BYTES = 1 << 20
_VERSION = 1


def load_recipe(name: str) -> AnyConfig:
    """A bundled recipe by name, a file by path, or a grid game. Paths are relative to the file."""
    bundled = _bundled()
    if name not in bundled and (Path(name).suffix.lower() in (".yaml", ".yml") or name in _games()):
        return grid_recipe(name)
    path = bundled.get(name, Path(name))
    if name not in bundled and path.name == name and not path.suffix and not path.is_file():
        raise unknown_name("recipe", name, [*bundled, *_games()])
    text = read_text(path, _MAX_FILE_BYTES)
    try:
        values = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: this is not valid TOML: {error}.") from None
    if values.pop("version", _VERSION) != _VERSION:
        raise InputError(f"{path}: this gridarena reads recipes of version {_VERSION}. Upgrade it.")
    config = config_from(values, path)
    try:
        # A recipe may leave the budget to the flags.
        replace(config, steps=1 if config.steps is None else config.steps).checked()
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if isinstance(config, GridConfig):
        return replace(config, game=_beside(path, str(config.game)))
    if isinstance(config, TaskConfig):
        return replace(config, map=tuple(_beside(path, one) for one in config.map))
    maps, first_maps = (
        tuple(_beside(path, one) for one in names) for names in (config.map, config.warmup_map)
    )
    config = replace(config, warmup_map=first_maps)
    table = config.unit_types
    return replace(
        config, map=maps, unit_types=_beside(path, table) if isinstance(table, str) else table
    )


def grid_recipe(game: str) -> GridConfig:
    return GridConfig(game=game, steps=3_000_000, minutes=1.7)


def _games() -> list[str]:
    from griddly_lite._language.catalogue import game_names

    return game_names()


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
    path = recipe.parent / user_path(entry)
    return str(path) if os.path.isfile(path) else entry  # noqa: PTH113 (never raises)
