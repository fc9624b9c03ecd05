"""Images inside a game's text, so that runs and replays need none of the author's files.

Each is a comment after the last line. The text stays valid GDY, and its lines keep their numbers.
"""

import base64
import binascii
import hashlib
from collections.abc import Mapping

from gridarena._base.errors import InputError

_MARK = "# gridarena image "
_MOST_BYTES = 24 << 20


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
    if (total := sum(map(len, images.values()))) > _MOST_BYTES:
        raise InputError(
            f"The game's own images take {total >> 20} MiB, and a run or a replay can keep "
            f"{_MOST_BYTES >> 20} MiB. Shrink them: they are only drawn at the size of a tile."
        )
    lines = [f"{_MARK}{key} {base64.b64encode(one).decode()}\n" for key, one in images.items()]
    return text.removesuffix("\n") + "\n" + "".join(lines) if lines else text
