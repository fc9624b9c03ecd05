"""Griddly's classes that show and save pictures, which are uint8 [height, width, 3]."""

import io
import os
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from gridarena._base.errors import Error, InputError
from gridarena._base.files import write_atomically
from gridarena._core.batch import Array

__all__ = ["RenderToFile", "RenderWindow", "VideoRecorder"]


class RenderWindow:
    """A window of a given size in pixels."""

    def __init__(self, width: int, height: int) -> None:
        from gridarena._viewer.display import Window

        self._window = Window("Griddly", 0, (width, height))

    def render(self, observation: Array) -> None:
        """Show a picture."""
        self._window.show(observation)

    def close(self) -> None:
        """Close the window."""
        self._window.close()


class RenderToFile:
    """Saves pictures as files."""

    def render(self, observation: Array, string_filename: str | os.PathLike[str]) -> None:
        """Save a picture, in the format that the file's suffix names."""
        path, content = Path(string_filename), io.BytesIO()
        kind = Image.registered_extensions().get(path.suffix.lower())
        if kind not in ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "TGA"):
            raise InputError(f"{path}: its suffix names no format of pictures. Use .png.")
        try:
            Image.fromarray(np.asarray(observation, np.uint8)).save(content, kind)
        except (OSError, TypeError, ValueError):
            raise InputError(
                f"{path}: a picture is [height, width, 3]. Give one from render(), or an "
                "observation after swapaxes(0, 2)."
            ) from None
        write_atomically(path, content.getvalue())


class VideoRecorder:
    """Saves pictures as a video. It needs the `video` extra."""

    _writer: Any = None

    def start(
        self, output_file: str | os.PathLike[str], image_shape: object, fps: int = 30
    ) -> None:
        """Begin a video file. `image_shape` is ignored, since the frames give the size."""
        try:
            import imageio.v2
        except ImportError:
            raise Error('VideoRecorder needs imageio: pip install "imageio[ffmpeg]"') from None
        self._writer = imageio.v2.get_writer(os.fspath(output_file), fps=fps)

    def add_frame(self, observation: Array) -> None:
        """Add a picture to the video."""
        if self._writer is None:
            raise Error("Call start() before add_frame().")
        self._writer.append_data(observation)

    def close(self) -> None:
        """Finish the file."""
        if self._writer is not None:
            self._writer.close()
            self._writer = None
