"""Games whose player draws a level of another game."""

import os
from pathlib import Path
from typing import Any

import yaml

from gridarena._base.errors import InputError, brief, whole_number
from griddly_lite._language.catalogue import find_game
from griddly_lite._language.levels import MAX_CELLS
from griddly_lite._language.nodes import parse_yaml, plain_values
from griddly_lite._language.problems import Problems
from griddly_lite._legacy.wrapper import GymWrapper

__all__ = ["EnvironmentGeneratorGenerator"]


class EnvironmentGeneratorGenerator:
    """Makes a game whose player draws a level of another game.

    The new game starts empty, and has an action `place_NAME` for each of the other's objects.
    `gdy_path` is a folder in which to look for `yaml_file` first.
    """

    def __init__(
        self,
        gdy_path: str | os.PathLike[str] | None = None,
        yaml_file: str | os.PathLike[str] | None = None,
    ) -> None:
        if yaml_file is None:
            raise InputError("EnvironmentGeneratorGenerator needs a game. Give yaml_file.")
        if gdy_path is not None and Path(gdy_path, yaml_file).is_file():
            yaml_file = Path(gdy_path, yaml_file)
        game = find_game(yaml_file)
        # As text: `yaml.safe_load` would take an object called "off" for False.
        self._source: Any = plain_values(parse_yaml(game.text, game.file_name, Problems()))

    def generate_env_yaml(self, level_shape: tuple[int, int]) -> str:
        """Return the new game's text, for a level of (rows, columns)."""
        if not isinstance(level_shape, list | tuple) or len(level_shape) != 2:
            raise InputError(f"A level's shape is (rows, columns), not {brief(level_shape)}.")
        rows = whole_number("The number of rows", level_shape[0], 1, MAX_CELLS)
        columns = whole_number("The number of columns", level_shape[1], 1, MAX_CELLS // rows)
        given = self._source["Environment"]
        environment = {
            "Name": f"{given.get('Name', 'Level')} Generator",
            "Observers": given.get("Observers", {}),
            "Levels": [(" ".join("." * columns) + "\n") * rows],
        }
        objects = [
            {key: one[key] for key in ("Name", "MapCharacter", "Observers") if key in one}
            for one in self._source["Objects"]
            if "MapCharacter" in one
        ]
        actions = [_placing(one["Name"]) for one in objects]
        return yaml.safe_dump({"Environment": environment, "Objects": objects, "Actions": actions})

    def generate_env(self, size: tuple[int, int], **env_kwargs: Any) -> GymWrapper:
        """Return the new game as a `GymWrapper`, for a level of (rows, columns)."""
        return GymWrapper(yaml_string=self.generate_env_yaml(size), **env_kwargs)


def _placing(name: str) -> dict[str, Any]:
    return {
        "Name": f"place_{name}",
        "InputMapping": {"Inputs": {1: {"Description": f"Put a {name} here"}}},
        "Behaviours": [{"Src": {"Object": "_empty", "Commands": [{"spawn": name}]}}],
    }
