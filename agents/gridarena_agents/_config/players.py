"""Names of players: a bot, champion, a run, a checkpoint, FILE.jar:CLASS or FILE.py:NAME.

Code runs only if a caller has named it. A name from a recipe or a stored file finds such code, and
never imports any.
"""

import os
import re
import sys
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import gym_microrts
from gridarena._base.errors import InputError, brief, unknown_name
from gridarena._base.files import user_path
from gridarena._core.registry import CHAMPION
from gridarena_agents._config.fields import plain
from gridarena_agents._config.imports import import_file
from gridarena_agents._config.training import IDLE, PAST, RANDOM, SELF

CHAMPION_FILE = Path(__file__).parent.with_name("champion.safetensors")
CHECKPOINT = "checkpoint.safetensors"
# `play` gives these a meaning too.
_OTHER_NAMES = (SELF, PAST, "human", RANDOM, IDLE)
_CODE = re.compile(r"(.+\.(py|jar)):([^:/\\]+)", re.DOTALL)

allowed_code: dict[Path | str, Any] = {}
"""What callers have named: by path, a Python file's module or None for a jar; and by name, the
functions and objects that they gave in place of one."""


@dataclass(frozen=True)
class Player:
    name: str
    kind: Literal["bot", "agent", "jar", "python"]
    file: Path | None = None
    """A checkpoint, a jar or a Python file."""
    member: str = ""
    """A jar's class, or a name in a Python file."""
    code: Any = None
    """What a Python player's name stands for."""


def built_in_players() -> list[str]:
    return [*gym_microrts.bot_names(), CHAMPION]


def reserved_names() -> list[str]:
    return [*built_in_players(), *_OTHER_NAMES]


def allow_code(file: str | os.PathLike[str]) -> None:
    """Run a Python file, or allow a jar's bots to play, as the flag `--import` does.

    Recipes, studies and stored runs never run code by themselves. After this call they can name the
    parts that the file registers, and its players. A file is run only once.
    """
    if Path(file).suffix == ".jar":
        allowed_code[user_path(file).resolve()] = None
    else:
        allowed_code[user_path(file).resolve()] = import_file(file)


def name_of_player(player: Any) -> str:
    """For whatever a caller gives as a player. Code that it names is imported."""
    if isinstance(name := plain(getattr(player, "bot_name", player)), str):
        if code := _CODE.fullmatch(name):
            allow_code(code[1])
        elif name in built_in_players() and os.path.isfile(Path(name, CHECKPOINT)):  # noqa: PTH113 (never raises)
            warnings.warn(
                f"{name} is the built-in player. For the run in the folder of that name, write "
                f"./{name}",
                stacklevel=2,
            )
        return name
    if not callable(player) and not isinstance(player, gym_microrts.Bot):
        raise InputError(f"A player is a name, a path or a policy, not {brief(player)}.")
    named = player if hasattr(player, "__name__") else type(player)
    file = getattr(sys.modules.get(named.__module__), "__file__", None) or "notebook.py"
    name = f"{Path(file).stem}.py:{named.__name__}"
    if isinstance(player, gym_microrts.Bot):
        name = f"Bot:{player.name}"
    elif hasattr(player, "env_id"):
        name = repr(player)
    # Two lambdas, or two objects of one class, are two players.
    names = (name, *(f"{name}-{number}" for number in range(2, len(allowed_code) + 2)))
    return next(one for one in names if allowed_code.setdefault(one, player) == player)


def find_player(name: str) -> Player:
    """A built-in name always wins over a file: `./name` means the file."""
    if name == CHAMPION:
        return Player(name, "agent", CHAMPION_FILE)
    if name in (*gym_microrts.bot_names(), RANDOM, IDLE):
        return Player(name, "bot")
    if name in allowed_code:
        return Player(name, "python", code=allowed_code[name])
    if code := _CODE.fullmatch(name):
        return _find_code(name, user_path(code[1]), code[3])
    path = user_path(name)
    if path.suffix in (".jar", ".py"):
        member = "my.package.MyBot" if path.suffix == ".jar" else "MyBot"
        raise InputError(f"{name}: name the bot's class too, like {name}:{member}.")
    if path.name == name and not path.suffix and not os.path.exists(path):  # noqa: PTH110 (never raises)
        raise unknown_name("bot or run", name, [*built_in_players(), RANDOM, IDLE])
    return Player(name, "agent", path / CHECKPOINT if os.path.isdir(path) else path)  # noqa: PTH112 (never raises)


def find_function(name: str) -> Any:
    """A level generator."""
    if name in allowed_code:
        return allowed_code[name]
    file, _, member = name.rpartition(":")
    return _find_code(name, user_path(file), member, "generator").code


def is_code(name: str) -> bool:
    return name in allowed_code or bool(_CODE.fullmatch(name))


def player_beside(folder: Path, name: object) -> object:
    """For a name in a file that lies in this folder."""
    if not isinstance(name, str) or name in reserved_names():
        return name
    code = _CODE.fullmatch(name)
    path = folder / user_path(code[1] if code else name)
    if not os.path.exists(path) or folder == Path():  # noqa: PTH110 (never raises)
        return name
    return f"{path}:{code[3]}" if code else str(path)


def _find_code(name: str, path: Path, member: str, kind: str = "player") -> Player:
    files = [file for file in allowed_code if isinstance(file, Path)]
    # A stored name may have been written in another folder, so the file's own name will do.
    files = [one for one in files if one == path.resolve()] or [
        one for one in files if one.name == path.name
    ]
    if len(files) != 1:
        raise InputError(
            f"The {kind} {name} is code, which a stored file never runs by itself. If you trust "
            f"it, add --import {path} to the command, or call allow_code({str(path)!r})."
        )
    if path.suffix == ".jar":
        return Player(name, "jar", files[0], member)
    members = vars(allowed_code[files[0]])
    if not callable(members.get(member)) and not isinstance(members.get(member), gym_microrts.Bot):
        players = [key for key, value in members.items() if callable(value) and key[0] != "_"]
        raise unknown_name("policy" if kind == "player" else kind, member, players, place=str(path))
    return Player(name, "python", files[0], member, members[member])
