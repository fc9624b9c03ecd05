"""The window's loop: the clock, the keys that all games share, and the layout."""

import sys
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gridarena._base.errors import Error
from gridarena._viewer import widgets
from gridarena._viewer.display import open_window
from gridarena._viewer.overlay import paint_choices
from gridarena._viewer.paint import (
    BACKGROUND,
    BLUE,
    RED,
    YELLOW,
    Colour,
    Point,
    printable,
    pygame,
    tint,
)
from gridarena._viewer.scene import GLOBAL_VIEW, Controls, Fact, Scene, UnitReport
from gridarena._viewer.watchable import Watchable

SIZE, _LEAST_SIZE = (960, 740), (560, 400)
_SIDE, _BAR = 260, 44
_FPS, _LEAST_DRAG = 60, 6
_LONGEST_FRAME, _TITLE_SECONDS, _IDLE_SECONDS = 0.1, 0.1, 0.025
_SPEEDS = 1 / 32, 64
_HELP = [
    ("Space", "Pause, or run"),
    (".", "One step"),
    ("+  -", "Faster, slower"),
    ("M", "Show the legal actions of the unit under the pointer"),
    ("V", "See what a player sees"),
    ("F1 or ?", "This help"),
    ("Ctrl-Q", "Quit"),
]


def areas(size: tuple[int, int]) -> tuple[pygame.Rect, pygame.Rect, pygame.Rect]:
    """Of the scene, the side panel and the time bar."""
    width, height = max(size[0], _LEAST_SIZE[0]), max(size[1], _LEAST_SIZE[1])
    stage = pygame.Rect(0, 0, width - _SIDE, height - _BAR)
    side = pygame.Rect(stage.right, 0, _SIDE, stage.height)
    return stage, side, pygame.Rect(0, stage.bottom, width, _BAR)


@dataclass(frozen=True)
class Message:
    title: str
    text: str
    colour: Colour


