"""µRTS as the shared package and its commands see it."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gridarena._base.errors import InputError
from gridarena._base.files import user_path
from gridarena._core.engine import Catalogue, Engine, Reenactment, Workload
from gridarena._core.replay_file import Fields
from gym_microrts._game import catalogue as maps
from gym_microrts._game.release import RELEASE
from gym_microrts._play import bots
from gym_microrts._starters import write_bot

if TYPE_CHECKING:
    from gridarena._viewer.live import GameRequest, LiveGame
    from gridarena._viewer.playback import Playback


class MicroRTSEngine:
    name = "microrts"
    release = RELEASE
    catalogues: Mapping[str, Catalogue] = {"maps": maps.catalogue, "bots": bots.catalogue}
    suffixes = frozenset({".npz", ".zip", ".gz", ".map", ".xml", ".json"})
    starter_suffixes: tuple[str, ...] = (".py", ".java")

    def game_names(self) -> list[str]:
        return maps.map_names()

    def claims_game(self, name: str) -> bool:
        """A map's file can have any suffix, or none."""
        path = user_path(name)
        is_file = path.suffix or path.name != name or os.path.exists(path)  # noqa: PTH110 (never raises)
        return bool(is_file or re.fullmatch(r"(random|varied)[0-9]+x[0-9]+", name))

    def claims_file(self, path: Path) -> bool:
        return True

    def check(
        self,
        name: str,
        *,
        levels: Sequence[str],
        steps: int,
        seconds: float,
        unit_types: int | Path,
    ) -> str:
        from gym_microrts._recordings.check import check_file

        return check_file(Path(name), unit_types)

    def write_starter(self, path: Path, like: str | None) -> str:
        if like is not None:
            raise InputError(f"--like copies a grid game, and {path} is a bot. Leave it out.")
        return write_bot(path)

    def workload(self, game: str, *, opponent: str, observation: str, observer: str) -> Workload:
        options = {"map": game, "opponent": opponent, "observation": observation}
        return Workload("MicroRTS-v0", options, 2 if opponent == "self" else 1)

    def open_game(self, request: "GameRequest", level: int | None) -> "LiveGame":
        from gym_microrts._viewing.live import open_game

        return open_game(request, level)

    def read_trace(self, path: Path, content: bytes) -> dict[str, Any] | None:
        from gym_microrts._recordings.trace import fields_of_trace

        zipped = content.startswith(b"PK")
        if zipped or content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
            return fields_of_trace(path, zipped)
        return None

    def playback(self, fields: Fields, path: Path) -> "Playback":
        from gym_microrts._viewing.playback import MicroRTSPlayback

        return MicroRTSPlayback(fields, path)

    def reenact(self, fields: Fields, player: int, options: dict[str, Any]) -> Reenactment:
        from gym_microrts._sim.reenact import reenact

        return reenact(fields, player, options)


ENGINE: Engine = MicroRTSEngine()
