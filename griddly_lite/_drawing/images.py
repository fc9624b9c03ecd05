"""Finding and decoding the images that a game file names. They are read as nothing else."""

import io
import os
import warnings
from pathlib import Path

from PIL import Image

from gridarena._base.errors import InputError
from gridarena._base.files import read_bytes, user_path
from griddly_lite._drawing.embedding import embedded_images, key_of
from griddly_lite._language.catalogue import FOLDER
from griddly_lite._language.game import Game
from griddly_lite._language.originals import RELEASE

_FORMATS = ("PNG", "JPEG", "GIF", "BMP")
_MAX_BYTES = 16 << 20
_MAX_PIXELS = 4096 * 4096
_MAX_PIXELS_IN_ALL = 4 * _MAX_PIXELS


class UnusableImageError(Exception):
    """Its arguments are what is wrong, and what to do about it."""


class ImageFolders:
    """Reads each image once, and no more pixels in all than a game can be allowed."""

    def __init__(self, game: Game, image_path: str | None) -> None:
        # A game that is given as text has the current folder for its own.
        own = Path(os.path.dirname(game.file_name))  # noqa: PTH120 (a name need not be a valid path)
        chosen = [own / user_path(image_path)] if image_path and "\0" not in image_path else []
        self._shipped = [FOLDER, RELEASE.folder / "images"]
        self._folders = [*chosen, own, *self._shipped]
        self._trusted_drives = {folder.drive for folder in (own, *self._shipped)}
        self._image_path = image_path
        self._embedded = embedded_images(game.text)
        self.authors_own: dict[str, bytes] = {}
        """The images that were read from files which other machines will not have, to embed."""
        self.looked_for: list[Path] = []
        self._read: dict[str, Image.Image | UnusableImageError] = {}
        self._pixels_left = _MAX_PIXELS_IN_ALL

    def read(self, name: str) -> Image.Image:
        """As RGBA, from the first folder that has it."""
        if name not in self._read:
            try:
                self._read[name] = self._load(name)
            except UnusableImageError as error:
                self._read[name] = error
        found = self._read[name]
        if isinstance(found, UnusableImageError):
            raise found
        return found

    def _load(self, name: str) -> Image.Image:
        key = key_of(self._image_path, name)
        if key in self._embedded:
            return self._decode(self._embedded[key])
        paths = [folder / name.replace("\\", "/") for folder in self._folders]
        paths = list(filter(self._may_open, paths))
        self.looked_for += paths
        path = next(filter(os.path.exists, paths), None)  # Unlike Path.exists, it never raises.
        if path is None:
            raise UnusableImageError("is not found", "Give its path from the game file's folder.")
        image = self._decode(content := self._content(path))
        if not any(path.is_relative_to(folder) for folder in self._shipped):
            self.authors_own[key] = content
        return image

    def _may_open(self, path: Path) -> bool:
        """On Windows, a game could otherwise make us log in to any host that it names."""
        return not path.drive.startswith("\\\\") or path.drive in self._trusted_drives

    def _content(self, path: Path) -> bytes:
        try:
            # Some files of /proc pass for regular ones, have no size, and block when read.
            if path.stat().st_size:
                return read_bytes(path, _MAX_BYTES)
        except (InputError, OSError):
            pass
        raise UnusableImageError(
            "is empty, too large, unreadable or no regular file",
            f"Give an image file of up to {_MAX_BYTES >> 20} MiB.",
        )

    def _decode(self, content: bytes) -> Image.Image:
        too_large = UnusableImageError(
            "has too many pixels",
            f"Shrink it: one may have {_MAX_PIXELS:,}, and all together {_MAX_PIXELS_IN_ALL:,}.",
        )
        try:
            with warnings.catch_warnings(action="ignore"):
                image = Image.open(io.BytesIO(content), formats=_FORMATS)  # reads only the header
                if image.width * image.height <= min(_MAX_PIXELS, self._pixels_left):
                    self._pixels_left -= image.width * image.height
                    return image.convert("RGBA")
        except Image.DecompressionBombError:
            pass
        except Exception:  # decoders raise errors of many kinds
            raise UnusableImageError(
                "is damaged, or no image", f"Save it as one of {', '.join(_FORMATS)}."
            ) from None
        raise too_large
