"""Writes any player as a jar that the original's tournament loads."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gym_microrts
from gridarena._base.errors import InputError, brief, flag
from gridarena._base.files import user_path, write_atomically
from gridarena._core.registry import CHAMPION
from gridarena_agents._config.hints import PlayerLike
from gridarena_agents._config.players import (
    CHECKPOINT,
    Player,
    find_player,
    name_of_player,
)
from gridarena_agents._config.training import IDLE, RANDOM
from gridarena_agents._entry.packing import pack
from gridarena_agents._entry.trial import try_out
from gym_microrts import competition, entries


def export(
    player: PlayerLike,
    out: str | os.PathLike[str] = "entry.jar",
    *,
    name: str | None = None,
    include: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] = (),
    deterministic: bool = False,
) -> dict[str, Any]:
    """Write a player as a jar for the µRTS competition's tournament.

    The player is anything that `load_player` takes. A built-in bot's jar needs only Java. Any other
    player is packed with its weights, its code and the files in `include`, and the tournament runs
    it with this Python. `name` is shown in the results. An existing file is replaced only if it is
    an entry, and only by one that works.

    Returns a dict of the `file`, the `name`, the `python` if one is needed, and `notes` on rules or
    maps that do not suit the player.
    """
    path = _checked_out(out)
    found = find_player(name_of_player(player))
    name = _usual_name(found) if name is None else name
    if not isinstance(name, str) or not name.strip() or not name.isprintable():
        raise InputError(f"--name must be one line of printable text, not {brief(name)}.")
    include = [include] if isinstance(include, str | os.PathLike) else list(include)
    if found.name in (RANDOM, IDLE):
        raise InputError(f"{found.name} plays grid games. For µRTS, give randomAI or passiveAI.")
    if hasattr(found.code, "env_id") and not found.file:
        raise InputError(f"An entry is made from an agent's file. Give the path of {found.name}.")
    if flag("deterministic", deterministic) and found.kind != "agent":
        raise InputError(f"--deterministic is for trained agents. Leave it out for {found.name}.")
    python, notes = None, []
    if found.name in gym_microrts.bot_names(competition=False):
        if include:
            raise InputError(f"{found.name} is built in, and reads no files. Leave out --include.")
        jar = entries.entry_jar({"name": name, "bot": found.name})
    else:
        packed, python = pack(found, include, deterministic), sys.executable
        notes = try_out(found.name, packed) + _notes_on_rules(found)
        jar = entries.entry_jar({"name": name, "python": python}, packed)
    write_atomically(_checked_out(out), jar)  # The trial has taken seconds.
    return {"file": path, "name": name, "python": python, "notes": notes}


def _checked_out(out: object) -> Path:
    if not isinstance(out, str | os.PathLike):
        raise InputError(f"--out must be a path, not {brief(out)}.")
    path = user_path(out)
    if os.path.lexists(path) and not entries.is_entry(path):
        raise InputError(f"{path} exists, and is not an entry. Choose another --out.")
    if path.suffix != ".jar":
        raise InputError(f"{path}: the tournament loads only jars. End --out with .jar")
    if not os.path.isdir(path.parent):  # noqa: PTH112 (never raises)
        raise InputError(f"{path}: there is no folder {path.parent}. Make it first.")
    return path


def _usual_name(player: Player) -> str:
    if player.kind != "agent" or not player.file or player.name == CHAMPION:
        return player.name.rpartition(":")[2].rpartition(".")[2]
    file = player.file.resolve()
    return file.parent.name if file.name == CHECKPOINT else file.stem


def _notes_on_rules(player: Player) -> list[str]:
    if player.kind != "agent" or not player.file:
        return []
    from gridarena_agents._policies.rules import notes_on, trained_with

    return notes_on(competition.RULES, {player.name: trained_with(player.file)})
