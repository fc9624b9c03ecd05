"""The viewer with a live game, which it can restart, solve, and reload when a file is saved."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from gridarena._base.errors import InputError
from gridarena._viewer.live import LiveGame, Opener
from gridarena._viewer.paint import BLUE
from gridarena._viewer.scene import Fact
from gridarena._viewer.window import Message, Viewer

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
        advice = (
            "Without a display, record games with the --record of `gridarena eval` or `solve`, and "
            "then write them as videos with `gridarena replay --out`."
        )
        super().__init__(speed, paused, advice)
        self._opener, self._looks = opener, looks
        self._watched = None if watched is None else Path(watched)
        self._usual_style = ""
        self._stamps = {} if self._watched is None else {self._watched: _stamp(self._watched)}
        self._polled_at = 0.0
        self._begins_paused = paused
        self.solves = False
        """Whether each level that is loaded gives way to its winning line."""
        self._unsolved: LiveGame | None = None
        self._search: tuple[LiveGame, Future[Callable[[], LiveGame]]] | None = None
        self._searcher = ThreadPoolExecutor(1)

    def load(self, level: int | None = None) -> None:
        """If that fails, the present game stays."""
        game = self._opener(level)
        if self.solves and not game.can_be_solved:
            game.close()
            raise InputError("--solve is for grid games. Leave it out.")
        self._show(game)
        self._unsolved = game if self.solves else None

    def reload(self) -> None:
        title = "The file has a mistake. Save it again to reload."
        self.attempt(self.load, self.game and self.game.level, title=title)

    def close(self) -> None:
        self._searcher.shutdown(wait=False)
        if self.game is not None:
            self.game.close()

    def press(self, key: str, shift: bool) -> bool:
        game = self.game
        if key in ("f5", "backspace") and game is not None:
            game.restart()
            self.controls, self.message = game.make_controls(self.scene), None
        elif key == "f2" and game is not None and game.can_be_solved:
            self._toggle_solving(game)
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
        if self.game is not None and self.game.can_be_solved:
            lines.append(("F2", "Play again yourself" if self.solves else "Show a winning line"))
        return [("Playing", lines), *super().help()]

    def after_the_end(self) -> str:
        more = self.game is not None and self.game.levels > 1
        return "F5 starts again" + ", and ] goes to the next level" * more + "."

    def facts(self) -> list[Fact]:
        return [("Seed", str(self.game.seed)), *super().facts()] if self.game else []

    def poll(self) -> bool:
        return self._poll_files() | self._poll_search()

    def _show(self, game: LiveGame) -> None:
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

    def _toggle_solving(self, game: LiveGame) -> None:
        self.solves = not self.solves
        if self.solves:
            self._unsolved, self.message = game, None
        else:
            self.attempt(self.load, game.level)
            self.paused = self.controls is not None and self.controls.takes_turns

    def _poll_search(self) -> bool:
        """One search runs at a time. Its answer counts only if its game is still the one shown."""
        if self._search is not None and self._search[1].done():
            (game, search), self._search = self._search, None
            if game is self._unsolved:
                self._unsolved, self.message, title = None, None, "No winning line to show"
                if self.attempt(lambda: self._show(search.result()()), title=title):
                    self.paused = self._begins_paused
                return True
        if self._unsolved is None:
            return False
        if self._search is None:
            self._search = self._unsolved, self._searcher.submit(self._unsolved.find_win)
        if is_news := self.message is None:
            self.message, self.paused = Message("Searching for a win…", "", BLUE), True
        return is_news

    def _poll_files(self) -> bool:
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
