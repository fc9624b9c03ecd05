"""Settings as they appear in a table or a legend."""

import zlib


def shown_setting(value: object) -> str:
    if isinstance(value, list):
        return "+".join(map(shown_setting, value)) or "none"
    text = str(value)
    # A file's contents are too long to show, and two of them often begin alike.
    return f"file-{zlib.crc32(ascii(text).encode()):08x}" if "\n" in text else text
