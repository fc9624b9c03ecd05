"""The parts of an entry for the original µRTS's tournament.

To make an entry, call `gridarena_agents.export`, which puts them together.
"""

import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from gridarena._base.files import ARCHIVE_ERRORS
from gridarena._core.batch import Array
from gym_microrts._game.map import Map
from gym_microrts._game.unit_types import UnitTable
from gym_microrts._java.jvm import engine_jar, int_array, java_calls
from gym_microrts._play.bots import checked_bot, plain_player
from gym_microrts._sim.batch import MicroRTSBatch
from gym_microrts._sim.option_table import Player
from gym_microrts._sim.options import resolve_options
from gym_microrts._sim.play_match import actions_of, may_skip

__all__ = ["CLASS_NAME", "Seat", "entry_jar", "is_entry"]

CLASS_NAME = "gridarena.microrts.entry.Entry"
"""The Java class that the tournament loads from an entry."""
_PACKAGES = tuple(f"gridarena/microrts/{name}/" for name in ("entry", "rules", "survey", "bots"))
_DESCRIPTION, _PLAYER = f"{_PACKAGES[0]}entry.properties", f"{_PACKAGES[0]}player.zip"


def entry_jar(description: Mapping[str, str], player: bytes | None = None) -> bytes:
    """Return the bytes of an entry's jar.

    `description` has the entry's `name`, and either a built-in `bot`, or the `python` that runs the
    packed `player`.
    """
    # JSON's escapes are also those of Java's properties.
    lines = [f"{key}={json.dumps(value)[1:-1]}\n" for key, value in description.items()]
    with zipfile.ZipFile(engine_jar()) as engine:
        files = {one: engine.read(one) for one in engine.namelist() if one.startswith(_PACKAGES)}
    files[_DESCRIPTION] = "".join(lines).encode()
    if player is not None:
        files[_PLAYER] = player
    with zipfile.ZipFile(content := io.BytesIO(), "w") as jar:
        for name, data in files.items():
            jar.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def is_entry(path: Path) -> bool:
    """Return whether this file is a jar that `entry_jar` made."""
    if not path.is_file():
        return False
    try:
        with zipfile.ZipFile(path) as jar:
            return _DESCRIPTION in jar.namelist()
    except ARCHIVE_ERRORS:
        return False


class Seat:
    """Plays one side of a game that another program runs. The player sees it as in `play_match`."""

    def __init__(
        self,
        player: Player,
        seat: int,
        size: tuple[int, int],
        table: UnitTable,
        *,
        partial_obs: bool = False,
        seed: int = 0,
    ) -> None:
        self._player = player = plain_player(player)
        empty = Map(*size, (0, 0), frozenset(), ())
        given = {"map": empty, "unit_types": table, "partial_obs": partial_obs, "seat": seat}
        options = resolve_options(1, 1, given | {"max_steps": None})
        if callable(player):
            encoding = options.encoding_for(player)
            options = replace(options, encoding=encoding, skip_ticks=may_skip(player))
        else:
            options = replace(options, pilots=(checked_bot(player, options.rules),))
        self._batch = batch = MicroRTSBatch(options)
        # Fog may hide resources, so they do not bound the number of units.
        self._engine = batch._engine_with_room(size[0] * size[1])
        self._engine.reset(None, [seed])
        batch._adopt(self._engine)

    def answer(self, position: ArrayLike) -> Array:
        """Return the player's orders for a position, as rows of the five numbers of an `Order`.

        Call it on every tick, with the position as the Java engine's `GameCodec.save` writes it.
        """
        with java_calls:
            is_asked = self._engine.java.follow(int_array(position))
        if not is_asked:
            return np.zeros((0, 5), np.int32)
        self._batch.step(actions_of(self._player, self._batch))
        with java_calls:
            return np.reshape(self._engine.java.guestsAnswer(), (-1, 5))

    def close(self) -> None:
        """Free the game."""
        self._batch.close()
