"""A window that shows frames. Importing this module imports pygame."""

import os

import numpy as np
from numpy.typing import NDArray

from gridarena._errors import Error

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
import pygame


class Window:
    """Resizable. Once the user closes it, frames are dropped and the game goes on."""

    def __init__(self, title: str, fps: int, size: tuple[int, int]) -> None:
        try:
            pygame.display.init()
            self._window: pygame.Window | None = pygame.Window(title, size, resizable=True)
        except pygame.error as error:
            raise Error(
                f'No window can be opened: {error}. Without a display use render_mode="rgb_array".'
            ) from None
        self._fps = fps
        self._clock = pygame.time.Clock()

    def show(self, frame: NDArray[np.uint8]) -> None:
        if self._window is None:
            return
        for event in pygame.event.get():
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                self.close()
                return
        picture = pygame.surfarray.make_surface(frame.swapaxes(0, 1))
        screen = self._window.get_surface()
        area = picture.get_rect().fit(screen.get_rect())
        screen.fill("black")
        screen.blit(pygame.transform.smoothscale(picture, area.size), area)
        self._window.flip()
        self._clock.tick(self._fps)

    def close(self) -> None:
        if self._window is not None:
            self._window.destroy()
            self._window = None
