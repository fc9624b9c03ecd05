"""`gridarena replay`."""

from dataclasses import dataclass
from pathlib import Path

import tyro

from gridarena._base.errors import InputError
from gridarena._base.files import user_path
from gridarena._base.flags import parse


@dataclass(frozen=True)
class Arguments:
    """Watch a replay in a window (F1 lists the keys), or write it as a page, video or picture."""

    path: tyro.conf.Positional[Path]
    """The replay: a .replay file, or a trace of the original µRTS (.zip or .xml)."""
    out: Path | None = None
    """Write an .html page, an .mp4, a .gif or a .png instead of opening a window."""
    start: int | None = None
    """The tick or step to begin at."""
    stop: int | None = None
    """The tick or step to end at, or the one that a .png shows. Default: the last."""
    speed: float = 1.0
    """How fast to play. At 1, a second has 60 ticks of µRTS or 8 steps of a grid game."""
    size: int = 640
    """The longer side of the pictures, in pixels."""
    view: str | None = None
    """Show only what the player with this number sees."""
    observer: str | None = None
    """In a grid game, the image observer to draw with."""
    paused: tyro.conf.FlagCreatePairsOff[bool] = False
    """Open the window or the page paused."""


def main(arguments: list[str]) -> int:
    chosen = parse(Arguments, arguments, "replay")
    from gridarena._viewer.clip import open_clip
    from gridarena._viewer.outputs import check_replaceable, write_signed
    from gridarena._viewer.page import ReplayPage
    from gridarena._viewer.replaying import ReplayViewer
    from gridarena._viewer.video import check_video_path, export

    out = chosen.out and user_path(chosen.out)
    if out is not None:
        check_video_path(out)
        check_replaceable(out)
    elif chosen.stop is not None:
        raise InputError("--stop is for pages, videos and pictures. Add --out, or leave it out.")
    names = "start", "stop", "speed", "size", "view", "observer"
    with open_clip(user_path(chosen.path), **{n: getattr(chosen, n) for n in names}) as clip:
        if out is None:
            ReplayViewer(clip.playback, clip.scene, clip.speed, chosen.paused).run()
        elif out.suffix.lower() == ".html":
            page = ReplayPage(clip, chosen.paused)
            write_signed(out, page.html.encode())
            print(f"Wrote {out}")
            if len(page.times) <= clip.stop - clip.start:
                print(
                    f"It shows one {clip.playback.unit} in {page.times[1] - page.times[0]}. For "
                    "all of them, choose a part with --start and --stop, or a smaller --size."
                )
        else:
            export(clip, out)
            print(f"Wrote {out}")
    return 0
