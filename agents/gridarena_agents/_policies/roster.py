"""The copies that a run keeps of the agents that it plays against or learns from."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from gridarena._base.errors import InputError
from gridarena._base.files import read_bytes, write_atomically
from gridarena_agents._config.players import Player, find_player, is_code

DESCRIPTION, NUMBERED, PLAYERS = "run.json", "checkpoints", "players"
_MAX_FILE_BYTES = 1 << 31


def run_folder_of(checkpoint: Path) -> Path | None:
    folder = checkpoint.parent.parent if checkpoint.parent.name == NUMBERED else checkpoint.parent
    return folder if (folder / DESCRIPTION).is_file() else None


@dataclass(frozen=True)
class Roster:
    folder: Path | None = None
    """A run's, if it has one yet."""

    @classmethod
    def beside(cls, checkpoint: Path) -> "Roster":
        return cls(run_folder_of(checkpoint))

    def find(self, name: str) -> Player:
        """The run's copy if there is one, so that it may go on training, move or vanish."""
        if self.folder and not is_code(name) and (copy := _copy_in(self.folder, name)).is_file():
            return Player(name, "agent", copy)
        return find_player(name)

    def require_unchanged(self, names: Iterable[str]) -> None:
        """For names that a caller gives again, expecting what they stand for now."""
        for name in names:
            now, kept = find_player(name), self.find(name)
            if now.file and kept.file and now != kept and _read(now.file) != _read(kept.file):
                raise InputError(
                    f"{name} has changed since this run met it, and the run keeps the earlier one. "
                    "Leave it out to go on with that, or give a copy under another name."
                )

    def store_in(self, folder: Path, names: Iterable[str]) -> "Roster":
        for player in map(self.find, names):
            copy = _copy_in(folder, player.name)
            if player.kind == "agent" and player.file and not copy.exists():
                copy.parent.mkdir(exist_ok=True)
                write_atomically(copy, _read(player.file))
        return replace(self, folder=folder)


def _copy_in(folder: Path, name: str) -> Path:
    readable = re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")[-40:]
    digest = hashlib.sha256(ascii(name).encode()).hexdigest()[:8]
    suffix = ".pt" if name.endswith((".pt", ".pth")) else ".safetensors"
    return folder / PLAYERS / f"{readable}-{digest}{suffix}"


def _read(file: Path) -> bytes:
    return read_bytes(file, _MAX_FILE_BYTES)
