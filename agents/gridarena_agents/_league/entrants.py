"""Who can enter a league: a bot by name, a run or checkpoint, or a class in a jar."""

import hashlib
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from gridarena._base.errors import InputError, one_of
from gridarena._base.files import read_bytes, user_path
from gridarena._core.batch import Policy
from gridarena._core.registry import CHAMPION
from gridarena_agents._policies.shipped import CHAMPION_FILE, is_champion
from gym_microrts._play.bots import BOT_NAMES, BUILT_IN
from gym_microrts._play.jar_bot import Bot

if TYPE_CHECKING:
    from gridarena_agents._policies.checkpoint import Checkpoint

_MAX_FILE_BYTES = 1 << 31


@dataclass(frozen=True)
class Entrant:
    name: str
    source: str
    """A bot's name, the champion's, or the absolute path of a checkpoint or a jar."""
    class_name: str = ""
    digest: str = ""
    """Of the file. A run that has trained on is another entrant."""

    @classmethod
    def named(cls, text: str) -> "Entrant":
        if text in BOT_NAMES:
            return cls(text, text)
        if is_champion(Path(text)):
            return cls(CHAMPION, CHAMPION, digest=_digest(CHAMPION_FILE))
        jar, separator, class_name = text.rpartition(".jar:")
        path = user_path(jar + ".jar" if separator else text)
        if not separator and path.name == text and not os.path.exists(path):  # noqa: PTH110 (never raises)
            one_of("bot or run", text, (*BOT_NAMES, CHAMPION))
        if not separator and path.suffix == ".jar":
            raise InputError(f"{path}: name the bot's class too, like {path}:my.package.MyBot.")
        file = path / "checkpoint.safetensors" if os.path.isdir(path) else path  # noqa: PTH112 (never raises)
        digest = _digest(file)
        if separator:
            name = f"{path.stem}:{class_name.rpartition('.')[2]}"
            return cls(name, str(file.resolve()), class_name, digest)
        return cls(path.as_posix(), str(file.resolve()), digest=digest)

    @property
    def _file(self) -> Path:
        return CHAMPION_FILE if self.source == CHAMPION else Path(self.source)

    def require_unchanged(self) -> None:
        if self.digest and _digest(self._file) != self.digest:
            raise InputError(
                f"{self.source} has changed since {self.name} entered the league. Restore it, or "
                "start another league with --out."
            )

    def player(self, seed: int, budget_ms: float) -> str | Bot | Policy:
        """A bot that throws sits out the game, as in a competition."""
        if self.class_name:
            return Bot.from_jar(self.source, self.class_name, budget_ms=budget_ms, on_error="warn")
        if self.source in BUILT_IN:
            return self.source
        if not self.digest:
            return Bot(self.source, budget_ms=budget_ms, on_error="warn")
        import torch

        from gridarena_agents._policies.policy import TrainedPolicy

        torch.set_num_threads(1)
        checkpoint = _checkpoint(self._file, self.digest)
        if checkpoint.env_id != "MicroRTS-v0":
            raise InputError(f"{self.name} plays {checkpoint.env_id}. A league plays MicroRTS-v0.")
        return TrainedPolicy(checkpoint, self.name, torch.device("cpu"), False, True, seed)


def _digest(file: Path) -> str:
    return hashlib.sha256(read_bytes(file, _MAX_FILE_BYTES)).hexdigest()


@cache
def _checkpoint(file: Path, digest: str) -> "Checkpoint":
    from gridarena_agents._policies.policy import load_agent

    return load_agent(file)
