"""The viewer with a live game, which it can restart, and reload when its files are saved."""

import time
from collections.abc import Sequence
from pathlib import Path

from gridarena._viewer.live import LiveGame, Opener
from gridarena._viewer.scene import Fact
from gridarena._viewer.window import Viewer

_POLL_SECONDS = 0.2


class PlayViewer(Viewer):
    game: LiveGame | None

    def __init__(
        self,
        opener: Opener,
        watched: str | None,
        looks: tuple[str | None, str | None],
        speed: float,
        paused: bool,
    ) -> None:
        """`looks` are the view and the style to start with, or None for the usual ones."""
        advice = "Without a display, record games with `gridarena eval --record`, and then write "
        super().__init__(speed, paused, advice + "them as videos with `gridarena replay --out`.")
        self._opener, self._looks = opener, looks
        self._watched = None if watched is None else Path(watched)
        self._usual_style = ""
        self._stamps = {} if self._watched is None else {self._watched: _stamp(self._watched)}
        self._polled_at = 0.0

    def load(self, level: int | None = None) -> None:
        """If that fails, the present game stays."""
        game = self._opener(level)
        try:
            scene = game.make_scene()
            controls = game.make_controls(scene)
            usual_style = scene.style
            if self.scene is None:
                scene.choose(*self._looks)
                self.shows_masks = controls is None
                self.paused |= controls is not None and controls.takes_turns
            else:
                # An observer that nobody chose gives way to the new file's best.
                view, style = self.scene.view, self.scene.style
                chosen = style == self._looks[1] or style != self._usual_style
                scene.view = view if view in scene.views else scene.view
                scene.style = style if chosen and style in scene.styles else usual_style
        except BaseException:
            game.close()
            raise
        old, self.game, self.scene, self.controls = self.game, game, scene, controls
        self.message, self._usual_style = None, usual_style
        if self._watched is not None:
            own = {self._watched: self._stamps[self._watched]}
            self._stamps = {path: _stamp(path) for path in game.files()} | own
        if old is not None:
            old.close()

    def reload(self) -> None:
        title = "The file has a mistake. Save it again to reload."
        self.attempt(self.load, self.game and self.game.level, title=title)

    def close(self) -> None:
        if self.game is not None:
            self.game.close()

    def press(self, key: str, shift: bool) -> bool:
        game = self.game
        if key in ("f5", "backspace") and game is not None:
            game.restart()
            self.controls, self.message = game.make_controls(self.scene), None
        elif key in ("[", "]", "page up", "page down") and game is not None and game.levels:
            level = ((game.level or 0) + (1 if key in ("]", "page down") else -1)) % game.levels
            self.attempt(self.load, level, title=f"Level {level} cannot be played")
        else:
            return super().press(key, shift)
        return True

    def help(self) -> list[tuple[str, Sequence[Fact]]]:
        lines = [*(self.controls.help if self.controls else ()), ("F5 or Backspace", "Start again")]
        if self.game is not None and self.game.levels > 1:
            lines.append(("[  ]", "The level before, the next level"))
        return [("Playing", lines), *super().help()]

    def after_the_end(self) -> str:
        more = self.game is not None and self.game.levels > 1
        return "F5 starts again" + ", and ] goes to the next level" * more + "."

    def facts(self) -> list[Fact]:
        return [("Seed", str(self.game.seed)), *super().facts()] if self.game else []

    def poll(self) -> bool:
        if not self._stamps or time.monotonic() < self._polled_at + _POLL_SECONDS:
            return False
        self._polled_at, before = time.monotonic(), self._stamps
        self._stamps = {path: _stamp(path) for path in before}
        if is_changed := self._stamps != before:
            self.reload()
        return is_changed


def _stamp(path: Path) -> object:
    """Changes when the file does. An editor may remove it for a moment as it saves."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
