"""Finding a game: by name, by path, or as text."""

import os
import re
from pathlib import Path

from gridarena._base.errors import Error, InputError, brief, unknown_name
from gridarena._base.files import read_text, user_path
from griddly_lite._language.game import Game, read_game
from griddly_lite._language.originals import GAME_PATHS, original_game

FOLDER = Path(__file__).parent.with_name("games")
MAX_FILE_BYTES = 16 << 20
SUFFIXES = (".yaml", ".yml")
_ORIGINALS = {Path(path).stem: path for path in GAME_PATHS.values()}
_FIRST_KEY = re.compile(r"\bEnvironment\W? *:")


def bundled() -> dict[str, Path]:
    return {path.stem: path for path in sorted(FOLDER.glob("*.yaml"))}


def game_names() -> list[str]:
    """Return the names of the bundled games, then those of Griddly's.

    Griddly's can be played only after `gridarena install griddly`.
    """
    return [*bundled(), *_ORIGINALS]


def find_game(game: object) -> Game:
    """A built-in game's name always means that game. `./name`, or a `Path`, means the file."""
    if isinstance(game, str) and "\n" in game:
        return read_game(game, "<game>")
    if not isinstance(game, str | os.PathLike) or "\0" in str(game):
        raise InputError(f"game must be a name, a path or YAML text, not {brief(game)}.")
    path = _built_in(game) if isinstance(game, str) else None
    path = path or _file_of(os.fspath(game))
    return read_game(read_text(path, MAX_FILE_BYTES), str(path))


def is_game(name: str) -> bool:
    """Whether this names a built-in game, or a file that by its suffix or its text is a game."""
    path = user_path(name)
    if name in game_names() or path.suffix.lower() in SUFFIXES:
        return True
    try:
        return not path.suffix and bool(_FIRST_KEY.search(read_text(path, MAX_FILE_BYTES)))
    except Error:
        return False


def _built_in(name: str) -> Path | None:
    return original_game(_ORIGINALS[name]) if name in _ORIGINALS else bundled().get(name)


def _file_of(name: str) -> Path:
    path = user_path(name)
    if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a long name)
        return path
    if name in _ORIGINALS or name.replace(os.sep, "/") in _ORIGINALS.values():
        return original_game(_ORIGINALS.get(name, path.as_posix()))
    if path.name == name and not path.suffix:
        raise unknown_name("game", name, game_names())
    return path


def catalogue() -> list[dict[str, object]]:
    games = {name: find_game(name) for name in bundled()}
    return [
        {
            "game": name,
            "players": game.rules.players,
            "levels": len(game.levels),
            "about": " ".join(str(game.rules.document.environment.description).split()),
        }
        for name, game in games.items()
    ]
