"""The viewer with a seek bar."""

from collections.abc import Sequence

from gridarena._viewer.paint import Point
from gridarena._viewer.playback import Playback
from gridarena._viewer.scene import Fact, Scene
from gridarena._viewer.widgets import seek_track
from gridarena._viewer.window import Viewer

_HELP = [
    ("Click or drag the bar", "Go to that moment"),
    ("Left, Right", "A second back or on; with Shift, ten"),
    (",", "One step back"),
    ("Home, End", "The start, the end"),
]


class ReplayViewer(Viewer):
    def __init__(self, playback: Playback, scene: Scene, speed: float, paused: bool) -> None:
        super().__init__(speed, paused, "Without a display, write a file: add --out game.mp4.")
        self.game = self._playback = playback
        self.scene = scene

    def press(self, key: str, shift: bool) -> bool:
        playback = self._playback
        jump = round(playback.rate) * (10 if shift else 1)
        times = {
            ",": playback.time - 1,
            "left": playback.time - jump,
            "right": playback.time + jump,
            "home": playback.start,
            "end": playback.stop,
        }
        if key == "space" and playback.ended:
            key, self.paused = "home", False
        if key not in times:
            return super().press(key, shift)
        self.paused |= key == ","
        self._seek(times[key])
        return True

    def mouse_held(self, pressed_at: Point, pointer: Point) -> None:
        track, playback = seek_track(self._bar), self._playback
        if track.inflate(16, 0).collidepoint(pressed_at):
            share = (pointer[0] - track.left) / track.width
            self._seek(playback.start + round(share * (playback.stop - playback.start)))

    def help(self) -> list[tuple[str, Sequence[Fact]]]:
        return [("Seeking", _HELP), *super().help()]

    def clock(self) -> tuple[str, float | None]:
        playback = self._playback
        progress = (playback.time - playback.start) / max(1, playback.stop - playback.start)
        return f"{playback.unit} {playback.time} of {playback.stop}", progress

    def _seek(self, time: int) -> None:
        self._fraction = 0.0
        self._playback.seek(time)