class Viewer:
    """Shows a game, or none. An error in the game becomes a message, and the window stays open."""

    def __init__(self, speed: float, paused: bool, advice: str) -> None:
        self.game: Watchable | None = None
        self.scene: Scene | None = None
        self.controls: Controls | None = None
        self.message: Message | None = None
        self.paused, self.speed = paused, speed
        self.shows_masks, self.shows_help, self.shows_trace = True, False, False
        self._trace_top = 0
        self._advice = advice
        self._fraction = 0.0
        self._pointer: Point | None = None
        self._pressed_at: Point | None = None
        self._targets: list[widgets.ClickTarget] = []
        self._stage, self._side, self._bar = areas(SIZE)
        self._open, self._is_painted = True, False

    def run(self) -> None:
        window = open_window("gridarena", SIZE, self._advice)
        window.minimum_size = _LEAST_SIZE
        pygame.key.set_repeat(350, 70)
        clock, titled_at = pygame.time.Clock(), 0.0
        held: set[int] = set()
        try:
            while self._open:
                events = pygame.event.get()
                if not events and self._is_painted and not self._is_running:
                    window.title = self.title
                    events = self._wait()
                    clock.tick()
                seconds = min(clock.tick(_FPS) / 1000, _LONGEST_FRAME)
                self.frame(window.get_surface(), _without_stale_repeats(events, held), seconds)
                window.flip()
                self._is_painted = True
                if time.monotonic() > titled_at + _TITLE_SECONDS and window.title != self.title:
                    window.title, titled_at = self.title, time.monotonic()
        finally:
            window.destroy()

    def frame(self, screen: pygame.Surface, events: Sequence[pygame.Event], seconds: float) -> None:
        """Handles the events, lets so much time pass, and paints."""
        for event in events:
            self.attempt(self._handle, event)
        self.poll()
        self.attempt(self._pass_time, seconds)
        self._stage, self._side, self._bar = areas(screen.get_size())
        if self.shows_trace:
            self._stage.height = self._stage.height * 3 // 5
        whole = self._stage.union(self._bar)
        if screen.get_rect().contains(whole):
            self._paint(screen)
        else:  # A tiling window manager ignores the least size.
            self._paint(larger := pygame.Surface(whole.size))
            screen.blit(larger, (0, 0))

    def attempt(self, action: Callable[..., object], *arguments: object, title: str = "") -> bool:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            try:
                action(*arguments)
            except Error as error:
                self._tell(Message(title or "The game has stopped", str(error), RED))
                return False
        if texts := [str(one.message) for one in caught if issubclass(one.category, UserWarning)]:
            self._tell(Message("Warning (Esc hides it)", "\n".join(dict.fromkeys(texts)), YELLOW))
        return True

    @property
    def title(self) -> str:
        parts = []
        if self.game is not None and self.scene is not None:
            parts = [self.game.title, f"{self.game.unit} {self.game.time}", self.scene.summary()]
        if self.controls is not None:
            parts.append(self.controls.selection())
        parts += ["paused" * self.paused, self.message.title if self.message else "", "gridarena"]
        return printable(" | ".join(filter(None, parts)))

    def press(self, key: str, shift: bool) -> bool:
        """Tells whether the key meant anything."""
        scene = self.scene
        if key == "space":
            self.paused = not self.paused
        elif key == ".":
            self.paused = True
            self._step()
        elif key in ("+", "=", "-"):
            self.speed = min(max(self.speed * (0.5 if key == "-" else 2), _SPEEDS[0]), _SPEEDS[1])
        elif key in ("f1", "?") or (key == "escape" and self.shows_help):
            self.shows_help = not self.shows_help
        elif key == "escape" and self.message is not None:
            self.message = None
        elif key == "m":
            self.shows_masks = not self.shows_masks
        elif key == "t" and self.game is not None and self.game.has_trace:
            self.shows_trace = not self.shows_trace
        elif key == "v" and scene is not None:
            scene.view = _following(scene.view, scene.views)
        elif key == "o" and scene is not None and scene.styles:
            scene.style = _following(scene.style, scene.styles)
        else:
            return False
        return True

    def help(self) -> list[tuple[str, Sequence[Fact]]]:
        styles = [("O", "Draw with another observer")] if self.scene and self.scene.styles else []
        trace = [("T", "Show what the rules did in the last step")]
        trace *= self.game is not None and self.game.has_trace
        return [("Watching", [*_HELP[:-2], *styles, *trace, *_HELP[-2:]])]

    def facts(self) -> list[Fact]:
        if self.scene is None:
            return []
        view = self.scene.view
        facts = [("View", view if view == GLOBAL_VIEW else f"player {view}")]
        return facts + [("Observer", self.scene.style)] * bool(self.scene.styles)

    def clock(self) -> tuple[str, float | None]:
        """The time in words, and how far along the seek bar that is, if there is one."""
        return f"{self.game.unit} {self.game.time}" if self.game else "", None

    def after_the_end(self) -> str:
        """What can be done next."""
        return "Space plays it again."

    def mouse_held(self, pressed_at: Point, pointer: Point) -> None:
        """The left button is down, or has just come up."""

    def poll(self) -> bool:
        """Attends to whatever happens without an event, and tells whether anything has."""
        return False

    @property
    def _is_running(self) -> bool:
        return not (self.game is None or self.game.ended or self.paused or self.shows_help)

    def _wait(self) -> list[pygame.Event]:
        """pygame's own wait wakes every millisecond, and is deaf to Ctrl-C."""
        while not (events := pygame.event.get()) and not self.poll():
            time.sleep(_IDLE_SECONDS)
        return events

    def _tell(self, message: Message) -> None:
        if message != self.message:
            print(f"gridarena: {message.text}", file=sys.stderr)
        self.message = message

    def _handle(self, event: pygame.Event) -> None:
        shift = bool(getattr(event, "mod", pygame.key.get_mods()) & pygame.KMOD_SHIFT)
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self._open = False
        elif event.type == pygame.KEYDOWN:
            self._key_down(event, shift)
        elif event.type == pygame.MOUSEWHEEL:
            self._trace_top -= 3 * event.y
        elif event.type == pygame.WINDOWLEAVE:
            self._pointer = None
        elif event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self._mouse(event, shift)
        if self.controls is not None and self.controls.has_order and self.paused:
            self._step()

    def _key_down(self, event: pygame.Event, shift: bool) -> None:
        # Signs go by the character, because keyboards differ in where they have them.
        is_sign = event.unicode and event.unicode in "+=-.,?[]"
        key = event.unicode if is_sign else pygame.key.name(event.key)
        if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META):
            self._open = self._open and key not in ("q", "w")
        elif not self.press(key, shift) and self.controls is not None:
            button = next((one for one in self.controls.buttons() if one.key == key), None)
            if button is None:
                self.controls.press(key, shift)
            elif button.enabled:
                button.press()

    def _mouse(self, event: pygame.Event, shift: bool) -> None:
        self._pointer = point = event.pos
        pressed = event.button if event.type == pygame.MOUSEBUTTONDOWN else None
        if pressed == pygame.BUTTON_LEFT:
            if self.shows_help:
                self.shows_help = False
            elif action := next((do for at, do in self._targets if at.collidepoint(point)), None):
                action()
            else:
                self._pressed_at = point
        elif pressed == pygame.BUTTON_RIGHT and self.controls and self._stage.collidepoint(point):
            self.controls.click(point, True, shift)
        if self._pressed_at is None:
            return
        self.mouse_held(self._pressed_at, point)
        if event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT:
            box, start, self._pressed_at = self._dragged_box(), self._pressed_at, None
            if self.controls is not None and box is not None:
                self.controls.drag(box, shift)
            elif self.controls is not None and self._stage.collidepoint(start):
                self.controls.click(start, False, shift)

    def _dragged_box(self) -> pygame.Rect | None:
        start, end = self._pressed_at, self._pointer
        if start is None or end is None or not self._stage.collidepoint(start):
            return None
        box = pygame.Rect(start, (end[0] - start[0], end[1] - start[1]))
        box.normalize()
        return box.clip(self._stage) if max(box.size) >= _LEAST_DRAG else None

    def _step(self) -> None:
        self._fraction = 0.0
        if self.game is not None and not self.game.ended:
            self.game.step()

    def _pass_time(self, seconds: float) -> None:
        """A game that is slower than its clock drops the time, so that the window still answers."""
        game = self.game
        if game is None or not self._is_running:
            return
        steps, fraction = divmod(self._fraction + seconds * game.rate * self.speed, 1)
        deadline = time.monotonic() + 2 / _FPS
        for _ in range(int(steps)):
            self._step()
            if game.ended or time.monotonic() > deadline:
                break
        self._fraction = 0.0 if game.ended else fraction

    def _paint(self, screen: pygame.Surface) -> None:
        stage = screen.subsurface(self._stage)
        stage.fill(BACKGROUND)
        panel = widgets.SidePanel(screen, self._side, self._pointer)
        if self.game is not None and self.scene is not None:
            panel.title(self.game.title)
            self.attempt(self._paint_game, self.scene, stage, panel, title="It cannot be shown")
        if self.shows_trace and self.game is not None:
            game, top = self.game, self._stage.bottom
            area = pygame.Rect(0, top, self._stage.width, self._bar.top - top)
            title, text = f"Trace of the last {game.unit}", game.trace()
            self._trace_top = widgets.paint_trace(screen, area, title, text, self._trace_top)
        if self.message is not None:
            widgets.paint_message(stage, self.message.title, self.message.text, self.message.colour)
        running = not self.paused and self.game is not None and not self.game.ended
        pause, ask = widgets.paint_time_bar(screen, self._bar, running, self.speed, *self.clock())
        self._targets = [
            *panel.targets,
            (pause, lambda: self.press("space", False)),
            (ask, lambda: self.press("f1", False)),
        ]
        if self.shows_help:
            widgets.paint_help(screen, self.help())

    def _paint_game(self, scene: Scene, stage: pygame.Surface, panel: widgets.SidePanel) -> None:
        scene.paint(stage, self._fraction)
        on_stage = self._pointer is not None and self._stage.collidepoint(self._pointer)
        pointer = self._pointer if on_stage else None
        report: UnitReport | None = scene.report(pointer and scene.cell_at(pointer))
        if report is not None and self.shows_masks:
            paint_choices(stage, scene, report)
        if scene.about:
            panel.note(scene.about)
            panel.rule()
        panel.facts([*self.facts(), *scene.facts()])
        if self.game is not None and self.game.ended:
            panel.rule()
            panel.note(self.after_the_end(), YELLOW)
        if self.controls is not None:
            self.controls.paint(stage, pointer)
            if box := self._dragged_box():
                tint(stage, BLUE, 40, widgets.corners_of(box))
                pygame.draw.rect(stage, BLUE, box, 1)
            panel.rule()
            panel.note(self.controls.status())
            panel.buttons(self.controls.buttons())
        panel.rule()
        if report is None:
            panel.note("Point at a cell to see what is there.")
        else:
            panel.report(report)


def _without_stale_repeats(events: Sequence[pygame.Event], held: set[int]) -> list[pygame.Event]:
    """pygame repeats a key all through a slow frame, even if it was let go. Updates `held`."""
    stale, kept = held & {event.key for event in events if event.type == pygame.KEYUP}, []
    for event in events:
        if event.type == pygame.KEYUP:
            held.discard(event.key)
            stale.discard(event.key)
        elif event.type == pygame.KEYDOWN:
            if event.key in stale:
                continue
            held.add(event.key)
        kept.append(event)
    return kept


def _following(current: str, choices: Sequence[str]) -> str:
    return choices[(choices.index(current) + 1) % len(choices)]
