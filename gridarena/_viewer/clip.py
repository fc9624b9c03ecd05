"""The part of a replay that someone asked for, and how they want it drawn."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from gridarena._base.errors import real_number, whole_number
from gridarena._viewer.playback import Playback, open_replay
from gridarena._viewer.scene import Scene


@dataclass(frozen=True)
class Clip:
    playback: Playback
    scene: Scene
    start: int
    stop: int
    speed: float = 1.0
    size: int = 640
    """The longer side of its pictures."""


@contextmanager
def open_clip(
    path: Path,
    *,
    start: int | None = None,
    stop: int | None = None,
    speed: float = 1.0,
    size: int = 640,
    view: int | str | None = None,
    observer: str | None = None,
) -> Iterator[Clip]:
    """Checks the options, which are those of `gridarena replay`."""
    speed, size = real_number("speed", speed, 0.01, 1000), whole_number("size", size, 128, 4096)
    with closing(open_replay(path)) as playback:
        first, last = playback.start, playback.stop
        start = first if start is None else whole_number("start", start, first, last)
        stop = last if stop is None else whole_number("stop", stop, start, last)
        scene = playback.make_scene()
        scene.choose(None if view is None else str(view), observer)
        playback.seek(start)
        yield Clip(playback, scene, start, stop, speed, size)
