"""Windows on the screen. Importing this module imports pygame."""

import os

import numpy as np
from numpy.typing import NDArray

from gridarena._base.errors import Error
from gridarena._viewer.paint import BACKGROUND, pygame, surface_of


def open_window(title: str, size: tuple[int, int], advice: str) -> pygame.Window:
    """Resizable. `advice` says what to do without a display."""
    try:
        pygame.display.init()
        # With no display SDL falls back on a driver whose windows nobody can see.
        unseen = pygame.display.get_driver() in ("offscreen", "dummy")
        if unseen and not os.environ.get("SDL_VIDEODRIVER"):
            pygame.display.quit()
            raise pygame.error("there is no display")
        return pygame.Window(title, size, resizable=True)
    except pygame.error as error:
        raise Error(f"No window can be opened: {error}. {advice}") from None


class Window:
    """Shows frames. Once the user closes it, they are dropped and the game goes on."""

    def __init__(self, title: str, fps: int, size: tuple[int, int]) -> None:
        advice = 'Without a display, use render_mode="rgb_array" or "ansi".'
        self._window: pygame.Window | None = open_window(title, size, advice)
        self._fps = fps
        self._clock = pygame.time.Clock()

    def show(self, frame: NDArray[np.uint8]) -> None:
        if self._window is None:
            return
        if not pygame.display.get_init():  # The caller has quit pygame, and the window with it.
            self._window = None
            return
        for event in pygame.event.get():
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                self.close()
                return
        picture = surface_of(frame)
        screen = self._window.get_surface()
        area = picture.get_rect().fit(screen.get_rect())
        screen.fill(BACKGROUND)
        screen.blit(pygame.transform.smoothscale(picture, area.size), area)
        self._window.flip()
        self._clock.tick(self._fps)

    def close(self) -> None:
        if self._window is not None and pygame.display.get_init():
            self._window.destroy()
        self._window = None
