"""`gridarena replay`."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import tyro

from gridarena._base.errors import InputError, real_number, whole_number


@dataclass(frozen=True)
class Arguments:
    """Watch a replay in a window, where F1 lists the keys; or write it as a video or a picture."""

    path: tyro.conf.Positional[Path]
    """A .replay file, or a trace of µRTS (.zip or .xml)."""
    out: Path | None = None
    """Write an .mp4, a .gif or a .png instead of opening a window."""
    start: int | None = None
    """The tick or step to begin at."""
    stop: int | None = None
    """The tick or step at which the video ends, or that the picture shows. Default: the last."""
    speed: float = 1.0
    """At 1, a second has 60 ticks of µRTS or 8 steps of a grid game."""
    size: int = 640
    """The longer side of the video or picture, in pixels."""
    view: str | None = None
    """Show only what the player with this number sees."""
    observer: str | None = None
    """For a grid game, the image observer to draw with."""
    paused: tyro.conf.FlagCreatePairsOff[bool] = False
    """Open the window paused."""


def main(arguments: list[str]) -> int:
    chosen = tyro.cli(Arguments, args=arguments, prog="gridarena replay")
    from gridarena._viewer.playback import open_replay
    from gridarena._viewer.replaying import ReplayViewer
    from gridarena._viewer.video import check_video_path, export

    speed = real_number("speed", chosen.speed, 0.01, 1000)
    size = whole_number("size", chosen.size, 128, 4096)
    if chosen.out is not None:
        check_video_path(chosen.out)
    elif chosen.stop is not None:
        raise InputError("--stop is for videos and pictures. Add --out, or leave it out.")
    with closing(open_replay(chosen.path)) as playback:
        start = playback.start if chosen.start is None else chosen.start
        start = whole_number("start", start, playback.start, playback.stop)
        stop = playback.stop if chosen.stop is None else chosen.stop
        stop = whole_number("stop", stop, start, playback.stop)
        scene = playback.make_scene()
        scene.choose(chosen.view, chosen.observer)
        if chosen.out is None:
            playback.seek(start)
            ReplayViewer(playback, scene, speed, chosen.paused).run()
        else:
            export(playback, scene, chosen.out, start=start, stop=stop, speed=speed, size=size)
            print(f"Wrote {chosen.out}")
    return 0
