"""Images inside a game's text, so that runs and replays need none of the author's files.

Each is a comment after the last line. The text stays valid GDY, and its lines keep their numbers.
"""

import base64
import binascii
import hashlib
from collections.abc import Mapping

_MARK = "# gridarena image "
_MOST_CHARACTERS = 8 << 20


def key_of(folder: str | None, name: str) -> str:
    """Of an image's name under an observer's `ImagePath`."""
    return hashlib.sha256(ascii((folder and str(folder), str(name))).encode()).hexdigest()[:16]


def embedded_images(text: str) -> dict[str, bytes]:
    images = {}
    for line in text.split("\n" + _MARK)[1:]:
        key, _, encoded = line.partition("\n")[0].partition(" ")
        try:
            images[key] = base64.b64decode(encoded)
        except (binascii.Error, ValueError):
            images[key] = b""  # It is reported as damaged if it is used.
    return images


def with_images(text: str, images: Mapping[str, bytes]) -> str:
    """Those that would take it far past the size of a game file are left out."""
    lines, room = [], _MOST_CHARACTERS
    for key, content in images.items():
        line = f"{_MARK}{key} {base64.b64encode(content).decode()}\n"
        if len(line) <= room:
            lines.append(line)
            room -= len(line)
    return text.removesuffix("\n") + "\n" + "".join(lines) if lines else text
