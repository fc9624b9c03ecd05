"""Finding a game: by name, by path, or as text."""

import os
from pathlib import Path

from gridarena._base.errors import InputError, brief, unknown_name
from gridarena._base.files import read_text, user_path
from griddly_lite._language.game import Game, read_game
from griddly_lite._language.originals import GAME_PATHS, original_game

FOLDER = Path(__file__).parent.with_name("games")
MAX_FILE_BYTES = 16 << 20


def bundled() -> dict[str, Path]:
    return {path.stem: path for path in sorted(FOLDER.glob("*.yaml"))}


def game_names() -> list[str]:
    """Ours, then Griddly's, whether installed or not."""
    return [*bundled(), *(Path(path).stem for path in GAME_PATHS.values())]


def find_game(game: object) -> Game:
    """A bundled name wins over a file, and a file over one of Griddly's games."""
    if isinstance(game, str) and "\n" in game:
        return read_game(game, "<game>")
    if not isinstance(game, str | os.PathLike) or "\0" in str(game):
        raise InputError(f"game must be a name, a path or YAML text, not {brief(game)}.")
    path = bundled().get(game) if isinstance(game, str) else None
    path = path or _file_of(os.fspath(game))
    return read_game(read_text(path, MAX_FILE_BYTES), str(path))


def _file_of(name: str) -> Path:
    path = user_path(name)
    if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a long name)
        return path
    originals = {Path(one).stem: one for one in GAME_PATHS.values()}
    if path.as_posix() in originals.values() or name in originals:
        return original_game(originals.get(name, path.as_posix()))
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
