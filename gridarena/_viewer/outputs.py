"""The files that exports write. Each ends with a comment that lets a later export replace it."""

import os
import struct
import zlib
from pathlib import Path

from gridarena._base.errors import InputError
from gridarena._base.files import write_atomically

_TEXT = b"Written by gridarena replay"


def _png_chunk(body: bytes) -> bytes:
    return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))


# For each format: a comment in its own syntax, and the bytes with which its files must end.
_ENDINGS = {
    ".html": (b"<!-- " + _TEXT + b" -->\n", b""),
    ".mp4": (struct.pack(">I", 8 + len(_TEXT)) + b"free" + _TEXT, b""),
    ".gif": (b"\x21\xfe" + bytes([len(_TEXT)]) + _TEXT + b"\0", b";"),
    ".png": (_png_chunk(b"tEXtComment\0" + _TEXT), _png_chunk(b"IEND")),
}


def write_signed(path: Path, content: bytes) -> None:
    comment, trailer = _ENDINGS[path.suffix.lower()]
    write_atomically(path, content.removesuffix(trailer) + comment + trailer)


def check_output_path(path: Path) -> None:
    if path.suffix.lower() not in _ENDINGS:
        raise InputError(f"{path}: the name must end in .html, .mp4, .gif or .png.")
    if not os.path.isdir(path.parent):  # noqa: PTH112 (never raises)
        raise InputError(f"{path}: there is no folder {path.parent}. Make it first.")
    if os.path.isdir(path):  # noqa: PTH112
        raise InputError(f"{path} is a folder. Choose another name.")


def check_replaceable(path: Path) -> None:
    """Refuses a file that holds anything but an earlier export."""
    if os.path.lexists(path) and not _is_empty_or_signed(path):
        raise InputError(
            f"{path} exists, and is not an earlier output of `gridarena replay`, so it is left as "
            "it is. Choose another name, or remove it."
        )


def _is_empty_or_signed(path: Path) -> bool:
    ending = b"".join(_ENDINGS[path.suffix.lower()])
    try:
        if not path.is_file():  # Opening a pipe could block for ever.
            return False
        with path.open("rb") as file:
            file.seek(max(0, path.stat().st_size - len(ending)))
            return file.read() in (b"", ending)
    except OSError:
        return False
