"""The viewer without a window: it gets made-up events, and paints on a surface."""

import numpy as np

from gridarena._cli.play import make_viewer
from gridarena._viewer.paint import pygame
from gridarena._viewer.window import SIZE


class Person:
    def __init__(self, *arguments):
        pygame.display.init()
        self.viewer = make_viewer([*map(str, arguments), "--seed", "0"])
        self.screen = pygame.Surface(SIZE)
        self.does()

    def does(self, *events, seconds=0):
        self.viewer.frame(self.screen, events, seconds)

    def types(self, *keys, mod=0):
        for key in keys:
            code, sign = pygame.key.key_code(key), key * (len(key) == 1)
            self.does(pygame.Event(pygame.KEYDOWN, key=code, unicode=sign, mod=mod))

    def place(self, cell):
        return tuple(np.mean(self.viewer.scene.outline(cell), axis=0).round().astype(int).tolist())

    def points_at(self, cell):
        self.does(pygame.Event(pygame.MOUSEMOTION, pos=self.place(cell)))

    def clicks(self, cell, button=1, drag_to=None):
        down = pygame.Event(pygame.MOUSEBUTTONDOWN, pos=self.place(cell), button=button)
        self.does(
            down, pygame.Event(pygame.MOUSEBUTTONUP, pos=self.place(drag_to or cell), button=button)
        )

    def waits(self, steps):
        for _ in range(steps):
            if not self.viewer.game.ended:
                self.viewer.game.step()
        self.does()

    @property
    def board(self):
        return "/".join(str(self.viewer.game.position()).replace(" ", "").splitlines()[1:])

    @property
    def stock(self):
        return self.viewer.game.position().stock[0]
