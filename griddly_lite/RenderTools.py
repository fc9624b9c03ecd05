"""The old API's ways to show and save pictures, which are uint8 [height, width, 3]."""

import os
from typing import Any

import numpy as np

from gridarena._batch import Array
from gridarena._errors import Error
from gridarena._window import Window, pygame  # type: ignore[attr-defined]

__all__ = ["RenderToFile", "RenderWindow", "VideoRecorder"]


class RenderWindow:
    def __init__(self, width: int, height: int) -> None:
        self._window = Window("Griddly", 0, (width, height))

    def render(self, observation: Array) -> None:
        self._window.show(observation)

    def close(self) -> None:
        self._window.close()


class RenderToFile:
    def render(self, observation: Array, string_filename: str | os.PathLike[str]) -> None:
        surface = pygame.surfarray.make_surface(np.swapaxes(observation, 0, 1))
        pygame.image.save(surface, os.fspath(string_filename))


class VideoRecorder:
    """Needs imageio, and for MP4 its ffmpeg plugin."""

    _writer: Any = None

    def start(
        self, output_file: str | os.PathLike[str], image_shape: object, fps: int = 30
    ) -> None:
        try:
            import imageio.v2
        except ImportError:
            raise Error('VideoRecorder needs imageio: pip install "imageio[ffmpeg]"') from None
        self._writer = imageio.v2.get_writer(os.fspath(output_file), fps=fps)

    def add_frame(self, observation: Array) -> None:
        if self._writer is None:
            raise Error("Call start() before add_frame().")
        self._writer.append_data(observation)

    def close(self) -> None:
        if self._writer is not None:
            self._writer.close()
            self._writer = None
