"""Who plays in a league, and the copies of their files that the league keeps."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from gridarena._base.errors import InputError
from gridarena._base.files import read_bytes, user_path, write_atomically
from gridarena._core.registry import CHAMPION
from gridarena_agents._config.code_digest import digest_of_code
from gridarena_agents._config.players import (
    CHAMPION_FILE,
    Player,
    allowed_code,
    find_player,
    reserved_names,
)
from gym_microrts import bot_edition, bot_names

ENTRANTS = "entrants"
_MAX_FILE_BYTES = 1 << 31


@dataclass(frozen=True)
class Entrant:
    name: str
    source: str
    """A built-in name, the name of a Python object, or the absolute path of a file."""
    class_name: str = ""
    """In a jar or a Python file."""
    digest: str = ""
    """Of the file. A run that has trained on is another entrant."""
    code: str = ""
    """For a Python object that was given without a file, a digest of its source."""
    edition: str = "1"
    """Of a built-in bot."""

    @classmethod
    def named(cls, text: str) -> "Entrant":
        player = find_player(text)
        if hasattr(player.code, "env_id"):
            raise InputError(f"A league stores its agents' files. Give the path of {text}.")
        if text in bot_names():
            return cls(text, text, edition=str(bot_edition(text)))
        if player.file is None:
            return cls(text, text, code=digest_of_code(player.code) if player.code else "")
        digest = _digest(player.file)
        if text == CHAMPION:
            return cls(text, text, digest=digest)
        source = str(player.file.resolve())
        if player.kind == "agent":
            name = user_path(text).as_posix()
            return cls(f"./{name}" if name in reserved_names() else name, source, digest=digest)
        file = player.file.stem if player.kind == "jar" else player.file.name
        return cls(f"{file}:{player.member.rpartition('.')[2]}", source, player.member, digest)

    def player(self, folder: Path) -> Player:
        """From its own file if that is as it was, and otherwise from the league's copy."""
        if not self.digest:
            if self.code and self.source not in allowed_code:
                raise InputError(
                    f"{self.name} entered the league as a Python object. Give it again, so that it "
                    "can play the new games."
                )
            return find_player(self.source)
        if self._file.suffix == ".py":
            player = find_player(f"{self.source}:{self.class_name}")
            files = [player.file or self._file]
        else:
            player = Player(self.name, "jar" if self.class_name else "agent", None, self.class_name)
            files = [self._file, self._copy_in(folder)]
        for file in files:
            if os.path.isfile(file) and _digest(file) == self.digest:  # noqa: PTH113 (never raises)
                return replace(player, name=self.name, file=file)
        kept = self._copy_in(folder)
        raise InputError(
            f"{self.source} has changed or gone since {self.name} entered the league. Restore it"
            f"{f' from {kept}' if kept.exists() else ''}, or start another league with --out."
        )

    def checkpoint(self, folder: Path) -> Path | None:
        """Of an agent, as far as it is still there."""
        if self.class_name or not self.digest:
            return None
        files = self._copy_in(folder), self._file
        return next((one for one in files if one.is_file() and _digest(one) == self.digest), None)

    @property
    def is_of_another_release(self) -> bool:
        """A champion or a built-in bot that plays differently in this one."""
        if self.source not in (CHAMPION, *bot_names()):
            return False
        return self != replace(Entrant.named(self.source), name=self.name)

    def is_retired(self, folder: Path) -> bool:
        """Another release's player, of which the league has no copy, plays no more games."""
        return self.is_of_another_release and self.checkpoint(folder) is None

    def named_among(self, others: Mapping[str, "Entrant"]) -> "Entrant":
        """Another release's player keeps its name and its games."""
        if self.name in others and others[self.name].is_of_another_release:
            return replace(self, name=f"{self.name}@{self.digest[:8] or self.edition}")
        return self

    def store_in(self, folder: Path) -> None:
        if self.digest and not (copy := self._copy_in(folder)).exists():
            copy.parent.mkdir(exist_ok=True)
            file = self.player(folder).file
            write_atomically(copy, read_bytes(file or self._file, _MAX_FILE_BYTES))

    @property
    def _file(self) -> Path:
        return CHAMPION_FILE if self.source == CHAMPION else Path(self.source)

    def _copy_in(self, folder: Path) -> Path:
        name = "".join(filter(str.isalnum, self.digest[:16]))
        return folder / ENTRANTS / f"{name}{self._file.suffix}"


def _digest(file: Path) -> str:
    return hashlib.sha256(read_bytes(file, _MAX_FILE_BYTES)).hexdigest()
