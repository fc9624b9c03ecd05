"""`GriddlyLoader`, and the loaded game that is `env.gdy`."""

import os
from typing import Any

import yaml

from gridarena._base.errors import InputError, brief
from griddly_lite._language.catalogue import find_game
from griddly_lite._language.game import Game, read_game
from griddly_lite._language.nodes import without_leading_tabs


class LoadedGame:
    def __init__(self, game: Game) -> None:
        self.game = game

    def get_player_count(self) -> int:
        return self.game.rules.players

    def get_level_count(self) -> int:
        return len(self.game.levels)

    def get_avatar_object(self) -> str:
        return self.game.rules.avatar or ""

    def get_action_names(self) -> list[str]:
        return list(self.game.rules.external_actions)

    def get_action_input_mappings(self) -> dict[str, Any]:
        return {
            name: {
                "Relative": action.relative,
                "Internal": action.internal,
                "MapToGrid": action.map_to_grid,
                "InputMappings": {
                    str(number): {
                        "Description": str(one.description),
                        "VectorToDest": list(one.vector),
                        "OrientationVector": list(one.orientation),
                    }
                    for number, one in action.inputs.items()
                },
            }
            for name, action in self.game.rules.actions.items()
        }


class GriddlyLoader:
    """Griddly's reader of game files. New code uses `load_game`."""

    def get_full_path(self, gdy_path: str | os.PathLike[str]) -> str:
        """Return the file of a game that is given by name or path."""
        return find_game(gdy_path).file_name

    def load(self, gdy_path: str | os.PathLike[str]) -> LoadedGame:
        """Read a game by name or path, for `GymWrapper(gdy=...)`."""
        return LoadedGame(find_game(gdy_path))

    def load_string(self, yaml_string: str) -> LoadedGame:
        """Read a game from its YAML text, for `GymWrapper(gdy=...)`."""
        if not isinstance(yaml_string, str):
            raise InputError(f"load_string needs a game's text, not {brief(yaml_string)}.")
        return LoadedGame(read_game(yaml_string, "<game>"))

    def load_gdy(self, gdy_path: str | os.PathLike[str]) -> Any:
        """Return a game's file as plain dicts and lists."""
        game = find_game(gdy_path)
        try:
            return yaml.safe_load(without_leading_tabs(game.text))
        except (ValueError, yaml.YAMLError) as error:
            raise InputError(f"{game.file_name} has no plain Python form: {error}") from None
