"""Recipes: TOML files of training settings."""

import os
import tomllib
from pathlib import Path
from typing import Any

import griddly_lite
from gridarena._base.errors import InputError, brief, errors_in, unknown_name
from gridarena._base.files import read_text, user_path
from gridarena_agents._config.fields import plain
from gridarena_agents._config.settings import Settings, config_from, normalized, relative_to
from gridarena_agents._config.training import TrainConfig

DEFAULT_RECIPE = "quickstart"
_FOLDER = Path(__file__).parent.with_name("recipes")
_MAX_FILE_BYTES = 1 << 20
_VERSION = 1
# Not the settings' own defaults, which stored runs and the papers' studies rely on.
RECIPE_DEFAULTS: Settings = {"overlap": True}
GRID_DEFAULTS = RECIPE_DEFAULTS | {"exploration": "search"}
_GRID_LEARNER: Settings = {
    **{"rollout_steps": 16, "minibatch_steps": 512, "learning_rate": 2e-3},
    **{"discount": 0.97, "gae_lambda": 0.85, "steps": 3_000_000, "minutes": 1.7},
}
# The flat network is so cheap that small batches spend most of their time in Python. Slower
# networks, and those with memory, need their many updates more than they need the speed.
_LARGE_BATCHES: Settings = {
    **{"num_envs": 1024, "minibatch_steps": 2048, "epochs": 1, "learning_rate": 4e-3},
    "steps": 5_000_000,
}


def read_recipe(recipe: str | os.PathLike[str], given: Settings | None = None) -> Settings:
    """A bundled recipe by name, a file by path, or a grid game. Paths are relative to the file."""
    name, bundled = plain(recipe), _bundled()
    if not isinstance(name, str):
        raise InputError(f"A recipe is a name or a path, not {brief(recipe)}.")
    if name in bundled:
        return RECIPE_DEFAULTS | normalized(read_toml(bundled[name], "recipes"))
    path = user_path(name)
    if is_game(name):
        return grid_recipe(name, given or {})
    if path.name == name and not path.suffix and not os.path.exists(path):  # noqa: PTH110 (never raises)
        raise unknown_name("recipe", name, recipe_names())
    if os.path.isdir(path):  # noqa: PTH112 (never raises)
        raise InputError(f"{name} is a folder, not a recipe. To go on with a run, add --resume.")
    settings = relative_to(path.parent, read_toml(path, "recipes"))
    settings = (GRID_DEFAULTS if "game" in settings else RECIPE_DEFAULTS) | settings
    config = config_from({"steps": 1} | settings, path)  # It may leave the budget to the flags.
    with errors_in(path):
        config.checked()
    return settings


def starting_point(recipe: str | os.PathLike[str] | None, given: Settings) -> tuple[str, Settings]:
    """A name for the run, and its recipe. A game or a task that is given brings its own."""
    if recipe in (None, DEFAULT_RECIPE):
        if isinstance(game := given.get("game"), str):
            return "game" if "\n" in game else Path(game).stem, grid_recipe(game, given)
        if isinstance(task := given.get("task"), str):
            return task, {"task": task, "steps": 500_000}
    settings = read_recipe(recipe or DEFAULT_RECIPE, given)
    return Path(recipe or DEFAULT_RECIPE).stem, settings


def load_recipe(name: str) -> TrainConfig:
    return config_from(read_recipe(name))


def is_game(recipe: str) -> bool:
    return Path(recipe).suffix.lower() in (".yaml", ".yml") or recipe in griddly_lite.game_names()


def grid_recipe(game: str, given: Settings) -> Settings:
    large = _LARGE_BATCHES if _suits_large_batches(game, given) else {}
    return GRID_DEFAULTS | _GRID_LEARNER | large | {"game": game}


def _suits_large_batches(game: str, given: Settings) -> bool:
    """A run that is not short, on one small level, and that gets the flat network by default."""
    levels, steps = list(map(str, given.get("level", [0]))), given.get("steps")
    if given.keys() & {"network", "observer", "curiosity", "num_envs", "rollout_steps"}:
        return False
    if len(levels) != 1 or not levels[0].isdecimal() or (type(steps) is int and steps < 2_000_000):
        return False
    rules = griddly_lite.load_game(game)
    layout = rules.layout(int(levels[0]))
    return rules.players == 1 and bool(rules.avatar_types) and layout.width * layout.height <= 1024


def read_toml(path: Path, what: str) -> dict[str, Any]:
    text = read_text(path, _MAX_FILE_BYTES)
    try:
        values = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: this is not valid TOML: {error}.") from None
    if values.pop("version", _VERSION) != _VERSION:
        raise InputError(f"{path}: this gridarena reads {what} of version {_VERSION}. Upgrade it.")
    return values


def recipe_names() -> list[str]:
    return [*_bundled(), *griddly_lite.game_names()]


def catalogue() -> list[dict[str, object]]:
    return [
        {"recipe": name, "trains": read_text(path, _MAX_FILE_BYTES).splitlines()[0].lstrip("# ")}
        for name, path in _bundled().items()
    ]


def _bundled() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_FOLDER.glob("*.toml"))}
