"""The grid engine as the shared package and its commands see it."""

import os
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gridarena._base.files import ARCHIVE_ERRORS
from gridarena._core.engine import Catalogue, Engine, Reenactment, Workload
from gridarena._core.replay_file import Fields
from griddly_lite._language import catalogue as games
from griddly_lite._language.originals import RELEASE

if TYPE_CHECKING:
    from gridarena._viewer.live import GameRequest, LiveGame
    from gridarena._viewer.playback import Playback


class GridEngine:
    name = "grid"
    release = RELEASE
    catalogues: Mapping[str, Catalogue] = {"games": games.catalogue}
    suffixes = frozenset({*games.SUFFIXES, ".npz"})
    starter_suffixes: tuple[str, ...] = games.SUFFIXES

    def game_names(self) -> list[str]:
        return games.game_names()

    def claims_game(self, name: str) -> bool:
        return games.is_game(name)

    def claims_file(self, path: Path) -> bool:
        is_name = not path.suffix and not os.path.exists(path)  # noqa: PTH110 (never raises)
        return is_name or games.is_game(str(path.absolute())) or _is_recording(path)

    def check(
        self,
        name: str,
        *,
        levels: Sequence[str],
        steps: int,
        seconds: float,
        unit_types: int | Path,
    ) -> str:
        if _is_recording(path := Path(name)):
            from griddly_lite._tools.recordings import replay_recording

            return replay_recording(path)
        from griddly_lite._tools.check import check_game

        return check_game(name, levels, steps, seconds)

    def write_starter(self, path: Path, like: str | None) -> str:
        from griddly_lite._tools.new import write_game

        return write_game(path, like)

    def workload(self, game: str, *, opponent: str, observation: str, observer: str) -> Workload:
        options = {"game": game, "observer": observer, "max_steps": 200}
        return Workload("GridGame-v0", options, games.find_game(game).rules.players)

    def open_game(self, request: "GameRequest", level: int | None) -> "LiveGame":
        from griddly_lite._viewing.live import open_game

        if isinstance(request.level, str):
            from griddly_lite._tools.level_specs import read_levels

            game = request.game or request.trained[0].env_kwargs["game"]
            levels = read_levels(game, request.level, run_code=True)
            request = replace(request, level=[one.level for one in levels])
        return open_game(request, level)

    def read_trace(self, path: Path, content: bytes) -> dict[str, Any] | None:
        return None

    def playback(self, fields: Fields, path: Path) -> "Playback":
        from griddly_lite._viewing.playback import GridPlayback

        return GridPlayback(fields, path)

    def reenact(self, fields: Fields, player: int, options: dict[str, Any]) -> Reenactment:
        from griddly_lite._sim.reenact import reenact

        return reenact(fields, player, options)


def _is_recording(path: Path) -> bool:
    """One of Griddly's, which holds its game. µRTS's recordings have the same suffix."""
    try:
        if path.suffix.lower() != ".npz" or not path.is_file():
            return False
        with zipfile.ZipFile(path) as archive:
            return "yaml.npy" in archive.namelist()
    except ARCHIVE_ERRORS:
        return False


ENGINE: Engine = GridEngine()
