"""A replay as one web page that needs nothing else. Importing this module imports pygame."""

import base64
import html
import io
import json
import os
import zlib
from importlib import resources
from string import Template
from typing import Any

from gridarena._base.errors import InputError, brief, flag
from gridarena._base.files import user_path
from gridarena._viewer.clip import Clip, open_clip
from gridarena._viewer.paint import printable
from gridarena._viewer.tiles import tiled_frames

_CONTROLS_HEIGHT = 76


class ReplayPage:
    """A replay as a web page, which a notebook displays."""

    def __init__(self, clip: Clip, paused: bool) -> None:
        playback = clip.playback
        frames = tiled_frames(clip.scene, playback.seek, clip.start, clip.stop, clip.size)
        frames.atlas().save(atlas := io.BytesIO(), "webp", lossless=True, method=1, quality=50)
        data = {
            "times": frames.times,
            "rate": playback.rate,
            "speed": clip.speed,
            "paused": paused,
            "side": frames.side,
            "shift": frames.shift,
            "columns": frames.columns,
            "rows": frames.rows,
            "changes": base64.b64encode(zlib.compress(frames.changes())).decode(),
            "atlas": base64.b64encode(atlas.getvalue()).decode(),
        }
        template = resources.files(__package__).joinpath("page.html").read_text("utf-8")
        self._title, self._size = printable(playback.title), frames.size
        self.times = frames.times
        """The tick or step of each frame. A long replay leaves some out."""
        self.html = Template(template).substitute(
            title=html.escape(self._title),
            unit=playback.unit,
            width=frames.size[0],
            height=frames.size[1],
            data=json.dumps(data, separators=(",", ":")),
        )
        """The whole page, which needs no other file."""

    def _repr_html_(self) -> str:
        """A frame of its own keeps its names, styles and keys apart from the notebook's."""
        width, height = self._size
        return (
            f'<iframe title="{html.escape(self._title)}" sandbox="allow-scripts" '
            f'width="{max(width, 420)}" height="{height + _CONTROLS_HEIGHT}" '
            f'style="border:0;max-width:100%" srcdoc="{html.escape(self.html)}"></iframe>'
        )

    def __repr__(self) -> str:
        return f"<replay {self._title}, {len(self.times)} frames>"


def page_of(path: object, paused: object, **options: Any) -> ReplayPage:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"show_replay takes the path of a replay, not {brief(path)}.")
    with open_clip(user_path(path), **options) as clip:
        return ReplayPage(clip, flag("paused", paused))
